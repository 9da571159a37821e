//go:build !js

package main

import (
	"io/fs"

	"github.com/segue/segue/examples/adventure/assets"
)

// openFiles returns the embedded assets, so that the program runs from any directory.
func openFiles() (fs.FS, error) { return assets.FS, nil }
