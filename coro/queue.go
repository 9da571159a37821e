package coro

import (
	"cmp"
	"slices"

	"github.com/segue/segue/internal/corolink"
)

// Pacing says how many slices a [Queue] runs in a frame. A slice is a job's work
// up to its next [Co.Checkpoint], its next wait or its end. Under either pacing a
// queue gets one slice in every Update, and no more once the budget is spent.
type Pacing int

const (
	// ByBudget runs as many slices as the frame's budget allows.
	ByBudget Pacing = iota
	// ByBacklog runs one slice a frame, two when the frame begins with more than
	// 10 jobs, and three with more than 20. Above 30 it goes on until 30 are left.
	ByBacklog
)

const (
	backlogStep  = 10 // jobs for each further slice
	backlogLimit = 30
)

// Queue runs jobs one after another, in order, spread over frames. A job that
// waits holds up those behind it; one that fails or is stopped does not. Make
// one with [Scheduler.NewQueue].
type Queue struct {
	jobs    Group
	pacing  Pacing
	seq     uint64
	listed  bool  // in Scheduler.queues
	movedIn int64 // the last frame in which a job ended
	quota   int   // slices left in this frame, for ByBacklog
}

// NewQueue returns an empty queue. Queues run after the tasks, in the order they
// were made. An unknown p is logged and counts as ByBudget. NewQueue is safe from
// any goroutine.
func (s *Scheduler) NewQueue(name string, p Pacing) *Queue {
	if p != ByBudget && p != ByBacklog {
		s.log().Warn("coro: unknown pacing, using ByBudget", "queue", name, "pacing", int(p))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queuesMade++
	q := &Queue{pacing: p, seq: s.queuesMade}
	q.jobs = Group{s: s, name: name, queue: q}
	return q
}

// Enqueue adds a job at the back. It is safe from any goroutine.
func (q *Queue) Enqueue(name string, fn Func) *Task {
	return q.jobs.launch(&Task{name: name, kind: corolink.Job, fn: fn})
}

// Len returns the number of unfinished jobs, the one in progress included. It is
// safe from any goroutine.
func (q *Queue) Len() int {
	q.jobs.s.mu.Lock()
	defer q.jobs.s.mu.Unlock()
	return q.jobs.tasks.len
}

// Clear stops every job as [Task.Stop] does. The queue stays usable. Clear is for
// the game loop and for tasks.
func (q *Queue) Clear() {
	q.jobs.s.stopAll(&q.jobs.tasks)
	q.jobs.s.passOnGoexit()
}

// activate puts q among the queues to serve. The caller holds Scheduler.mu.
func (q *Queue) activate() {
	if q.listed {
		return
	}
	s := q.jobs.s
	at, _ := slices.BinarySearchFunc(s.queues, q, func(a, b *Queue) int { return cmp.Compare(a.seq, b.seq) })
	s.queues, q.listed = slices.Insert(s.queues, at, q), true
}

func (q *Queue) head() *Task {
	q.jobs.s.mu.Lock()
	defer q.jobs.s.mu.Unlock()
	return q.jobs.tasks.head
}

// grant reports whether q may run one more slice in this frame, and counts it.
func (q *Queue) grant() bool {
	if q.pacing == ByBacklog && q.quota <= 0 && q.Len() <= backlogLimit {
		return false
	}
	q.quota--
	return q.jobs.s.meter.grant()
}

func (s *Scheduler) serveQueues() {
	s.mu.Lock()
	s.queues = slices.DeleteFunc(s.queues, func(q *Queue) bool {
		q.listed = q.jobs.tasks.len > 0
		return !q.listed
	})
	s.serving = append(s.serving[:0], s.queues...)
	s.mu.Unlock()
	defer clear(s.serving)

	for _, q := range s.serving {
		q.quota = min((q.Len()-1)/backlogStep, 2) // beyond the guaranteed slice
		if job := q.head(); job != nil && s.due(job) {
			s.onEngine((*Scheduler).serve, job)
		}
	}
}

// serve resumes job, and then its successors while the queue is granted slices.
func (s *Scheduler) serve(job *Task) {
	q := job.group.queue
	for {
		s.resume(job)
		// A job that has begun is waiting for something, so this frame is over.
		if job = q.head(); job == nil || job.wait != waitStart || !q.grant() {
			return
		}
	}
}
