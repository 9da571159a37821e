package tracker_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/tracker"
	"github.com/segue/segue/transition"
)

const here = "(findings_test.go:"

// reloadAfter loads an asset, lets it go, and loads it again after a pause.
func reloadAfter(g *game, pause time.Duration) {
	for range 2 {
		scope := g.Assets().NewScope("menu")
		scope.Load("extra.txt")
		g.frames(3)
		scope.Release()
		g.play(pause)
	}
}

func TestEachFaultIsFoundAndItsThresholdMovesIt(t *testing.T) {
	for _, c := range []struct {
		name             string
		provoke          func(*game)
		problem          tracker.Problem
		culprit          string
		origin, message  string
		lenient, without tracker.Thresholds // each lets the fault pass
	}{
		{
			name: "a crowd that polls",
			provoke: func(g *game) {
				for range 1200 {
					g.Tasks().Start("blade of grass", g.loop(0))
				}
				g.frames(60)
			},
			problem: tracker.YieldsTooOften, culprit: "blade of grass", origin: here, message: "1200.0 times per frame",
			lenient: tracker.Thresholds{YieldsPerFrame: 1200}, without: tracker.Thresholds{YieldsPerFrame: -1},
		},
		{
			name:    "a long resume",
			provoke: func(g *game) { g.Tasks().Start("search", g.once(12*ms)); g.frames(1) },
			problem: tracker.ResumeTooLong, culprit: "search", origin: here, message: "12ms without waiting in frame 1 (limit 8ms)",
			lenient: tracker.Thresholds{Resume: 12 * ms}, without: tracker.Thresholds{Resume: -1},
		},
		{
			name: "a long hook",
			provoke: func(g *game) {
				g.visit("town")
				g.exit = func(*handlers.Context) error { g.spend(12 * ms); return nil }
				g.visit("cave")
			},
			problem: tracker.ResumeTooLong, culprit: "town.OnExit", origin: "stage Exit of Change town → cave", message: "12ms",
			lenient: tracker.Thresholds{Resume: 12 * ms}, without: tracker.Thresholds{Resume: -1},
		},
		{
			name:    "steady heavy work",
			provoke: func(g *game) { g.Tasks().Start("weather", g.loop(5*ms)); g.play(20 * time.Second) },
			problem: tracker.TotalTooHigh, culprit: "weather", origin: here, message: "limit 3s",
			lenient: tracker.Thresholds{TotalTime: 5 * time.Second}, without: tracker.Thresholds{TotalTime: -1},
		},
		{
			name: "a task left behind by every visit",
			provoke: func(g *game) {
				g.enter = func(*handlers.Context) error { g.Tasks().Start("torch", g.loop(0)); return nil }
				g.visit("town", "cave", "town")
				g.play(62 * time.Second)
			},
			problem: tracker.NeverEnds, culprit: "torch", origin: here, message: "3 alive",
			lenient: tracker.Thresholds{Lingering: 4}, without: tracker.Thresholds{Lingering: -1},
		},
		{
			name: "a job that blocks its queue",
			provoke: func(g *game) {
				queue := g.Tasks().NewQueue("saves", coro.ByBudget)
				queue.Enqueue("stuck", sleepForever)
				queue.Enqueue("innocent", nest(0))
				g.play(62 * time.Second)
			},
			problem: tracker.NeverEnds, culprit: "stuck", origin: here, message: "holds up its queue",
			lenient: tracker.Thresholds{Lifetime: 2 * time.Minute}, without: tracker.Thresholds{Lifetime: -1},
		},
		{
			name: "a hook that reports headway for ever",
			provoke: func(g *game) {
				g.enter = func(c *handlers.Context) error {
					for i := 0; ; i++ {
						c.Report(i, i+1)
						c.Wait(time.Second)
					}
				}
				g.request("town")
				g.play(62 * time.Second)
			},
			problem: tracker.NeverEnds, culprit: "town.OnEnter", origin: "stage Enter", message: "holds up the transition",
			lenient: tracker.Thresholds{Lifetime: 2 * time.Minute}, without: tracker.Thresholds{Lifetime: -1},
		},
		{
			name:    "deep recursion",
			provoke: func(g *game) { g.Tasks().Start("dialogue", nest(20)); g.frames(1) },
			problem: tracker.NestedTooDeep, culprit: "descend", origin: "(helpers_test.go:", message: `20 calls deep in "dialogue"`,
			lenient: tracker.Thresholds{Depth: 20}, without: tracker.Thresholds{Depth: -1},
		},
		{
			name: "several that land on one frame",
			provoke: func(g *game) {
				for range 4 {
					g.Tasks().Start("wolf", g.once(5*ms))
				}
				g.frames(1)
			},
			problem: tracker.FrameOverBudget, culprit: "wolf", origin: here, message: "frame 1 took 20ms (limit 16.7ms), of which 4 of this name",
			lenient: tracker.Thresholds{Frame: 20 * ms}, without: tracker.Thresholds{Frame: -1},
		},
		{
			name:    "an asset let go and wanted back",
			provoke: func(g *game) { reloadAfter(g, 500*ms) },
			problem: tracker.AssetReloaded, culprit: "extra.txt", origin: "outside any transition", message: "after it was unloaded",
			lenient: tracker.Thresholds{Reload: 100 * ms}, without: tracker.Thresholds{Reload: -1},
		},
		{
			name: "an undeclared asset that both scenes load",
			provoke: func(g *game) {
				g.enter = func(c *handlers.Context) error { return c.Load("extra.txt") }
				g.visit("town", "cave")
			},
			problem: tracker.AssetReloaded, culprit: "extra.txt", origin: "stage Enter of Change town → cave", message: "by the transition that unloaded it",
			lenient: tracker.Thresholds{Reload: -1}, without: tracker.Thresholds{Reload: -1},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, tr := tracked(t, tracker.Options{})
			lenient := tracker.Attach(g.Manager, tracker.Options{Thresholds: c.lenient})
			without := tracker.Attach(g.Manager, tracker.Options{Thresholds: c.without})
			c.provoke(g)

			findings := tr.Findings()
			require.Len(t, findings, 1)
			f := findings[0]
			assert.Equal(t, c.problem, f.Problem)
			assert.Equal(t, c.culprit, f.Name)
			assert.Contains(t, f.Origin, c.origin)
			assert.Contains(t, f.Message, c.message)
			assert.Empty(t, lenient.Findings())
			assert.Empty(t, without.Findings())
		})
	}
}

