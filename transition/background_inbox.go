package transition

import (
	"fmt"
	"sync"

	"github.com/segue/segue/data"
)

// backgroundInbox takes background requests from any goroutine to the game loop.
type backgroundInbox struct {
	mu     sync.Mutex
	asked  []*backgroundRun
	newest map[string]*backgroundRun // the unfinished one of each scene that was asked for last
	closed bool
}

// add returns the request that answers b: b itself, or one that it joins.
func (in *backgroundInbox) add(b *backgroundRun) (*backgroundRun, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed {
		return nil, ErrClosed
	}
	switch earlier := in.newest[b.scene]; {
	case earlier == nil:
	case earlier.req.kind == data.Add && b.req.kind == data.Remove:
		earlier.cancel(fmt.Errorf("%w: removed before it had entered", ErrCanceled))
	case earlier.req.kind == b.req.kind && earlier.stopped() == nil && !b.req.alone && earlier.region == nil && b.region == nil:
		return earlier, nil
	}
	in.newest[b.scene], in.asked = b, append(in.asked, b)
	return b, nil
}

func (in *backgroundInbox) take() (asked []*backgroundRun) {
	in.mu.Lock()
	defer in.mu.Unlock()
	asked, in.asked = in.asked, nil
	return asked
}

func (in *backgroundInbox) forget(b *backgroundRun) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.newest[b.scene] == b {
		delete(in.newest, b.scene)
	}
}

func (in *backgroundInbox) close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed = true
}
