package coro

import "runtime"

// engine is where coroutines are switched.
//
// The runtime kills the process if an iter.Pull coroutine is switched under
// another thread lock than it was made under. So by default all switches happen
// unlocked, on a private goroutine while the caller blocks. With
// SameThread they happen on the caller, whose thread is checked instead.
type engine struct {
	sameThread bool
	thread     thread
	entered    bool // the running code may switch coroutines

	op    func(*Scheduler, *Task)
	arg   *Task
	work  chan struct{} // nil while there is no goroutine
	reply chan bool     // false: op ended the goroutine with runtime.Goexit
}

// crowdSize is the number of ready tasks from which it pays to find out whether
// the caller is unlocked, and so can switch them itself. That takes microseconds,
// but spares waking a thread and moving the tasks to another core's cache.
const crowdSize = 256

// onEngine calls op(s, t) where it may switch coroutines. Passing t apart from op
// lets callers avoid allocating a closure.
func (s *Scheduler) onEngine(op func(*Scheduler, *Task), t *Task) {
	e := &s.engine
	if e.entered {
		op(s, t)
		return
	}
	e.entered = true
	defer func() { e.entered, e.op, e.arg, s.watch.marked = false, nil, nil, false }()
	if e.sameThread || s.inPass && len(s.ready.tasks)-s.ready.next >= crowdSize && e.thread.surelyUnlocked() {
		op(s, t)
		return
	}
	if e.work == nil {
		e.work, e.reply = make(chan struct{}), make(chan bool)
		go s.runEngine(e.work, e.reply)
	}
	e.op, e.arg, s.watch.marked = op, t, false
	e.work <- struct{}{}
	if !<-e.reply {
		e.work = nil
		runtime.Goexit()
	}
}

func (s *Scheduler) runEngine(work <-chan struct{}, reply chan<- bool) {
	defer close(reply)
	for range work {
		s.engine.op(s, s.engine.arg)
		reply <- true
	}
}

func (e *engine) quit() {
	if e.work != nil {
		close(e.work)
		<-e.reply
		e.work = nil
	}
}
