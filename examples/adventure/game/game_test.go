package game_test

import (
	"context"
	"io/fs"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/asset/tiled"
	"github.com/segue/segue/data"
	"github.com/segue/segue/examples/adventure/assets"
	"github.com/segue/segue/examples/adventure/game"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/tracker"
	"github.com/segue/segue/transition"
	. "github.com/segue/segue/transition/transitiontest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// adventure is the real game with its real files, but nothing that draws.
func adventure(t *testing.T) Game {
	t.Helper()
	config, err := game.Config(assets.FS)
	require.NoError(t, err)
	return Game{Config: config, Setup: func(m *transition.Manager) error {
		return game.Setup(m, func() game.Input { return game.Input{} }, func(h handlers.Handler) handlers.Handler { return h })
	}}
}

var (
	up, down    = game.Input{Y: -1}, game.Input{Y: 1}
	left, right = game.Input{X: -1}, game.Input{X: 1}
	confirm     = game.Input{Confirm: true}
	menu        = game.Input{Menu: true}
)

// script returns an input that lasts for a number of frames.
func script(in game.Input, frames int) func() game.Input {
	return func() game.Input {
		if frames--; frames < 0 {
			return game.Input{}
		}
		return in
	}
}

// hold begins to give an input, to whichever scene above the title reads it.
func hold(in game.Input, frames int) Action {
	return On("hud", func(_ testing.TB, h *game.HUD) { h.Input = script(in, frames) })
}

func press(in game.Input) Action { return hold(in, 1) }

func start() Action {
	return On("title", func(_ testing.TB, h *game.Title) { h.Input = script(confirm, 1) })
}

// tour begins to steer the hero to each pair of coordinates in turn.
func tour(scene string, xy ...float64) Action {
	return On(scene, func(_ testing.TB, l *game.Level) {
		towards := func(distance float64) int { return max(-1, min(int(distance), 1)) }
		rest := xy
		l.Input = func() game.Input {
			for ; len(rest) > 0; rest = rest[2:] {
				if in := (game.Input{X: towards(rest[0] - l.Hero.X), Y: towards(rest[1] - l.Hero.Y)}); in != (game.Input{}) {
					return in
				}
			}
			return game.Input{}
		}
	})
}

func put(scene string, x, y float64) Action {
	return On(scene, func(_ testing.TB, l *game.Level) { l.Hero.Point = tiled.Point{X: x, Y: y} })
}

func wantHero(scene string, x, y float64) Action {
	return On(scene, func(t testing.TB, l *game.Level) {
		assert.InDelta(t, x, l.Hero.X, 2, "x")
		assert.InDelta(t, y, l.Hero.Y, 2, "y")
	})
}

func wantHUD(place string, gems int, message string) Action {
	return On("hud", func(t testing.TB, h *game.HUD) {
		assert.Equal(t, place, h.Place())
		assert.Equal(t, gems, h.Gems())
		assert.Equal(t, message, h.Message.Text)
	})
}

// journeys are the ways from one scene to another, as a player takes them.
func journeys() []Case {
	return []Case{
		{Name: "the title leads to town", From: "title", Do: Do{start(), wantHero("town", 184, 154)},
			Trace: "-title +town +hud"},
		{Name: "the HUD stays on the way into the cave", From: "town",
			Do:    Do{hold(up, 64), Wait(2 * time.Second), wantHUD("Glimmerdeep", 0, "")},
			Trace: "-town +cave", Live: "cave hud"},
		{Name: "the cave lets out at its mouth", From: "cave", Do: Do{put("cave", 200, 350), wantHero("town", 184, 76)},
			Trace: "-cave +town"},
		{Name: "the menu opens and closes", From: "town", Do: Do{press(menu), WantLive("town hud pause"), press(menu)},
			Trace: "+pause -pause"},
		{Name: "quitting takes the HUD away", From: "cave", Do: Do{press(menu), press(down), press(confirm)},
			Trace: "+pause -pause -hud -cave +title", Live: "title"},
		{Name: "the broken door gives the town back", From: "town",
			Do: Do{put("town", 456, 126), wantHero("town", 456, 126),
				wantHUD("Millbrook", 0, "The floor gives way! You scramble back outside.")},
			Trace: "-town !Enter +town", Live: "town hud", Err: game.ErrCollapsed},
	}
}

func TestJourneys(t *testing.T) { Run(t, adventure(t), journeys()) }

// Prefetching is off here, so that the faults strike the changes themselves. The
// rules need no pixels, so these hundreds of replays do not decode any.
func TestEveryJourneySurvivesEveryFault(t *testing.T) {
	g := adventure(t)
	g.Config.Prefetch, g.Config.Timeout = 0, time.Second
	setup := g.Setup
	g.Setup = func(m *transition.Manager) error {
		m.Assets().Register(asset.Loader{Decode: func(_ context.Context, f asset.File) (any, error) { return f.Data, nil }}, ".png")
		return setup(m)
	}
	Explore(t, g, journeys())
}

func TestTrackerFindsNothing(t *testing.T) {
	for _, journey := range journeys() {
		var watch *tracker.Tracker
		g := adventure(t)
		setup := g.Setup
		g.Setup = func(m *transition.Manager) error {
			watch = tracker.Attach(m, tracker.Options{Thresholds: tracker.Thresholds{Lingering: 1, YieldsPerFrame: 0.9}})
			return setup(m)
		}
		journey.Do = append(journey.Do, Wait(2*time.Minute))
		Run(t, g, []Case{journey})
		assert.NotEmpty(t, watch.Snapshot().Transitions, journey.Name)
		assert.Empty(t, watch.Findings(), journey.Name)
	}
}

func TestLoading(t *testing.T) {
	Run(t, adventure(t), []Case{
		{Name: "the cave is prefetched in town", From: "title",
			Do: Do{start(), Wait(time.Second), WantLoads("light/cave.png", 1), Change("cave"), WantLoads("light/cave.png", 1)}},
		{Name: "shared tiles load once", From: "cave",
			Do: Do{Change("town"), Change("cave"), WantLoads("tiles/terrain.*", 0), WantLoads("tiles/props.*", 0)}},
		{Name: "a missing map leaves the player in town, and told", From: "title",
			Do:    Do{Missing("maps/cave.tmx"), start(), put("town", 184, 62), wantHUD("Millbrook", 0, "That would not load. Please try again.")},
			Trace: "-title +town +hud !FadeIn", Err: fs.ErrNotExist},
		{Name: "a cancel is not worth a message", From: "town",
			Do: Do{Change("cave").At(data.Preload, Cancel()), wantHUD("Millbrook", 0, "")}, Err: transition.ErrCanceled},
	})
}

func TestNoSceneTakesInputUnderTheCover(t *testing.T) {
	var in game.Input
	g := adventure(t)
	g.Setup = func(m *transition.Manager) error {
		return game.Setup(m, func() game.Input {
			if m.Status().Cover > 0 {
				return in
			}
			return game.Input{}
		}, func(h handlers.Handler) handlers.Handler { return h })
	}
	for _, in = range []game.Input{confirm, menu, left} {
		Run(t, g, []Case{
			{Name: "the title", From: "town", Do: Do{Add("pause"), Change("title", transition.WithRemove("hud"))}, Live: "title"},
			{Name: "a level", From: "title", Do: Do{Change("town"), wantHero("town", 184, 154)}, Live: "town hud"},
			{Name: "the menu", From: "town", Do: Do{Add("pause", transition.WithFade(data.Fade{Out: time.Second}))}, Live: "town hud pause"},
		})
	}
}

func TestRules(t *testing.T) {
	second := Wait(time.Second)
	lantern := func(scene string, want bool) Action {
		return On(scene, func(t testing.TB, l *game.Level) { assert.Equal(t, want, l.Lantern()) })
	}
	Run(t, adventure(t), []Case{
		{Name: "walking", From: "town", Do: Do{hold(left, 40), second, wantHero("town", 124, 154)}},
		{Name: "a diagonal is no faster", From: "town", Do: Do{hold(game.Input{X: -1, Y: 1}, 20), second, wantHero("town", 163, 175)}},
		{Name: "water blocks", From: "town", Do: Do{put("town", 296, 120), hold(right, 60), second, wantHero("town", 307, 120)}},
		{Name: "the bridge carries, and barrels block", From: "town",
			Do: Do{hold(right, 240), Wait(4 * time.Second), wantHero("town", 459, 154)}},
		{Name: "the edge of the map blocks", From: "town", Do: Do{hold(down, 60), second, wantHero("town", 184, 224)}},
		{Name: "the menu stops the level", From: "town",
			Do: Do{press(menu), hold(left, 30), second, press(confirm), wantHero("town", 184, 154)}, Live: "town hud"},
		{Name: "pushing on the broken door tries it once", From: "town",
			Do:    Do{put("town", 456, 134), hold(up, 120), Wait(4 * time.Second)},
			Trace: "-town !Enter +town", Err: game.ErrCollapsed},
		{Name: "a note is read, and goes away", From: "town",
			Do: Do{put("town", 222, 144), wantHUD("Millbrook", 0, "Mrrp."), Wait(4 * time.Second), wantHUD("Millbrook", 0, "")}},
		{Name: "a gem is found once, and kept", From: "cave", Do: Do{
			put("cave", 200, 234), wantHUD("Glimmerdeep", 1, "A gem! 4 to go."), Wait(4 * time.Second),
			Change("town"), Change("cave"), put("cave", 200, 234), wantHUD("Glimmerdeep", 1, "")}},
		{Name: "a new game starts afresh", From: "cave", Do: Do{
			put("cave", 200, 234), press(menu), press(down), press(confirm), start(), wantHUD("Millbrook", 0, "")}},
		{Name: "every gem can be reached on foot", From: "cave", Do: Do{
			tour("cave", 200, 234, 200, 280, 290, 280, 352, 280, 290, 280, 200, 280, 200, 236, 52, 236, 52, 268,
				52, 236, 84, 236, 84, 88, 84, 136, 308, 136, 300, 84),
			Wait(16 * time.Second), wantHUD("Glimmerdeep", game.AllGems, "That is all of them. Millbrook will shine tonight!")}},
		{Name: "the hero comes through a door facing the same way", From: "town", Do: Do{hold(up, 64), Wait(2 * time.Second),
			On("cave", func(t testing.TB, l *game.Level) { assert.Equal(t, game.Up, l.Hero.Facing) })}},
		{Name: "only the cave needs the lantern", From: "cave", Do: Do{lantern("cave", true), Change("town"), lantern("town", false)}},
	})
}
