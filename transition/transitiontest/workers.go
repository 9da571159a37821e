package transitiontest

import (
	"time"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/internal/corolink"
)

// workerPatience is how long, in real time, a row holds its clock for one Co.Go.
const workerPatience = 2 * time.Second

// workers watches for a hook or step that waits on Co.Go, directly or through a
// task. That work takes real time, in which simulated minutes would pass and
// the hook would time out.
type workers struct {
	tasksInGo int
	hookWait  corolink.Resume // the running hook's or step's last
	since     time.Time
}

func (w *workers) awaited() bool {
	_, onTask := w.hookWait.On.(*coro.Task)
	return (w.hookWait.Wait == corolink.WaitGo || onTask && w.tasksInGo > 0) && time.Since(w.since) < workerPatience
}

func (*workers) StackDepth() int           { return 0 }
func (*workers) FrameBegan(corolink.Frame) {}
func (*workers) FrameEnded(corolink.Frame) {}

func (w *workers) Started(s corolink.Start) corolink.Record {
	return &waiter{workers: w, hook: s.Kind == corolink.Hook || s.Kind == corolink.Step}
}

type waiter struct {
	*workers
	hook, inGo bool
}

func (w *waiter) Resumed(r corolink.Resume) {
	if w.hook {
		w.hookWait, w.since = r, time.Now()
		return
	}
	if w.inGo {
		w.tasksInGo--
	}
	if w.inGo = r.Wait == corolink.WaitGo; w.inGo {
		w.tasksInGo++
	}
}

func (w *waiter) Ended(corolink.End) { w.Resumed(corolink.Resume{}) }
