package transition_test

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

func broken(*handlers.Context) error { return errBroken }

func (g *game) spend(d time.Duration) { g.now.Add(int64(d)) }

// longestUpdate runs a request, and returns the most game time that one Update took.
func (g *game) longestUpdate(ticket *transition.Ticket, err error) (longest time.Duration) {
	for g.ask(ticket, err); !ticket.Finished(); {
		before := g.now.Load()
		g.tick(1)
		longest = max(longest, time.Duration(g.now.Load()-before)-frame)
	}
	return longest
}

func TestAFailureBeforeExitSkipsMinHold(t *testing.T) {
	g := newGame(t).reach("a")
	require.NoError(t, g.AddStep(transition.Step{Name: "ask", After: data.FadeIn, Run: func(*coro.Co, *data.SceneChangeData) error { return errBroken }}))
	ticket := g.ask(g.Change("b", transition.WithFade(data.Fade{In: frame, Out: frame, MinHold: 100 * frame})))
	assert.Less(t, g.until(ticket.Finished), 10)
	assert.ErrorIs(t, ticket.Err(), errBroken)
}

func TestAnAbandonedArrivalStopsDecoding(t *testing.T) {
	var paths []string
	for i := range 20 {
		paths = append(paths, fmt.Sprint("big", i, ".x"))
	}
	g := newGame(t, addFiles(paths...), declare(data.Scene{Name: "big", Assets: paths})).reach("a")
	g.onDecode = func(context.Context, string) error { g.spend(5 * time.Millisecond); return nil }
	before := len(g.calls("decode"))
	ticket := g.ask(g.Change("big"))
	g.until(func() bool { return len(g.calls("decode")) > before+1 })
	// The replacing request keeps the files pinned until its own Unload.
	require.NoError(t, g.AddStep(transition.Step{Name: "wait", After: data.FadeIn, Run: func(co *coro.Co, _ *data.SceneChangeData) error {
		co.WaitFrames(50)
		return nil
	}}))
	require.NoError(t, g.finish(g.Change("empty", transition.WithPolicy(transition.Replace))))
	assert.ErrorIs(t, ticket.Err(), transition.ErrCanceled)
	assert.Len(t, g.calls("decode"), before+2)
}

func TestASecondRecoveryKeepsWhatCameBack(t *testing.T) {
	g := newGame(t).reach("a", "chat", "c")
	g.hooks["a.OnExit"], g.hooks["c.OnEnter"] = broken, broken
	assert.ErrorIs(t, g.finish(g.Change("b")), errBroken)
	assert.Equal(t, "a chat", g.live())
}

func crowd(n int) func(*transition.Config) {
	return func(cfg *transition.Config) {
		world := data.Scene{Name: "world"}
		for i := range n {
			world.With = append(world.With, fmt.Sprint("chunk", i))
			cfg.Scenes = append(cfg.Scenes, data.Scene{Name: world.With[i], Type: "chunk"})
		}
		cfg.Scenes = append(cfg.Scenes, world)
	}
}

func TestTheBudgetIsCheckedBetweenPiecesOfTheGamesCode(t *testing.T) {
	for _, slow := range []string{"factory", "OnMapLoaded", "OnEnter", "OnExit", "cleanup", "defer"} {
		t.Run(slow, func(t *testing.T) {
			g := newGame(t, crowd(30))
			work := func(name string) {
				if name == slow {
					g.spend(time.Millisecond)
				}
			}
			require.NoError(t, g.Handlers().RegisterFactory("chunk", func() handlers.Handler {
				work("factory")
				return handlers.Funcs{Exit: func(*handlers.Context) error { work("OnExit"); return nil }, Enter: func(c *handlers.Context) error {
					work("OnEnter")
					for range 10 {
						c.Cleanup(func() { work("cleanup") })
						c.Tasks.Start("sleeper", func(co *coro.Co) error { defer work("defer"); co.Wait(time.Hour); return nil })
					}
					return nil
				}}
			}))
			for i := range 30 {
				require.NoError(t, g.Handlers().OnMapLoaded(fmt.Sprint("chunk", i), func(*handlers.Context) error { work("OnMapLoaded"); return nil }))
			}
			for range 2 {
				longest := g.longestUpdate(g.Change("world"))
				assert.LessOrEqual(t, longest, 5*time.Millisecond)
				g.tick(1)
			}
			assert.Len(t, g.Live(), 31)
		})
	}
}

