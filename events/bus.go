package events

import (
	"github.com/segue/segue/internal/bus"
	"github.com/segue/segue/internal/seam"
)

type port = seam.Port[bus.Bus]

// Bus carries a manager's events. It is safe from any goroutine.
type Bus struct{ port }

// Event is any of this package's events. Later releases may add to the list.
type Event interface {
	Started | StageEntered | Progressed | SceneExited | SceneUnloaded | ScenePreloaded |
		MapLoaded | EnvironmentChanged | SceneEntered | Finished
}

// Subscribe calls f with every later event of its type, until cancel is called.
// Both are safe from any goroutine and from a subscriber.
//
// Subscribers run on the game loop, in the order they subscribed, and may make
// requests. A subscriber's panic is logged and stops nothing.
func Subscribe[E Event](b *Bus, f func(E)) (cancel func()) {
	return bus.Subscribe(seam.Of(b), f)
}
