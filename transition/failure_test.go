package transition_test

import (
	"context"
	"fmt"
	"io/fs"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
	. "github.com/segue/segue/transition/transitiontest"
)

func fallback(cfg *transition.Config) { cfg.Fallback = "safe" }

func TestTheFailureTable(t *testing.T) {
	canceled, force := transition.ErrCanceled, transition.WithForce()
	cases := []Case{
		{Name: "unknown scene", From: "a", Do: Do{Change("nowhere")}, Live: "a", Err: transition.ErrUnknownScene},

		{Name: "missing asset", From: "a", Do: Do{Missing("b.x"), Change("b")}, Trace: "!FadeIn", Live: "a",
			Stages: []data.Stage{data.FadeIn, data.FadeOut}, Err: fs.ErrNotExist},
		{Name: "missing map", From: "a", Do: Do{Missing("b.map"), Change("b")}, Trace: "!FadeIn", Err: fs.ErrNotExist},
		{Name: "missing file that only the map names", From: "a", Do: Do{Missing("rock.x"), Change("b")}, Trace: "!FadeIn", Err: fs.ErrNotExist},
		{Name: "cancel in FadeIn", From: "a", Do: Do{Change("b").At(data.FadeIn, Cancel())}, Trace: "!FadeIn", Err: canceled},

		{Name: "OnExit fails", From: "a", Do: Do{Fail("a.OnExit"), Change("b"), WantLoads("*", 0)}, Trace: "!Exit", Live: "a", Err: ErrInjected},
		{Name: "OnExit hangs", From: "a", Do: Do{Hang("a.OnExit"), Change("b")}, Trace: "!Exit", Live: "a", Err: transition.ErrTimeout},
		{Name: "scenes above a failed OnExit come back", From: "a",
			Do:    Do{Add("chat"), Add("hud"), Add("pause"), Fail("a.OnExit"), Change("b"), WantLoads("chat.x", 1)},
			Trace: "+chat +hud +pause -pause -chat !Exit +chat +pause", Live: "a chat hud pause", Err: ErrInjected},
		{Name: "OnExit fails with force", From: "a", Do: Do{Fail("a.OnExit"), Change("b", force)}, Trace: "!Exit -a +b", Err: ErrInjected},
		{Name: "OnExit fails in Recover", From: "a", Do: Do{Fail("chat.OnEnter"), Fail("inn.OnExit"), Change("inn")},
			Trace: "-a +inn +hud !Enter -hud !Recover -inn +a", Err: ErrInjected},
		{Name: "OnExit fails in Close", From: "a", Do: Do{Add("hud"), Fail("hud.OnExit"), Close()}, Trace: "+hud !Exit -hud -a", Err: ErrInjected},
		{Name: "cancel waits for OnExit", From: "a",
			Do:    Do{Slow("a.OnExit", 2*time.Second), Change("b").At(data.Exit, Wait(time.Second), Cancel())},
			Trace: "-a !Exit +a", Err: canceled},

		{Name: "cancel in Unload", From: "a", Do: Do{Change("b").At(data.Unload, Cancel()), WantLoads("*", 0)}, Trace: "-a !Unload +a", Err: canceled},
		{Name: "asset fails", From: "a", Do: Do{Fail("b.x"), Change("b"), WantLoads("s.x", 0), WantLoads("a.x", 1)}, Trace: "-a !Preload +a",
			Stages: []data.Stage{data.FadeIn, data.Exit, data.Unload, data.Preload, data.Recover, data.FadeOut}, Err: ErrInjected},
		{Name: "asset hangs", From: "a", Do: Do{Hang("rock.x"), Change("b")}, Trace: "-a !Preload +a", Err: transition.ErrTimeout},
		{Name: "map panics", From: "a", Do: Do{Panic("b.map"), Change("b")}, Trace: "-a !LoadMap +a", Err: ErrInjected},
		{Name: "cancel unwinds OnEnter", From: "a", Do: Do{Hang("b.OnEnter"), Change("b").At(data.Enter, Wait(time.Second), Cancel())},
			Trace: "-a !Enter +a", Err: canceled},
		{Name: "cancel never interrupts Recover", From: "a",
			Do:    Do{Fail("b.x"), Slow("a.OnEnter", 2*time.Second), Change("b").At(data.Recover, Wait(time.Second), Cancel())},
			Trace: "-a !Preload +a", Err: ErrInjected},
		{Name: "recovery fails", From: "a", Do: Do{Fail("b.x"), Hang("a.OnEnter"), Change("b")},
			Trace: "-a !Preload !Recover +safe", Err: transition.ErrTimeout},
		{Name: "half a recovery is undone", From: "a", Do: Do{Add("chat"), Fail("b.x"), Fail("chat.OnEnter"), Change("b")},
			Trace: "+chat -chat -a !Preload +a !Recover -a +safe", Err: ErrInjected},
		{Name: "nothing to go back to", Do: Do{Fail("b.OnEnter"), Change("b")}, Trace: "!Enter +safe", Err: ErrInjected},
		{Name: "nothing to go back to, early", Do: Do{Add("hud"), Missing("b.x"), Change("b")}, Live: "safe hud", Err: fs.ErrNotExist},
		{Name: "the fallback fails too", From: "a", Do: Do{Fail("*.OnEnter"), Change("b"), WantLive(""), Heal(), Change("c")},
			Trace: "-a !Enter !Recover !Recover +c", Err: transition.ErrNoScene},

		{Name: "Add fails", From: "a", Do: Do{Add("chat"), Fail("hud.OnEnter"), Add("hud")}, Trace: "+chat !Enter", Live: "a chat", Err: ErrInjected},
		{Name: "Add fails with no base", Do: Do{Missing("hud.x"), Add("hud"), WantLive("")}, Trace: "!Preload", Err: fs.ErrNotExist},

		{Name: "cancel after Enter", From: "a", Do: Do{Change("b").At(data.FadeOut, Cancel())}, Trace: "-a +b"},
	}
	t.Run("cut", func(t *testing.T) { Run(t, tableGame(fallback), cases) })
	t.Run("fade", func(t *testing.T) { Run(t, tableGame(fallback, faded), cases) })
}

