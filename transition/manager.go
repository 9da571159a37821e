package transition

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/internal/bus"
	"github.com/segue/segue/internal/corolink"
	"github.com/segue/segue/internal/handlerlink"
	"github.com/segue/segue/internal/managerlink"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/internal/store"
)

type port = seam.Port[managerlink.Manager]

// Manager owns a game's scenes, assets and tasks. Each method says whether it
// is safe from any goroutine or is for the game loop.
type Manager struct {
	port
	cfg      Config
	routes   routes
	catalog  catalog
	registry handlers.Registry
	bus      events.Bus
	assets   *asset.Cache
	cache    *store.Cache // the inside of assets
	tasks    *coro.Scheduler
	host     corolink.Scheduler[coro.Co, coro.Group] // the inside of tasks

	queue     queue
	precaches precaches
	serial    atomic.Uint64
	inUse     atomic.Bool // Update or Close is running

	// The rest belongs to the game loop.
	machine     machine
	run         *run    // the running request
	legacy      *legacy // what a replaced one left for the next
	steps       []Step
	stack       stack
	live        []*handlers.Visit
	lastOrder   int
	environment data.Environment
	cover       cover
	keep        keep
	prefetch    prefetch
	clock       clock
	shutdown    shutdown

	frame               uint64
	assetSteps          int     // in this frame
	faults              []error // for this Update to return
	retired, busyLogged uint64
}

// New returns a manager with no scene live. It reports every fault in cfg, not
// just the first. Files are not looked at until they are needed.
func New(cfg Config) (*Manager, error) {
	m := &Manager{cfg: cfg.settled(), machine: newMachine()}
	var f faults
	m.catalog.add(cfg.Scenes, &f)
	m.routes = newRoutes(&cfg, &m.catalog, &f)
	if cfg.check(&m.catalog, &f); len(f) > 0 {
		return nil, f.err()
	}
	m.assets = asset.New(cfg.FS, cfg.Assets)
	m.cache = *seam.Of(m.assets)
	m.cache.Adopt(m.logger("segue: asset loader panicked"))
	bindEnvironments(m.cache, cfg.Scenes)
	m.keep.scope = m.assets.NewScope("Config.Keep")
	m.tasks = coro.New(m.cfg.Tasks)
	m.host = *seam.Of(m.tasks)
	m.host.Adopt()
	m.cover.report = m.logger("segue: Fade.Ease panicked")
	link := seam.Of(m)
	link.Scenes, link.Precaching, link.Cancel = m.catalog.all, m.precaching, m.queue.cancelOldest
	return m, nil
}

// Handlers returns the registry of handlers. It is safe from any goroutine.
func (m *Manager) Handlers() *handlers.Registry { return &m.registry }

// Assets returns the cache, which the manager updates and closes. Register
// loaders with it before the first Update. It is safe from any goroutine.
func (m *Manager) Assets() *asset.Cache { return m.assets }

// Events returns the bus to subscribe to. It is safe from any goroutine.
func (m *Manager) Events() *events.Bus { return &m.bus }

// Tasks returns the scheduler, which the manager updates and closes. Tasks
// started on it outlive scenes. It is safe from any goroutine.
func (m *Manager) Tasks() *coro.Scheduler { return m.tasks }

func (m *Manager) table() *handlerlink.Registry[handlers.Handler, handlers.Hook] {
	return seam.Of(&m.registry)
}

// Define declares more scenes, by the rules of [New]: all of them, or with any
// fault none. They may name each other and earlier scenes. Call it on the game loop.
func (m *Manager) Define(scenes ...data.Scene) error {
	if err := m.catalog.define(scenes); err != nil {
		return err
	}
	bindEnvironments(m.cache, scenes)
	return nil
}

