package ebitenscene

import (
	"errors"

	"github.com/hajimehoshi/ebiten/v2"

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
	g.button.mayPoll = true
	if _, err := m.Change(first, change...); err != nil {
		return errors.Join(err, m.Close())
	}
	if opts.Title != "" {
		ebiten.SetWindowTitle(opts.Title)
	}
	if ebiten.WindowResizingMode() == ebiten.WindowResizingModeDisabled {
		ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	}
	err := ebiten.RunGameWithOptions(g, &opts.Engine)
	if g.ended {
		return err
	}
	return errors.Join(err, m.Close()) // the engine itself failed
}
