package watch

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/segue/segue"
	"github.com/segue/segue/data"
	"github.com/segue/segue/transition"
)

// manifestFile keeps a game's declarations equal to its manifest's.
type manifestFile struct {
	game      *game
	name      string
	own       transition.Config // what the game declared in Go, once separated
	separated bool
	applied   []data.Scene
	failure   error // of the last try

	// tolerated is what Manager.Validate said before the first save: the game ran with that.
	tolerated []string
	validated bool
}

func newManifestFile(g *game, name string) *manifestFile {
	d := g.link.Declared()
	f := &manifestFile{game: g, name: name, applied: d.Scenes}
	f.own = transition.Config{FS: g.link.FS, Scenes: d.Scenes, Routes: d.Routes, On: d.On, Fade: d.Fade}
	if f.failure = f.separate(); f.failure != nil {
		g.report(f.failure)
	}
	return f
}

// separate takes out of own what the manifest declares, the first time that it loads.
func (f *manifestFile) separate() error {
	if f.separated {
		return nil
	}
	declared, err := segue.Load(f.own.FS, f.name, transition.Config{})
	if err != nil {
		return err
	}
	f.separated = true
	f.own.Scenes = without(f.own.Scenes, declared.Scenes, func(s data.Scene) string { return s.Name })
	f.own.Routes = without(f.own.Routes, declared.Routes, func(r data.Route) [2]string { return [2]string{r.From, r.To} })
	f.own.On = without(f.own.On, declared.On, func(t data.Trigger) [2]string { return [2]string{t.Event, t.If} })
	if !reflect.ValueOf(declared.Fade).IsZero() {
		f.own.Fade = data.Fade{}
	}
	return nil
}

func (f *manifestFile) load() (transition.Config, error) {
	if err := f.separate(); err != nil {
		return transition.Config{}, err
	}
	return segue.Load(f.own.FS, f.name, f.own)
}

// without takes one element out of all for each of some that has its key.
func without[T any, K comparable](all, some []T, key func(T) K) []T {
	left := map[K]int{}
	for _, e := range some {
		left[key(e)]++
	}
	return slices.DeleteFunc(slices.Clone(all), func(e T) bool {
		left[key(e)]--
		return left[key(e)] >= 0
	})
}

// update returns why the game does not follow the manifest, if it does not. With
// "sceneFiles", a file that comes or goes may be a scene.
func (f *manifestFile) update(ctx context.Context, c changes) error {
	stale := f.failure != nil || slices.Contains(c.paths, f.name)
	if !stale && !c.listing {
		return nil
	}
	cfg, err := f.load()
	if f.failure = err; err != nil {
		f.game.report(err)
		return err
	}
	if !stale && slices.EqualFunc(cfg.Scenes, f.applied, func(a, b data.Scene) bool { return a.Name == b.Name && a.Map == b.Map }) {
		return nil
	}
	f.failure = f.apply(ctx, cfg)
	return f.failure
}

// apply also looks for a misspelt type or guard, which would otherwise show only
// when the player got there.
func (f *manifestFile) apply(ctx context.Context, cfg transition.Config) error {
	if !f.validated {
		f.tolerated, f.validated = f.game.validate(ctx), true
	}
	if err := f.game.redefine(ctx, cfg); err != nil {
		return err
	}
	f.applied = cfg.Scenes
	faults := without(f.game.validate(ctx), f.tolerated, strings.TrimSpace)
	if len(faults) == 0 {
		return nil
	}
	err := fmt.Errorf("%s: %s", f.name, strings.Join(faults, "\n"))
	f.game.report(err)
	return err
}
