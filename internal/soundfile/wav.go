package soundfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// The format tags of a WAV file. An extensible one has the real tag further on.
const (
	tagInteger    = 1
	tagFloat      = 3
	tagExtensible = 0xfffe
)

// wav converts samples as they are read. Ebitengine's own decoder takes neither
// 24 bits, nor floats, nor the extensible header, which editors save by default.
type wav struct {
	data           []byte
	rate, channels int
	width          int // of a sample, in bytes
	sample         func([]byte) float32
}

// OpenWAV returns the frames of a WAV file. One that claims more samples than it
// has, because it was cut short or written to a pipe, is as long as it really is.
func OpenWAV(content []byte) (Stream, error) {
	const fileHeader, chunkHeader = 12, 8
	if len(content) < fileHeader || string(content[8:fileHeader]) != "WAVE" {
		return nil, errors.New("it is a RIFF file of another kind")
	}
	var format, data []byte
	for rest := content[fileHeader:]; len(rest) >= chunkHeader && (format == nil || data == nil); {
		name, size := string(rest[:4]), int64(binary.LittleEndian.Uint32(rest[4:]))
		rest = rest[chunkHeader:]
		switch body := rest[:min(size, int64(len(rest)))]; name {
		case "fmt ":
			format = body
		case "data":
			data = body
		}
		rest = rest[min(size+size%2, int64(len(rest))):]
	}
	w := &wav{data: data}
	if err := w.readFormat(format); err != nil {
		return nil, err
	}
	frames := int64(len(data) / (w.channels * w.width))
	return struct {
		io.ReadSeeker
		header
	}{io.NewSectionReader(w, 0, frames*FrameSize), header{frames, w.rate}}, nil
}

func (w *wav) readFormat(chunk []byte) error {
	const plainSize, realTagAt = 16, 24
	if len(chunk) < plainSize {
		return errors.New("its format chunk is missing or cut short")
	}
	le := binary.LittleEndian
	tag, bits := le.Uint16(chunk), int(le.Uint16(chunk[14:]))
	if tag == tagExtensible && len(chunk) >= realTagAt+2 {
		tag = le.Uint16(chunk[realTagAt:])
	}
	w.channels, w.rate, w.width = int(le.Uint16(chunk[2:])), int(le.Uint32(chunk[4:])), (bits+7)/8
	switch {
	case tag != tagInteger && tag != tagFloat:
		return fmt.Errorf("its samples are compressed (format %#x); export it as PCM", tag)
	case tag == tagInteger && w.width == 1:
		w.sample = func(b []byte) float32 { return (float32(b[0]) - 128) / 128 }
	case tag == tagInteger && w.width >= 2 && w.width <= 4:
		w.sample = signedSample
	case tag == tagFloat && bits == 32:
		w.sample = func(b []byte) float32 { return finite(math.Float32frombits(le.Uint32(b))) }
	case tag == tagFloat && bits == 64:
		w.sample = func(b []byte) float32 { return finite(float32(math.Float64frombits(le.Uint64(b)))) }
	default:
		return fmt.Errorf("it has %d bits a sample; export it with 16, 24 or 32", bits)
	}
	return checkChannels(w.channels)
}

func signedSample(b []byte) float32 {
	var x uint32
	for _, next := range b {
		x = x>>8 | uint32(next)<<24
	}
	return float32(int32(x)) / (1 << 31)
}

// finite keeps one bad sample from silencing everything that it is mixed with.
func finite(x float32) float32 {
	if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
		return 0
	}
	return x
}

// ReadAt is called by a SectionReader, which keeps it within the frames.
func (w *wav) ReadAt(p []byte, offset int64) (n int, err error) {
	size := w.channels * w.width
	source, skip := w.data[offset/FrameSize*int64(size):], offset%FrameSize
	for ; n < len(p); source, skip = source[size:], 0 {
		var frame [FrameSize]byte
		binary.LittleEndian.PutUint32(frame[:], math.Float32bits(w.sample(source[:w.width])))
		binary.LittleEndian.PutUint32(frame[4:], math.Float32bits(w.sample(source[size-w.width:size])))
		n += copy(p[n:], frame[skip:])
	}
	return n, nil
}
