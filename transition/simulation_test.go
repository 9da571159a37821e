package transition_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing/fstest"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// simulation plays random operations on a manager, and holds what it does
// against the model in world.
type simulation struct {
	*world
	t   *rapid.T
	m   *transition.Manager
	now atomic.Int64
	ops atomic.Int64

	mu        sync.Mutex
	faults    map[string]string // by asset or hook
	wishes    map[uuid.UUID]*wish
	open      []*transition.Ticket
	precaches map[string]bool // scenes that may be held
	values    map[string]int  // finished less disposed

	// These belong to the game loop.
	stack, origin     []stay // now, and to fall back on
	replaced          bool   // the last request left its recovery to this one
	hookFailed        bool
	wayOut            bool // the request has been in Recover or FadeOut
	updated           []string
	stage             data.Stage
	progress          float64
	succeeded, failed int
}

type faultyFS struct {
	fstest.MapFS
	s *simulation
}

func (f faultyFS) Stat(name string) (fs.FileInfo, error) {
	if f.s.fault(name) == "missing" {
		return nil, fmt.Errorf("%w: %w", errBroken, fs.ErrNotExist)
	}
	return f.MapFS.Stat(name)
}

func newSimulation(t *rapid.T, w *world, workers int) *simulation {
	s := &simulation{world: w, t: t, faults: map[string]string{}, wishes: map[uuid.UUID]*wish{},
		precaches: map[string]bool{}, values: map[string]int{}}
	fsys := fstest.MapFS{}
	for path, deps := range w.deps {
		fsys[path] = &fstest.MapFile{Data: []byte(strings.Join(deps, " "))}
	}
	cfg := transition.Config{
		FS: faultyFS{fsys, s}, Fallback: w.fallback, Prefetch: w.prefetch, Timeout: -1,
		Assets: asset.Options{Workers: workers}, Logger: slog.New(slog.DiscardHandler),
	}
	if workers == asset.Inline { // with real workers, simulated time would run out on healthy loads
		cfg.Timeout = 30 * frame
	}
	for _, name := range w.names {
		cfg.Scenes = append(cfg.Scenes, w.scenes[name])
	}
	cfg.Tasks.Now = func() time.Duration { return time.Duration(s.now.Load()) }
	var err error
	s.m, err = transition.New(cfg)
	require.NoError(t, err)
	s.m.Assets().Register(s.loader(), ".x")
	require.NoError(t, s.m.Handlers().Register("level", handlers.Funcs{Enter: s.hook("OnEnter"), Exit: s.hook("OnExit"), Update: s.update}))
	s.subscribe()
	return s
}

func (s *simulation) fault(target string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.faults[target]
}

func (s *simulation) loader() asset.Loader {
	count := func(value any, delta int) {
		s.now.Add(int64(2 * time.Millisecond)) // so that loads spread over frames
		s.values[value.(string)] += delta
		assert.Contains(s.t, []int{0, 1}, s.values[value.(string)], "a value is finished and disposed once")
	}
	return asset.Loader{
		Deps: func(f asset.File) ([]string, error) { return strings.Fields(string(f.Data)), nil },
		Decode: func(_ context.Context, f asset.File) (any, error) {
			switch s.fault(f.Path) {
			case "fails":
				return nil, errBroken
			case "panics":
				panic(errBroken)
			}
			return f.Path, nil
		},
		Finish: func(decoded any, _ *asset.Scope) (any, error) { count(decoded, +1); return decoded, nil },
		Dispose: func(value any) {
			for _, v := range s.m.Live() {
				assert.NotContains(s.t, s.needs(v.Scene.Name), value, "disposed under a live scene")
			}
			count(value, -1)
		},
	}
}

func (s *simulation) hook(name string) handlers.Hook {
	return func(c *handlers.Context) error {
		assert.ElementsMatch(s.t, s.needs(c.Scene.Name), c.Assets.Paths(), "a hook finds its assets")
		switch target := c.Scene.Name + "." + name; s.fault(target) {
		case "fails":
			s.hookFailed = true
			return errBroken
		case "panics":
			s.hookFailed = true
			panic(errBroken)
		case "slow":
			c.WaitFrames(3)
		case "hangs":
			c.WaitUntil(func() bool { return s.fault(target) != "hangs" })
		}
		return nil
	}
}

func (s *simulation) update(v *handlers.Visit, _ time.Duration) error {
	assert.Contains(s.t, s.awake(s.stack), v.Scene.Name, "OnUpdate under a modal")
	s.updated = append(s.updated, v.Scene.Name)
	return nil
}

