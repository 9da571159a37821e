package main

import (
	"context"
	"errors"
	"io/fs"

	"github.com/segue/segue/asset/pack/remote"
	"github.com/segue/segue/transition"
)

// openFiles returns the pack beside the page. The title shows as soon as its own
// files have arrived, and prefetch downloads the town behind it.
func openFiles(bool) (fs.FS, error) {
	return remote.Open(context.Background(), "pack", remote.Options{})
}

// watchFiles keeps the watcher out of the browser's download.
func watchFiles(*transition.Manager) (stop func(), err error) {
	return nil, errors.New("-watch needs the desktop build: a page has no files to watch")
}
