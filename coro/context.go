package coro

import "context"

type taskContext struct {
	context.Context
	cancel context.CancelFunc
}

func newTaskContext() *taskContext {
	ctx, cancel := context.WithCancel(context.Background())
	return &taskContext{ctx, cancel}
}
