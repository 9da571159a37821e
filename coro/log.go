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

// exitsIn calls f on a goroutine of its own, and reports whether it called
// runtime.Goexit, as a logger does that fails a test. The caller can so finish its
// work first. A panic is passed on.
func exitsIn(f func()) bool {
	returned, panicked := false, make(chan any)
	go func() {
		defer func() { panicked <- recover() }()
		f()
		returned = true
	}()
	if p := <-panicked; p != nil {
		panic(p)
	}
	return !returned
}
