package tracker_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/tracker"
)

// crowd returns a function that runs a frame of n tasks that only yield.
func crowd(b *testing.B, n int, stackless, track bool) (frame func()) {
	s := coro.New(coro.Options{})
	b.Cleanup(func() { require.NoError(b, s.Close()) })
	if track {
		b.Cleanup(tracker.AttachScheduler(s, tracker.Options{}).Detach)
	}
	for range n {
		if stackless {
			s.StartStep("task", func(time.Duration) (bool, error) { return false, nil })
			continue
		}
		s.Start("task", func(co *coro.Co) error {
			for {
				co.Yield()
			}
		})
	}
	frame = func() {
		if err := s.Update(time.Microsecond); err != nil {
			b.Fatal(err)
		}
	}
	frame()
	return frame
}

// BenchmarkResume times tracked and untracked frames in turns, so that both meet
// the same noise, and reports the medians per resume and their ratio.
func BenchmarkResume(b *testing.B) {
	for _, size := range []struct {
		name      string
		n         int
		stackless bool
	}{{"100", 100, false}, {"1000", 1000, false}, {"10000", 10_000, false}, {"stackless", 1000, true}} {
		b.Run(size.name, func(b *testing.B) {
			frames := [2]func(){crowd(b, size.n, size.stackless, true), crowd(b, size.n, size.stackless, false)}
			var took [2][]time.Duration
			for b.Loop() {
				for i, frame := range frames {
					began := time.Now()
					frame()
					took[i] = append(took[i], time.Since(began))
				}
			}
			median := func(took []time.Duration) float64 {
				slices.Sort(took)
				return float64(took[len(took)/2]) / float64(size.n)
			}
			b.ReportMetric(median(took[0]), "ns/op")
			b.ReportMetric(median(took[1]), "untracked-ns/op")
			b.ReportMetric(median(took[0])/median(took[1]), "x-untracked")
		})
	}
}

// BenchmarkShortTask is the cost of a whole life: start, one resume and end.
func BenchmarkShortTask(b *testing.B) {
	for _, name := range []string{"tracked", "untracked"} {
		b.Run(name, func(b *testing.B) {
			s := coro.New(coro.Options{})
			b.Cleanup(func() { require.NoError(b, s.Close()) })
			if name == "tracked" {
				b.Cleanup(tracker.AttachScheduler(s, tracker.Options{}).Detach)
			}
			for i := 1; b.Loop(); i++ {
				s.Start("task", func(*coro.Co) error { return nil })
				if i%100 == 0 {
					require.NoError(b, s.Update(time.Microsecond))
				}
			}
		})
	}
}