func TestEachHookMayFailOrPanic(t *testing.T) {
	for _, hook := range []struct {
		scene, name string
		stage       data.Stage
	}{{"a", "OnExit", data.Exit}, {"b", "OnMapLoaded", data.LoadMap}, {"b", "OnEnter", data.Enter}} {
		for how, fault := range map[string]handlers.Hook{
			"fails":  func(*handlers.Context) error { return errBroken },
			"panics": func(*handlers.Context) error { panic(errBroken) },
		} {
			t.Run(hook.name+" "+how, func(t *testing.T) {
				g := newGame(t, faded).reach("a")
				require.NoError(t, g.Handlers().OnMapLoaded("b", func(c *handlers.Context) error {
					return c.Handler.(*level).hook(c, "map", ".OnMapLoaded")
				}))
				g.hooks[hook.scene+"."+hook.name] = fault
				err := failure(t, g.finish(g.Change("b")))
				assert.ErrorIs(t, err, errBroken)
				assert.Equal(t, []any{hook.stage, hook.scene}, []any{err.Stage, err.Scene})
				assert.ErrorContains(t, err, fmt.Sprintf("%q: %s: ", hook.scene, hook.name))
				assert.Contains(t, g.log.String(), "broken")
				assert.Zero(t, g.Status().Cover)
				assert.Equal(t, "a", g.Current())
				clear(g.hooks)
				assert.NoError(t, g.finish(g.Change("b")))
			})
		}
	}
}

func TestAFailedSaveLosesNothing(t *testing.T) {
	g := newGame(t, faded).reach("a")
	visit, resident := g.visit("a"), g.Assets().Resident()
	visit.Cleanup(func() { g.note("cleanup", "a") })
	task := visit.Tasks.Start("forever", func(co *coro.Co) error { co.Wait(time.Hour); return nil })
	g.hooks["a.OnExit"] = func(*handlers.Context) error { return errBroken }
	require.ErrorIs(t, g.finish(g.Change("b")), errBroken)
	assert.Same(t, visit, g.visit("a"))
	assert.Equal(t, resident, g.Assets().Resident())
	assert.False(t, task.Finished())
	assert.Empty(t, g.calls("cleanup"))
	before := g.level("a").updates
	g.tick(1)
	assert.Equal(t, before+1, g.level("a").updates)
}

