//go:build e2e

package main

import (
	"fmt"
	"image/color"
	"testing"
	"time"

	"github.com/segue/segue/ebitenscene"
	"github.com/segue/segue/internal/e2e"
)

func TestEveryStyleIsUnderWayAtEachQuarter(t *testing.T) {
	args := []string{"-stop", "-length=400ms"}
	for name, start := range map[string]func(*testing.T) e2e.App{
		"desktop": func(t *testing.T) e2e.App { return e2e.StartDesktop(t, e2e.Build(t, "."), args...) },
		"browser": func(t *testing.T) e2e.App { return e2e.StartWasm(t, e2e.BuildWasm(t, "."), args...) },
	} {
		t.Run(name, func(t *testing.T) {
			app := start(t)
			app.Resize(width, height)
			from, to := day(), night()
			for i, fade := range fades(time.Second) {
				before := app.WaitScreen("at rest", func(s e2e.Screen) bool {
					return s.Bounds().Dy() == height && e2e.Near(s.Pixel(0.5, 0.02), from.sky, 0)
				})
				app.Press("Space")
				for quarter := 1; quarter <= 3; quarter++ {
					app.WaitLine(fmt.Sprintf("at %d/4", quarter))
					app.WaitScreen("a change", func(s e2e.Screen) bool { return differs(s, before) })
					var last e2e.Screen
					before = app.WaitScreen(fmt.Sprintf("%02d %s %d", i, describe(fade), quarter), func(s e2e.Screen) bool {
						still := last.Image != nil && !differs(s, last)
						last = s
						return still && (fade.Blend == 0 || e2e.Near(s.Pixel(0.99, 0.99), color.RGBA{0x10, 0x14, 0x24, 0xff}, 0))
					})
					if fade.Style == ebitenscene.StyleIris && quarter != 2 {
						aim := map[int]*landscape{1: from, 3: to}[quarter]
						if got := before.At(aim.lightAt.X, aim.lightAt.Y); !e2e.Near(got, aim.light, 0) {
							t.Errorf("%s at %d/4: the focus is %v", describe(fade), quarter, got)
						}
					}
					app.Press("Enter")
				}
				app.WaitLine("at 0/4")
				from, to = to, from
			}
		})
	}
}

// differs compares the skies, where nothing moves but a transition.
func differs(a, b e2e.Screen) bool {
	for y := 0.0; y < 0.45; y += 0.01 {
		for x := 0.0; x < 1; x += 0.01 {
			if a.Pixel(x, y) != b.Pixel(x, y) {
				return true
			}
		}
	}
	return false
}
