package handlers

import (
	"fmt"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/handlerlink"
	"github.com/segue/segue/internal/seam"
)

type visitPort = seam.Port[handlerlink.Visit]

// Visit is one stay in a scene. It belongs to the game loop, hooks and tasks
// included, and its fields are for reading.
type Visit struct {
	Scene   data.Scene
	Handler Handler      // nil if the scene has no type
	Payload any          // from its request, or the bookmark that it came back from
	Map     any          // the value of Scene.Map; like every cached value, shared and read-only
	Assets  *asset.Scope // released when the visit ends
	Tasks   *coro.Group  // stopped when the visit ends

	visitPort
}

// Cleanup has f called when the visit ends, however it ends: after a failed
// OnEnter too. Cleanups run last in, first out, after the tasks have stopped
// and while the assets are still loaded. If the visit has ended, f runs at once.
func (v *Visit) Cleanup(f func()) {
	switch state := seam.Of(v); {
	case f == nil:
	case state.Ended:
		f()
	default:
		state.Cleanups = append(state.Cleanups, f)
	}
}

// Shown reports whether the cover has lifted since the scene entered. Until
// then OnUpdate runs, but the player may not see the scene.
func (v *Visit) Shown() bool { return seam.Of(v).Shown }

// Fire says that something has happened in this scene. The scene's triggers, and
// then those of Config.On, say where that leads. It may be called on every frame,
// and from OnEnter.
//
// It only records the event, and returns misuse such as an event that is declared
// nowhere. That no trigger passes is ordinary play, and no error.
func (v *Visit) Fire(event string, payload any) error {
	if fire := seam.Of(v).Fire; fire != nil {
		return fire(event, payload)
	}
	return fmt.Errorf("segue: fire %q: this visit was not made by a manager", event)
}

type contextPort = seam.Port[handlerlink.Report]

// Context is what a hook is given: its coroutine, its visit and the request.
// Use it only inside that hook; keep the Visit instead.
type Context struct {
	*coro.Co
	*Visit
	Data *data.SceneChangeData

	contextPort
}

// Load loads more paths or glob patterns for this visit, and waits for them.
func (c *Context) Load(paths ...string) error { return c.Await(c.Assets.Load(paths...)) }

// Report moves the progress bar within this hook. New figures also count as
// headway, so a long hook that reports does not time out.
func (c *Context) Report(done, total int) {
	if report := *seam.Of(c); report != nil {
		report(done, total)
	}
}
