package game

import (
	"errors"
	"io/fs"

	"github.com/segue/segue/asset/tiled"
	"github.com/segue/segue/data"
	"github.com/segue/segue/data/manifest"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// ErrCollapsed is why a scene of the type "ruin" cannot be entered.
var ErrCollapsed = errors.New("the floor has collapsed")

// Input is what the player does in one frame.
type Input struct {
	X, Y          int  // the direction held, each from -1 to 1
	Confirm, Menu bool // pressed in this frame
}

// Game is what outlives a scene.
type Game struct {
	Input   func() Input
	Message Message

	scenes *transition.Manager
	found  map[gem]bool
	left   map[string]Hero // where the hero last left each level
}

// Config reads the scenes from the manifest in files.
func Config(files fs.FS) (transition.Config, error) {
	declared, err := manifest.Load(files, "scenes.yaml")
	if err != nil {
		return transition.Config{}, err
	}
	return transition.Config{
		FS:       files,
		Scenes:   declared.Scenes,
		Routes:   declared.Routes,
		Fade:     declared.Fade,
		Fallback: "title",
		Prefetch: 8 << 20, // room to load every scene's "next" while the player walks
	}, nil
}

// Setup registers a new game with m. Each handler passes through dress, which
// may wrap it in one that also draws.
func Setup(m *transition.Manager, input func() Input, dress func(handlers.Handler) handlers.Handler) error {
	g := &Game{Input: input, scenes: m, found: map[gem]bool{}, left: map[string]Hero{}}
	tiled.Register(m.Assets())
	events.Subscribe(m.Events(), g.explain)

	var err error
	for sceneType, build := range map[data.SceneType]func() handlers.Handler{
		"title": func() handlers.Handler { return &Title{Game: g} },
		"level": func() handlers.Handler { return &Level{Game: g} },
		"hud":   func() handlers.Handler { return &HUD{Game: g} },
		"pause": func() handlers.Handler { return &Pause{Game: g} },
		"ruin": func() handlers.Handler {
			return handlers.Funcs{Enter: func(*handlers.Context) error { return ErrCollapsed }}
		},
	} {
		err = errors.Join(err, m.Handlers().RegisterFactory(sceneType, func() handlers.Handler { return dress(build()) }))
	}
	return errors.Join(err, m.Validate())
}

// input returns what the player does in a scene: nothing, while the cover hides it.
func (g *Game) input(v *handlers.Visit) Input {
	if !v.Shown() {
		return Input{}
	}
	return g.Input()
}

// explain tells the player why a change failed. By now the old scene is back.
func (g *Game) explain(e events.Finished) {
	switch {
	case e.Err == nil, errors.Is(e.Err, transition.ErrCanceled), errors.Is(e.Err, transition.ErrClosed):
	case errors.Is(e.Err, ErrCollapsed):
		g.say("The floor gives way! You scramble back outside.")
	default:
		g.say("That would not load. Please try again.")
	}
}