func (s *simulation) subscribe() {
	bus := s.m.Events()
	var before []stay
	events.Subscribe(bus, func(events.Started) {
		before, s.progress, s.hookFailed, s.wayOut = s.stack, 0, false, false
		if !s.replaced {
			s.origin = s.stack
		}
	})
	events.Subscribe(bus, func(e events.StageEntered) {
		s.stage = e.Stage
		s.wayOut = s.wayOut || e.Stage == data.Recover || e.Stage == data.FadeOut
	})
	events.Subscribe(bus, func(e events.Progressed) {
		assert.GreaterOrEqual(s.t, e.Progress, s.progress)
		assert.Contains(s.t, []data.Stage{s.stage, data.Idle}, e.Stage, "progress in a stage that has not been announced")
		s.progress = e.Progress
	})
	events.Subscribe(bus, func(events.SceneEntered) { s.stack = s.observe() })
	events.Subscribe(bus, func(events.SceneExited) { s.stack = s.observe() })
	events.Subscribe(bus, func(e events.Finished) { s.judge(e, before) })
}

func (s *simulation) observe() (stack []stay) {
	for _, v := range s.m.Live() {
		stack = append(stack, stay{v.Scene.Name, v.Payload, len(stack) == 0 && v.Scene.Name == s.m.Current()})
	}
	return stack
}

// judge holds the end of a request against the model.
func (s *simulation) judge(e events.Finished, before []stay) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.wishes[e.Data.ID]
	if delete(s.wishes, e.Data.ID); w == nil || errors.Is(e.Err, transition.ErrClosed) {
		return // Close
	}
	got := s.observe()
	want, possible := s.apply(w, before, s.origin)
	if s.hookFailed {
		assert.ErrorIs(s.t, e.Err, errBroken)
	}
	if e.Err != nil && possible {
		assert.True(s.t, errors.Is(e.Err, errBroken) || errors.Is(e.Err, transition.ErrTimeout) ||
			w.cancelled && errors.Is(e.Err, transition.ErrCanceled), "%v failed for no reason: %v", w, e.Err)
	}
	s.replaced = e.Data.Cause != nil && !s.wayOut
	if possible && e.Data.Cause == nil {
		s.succeeded++
		assert.Equal(s.t, want, got, "%+v from %v", w, before)
		assert.Equal(s.t, 1.0, e.Data.Progress)
		return
	}
	s.failed++
	assert.Error(s.t, e.Err)
	switch {
	case !possible && e.Data.Cause == nil: // refused before its first stage
		assert.Equal(s.t, before, got)
	case s.replaced:
		assert.True(s.t, w.cancelled, "%+v skipped its recovery, and nothing replaced it", w)
	case strings.Contains(e.Err.Error(), "segue: recover"):
		assert.True(s.t, s.lastResort(w, s.origin, got), "%+v from %v ended in %v: %v", w, s.origin, got, e.Err)
	default:
		assert.Equal(s.t, s.recover(w, s.origin), got, "%+v from %v: %v", w, s.origin, e.Err)
	}
}

// play does n operations on the game loop, or shares them with other goroutines.
func (s *simulation) play(seed uint64, n, requesters int) {
	const rounds = 5
	rng := rand.New(rand.NewPCG(seed, 0))
	for range rounds {
		var wg sync.WaitGroup
		each := (n/rounds + requesters) / (requesters + 1)
		for range requesters {
			rng := rand.New(rand.NewPCG(rng.Uint64(), 0))
			wg.Go(func() {
				for range each {
					s.operate(rng)
					runtime.Gosched()
				}
			})
		}
		for range each {
			if requesters > 0 || rng.IntN(2) == 0 {
				s.ops.Add(1)
				s.tick(1 + rng.IntN(4))
			} else {
				s.operate(rng)
			}
		}
		wg.Wait()
		s.settle()
	}
}

func (s *simulation) tick(frames int) {
	for range frames {
		s.now.Add(int64(frame))
		s.updated = nil
		if err := s.m.Update(frame); err != nil {
			require.ErrorIs(s.t, err, transition.ErrNoScene)
		}
		require.InDelta(s.t, 0.5, s.m.Status().Cover, 0.5)
		runtime.Gosched()
	}
}

