package transition_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
	. "github.com/segue/segue/transition/transitiontest"
)

func TestTheSceneStack(t *testing.T) {
	fade, swap := transition.WithFade(shortFade), transition.WithRemove
	Run(t, tableGame(faded, declare(data.Scene{Name: "tour", With: []string{"inn", "hud", "c"}})), []Case{
		{Name: "add", From: "a", Do: Do{Add("hud")}, Live: "a hud", Stages: []data.Stage{data.Preload, data.LoadMap, data.Enter}},
		{Name: "add with a fade", From: "a", Do: Do{Add("hud", fade)},
			Stages: []data.Stage{data.FadeIn, data.Preload, data.LoadMap, data.Enter, data.FadeOut}},
		{Name: "remove", From: "inn", Do: Do{Remove("hud")}, Live: "inn chat", Stages: []data.Stage{data.Exit, data.Unload}},
		{Name: "remove with a fade", From: "inn", Do: Do{Remove("hud", fade)},
			Stages: []data.Stage{data.FadeIn, data.Exit, data.Unload, data.FadeOut}},
		{Name: "add needs no base", Do: Do{Add("hud"), Change("a")}, Trace: "+hud +a", Live: "a hud"},
		{Name: "adding a live scene and removing an absent one do nothing", From: "a",
			Do: Do{Add("hud"), Add("hud"), Add("a"), Remove("chat")}, Trace: "+hud"},
		{Name: "remove one of two, then change", From: "a", Do: Do{Add("chat"), Add("hud"), Remove("chat"), Change("b")},
			Trace: "+chat +hud -chat -a +b", Live: "b hud"},
		{Name: "a change takes the others along, top first", From: "a", Do: Do{Add("chat"), Add("hud"), Add("pause"), Reload()},
			Trace: "+chat +hud +pause -pause -chat -a +a", Live: "a hud"},
		{Name: "With is transitive, each once", Do: Do{Change("tour")}, Trace: "+tour +inn +hud +chat +c"},
		{Name: "With keeps a live persistent scene", From: "inn", Do: Do{Reload()}, Trace: "-chat -inn +inn +chat", Live: "inn hud chat"},
		{Name: "With of an added scene", From: "a", Do: Do{Add("chat"), Add("inn")}, Live: "a chat inn hud"},
		{Name: "an additive scene becomes the base", From: "inn", Do: Do{Change("hud"), Change("a")},
			Trace: "-chat -hud -inn +hud -hud +a"},
		{Name: "WithRemove on a change", From: "inn", Do: Do{Change("a", swap("hud", "pause"))}, Live: "a"},
		{Name: "WithRemove on a remove", From: "inn", Do: Do{Remove("hud", swap("chat"))}, Trace: "-chat -hud"},
		{Name: "WithRemove on an add swaps", From: "inn", Do: Do{Add("pause", swap("chat"))}, Trace: "-chat +pause", Stages: sevenStages},
		{Name: "a failed swap swaps back", From: "inn", Do: Do{Fail("pause.x"), Add("pause", swap("hud"))},
			Trace: "-hud !Preload +hud", Live: "inn hud chat", Err: ErrInjected},
		{Name: "recovery brings back the stack in its order", From: "a",
			Do:    Do{Add("chat"), Add("hud"), Add("pause"), Fail("b.OnEnter"), Change("b")},
			Trace: "+chat +hud +pause -pause -chat -a !Enter +a +chat +pause", Live: "a chat hud pause", Err: ErrInjected},
		{Name: "a failed Add undoes those that came with it", From: "a", Do: Do{Fail("chat.OnEnter"), Add("inn")},
			Trace: "+inn +hud !Enter -hud -inn", Live: "a", Err: ErrInjected},
		{Name: "a failed Remove keeps the scene", From: "inn", Do: Do{Panic("hud.OnExit"), Remove("hud")}, Live: "inn hud chat", Err: ErrInjected},
		{Name: "a cancelled Remove brings it back", From: "inn", Do: Do{Remove("hud").At(data.Unload, Cancel())},
			Trace: "-hud !Unload +hud", Live: "inn hud chat", Err: transition.ErrCanceled},
		{Name: "the policies apply", From: "a", Do: Do{Change("b").At(data.Exit, Add("hud", transition.WithPolicy(transition.Reject)))},
			Live: "b", Err: transition.ErrBusy},
	})
}

func TestRemovingTheBaseIsAnError(t *testing.T) {
	g := newGame(t).reach("a")
	_, err := g.Remove("a")
	assert.ErrorContains(t, err, `"a" is the base scene`)
	g.ask(g.Change("b"))
	assert.ErrorContains(t, g.finish(g.Add("hud", transition.WithRemove("b"))), `"b" is the base scene`)
	assert.Equal(t, "b", g.live())
}

