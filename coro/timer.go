package coro

import (
	"container/heap"
	"math"
)

// timerHeap holds the coroutines that sleep on one clock: frames, scaled time or
// unscaled time. Outside the heap a worker's deadline is the amount left.
type timerHeap struct {
	now      int64
	sleepers sleepers
}

func (s *Scheduler) timer(w wait) *timerHeap { return &s.timers[w-waitFrames] }

func (h *timerHeap) add(w *worker) {
	w.deadline = saturatingAdd(h.now, w.deadline)
	heap.Push(&h.sleepers, w)
}

func (h *timerHeap) remove(w *worker) {
	heap.Remove(&h.sleepers, w.heapIndex)
	w.deadline = max(w.deadline-h.now, 0)
}

// advanceTimers moves one clock on, and makes the sleepers it passes due.
func (s *Scheduler) advanceTimers(clock wait, by int64) {
	h := s.timer(clock)
	h.now = saturatingAdd(h.now, by)
	for len(h.sleepers) > 0 && h.sleepers[0].deadline <= h.now {
		w := h.sleepers[0]
		h.remove(w)
		w.task.wait = waitYield
		s.enlist(w.task)
	}
	if len(h.sleepers) == 0 {
		h.now = 0 // so that one enormous dt does not leave the clock stuck at its end
	}
}

// saturatingAdd adds two numbers that are not negative.
func saturatingAdd(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// sleepers is a heap.Interface, earliest deadline first.
type sleepers []*worker

func (s sleepers) Len() int           { return len(s) }
func (s sleepers) Less(i, j int) bool { return s[i].deadline < s[j].deadline }

func (s sleepers) Swap(i, j int) {
	s[i], s[j] = s[j], s[i]
	s[i].heapIndex, s[j].heapIndex = i, j
}

func (s *sleepers) Push(x any) {
	w := x.(*worker)
	w.heapIndex = len(*s)
	*s = append(*s, w)
}

func (s *sleepers) Pop() any {
	last := len(*s) - 1
	w := (*s)[last]
	(*s)[last] = nil
	*s = (*s)[:last]
	return w
}
