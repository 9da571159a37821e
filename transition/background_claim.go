package transition

import (
	"slices"

	"github.com/segue/segue/data"
)

// claim is the scenes that a request of the queue is about to add or remove. It
// says which background requests are in that request's way.
type claim struct {
	req    *request
	scenes map[string]bool
}

func newClaim(req *request, declared *catalog) claim {
	c := claim{req, map[string]bool{req.scene: true}}
	for _, name := range req.remove {
		c.scenes[name] = true
	}
	adds := req.adds
	if req.kind == data.Add {
		adds = append(slices.Clip(adds), addition{scene: req.scene})
	}
	for _, added := range adds {
		for _, s := range declared.withClosure(added.scene) {
			c.scenes[s.Name] = true
		}
	}
	return c
}

// has reports whether a visit's scene is claimed, or that of a world which it is a region of.
func (c claim) has(v *visit) bool {
	return c.scenes[v.Scene.Name] || v.region != nil && c.has(v.region.owner)
}

// overtakes reports whether the request decides the fate of b's scene, and b cannot follow it.
func (c claim) overtakes(b *backgroundRun) bool {
	switch {
	case c.req.kind == data.Close:
		return true
	case b.phase != acting && (b.req.serial > c.req.serial || b.away != nil):
		return false
	}
	return c.req.replacesBase() || c.scenes[b.scene] || b.region != nil && c.has(b.region.owner)
}

// waitsFor reports whether b must end before the request begins.
func (c claim) waitsFor(b *backgroundRun) bool {
	return c.overtakes(b) || b.phase == acting && (c.req.refresh != nil || slices.ContainsFunc(b.moving, c.has))
}
