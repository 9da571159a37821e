//go:build e2e

package main

import (
	"log"
	"runtime"
	"strings"

	"github.com/segue/segue/coro"
)

// reportAllocations prints the functions of Segue that allocate over some
// frames. The engine allocates too, so a plain count would not tell. This one
// allocates on purpose, to show that the profile works.
func reportAllocations(co *coro.Co) error {
	runtime.MemProfileRate = 1
	co.WaitFrames(45) // buffers grow, and the loading screen appears
	before := allocations()
	co.WaitFrames(30)
	log.Printf("control %p", new([64]byte))
	var culprits []string
	for function, n := range allocations() {
		if n > before[function] {
			culprits = append(culprits, function)
		}
	}
	log.Print("allocated: ", culprits)
	return nil
}

// allocations counts by the innermost function outside the standard library.
func allocations() map[string]int64 {
	for range 3 {
		runtime.GC() // the profile lags by two cycles
	}
	n, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, n+1000)
	n, _ = runtime.MemProfile(records, true)
	counts := map[string]int64{}
	for _, r := range records[:n] {
		for frames, more := runtime.CallersFrames(r.Stack()), true; more; {
			var f runtime.Frame
			f, more = frames.Next()
			if f.Function == "runtime.buildTypeAssertCache" { // once for a type, at a random moment
				break
			}
			if strings.HasPrefix(f.Function, "github.com/segue/segue/") || f.Function == "main.reportAllocations" {
				counts[f.Function] += r.AllocObjects
			}
			if strings.HasPrefix(f.Function, "github.com/") || strings.HasPrefix(f.Function, "main.") {
				break
			}
		}
	}
	return counts
}
