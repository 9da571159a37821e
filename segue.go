package segue

import (
	"cmp"
	"io/fs"
	"reflect"
	"slices"

	"github.com/segue/segue/asset/tiled"
	"github.com/segue/segue/data/manifest"
	"github.com/segue/segue/transition"
)

// Load returns cfg with fsys as its file system, and with what the manifest
// called name declares. The scenes, routes and triggers that cfg already has
// follow the manifest's. Its Fade and History stay unless the manifest sets its own.
//
// The errors are those of [manifest.Load]. Load is safe on any goroutine.
func Load(fsys fs.FS, name string, cfg transition.Config) (transition.Config, error) {
	m, err := manifest.Load(fsys, name)
	if err != nil {
		return transition.Config{}, err
	}
	cfg.FS = fsys
	cfg.Scenes = slices.Concat(m.Scenes, cfg.Scenes)
	cfg.Routes = slices.Concat(m.Routes, cfg.Routes)
	cfg.On = slices.Concat(m.On, cfg.On)
	cfg.History = cmp.Or(m.History, cfg.History)
	if !reflect.ValueOf(m.Fade).IsZero() { // its Ease keeps a Fade from being compared
		cfg.Fade = m.Fade
	}
	return cfg, nil
}

// Open makes a manager of what [Load] returns, and teaches it to load Tiled's
// maps and worlds. No scene is live until the first Change or Restore. Open is
// safe on any goroutine.
func Open(fsys fs.FS, name string, cfg transition.Config) (*transition.Manager, error) {
	cfg, err := Load(fsys, name, cfg)
	if err != nil {
		return nil, err
	}
	m, err := transition.New(cfg)
	if err != nil {
		return nil, err
	}
	tiled.Register(m.Assets())
	tiled.RegisterWorlds(m.Assets())
	return m, nil
}
