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

func (h *timerHeap) add(w *worker) {
	w.deadline = saturatingAdd(h.now, w.deadline)
	heap.Push(&h.sleepers, w)
}

func (h *timerHeap) remove(w *worker) {
	heap.Remove(&h.sleepers, w.heapIndex)
	w.deadline = max(w.deadline-h.now, 0)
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
