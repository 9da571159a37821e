package managerlink

import (
	"github.com/segue/segue/data"
)

// The events here go over the manager's bus, on the game loop, like those of
// package events: bus.Subscribe(seam.Of(m.Events()), f).

// Fired says what became of an event when its turn came.
type Fired struct {
	Event   string
	From    string        // the scene that it belongs to, if any
	Refused []string      // the guards that did not pass, in order
	Trigger *data.Trigger // the one that was taken, or nil
	Scene   string        // whose trigger that is; "" for Config.On
	Target  string        // the scene that it names, if any
	Err     error         // why it was refused, or why its trigger cannot be followed
}
