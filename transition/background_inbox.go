package transition

import (
	"fmt"
	"slices"
	"sync"

	"github.com/segue/segue/data"
)

// backgroundInbox takes background requests from any goroutine to the game loop.
type backgroundInbox struct {
	mu     sync.Mutex
	asked  []*backgroundRun
	open   map[string][]*backgroundRun // the unfinished ones of each scene, oldest first
	closed bool
}

// add returns the request that answers b: b itself, or one that it joins. It
// joins none from before the serial queued, since that request may call it off.
func (in *backgroundInbox) add(b *backgroundRun, queued uint64) (*backgroundRun, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed {
		return nil, ErrClosed
	}
	open := in.open[b.scene]
	if n := len(open); n > 0 && open[n-1].req.serial > queued && open[n-1].canJoin(b) {
		return open[n-1], nil
	}
	for _, earlier := range open {
		if earlier.req.kind == data.Add && b.req.kind == data.Remove {
			earlier.cancel(fmt.Errorf("%w: removed before it had entered", ErrCanceled))
		}
	}
	in.open[b.scene], in.asked = append(open, b), append(in.asked, b)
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
	if in.open[b.scene] = slices.DeleteFunc(in.open[b.scene], func(other *backgroundRun) bool { return other == b }); len(in.open[b.scene]) == 0 {
		delete(in.open, b.scene)
	}
}

func (in *backgroundInbox) close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed = true
}
