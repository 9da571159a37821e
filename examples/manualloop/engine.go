package main

import (
	"fmt"
	"image"
	"io"
	"strings"
	"time"
)

const frameTime = time.Second / 60

// engine stands in for raylib or SDL. It prints its calls, and each frame that
// differs from the one before.
type engine struct {
	out         io.Writer
	vsync       func() // waits for the display
	frame, last string
	quitting    bool
}

type texture struct{ name string }

// openWindow: rl.InitWindow, or sdl.CreateWindowAndRenderer.
func (e *engine) openWindow() { fmt.Fprintln(e.out, "open window") }

// closeWindow: rl.CloseWindow, or window.Destroy.
func (e *engine) closeWindow() { fmt.Fprintln(e.out, "close window") }

// setTitle: rl.SetWindowTitle, or window.SetTitle.
func (e *engine) setTitle(title string) { fmt.Fprintln(e.out, "title:", title) }

// shouldClose: rl.WindowShouldClose, or sdl.PollEvent until there is no event.
func (e *engine) shouldClose() bool { return e.quitting }

func (e *engine) quit() { e.quitting = true }

// frameTime: rl.GetFrameTime, or the time since the last frame.
func (e *engine) frameTime() time.Duration { return frameTime }

// loadTexture: rl.LoadTextureFromImage, or renderer.CreateTexture and Update.
func (e *engine) loadTexture(name string, img image.Image) texture {
	fmt.Fprintln(e.out, "upload", name, img.Bounds().Size())
	return texture{name}
}

// unloadTexture: rl.UnloadTexture, or texture.Destroy.
func (e *engine) unloadTexture(t texture) { fmt.Fprintln(e.out, "free", t.name) }

// beginFrame: rl.BeginDrawing and ClearBackground, or renderer.Clear.
func (e *engine) beginFrame() { e.frame = "" }

// drawTexture: rl.DrawTexture, or renderer.Copy.
func (e *engine) drawTexture(t texture) { e.frame += " " + t.name }

// drawCover: a black rectangle with this opacity, and a bar on it.
func (e *engine) drawCover(opacity, progress float64) {
	e.frame += fmt.Sprintf(" cover %3.0f%% [%-10s]", 100*opacity, strings.Repeat("=", int(10*progress)))
}

// endFrame: rl.EndDrawing, or renderer.Present. Both wait for the display.
func (e *engine) endFrame() {
	if e.frame != e.last {
		fmt.Fprintln(e.out, "   frame:"+e.frame)
	}
	e.last = e.frame
	e.vsync()
}
