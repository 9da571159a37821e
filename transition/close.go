package transition

import (
	"errors"
	"time"

	"github.com/segue/segue/internal/seam"
)

const (
	closeFrame     = time.Second / 60 // the dt of the frames that Close pumps
	closePause     = time.Millisecond // real time between them, for a save on a worker
	closeHookLimit = 5 * time.Second  // for an OnExit with no headway
	closeLimit     = 30 * time.Second // for all of them
)

// shutdown is how far closing has got.
type shutdown struct {
	sealed bool
	since  time.Duration // on the manager's clock
	done   bool
}

// Close ends the game. It answers the unfinished tickets with [ErrClosed], runs
// every outstanding OnExit, stops the tasks and disposes of the assets, without
// calling a loader's Finish. It returns the errors of those hooks and loaders.
//
// It pumps frames while an OnExit waits. One that makes no headway for 5 s is
// unwound, as is any that still waits after 30 s in all.
//
// Call it on the game loop, as often as you like. From inside Update, as from a
// quit button, it returns nil at once, and that Update closes the manager before
// it returns.
func (m *Manager) Close() error {
	m.queue.close()
	m.precaches.close()
	if !m.inUse.CompareAndSwap(false, true) {
		return nil
	}
	defer m.inUse.Store(false)
	if m.shutdown.done || m.host.Running() {
		return nil
	}
	return m.close()
}

func (m *Manager) close() error {
	if !m.shutdown.sealed {
		m.shutdown.sealed, m.shutdown.since = true, m.clock.now
		if m.run != nil {
			m.run.watch.armed = false // a running OnExit gets the shorter limit afresh
		}
		m.sweepPrecaches()
		m.dropPrefetches()
		m.cache.Seal()
	}
	for m.Status().Busy {
		if err := m.runFrame(closeFrame, m.playClosing); err != nil {
			return err
		}
		if m.run != nil { // the game is not there to drive these phases
			if err := errors.Join(m.tasks.FixedUpdate(closeFrame), m.tasks.EndFrame()); err != nil {
				return err
			}
			m.pause()
		}
	}
	m.faults = append(m.faults, m.host.Shutdown())
	m.keep.scope.Release()
	if emptied := seam.Of(m).Emptied; emptied != nil {
		emptied()
	}
	m.faults = append(m.faults, m.cache.Close())
	m.shutdown.done = true
	return m.takeFaults()
}

func (m *Manager) playClosing(time.Duration) {
	if m.advance(); m.run != nil {
		m.host.RunTasks() // an OnExit may be waiting for one
	}
}

// pause lets real time pass. That time counts even if the game's clock is a
// test's and stands still, or Close could wait for ever.
func (m *Manager) pause() {
	if sleep := seam.Of(m).Sleep; sleep != nil {
		sleep()
		return
	}
	start := time.Now()
	time.Sleep(closePause)
	if m.host.Now() == m.clock.last {
		m.clock.now += min(time.Since(start), maxClockTick)
	}
}

// timeout is how long a wait with no headway may last now; negative for ever.
func (m *Manager) timeout() time.Duration {
	switch limit := m.cfg.Timeout; {
	case !m.shutdown.sealed:
		return limit
	case m.clock.now-m.shutdown.since >= closeLimit:
		return 0
	case limit < 0:
		return closeHookLimit
	default:
		return min(limit, closeHookLimit)
	}
}