// Validate reports every scene type that has no handler, every handler that is
// registered under the name of a scene which lacks its Type, and every
// OnMapLoaded hook for an unknown scene. Call it on the game loop, after registering.
func (m *Manager) Validate() error {
	var f faults
	seen := map[data.SceneType]bool{}
	for _, s := range m.catalog.all() {
		if !seen[s.Type] {
			seen[s.Type] = true
			f.add(m.handled(s, len(f) < maxHints), "scene %q", s.Name)
		}
	}
	for _, s := range m.catalog.all() {
		if _, ok := m.table().Types.Get(data.SceneType(s.Name)); ok && s.Type == "" && !seen[data.SceneType(s.Name)] {
			f.add(fmt.Errorf("it has no Type, so the handler registered for type %q never runs", s.Name), "scene %q", s.Name)
		}
	}
	for _, name := range m.table().MapHooks.Keys() {
		f.add(m.catalog.known(name, &f), "OnMapLoaded")
	}
	return f.err()
}

// Update runs one frame: the transition and its assets, OnUpdate of the live
// scenes, the tasks, and pre-caching. dt is the unscaled time since the last
// call. Its caller is the game loop. When idle or only fading, it allocates nothing.
//
// It returns misuse (a re-entrant call, or [ErrClosed] after Close), a failure
// that left no scene ([ErrNoScene], with the cause), and the errors of OnUpdate,
// except [ErrBusy], which it logs. Other failures go to the ticket and the log.
func (m *Manager) Update(dt time.Duration) error {
	if !m.inUse.CompareAndSwap(false, true) {
		return errors.New("segue: Update was called from inside Update, or from two goroutines at once")
	}
	defer m.inUse.Store(false)
	if m.shutdown.done {
		return fmt.Errorf("segue: update: %w", ErrClosed)
	}
	if !m.queue.isClosed() {
		if err := m.runFrame(max(0, dt), m.play); err != nil {
			return err
		}
	}
	if m.queue.isClosed() {
		return m.close()
	}
	return m.takeFaults()
}

// EndFrame marks the end of a drawn frame. It is optional: with it, the budget
// is per drawn frame and not per Update, and WaitEndOfFrame resumes here. Call
// it on the game loop, after drawing.
func (m *Manager) EndFrame() {
	if m.shutdown.done {
		return
	}
	if err := m.tasks.EndFrame(); err != nil {
		m.faults = append(m.faults, err) // misuse, for the next Update to return
	}
}

func (m *Manager) runFrame(dt time.Duration, work func(dt time.Duration)) error {
	if err := m.host.Begin(dt); err != nil {
		return err
	}
	defer m.host.End()
	m.frame++
	m.assetSteps = 0
	m.clock.tick(m.host.Now())
	m.cover.frame(dt)
	m.cache.Frame()
	work(dt)
	return nil
}

// play spends the frame's budget in the order of urgency.
func (m *Manager) play(dt time.Duration) {
	m.updateKeep()
	m.queue.expire()
	m.advance()
	for m.stepAssets() {
		continue
	}
	m.updateScenes(dt)
	m.host.RunTasks()
	m.updatePrecaches()
}

// stepAssets takes one step of the cache's foreground work, if there is any and
// the frame has room for it. The first of a frame always fits.
func (m *Manager) stepAssets() bool {
	if !m.hasRoom(m.assetSteps) || !m.cache.Step() {
		return false
	}
	m.assetSteps++
	return true
}

// stepSpare disposes of something that a pre-cache left, if the budget allows.
func (m *Manager) stepSpare() bool {
	m.assetSteps++
	return m.hasRoom(m.assetSteps) && m.cache.StepBackground()
}

// hasRoom reports whether work that has taken so many steps may take another.
// Nothing more is loaded once Close has been called.
func (m *Manager) hasRoom(steps int) bool {
	if m.queue.isClosed() {
		return m.shutdown.sealed
	}
	return steps == 0 || steps < store.MaxSteps && m.host.Remaining() > 0
}

func (m *Manager) takeFaults() error {
	err := errors.Join(m.faults...)
	m.faults = nil
	return err
}

// logger returns a function that logs errors under a message.
func (m *Manager) logger(message string) func(error) {
	return func(err error) { m.cfg.Logger.Error(message, "err", err) }
}

func publish[E events.Event](m *Manager, event E) {
	bus.Publish(seam.Of(&m.bus), event, func(err error) { m.cfg.Logger.Error("segue: subscriber panicked", "err", err) })
}
