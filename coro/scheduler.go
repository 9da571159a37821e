package coro

import (
	"fmt"
	"log/slog"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/segue/segue/internal/corolink"
	"github.com/segue/segue/internal/seam"
)

// Func is the body of a coroutine. It waits by calling the methods of co.
type Func func(co *Co) error

// Awaitable is work that ends with an error or nil, such as a [Task], a batch of
// assets or a scene change. [Co.Await] asks it once a frame.
type Awaitable interface {
	Finished() bool
	Err() error
}

// Starter starts tasks, from any goroutine. [Scheduler] and [Group] satisfy it,
// so a plug-in that takes a Starter runs on its host's frames, and is paused,
// stopped and tracked with them.
type Starter interface {
	Start(name string, fn Func) *Task
	StartStep(name string, step func(dt time.Duration) (done bool, err error)) *Task
}

// Options configures a [Scheduler]. The zero value is usable.
type Options struct {
	// Budget is the game-loop time per frame for sliced work; the default is 4 ms.
	// A negative Budget is always spent, which leaves only the guaranteed steps.
	Budget time.Duration
	// Now is the monotonic clock that meters Budget; the default is the real one.
	// It must be safe to call from any goroutine.
	Now func() time.Duration
	// SameThread runs bodies on the thread that calls Update, for libraries that
	// insist on one thread. See the package documentation for its rules.
	SameThread bool
	// Logger gets the failures that nobody awaits; the default is [slog.Default].
	// It may be called from any goroutine.
	Logger *slog.Logger
}

type port = seam.Port[corolink.Scheduler[Co, Group]]

// Scheduler runs tasks, one at a time, as the game calls [Scheduler.Update].
// Make one with [New]. Each method says which goroutines may call it.
type Scheduler struct {
	port
	logger    *slog.Logger
	root      Group        // of the tasks that have no other
	cancelled *taskContext // shared by ended tasks that never asked for theirs

	busy    atomic.Bool // inside Update, FixedUpdate, EndFrame or Close
	adopted atomic.Bool
	frame   atomic.Int64
	scale   atomic.Uint64 // the bits of a float64

	// mu guards what other goroutines reach by starting a task: these fields, the
	// lists and flags of groups, and the error and context of tasks.
	mu         sync.Mutex
	closed     bool
	seq        uint64
	live       taskList // every unfinished task
	woken      []*Task  // to join ready in the next pass
	queues     []*Queue // those that have jobs
	queuesMade uint64
	background map[*background]struct{}

	// The rest belongs to the game loop.
	current   *Task         // whose code is running
	delta     time.Duration // what Co.Delta reports
	unscaled  time.Duration
	fixed     bool // inside FixedUpdate
	inPass    bool
	exiting   bool // a body called runtime.Goexit, which the caller has yet to get
	ready     readyList
	timers    [3]timerHeap // indexed from waitFrames
	phases    [2]phase     // indexed from waitFixedUpdate
	undrawn   int          // updates since EndFrame
	serving   []*Queue     // this pass's copy of queues
	postponed []*Task      // stopped from the wrong thread
	meter     meter
	pool      pool
	engine    engine
	watch     watch
}

// New returns a scheduler, which starts no goroutine until a coroutine runs.
// It may be called from any goroutine.
func New(opts Options) *Scheduler {
	s := &Scheduler{logger: opts.Logger, meter: newMeter(opts), background: map[*background]struct{}{}}
	s.root.s = s
	s.cancelled = newTaskContext()
	s.cancelled.cancel()
	s.live.chain = liveChain
	s.engine.sameThread = opts.SameThread
	s.scale.Store(math.Float64bits(1))
	*seam.Of(&s.port) = host{s}
	return s
}

// Start adds a coroutine, from any goroutine. Its first step runs inside the next
// Update, after the tasks that were started before it.
func (s *Scheduler) Start(name string, fn Func) *Task { return s.root.Start(name, fn) }

// StartStep adds a stackless task, from any goroutine: each Update calls step
// with the scaled dt until it is done or fails. Such a task cannot wait, and
// costs a fraction of a coroutine.
func (s *Scheduler) StartStep(name string, step func(dt time.Duration) (done bool, err error)) *Task {
	return s.root.StartStep(name, step)
}

// Update advances one frame of length dt; a negative dt counts as zero. It runs
// the tasks that are due, then the queues, then the phases that the game does
// not drive. It is for the game loop, outside any task.
//
// The error reports misuse, in which case nothing ran: a re-entrant call, a call
// after Close, or the wrong thread for SameThread. A task's failure is in its
// [Task.Err].
func (s *Scheduler) Update(dt time.Duration) error {
	if s.adopted.Load() {
		return errAdopted
	}
	if err := s.begin(dt); err != nil {
		return err
	}
	defer s.end()
	s.runTasks()
	return nil
}

