package coro

import (
	"github.com/segue/segue/internal/corolink"
	"github.com/segue/segue/internal/panics"
)

// call is a Co.Call in progress.
type call struct {
	name string
	span *span
}

// Call runs fn at once as a nested coroutine, and returns its error or its panic
// when it ends. The child shares the task and its Co, so stopping the task unwinds
// both. Unlike a plain function call, it shows by name in the tracker.
func (c *Co) Call(name string, fn Func) (err error) {
	c.check()
	if fn == nil {
		return errNilFunc
	}
	w := c.t.w
	w.calls = append(w.calls, call{name: name})
	c.s.watch.called(c.s, c.t)

	o := outcome{corolink.Exited, errGoexit}
	defer func() {
		if w.unwound {
			o = outcome{corolink.Stopped, ErrStopped}
		} else if r := recover(); r != nil {
			o = outcome{corolink.Panicked, panics.Error(r)}
			err = o.err
		}
		c.s.watch.callEnded(c.s, c.t, o)
		last := len(w.calls) - 1
		w.calls[last], w.calls = call{}, w.calls[:last]
	}()
	err = fn(c)
	o = returned(err)
	return err
}
