package transition_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// walkBack returns the stacks that Back leads through.
func (g *flowGame) walkBack() (stacks []string) {
	for {
		ticket, err := g.Back()
		if err != nil {
			require.ErrorIs(g.t, err, transition.ErrNoHistory)
			return stacks
		}
		require.NoError(g.t, g.finish(ticket, nil))
		stacks = append(stacks, g.live())
	}
}

func TestWhatTheHistoryRemembers(t *testing.T) {
	change := func(g *flowGame, scene string, opts ...transition.Option) { _ = g.finish(g.Change(scene, opts...)) }
	for name, c := range map[string]struct {
		play func(g *flowGame)
		want []string
	}{
		"changes, newest first": {func(g *flowGame) { g.reach("b").reach("c") }, []string{"b", "a"}},
		"only as many as asked": {func(g *flowGame) { g.reach("b").reach("c").reach("safe").reach("empty") }, []string{"safe", "c", "b"}},
		"no modals":             {func(g *flowGame) { g.reach("b", "chat", "pause", "hud").reach("c") }, []string{"b chat hud", "a"}},
		"no reloads":            {func(g *flowGame) { _ = g.finish(g.Reload()) }, nil},
		"no failures":           {func(g *flowGame) { g.hooks["b.OnEnter"] = broken; change(g, "b") }, nil},
		"WithoutHistory":        {func(g *flowGame) { change(g.reach("b"), "c", transition.WithoutHistory()) }, []string{"a"}},
		"WithClearHistory":      {func(g *flowGame) { change(g.reach("b"), "c", transition.WithClearHistory()) }, nil},
		"a failed clear": {func(g *flowGame) {
			g.hooks["c.OnEnter"] = broken
			change(g.reach("b"), "c", transition.WithClearHistory())
		}, []string{"a"}},
		"a failed Back": {func(g *flowGame) {
			g.reach("b").hooks["a.OnEnter"] = broken
			_ = g.finish(g.Back())
			clear(g.hooks)
		}, []string{"a"}},
		"the origin of a replaced change": {func(g *flowGame) {
			g.at(data.Preload, func() { g.ask(g.Change("c", transition.WithPolicy(transition.Replace))) })
			change(g, "b")
			g.idle()
		}, []string{"a"}},
	} {
		g := newFlowGame(t).reach("a")
		c.play(g)
		assert.Equal(t, c.want, g.walkBack(), name)
	}
}

func TestBackReturnsToWhereThePlayerStoodAndReloadStartsOver(t *testing.T) {
	g := newFlowGame(t)
	require.NoError(t, g.finish(g.Change("town", transition.WithPayload(spot{X: 100}))))
	hud := g.visit("hud")
	g.tick(7)
	require.NoError(t, g.finish(g.Fire("shop")))
	require.NoError(t, g.finish(g.Fire("leave")))
	assert.Equal(t, spot{X: 107}, g.visit("town").Payload)
	assert.Same(t, hud, g.visit("hud"))

	require.NoError(t, g.finish(g.Reload()))
	assert.Equal(t, spot{X: 100}, g.visit("town").Payload)
}

func TestQueuedBacksEachTakeOneStep(t *testing.T) {
	g := newFlowGame(t).reach("a").reach("b").reach("c")
	tickets := []*transition.Ticket{g.ask(g.Back()), g.ask(g.Back()), g.ask(g.Back())}
	g.idle()
	assert.Equal(t, "a", g.live())
	assert.ErrorIs(t, tickets[2].Err(), transition.ErrNoHistory)
}

func TestAPlayerWhoComesBackOnADoorIsNotSentOutAgain(t *testing.T) {
	g := newFlowGame(t, faded).reach("town")
	g.fireEachFrame("town", "shop")
	g.until(func() bool { return g.live() == "shop hud" })
	require.NoError(t, g.finish(g.Fire("leave")))
	g.tick(100)
	assert.Equal(t, "town hud", g.live())
}

func TestABackTriggerWithNothingToReturnToIsRefused(t *testing.T) {
	g := newFlowGame(t).reach("shop")
	assert.False(t, g.Can("leave"))
	err := g.finish(g.Fire("leave"))
	assert.ErrorIs(t, err, transition.ErrRefused)
	assert.ErrorIs(t, err, transition.ErrNoHistory)
}

func TestAFailedChangeLeavesThePlayerWhereTheyStood(t *testing.T) {
	g := newFlowGame(t).reach("town")
	g.tick(3)
	g.hooks["town.OnExit"] = broken
	require.Error(t, g.finish(g.Change("shop")))
	g.tick(3)
	assert.Contains(t, string(g.save()), `"bookmark":{"X":7}`, "the bookmark of an exit that failed is not kept")

	g.hooks["town.OnExit"] = func(*handlers.Context) error { g.room("town").x = -1; return nil }
	g.hooks["shop.OnEnter"] = broken
	require.Error(t, g.finish(g.Change("shop")))
	assert.Equal(t, spot{X: 7}, g.visit("town").Payload)
}

func TestWhereABookmarkFailsThePayloadStandsIn(t *testing.T) {
	for name, bookmark := range map[string]func(*handlers.Visit) any{
		"a panic": func(*handlers.Visit) any { panic(errBroken) }, "the wrong type": func(*handlers.Visit) any { return "here" },
	} {
		g := newFlowGame(t, declare(data.Scene{Name: "odd", Type: "odd"}))
		require.NoError(t, g.Handlers().Register("odd", handlers.Funcs{Bookmark: bookmark}, handlers.Takes[int]()))
		require.NoError(t, g.finish(g.Change("odd", transition.WithPayload(5))))
		_, err := g.Save()
		assert.ErrorContains(t, err, `scene "odd": OnBookmark`, name)
		assert.True(t, failure(t, g.finish(g.Change("a"))).Committed, name)
		require.NoError(t, g.finish(g.Back()))
		assert.Equal(t, 5, g.visit("odd").Payload, name)
		assert.ErrorContains(t, g.Close(), "OnBookmark", name)
	}
}
