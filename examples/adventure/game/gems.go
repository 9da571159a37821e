package game

import (
	"fmt"

	"github.com/segue/segue/asset/tiled"
)

// AllGems is how many gems the maps hold.
const AllGems = 5

// gem names one by its map and its object ID.
type gem struct {
	path string
	id   int
}

// Gems returns how many have been found.
func (g *Game) Gems() int { return len(g.found) }

// Taken reports whether o is a gem that has been found. The map cannot record
// that: like every cached asset, it is shared and read-only.
func (l *Level) Taken(o *tiled.Object) bool { return l.found[gem{l.Map.Path, o.ID}] }

func (l *Level) take(o *tiled.Object) {
	l.found[gem{l.Map.Path, o.ID}] = true
	if left := AllGems - l.Gems(); left > 0 {
		l.say(fmt.Sprintf("A gem! %d to go.", left))
	} else {
		l.say("That is all of them. Millbrook will shine tonight!")
	}
}