func TestStrictThresholdsFindASingleEndlessPoller(t *testing.T) {
	g, tr := tracked(t, tracker.Options{Thresholds: tracker.Thresholds{YieldsPerFrame: 0.9, Lifetime: time.Second, Lingering: 1}})
	g.Tasks().Start("poller", g.loop(0))
	g.play(5 * time.Second)
	assert.ElementsMatch(t, []tracker.Problem{tracker.YieldsTooOften, tracker.NeverEnds},
		pluck(tr.Findings(), func(f tracker.Finding) tracker.Problem { return f.Problem }))
}

func TestHealthyGameHasNoFindings(t *testing.T) {
	g := newGame(t, func(cfg *transition.Config) {
		cfg.Fade, cfg.Prefetch = data.Fade{In: 200 * ms, Out: 200 * ms}, 1<<20 // prefetching reloads the scene just left
	})
	tr := tracker.Attach(g.Manager, tracker.Options{})
	keyAt := g.now() + 90*time.Second
	require.NoError(t, g.AddStep(transition.Step{Name: "press any key", After: data.Enter,
		Run: func(co *coro.Co, _ *data.SceneChangeData) error {
			for g.now() < keyAt {
				co.Yield()
			}
			return nil
		}}))
	for range 4 {
		g.Tasks().Start("music channel", g.loop(10*time.Microsecond))
	}
	g.enter = func(c *handlers.Context) error {
		for range 20 {
			g.spend(1 * ms) // fills the budget of several frames
			c.Tasks.Start("animation", func(co *coro.Co) error { return co.Call("cycle", g.loop(10*time.Microsecond)) })
			c.Checkpoint()
		}
		c.Tasks.Start("water", g.loop(400*time.Microsecond))
		return nil
	}
	g.visit("town", "cave", "town", "cave") // straight back through the door
	queue := g.Tasks().NewQueue("tiles", coro.ByBudget)
	for range 70_000 {
		queue.Enqueue("tile", g.once(time.Microsecond))
	}
	g.play(4 * time.Minute)
	reloadAfter(g, 2*time.Second)

	assert.Empty(t, tr.Findings())
	assert.Greater(t, taskNamed(t, tr.Snapshot(), "water").Time, 3*time.Second, "only its total is above the threshold")
}

