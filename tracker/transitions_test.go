package tracker_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/tracker"
	"github.com/segue/segue/transition"
)

func TestTransitionHasItsStagesHooksAndAssets(t *testing.T) {
	g := newGame(t, func(cfg *transition.Config) { cfg.Fade = data.Fade{In: 100 * ms, Out: 100 * ms} })
	tr := tracker.Attach(g.Manager, tracker.Options{})
	g.visit("town")
	g.enter = func(c *handlers.Context) error { c.WaitFrames(3); return nil }
	g.visit("cave")

	s := tr.Snapshot()
	require.Len(t, s.Transitions, 2)
	got := s.Transitions[1]
	assert.Equal(t, "2 Change town cave false", fmt.Sprint(got.Number, " ", got.Kind, " ", got.From, " ", got.To, " ", got.Running))
	assert.Equal(t, []string{"FadeIn", "Exit", "Unload", "Preload", "LoadMap", "Enter", "FadeOut"}, pluck(got.Stages, spanName))
	at := got.Start
	for _, stage := range got.Stages {
		assert.Equal(t, at, stage.Start, "%s follows on", stage.Name)
		at = stage.End
	}
	assert.Equal(t, got.End, at)
	assert.Equal(t, []string{"town.OnExit", "cave.OnEnter"}, pluck(got.Hooks, spanName))
	assert.Equal(t, "Enter", got.Hooks[1].Stage)
	assert.Equal(t, 3*tick, got.Hooks[1].End-got.Hooks[1].Start)
	assert.Equal(t, taskNamed(t, s, "cave.OnEnter").Seq, got.Hooks[1].Seq)

	var work []string
	for _, a := range s.Assets {
		assert.True(t, a.Asked <= a.Start && a.Start <= a.End, "%+v", a)
		if a.Transition == 2 && a.Phase != "probe" {
			assert.GreaterOrEqual(t, a.Start, got.Start)
			work = append(work, fmt.Sprint(a.Stage, ": ", a.Phase, " ", a.Path, " ", a.Bytes))
		}
	}
	assert.Equal(t, []string{"Unload: dispose town.txt 8", "Preload: read cave.txt 0", "Preload: decode cave.txt 0", "Preload: finish cave.txt 8"}, work)
	assert.Equal(t, []string{"cave.txt 8 [cave]", "shared.txt 10 [cave]"},
		pluck(s.Resident, func(i asset.Info) string { return fmt.Sprint(i.Path, " ", i.Bytes, " ", i.Holders) }))
}

func TestFailedTransitionShowsItsErrorAndRecovery(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	g.Assets().Register(asset.Loader{Decode: func(_ context.Context, f asset.File) (any, error) {
		if f.Path == "cave.txt" {
			return nil, errors.New("torn")
		}
		return f.Data, nil
	}}, ".txt")
	g.visit("town")
	require.Error(t, g.change("cave"))

	s := tr.Snapshot()
	assert.Contains(t, s.Transitions[1].Err, "torn")
	assert.Contains(t, pluck(s.Transitions[1].Stages, spanName), "Recover")
	assert.Contains(t, pluck(s.Assets, func(a tracker.AssetSpan) string { return a.Path + ": " + a.Err }), "cave.txt: torn")
	assert.Empty(t, s.Findings, "a recovery has to load again what was unloaded")
}

func TestRunningTransitionSaysWhatItWaitsOn(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	ready := false
	g.enter = func(c *handlers.Context) error { c.WaitUntil(func() bool { return ready }); return nil }
	g.request("town")
	g.play(time.Second)
	s := tr.Snapshot()
	assert.True(t, s.Transitions[0].Running)
	assert.Equal(t, []string{"town.OnEnter"}, s.Transitions[0].WaitingOn)
	assert.Equal(t, s.Now, s.Transitions[0].Hooks[0].End)

	ready = true
	g.frames(2)
	done := tr.Snapshot().Transitions[0]
	assert.False(t, done.Running)
	assert.Empty(t, done.WaitingOn)
}

func TestSlowFrameNamesTheAssetThatWasFinishedInIt(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	g.Assets().Register(asset.Loader{
		Decode: func(_ context.Context, f asset.File) (any, error) { return f.Data, nil },
		Finish: func(v any, _ *asset.Scope) (any, error) { g.spend(50 * ms); return v, nil },
	}, ".txt")
	g.Assets().NewScope("test").Load("extra.txt")
	g.frames(5)
	frames := tr.Snapshot().SlowFrames
	require.Len(t, frames, 1)
	assert.Contains(t, pluck(frames[0].Ran, func(c tracker.Cost) string { return c.Kind + " " + c.Name }), "finish extra.txt")
}
