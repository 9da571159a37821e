package sound

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/internal/panics"
)

// Clip is a loaded sound. Any number of players can share it, and it is safe
// from any goroutine.
//
// When a clip is unloaded, its loops and streams end once their buffers have
// drained. A short sound plays out, so a door is still heard in the next scene.
type Clip struct {
	path     string
	context  *audio.Context
	content  []byte // the file if streamed, or else the samples
	length   int64  // of the samples, in bytes
	streamed bool

	spare    atomic.Pointer[io.ReadSeeker] // opened on the worker, to spare the game loop
	released atomic.Bool
}

// Duration returns how long the clip plays.
func (c *Clip) Duration() time.Duration {
	return time.Duration(float64(c.length/frameSize) / float64(c.context.SampleRate()) * float64(time.Second))
}

// Streamed reports whether the clip is decoded as it plays; see [StreamAbove].
func (c *Clip) Streamed() bool { return c.streamed }

// NewPlayer returns a paused player of the clip.
func (c *Clip) NewPlayer() (*audio.Player, error) { return c.newPlayer(false) }

// NewLoop returns a paused player that repeats the clip. It can outlive a
// visit: music that two scenes both list plays on through the change. An
// MP3 loops with a gap, since its encoder pads it; use Ogg.
func (c *Clip) NewLoop() (*audio.Player, error) { return c.newPlayer(true) }

func (c *Clip) newPlayer(loop bool) (*audio.Player, error) {
	samples, err := c.samples()
	if err != nil {
		return nil, fmt.Errorf("segue: play %s: %w", c.path, err)
	}
	if loop {
		samples = audio.NewInfiniteLoopF32(samples, c.length)
	}
	if loop || c.streamed {
		samples = guarded{samples, c}
	}
	return c.context.NewPlayerF32(samples)
}

func (c *Clip) samples() (io.ReadSeeker, error) {
	if c.released.Load() {
		return nil, fmt.Errorf("%w any more", asset.ErrNotLoaded)
	}
	if !c.streamed {
		return bytes.NewReader(c.content), nil
	}
	if spare := c.spare.Swap(nil); spare != nil {
		return *spare, nil
	}
	samples, _, err := open(c.content, c.context.SampleRate())
	return samples, err
}

// guarded ends a stream when its clip is unloaded, or where its file is damaged:
// Ebitengine would end the whole game on a read error.
type guarded struct {
	io.ReadSeeker
	clip *Clip
}

func (g guarded) Read(p []byte) (n int, err error) {
	if g.clip.released.Load() {
		return 0, io.EOF
	}
	err = panics.Catch(func() (err error) {
		n, err = g.ReadSeeker.Read(p)
		return err
	})
	if err != nil && err != io.EOF { //nolint:errorlint // a Reader never wraps EOF
		slog.Warn("segue: a damaged sound ended early", "path", g.clip.path, "err", err)
		err = io.EOF
	}
	return n, err
}

// Play starts a sound from the visit's assets, and returns its player, which
// need not be kept. Call it on the game loop.
func Play(v *handlers.Visit, path string) (*audio.Player, error) { return start(v, path, false) }

// Loop repeats a sound from the visit's assets until the visit ends, and
// returns its player. Call it on the game loop.
func Loop(v *handlers.Visit, path string) (*audio.Player, error) { return start(v, path, true) }

func start(v *handlers.Visit, path string, loop bool) (*audio.Player, error) {
	clip, err := asset.Get[*Clip](v.Assets, path)
	if err != nil {
		return nil, err
	}
	player, err := clip.newPlayer(loop)
	if err != nil {
		return nil, err
	}
	player.Play()
	if loop {
		v.Cleanup(player.PauseAndStopReading)
	}
	return player, nil
}
