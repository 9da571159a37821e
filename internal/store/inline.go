package store

import "github.com/segue/segue/internal/panics"

// Inline as the number of workers runs every job on the game loop, for tests.
const Inline = -1

// Gate is asked before each Probe and Decode of an inline cache. It may fail or
// panic in the loader's stead, or hold the job back until the next frame.
type Gate func(path string, phase Phase) (hold bool, err error)

// inlineRunner takes the place of a pool's goroutines.
type inlineRunner struct {
	pool *pool
	gate Gate
	held []*job
}

// runOne runs a job, and reports whether there was one. Reading a file and
// decoding it are one step.
func (r *inlineRunner) runOne(p Priority) (ran bool) {
	for j, ctx := r.pool.take(p); j != nil; j, ctx = r.pool.take(p) {
		if j.phase == Read || r.admit(j) {
			r.pool.execute(ctx, j)
		}
		if ran = true; j.phase != Read {
			break
		}
	}
	return ran
}

// admit asks the gate, and deals with a job that it holds or fails.
func (r *inlineRunner) admit(j *job) bool {
	gate := r.gate
	if gate == nil {
		return true
	}
	hold, err, start := false, errGoexit, r.pool.observers.now()
	defer func() {
		if hold && !j.over {
			j.cancelContext()
			r.held = append(r.held, j)
		} else if err != nil {
			r.pool.conclude(j, start, err)
		}
	}()
	r.pool.mu.unlocked(func() {
		err = panics.Catch(func() (err error) {
			hold, err = gate(j.path, j.phase)
			return err
		})
	})
	return !hold && err == nil
}

// retryHeld queues the jobs that the gate held back.
func (r *inlineRunner) retryHeld() {
	for _, j := range r.held {
		r.pool.requeue(j)
	}
	r.held = nil
}
