package ebitenscene

import "math"

// wipe adds the part of b that a slanted edge has swept, from the left or else
// from the right.
func (p *painter) wipe(b box, amount float32, solid tint, fromRight bool) {
	soft, slant := b.w/24, b.w/12
	reach := (b.w + soft + slant) * amount
	side, direction, top, bottom := b.x, float32(1), reach, reach-slant
	if fromRight {
		side, direction, top, bottom = b.x+b.w, -1, bottom, top
	}
	column := func(top, bottom float32, t tint) {
		p.point(side+direction*top, b.y, t)
		p.point(side+direction*bottom, b.y+b.h, t)
	}
	column(-soft-slant, -soft-slant, solid)
	column(top-soft, bottom-soft, solid)
	column(top, bottom, tint{})
	p.join(3)
}

// iris adds the part of b that is outside a circle which closes on centre.
func (p *painter) iris(b box, amount float32, solid tint, centre focus) {
	corner := float32(math.Hypot(float64(b.w*max(centre.x, 1-centre.x)), float64(b.h*max(centre.y, 1-centre.y))))
	soft := max(1, corner/48)
	edge := (corner + soft) * (1 - amount)
	x, y := b.x+b.w*centre.x, b.y+b.h*centre.y
	p.ring(x, y, max(0, edge-soft), edge, solid.faded(1-min(1, edge/soft)), solid)
	p.ring(x, y, edge, corner+2*soft, solid, solid)
}
