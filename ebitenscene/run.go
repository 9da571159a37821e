package ebitenscene

import (
	"bytes"
	"cmp"
	"errors"
	"log/slog"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/transition"
)

// Run opens a window, changes to the scene first with the options given, and
// plays until the game ends. Call it once, from main. The window is made
// resizable; ebiten.SetWindowSizeLimits can pin its size.
//
// It returns nil when the window is closed, when the game calls Manager.Close,
// and when an OnUpdate returns ebiten.Termination. Otherwise it returns what
// ended the game; an OnExit that fails on the way out is such an error. The
// manager is closed either way.
func Run(m *transition.Manager, first string, opts Options, change ...transition.Option) error {
	g := NewGame(m, opts)
	if _, err := m.Change(first, change...); err != nil {
		return errors.Join(err, m.Close())
	}
	if opts.Title != "" {
		ebiten.SetWindowTitle(opts.Title)
	}
	if ebiten.WindowResizingMode() == ebiten.WindowResizingModeDisabled {
		ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	}
	if opts.Engine.SingleThread && runtime.GOOS != "js" {
		warnIfOffThread(m, cmp.Or(opts.Logger, slog.Default()))
	}
	err := ebiten.RunGameWithOptions(g, &opts.Engine)
	if g.ended {
		return err
	}
	return errors.Join(err, m.Close()) // the engine itself failed
}

// warnIfOffThread logs if coroutines do not run on the locked main thread. With
// SingleThread the engine calls the driver from whichever thread asks it to.
func warnIfOffThread(m *transition.Manager, log *slog.Logger) {
	m.Tasks().Start("check the thread", func(*coro.Co) error {
		stack := make([]byte, 160)
		header, _, _ := bytes.Cut(stack[:runtime.Stack(stack, false)], []byte("\n"))
		if !bytes.Contains(header, []byte("locked to thread")) {
			log.Warn("segue: with SingleThread, set Config.Tasks.SameThread; without it, hooks and tasks must not read pixels or change the window")
		}
		return nil
	})
}
