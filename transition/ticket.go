package transition

import (
	"sync"

	"github.com/google/uuid"
)

// Ticket is the answer to a request, which always comes, and comes once. It is
// safe from any goroutine, and a task can await it.
type Ticket struct {
	id     uuid.UUID
	cancel func()
	line   line

	once sync.Once
	err  error
	done chan struct{}
}

// line is where a ticket's request waits for its turn.
type line uint8

const (
	noLine line = iota // a pre-cache
	mainLine
)

func newTicket(cancel func()) *Ticket {
	return &Ticket{id: uuid.New(), cancel: cancel, done: make(chan struct{})}
}

// ID returns the request's ID, as in its data.SceneChangeData.
func (t *Ticket) ID() uuid.UUID { return t.id }

// Done is closed when the request has finished. It is for other goroutines: the
// game loop must not block on it.
func (t *Ticket) Done() <-chan struct{} { return t.done }

// Finished reports whether the request has its answer.
func (t *Ticket) Finished() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// Err returns nil, or once the request has finished with a failure, an [*Error].
func (t *Ticket) Err() error {
	if t.Finished() {
		return t.err
	}
	return nil
}

// Cancel calls the request off, for everyone who joined it. It unwinds a
// running OnEnter or step, waits for a running OnExit, and brings the previous
// scenes back. Once the target has entered it is too late, and the request
// succeeds.
func (t *Ticket) Cancel() {
	if !t.Finished() {
		t.cancel()
	}
}

func (t *Ticket) answer(err *Error) {
	t.once.Do(func() {
		if err != nil {
			t.err = err
		}
		close(t.done)
	})
}
