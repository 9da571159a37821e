package main

import (
	"image"
	"image/draw"
	"math"
	"strings"
)

// canvas is a picture with the few brushes that pixel art needs.
type canvas struct{ *image.NRGBA }

func newCanvas(w, h int) canvas { return canvas{image.NewNRGBA(image.Rect(0, 0, w, h))} }

func (c canvas) size() (w, h int) { return c.Rect.Dx(), c.Rect.Dy() }

func (c canvas) solid(x, y int) bool { return c.NRGBAAt(x, y).A == 0xff }

func (c canvas) rect(x, y, w, h int, p paint) {
	draw.Draw(c, image.Rect(x, y, x+w, y+h), image.NewUniform(p), image.Point{}, draw.Over)
}

func (c canvas) dot(x, y int, p paint) {
	if p.A > 0 {
		c.rect(x, y, 1, 1, p)
	}
}

// fill paints each pixel of a rectangle with f, which counts from its corner.
func (c canvas) fill(x, y, w, h int, f func(x, y int) paint) {
	for i := range w * h {
		c.dot(x+i%w, y+i/w, f(i%w, i/w))
	}
}

// oval paints an ellipse with f, whose u and v go from -1 to 1 across it.
func (c canvas) oval(cx, cy, rx, ry int, f func(u, v float64) paint) {
	c.fill(cx-rx, cy-ry, 2*rx, 2*ry, func(x, y int) paint {
		u, v := (float64(x-rx)+0.5)/float64(rx), (float64(y-ry)+0.5)/float64(ry)
		if math.Hypot(u, v) > 1 {
			return paint{}
		}
		return f(u, v)
	})
}

func flat(p paint) func(u, v float64) paint { return func(_, _ float64) paint { return p } }

// ball shades an oval as a sphere.
func ball(r ramp) func(u, v float64) paint {
	return func(u, v float64) paint { return r.at(0.95 - 0.5*math.Hypot(u+0.35, v+0.55)) }
}

// box is a rectangle with a lit top and left, and a shaded bottom and right.
func (c canvas) box(x, y, w, h int, r ramp, shade int) {
	c.rect(x, y, w, h, r.shade(shade-1))
	c.rect(x, y, w-1, h-1, r.shade(shade+1))
	c.rect(x+1, y+1, w-2, h-2, r.shade(shade))
}

func (c canvas) stamp(x, y int, from canvas) {
	draw.Draw(c, from.Rect.Add(image.Pt(x, y)), from, image.Point{}, draw.Over)
}

func (c canvas) crop(x, y, w, h int) canvas {
	out := newCanvas(w, h)
	out.stamp(-x, -y, c)
	return out
}

// sketch paints rows of letters, separated by white space, in the legend's colours.
func (c canvas) sketch(x, y int, legend map[rune]paint, rows string) {
	for j, row := range strings.Fields(rows) {
		for i, letter := range row {
			c.dot(x+i, y+j, legend[letter])
		}
	}
}

// outlined returns c with a line around it, in a dark shade of what it borders.
func (c canvas) outlined() canvas {
	w, h := c.size()
	out := c.crop(0, 0, w, h)
	out.fill(0, 0, w, h, func(x, y int) paint {
		for _, d := range []image.Point{{0, -1}, {-1, 0}, {1, 0}, {0, 1}} {
			if p := c.NRGBAAt(x+d.X, y+d.Y); p.A == 0xff && !c.solid(x, y) {
				return paint{R: ink.R + p.R/6, G: ink.G + p.G/7, B: ink.B + p.B/8, A: 0xff}
			}
		}
		return paint{}
	})
	return out
}

// standing returns c outlined, over a shadow at the middle of its bottom edge.
func (c canvas) standing(rx, ry int) canvas {
	w, h := c.size()
	out := newCanvas(w, h)
	out.oval(w/2, h-ry, rx, ry, flat(shadow))
	out.stamp(0, 0, c.outlined())
	return out
}

func frames(n int, f func(frame int) canvas) (all []canvas) {
	for i := range n {
		all = append(all, f(i))
	}
	return all
}

func abs(i int) int { return max(i, -i) }
