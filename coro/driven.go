package coro

import "github.com/segue/segue/internal/corolink"

// driven is a coroutine that the host resumes.
type driven struct {
	*Task
	asked   int64 // the frame of the last call of Headway
	headway uint64
}

func (d *driven) Resume() {
	run := d.co.run
	if run.due(d.Task) {
		run.onEngine(resumeTask, d.Task, false)
	}
	run.passOnGoexit()
}

func (d *driven) Awaiting() corolink.Awaitable {
	if d.wait != waitAwait {
		return nil
	}
	return d.co.run.chains.end(d.w.awaited)
}

func (d *driven) Headway() uint64 {
	if d.wait == waitAwait && d.co.run.chains.movedSince(d.w.awaited, d.asked) {
		d.headway++
	}
	d.asked = d.co.run.clock.frame.Load()
	return d.headway
}

func (d *driven) Interrupt(err error) {
	if d.wait == waitAwait {
		d.w.interrupt = err
	}
}
