package transition_test

import (
	"context"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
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

func TestCloseAtEveryStage(t *testing.T) {
	for _, stage := range sevenStages {
		t.Run(stage.String(), func(t *testing.T) {
			g := newGame(t, faded).reach("a", "hud")
			tickets := []*transition.Ticket{g.ask(g.Change("b")), g.ask(g.Change("c"))}
			finishes := 0
			g.at(stage, func() {
				finishes = len(g.calls("finish"))
				tickets = append(tickets, g.ask(g.Precache("safe")))
				assert.NoError(t, g.Close())
			})
			g.idle()
			for _, ticket := range tickets {
				assert.ErrorIs(t, failure(t, ticket.Err()), transition.ErrClosed)
			}
			assert.ElementsMatch(t, g.calls("enter"), g.calls("exit"))
			assert.Len(t, g.calls("finish"), finishes, "Close never calls Finish")
			assert.Empty(t, g.resident())
			assert.Zero(t, g.Status().Cover)
			assert.ErrorIs(t, g.Update(frame), transition.ErrClosed)
		})
	}
}

func TestCloseAroundWaitingHooks(t *testing.T) {
	closed := transition.ErrClosed
	Run(t, tableGame(), []Case{
		{Name: "twice", From: "a", Do: Do{Add("hud"), Close(), Close()}, Trace: "+hud -hud -a"},
		{Name: "later requests", From: "a", Do: Do{Close(), Change("b"), Precache("b")}, Err: closed},
		{Name: "waits for a running OnExit", From: "a",
			Do: Do{Slow("a.OnExit", 2*time.Second), Change("b").At(data.Exit, Wait(time.Second), Close())}, Trace: "-a !Exit", Err: closed},
		{Name: "unwinds OnEnter", From: "a",
			Do: Do{Hang("b.OnEnter"), Change("b").At(data.Enter, Wait(time.Second), Close())}, Trace: "-a !Enter", Err: closed},
		{Name: "ends a recovery", From: "a", Do: Do{Fail("b.x"), Change("b").At(data.Recover, Close())}, Trace: "-a !Preload !Recover", Err: closed},
		{Name: "gives up on a hung OnExit", From: "a", Do: Do{Add("hud"), Hang("hud.OnExit"), Close()},
			Trace: "+hud !Exit -hud -a", Err: transition.ErrTimeout},
	})
}

func TestCloseLetsOnExitSave(t *testing.T) {
	g := newGame(t).reach("a", "pause")
	g.hooks["a.OnExit"] = func(c *handlers.Context) error {
		assert.Equal(t, data.Close, c.Data.Kind)
		assert.NoError(t, c.Load("a.x"), "what is resident is still there")
		assert.ErrorIs(t, c.Load("extra.x"), fs.ErrClosed)
		return c.Await(c.Tasks.Start("save", func(co *coro.Co) error {
			return co.Go(func(context.Context) error { g.note("saved", "a"); return nil })
		}))
	}
	require.NoError(t, g.Close())
	assert.Equal(t, []string{"a"}, g.calls("saved"))
}

func TestCloseIsBoundedEvenIfTheClockStandsStill(t *testing.T) {
	busy := func(c *handlers.Context) error {
		for i := 0; ; i++ {
			c.Report(i, i+1)
			c.Yield()
		}
	}
	for limit, hook := range map[time.Duration]handlers.Hook{5 * time.Second: forever, 30 * time.Second: busy} {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, func(cfg *transition.Config) { cfg.Timeout = -1 }).reach("a")
			g.hooks["a.OnExit"] = hook
			start := time.Now() // synctest's, so no real time passes
			assert.ErrorIs(t, g.Close(), transition.ErrTimeout)
			assert.InDelta(t, limit.Seconds(), time.Since(start).Seconds(), 0.1)
		})
	}
}

