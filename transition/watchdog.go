package transition

import (
	"fmt"
	"time"

	"github.com/segue/segue/internal/store"
)

// maxClockTick is the most that one gap between updates counts towards a
// timeout, so that a laptop's sleep trips none.
const maxClockTick = time.Second

// clock is the time that timeouts run on.
type clock struct {
	now     time.Duration
	last    time.Duration // the latest reading of the game's clock
	started bool
}

func (c *clock) tick(reading time.Duration) {
	if c.started {
		c.now += min(max(0, reading-c.last), maxClockTick)
	}
	c.last, c.started = reading, true
}

// watchdog times one wait for a hook or a batch.
type watchdog struct {
	batch   *store.Batch // what is waited for, if assets are
	armed   bool
	headway int
	since   time.Duration
}

// barks reports whether headway, a figure that changes whenever anything
// happens, has stood still for longer than a limit that is not negative.
func (w *watchdog) barks(now, limit time.Duration, headway int) bool {
	if !w.armed || headway != w.headway {
		w.armed, w.headway, w.since = true, headway, now
	}
	return limit >= 0 && now-w.since >= limit
}

// timeout ends a wait that has run out, and names the asset that hangs. That
// load is called off, so that a retry or the fallback does not join it.
func (w *watchdog) timeout(limit time.Duration) *blame {
	b := &blame{error: fmt.Errorf("%w: no headway for %v", ErrTimeout, limit)}
	if w.batch == nil {
		return b
	}
	pending := w.batch.Pending(1)
	if w.batch.Abort(b.error); len(pending) > 0 {
		b.asset, b.error = pending[0], fmt.Errorf("load %s: %w", pending[0], b.error)
	}
	return b
}