func TestRecoveryEntersAfreshWithThePayloadAndTheCause(t *testing.T) {
	g := newGame(t)
	require.NoError(t, g.finish(g.Change("a", transition.WithPayload("save 1"))))
	old := g.level("a")
	var task *coro.Task
	g.hooks["b.OnEnter"] = func(c *handlers.Context) error {
		c.Cleanup(func() { g.note("cleanup", "b") })
		task = c.Tasks.Start("music", func(co *coro.Co) error { co.Wait(time.Hour); return nil })
		return errBroken
	}
	g.hooks["a.OnEnter"] = func(c *handlers.Context) error {
		assert.Equal(t, []any{data.Recover, "a", "b"}, []any{c.Data.Stage, g.Current(), c.Data.To.Name})
		assert.ErrorIs(t, c.Data.Cause, errBroken)
		return nil
	}
	var finished events.Finished
	events.Subscribe(g.Events(), func(e events.Finished) { finished = e })
	err := g.finish(g.Change("b", transition.WithPayload("other")))
	assert.Equal(t, []any{"a", err}, []any{finished.Scene, finished.Err})
	assert.Equal(t, "save 1", g.visit("a").Payload)
	assert.NotSame(t, old, g.level("a"))
	assert.Equal(t, []string{"enter a", "exit a", "enter b", "cleanup b", "enter a"}, g.calls("enter", "exit", "cleanup"))
	assert.ErrorIs(t, task.Err(), coro.ErrStopped)
	assert.Equal(t, []string{"a.map", "a.x", "s.x", "tiles.x"}, g.resident())
}

func TestUpdateReturnsAFailureThatLeftNoScene(t *testing.T) {
	g := newGame(t, declare(data.Scene{Name: "lost", Map: "lost.map"}))
	g.ask(g.Change("lost"))
	err := g.Update(frame)
	assert.ErrorIs(t, err, transition.ErrNoScene)
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorAs(t, err, new(*transition.Error))
	assert.Equal(t, "a", g.reach("a").live(), "it says so once, and the manager still works")
}

func TestAFactoryOrCleanupThatGoesWrongIsReported(t *testing.T) {
	g := newGame(t, declare(data.Scene{Name: "nil", Type: "nil"}, data.Scene{Name: "panic", Type: "panic"})).reach("a")
	require.NoError(t, g.Handlers().RegisterFactory("nil", func() handlers.Handler { return (*level)(nil) }))
	require.NoError(t, g.Handlers().RegisterFactory("panic", func() handlers.Handler { panic("boom") }))
	assert.ErrorContains(t, g.finish(g.Change("nil")), "the handler is nil")
	assert.ErrorContains(t, g.finish(g.Change("panic")), "boom")

	visit := g.visit("a")
	visit.Cleanup(func() { g.note("cleanup", "first") })
	visit.Cleanup(func() { panic(errBroken) })
	assert.ErrorIs(t, g.finish(g.Change("b")), errBroken)
	visit.Cleanup(func() { g.note("cleanup", "late") })
	assert.Equal(t, []string{"first", "late"}, g.calls("cleanup"))
	assert.Equal(t, "b", g.live())
}

