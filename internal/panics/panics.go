// Package panics turns a panic in a game's code into an error.
package panics

import (
	"errors"
	"fmt"
	"runtime/debug"
)

type panicError struct {
	text  string
	cause error // the panic's value, if that was an error
}

func (e *panicError) Error() string { return e.text }
func (e *panicError) Unwrap() error { return e.cause }

// Error describes a recovered value, with the current stack. Call it from the
// deferred function that recovered, while the panicking frames still stand.
func Error(recovered any) error {
	cause, _ := recovered.(error)
	return &panicError{fmt.Sprintf("panic: %v\n\n%s", recovered, debug.Stack()), SafeError(cause)}
}

// SafeError returns err, or a stand-in if merely looking through it panics, as it
// does with a nil *fs.PathError that was returned as an error.
func SafeError(err error) (safe error) {
	if err == nil {
		return nil
	}
	defer func() {
		if recover() != nil {
			safe = fmt.Errorf("an error of type %T is or wraps a nil pointer; return a plain nil for success", err)
		}
	}()
	_ = errors.Is(err, new(panicError)) // matches nothing, so it walks the whole chain
	return err
}

// Catch returns the [SafeError] error of f, or its panic as an error.
func Catch(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = Error(r)
		}
	}()
	return SafeError(f())
}

// Run calls f and returns its panic, if any, as an error.
func Run(f func()) error {
	return Catch(func() error { f(); return nil })
}
