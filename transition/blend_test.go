package transition_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/segue/segue/data"
	"github.com/segue/segue/transition"
)

var blend = transition.WithFade(data.Fade{Blend: 4 * frame})

func TestABlendIsACoverThatIsUpAtOnceAndLiftsOverItsTime(t *testing.T) {
	g := newGame(t).reach("a")
	g.onDecode = func(context.Context, string) error { g.spend(5 * time.Millisecond); return nil }
	ticket := g.ask(g.Change("b", blend))
	var covers []float64
	for g.tick(1); g.live() == "a"; g.tick(1) {
		assert.Zero(t, g.Status().Cover, "the old scene plays until the new one is loaded")
	}
	assert.Subset(t, g.resident(), []string{"b.x", "b.map", "rock.x"})
	for ; !ticket.Finished(); g.tick(1) {
		assert.True(t, g.Status().Blend)
		covers = append(covers, g.Status().Cover)
	}
	assert.Equal(t, []float64{1, 0.75, 0.5, 0.25}, covers)
	assert.Zero(t, g.Status().Cover)

	g.ask(g.Add("pause"))
	g.idle()
	assert.False(t, g.Status().Blend, "a request with no fade does not blend")
}

func TestABlendTakesAnotherLoadingModeOnlyFromTheRequest(t *testing.T) {
	g := newGame(t).reach("a")
	g.at(data.Exit, func() { assert.NotContains(t, g.resident(), "b.x") })
	assert.NoError(t, g.finish(g.Change("b", blend, transition.WithLoading(transition.AfterUnload))))
}

func TestABlendWithACoverIsRefused(t *testing.T) {
	_, err := newGame(t).Change("a", transition.WithFade(data.Fade{Blend: frame, In: frame}))
	assert.ErrorContains(t, err, "a blend takes the place of the cover")
}
