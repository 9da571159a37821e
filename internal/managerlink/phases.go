package managerlink

// Background and Refresh go over the bus, as [Fired] does.

// Phase is how far a background Add or a refresh has come.
type Phase uint8

// The phases. One that fails skips to Ended.
const (
	Asked Phase = iota
	Loaded
	Ended
)

// Background is a background Add, such as a region's, as it reaches a phase.
type Background struct {
	ID    uint64 // the same in each of its phases
	Scene string
	Phase Phase
	Err   error // at Ended, what the ticket gets
}

// Refresh is a Refresh or a Redefine as it reaches a phase. One runs at a time.
type Refresh struct {
	Phase  Phase
	Paths  []string // at Asked; none for a Redefine
	Scenes []string // at Ended: those that entered again
	Err    error    // at Ended, what the ticket gets
}
