package transition_test

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
)

var modelOps = flag.Int("model.ops", 20_000, "operations for each run of the model-based test")

func TestRandomGamesMatchThePlainModel(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		require.NoError(t, seed.Value.Set("1"))
	}
	require.NoError(t, flag.Set("rapid.nofailfile", "true")) // the seed is enough to repeat a failure
	perGame := max(1, *modelOps/100)                         // rapid plays 100 games
	for _, mode := range []struct {
		name                string
		workers, requesters int
	}{{"inline", asset.Inline, 0}, {"real workers and many goroutines", 2, 4}} {
		t.Run(mode.name, func(t *testing.T) {
			var ops, succeeded, failed int
			rapid.Check(t, func(rt *rapid.T) {
				s := newSimulation(rt, drawWorld(rt), mode.workers)
				defer s.close()
				s.play(rapid.Uint64().Draw(rt, "operations"), perGame, mode.requesters)
				ops, succeeded, failed = ops+int(s.ops.Load()), succeeded+s.succeeded, failed+s.failed
			})
			t.Logf("%d operations; %d requests succeeded and %d failed", ops, succeeded, failed)
			assert.Positive(t, min(succeeded, failed))
		})
	}
}

func drawWorld(t *rapid.T) *world {
	w := &world{scenes: map[string]data.Scene{}, deps: map[string][]string{}}
	some := func(label string, from []string, most int) []string {
		if len(from) == 0 {
			return nil
		}
		return rapid.SliceOfNDistinct(rapid.SampledFrom(from), 0, min(most, len(from)), rapid.ID).Draw(t, label)
	}
	for i := range rapid.IntRange(1, 10).Draw(t, "assets") {
		path := fmt.Sprint(i, ".x")
		w.deps[path] = some("deps", w.paths, 2)
		w.paths = append(w.paths, path)
	}
	for i := range rapid.IntRange(2, 7).Draw(t, "scenes") {
		s := data.Scene{
			Name: fmt.Sprint("s", i), Type: "level", Assets: some("assets", w.paths, 3), Map: strings.Join(some("map", w.paths, 1), ""),
			With: some("with", w.names, 2), Next: some("next", w.names, 2),
			Persistent: rapid.Bool().Draw(t, "persistent"), Modal: rapid.Bool().Draw(t, "modal"),
		}
		w.scenes[s.Name], w.names = s, append(w.names, s.Name)
	}
	w.fallback = strings.Join(some("fallback", w.names, 1), "")
	w.prefetch = rapid.SampledFrom([]int64{0, 6, 1000}).Draw(t, "prefetch")
	return w
}

// world is a game's declarations, with the plain model of what requests do to
// its stack and its references.
type world struct {
	names, paths []string
	scenes       map[string]data.Scene
	deps         map[string][]string
	fallback     string
	prefetch     int64
}

// stay is a scene on the stack.
type stay struct {
	scene   string
	payload any
	base    bool
}

// wish is a request.
type wish struct {
	kind      data.Kind
	scene     string
	payload   any
	remove    []string
	cancelled bool // or replaced
}

func (w *wish) changesBase() bool { return w.kind == data.Change || w.kind == data.Reload }

func baseOf(stack []stay) stay {
	if len(stack) > 0 && stack[0].base {
		return stack[0]
	}
	return stay{}
}

func has(stack []stay, scene string) bool {
	return slices.ContainsFunc(stack, func(s stay) bool { return s.scene == scene })
}

func without(stack []stay, goes func(stay) bool) (rest []stay) {
	for _, s := range stack {
		if !goes(s) {
			rest = append(rest, s)
		}
	}
	return rest
}

func (w *world) transient(s stay) bool { return s.base || !w.scenes[s.scene].Persistent }

func (w *world) bringWith(stack []stay, scene string) []stay {
	for _, with := range w.scenes[scene].With {
		if !has(stack, with) {
			stack = append(stack, stay{scene: with})
		}
		stack = w.bringWith(stack, with)
	}
	return stack
}

// apply returns the stack after a request that succeeds, and whether it can.
func (w *world) apply(r *wish, stack, origin []stay) (_ []stay, possible bool) {
	base := cmp.Or(baseOf(stack), baseOf(origin))
	target := stay{r.scene, r.payload, r.changesBase()}
	if r.kind == data.Reload {
		target = stay{base.scene, cmp.Or(r.payload, base.payload), true}
	}
	removed := func(s stay) bool {
		return slices.Contains(r.remove, s.scene) || r.kind == data.Remove && s.scene == r.scene
	}
	if target.scene == "" || !r.changesBase() && base.scene != "" && removed(base) {
		return nil, false
	}
	switch stack = without(stack, removed); {
	case r.changesBase():
		stack = without(stack, func(s stay) bool { return w.transient(s) || s.scene == target.scene })
		return w.bringWith(append([]stay{target}, stack...), target.scene), true
	case r.kind == data.Add && !has(stack, r.scene):
		return w.bringWith(append(stack, target), r.scene), true
	}
	return stack, true
}

// recover returns the stack after a request that fails, if recovery works.
func (w *world) recover(r *wish, origin []stay) []stay {
	if r.changesBase() && w.fallback != "" && !slices.ContainsFunc(origin, w.transient) {
		origin, _ = w.apply(&wish{kind: data.Change, scene: w.fallback}, origin, nil)
	}
	return origin
}

// lastResort reports whether a stack can be left when recovery itself fails: the
// fallback, or some of the previous scenes in their order.
func (w *world) lastResort(r *wish, origin, got []stay) bool {
	if r.changesBase() && baseOf(got) == (stay{scene: w.fallback, base: true}) {
		return true
	}
	return slices.Equal(got, without(origin, func(s stay) bool { return !slices.Contains(got, s) }))
}

// needs returns the assets of a scene, with their dependencies.
func (w *world) needs(scene string) (paths []string) {
	todo := append(strings.Fields(w.scenes[scene].Map), w.scenes[scene].Assets...)
	for ; len(todo) > 0; todo = todo[1:] {
		if !slices.Contains(paths, todo[0]) {
			paths, todo = append(paths, todo[0]), append(todo, w.deps[todo[0]]...)
		}
	}
	return paths
}

// holders returns the scenes that hold each asset, sorted.
func (w *world) holders(stack []stay) map[string][]string {
	holders := map[string][]string{}
	for _, s := range stack {
		for _, path := range w.needs(s.scene) {
			holders[path] = append(holders[path], s.scene)
			slices.Sort(holders[path])
		}
	}
	return holders
}

// awake returns the scenes that no modal pauses.
func (w *world) awake(stack []stay) (scenes []string) {
	for _, s := range stack {
		if w.scenes[s.scene].Modal && !s.base {
			scenes = nil
		}
		scenes = append(scenes, s.scene)
	}
	return scenes
}
