package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"time"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// art/rails.png is cut short on purpose, so the change to the mine fails.
//
//go:embed assets
var embedded embed.FS

// config declares the game. main and the tests share it, and setup.
func config() transition.Config {
	assets, _ := fs.Sub(embedded, "assets") // fails only for a malformed name
	return transition.Config{
		FS:   assets,
		Fade: data.Fade{In: 200 * time.Millisecond, Out: 200 * time.Millisecond},
		Scenes: []data.Scene{
			{Name: "title", Type: "menu", Assets: []string{"art/logo.png"}, Next: []string{"forest"}},
			{Name: "forest", Type: "level", Map: "maps/forest.map", Next: []string{"mine", "cave"}},
			{Name: "mine", Type: "level", Map: "maps/mine.map"},
			{Name: "cave", Type: "level", Map: "maps/cave.map"},
		},
	}
}

// setup registers the game's loader and handlers.
func setup(m *transition.Manager) error {
	m.Assets().Register(asset.Loader{
		Deps: func(f asset.File) ([]string, error) {
			layout, err := parseLayout(f)
			return layout.Tiles, err
		},
		Decode: func(_ context.Context, f asset.File) (any, error) { return parseLayout(f) },
	}, ".map")

	blocked := map[string]bool{}
	events.Subscribe(m.Events(), func(e events.Finished) {
		// A failure that names a file will happen again, so the hero gives up on that door.
		if failure := (*transition.Error)(nil); errors.As(e.Err, &failure) && failure.Asset != "" {
			blocked[e.Data.To.Name] = true
		}
	})

	return errors.Join(
		m.Handlers().RegisterFactory("menu", func() handlers.Handler { return &Menu{scenes: m} }),
		m.Handlers().RegisterFactory("level", func() handlers.Handler { return &Level{scenes: m, blocked: blocked} },
			handlers.Preload("art/hero.png")),
		m.Validate(),
	)
}

// layout is a map file: a path with doors along it.
type layout struct {
	Tiles []string
	Doors map[int]string // the scene behind the door at each step
}

func parseLayout(f asset.File) (l layout, err error) {
	err = json.Unmarshal(f.Data, &l)
	return l, err
}

// Menu is the title screen.
type Menu struct {
	handlers.Base
	scenes *transition.Manager
	start  bool // the player has pressed start
}

// OnUpdate starts the game when the player asks. A key that is pressed while the
// cover still hides the scene does nothing.
func (m *Menu) OnUpdate(v *handlers.Visit, _ time.Duration) error {
	start := m.start && v.Shown()
	if m.start = false; !start {
		return nil
	}
	_, err := m.scenes.Change("forest", transition.WithPayload(Hero{Name: "Wren"}))
	return err
}

// Hero is what the player carries from level to level.
type Hero struct {
	Name  string
	Steps int
}

// Level is any scene with a map.
type Level struct {
	handlers.Base
	scenes  *transition.Manager
	blocked map[string]bool

	layout layout
	hero   Hero
	x      int
	steps  int // that the player has asked for and the hero has yet to take
}

// OnEnter takes in the map and the hero. The map's tiles are already loaded.
func (l *Level) OnEnter(c *handlers.Context) error {
	l.layout = c.Map.(layout)
	l.hero, _ = c.Payload.(Hero)
	return nil
}

// OnUpdate walks, and goes through any door that the hero reaches.
func (l *Level) OnUpdate(v *handlers.Visit, _ time.Duration) error {
	if !v.Shown() {
		l.steps = 0
	}
	if l.steps == 0 {
		return nil
	}
	l.steps, l.x, l.hero.Steps = l.steps-1, l.x+1, l.hero.Steps+1
	if door, ok := l.layout.Doors[l.x]; ok && !l.blocked[door] {
		_, err := l.scenes.Change(door, transition.WithPayload(l.hero))
		return err
	}
	return nil
}
