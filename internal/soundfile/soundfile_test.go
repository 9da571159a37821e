package soundfile_test

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/internal/soundfile"
	"github.com/segue/segue/internal/soundfile/tones"
)

func encode(fields ...any) (content []byte) {
	for _, field := range fields {
		if s, ok := field.(string); ok {
			field = []byte(s)
		}
		var err error
		if content, err = binary.Append(content, binary.LittleEndian, field); err != nil {
			panic(err)
		}
	}
	return content
}

func chunk(name string, body []byte) []byte {
	return encode(name, uint32(len(body)), body, make([]byte, len(body)%2))
}

func format(tag, channels, bits uint16, more ...any) []byte {
	return chunk("fmt ", encode(tag, channels, uint32(8000), uint32(0), channels*bits/8, bits, encode(more...)))
}

func extensible(tag, channels, bits uint16) []byte {
	return format(0xfffe, channels, bits, uint16(22), bits, uint32(0), tag, [14]byte{})
}

func riff(chunks ...[]byte) []byte { return chunk("RIFF", encode("WAVE", slices.Concat(chunks...))) }

func samples(values any) []byte { return chunk("data", encode(values)) }

func ogg(packet string) []byte {
	return encode("OggS", [22]byte{1: 2}, []byte{1, byte(len(packet))}, packet)
}

func TestEveryKindOfWAVGivesTheSameFrames(t *testing.T) {
	mono, stereo := []float32{0.5, 0.5, -0.25, -0.25}, []float32{0.5, -0.25}
	plain := samples([]int16{0x4000, -0x2000})
	for name, tt := range map[string]struct {
		content []byte
		want    []float32
	}{
		"8 bits":              {riff(format(1, 1, 8), samples([]byte{192, 96})), mono},
		"16 bits":             {riff(format(1, 1, 16), plain), mono},
		"stereo":              {riff(format(1, 2, 16), plain), stereo},
		"24 bits":             {riff(format(1, 2, 24), samples([]byte{0, 0, 0x40, 0, 0, 0xe0})), stereo},
		"20 bits in 24":       {riff(format(1, 1, 20), samples([]byte{0, 0, 0x40, 0, 0, 0xe0})), mono},
		"32 bits":             {riff(format(1, 1, 32), samples([]int32{1 << 30, -1 << 29})), mono},
		"floats":              {riff(format(3, 2, 32, uint16(0)), chunk("fact", make([]byte, 4)), samples(stereo)), stereo},
		"doubles":             {riff(format(3, 1, 64), samples([]float64{0.5, -0.25})), mono},
		"extensible":          {riff(extensible(1, 1, 16), plain), mono},
		"extensible floats":   {riff(extensible(3, 2, 32), samples(stereo)), stereo},
		"odd chunks and tags": {riff(chunk("JUNK", []byte{1}), format(1, 1, 16), plain, chunk("LIST", []byte("INFO"))), mono},
		"the format last":     {riff(plain, format(1, 1, 16)), mono},
		"half a frame":        {riff(format(1, 2, 16), samples([]int16{0x4000, -0x2000, 7})), stereo},
		"not numbers":         {riff(format(3, 2, 64), samples([]float64{math.NaN(), 1e300})), []float32{0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			require.NoError(t, soundfile.Check(tt.content))
			stream, err := soundfile.OpenWAV(tt.content)
			require.NoError(t, err)
			assert.Equal(t, 8000, stream.SampleRate())
			assert.EqualValues(t, 4*len(tt.want), stream.Length())
			assert.NoError(t, iotest.TestReader(stream, encode(tt.want)))
		})
	}
}

func TestARefusalSaysWhatIsKnownAndNoMore(t *testing.T) {
	some := samples(make([]byte, 48))
	for want, content := range map[string][]byte{
		"compressed (format 0x2)":          riff(format(2, 1, 4), some),
		"compressed (format 0x55)":         riff(extensible(0x55, 1, 16), some),
		"6 channels":                       riff(extensible(1, 6, 16), some),
		"0 channels":                       riff(format(1, 0, 16), some),
		"0 bits":                           riff(format(1, 1, 0), some),
		"16 bits":                          riff(format(3, 1, 16), some),
		"format chunk is missing":          riff(some),
		"no samples":                       riff(format(1, 1, 16)),
		"of another kind":                  chunk("RIFF", []byte("WEBP")),
		"first stream is Opus":             ogg("OpusHead"),
		"first stream is FLAC":             ogg("\x7fFLAC"),
		"first stream is a Skeleton index": ogg("fishead\x00"),
		"cannot be read as Ogg Vorbis":     tones.Files()["beep.ogg"][:100],
		"WAV, Ogg Vorbis or MP3":           []byte("<html>"),
	} {
		t.Run(want, func(t *testing.T) {
			err := soundfile.Check(content)
			require.ErrorContains(t, err, want)
			if want != "first stream is Opus" {
				assert.NotContains(t, err.Error(), "Opus")
			}
		})
	}
}

func TestCheckPassesEachFormat(t *testing.T) {
	for name, content := range tones.Files() {
		assert.NoError(t, soundfile.Check(content), name)
	}
}

func FuzzWAV(f *testing.F) {
	f.Add(riff(extensible(1, 2, 24), samples(make([]byte, 12))))
	f.Fuzz(func(t *testing.T, content []byte) {
		if stream, err := soundfile.OpenWAV(content); err == nil {
			n, err := io.Copy(io.Discard, stream)
			require.NoError(t, err)
			assert.Equal(t, stream.Length(), n)
		}
	})
}
