package transition_test

import (
	"math"
	"slices"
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

// covers runs a request, and returns the cover after each frame.
func (g *game) covers(ticket *transition.Ticket, err error) (covers []float64) {
	for g.ask(ticket, err); !ticket.Finished(); {
		g.tick(1)
		covers = append(covers, g.Status().Cover)
	}
	return covers
}

func TestTheCoverRisesIsFullFromExitToEnterAndFalls(t *testing.T) {
	g := newGame(t, func(cfg *transition.Config) { cfg.Fade = data.Fade{In: 4 * frame, Out: 2 * frame} }).reach("a")
	events.Subscribe(g.Events(), func(e events.StageEntered) {
		if e.Stage != data.FadeIn && e.Data.Kind != data.Close {
			assert.Equal(t, 1.0, g.Status().Cover, e.Stage)
		}
	})
	g.hooks["c.OnEnter"] = func(c *handlers.Context) error { c.WaitFrames(2); return nil }
	assert.Equal(t, []float64{0.25, 0.5, 0.75, 1, 0.5, 0}, g.covers(g.Change("b")))
	assert.Equal(t, []float64{0.25, 0.5, 0.75, 1, 1, 0.5, 0}, g.covers(g.Change("c")))
	assert.Equal(t, []float64{1, 1, 0}, g.covers(g.Reload(transition.WithFade(data.Fade{}))), "a cut holds it at 1")
}

func TestACancelledFadeLiftsFromWhereItIs(t *testing.T) {
	g := newGame(t).reach("a")
	ticket := g.ask(g.Change("b", transition.WithFade(data.Fade{In: 4 * frame, Out: 8 * frame, MinHold: time.Hour})))
	g.tick(2)
	ticket.Cancel()
	assert.Equal(t, []float64{0.375, 0.25, 0.125, 0}, g.covers(ticket, nil))
}

func TestAChangeCompletesWhileGameTimeIsFrozen(t *testing.T) {
	g := newGame(t, faded).reach("a")
	g.Tasks().SetTimeScale(0)
	timer := g.Tasks().Start("timer", func(co *coro.Co) error { co.Wait(frame); return nil })
	g.hooks["b.OnEnter"] = func(c *handlers.Context) error { c.Wait(5 * frame); return nil }
	assert.NoError(t, g.finish(g.Change("b")))
	assert.False(t, timer.Finished())
}

func TestTheCoverStaysWithinBoundsWhateverTheInput(t *testing.T) {
	fades := []data.Fade{{}, {In: 1, Out: 1}, {In: frame}, {Out: frame, MinHold: 1}}
	for _, ease := range []func(float64) float64{
		func(float64) float64 { return math.NaN() },
		func(float64) float64 { return math.Inf(1) },
		func(x float64) float64 { return -3 * x },
		func(float64) float64 { panic("boom") },
	} {
		fades = append(fades, data.Fade{In: 3 * frame, Out: 3 * frame, Ease: ease})
	}
	for _, fade := range fades {
		g := newGame(t)
		ticket := g.ask(g.Change("a", transition.WithFade(fade)))
		for i := 0; !ticket.Finished(); i++ {
			require.NoError(t, g.Update([]time.Duration{0, -frame, frame, math.MinInt64, frame, math.MaxInt64}[i%6]))
			s := g.Status()
			require.True(t, 0 <= s.Cover && s.Cover <= 1 && 0 <= s.Progress && s.Progress <= 1, "%+v", s)
		}
		assert.NoError(t, ticket.Err())
		assert.Zero(t, g.Status().Cover)
	}
}

func TestOneTickAdvancesAFadeByAtMostATenthOfASecond(t *testing.T) {
	g := newGame(t)
	g.ask(g.Change("a", transition.WithFade(data.Fade{In: time.Second, Ease: func(x float64) float64 { return 2 * x }})))
	require.NoError(t, g.Update(time.Minute))
	assert.InDelta(t, 0.2, g.Status().Cover, 1e-9)
}

func TestTheCoverWaitsForLoadHoldAndKeyInAnyOrder(t *testing.T) {
	for _, frames := range [][3]int{{5, 10, 20}, {5, 20, 10}, {10, 5, 20}, {10, 20, 5}, {20, 5, 10}, {20, 10, 5}} {
		load, hold, key := frames[0], frames[1], frames[2]
		g := newGame(t)
		after := func(n int) func() bool { return func() bool { return g.Tasks().Frame() > int64(n) } }
		g.hooks["a.OnEnter"] = func(c *handlers.Context) error { c.WaitUntil(after(load)); return nil }
		require.NoError(t, g.AddStep(transition.Step{Name: "press any key", After: data.Enter,
			Run: func(co *coro.Co, _ *data.SceneChangeData) error { co.WaitUntil(after(key)); return nil }}))
		covers := g.covers(g.Change("a", transition.WithFade(data.Fade{MinHold: time.Duration(hold) * frame})))
		assert.Equal(t, append(slices.Repeat([]float64{1}, 20), 0), covers, "the longest of %v, and no more", frames)
	}
}

func TestTheMostExactRouteWins(t *testing.T) {
	route := func(from, to, style string) data.Route {
		return data.Route{From: from, To: to, Fade: data.Fade{Style: style}}
	}
	g := newGame(t, func(cfg *transition.Config) {
		cfg.Fade.Style = "default"
		cfg.Routes = []data.Route{route("a", "*", "from"), route("", "b", "to"), route("c", "b", "exact")}
	})
	for _, step := range [][2]string{{"a", "default"}, {"b", "to"}, {"a", "default"}, {"c", "from"}, {"b", "exact"}} {
		assert.Equal(t, step[1], g.reach(step[0]).Status().Style)
	}
	require.NoError(t, g.finish(g.Change("b", transition.WithFade(data.Fade{Style: "own"}))))
	assert.Equal(t, "own", g.Status().Style)
}
