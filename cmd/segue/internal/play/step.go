package play

import (
	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// Step is a change to a scene or, with Event, a fire. The Scene of a fire is
// the one that its payload names, for a trigger to "*".
type Step struct{ Scene, Event string }

// Name returns the event, or else the scene.
func (s Step) Name() string {
	if s.Event != "" {
		return s.Event
	}
	return s.Scene
}

func (s Step) request(m *transition.Manager) (*transition.Ticket, error) {
	switch {
	case s.Event == "":
		return m.Change(s.Scene)
	case s.Scene == "":
		return m.Fire(s.Event)
	}
	return m.Fire(s.Event, transition.WithPayload(destination(s.Scene)))
}

// destination is a [handlers.Destination].
type destination string

func (d destination) Scene() string { return string(d) }

// Handle gives every type of the scenes a handler that does nothing, and each
// of the guards its fixed answer.
func Handle(m *transition.Manager, scenes []data.Scene, guards map[string]bool) error {
	handled := map[data.SceneType]bool{"": true}
	for _, s := range scenes {
		if !handled[s.Type] {
			handled[s.Type] = true
			if err := m.Handlers().Register(s.Type, handlers.Base{}); err != nil {
				return err
			}
		}
	}
	for name, passes := range guards {
		if err := m.Handlers().Guard(name, func(*handlers.Visit, any) bool { return passes }); err != nil {
			return err
		}
	}
	return nil
}
