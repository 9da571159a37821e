package transition_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// spot is the payload of a room, and a door that a map names.
type spot struct {
	Room string `json:",omitempty"`
	X    int
}

func (s spot) Scene() string { return s.Room }

// room is a handler whose player walks one step a frame.
type room struct {
	level
	x int
}

func (r *room) OnEnter(c *handlers.Context) error {
	at, err := handlers.Payload[spot](c.Visit)
	if r.x = at.X; err != nil {
		return err
	}
	return r.level.OnEnter(c)
}

func (r *room) OnUpdate(v *handlers.Visit, dt time.Duration) error {
	r.x++
	return r.level.OnUpdate(v, dt)
}

func (r *room) OnBookmark(*handlers.Visit) any { return spot{X: r.x} }

func charted(cfg *transition.Config) {
	cfg.History = 3
	cfg.On = []data.Trigger{{Event: "quit", To: "empty", Remove: []string{"hud"}, History: data.HistoryClear}}
	cfg.Scenes = append(cfg.Scenes,
		data.Scene{Name: "town", Type: "room", Was: []string{"village"}, With: []string{"hud"}, On: []data.Trigger{
			{Event: "north", If: "key", To: "vault"}, {Event: "north", If: "polite", Add: "note"},
			{Event: "shop", To: "shop"}, {Event: "door", To: "*"}, {Event: "fight", Add: "duel"},
			{Event: "again", Reload: true}, {Event: "sneak", To: "vault", History: data.HistorySkip, Fade: &data.Fade{Style: "iris"}},
		}},
		data.Scene{Name: "shop", Type: "room", On: []data.Trigger{{Event: "leave", Back: true}}},
		data.Scene{Name: "vault", Type: "room", Assets: []string{"extra.x"}},
		data.Scene{Name: "note", Type: "level", Modal: true, On: []data.Trigger{{Event: "close", Remove: []string{"note"}}}},
		data.Scene{Name: "duel", Type: "room", Modal: true},
	)
}

// flowGame is a game with a chart.
type flowGame struct {
	*game
	guards  map[string]bool
	started int
}

func newFlowGame(t testing.TB, changes ...func(*transition.Config)) *flowGame {
	g := &flowGame{game: newGame(t, append([]func(*transition.Config){charted}, changes...)...), guards: map[string]bool{}}
	require.NoError(t, g.Handlers().RegisterFactory("room", func() handlers.Handler { return &room{level: level{game: g.game}} }, handlers.Takes[spot]()))
	for _, name := range []string{"key", "polite"} {
		require.NoError(t, g.Handlers().Guard(name, func(_ *handlers.Visit, payload any) bool {
			if payload == errBroken { //nolint:errorlint // the very value
				panic(errBroken)
			}
			return g.guards[name]
		}))
	}
	events.Subscribe(g.Events(), func(events.Started) { g.started++ })
	return g
}

func (g *flowGame) reach(scenes ...string) *flowGame { g.game.reach(scenes...); return g }

func (g *flowGame) room(scene string) *room { return g.visit(scene).Handler.(*room) }

// fireEachFrame has a scene fire events from its OnUpdate.
func (g *flowGame) fireEachFrame(scene string, names ...string) {
	g.onUpdate = func(v *handlers.Visit) error {
		for _, event := range names {
			if v.Scene.Name == scene {
				require.NoError(g.t, v.Fire(event, nil))
			}
		}
		return nil
	}
}

func (g *flowGame) save() []byte {
	g.t.Helper()
	saved, err := g.Save()
	require.NoError(g.t, err)
	return saved
}
