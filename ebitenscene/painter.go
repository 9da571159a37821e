package ebitenscene

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// tint is a premultiplied colour with channels from 0 to 1.
type tint struct{ r, g, b, a float32 }

func tintOf(c color.Color) tint {
	r, g, b, a := c.RGBA()
	return tint{float32(r) / 0xffff, float32(g) / 0xffff, float32(b) / 0xffff, float32(a) / 0xffff}
}

func white() tint { return tint{1, 1, 1, 1} }

// faded returns t with its opacity scaled by x.
func (t tint) faded(x float32) tint { return tint{t.r * x, t.g * x, t.b * x, t.a * x} }

// dimmed returns t with its brightness scaled by x.
func (t tint) dimmed(x float32) tint { return tint{t.r * x, t.g * x, t.b * x, t.a} }

func (t tint) mixed(u tint, x float32) tint {
	return tint{t.r + (u.r-t.r)*x, t.g + (u.g-t.g)*x, t.b + (u.b-t.b)*x, t.a + (u.a-t.a)*x}
}

func (t tint) scale() (s ebiten.ColorScale) {
	s.Scale(t.r, t.g, t.b, t.a)
	return s
}

// box is a rectangle in pixels.
type box struct{ x, y, w, h float32 }

func boxOf(r image.Rectangle) box {
	return box{float32(r.Min.X), float32(r.Min.Y), float32(r.Dx()), float32(r.Dy())}
}

// stretch returns the transform that lays img over b.
func (b box) stretch(img *ebiten.Image) (m ebiten.GeoM) {
	size := boxOf(img.Bounds())
	m.Scale(float64(b.w/size.w), float64(b.h/size.h))
	m.Translate(float64(b.x), float64(b.y))
	return m
}

// painter draws shapes with a colour at each corner. It needs no shader of its
// own, so the first transition compiles nothing, and it reuses its buffers.
type painter struct {
	vertices []ebiten.Vertex
	indices  []uint32
	white    *ebiten.Image
}

// point adds a corner.
func (p *painter) point(x, y float32, t tint) {
	p.vertices = append(p.vertices, ebiten.Vertex{
		DstX: x, DstY: y, SrcX: x, SrcY: y, ColorR: t.r, ColorG: t.g, ColorB: t.b, ColorA: t.a,
	})
}

// join fills the band between the last n pairs of points.
func (p *painter) join(n int) {
	end := uint32(len(p.vertices))
	for i := end - 2*uint32(n); i+2 < end; i++ {
		p.indices = append(p.indices, i, i+1, i+2)
	}
}

// gradient adds a rectangle whose colour changes from top to bottom.
func (p *painter) gradient(b box, top, bottom tint) {
	p.point(b.x, b.y, top)
	p.point(b.x+b.w, b.y, top)
	p.point(b.x, b.y+b.h, bottom)
	p.point(b.x+b.w, b.y+b.h, bottom)
	p.join(2)
}

// ring adds the band between two circles; with an inner radius of 0, a disc.
func (p *painter) ring(x, y, inner, outer float32, in, out tint) {
	const sides = 96 // the same for all, so that two rings meet without a gap
	for i := range sides + 1 {
		sin, cos := sincos(2 * math.Pi * float32(i%sides) / float32(sides))
		p.point(x+cos*inner, y+sin*inner, in)
		p.point(x+cos*outer, y+sin*outer, out)
	}
	p.join(sides + 1)
}

