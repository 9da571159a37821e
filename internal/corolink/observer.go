package corolink

import "time"

// Observer is told what a scheduler does. All times are on the scheduler's clock.
//
// The callbacks of one scheduler, those of its Records included, never overlap,
// and each happens before the next, though not always on one goroutine. They
// hold up the game loop, and must not call the scheduler, except Now and Frame.
type Observer interface {
	// StackDepth is how many frames of each creation stack to capture. It is
	// asked at every start, from any goroutine, so the answer may change.
	StackDepth() int
	// Started reports a task, job, hook, step or nested call, before anything
	// else about it. The rest goes to the Record that it returns, unless that is
	// nil. A start between two updates is reported by the next Begin at the latest.
	Started(s Start) Record
	// FrameBegan and FrameEnded fire from Begin and End, on their goroutine.
	// Resumes in FixedUpdate, EndFrame and Stop can fall outside such a pair.
	FrameBegan(f Frame)
	FrameEnded(f Frame)
}

// Record is one observer's own account of one Start.
type Record interface {
	// Resumed reports a finished stretch of running. Nested calls get none: their
	// time is in their owner's resumes and in [End.Busy].
	Resumed(r Resume)
	// Ended is the last callback. A task's last resume comes before it.
	Ended(e End)
}

// Start describes something that began. Each Restart is an End and a new Start.
type Start struct {
	Seq   uint64 // from 1, unique within the scheduler
	Kind  Kind
	Name  string
	Group string // the name of its group or queue, if any

	// Parent is the Seq of the task or nested call that started it, or 0 when
	// that was not a coroutine or nobody was observing.
	Parent     uint64
	ParentName string
	Owner      Record // for a Call: this observer's record of the task it runs in
	Depth      int    // for a Call: 1 when made by the task's body, 2 by a call in it, ...

	// Stack is for runtime.CallersFrames: innermost first, without coro's own
	// frames, shared and read-only. It is empty if nobody was observing.
	Stack []uintptr
	At    time.Duration
	Frame int64
	// Existing is set if it was alive before Observe. At and Frame are then those
	// of the Begin that found it, unless another observer saw it start.
	Existing bool
}

// Resume is one stretch of running. The end of one is usually the start of the
// next, so Duration includes the scheduler's and the observers' share.
type Resume struct {
	Frame    int64
	At       time.Duration
	Duration time.Duration
	Wait     Wait // what it then waited for
	// Amount is the argument of the wait: frames for WaitFrames, nanoseconds for
	// WaitTime and WaitRealtime.
	Amount int64
	On     Awaitable // for WaitAwait; a *coro.Task has a Name method
}

// Wait says why a coroutine is suspended.
type Wait uint8

// The waits.
const (
	WaitNone        Wait = iota // it is running or, in a Resume, it ended
	WaitStart                   // it has not run yet
	WaitYield                   // Yield, or a stackless step that is not done
	WaitCheckpoint              // Checkpoint
	WaitUntil                   // WaitUntil
	WaitAwait                   // Await
	WaitGo                      // Go
	WaitFrames                  // WaitFrames
	WaitTime                    // Wait
	WaitRealtime                // WaitRealtime, and Wait in a hook or step
	WaitFixedUpdate             // WaitFixedUpdate
	WaitEndOfFrame              // WaitEndOfFrame
)

// String returns the name of the method of coro.Co that waits this way.
func (w Wait) String() string {
	return [...]string{"", "Start", "Yield", "Checkpoint", "WaitUntil", "Await", "Go",
		"WaitFrames", "Wait", "WaitRealtime", "WaitFixedUpdate", "WaitEndOfFrame"}[w]
}

// End describes how something ended.
type End struct {
	Frame int64
	At    time.Duration
	Busy  time.Duration // time spent running while observed, nested calls included
	Cause Cause
	Err   error
}

// Cause says why something ended.
type Cause uint8

// The causes.
const (
	Returned  Cause = iota // without an error
	Failed                 // it returned an error
	Panicked               // also while it was being stopped
	Stopped                // by Stop or Close
	Restarted              // by Restart
	Exited                 // by runtime.Goexit
)

// String returns the cause as a lower-case word.
func (c Cause) String() string {
	return [...]string{"returned", "failed", "panicked", "stopped", "restarted", "exited"}[c]
}

// Frame describes one update.
type Frame struct {
	Number int64
	Delta  time.Duration // the unscaled dt
	Began  time.Duration
	Ended  time.Duration // zero in FrameBegan
	// Metered is what has been charged to Budget since the last refill. It leaves
	// out refunds, and with EndFrame in use it runs on over the updates of one
	// drawn frame: its value in FrameBegan is what was carried over.
	Metered time.Duration
	Budget  time.Duration
}
