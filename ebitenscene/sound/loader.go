package sound

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/audio/mp3"
	"github.com/hajimehoshi/ebiten/v2/audio/vorbis"
	"github.com/hajimehoshi/ebiten/v2/audio/wav"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/ebitenscene/internal/pace"
)

// StreamAbove is the length beyond which a sound is streamed.
const StreamAbove = 5 * time.Second

const (
	frameSize   = 8 // two channels of float32
	defaultRate = 48000
)

// Register makes c load .wav, .ogg, .oga and .mp3 files as *[Clip], to be played
// in ctx. A nil ctx means the current one, made at 48 kHz if there is none. Call
// it before the manager's first Update, from main or the game loop.
func Register(c *asset.Cache, ctx *audio.Context) {
	if ctx == nil {
		ctx = audio.CurrentContext()
	}
	if ctx == nil {
		ctx = audio.NewContext(defaultRate)
	}
	c.Register(asset.Loader{
		Decode:  func(job context.Context, f asset.File) (any, error) { return decode(job, f, ctx) },
		Dispose: func(value any) { value.(*Clip).released.Store(true) },
		Size:    func(value any) int64 { return int64(len(value.(*Clip).content)) },
	}, ".wav", ".ogg", ".oga", ".mp3")
}

func decode(job context.Context, f asset.File, ctx *audio.Context) (*Clip, error) {
	content := withTrueSize(f.Data)
	samples, length, err := open(content, ctx.SampleRate())
	if err != nil {
		return nil, err
	}
	c := &Clip{path: f.Path, context: ctx, length: length}
	if c.streamed = c.Duration() > StreamAbove; c.streamed {
		c.content = content
		c.spare.Store(&samples)
		return c, nil
	}
	c.content = make([]byte, length)
	n, err := io.ReadFull(pace.New(job).Reader(samples), c.content)
	if n < frameSize || err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("the sound is damaged: %w", err)
	}
	c.length = int64(n - n%frameSize) // a file that was cut short plays as far as it goes
	c.content = c.content[:c.length]
	return c, nil
}

// withTrueSize corrects a WAV file that claims more samples than it has, as one
// does that was cut short or written to a pipe. It returns any other as it is.
func withTrueSize(content []byte) []byte {
	if !bytes.HasPrefix(content, []byte("RIFF")) {
		return content
	}
	const fileHeader, chunkHeader = 12, 8
	for at := int64(fileHeader); at+chunkHeader <= int64(len(content)); {
		size, left := int64(binary.LittleEndian.Uint32(content[at+4:])), int64(len(content))-at-chunkHeader
		if string(content[at:at+4]) == "data" {
			if size > left {
				content = bytes.Clone(content)
				binary.LittleEndian.PutUint32(content[at+4:], uint32(left))
			}
			break
		}
		at += chunkHeader + size + size%2
	}
	return content
}

// decoder is what Ebitengine's three formats have in common.
type decoder interface {
	io.ReadSeeker
	Length() int64
	SampleRate() int
}

// open returns a file's samples at the given rate, and their size in bytes. It
// goes by content, not extension.
func open(content []byte, rate int) (samples io.ReadSeeker, length int64, err error) {
	var d decoder
	var format string
	switch r := bytes.NewReader(content); {
	case bytes.HasPrefix(content, []byte("RIFF")):
		format = "WAV with 8 or 16 bits a sample"
		d, err = wav.DecodeF32(r)
	case bytes.HasPrefix(content, []byte("OggS")):
		format = "Ogg Vorbis (Opus is not supported)"
		d, err = vorbis.DecodeF32(r)
	default:
		format = "WAV, Ogg Vorbis or MP3"
		d, err = mp3.DecodeF32(r)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("cannot be read as %s: %w", format, err)
	}
	const maxRate, maxLength = 768_000, 1 << 40
	if d.SampleRate() <= 0 || d.SampleRate() > maxRate || d.Length() > maxLength {
		return nil, 0, fmt.Errorf("the sound is damaged: it claims %d samples at %d Hz", d.Length()/frameSize, d.SampleRate())
	}
	length = d.Length() / frameSize * int64(rate) / int64(d.SampleRate()) * frameSize
	if length <= 0 {
		return nil, 0, errors.New("the sound has no samples")
	}
	return audio.ResampleReaderF32(d, d.Length(), d.SampleRate(), rate).(io.ReadSeeker), length, nil
}
