//go:build !js

package main

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/segue/segue/examples/adventure/assets"
	"github.com/segue/segue/transition"
	"github.com/segue/segue/transition/watch"
)

// openFiles returns the embedded assets, so that the program runs from any
// directory, or those on disk if they are to be watched.
func openFiles(watched bool) (fs.FS, error) {
	if !watched {
		return assets.FS, nil
	}
	if _, err := os.Stat(assetsOnDisk()); err != nil {
		return nil, fmt.Errorf("-watch must start in the root of the repository, or in examples/adventure: %w", err)
	}
	return os.DirFS(assetsOnDisk()), nil
}

func watchFiles(m *transition.Manager) (stop func(), err error) {
	return watch.Start(m, assetsOnDisk(), "scenes.yaml")
}

// assetsOnDisk finds the folder from the root of the repository, or from the game's own.
func assetsOnDisk() string {
	const fromRoot = "examples/adventure/assets"
	if _, err := os.Stat(fromRoot); err == nil {
		return fromRoot
	}
	return "assets"
}
