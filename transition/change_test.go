package transition_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
	. "github.com/segue/segue/transition/transitiontest"
)

func TestChangeAndReloadPassThroughAllSevenStages(t *testing.T) {
	cases := []Case{
		{Name: "first change", Do: Do{Change("a")}, Trace: "+a", Stages: sevenStages, Live: "a"},
		{Name: "change", From: "a", Do: Do{Change("b")}, Trace: "-a +b", Stages: sevenStages},
		{Name: "to the current scene", From: "a", Do: Do{Change("a"), WantLoads("*", 0)}, Trace: "-a +a", Stages: sevenStages},
		{Name: "reload", From: "a", Do: Do{Reload(), WantLoads("*", 0)}, Trace: "-a +a", Stages: sevenStages},
		{Name: "no type and no assets", From: "a", Do: Do{Change("empty")}, Trace: "-a +empty", Stages: sevenStages},
		{Name: "reload with no scene", Do: Do{Reload()}, Err: transition.ErrNoScene},
		{Name: "reload of what is current when it starts", From: "a", Do: Do{Change("b").Async(), Reload()}, Trace: "-a +b -b +b"},
	}
	t.Run("cut", func(t *testing.T) { Run(t, tableGame(), cases) })
	t.Run("fade", func(t *testing.T) { Run(t, tableGame(faded), cases) })
}

func TestAChangeDoesEverythingOnceAndInOrder(t *testing.T) {
	for name, fade := range map[string]data.Fade{"cut": {}, "fade": shortFade} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t).reach("a")
			start := len(g.journal)
			g.visit("a").Cleanup(func() { g.note("cleanup", 1) })
			g.visit("a").Cleanup(func() { g.note("cleanup", 2) })
			g.visit("a").Tasks.Start("loop", func(co *coro.Co) error {
				defer g.note("stopped", "loop")
				for {
					co.Yield()
				}
			})
			g.tick(1)
			var seen []*data.SceneChangeData
			event := func(d *data.SceneChangeData, text ...any) {
				seen = append(seen, d)
				g.note("event", fmt.Sprint(text...))
			}
			require.NoError(t, g.Handlers().OnMapLoaded("b", func(c *handlers.Context) error {
				event(c.Data, "hook:", c.Map)
				return nil
			}))
			bus := g.Events()
			events.Subscribe(bus, func(e events.Started) { event(e.Data, "Started:", e.Scene) })
			events.Subscribe(bus, func(e events.StageEntered) { event(e.Data, e.Stage, ":", g.Current()) })
			events.Subscribe(bus, func(e events.SceneExited) { event(e.Data, "exited:", e.Scene) })
			events.Subscribe(bus, func(e events.SceneUnloaded) { event(e.Data, "unloaded:", e.Scene, e.Unloads) })
			events.Subscribe(bus, func(e events.ScenePreloaded) { event(e.Data, "preloaded:", e.Scene, e.Preloads) })
			events.Subscribe(bus, func(e events.MapLoaded) { event(e.Data, "map:", e.Scene) })
			events.Subscribe(bus, func(e events.SceneEntered) { event(e.Data, "entered:", e.Scene) })
			events.Subscribe(bus, func(e events.Finished) { event(e.Data, "Finished:", e.Scene, e.Err, g.Status().Busy) })

			ticket := g.ask(g.Change("b", transition.WithFade(fade)))
			assert.Empty(t, g.journal[start:], "a request is only recorded")
			g.idle()
			assert.Equal(t, []string{
				"event Started:b",
				"event FadeIn:a",
				"event Exit:a", "exit a", "stopped loop", "cleanup 2", "cleanup 1", "event exited:a",
				"event Unload:", "dispose a.map", "dispose a.x", "event unloaded:a{2 2}",
				"event Preload:", "decode b.x", "finish b.x", "decode rock.x", "finish rock.x", "event preloaded:b{2 2}",
				"event LoadMap:", "decode b.map", "finish b.map", "event hook:b.map", "event map:b",
				"event Enter:b", "enter b", "event entered:b",
				"event FadeOut:b",
				"event Finished:b<nil> false",
			}, g.journal[start:])
			require.Len(t, slices.Compact(seen), 1, "one pointer reaches everything")
			d := seen[0]
			assert.NotEqual(t, uuid.Nil, d.ID)
			assert.Equal(t, ticket.ID(), d.ID)
			assert.Equal(t, []any{data.Change, "a", "b", 1.0}, []any{d.Kind, d.From.Name, d.To.Name, d.Progress})
		})
	}
}

