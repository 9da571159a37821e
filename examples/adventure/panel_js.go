package main

import (
	"errors"

	"github.com/segue/segue/transition"
)

// servePanel keeps the HTTP server out of the browser's download.
func servePanel(*transition.Manager, int) (stop func(), err error) {
	return nil, errors.New("-tracker needs the desktop build: a page cannot listen on a port")
}
