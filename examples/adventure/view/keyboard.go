package view

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/segue/segue/examples/adventure/game"
)

// Keyboard returns this frame's input.
func Keyboard() game.Input {
	return game.Input{
		X:       held(ebiten.KeyArrowRight, ebiten.KeyD) - held(ebiten.KeyArrowLeft, ebiten.KeyA),
		Y:       held(ebiten.KeyArrowDown, ebiten.KeyS) - held(ebiten.KeyArrowUp, ebiten.KeyW),
		Confirm: inpututil.IsKeyJustPressed(ebiten.KeyEnter) || inpututil.IsKeyJustPressed(ebiten.KeySpace),
		Menu:    inpututil.IsKeyJustPressed(ebiten.KeyEscape),
	}
}

func held(keys ...ebiten.Key) int {
	if slices.ContainsFunc(keys, ebiten.IsKeyPressed) {
		return 1
	}
	return 0
}
