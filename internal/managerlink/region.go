package managerlink

import (
	"image"

	"github.com/segue/segue/handlers"
)

// Region asks for a scene that is streamed in for a visit. It enters in the
// background and leaves with its owner. It is not saved, remembered or recovered,
// and its environment is not layered.
type Region struct {
	Owner   *handlers.Visit
	Scene   string
	Payload any
	Urgency int  // the lowest loads and enters first
	Join    bool // the running request waits for it, if its owner is entering
	Quiet   bool // its failure is not logged
}

// RegionState is where a region is in its life.
type RegionState uint8

// The states.
const (
	RegionLoading RegionState = iota
	RegionLive                // also while a Refresh has it enter again
	RegionLeaving
	RegionGone
)

// RegionHandle follows a [Region]. It belongs to the game loop.
type RegionHandle interface {
	// State returns an error with RegionGone if the region failed to come in, and
	// none if it was called off or has left.
	State() (RegionState, error)
	// Remove calls the region off, or has it exit even if its OnExit fails.
	Remove()
	SetUrgency(urgency int)
}

// Streamer is what the test kit sees of a streamed world.
type Streamer interface {
	MoveFocus(points ...image.Point)
	Busy() bool
}
