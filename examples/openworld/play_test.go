//go:build e2e

package main

import (
	"image"
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/segue/segue/internal/e2e"
	"github.com/segue/segue/transition/stream"
)

// onPlan reports whether the overlay's map has a room in that state.
func onPlan(s e2e.Screen, state stream.State) bool {
	// The game fills the width of the window, and is centred in its height.
	scale := float64(s.Bounds().Dx()) / screenWidth
	top := (float64(s.Bounds().Dy()) - screenHeight*scale) / 2
	for i := range 68 * 68 {
		p := image.Pt(int(float64(6+i%68)*scale), int(top+float64(6+i/68)*scale))
		if e2e.Near(s.At(p.X, p.Y), stateColors()[state], 2) {
			return true
		}
	}
	return false
}

func TestRoomsComeAndGoAsThePlayerWalks(t *testing.T) {
	for name, start := range map[string]func(*testing.T) e2e.App{
		"desktop": func(t *testing.T) e2e.App { return e2e.StartDesktop(t, e2e.Build(t, ".")) },
		"browser": func(t *testing.T) e2e.App { return e2e.StartWasm(t, e2e.BuildWasm(t, ".")) },
	} {
		t.Run(name, func(t *testing.T) {
			app := start(t)
			grass := color.RGBA{0x6f, 0xb3, 0x52, 0xff}
			app.WaitScreen("start", func(s e2e.Screen) bool { return onPlan(s, stream.Live) && s.Count(grass, 0) > 1000 })
			app.KeyDown("ArrowRight")
			app.WaitScreen("left behind", func(s e2e.Screen) bool { return onPlan(s, stream.Lingering) })
			app.KeyUp("ArrowRight")
			app.WaitScreen("let go", func(s e2e.Screen) bool { return onPlan(s, stream.Live) && !onPlan(s, stream.Lingering) })
		})
	}
}

func TestAWalkNeedsNoCover(t *testing.T) {
	app := e2e.StartDesktop(t, e2e.Build(t, "."), "-walk", "25", "-speed", "8")
	assert.Contains(t, app.WaitLine("walked: 2"), " 0 frames covered")
	assert.Zero(t, app.Wait())
}