func TestHandlersAreDispatchedByTypeAndMapHooksByName(t *testing.T) {
	g := newGame(t, declare(data.Scene{Name: "m1", Type: "menu"}, data.Scene{Name: "m2", Type: "menu"}))
	require.NoError(t, g.Handlers().Register("menu", handlers.Funcs{
		Enter: func(c *handlers.Context) error { g.note("menu", c.Scene.Name); return nil },
	}))
	require.NoError(t, g.Handlers().OnMapLoaded("m2", func(c *handlers.Context) error { g.note("map", c.Scene.Name); return nil }))
	g.reach("m1").reach("c").reach("m2")
	assert.Equal(t, []string{"menu m1", "enter c", "map m2", "menu m2"}, g.calls("menu", "enter", "map"))
}

func TestThePayloadAndKeysTravelWithTheRequest(t *testing.T) {
	g, gold := newGame(t).reach("a"), data.NewKey[int]("gold")
	g.hooks["a.OnExit"] = func(c *handlers.Context) error { gold.Set(c.Data, 7); return nil }
	g.hooks["b.OnEnter"] = func(c *handlers.Context) error {
		n, ok := gold.Get(c.Data)
		g.note("got", fmt.Sprint(c.Payload, n, ok))
		return nil
	}
	require.NoError(t, g.finish(g.Change("b", transition.WithPayload(1))))
	require.NoError(t, g.finish(g.Reload()))
	require.NoError(t, g.finish(g.Reload(transition.WithPayload(2))))
	assert.Equal(t, []string{"1 7 true", "1 0 false", "2 0 false"}, g.calls("got"))
}

func TestTypesAddAssetsAndHooksLoadMore(t *testing.T) {
	g := newGame(t, declare(data.Scene{Name: "shop", Type: "shop"}))
	require.NoError(t, g.Handlers().Register("shop", handlers.Funcs{Enter: func(c *handlers.Context) error {
		if _, err := asset.Get[string](c.Assets, "font.x"); err != nil {
			return err
		}
		return c.Load("ex*.x")
	}}, handlers.Preload("font.x"), handlers.PreloadFunc(func(_ data.Scene, payload any) []string {
		return []string{payload.(string)}
	})))
	require.NoError(t, g.finish(g.Change("shop", transition.WithPayload("c.x"))))
	assert.Equal(t, []string{"c.x", "extra.x", "font.x"}, g.resident())

	err := failure(t, g.finish(g.Change("shop")))
	assert.Equal(t, data.FadeIn, err.Stage)
	assert.ErrorContains(t, err, "PreloadFunc: panic")
	assert.Empty(t, g.reach("empty").resident())
}

func TestASceneIsNotLiveOrUpdatedUntilItHasEntered(t *testing.T) {
	g := newGame(t, faded).reach("b").reach("a")
	old, open := g.level("a"), false
	var entering *handlers.Visit
	g.hooks["b.OnEnter"] = func(c *handlers.Context) error {
		entering = c.Visit
		c.WaitUntil(func() bool { return open })
		return c.Load("extra.x")
	}
	before := old.updates
	g.ask(g.Change("b"))
	g.tick(20)
	assert.Equal(t, before, old.updates, "a leaving scene gets no OnUpdate from FadeIn on")
	assert.Equal(t, []string{"b.OnEnter"}, g.WaitingOn())
	assert.Empty(t, g.Live())
	open = true
	g.until(func() bool { return g.live() == "b" })
	assert.Zero(t, g.level("b").updates)
	g.tick(1)
	assert.Equal(t, 1, g.level("b").updates, "the first OnUpdate comes in the tick after")
	assert.False(t, entering.Shown())
	g.idle()
	assert.True(t, entering.Shown())
}