// operate does something that is safe from any goroutine.
func (s *simulation) operate(rng *rand.Rand) {
	s.mu.Lock()
	defer s.mu.Unlock()
	scene, payload := oneOf(rng, s.names...), s.ops.Add(1)
	switch n := rng.IntN(20); {
	case n < 11:
		s.request(rng, &wish{
			kind: oneOf(rng, data.Change, data.Change, data.Reload, data.Add, data.Add, data.Remove), scene: scene,
			payload: oneOf[any](rng, nil, payload), remove: oneOf(rng, nil, nil, nil, []string{oneOf(rng, s.names...)}),
		})
	case n < 12 && len(s.open) > 0:
		ticket := s.open[len(s.open)-1-rng.IntN(min(3, len(s.open)))]
		if ticket.Cancel(); s.wishes[ticket.ID()] != nil {
			s.wishes[ticket.ID()].cancelled = true
		}
	case n < 13:
		ticket, err := s.m.Precache(scene)
		assert.NoError(s.t, err)
		s.open, s.precaches[scene] = append(s.open, ticket), true
	case n < 14:
		s.m.DropPrecache(scene)
		delete(s.precaches, scene)
	case n < 15:
		s.faults[oneOf(rng, s.paths...)] = oneOf(rng, "fails", "panics", "missing")
	case n < 18:
		s.faults[scene+oneOf(rng, ".OnEnter", ".OnExit")] = oneOf(rng, "fails", "panics", "slow", "slow", "hangs")
	default:
		clear(s.faults)
	}
}

func (s *simulation) request(rng *rand.Rand, w *wish) {
	policy := oneOf(rng, transition.Queue, transition.Reject, transition.Replace)
	opts := []transition.Option{
		transition.WithPolicy(policy), transition.WithRemove(w.remove...),
		transition.WithLoading(oneOf(rng, transition.AfterUnload, transition.DuringFade, transition.BeforeFade)),
		oneOf(rng, transition.Option{}, transition.WithForce(), transition.WithFade(data.Fade{In: 2 * frame, Out: 2 * frame, MinHold: frame})),
	}
	if w.payload != nil {
		opts = append(opts, transition.WithPayload(w.payload))
	}
	reload := func(_ string, opts ...transition.Option) (*transition.Ticket, error) { return s.m.Reload(opts...) }
	ticket, err := [...]func(string, ...transition.Option) (*transition.Ticket, error){
		data.Change: s.m.Change, data.Reload: reload, data.Add: s.m.Add, data.Remove: s.m.Remove,
	}[w.kind](w.scene, opts...)
	if err != nil || s.wishes[ticket.ID()] != nil {
		return // refused, or joined
	}
	for _, other := range s.open {
		if old := s.wishes[other.ID()]; old != nil && policy == transition.Replace {
			old.cancelled = true
		}
	}
	s.wishes[ticket.ID()], s.open = w, append(s.open, ticket)
}

// settle heals every fault, and checks the state that the manager comes to rest in.
func (s *simulation) settle() {
	s.mu.Lock()
	clear(s.faults)
	s.mu.Unlock()
	unanswered := func(t *transition.Ticket) bool { return !t.Finished() }
	unowned := func(info asset.Info) bool { return info.Refs == 0 }
	deadline := time.Now().Add(time.Minute)
	for s.tick(1); slices.ContainsFunc(s.open, unanswered) || slices.ContainsFunc(s.m.Assets().Resident(), unowned); s.tick(1) {
		require.False(s.t, time.Now().After(deadline), "stalled on %v", s.m.WaitingOn())
	}
	s.open = nil
	assert.Zero(s.t, s.m.Status().Cover)
	assert.False(s.t, s.m.Status().Busy)

	resident := map[string][]string{}
	for _, info := range s.m.Assets().Resident() {
		resident[info.Path] = slices.DeleteFunc(info.Holders, func(holder string) bool {
			if scene, ok := strings.CutPrefix(holder, "precache "); ok {
				assert.True(s.t, s.precaches[scene], "%s still holds %s", holder, info.Path)
			} else if scene, ok := strings.CutPrefix(holder, "prefetch "); ok {
				assert.Positive(s.t, s.prefetch, "%s is held unasked", scene)
			}
			return s.scenes[holder].Name == ""
		})
		if len(resident[info.Path]) == 0 {
			delete(resident, info.Path)
		}
	}
	assert.Equal(s.t, s.holders(s.stack), resident, "the scenes' references")
	s.tick(1)
	assert.Equal(s.t, s.awake(s.stack), s.updated)
}

func (s *simulation) close() {
	s.mu.Lock()
	clear(s.faults)
	s.mu.Unlock()
	assert.NoError(s.t, s.m.Close())
	assert.Empty(s.t, s.m.Live())
	assert.NotContains(s.t, slices.Collect(maps.Values(s.values)), 1, "every value is disposed")
}