// FixedUpdate resumes the tasks in [Co.WaitFixedUpdate], whose [Co.Delta] is then
// dt, unscaled. Until its first call, Update does that. Its goroutine rule and
// errors are those of Update.
func (s *Scheduler) FixedUpdate(dt time.Duration) error {
	if err := s.acquire(); err != nil {
		return err
	}
	delta := s.delta
	s.delta, s.fixed = max(dt, 0), true
	s.meter.start()
	defer func() {
		s.delta, s.fixed = delta, false
		s.meter.stop()
		s.busy.Store(false)
	}()
	s.drivePhase(waitFixedUpdate)
	return nil
}

// maxUndrawn is how many updates may pass without EndFrame before Update takes
// its job back, as it must while a window is minimised.
const maxUndrawn = 16

// EndFrame resumes the tasks in [Co.WaitEndOfFrame] and refills the budget. Call
// it after drawing, so that the updates of one drawn frame share one budget.
// Until its first call, and after 16 updates without one, Update does both.
// Its goroutine rule and errors are those of Update.
func (s *Scheduler) EndFrame() error {
	if err := s.acquire(); err != nil {
		return err
	}
	s.undrawn = 0
	s.meter.start()
	defer func() {
		s.meter.stop()
		s.meter.refill()
		s.busy.Store(false)
	}()
	s.drivePhase(waitEndOfFrame)
	return nil
}

// SetTimeScale sets how fast scaled time passes from the next Update on: 1 is
// normal and 0 freezes it. A negative x counts as 0; NaN and infinity are logged
// and ignored. It is safe from any goroutine.
func (s *Scheduler) SetTimeScale(x float64) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		s.log().Warn("coro: ignoring a time scale that is not a finite number", "scale", fmt.Sprint(x))
		return
	}
	s.scale.Store(math.Float64bits(max(x, 0)))
}

// TimeScale returns the time scale, at first 1. It is safe from any goroutine.
func (s *Scheduler) TimeScale() float64 { return math.Float64frombits(s.scale.Load()) }

// Frame returns how many updates have begun. It is safe from any goroutine.
func (s *Scheduler) Frame() int64 { return s.frame.Load() }

// Close stops every task, so that their defers run, and ends the scheduler's
// goroutines. It waits up to two seconds for functions given to [Co.Go], and
// reports those that are still running. It is for the game loop, outside any
// task, and may be called twice.
func (s *Scheduler) Close() error {
	if s.adopted.Load() {
		return errAdopted
	}
	return s.shutdown()
}

func (s *Scheduler) shutdown() error {
	if err := s.acquire(); err != nil {
		if err == ErrClosed { //nolint:errorlint // acquire returns it bare
			return nil
		}
		return err
	}
	defer s.busy.Store(false)
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()

	s.stopAll(&s.live)
	if s.pool.total > 0 {
		s.onEngine(func(s *Scheduler, _ *Task) { s.pool.retire(len(s.pool.idle)) }, nil)
	}
	s.engine.quit()
	s.ready, s.woken, s.queues, s.postponed, s.phases = readyList{}, nil, nil, nil, [2]phase{}
	err := s.awaitBackground()
	s.passOnGoexit()
	return err
}

// acquire claims the scheduler for one call from the game loop.
func (s *Scheduler) acquire() error {
	if !s.busy.CompareAndSwap(false, true) {
		return errReentrant
	}
	var err error
	switch {
	case s.current != nil: // a defer, run by a Stop between updates
		err = errReentrant
	case s.closed:
		err = ErrClosed
	case s.engine.sameThread:
		err = s.engine.thread.claim(s.pool.total > 0)
	}
	if err != nil {
		s.busy.Store(false)
	}
	return err
}

func (s *Scheduler) begin(dt time.Duration) error {
	if err := s.acquire(); err != nil {
		return err
	}
	s.unscaled = max(dt, 0)
	s.delta = scaled(s.unscaled, s.TimeScale())
	s.frame.Add(1)

	drawing := &s.phase(waitEndOfFrame).driven
	if s.undrawn++; s.undrawn > maxUndrawn {
		*drawing = false
	}
	if !*drawing {
		s.meter.refill()
	}
	s.yieldToBackground()
	s.watch.sync(s)
	s.meter.start()
	s.watch.frameBegan(s)
	s.advanceTimers(waitFrames, 1)
	s.advanceTimers(waitTime, int64(s.delta))
	s.advanceTimers(waitRealtime, int64(s.unscaled))
	return nil
}

func (s *Scheduler) end() {
	defer s.busy.Store(false)
	s.watch.frameEnded(s, s.meter.stop())
}

// passOnGoexit ends the calling goroutine if a body asked for that, once there
// is no scheduler work left on its stack.
func (s *Scheduler) passOnGoexit() {
	if s.exiting && s.current == nil && !s.inPass {
		s.exiting = false
		runtime.Goexit()
	}
}

func (s *Scheduler) log() *slog.Logger {
	if s.logger != nil {
		return s.logger
	}
	return slog.Default()
}

func scaled(dt time.Duration, scale float64) time.Duration {
	if scale == 1 {
		return dt
	}
	if d := math.Round(float64(dt) * scale); d < math.MaxInt64 {
		return time.Duration(d)
	}
	return math.MaxInt64
}