func TestTimeoutsCountOnlyTimeWithNoHeadway(t *testing.T) {
	const limit = 3 * time.Second
	start := func(timeout time.Duration, hook handlers.Hook) (*game, *transition.Ticket) {
		g := newGame(t, func(cfg *transition.Config) { cfg.Timeout = timeout }).reach("a")
		g.hooks["b.OnEnter"] = hook
		return g, g.ask(g.Change("b"))
	}
	t.Run("none", func(t *testing.T) {
		g, ticket := start(limit, forever)
		assert.Equal(t, int(limit/frame)+1, g.until(ticket.Finished))
		assert.ErrorIs(t, ticket.Err(), transition.ErrTimeout)
	})
	t.Run("reports", func(t *testing.T) {
		g, ticket := start(limit, func(c *handlers.Context) error {
			for i := range 5 {
				c.Report(i, 5)
				c.Wait(limit - time.Second)
			}
			return nil
		})
		assert.NoError(t, g.finish(ticket, nil))
	})
	t.Run("a sleeping laptop and a fast loop", func(t *testing.T) {
		g, ticket := start(limit, forever)
		g.tick(1)
		g.now.Add(int64(8 * time.Hour))
		for range 1000 {
			require.NoError(t, g.Update(time.Second))
		}
		assert.False(t, ticket.Finished())
	})
	t.Run("turned off", func(t *testing.T) {
		g, ticket := start(-1, forever)
		g.tick(10_000)
		assert.False(t, ticket.Finished())
	})
}

func TestAnOnEnterThatEndsBetweenUpdatesStillGetsItsOnExit(t *testing.T) {
	for _, how := range []string{"cancel", "close"} {
		t.Run(how, func(t *testing.T) {
			g := newGame(t).reach("a")
			returned := false
			g.hooks["b.OnEnter"] = func(c *handlers.Context) error { c.WaitEndOfFrame(); returned = true; return nil }
			ticket := g.ask(g.Change("b"))
			g.until(func() bool { return returned })
			if how == "cancel" {
				ticket.Cancel()
				g.idle()
			}
			require.NoError(t, g.Close())
			require.Equal(t, 1, g.count("exit", "b"), "OnEnter returned nil")
		})
	}
}

func TestAPanicWhileAHookUnwindsIsReported(t *testing.T) {
	g := newGame(t).reach("a")
	g.hooks["b.OnEnter"] = func(c *handlers.Context) error { defer panic("boom"); return forever(c) }
	ticket := g.ask(g.Change("b"))
	g.tick(2)
	ticket.Cancel()
	g.idle()
	require.Contains(t, ticket.Err().Error(), "boom")
}

func TestAnErrorSaysWhetherTheRequestWentThrough(t *testing.T) {
	g := newGame(t).reach("a")
	g.hooks["a.OnExit"] = func(*handlers.Context) error { return errBroken }
	assert.False(t, failure(t, g.finish(g.Change("b"))).Committed)
	assert.True(t, failure(t, g.finish(g.Change("b", transition.WithForce()))).Committed)
}

func TestAFailureThatLeavesNoSceneIsNotFatalWhileAnotherChangeWaits(t *testing.T) {
	g := newGame(t, faded)
	first := g.ask(g.Change("a"))
	g.tick(1)
	first.Cancel()
	assert.Equal(t, "b", g.reach("b").live())
}

func TestANilPointerReturnedAsAnErrorCrashesNothing(t *testing.T) {
	var typedNil error = (*fs.PathError)(nil)
	for name, arrange := range map[string]func(*game){
		"a hook":         func(g *game) { g.hooks["b.OnEnter"] = func(*handlers.Context) error { return typedNil } },
		"a hook's panic": func(g *game) { g.hooks["b.OnEnter"] = func(*handlers.Context) error { panic(typedNil) } },
		"a step, wrapped": func(g *game) {
			require.NoError(t, g.AddStep(transition.Step{Name: "s", After: data.FadeIn,
				Run: func(*coro.Co, *data.SceneChangeData) error { return fmt.Errorf("save: %w", typedNil) }}))
		},
		"a loader": func(g *game) {
			g.onDecode = func(_ context.Context, path string) error { return map[string]error{"b.x": typedNil}[path] }
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t).reach("a")
			arrange(g)
			err := g.finish(g.Change("b"))
			require.Error(t, err)
			assert.NotErrorIs(t, err, errBroken)
			assert.Equal(t, "a", g.live())
			g.onUpdate = func(*handlers.Visit) error { return typedNil }
			assert.ErrorContains(t, g.Update(frame), "nil pointer")
		})
	}
}
