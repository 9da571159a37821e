package main

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/segue/segue/data"
	"github.com/segue/segue/transition"
)

// stopper holds the game still at each quarter of a transition, until Enter is pressed.
type stopper struct {
	ebiten.Game
	scenes  *transition.Manager
	quarter int
	stopped bool
}

func (s *stopper) Update() error {
	if s.stopped && !inpututil.IsKeyJustPressed(ebiten.KeyEnter) && !ebiten.IsWindowBeingClosed() {
		return nil
	}
	err := s.Game.Update()
	quarter := int(4 * fraction(s.scenes.Status()))
	s.stopped = quarter > s.quarter && quarter < 4
	if quarter != s.quarter {
		log.Printf("at %d/4", quarter)
	}
	s.quarter = quarter
	return err
}

// fraction is how far a transition has got. A blend only lifts; a cover rises first.
func fraction(s transition.Status) float64 {
	switch {
	case !s.Busy || s.From == "":
		return 0
	case s.Blend && s.Stage == data.FadeOut:
		return 1 - s.Cover
	case s.Blend:
		return 0
	case s.Stage == data.FadeOut:
		return 1 - s.Cover/2
	}
	return s.Cover / 2
}
