package store

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/segue/segue/internal/panics"
)

// maxBacklog is how many decoded bytes may wait for Finish before workers stop
// decoding ahead.
const maxBacklog = 64 << 20

type priority uint8

const (
	parked priority = iota
	background
	foreground
	priorities
)

// job is a piece of work that touches the file system or calls a loader.
type job struct {
	path  string
	phase Phase // Probe or Decode
	// run is called without the mutex. What it returns is called with it.
	run func(ctx context.Context) (apply func(), err error)
	// fail takes the error of run, with the mutex, unless the job was abandoned.
	fail func(err error)

	priority priority
	cancel   context.CancelFunc
	taken    bool // out of the queues
	started  bool // has been taken at some time
	over     bool // ended or abandoned
	asked    time.Time
}

// jobs decides which job runs next. A queue may hold a job many times over;
// only the copy in the queue of its present priority counts.
type jobs struct {
	queues  [priorities][Decode + 1]fifo[*job]
	slots   []*job // running jobs that count against the number of workers
	gated   []*job
	backlog [priorities]int64
	running int           // goroutines, abandoned ones too
	idle    chan struct{} // closed when that reaches 0, for Close
	breath  time.Time
}

func (js *jobs) schedule(j *job, p priority) {
	if j.priority == p {
		return
	}
	j.priority = p
	if !j.taken && p != parked {
		js.queues[p][j.phase].push(j)
	}
}

// abandon gives up on a job. If it is running, its worker is replaced, so a
// loader that never returns holds nobody up.
func (js *jobs) abandon(j *job) {
	j.over = true
	if j.cancel != nil {
		j.cancel()
		js.slots = slices.DeleteFunc(js.slots, func(s *job) bool { return s == j })
	}
}

// next takes the first job of a priority. Probes go before decodes, so that
// resolving a scene never waits in line behind loading another.
func (js *jobs) next(p priority) *job {
	for phase := range js.queues[p] {
		if Phase(phase) == Decode && js.backlog[p] > maxBacklog {
			break
		}
		for q := &js.queues[p][phase]; !q.empty(); {
			if j := q.pop(); j.priority == p && !j.taken && !j.over {
				j.taken, j.started = true, true
				return j
			}
		}
	}
	return nil
}

// dispatch starts as many jobs as there are free workers. Background jobs take
// only idle workers and foreground jobs do not count them, so a wrong guess
// never costs a wait. No goroutine outlives its job.
func (c *Cache) dispatch() {
	js := &c.jobs
	for c.workers != Inline {
		urgent := 0
		for _, j := range js.slots {
			if j.priority == foreground {
				urgent++
			}
		}
		var j *job
		if urgent < c.workers {
			j = js.next(foreground)
		}
		if j == nil && len(js.slots) < c.workers {
			j = js.next(background)
		}
		if j == nil {
			return
		}
		ctx := j.begin()
		js.slots = append(js.slots, j)
		js.running++
		go c.work(ctx, j)
	}
}

func (j *job) begin() (ctx context.Context) {
	ctx, j.cancel = context.WithCancel(context.Background())
	return ctx
}

func (c *Cache) work(ctx context.Context, j *job) {
	// A goroutine inherits the time slice of the one that started it, so a chain
	// of short jobs would keep a preempted game loop off this core for all of it.
	runtime.Gosched()
	c.mu.Lock()
	defer c.mu.Unlock()
	defer func() {
		c.tidy()
		if c.jobs.running--; c.jobs.running == 0 && c.jobs.idle != nil {
			close(c.jobs.idle)
			c.jobs.idle = nil
		}
	}()
	// A browser draws only while every goroutine sleeps; Gosched is not enough.
	if runtime.GOOS == "js" && time.Since(c.jobs.breath) > 2*time.Millisecond {
		c.unlocked(func() { time.Sleep(time.Millisecond) })
		c.jobs.breath = time.Now()
	}
	c.execute(ctx, j, nil)
}

// execute runs a job and applies its result, unless the gate holds it back.
func (c *Cache) execute(ctx context.Context, j *job, gate Gate) {
	var apply func()
	var held bool
	err := errors.New("the loader called runtime.Goexit")
	start := time.Now()
	defer func() {
		if held && !j.over {
			c.jobs.gated = append(c.jobs.gated, j)
			j.cancel()
			return
		}
		if !j.over {
			c.observe(Span{Path: j.path, Phase: j.phase, Asked: j.asked, Start: start,
				Background: j.priority != foreground, Err: err})
		}
		if err != nil && !j.over {
			j.fail(err)
		} else if apply != nil {
			apply()
		}
		c.jobs.abandon(j)
	}()
	c.unlocked(func() {
		err = panics.Catch(func() (err error) {
			if gate != nil {
				if held, err = gate(j.path, j.phase); held || err != nil {
					return err
				}
			}
			apply, err = j.run(ctx)
			return err
		})
	})
}

// WriteOff stops counting the running jobs against the number of workers. A
// host calls it when a load is cancelled: the loader that hangs may be one
// that another scope still wants.
func (c *Cache) WriteOff() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.jobs.slots = nil
	c.dispatch()
}

// awaitWorkers returns how many goroutines have not ended within the limit.
func (c *Cache) awaitWorkers(limit time.Duration) int {
	if c.jobs.running == 0 {
		return 0
	}
	idle := make(chan struct{})
	c.jobs.idle = idle
	c.unlocked(func() {
		select {
		case <-idle:
		case <-time.After(limit):
		}
	})
	return c.jobs.running
}