// capsule adds a bar with round ends, whose colour changes from left to right
// and whose edge fades out over the distance soft.
func (p *painter) capsule(b box, left, right tint, soft float32) {
	const steps = 8 // in each end
	radius, y := b.h/2, b.y+b.h/2
	outline := func(i int) (x, dx, dy float32, t tint) {
		i %= 2 * (steps + 1)
		if i <= steps {
			dy, dx = sincos(math.Pi * (float32(i)/steps - 0.5))
			return b.x + b.w - radius, dx, dy, right
		}
		dy, dx = sincos(math.Pi * (float32(i-steps-1)/steps + 0.5))
		return b.x + radius, dx, dy, left
	}
	const points = 2*(steps+1) + 1
	for i := range points {
		x, dx, dy, t := outline(i)
		p.point(x, y, t)
		p.point(x+dx*radius, y+dy*radius, t)
	}
	p.join(points)
	for i := range points {
		x, dx, dy, t := outline(i)
		p.point(x+dx*radius, y+dy*radius, t)
		p.point(x+dx*(radius+soft), y+dy*(radius+soft), tint{})
	}
	p.join(points)
}

// fill draws the shapes added so far in their own colours, and forgets them.
func (p *painter) fill(dst *ebiten.Image, blend ebiten.Blend) {
	if p.white == nil {
		p.white = ebiten.NewImage(3, 3)
		p.white.Fill(color.White)
	}
	for i := range p.vertices {
		p.vertices[i].SrcX, p.vertices[i].SrcY = 1.5, 1.5
	}
	p.flush(dst, p.white, blend, ebiten.FilterNearest)
}

// reveal draws picture, which is as large as dst, through the shapes added so
// far, and forgets them.
func (p *painter) reveal(dst, picture *ebiten.Image, blend ebiten.Blend) {
	p.flush(dst, picture, blend, ebiten.FilterNearest)
}

// place draws picture over the whole of dst.
func (p *painter) place(dst, picture *ebiten.Image, blend ebiten.Blend) {
	dst.DrawImage(picture, &ebiten.DrawImageOptions{GeoM: boxOf(dst.Bounds()).stretch(picture), Blend: blend})
}

// stretch draws src with linear filtering. Ebitengine would blend its rim
// with the nothing around it, which darkens the edge of a small image that is
// stretched a long way; so the rim is drawn as a frame that repeats the
// outermost pixels.
func (p *painter) stretch(dst, src *ebiten.Image, place ebiten.GeoM, blend ebiten.Blend) {
	b := boxOf(src.Bounds())
	xs, ys := [...]float32{0, 0.5, b.w - 0.5, b.w}, [...]float32{0, 0.5, b.h - 0.5, b.h}
	corner := func(x, y float32) {
		dx, dy := place.Apply(float64(x), float64(y))
		p.point(float32(dx), float32(dy), white())
		v := &p.vertices[len(p.vertices)-1]
		v.SrcX, v.SrcY = b.x+min(max(x, 0.5), b.w-0.5), b.y+min(max(y, 0.5), b.h-0.5)
	}
	for row := range len(ys) - 1 {
		for _, x := range xs {
			corner(x, ys[row])
			corner(x, ys[row+1])
		}
		p.join(len(xs))
	}
	p.flush(dst, src, blend, ebiten.FilterLinear)
}

func (p *painter) flush(dst, src *ebiten.Image, blend ebiten.Blend, filter ebiten.Filter) {
	dst.DrawTriangles32(p.vertices, p.indices, src,
		&ebiten.DrawTrianglesOptions{Blend: blend, Filter: filter, ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha})
	p.vertices, p.indices = p.vertices[:0], p.indices[:0]
}

func sincos(angle float32) (sin, cos float32) {
	s, c := math.Sincos(float64(angle))
	return float32(s), float32(c)
}

// layer is an offscreen image that follows the screen's size.
type layer struct{ image *ebiten.Image }

// fit returns the image, with these bounds and any content.
func (l *layer) fit(bounds image.Rectangle) *ebiten.Image {
	if l.image == nil || l.image.Bounds() != bounds {
		if l.image != nil {
			l.image.Deallocate()
		}
		l.image = ebiten.NewImageWithOptions(bounds, &ebiten.NewImageOptions{Unmanaged: true})
	}
	return l.image
}

// blank returns the image, with these bounds and nothing on it.
func (l *layer) blank(bounds image.Rectangle) *ebiten.Image {
	l.fit(bounds).Clear()
	return l.image
}
