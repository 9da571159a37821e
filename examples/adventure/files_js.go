package main

import (
	"context"
	"io/fs"

	"github.com/segue/segue/asset/pack/remote"
)

// openFiles returns the pack beside the page. The title shows as soon as its own
// files have arrived, and prefetch downloads the town behind it.
func openFiles() (fs.FS, error) {
	return remote.Open(context.Background(), "pack", remote.Options{})
}