func TestEachSceneOfAPartyHoldsItsOwnAssetsAndOnlyOneGetsThePayload(t *testing.T) {
	g := newGame(t, declare(data.Scene{Name: "party", Assets: []string{"s.x", "c.x"}, With: []string{"a", "b"}}))
	require.NoError(t, g.finish(g.Change("party", transition.WithPayload(1))))
	assert.Equal(t, data.Count{Done: 6, Total: 6}, g.Status().Preloads, "what they share counts once")
	assert.Equal(t, []any{1, nil, "b.map"}, []any{g.visit("party").Payload, g.visit("a").Payload, g.visit("b").Map})
	require.NoError(t, g.finish(g.Remove("b")))
	assert.Equal(t, []string{"a.map", "a.x", "c.x", "s.x", "tiles.x"}, g.resident())
}

// ticking starts a task on a scene, and returns how many times it and OnUpdate ran in a frame.
func (g *game) ticking(scene string) func() [2]int {
	l, steps := g.level(scene), 0
	g.visit(scene).Tasks.StartStep("tick", func(time.Duration) (bool, error) { steps++; return false, nil })
	return func() [2]int {
		updates, before := l.updates, steps
		g.tick(1)
		return [2]int{l.updates - updates, steps - before}
	}
}

func TestAModalPausesWhatIsBelowAndReturnsAResult(t *testing.T) {
	runs, paused := [2]int{1, 1}, [2]int{}
	g := newGame(t).reach("a", "hud")
	town, tick := g.visit("a"), g.ticking("a")
	g.hooks["chat.OnEnter"] = func(c *handlers.Context) error { c.WaitFrames(3); return nil }
	g.ask(g.Add("chat", transition.WithFade(shortFade)))
	assert.Equal(t, runs, tick(), "only a modal pauses scenes that stay")
	g.idle()

	g.ask(g.Add("battle", transition.WithFade(shortFade)))
	assert.Equal(t, paused, tick(), "from the start of its request")
	g.idle()
	assert.Equal(t, paused, tick())
	assert.Equal(t, runs, g.ticking("battle")())

	g.ask(g.Remove("battle", transition.WithPayload("won")))
	assert.Zero(t, tick()[0], "the first OnUpdate comes in the tick after it resumed")
	assert.Equal(t, runs, tick())
	assert.Same(t, town, g.visit("a"))
	for _, scene := range []string{"a", "hud", "chat"} {
		assert.Equal(t, []string{"battle:won"}, g.level(scene).resumes)
	}
}

func TestAModalThatFailsToEnterPausesNothingForLong(t *testing.T) {
	g := newGame(t).reach("a")
	g.hooks["pause.OnEnter"] = func(*handlers.Context) error { return errBroken }
	require.Error(t, g.finish(g.Add("pause")))
	assert.Equal(t, [2]int{1, 1}, g.ticking("a")())
	assert.Empty(t, g.level("a").resumes)
}

func TestNoResultIsLostUnderStackedModals(t *testing.T) {
	remove := func(g *game, scene string) { require.NoError(t, g.finish(g.Remove(scene, transition.WithPayload(1)))) }
	g := newGame(t).reach("a", "battle", "pause")
	remove(g, "pause")
	assert.Equal(t, []string{"pause:1"}, g.level("battle").resumes)
	assert.Empty(t, g.level("a").resumes)

	g = newGame(t).reach("a", "battle", "pause")
	remove(g, "battle")
	assert.Empty(t, g.level("a").resumes, "still paused")
	remove(g, "pause")
	assert.Equal(t, []string{"battle:1", "pause:1"}, g.level("a").resumes)
}

func TestAChangeFromAModalResumesThePersistentScenes(t *testing.T) {
	g := newGame(t).reach("a", "hud", "pause")
	require.NoError(t, g.finish(g.Change("b", transition.WithPayload("for b"))))
	assert.Equal(t, []string{"pause:<nil>"}, g.level("hud").resumes)
	assert.Empty(t, g.level("b").resumes)
	assert.Equal(t, [2]int{1, 1}, g.ticking("hud")())
}

func TestAModalLeavesAGroupThatTheGamePausedAsItWas(t *testing.T) {
	g := newGame(t).reach("a")
	task := g.visit("a").Tasks.Start("cutscene", func(*coro.Co) error { return nil })
	g.visit("a").Tasks.Pause()
	require.NoError(t, g.finish(g.Add("pause")))
	require.NoError(t, g.finish(g.Remove("pause")))
	g.tick(2)
	assert.False(t, task.Finished())
}

func TestOnResumeMayFailWithoutUndoingTheRemove(t *testing.T) {
	Run(t, tableGame(), []Case{
		{Name: "panics", From: "a", Do: Do{Add("pause"), Panic("a.OnResume"), Remove("pause")}, Live: "a", Err: ErrInjected},
	})
}
