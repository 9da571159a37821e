package transition

import (
	"github.com/segue/segue/data"
)

// maxWaitingOn bounds the assets that WaitingOn lists.
const maxWaitingOn = 32

// Status is what a loading screen shows. While nothing runs, the fields other
// than Busy and Stage still describe the last request.
type Status struct {
	Busy              bool // a request is recorded and unfinished; pre-caches do not count
	Kind              data.Kind
	Stage             data.Stage
	From, To          string
	Progress          float64 // from 0 to 1
	Cover             float64 // from 0, none, to 1, opaque; eased
	Style             string  // the fade's
	Unloads, Preloads data.Count
}

// Status returns the state of the transition. It is safe from any goroutine,
// and allocates nothing.
func (m *Manager) Status() Status {
	q := &m.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.status.Busy || len(q.pending) == 0 {
		return q.status
	}
	next := q.pending[0]
	s := Status{Busy: true, Kind: next.kind, From: q.origin, To: next.scene, Cover: q.status.Cover, Style: q.status.Style}
	switch next.kind {
	case data.Reload:
		s.To = s.From
	case data.Add:
		s.From = ""
	case data.Remove:
		s.From, s.To = next.scene, ""
	}
	return s
}

// Current returns the name of the base scene, or "". It is "" once the old
// scene has exited, and the target from the start of Enter. It is safe from
// any goroutine.
func (m *Manager) Current() string {
	m.queue.mu.Lock()
	defer m.queue.mu.Unlock()
	return m.queue.current
}

func (m *Manager) setCurrent(name string) { m.queue.mark(func() { m.queue.current = name }) }

// WaitingOn names what holds the transition: a hook ("town.OnEnter") or a step,
// and up to 32 assets, those in a loader's hands first. It is empty while only
// the fade runs. Call it on the game loop.
func (m *Manager) WaitingOn() []string {
	if m.run == nil {
		return nil
	}
	var names []string
	if call := m.run.call; call != nil {
		names = append(names, call.name)
	}
	if batch := m.run.watch.batch; batch != nil {
		names = append(names, batch.Pending(maxWaitingOn)...)
	}
	return names
}
