package coro

import (
	"time"

	"github.com/segue/segue/internal/corolink"
)

// host is the side of a Scheduler that Segue's own packages drive. Its methods
// are documented in corolink.
type host struct{ s *Scheduler }

func (h host) Adopt()                       { h.s.adopted.Store(true) }
func (h host) Begin(dt time.Duration) error { return h.s.begin(dt) }
func (h host) RunTasks()                    { h.s.pass.runTasks() }
func (h host) End()                         { h.s.end() }
func (h host) Running() bool                { return h.s.run.busy.Load() }
func (h host) Now() time.Duration           { return h.s.meter.now() }
func (h host) RealDelta() time.Duration     { return h.s.clock.unscaled }
func (h host) Remaining() time.Duration     { return h.s.meter.remaining() }
func (h host) Refills() uint64              { return h.s.meter.refills }
func (h host) Refund(d time.Duration)       { h.s.meter.refund(d) }
func (h host) Hold(g *Group, held bool)     { g.set(&g.held, held) }
func (h host) StopSome(g *Group) bool       { return g.stopSome() }
func (h host) Shutdown() error              { return h.s.shutdown() }

func (h host) UseSameThread() bool {
	e := &h.s.run.engine
	e.sameThread = e.sameThread || e.work == nil && h.s.run.pool.total == 0
	return e.sameThread
}

func (h host) Observe(o corolink.Observer) func() { return h.s.watch.attach(o) }

func (h host) Spawn(name string, kind corolink.Kind, body func(*Co) error) corolink.Driven {
	return &driven{Task: h.s.root.launch(&Task{name: name, kind: kind, driven: true, fn: body})}
}

func (h host) Closed() bool {
	h.s.roster.mu.Lock()
	defer h.s.roster.mu.Unlock()
	return h.s.roster.closed
}

func (h host) Current() (corolink.Start, bool) {
	if sp := h.s.watch.inside.Load(); sp != nil {
		return sp.start, true
	}
	return corolink.Start{}, false
}
