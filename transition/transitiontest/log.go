package transitiontest

import (
	"context"
	"errors"
	"log/slog"
)

// logTap counts what the manager logs as an error among the row's failures. That
// catches those that reach no ticket: a task that nobody awaits, a subscriber's
// panic. It passes everything on to the game's own logger, if there is one.
type logTap struct {
	slog.Handler
	failures *failureLog
}

func newLogTap(failures *failureLog, own *slog.Logger) logTap {
	if own == nil {
		return logTap{slog.DiscardHandler, failures}
	}
	return logTap{own.Handler(), failures}
}

func (logTap) Enabled(context.Context, slog.Level) bool { return true }

func (l logTap) WithAttrs(attrs []slog.Attr) slog.Handler {
	return logTap{l.Handler.WithAttrs(attrs), l.failures}
}

func (l logTap) WithGroup(name string) slog.Handler {
	return logTap{l.Handler.WithGroup(name), l.failures}
}

func (l logTap) Handle(ctx context.Context, r slog.Record) error {
	if r.Level >= slog.LevelError {
		err := errors.New(r.Message)
		r.Attrs(func(a slog.Attr) bool {
			if cause, ok := a.Value.Any().(error); ok {
				err = cause
			}
			return true
		})
		l.failures.note(err)
	}
	if !l.Handler.Enabled(ctx, r.Level) {
		return nil
	}
	return l.Handler.Handle(ctx, r)
}
