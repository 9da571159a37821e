package soundfile

import (
	"bytes"
	"fmt"

	"github.com/hajimehoshi/go-mp3"
	"github.com/jfreymuth/oggvorbis"

	"github.com/segue/segue/internal/panics"
)

// Check opens a sound with the libraries that Ebitengine decodes it with. It
// reads the headers and the length, not every sample.
func Check(content []byte) error {
	decoders := Decoders[Header]{
		WAV:    func(content []byte) (Header, error) { return OpenWAV(content) },
		Vorbis: vorbisHeader,
		MP3:    mp3Header,
	}
	return panics.Catch(func() error {
		_, err := decoders.Open(content)
		return err
	})
}

type header struct {
	frames int64
	rate   int
}

func (h header) Length() int64   { return h.frames * FrameSize }
func (h header) SampleRate() int { return h.rate }

func vorbisHeader(content []byte) (Header, error) {
	r, err := oggvorbis.NewReader(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	return header{r.Length(), r.SampleRate()}, checkChannels(r.Channels())
}

func mp3Header(content []byte) (Header, error) {
	d, err := mp3.NewDecoder(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	const decodedFrame = 4 // two channels of int16
	return header{d.Length() / decodedFrame, d.SampleRate()}, nil
}

func checkChannels(n int) error {
	if n != 1 && n != 2 {
		return fmt.Errorf("it has %d channels; export it as mono or stereo", n)
	}
	return nil
}
