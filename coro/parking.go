package coro

// parking keeps each suspended coroutine under what it waits for, and wakes those
// whose time has come. It belongs to the game loop.
type parking struct {
	roster  *roster
	timers  [3]timerHeap // indexed from waitFrames
	phases  [2]phase     // indexed from waitFixedUpdate
	waiters waiters
	sliced  bool // some task may be waiting in Checkpoint
}

func newParking(r *roster) *parking {
	return &parking{
		roster: r, waiters: waiters{first: map[*Task]*worker{}},
		phases: [...]phase{{wait: waitFixedUpdate}, {wait: waitEndOfFrame}},
	}
}

func (p *parking) timer(w wait) *timerHeap { return &p.timers[w-waitFrames] }
func (p *parking) phase(w wait) *phase     { return &p.phases[w-waitFixedUpdate] }

// park files a coroutine that has just suspended.
func (p *parking) park(t *Task) {
	switch {
	case timed(t.wait):
		if !t.paused {
			p.timer(t.wait).add(t.w)
		}
	case t.wait == waitAwait && p.waiters.add(t):
	case polled(t.wait):
		p.sliced = p.sliced || t.wait == waitCheckpoint
		p.roster.wake(t)
	default:
		p.phase(t.wait).join(t)
	}
}

// setPaused stops or restarts the wait of t. The caller holds roster.mu.
func (p *parking) setPaused(t *Task, paused bool) {
	t.paused = paused
	switch {
	case timed(t.wait) && paused:
		p.timer(t.wait).remove(t.w)
	case timed(t.wait):
		p.timer(t.wait).add(t.w)
	case polled(t.wait) && !paused:
		p.roster.wakeLocked(t)
	}
}

// advance moves one timer on, and wakes the sleepers that it passes.
func (p *parking) advance(timer wait, by int64) {
	h := p.timer(timer)
	h.now = saturatingAdd(h.now, by)
	for len(h.sleepers) > 0 && h.sleepers[0].deadline <= h.now {
		w := h.sleepers[0]
		h.remove(w)
		w.task.wait = waitYield
		p.roster.wake(w.task)
	}
	if len(h.sleepers) == 0 {
		h.now = 0 // so that one enormous dt does not leave the clock stuck at its end
	}
}
