package transition_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

func TestABackgroundHookThatARequestWaitsForTimesOut(t *testing.T) {
	for name, ask := range map[string]func(g *flowGame) (*transition.Ticket, error){
		"a region in a change":  func(g *flowGame) (*transition.Ticket, error) { return g.Reload() },
		"a region in a refresh": func(g *flowGame) (*transition.Ticket, error) { return g.Refresh([]string{"font.x"}) },
		"a region in recovery":  func(g *flowGame) (*transition.Ticket, error) { g.hooks["c.OnEnter"] = broken; return g.Change("c") },
		"an exit between two changes": func(g *flowGame) (*transition.Ticket, error) {
			g.ask(g.Change("b"))
			g.tick(1)
			g.hooks["hud.OnExit"] = forever
			g.ask(g.Remove("hud", background))
			return g.Change("c", replace)
		},
	} {
		g := newFlowGame(t, faded, impatient, func(cfg *transition.Config) { cfg.Keep = []string{"font.x"} })
		g.streams()
		g.reach("town").streams("a")
		g.hooks["a.OnEnter"] = forever
		ticket := g.ask(ask(g))
		g.tick(100)
		assert.True(t, ticket.Finished(), name)
		assert.Contains(t, g.log.String(), "timed out", name)
	}
}

func TestABackgroundHookDoesNotTimeOutWhileItHasToStandStill(t *testing.T) {
	g := newGame(t, impatient).reach("a")
	g.hooks["b.OnEnter"] = func(c *handlers.Context) error {
		c.WaitUntil(func() bool { return len(g.Live()) > 1 })
		c.WaitFrames(2)
		return nil
	}
	g.hooks["chat.OnEnter"] = func(c *handlers.Context) error {
		for i := range 30 {
			c.Report(i, 30)
			c.WaitFrames(1)
		}
		return nil
	}
	room := g.ask(g.Add("b", background))
	g.tick(2)
	require.NoError(t, g.finish(g.Add("chat")))
	assert.NoError(t, g.finish(room, nil))
}

func TestABrokenDoorThatTheManagerFiresOnEveryFrameCostsOneFade(t *testing.T) {
	for _, scenes := range [][]string{{"a"}, {"a", "hud"}} {
		g := newFlowGame(t, faded, func(cfg *transition.Config) { cfg.On[0].To, cfg.On[0].Remove = "c", nil }).reach(scenes...)
		g.hooks["c.OnEnter"] = func(c *handlers.Context) error { c.WaitFrames(3); return errBroken }
		for range 100 {
			g.ask(g.Fire("quit"))
			g.tick(1)
		}
		assert.Equal(t, 1, g.count("enter", "c"), scenes)
	}
}