func TestCloseFromInsideTheLoop(t *testing.T) {
	for name, arrange := range map[string]func(g *game){
		"OnUpdate": func(g *game) { g.onUpdate = func(*handlers.Visit) error { return g.Close() } },
		"a task":   func(g *game) { g.visit("a").Tasks.Start("quit", func(*coro.Co) error { return g.Close() }) },
		"the end of a frame": func(g *game) {
			g.EndFrame()
			g.Tasks().Start("quit", func(co *coro.Co) error { co.WaitEndOfFrame(); return g.Close() })
			g.tick(1)
			g.EndFrame()
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t).reach("a")
			g.hooks["a.OnExit"] = func(*handlers.Context) error { return fmt.Errorf("save: %w", errBroken) }
			arrange(g)
			assert.ErrorIs(t, g.Update(frame), errBroken, "that Update returns what Close would")
			assert.Empty(t, g.Live())
			g.EndFrame()
			assert.ErrorIs(t, g.Update(frame), transition.ErrClosed)
		})
	}
}

func TestCloseLetsASaveInProgressFinishAndRunsItOnce(t *testing.T) {
	quitLate := Change("b").At(data.Exit, Wait(10*time.Second), Close())
	Run(t, tableGame(), []Case{
		{Name: "nearly done", From: "a", Do: Do{Slow("a.OnExit", 11*time.Second), quitLate}, Trace: "-a !Exit", Err: transition.ErrClosed},
		{Name: "hung", From: "a", Do: Do{Hang("a.OnExit"), quitLate}, Trace: "!Exit -a !Exit", Err: transition.ErrTimeout},
	})
}

func TestCloseDrivesThePhasesThatTheGameDid(t *testing.T) {
	g := newGame(t).reach("a")
	require.NoError(t, g.Tasks().FixedUpdate(frame))
	g.EndFrame()
	g.hooks["a.OnExit"] = func(c *handlers.Context) error { c.WaitFixedUpdate(); c.WaitEndOfFrame(); return errBroken }
	assert.ErrorIs(t, g.Close(), errBroken)
}

func TestCloseEndsWhileAScopeIsHalfwayThroughPinning(t *testing.T) {
	var tiles []string
	for i := range 1000 {
		tiles = append(tiles, fmt.Sprint(i, ".x"))
	}
	g := newGame(t, addFiles(tiles...), addFiles("big.map "+strings.Join(tiles, " ")), declare(data.Scene{Name: "big", Map: "big.map"}))
	require.False(t, g.reach("big").Assets().NewScope("minimap").Load("big.map").Finished())
	require.NoError(t, g.Close())
	assert.Empty(t, g.resident())
}

// A failed require leaves by runtime.Goexit, and the test's cleanup then closes.
func TestCloseAfterGoexitAnywhereOnTheLoop(t *testing.T) {
	for name, arrange := range map[string]func(g *game, exit func()){
		"Started":      func(g *game, exit func()) { events.Subscribe(g.Events(), func(events.Started) { exit() }) },
		"SceneExited":  func(g *game, exit func()) { events.Subscribe(g.Events(), func(events.SceneExited) { exit() }) },
		"SceneEntered": func(g *game, exit func()) { events.Subscribe(g.Events(), func(events.SceneEntered) { exit() }) },
		"Finished":     func(g *game, exit func()) { events.Subscribe(g.Events(), func(events.Finished) { exit() }) },
		"Recover":      func(g *game, exit func()) { g.at(data.Recover, exit) },
		"a cleanup":    func(g *game, exit func()) { g.visit("a").Cleanup(exit) },
		"Dispose":      func(g *game, exit func()) { g.onLoop = func(string, string) { exit() } },
		"a cleanup after a failure": func(g *game, exit func()) {
			g.hooks["b.OnEnter"] = func(c *handlers.Context) error { c.Cleanup(exit); return errBroken }
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, exited := newGame(t).reach("a"), false
			g.hooks["b.OnEnter"] = func(*handlers.Context) error { return errBroken }
			arrange(g, func() {
				if !exited {
					exited = true
					runtime.Goexit()
				}
			})
			ticket := g.ask(g.Change("b"))
			var wg sync.WaitGroup
			wg.Go(func() { _ = g.Update(frame) })
			wg.Wait()
			require.True(t, exited)
			assert.NoError(t, g.Close())
			assert.True(t, ticket.Finished())
			assert.Empty(t, g.Live())
		})
	}
}
