//go:build e2e

package main

import (
	"image/color"
	"testing"

	"github.com/segue/segue/internal/e2e"
)

func TestSpaceChangesTheScene(t *testing.T) {
	for name, start := range map[string]func(*testing.T) e2e.App{
		"desktop": func(t *testing.T) e2e.App { return e2e.StartDesktop(t, e2e.Build(t, ".")) },
		"browser": func(t *testing.T) e2e.App { return e2e.StartWasm(t, e2e.BuildWasm(t, ".")) },
	} {
		t.Run(name, func(t *testing.T) {
			app := start(t)
			for _, scene := range append(scenes, scenes[0]) {
				sky := scene.Props["sky"].(color.Color)
				app.WaitScreen(scene.Name, func(s e2e.Screen) bool { return e2e.Near(s.Pixel(0.5, 0.5), sky, 0) })
				app.Press("Space")
			}
		})
	}
}
