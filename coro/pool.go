package coro

const (
	poolFloor    = 32   // idle workers that are never retired
	poolWindow   = 128  // frames that a worker must stay idle to be retired
	poolTrimRate = 1024 // most workers retired in one frame
)

// pool keeps the workers of ended coroutines for the next ones.
type pool struct {
	idle    []*worker
	total   int // idle or not
	lowest  int // fewest idle in this window
	surplus int // left to retire from the last window
}

func (p *pool) get() *worker {
	if len(p.idle) == 0 {
		p.total++
		return newWorker()
	}
	last := len(p.idle) - 1
	w := p.idle[last]
	p.idle[last], p.idle = nil, p.idle[:last]
	p.lowest = min(p.lowest, last)
	return w
}

func (p *pool) put(w *worker) {
	if w.dead {
		p.total--
		w.retire()
		return
	}
	*w = worker{next: w.next, yield: w.yield, stop: w.stop, calls: w.calls}
	p.idle = append(p.idle, w)
}

// tidy gives back, a little in each frame, what a burst of tasks left behind.
func (s *Scheduler) tidy() {
	p := &s.pool
	if s.frame.Load()%poolWindow == 0 {
		p.surplus, p.lowest = p.lowest-poolFloor, len(p.idle)
		s.prunePhase(waitFixedUpdate) // the game may have stopped driving it
	}
	if p.surplus = min(p.surplus, len(p.idle)-poolFloor); p.surplus > 0 {
		s.onEngine(func(s *Scheduler, _ *Task) {
			n := min(s.pool.surplus, poolTrimRate)
			s.pool.surplus -= n
			s.pool.retire(n)
		}, nil)
	}
}

// retire ends n idle workers. It must be on the engine.
func (p *pool) retire(n int) {
	for range n {
		p.get().retire()
		p.total--
	}
}
