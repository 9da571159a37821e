package game

import (
	"time"

	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// Title waits for the player to start.
type Title struct {
	handlers.Base
	*Game
	Age time.Duration
}

// OnEnter takes down what was last said in a level.
func (t *Title) OnEnter(*handlers.Context) error {
	t.Message.clear()
	return nil
}

// OnUpdate starts a new game.
func (t *Title) OnUpdate(v *handlers.Visit, dt time.Duration) (err error) {
	t.Age += dt
	if t.input(v).Confirm {
		clear(t.found)
		_, err = t.scenes.Change(v.Scene.Next[0])
	}
	return err
}

// HUD is persistent: one visit lasts through every change of level.
type HUD struct {
	handlers.Base
	*Game
}

// Place returns the caption of the level below.
func (h *HUD) Place() string {
	caption, _ := h.scenes.Live()[0].Scene.Props["caption"].(string)
	return caption
}

// Pause is modal: the level below it stands still.
type Pause struct {
	handlers.Base
	*Game
	Quit bool // "quit" is selected, not "resume"
}

// OnUpdate moves the selection, and acts on it.
func (p *Pause) OnUpdate(v *handlers.Visit, _ time.Duration) (err error) {
	switch in := p.input(v); {
	case in.Confirm && p.Quit:
		_, err = p.scenes.Change("title", transition.WithRemove("hud"))
	case in.Confirm, in.Menu:
		_, err = p.scenes.Remove(v.Scene.Name)
	case in.Y != 0:
		p.Quit = in.Y > 0
	}
	return err
}
