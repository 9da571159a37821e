package coro

import "time"

const (
	defaultBudget = 4 * time.Millisecond
	// maxSlices ends a frame's sliced work when the clock is too coarse to.
	maxSlices = 1 << 16
)

// meter charges the time spent inside the scheduler to the frame's budget.
type meter struct {
	now     func() time.Duration
	budget  time.Duration
	used    time.Duration // by the spans that have stopped
	since   time.Duration // the start of the running span
	running bool
	slices  int
	refills uint64
}

func newMeter(budget time.Duration, now func() time.Duration) *meter {
	m := &meter{now: now, budget: max(budget, 0)}
	if budget == 0 {
		m.budget = defaultBudget
	}
	if m.now == nil {
		epoch := time.Now()
		m.now = func() time.Duration { return time.Since(epoch) }
	}
	return m
}

func (m *meter) refill() { m.used, m.slices, m.refills = 0, 0, m.refills+1 }

func (m *meter) start() { m.since, m.running = m.now(), true }

// stop ends the running span and returns the time.
func (m *meter) stop() time.Duration {
	now := m.now()
	m.used, m.running = m.usedAt(now), false
	return now
}

func (m *meter) usedAt(now time.Duration) time.Duration {
	return max(m.used+max(now-m.since, 0), 0)
}

func (m *meter) refund(d time.Duration) { m.used -= max(d, 0) }

func (m *meter) remaining() time.Duration {
	if !m.running {
		return m.budget - max(m.used, 0)
	}
	return m.budget - m.usedAt(m.now())
}

// grant reports whether one more slice fits in this frame, and counts it.
func (m *meter) grant() bool {
	if m.slices >= maxSlices || m.remaining() <= 0 {
		return false
	}
	m.slices++
	return true
}
