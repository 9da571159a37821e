package transition_test

import (
	"io/fs"
	"math"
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

func nothing(*coro.Co, *data.SceneChangeData) error { return nil }

// withSteps adds a step after each stage, named after it.
func withSteps(g Game) Game {
	setup := g.Setup
	g.Setup = func(m *transition.Manager) error {
		for _, stage := range sevenStages {
			if err := m.AddStep(transition.Step{Name: "after " + stage.String(), After: stage, Weight: 0.1, Run: nothing}); err != nil {
				return err
			}
		}
		return setup(m)
	}
	return g
}

func TestStepsFailLikeTheStageTheyFollow(t *testing.T) {
	Run(t, withSteps(tableGame(faded)), []Case{
		{Name: "before Exit", From: "a", Do: Do{Fail("after FadeIn"), Change("b")}, Trace: "!FadeIn", Err: ErrInjected},
		{Name: "after Exit", From: "a", Do: Do{Panic("after Exit"), Change("b"), WantLoads("*", 0)}, Trace: "-a !Exit +a", Err: ErrInjected},
		{Name: "after LoadMap", From: "a", Do: Do{Fail("after LoadMap"), Change("b")}, Trace: "-a !LoadMap +a", Err: ErrInjected},
		{Name: "after Enter it is too late", From: "a", Do: Do{Fail("after Enter"), Change("b")}, Trace: "-a +b !Enter", Err: ErrInjected},
		{Name: "a step has no timeout", From: "a", Do: Do{Slow("after Preload", 3*time.Minute), Change("b")}, Trace: "-a +b"},
		{Name: "a cancel unwinds it", From: "a", Do: Do{Hang("after Unload"), Change("b").At(data.Unload, Wait(time.Second), Cancel())},
			Trace: "-a !Unload +a", Err: transition.ErrCanceled},
		{Name: "a cancel after Enter only ends the wait", From: "a",
			Do: Do{Hang("after Enter"), Change("b").At(data.Enter, Wait(time.Second), Cancel())}, Trace: "-a +b"},
		{Name: "not run by a change that failed", From: "a",
			Do:  Do{Missing("b.x"), Hang("after FadeOut"), Change("b"), Change("c").At(data.FadeOut, Wait(time.Second), Heal())},
			Err: fs.ErrNotExist, Live: "c"},
		{Name: "not run by Add and Remove", From: "a",
			Do: Do{Fail("after Enter"), Add("hud").Succeeds(), Remove("hud").Succeeds(), Reload()}, Err: ErrInjected},
	})
}

func TestBadStepsAreRefused(t *testing.T) {
	g := newGame(t)
	require.NoError(t, g.AddStep(transition.Step{Name: "taken", After: data.Exit, Run: nothing}))
	for want, step := range map[string]transition.Step{
		"name is empty": {After: data.Exit, Run: nothing},
		"duplicate":     {Name: "taken", After: data.Exit, Run: nothing},
		"nil":           {Name: "s", After: data.Exit},
		"after Idle":    {Name: "s", Run: nothing},
		"after Recover": {Name: "s", After: data.Recover, Run: nothing},
		"weight -1":     {Name: "s", After: data.Exit, Weight: -1, Run: nothing},
		"weight NaN":    {Name: "s", After: data.Exit, Weight: math.NaN(), Run: nothing},
	} {
		assert.ErrorContains(t, g.AddStep(step), want)
	}
}

func TestProgressMovesWithStepsAndReportsAndFreezesOnFailure(t *testing.T) {
	g := newGame(t).reach("a")
	require.NoError(t, g.AddStep(transition.Step{Name: "server", After: data.LoadMap, Weight: 1,
		Run: func(co *coro.Co, _ *data.SceneChangeData) error { co.Yield(); return nil }}))
	g.hooks["b.OnEnter"] = func(c *handlers.Context) error {
		for _, done := range []int{2, 1, 3} {
			c.Report(done, 4)
			c.Yield()
		}
		return errBroken
	}
	var seen []float64
	for ticket := g.ask(g.Change("b")); !ticket.Finished(); seen = append(seen, g.Status().Progress) {
		g.tick(1)
	}
	const step, half, threeQuarters = 0.85 / 2, (1.85 + 0.15*0.5) / 2, (1.85 + 0.15*0.75) / 2
	assert.InDeltaSlice(t, []float64{step, half, half, threeQuarters, threeQuarters}, seen, 1e-9)

	g.at(data.FadeOut, func() { g.note("progress", g.Status().Progress) })
	events.Subscribe(g.Events(), func(e events.Progressed) { assert.Equal(t, e.Progress, e.Data.Progress) })
	assert.Equal(t, []string{"1"}, g.reach("c").calls("progress"))
}

func TestAStepAfterEnterRunsEvenIfTheRequestHasBeenReplaced(t *testing.T) {
	g := newGame(t, func(c *transition.Config) { c.Policy = transition.Replace }).reach("a")
	ran := 0
	require.NoError(t, g.AddStep(transition.Step{Name: "autosave", After: data.Enter,
		Run: func(*coro.Co, *data.SceneChangeData) error { ran++; return nil }}))
	g.hooks["b.OnEnter"] = func(*handlers.Context) error { _, err := g.Add("hud"); return err }
	require.NoError(t, g.finish(g.Change("b")))
	g.idle()
	require.Equal(t, "b hud", g.live())
	require.Equal(t, 1, ran)
}
