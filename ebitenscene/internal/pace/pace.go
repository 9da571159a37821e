// Package pace keeps a long decode from freezing a browser. WebAssembly has one
// thread, and a page draws only while every goroutine sleeps.
package pace

import (
	"context"
	"io"
	"runtime"
	"time"
)

const (
	// A decoder runs for as long as it last slept, within these bounds. Where a
	// frame is slow to draw, it would otherwise get next to no time.
	minSlice, maxSlice = 8 * time.Millisecond, 40 * time.Millisecond
	// maxRead is small because a few bytes of a PNG can stand for many pixels.
	maxRead = 512
)

// Pacer belongs to one decode.
type Pacer struct {
	ctx context.Context
	due time.Time // of the next sleep
}

// New returns a pacer for the decode that has this context.
func New(ctx context.Context) *Pacer { return &Pacer{ctx: ctx, due: time.Now().Add(minSlice)} }

// Pause lets the browser draw, if that is due. It returns the context's error,
// so that a decode which nobody wants any more stops early.
func (p *Pacer) Pause() error {
	if runtime.GOOS == "js" && time.Until(p.due) <= 0 {
		start := time.Now()
		time.Sleep(time.Millisecond)
		p.due = time.Now().Add(min(max(time.Since(start), minSlice), maxSlice))
	}
	return p.ctx.Err()
}

// Reader returns r with a Pause before every read.
func (p *Pacer) Reader(r io.Reader) io.Reader { return reader{p, r} }

type reader struct {
	pacer *Pacer
	from  io.Reader
}

func (r reader) Read(b []byte) (int, error) {
	if err := r.pacer.Pause(); err != nil {
		return 0, err
	}
	return r.from.Read(b[:min(len(b), maxRead)])
}
