package managerlink

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Observer is told of what a manager publishes no event for. It is called on the
// game loop, must not call the manager, and copies the slices that it keeps.
type Observer interface {
	Fired(Fire)
	BackgroundMoved(Background)
	RefreshMoved(Refresh)
}

// Fire is an event whose turn has come, and what the chart made of it.
type Fire struct {
	Event   string
	Scene   string   // whose triggers were tried last; empty for Config.On
	Refused []string // the guards that said no, in order
	// If a trigger was taken, Trigger is its index in that list, and Target the
	// scene that it changes to or adds, if any.
	Trigger int
	Target  string
	// Err is nil if a trigger was taken. Otherwise it is what the ticket gets.
	Err error
	// Reason says why it was refused if no guard did that: "its scene has left".
	Reason string
}

// Phase is how far a background Add or a refresh has come.
type Phase uint8

// The phases. One that fails skips to Ended.
const (
	Asked Phase = iota
	Loaded
	Ended
)

// Background is a background Add, such as a region's, as it reaches a phase.
type Background struct {
	ID    uint64 // the same in each of its phases
	Scene string
	Phase Phase
	Err   error // at Ended, what the ticket gets
}

// Refresh is a Refresh or a Redefine as it reaches a phase. One runs at a time.
type Refresh struct {
	Phase  Phase
	Paths  []string // at Asked; none for a Redefine
	Scenes []string // at Ended: those that entered again
	Err    error    // at Ended, what the ticket gets
}

// Observers is a manager's set of observers. The zero value is empty, and its
// methods are safe from any goroutine.
type Observers struct {
	mu   sync.Mutex // for writers
	list atomic.Pointer[[]*Observer]
}

// Add attaches o until cancel is called.
func (s *Observers) Add(o Observer) (cancel func()) {
	s.edit(func(list []*Observer) []*Observer { return append(list, &o) })
	return func() {
		s.edit(func(list []*Observer) []*Observer {
			return slices.DeleteFunc(list, func(other *Observer) bool { return other == &o })
		})
	}
}

func (s *Observers) edit(change func([]*Observer) []*Observer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := change(slices.Clone(s.current()))
	s.list.Store(&list)
}

func (s *Observers) current() []*Observer {
	if list := s.list.Load(); list != nil {
		return *list
	}
	return nil
}

// All yields the observers, without allocating.
func (s *Observers) All(yield func(Observer) bool) {
	for _, o := range s.current() {
		if !yield(*o) {
			return
		}
	}
}
