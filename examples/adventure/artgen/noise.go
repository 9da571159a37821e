package main

import "math"

// period is the size in pixels at which ground textures repeat: two tiles.
const period = 32

// random returns a number from 0 to 1 that depends only on its arguments.
func random(x, y, seed int) float64 {
	h := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca77 ^ uint32(seed+1)*0xc2b2ae3d
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return float64((h^h>>15)&0xffff) / 0x10000
}

func pick(n, x, y, seed int) int { return int(random(x, y, seed) * float64(n)) }

func wrap(i, n int) int { return (i%n + n) % n }

func smooth(t float64) float64 { return t * t * (3 - 2*t) }

// blend interpolates smoothly between the four corners of a square.
func blend(topLeft, topRight, bottomLeft, bottomRight, u, v float64) float64 {
	u, v = smooth(u), smooth(v)
	return (topLeft*(1-u)+topRight*u)*(1-v) + (bottomLeft*(1-u)+bottomRight*u)*v
}

// noise goes from 0 to 1 in bumps of w by h pixels, and repeats with period.
func noise(x, y, w, h, seed int) float64 {
	x, y = wrap(x, period), wrap(y, period)
	at := func(i, j int) float64 { return random((x/w+i)%(period/w), (y/h+j)%(period/h), seed) }
	return blend(at(0, 0), at(1, 0), at(0, 1), at(1, 1), float64(x%w)/float64(w), float64(y%h)/float64(h))
}

// stone says which of an irregular paving of stones, about w by h, a pixel is in.
func stone(x, y, w, h int) (id int) {
	x, y = wrap(x, period), wrap(y, period)
	nearest := math.Inf(1)
	for n := range 9 {
		i, j := x/w+n%3-1, y/h+n/3-1
		wi, wj := wrap(i, period/w), wrap(j, period/h)
		d := math.Hypot(float64(x)/float64(w)-float64(i)-0.1-0.8*random(wi, wj, 1),
			float64(y)/float64(h)-float64(j)-0.1-0.8*random(wi, wj, 2))
		if d < nearest {
			nearest, id = d, wi*period+wj
		}
	}
	return id
}

// relief lights that paving: -2 in the cracks, up to 1 on the edges that face the light.
func relief(x, y, w, h int) int {
	other := func(dx, dy int) bool { return stone(x+dx, y+dy, w, h) != stone(x, y, w, h) }
	switch {
	case other(1, 0) || other(0, 1):
		return -2
	case other(0, -1):
		return 1
	case w*h > 64 && (other(2, 0) || other(3, 1) || other(0, 3)):
		return -1
	}
	return 0
}

// dither returns an ordered threshold from 0 to 1.
func dither(x, y int) float64 {
	return float64([16]int{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5}[y&3*4+x&3]) / 16
}
