package transitiontest

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/internal/panics"
	"github.com/segue/segue/transition"
)

// failure is an error that a row met.
type failure struct {
	err        error
	during     *data.SceneChangeData // the request that was running, or nil
	fromUpdate bool                  // Update returned it, which ends most games
}

// failureLog collects a row's failures. It is safe from any goroutine, since a
// game's worker may log.
type failureLog struct {
	mu      sync.Mutex
	list    []failure
	running *data.SceneChangeData
}

func (l *failureLog) watch(bus *events.Bus) {
	setRunning := func(d *data.SceneChangeData) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.running = d
	}
	events.Subscribe(bus, func(e events.Started) { setRunning(e.Data) })
	events.Subscribe(bus, func(e events.Finished) {
		l.note(e.Err)
		setRunning(nil)
	})
}

func (l *failureLog) note(err error) { l.add(failure{err: err}) }

// add records a failure. A request's arrives by the log, the event and the
// ticket, and counts once.
func (l *failureLog) add(f failure) {
	if f.err == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if e, ok := f.err.(*transition.Error); ok && //nolint:errorlint // only the very same value is a repeat
		slices.ContainsFunc(l.list, func(old failure) bool { return old.err == error(e) }) { //nolint:errorlint // likewise
		return
	}
	f.during = l.running
	l.list = append(l.list, f)
}

// since returns the failures after the first n.
func (l *failureLog) since(n int) []failure {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.list[n:])
}

func (l *failureLog) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.list)
}

func join(failures []failure) error {
	errs := make([]error, len(failures))
	for i, f := range failures {
		errs[i] = f.err
	}
	return errors.Join(errs...)
}

// singly splits up the failures that errors.Join has put together, at any depth,
// so that one which is expected cannot hide another.
func singly(failures []failure) (single []failure) {
	for _, f := range failures {
		for _, f.err = range split(f.err) {
			single = append(single, f)
		}
	}
	return single
}

func split(err error) (parts []error) {
	inner := wrapped(err)
	for _, e := range inner {
		parts = append(parts, split(e)...)
	}
	if panics.Is(err) || len(parts) == len(inner) && (len(inner) < 2 || err.Error() != errors.Join(inner...).Error()) {
		return []error{err}
	}
	return parts
}

func wrapped(err error) []error {
	if many, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.DeleteFunc(slices.Clone(many.Unwrap()), func(e error) bool { return e == nil })
	}
	if one := errors.Unwrap(err); one != nil {
		return []error{one}
	}
	return nil
}

// panicIn returns the panic that err is or wraps, or nil.
func panicIn(err error) error {
	if panics.Is(err) {
		return err
	}
	for _, inner := range wrapped(err) {
		if found := panicIn(inner); found != nil {
			return found
		}
	}
	return nil
}

// rootText is the first line of err's innermost cause. It is the same in every
// replay, and in whatever stage the failure comes.
func rootText(err error) string {
	for inner := wrapped(err); len(inner) > 0; inner = wrapped(err) {
		err = inner[0]
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// expected says which failures are no fault of the game.
type expected struct {
	err      error    // Case.Err
	roots    []string // the rootText of each failure that the row has with no fault added
	timeouts bool     // the row has held something up
}

// wants reports whether the row has this failure on purpose.
func (x expected) wants(f failure) bool {
	return errors.Is(f.err, x.err) || slices.Contains(x.roots, rootText(f.err))
}

// explains reports whether a failure is wanted, or follows from a fault.
func (x expected) explains(f failure) bool {
	is := func(targets ...error) bool {
		return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(f.err, target) })
	}
	if x.wants(f) {
		return true
	}
	if p := panicIn(f.err); p != nil {
		return errors.Unwrap(p) == ErrInjected //nolint:errorlint // a game that panics with an error it was given has wrapped it
	}
	return is(ErrInjected, transition.ErrCanceled, transition.ErrClosed, transition.ErrNoScene) ||
		strings.Contains(f.err.Error(), ErrInjected.Error()) || // Missing, or passed on with %v
		x.timeouts && is(transition.ErrTimeout) ||
		!f.fromUpdate && is(transition.ErrBusy, transition.ErrNotNext, transition.ErrRefused, transition.ErrNoHistory)
}

// except returns the failures that are not excused, each once, or nil.
func except(failures []failure, excused func(failure) bool) error {
	var rest []failure
	for _, f := range singly(failures) {
		if !excused(f) && !slices.ContainsFunc(rest, func(o failure) bool { return rootText(o.err) == rootText(f.err) }) {
			rest = append(rest, f)
		}
	}
	return join(rest)
}