func TestAHundredReloadsLeaveEverythingAsItWas(t *testing.T) {
	g := newGame(t, func(cfg *transition.Config) { cfg.Assets.Workers, cfg.Timeout = 2, -1 }).reach("a")
	resident, decodes, goroutines := g.Assets().Resident(), len(g.calls("decode")), runtime.NumGoroutine()
	fresh := map[*level]bool{}
	for range 100 {
		require.NoError(t, g.finish(g.Reload()))
		fresh[g.level("a")] = true
	}
	assert.Len(t, fresh, 100)
	assert.Len(t, g.calls("decode"), decodes)
	assert.Equal(t, resident, g.Assets().Resident())
	assert.LessOrEqual(t, runtime.NumGoroutine(), goroutines)
}

func TestUpdateReturnsTheErrorsOfOnUpdateAndSkipsNoScene(t *testing.T) {
	g := newGame(t).reach("a", "hud", "chat")
	g.onUpdate = func(v *handlers.Visit) error {
		switch v.Scene.Name {
		case "a":
			return errBroken
		case "hud":
			panic("boom")
		}
		return fmt.Errorf("door: %w", transition.ErrBusy)
	}
	for range 2 {
		err := g.Update(frame)
		assert.ErrorIs(t, err, errBroken)
		assert.ErrorContains(t, err, `scene "hud": OnUpdate: panic: boom`)
		assert.NotErrorIs(t, err, transition.ErrBusy)
	}
	assert.Equal(t, 2, g.level("chat").updates)
	assert.Equal(t, 1, strings.Count(g.log.String(), "request refused"), "logged, but not every frame")
}

func TestAReentrantUpdateIsAnError(t *testing.T) {
	g := newGame(t)
	g.hooks["a.OnEnter"] = func(*handlers.Context) error {
		assert.ErrorContains(t, g.Update(frame), "inside Update")
		return nil
	}
	g.reach("a")
	assert.Error(t, g.Tasks().Update(frame), "the manager drives its own scheduler")
	assert.Error(t, g.Assets().Close(), "and closes its own cache")
}

func TestASubscriberThatPanicsOrCancelsStopsNothing(t *testing.T) {
	g := newGame(t)
	var cancelThird func()
	events.Subscribe(g.Events(), func(events.Started) { cancelThird(); panic("boom") })
	events.Subscribe(g.Events(), func(events.Started) { g.note("subscriber", 2) })
	cancelThird = events.Subscribe(g.Events(), func(events.Started) { g.note("subscriber", 3) })
	assert.Equal(t, []string{"2"}, g.reach("a").calls("subscriber"))
	assert.Contains(t, g.log.String(), "boom")
}

func TestGoexitInAHookReachesTheLoopAndLeavesItUsable(t *testing.T) {
	g := newGame(t).reach("a")
	g.hooks["b.OnEnter"] = func(*handlers.Context) error { runtime.Goexit(); return nil }
	ticket, returned := g.ask(g.Change("b")), make(chan bool)
	go func() {
		defer close(returned)
		_ = g.Update(frame)
		returned <- true
	}()
	assert.False(t, <-returned)
	g.idle()
	assert.Error(t, ticket.Err())
	assert.Equal(t, "a", g.live())
}

func TestIdleAndFadingFramesAllocateNothing(t *testing.T) {
	g := newGame(t, func(cfg *transition.Config) { cfg.Prefetch, cfg.Keep = 1<<20, []string{"font.x"} }).reach("a", "hud")
	require.NoError(t, g.finish(g.Precache("c")))
	progressed := 0
	events.Subscribe(g.Events(), func(events.Progressed) { progressed++ })
	allocs := func() float64 {
		g.tick(2)
		return testing.AllocsPerRun(10, func() {
			for range 4 {
				_ = g.Update(frame)
				g.EndFrame()
				_, _, _ = g.Status(), g.Live(), g.Environment()
			}
		})
	}
	assert.Zero(t, allocs(), "idle")
	g.ask(g.Change("b", transition.WithFade(data.Fade{In: 100 * frame, Out: 100 * frame, Ease: func(x float64) float64 { return x * x }})))
	assert.Zero(t, allocs(), "fading in")
	assert.Greater(t, progressed, 40)
	g.until(func() bool { return g.Status().Stage == data.FadeOut })
	assert.Zero(t, allocs(), "fading out")
	assert.Equal(t, data.FadeOut, g.Status().Stage)
}
