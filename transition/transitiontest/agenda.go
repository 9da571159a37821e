package transitiontest

import (
	"errors"
	"slices"
	"time"

	"github.com/segue/segue/data"
	"github.com/segue/segue/transition"
)

// deferred is actions that wait for a stage, or for a time.
type deferred struct {
	stage   data.Stage
	due     time.Duration
	actions []Action
}

// agenda is what a row has begun, and must have ended when the manager is next idle.
type agenda struct {
	atStage, atTime []deferred
	tickets         []*transition.Ticket
	successes       []success
}

// takeDue removes the actions that are due from a list, and returns them.
func takeDue(list *[]deferred, due func(deferred) bool) (taken []deferred) {
	*list = slices.DeleteFunc(*list, func(d deferred) bool {
		if due(d) {
			taken = append(taken, d)
		}
		return due(d)
	})
	return taken
}

// success is the want of [Action.Succeeds].
type success struct {
	source string
	known  int // how many failures came before the action
	// ticket is set for a request that overlaps others, whose failures are not its own.
	ticket *transition.Ticket
}

// check returns what failed, given the failures since the action began.
func (s success) check(failures []failure) error {
	if s.ticket == nil {
		return join(failures)
	}
	return errors.Join(s.ticket.Err(), join(slices.DeleteFunc(failures, func(f failure) bool {
		return f.during == nil || f.during.ID != s.ticket.ID() || errors.Is(s.ticket.Err(), f.err)
	})))
}
