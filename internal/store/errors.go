package store

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// maxErrors bounds the errors that a batch or the cache keeps.
const maxErrors = 32

// The errors that package asset exports.
var (
	ErrNotLoaded = errors.New("asset is not loaded")
	ErrTooLarge  = errors.New("asset is too large")
)

var errGoexit = errors.New("the loader called runtime.Goexit")

// calledOff says why a load ended through no fault of its file. It matches
// fs.ErrClosed.
type calledOff string

func (e calledOff) Error() string { return string(e) }
func (calledOff) Unwrap() error   { return fs.ErrClosed }

const (
	errClosed     calledOff = "the asset cache is closed"
	errReleased   calledOff = "the asset scope was released"
	errSuperseded calledOff = "the file changed while it was loading"
)

// Failure is the error of a batch. Its type tells an asset's *fs.PathError from
// one of the game's own, however the two have been wrapped.
type Failure struct{ error }

// Unwrap returns the batch's errors, joined.
func (f *Failure) Unwrap() error { return f.error }

// resolveError is a fault in what a file names, not in opening it.
type resolveError struct{ error }

func (e resolveError) Unwrap() error { return e.error }

// assetError names a file, and the asset that needs it if there is one.
func assetError(op, path, neededBy string, err error) error {
	err = &fs.PathError{Op: op, Path: path, Err: err}
	if neededBy == "" {
		return err
	}
	return fmt.Errorf("%w (needed by %s)", err, neededBy)
}

func probeError(path, neededBy string, err error) error {
	if errors.As(err, new(resolveError)) {
		return assetError("resolve", path, neededBy, err)
	}
	return assetError("open", path, neededBy, err)
}

func cycleError(ring []string) error {
	return assetError("resolve", ring[0], "", fmt.Errorf("dependency cycle: %s -> %s", strings.Join(ring, " -> "), ring[0]))
}
