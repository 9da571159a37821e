// Package corolink is the side of a coro.Scheduler that only Segue's own
// packages see. Reach it with *seam.Of(scheduler).
package corolink

import "time"

// Kind says what a coroutine is for.
type Kind uint8

// The kinds of coroutine.
const (
	Task      Kind = iota // Start
	Stackless             // StartStep
	Job                   // Queue.Enqueue
	Call                  // Co.Call
	Hook                  // a handler's hook
	Step                  // a game's step in a transition
)

// Awaitable has the methods of coro.Awaitable.
type Awaitable interface {
	Finished() bool
	Err() error
}

// Scheduler lets a host take Update apart and put its own work between the
// parts. Co and Group are coro's types of those names. Unless a method says
// otherwise it is for the game loop, outside any coroutine.
//
// Update is Begin, RunTasks, End. None of them allocates.
type Scheduler[Co, Group any] interface {
	// Adopt makes the public Update and Close return an error that says the
	// host drives this scheduler.
	Adopt()
	// UseSameThread turns Options.SameThread on, and reports whether it could: not
	// once a coroutine has run without it.
	UseSameThread() bool
	// Begin advances the frame count and the clocks, and starts metering the
	// budget, which it refills unless EndFrame is in use. It reports misuse: a
	// re-entrant call, a call after closing, the wrong thread for SameThread.
	Begin(dt time.Duration) error
	// RunTasks resumes the tasks and queues that are due, then fires the phases
	// that the game does not drive.
	RunTasks()
	// End closes what Begin opened. Hosts defer it, so it also runs when
	// runtime.Goexit passes through.
	End()
	// Running reports whether the scheduler is inside Begin and End,
	// FixedUpdate or EndFrame. A coroutine may call it.
	Running() bool
	// Closed reports whether the scheduler has closed, from any goroutine.
	Closed() bool
	// Current describes the task or nested call whose code is running, from any
	// goroutine. It knows only while somebody observes.
	Current() (s Start, known bool)

	// Now reads the clock of the options, from any goroutine.
	Now() time.Duration
	// RealDelta is the unscaled dt of the latest Begin. A task may call it.
	RealDelta() time.Duration
	// Remaining is what is left of the frame's budget; zero or less when spent.
	Remaining() time.Duration
	// Refills counts the budget's refills. It stands still across the updates of
	// one drawn frame.
	Refills() uint64
	// Refund takes time that was not sliced work (OnUpdate) off the meter.
	Refund(d time.Duration)

	// Spawn makes a coroutine that the host resumes. Its Wait runs on unscaled
	// time, and its failure is not logged.
	Spawn(name string, kind Kind, body func(*Co) error) Driven
	// Hold pauses or resumes a group independently of its own Pause and Resume.
	Hold(g *Group, held bool)
	// StopSome is Group.Stop in steps. From the first call on, no task of g runs
	// again and none can start. Each call unwinds the oldest tasks while the
	// frame's budget lasts, and at least one. It reports whether none is left.
	// Group.Stop and Shutdown unwind the rest at once. It passes runtime.Goexit on.
	StopSome(g *Group) (done bool)
	// Shutdown is Close for the host, outside Begin and End.
	Shutdown() error

	// Observe attaches o from the next Begin on, which first reports what is
	// already alive. Observe and cancel are safe from any goroutine. After
	// cancel, only a callback that was already under way can still arrive.
	Observe(o Observer) (cancel func())
}

// Driven is a coroutine that RunTasks leaves alone. The exceptions are
// WaitFixedUpdate and WaitEndOfFrame, from which it resumes in that phase.
type Driven interface {
	Awaitable
	// Resume runs the coroutine up to its next wait, if it has not started or
	// its wait is over, even when the budget is spent. It may be called many
	// times in a frame: Yield and a Checkpoint that waited still last until the
	// next Begin, but an Await or a WaitUntil is looked at on every call. It
	// passes runtime.Goexit on, after finishing the coroutine with an error.
	Resume()
	// Stop unwinds the body before it returns.
	Stop()
	// Awaiting returns what the coroutine is suspended on in Await, also inside
	// Call, or nil. It follows a task to what that awaits, and a job that has not
	// begun to the head of its queue. A coroutine awaits one thing at a time, so
	// there is one such end. It does not allocate.
	Awaiting() Awaitable
	// Headway is a count that grows while a job on the way to Awaiting stands in
	// a queue that moves up. Nothing else that a task does counts, since a loop
	// of retries would then never time out. Ask once a frame. It does not allocate.
	Headway() uint64
	// Interrupt makes the pending Await return err at the next Resume.
	Interrupt(err error)
}
