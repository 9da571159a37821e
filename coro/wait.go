package coro

import (
	"github.com/segue/segue/internal/corolink"
)

// wait says why a task is suspended, and so where the scheduler keeps it.
type wait = corolink.Wait

const (
	waitNone = corolink.WaitNone
	// On the ready list, and looked at in every pass.
	waitStart      = corolink.WaitStart
	waitYield      = corolink.WaitYield
	waitCheckpoint = corolink.WaitCheckpoint
	waitUntil      = corolink.WaitUntil
	waitAwait      = corolink.WaitAwait
	waitGo         = corolink.WaitGo
	// In a timer heap, at no cost per frame.
	waitFrames   = corolink.WaitFrames
	waitTime     = corolink.WaitTime
	waitRealtime = corolink.WaitRealtime
	// On the list of a phase.
	waitFixedUpdate = corolink.WaitFixedUpdate
	waitEndOfFrame  = corolink.WaitEndOfFrame
)

func polled(w wait) bool { return waitStart <= w && w <= waitGo }
func timed(w wait) bool  { return waitFrames <= w && w <= waitRealtime }
