package stream

import (
	"cmp"
	"fmt"
	"time"
)

// maxDistance keeps sums of coordinates and distances within an int32.
const maxDistance = 1 << 29

// Options say how far from a focus regions come and go. A distance is the
// straight line, in pixels, to the nearest pixel of a region. It is a plain value.
type Options struct {
	// LoadWithin is how near a region must be to load. Make it the distance to a
	// corner of the screen, plus how far the player gets while a region loads.
	LoadWithin int
	// UnloadBeyond is how far a region must be to leave. The default is 1.5
	// times LoadWithin.
	UnloadBeyond int
	// Linger is how long a region stays once it is that far. The default is 2 s;
	// negative means not at all.
	Linger time.Duration
}

func (o Options) withDefaults() (Options, error) {
	if o.LoadWithin < 0 || o.LoadWithin > maxDistance {
		return o, fmt.Errorf("LoadWithin is %d, but must be from 0 to %d", o.LoadWithin, maxDistance)
	}
	o.UnloadBeyond = cmp.Or(o.UnloadBeyond, o.LoadWithin+o.LoadWithin/2)
	if o.UnloadBeyond < o.LoadWithin {
		return o, fmt.Errorf("UnloadBeyond is %d, less than LoadWithin, %d: regions would leave as they came", o.UnloadBeyond, o.LoadWithin)
	}
	o.Linger = max(cmp.Or(o.Linger, 2*time.Second), 0)
	return o, nil
}
