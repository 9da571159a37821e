package main

import (
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/segue/segue/transition/stream"
)

// stateColors is the legend of the overlay.
func stateColors() [4]color.RGBA {
	return [...]color.RGBA{
		stream.Loading:   {0xff, 0xc8, 0x30, 0xff},
		stream.Live:      {0x40, 0xe0, 0xa0, 0xff},
		stream.Lingering: {0x90, 0x78, 0xe8, 0xff},
		stream.Failed:    {0xff, 0x40, 0x80, 0xff},
	}
}

// drawOverlay shows the rooms around the player, each in the colour of its state.
func drawOverlay(screen *ebiten.Image, w *world) {
	const shrink = 32
	panel, plan := image.Rect(4, 4, 148, 76), image.Rect(6, 6, 74, 74)
	fill(screen, panel, color.RGBA{0x08, 0x0a, 0x14, 0xc0})
	middle := plan.Min.Add(plan.Size().Div(2))
	shift := middle.Sub(w.player.Div(shrink))
	for region, state := range w.rooms.Regions() {
		box := image.Rectangle{Min: region.Bounds.Min.Div(shrink), Max: region.Bounds.Max.Div(shrink).Sub(image.Pt(1, 1))}
		fill(screen, box.Add(shift).Intersect(plan), stateColors()[state])
	}
	fill(screen, image.Rect(-1, -1, 1, 1).Add(middle), color.RGBA{A: 0xff})

	for state, c := range stateColors() {
		y := 8 + 16*state
		fill(screen, image.Rect(79, y+6, 85, y+12), c)
		ebitenutil.DebugPrintAt(screen, stream.State(state).String(), 88, y)
	}
	hint := "Arrows: walk  Shift: run  T: teleport"
	if w.held {
		hint = "Waiting for a room..."
	}
	ebitenutil.DebugPrintAt(screen, hint, 6, screenHeight-20)
}

func fill(screen *ebiten.Image, r image.Rectangle, c color.RGBA) {
	vector.FillRect(screen, float32(r.Min.X), float32(r.Min.Y), float32(r.Dx()), float32(r.Dy()), c, false)
}