func TestDefaultsGrowWithTheBudget(t *testing.T) {
	g := newGame(t, func(cfg *transition.Config) { cfg.Tasks.Budget = 30 * ms })
	tr := tracker.Attach(g.Manager, tracker.Options{})
	g.Tasks().Start("sliced", g.once(35*ms))
	g.frames(1)
	assert.Empty(t, tr.Findings())
}

func TestRepeatsAreOneFindingThatDescribesTheWorst(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	for _, d := range []time.Duration{9 * ms, 14 * ms, 10 * ms} {
		g.Tasks().Start("search", g.once(d))
		g.frames(1)
	}
	findings := tr.Findings()
	require.Len(t, findings, 1)
	f := findings[0]
	assert.Equal(t, []any{3, uint64(2), 0 * ms, 2 * tick}, []any{f.Count, f.Seq, f.First, f.Last})
	assert.Contains(t, f.Message, "14ms")
}

func TestFindingPrintsOnOneLine(t *testing.T) {
	line := tracker.Finding{Problem: tracker.NeverEnds, Name: "a\nb", Origin: "Change \x1b[2J\n", Message: "it\rdoes"}.String()
	assert.Equal(t, `never ends: "a\nb", started by Change \x1b[2J\n: it\rdoes`, line)
	assert.False(t, strings.ContainsAny(line, "\r\n\x1b"))
}

func TestAFindingNamesTheCallThatTookTheTime(t *testing.T) {
	// A part spends its own time, and then makes its calls.
	type part struct {
		name  string
		own   time.Duration
		calls []part
		waits bool
	}
	for name, tt := range map[string]struct {
		task part
		want string
	}{
		"one call":            {part{calls: []part{{name: "culprit", own: 50 * ms}}}, `"culprit" in "task"`},
		"a call that is open": {part{calls: []part{{name: "culprit", own: 50 * ms, waits: true}}}, `"culprit" in "task"`},
		"the heavier of two":  {part{calls: []part{{name: "culprit", own: 50 * ms}, {name: "b", own: 9 * ms}}}, `"culprit" in "task"`},
		"an inner call": {
			part{calls: []part{{name: "outer", own: 5 * ms, calls: []part{{name: "culprit", own: 50 * ms}}}}}, `"culprit" in "outer"`,
		},
		"an outer call": {
			part{calls: []part{{name: "culprit", own: 50 * ms, calls: []part{{name: "inner", own: 9 * ms}}}}}, `"culprit" in "task"`,
		},
		"the task itself": {part{own: 50 * ms, calls: []part{{name: "innocent", own: 9 * ms}}}, `"task",`},
	} {
		t.Run(name, func(t *testing.T) {
			g, tr := tracked(t, tracker.Options{})
			var body func(part) coro.Func
			body = func(p part) coro.Func {
				return func(co *coro.Co) (err error) {
					g.spend(p.own)
					for _, call := range p.calls {
						err = errors.Join(err, co.Call(call.name, body(call)))
					}
					if p.waits {
						co.Yield()
					}
					return err
				}
			}
			g.Tasks().Start("task", body(tt.task))
			g.frames(2)
			s := tr.Snapshot()
			require.Len(t, s.Findings, 2)
			assert.Contains(t, s.Findings[0].String(), "resume too long: "+tt.want)
			assert.Contains(t, s.Findings[1].String(), "frame over budget: "+tt.want)
			rest := s.SlowFrames[0].Duration
			for _, cost := range s.SlowFrames[0].Ran {
				rest -= cost.Time
			}
			assert.Zero(t, rest)
		})
	}
}

func TestSteadyWorkInACallIsBlamedOnTheCall(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	g.Tasks().Start("weather", func(co *coro.Co) error { return co.Call("rain", g.loop(5*ms)) })
	g.play(20 * time.Second)
	assert.Contains(t, fmt.Sprint(tr.Findings()), `total time too high: "rain" in "weather"`)
}

func TestAFrameCountsInTheSecondInWhichItBegan(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	g.play(time.Second - tick)
	g.Tasks().Start("hog", func(co *coro.Co) error { g.spend(300 * ms); return co.Call("after", g.once(0)) })
	g.frames(2)
	s := tr.Snapshot()
	assert.Equal(t, 300*ms, s.Seconds[0].Time)
	assert.Equal(t, time.Second-tick, s.Findings[0].Worst)
}
