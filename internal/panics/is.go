package panics

// Is reports whether err itself, and not something that it wraps, was made by [Error].
func Is(err error) bool {
	_, ok := err.(*panicError) //nolint:errorlint // the caller walks the chain
	return ok
}