func TestCloseReturnsWhatWentWrongInAnExitThatWasRunning(t *testing.T) {
	for name, hook := range map[string]handlers.Hook{
		"the hook":  func(c *handlers.Context) error { c.WaitFrames(5); return errBroken },
		"a cleanup": func(c *handlers.Context) error { c.Cleanup(func() { panic(errBroken) }); c.WaitFrames(5); return nil },
	} {
		g := newGame(t).reach("a")
		g.hooks["a.OnExit"] = hook
		g.ask(g.Change("b"))
		g.tick(1)
		assert.ErrorIs(t, g.Close(), errBroken, name)
	}
}

// survive calls f on a goroutine that f may end.
func survive(f func()) {
	var wg sync.WaitGroup
	wg.Go(f)
	wg.Wait()
}

func TestEverythingHappensOnceWhereverTheGameCallsFailNow(t *testing.T) {
	play := func(t *testing.T, exitAt int) (journal []string) {
		g := newGame(t)
		note := func(what ...any) {
			if journal = append(journal, fmt.Sprint(what...)); len(journal) == exitAt {
				runtime.Goexit()
			}
		}
		for _, scene := range []string{"a", "pause", "b", "c"} {
			g.hooks[scene+".OnEnter"] = func(c *handlers.Context) error {
				c.Cleanup(func() { note("first cleanup ", scene) })
				c.Cleanup(func() { note("second cleanup ", scene) })
				if scene == "c" {
					return errBroken
				}
				return nil
			}
		}
		for i := range 2 {
			bus := g.Events()
			events.Subscribe(bus, func(e events.Started) { note(i, "started", e.Scene) })
			events.Subscribe(bus, func(e events.StageEntered) { note(i, e.Stage, e.Scene) })
			events.Subscribe(bus, func(e events.SceneExited) { note(i, "exited", e.Scene) })
			events.Subscribe(bus, func(e events.SceneUnloaded) { note(i, "unloaded", e.Scene) })
			events.Subscribe(bus, func(e events.ScenePreloaded) { note(i, "preloaded", e.Scene) })
			events.Subscribe(bus, func(e events.MapLoaded) { note(i, "map", e.Scene) })
			events.Subscribe(bus, func(e events.SceneEntered) { note(i, "entered", e.Scene) })
			events.Subscribe(bus, func(e events.Finished) { note(i, "finished", e.Scene) })
		}
		g.ask(g.Change("a"))
		g.ask(g.Add("pause"))
		g.ask(g.Change("c"))
		g.ask(g.Change("b"))
		for g.Status().Busy {
			survive(func() { g.tick(1) })
		}
		survive(func() { _ = g.Close() })
		require.NoError(t, g.Close())
		return append(journal, g.calls("enter", "exit")...)
	}
	want := play(t, 0)
	for exitAt := range len(want) {
		require.Equal(t, want, play(t, exitAt+1), "leaving at %s", want[exitAt])
	}
}

func TestAModalThatWaitsForTheCoverPausesAtOnce(t *testing.T) {
	for name, ask := range map[string]func(g *game, add func()){
		"asked by OnEnter":      func(g *game, add func()) { g.hooks["b.OnEnter"] = func(*handlers.Context) error { add(); return nil } },
		"while the cover lifts": func(g *game, add func()) { g.at(data.FadeOut, add) },
	} {
		for _, cancelled := range []bool{false, true} {
			g := newGame(t, faded).reach("a")
			var modal *transition.Ticket
			ask(g, func() { modal = g.ask(g.Add("pause")) })
			g.ask(g.Change("b"))
			g.until(func() bool { return g.Status().Stage == data.FadeOut })
			if g.tick(1); cancelled {
				modal.Cancel()
			}
			g.idle()
			assert.Equal(t, cancelled, g.level("b").updates > 0, name)
		}
	}
}

func TestAStepThatWaitsForASceneIsNotHeldByAQueuedModal(t *testing.T) {
	g := newGame(t)
	require.NoError(t, g.AddStep(transition.Step{Name: "warm up", After: data.Enter, Run: func(co *coro.Co, _ *data.SceneChangeData) error {
		g.ask(g.Add("pause"))
		co.WaitUntil(func() bool { return g.level("a").updates > 2 })
		return nil
	}}))
	g.ask(g.Change("a"))
	g.tick(10)
	assert.Equal(t, "a pause", g.live())
}

func TestASceneUnderAModalOfItsWithNeverUpdates(t *testing.T) {
	g := newGame(t, declare(data.Scene{Name: "intro", Type: "level", With: []string{"pause"}}))
	g.hooks["pause.OnEnter"] = func(c *handlers.Context) error { c.WaitFrames(5); return nil }
	assert.Zero(t, g.reach("intro").level("intro").updates)
}
