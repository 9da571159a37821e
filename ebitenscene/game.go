package ebitenscene

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/transition"
)

// Game is an ebiten.Game that drives a manager. Pass it to ebiten.RunGame, or
// call its three methods from a game of your own. It belongs to the game loop.
type Game struct {
	manager *transition.Manager
	opts    Options

	clock    clock
	lighting lighting
	cover    *cover

	live  []*handlers.Visit // as last checked
	ended bool
}

// NewGame registers this package's loaders with m and takes over the window's
// close button. Call it before m's first Update, from main or the game loop, and
// ask for the first scene with Manager.Change.
func NewGame(m *transition.Manager, opts Options) *Game {
	if !opts.OwnLoaders {
		RegisterLoaders(m.Assets())
	}
	ebiten.SetWindowClosingHandled(true)

	log, paint := cmp.Or(opts.Logger, slog.Default()), new(painter)
	// With SingleThread the engine calls the driver from whichever thread asks it to.
	if opts.Engine.SingleThread && runtime.GOOS != "js" && !(*seam.Of(m.Tasks())).UseSameThread() {
		log.Warn("segue: the manager ran before NewGame, so its hooks and tasks are not on the engine's thread; set Config.Tasks.SameThread")
	}
	g := &Game{
		manager:  m,
		opts:     opts,
		lighting: lighting{log: log, paint: paint},
		cover:    newCover(opts, m.Kept(), paint, log),
	}
	g.lighting.change(m.Environment())
	events.Subscribe(m.Events(), func(e events.EnvironmentChanged) { g.lighting.change(e.Environment) })
	return g
}

// Update runs one tick of the manager. When the game is over it closes the
// manager, so that OnExit can still use the engine, and returns
// ebiten.Termination or the error that ended it; see [Run].
func (g *Game) Update() error {
	if g.ended {
		return ebiten.Termination
	}
	if err := g.tick(); err != nil {
		g.ended = true
		if err = withoutQuit(errors.Join(err, g.manager.Close())); err != nil {
			return err
		}
		return ebiten.Termination
	}
	return nil
}

func (g *Game) tick() error {
	if g.opts.Width < 0 || g.opts.Height < 0 {
		return fmt.Errorf("segue: the screen cannot be %d by %d; use 0 to follow the window", g.opts.Width, g.opts.Height)
	}
	if ebiten.IsWindowBeingClosed() && !g.opts.OwnClosing {
		return ebiten.Termination
	}
	dt := g.clock.tick()
	if err := g.manager.Update(dt); err != nil {
		return err
	}
	if live := g.manager.Live(); !slices.Equal(live, g.live) {
		clear(g.live)
		g.live = append(g.live[:0], live...)
		g.lighting.stale = true
		for _, v := range live {
			if err := checkMethods(v); err != nil {
				return err
			}
		}
	}
	status := g.status()
	g.lighting.update(g.live, status.Busy)
	g.cover.update(status, dt)
	return nil
}

// status is the manager's, except that the game starts under a full cover:
// there is nothing for it to rise over.
func (g *Game) status() transition.Status {
	s := g.manager.Status()
	if s.Busy && len(g.live) == 0 {
		s.Cover = 1
	}
	return s
}

// Draw draws the scenes, their environment and the cover, and ends the
// manager's frame.
func (g *Game) Draw(screen *ebiten.Image) {
	if g.ended {
		return
	}
	status := g.status()
	if status.Cover < 1 {
		g.drawScenes(screen)
	}
	g.cover.draw(screen, status)
	g.manager.EndFrame()
}

func (g *Game) drawScenes(screen *ebiten.Image) {
	live, base := g.manager.Live(), g.manager.Current()
	if g.lighting.visible() && !ebiten.IsScreenClearedEveryFrame() {
		screen.Clear() // or the last frame would be lit again
	}
	// A quit button in an OnDraw may close the manager, which ends every visit.
	open := func() bool { return len(g.manager.Live()) > 0 }
	for _, v := range live {
		if d, ok := v.Handler.(Drawer); ok && inWorld(v, base) && open() {
			d.OnDraw(v, screen)
		}
	}
	g.lighting.draw(screen, g.manager.Live())
	for _, v := range live {
		if d, ok := v.Handler.(Drawer); ok && !inWorld(v, base) && open() {
			d.OnDraw(v, screen)
		}
		if d, ok := v.Handler.(OverlayDrawer); ok && open() {
			d.OnDrawOverlay(v, screen)
		}
	}
}

// Layout returns the screen's size for a window of the given size; see
// [Options.Width].
func (g *Game) Layout(outsideWidth, outsideHeight int) (width, height int) {
	outsideWidth, outsideHeight = max(1, outsideWidth), max(1, outsideHeight)
	switch width, height = g.opts.Width, g.opts.Height; {
	case width <= 0 && height <= 0:
		return outsideWidth, outsideHeight
	case width <= 0:
		return otherSide(height, outsideWidth, outsideHeight), height
	case height <= 0:
		return width, otherSide(width, outsideHeight, outsideWidth)
	}
	return width, height
}

// otherSide returns the side that goes with fixed in a window whose sides are as a
// to b. A sliver of a window must not ask for more than a GPU can hold.
func otherSide(fixed, a, b int) int {
	const limit = 4096
	return max(1, min((fixed*a+b/2)/b, max(fixed, a, limit)))
}

// withoutQuit returns err without the parts that only say "quit". Ebitengine drops
// any error that matches Termination, and would lose those joined to it.
func withoutQuit(err error) error {
	if !errors.Is(err, ebiten.Termination) && !errors.Is(err, transition.ErrClosed) {
		return err
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return withoutQuit(errors.Unwrap(err))
	}
	var faults []error
	for _, part := range joined.Unwrap() {
		faults = append(faults, withoutQuit(part))
	}
	return errors.Join(faults...)
}

// clock measures ticks: fixed ones, or real time with ebiten.SyncWithFPS.
type clock struct{ last time.Time }

func (c *clock) tick() time.Duration {
	if tps := ebiten.TPS(); tps > 0 {
		c.last = time.Time{}
		// Rounded up, or a wait of one second would last a tick too long.
		return (time.Second-1)/time.Duration(tps) + 1
	}
	last := c.last
	if c.last = time.Now(); last.IsZero() {
		return 0
	}
	return c.last.Sub(last)
}
