package coro

import "log/slog"

// failureLog reports what nobody else will hear of. Any goroutine may use it.
type failureLog struct{ custom *slog.Logger }

func (l failureLog) logger() *slog.Logger {
	if l.custom != nil {
		return l.custom
	}
	return slog.Default()
}

func (l failureLog) failure(task, group string, err error) {
	if group == "" {
		l.logger().Error("coro: task failed", "task", task, "err", err)
		return
	}
	l.logger().Error("coro: task failed", "task", task, "group", group, "err", err)
}
