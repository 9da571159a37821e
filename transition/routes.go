package transition

import (
	"cmp"
	"errors"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/chart"
)

const anyScene = "*"

type ends struct{ from, to string }

// routes finds the fade for a change. It does not change once made.
type routes map[ends]data.Fade

func newRoutes(declared []data.Route, otherwise data.Fade, known func(scene string) error, f *faults) routes {
	r := routes{}
	for _, route := range declared {
		key := ends{cmp.Or(route.From, anyScene), cmp.Or(route.To, anyScene)}
		fault := func(err error) { f.add(err, "route from %q to %q", key.from, key.to) }
		for _, name := range []string{key.from, key.to} {
			if name != anyScene {
				fault(known(name))
			}
		}
		if _, taken := r[key]; taken {
			fault(errors.New("duplicate route"))
		}
		fault(chart.CheckFade(route.Fade))
		r[key] = route.Fade
	}
	if _, ok := r[ends{anyScene, anyScene}]; !ok {
		r[ends{anyScene, anyScene}] = otherwise
	}
	return r
}

func (r routes) fade(from, to string) data.Fade {
	for _, key := range [...]ends{{from, to}, {anyScene, to}, {from, anyScene}} {
		if fade, ok := r[key]; ok {
			return fade
		}
	}
	return r[ends{anyScene, anyScene}]
}
