package main

import (
	"image"
	"image/color"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/segue/segue/ebitenscene"
	"github.com/segue/segue/handlers"
)

// landscape is a sky with a sun or a moon, above hills that roll by. In a blend
// the old hills stand still, and the new ones already move.
type landscape struct {
	handlers.Base
	sky, light color.RGBA
	hills      [2]color.RGBA
	lightAt    image.Point
	age        time.Duration
}

func day() *landscape {
	return &landscape{
		sky: color.RGBA{0x7c, 0xc4, 0xf0, 0xff}, light: color.RGBA{0xff, 0xe0, 0x60, 0xff}, lightAt: image.Pt(150, 100),
		hills: [2]color.RGBA{{0x74, 0xb8, 0x70, 0xff}, {0x3c, 0x8c, 0x48, 0xff}},
	}
}

func night() *landscape {
	return &landscape{
		sky: color.RGBA{0x34, 0x28, 0x68, 0xff}, light: color.RGBA{0xf0, 0xf0, 0xff, 0xff}, lightAt: image.Pt(490, 90),
		hills: [2]color.RGBA{{0x58, 0x3c, 0x80, 0xff}, {0x24, 0x1c, 0x48, 0xff}},
	}
}

func (l *landscape) OnUpdate(_ *handlers.Visit, dt time.Duration) error {
	l.age += dt
	return nil
}

func (l *landscape) OnDraw(_ *handlers.Visit, screen *ebiten.Image) {
	screen.Fill(l.sky)
	const radius, stripe = 36, 4
	for y := -radius + stripe/2; y < radius; y += stripe {
		half := float32(math.Round(math.Sqrt(float64(radius*radius-y*y))/stripe) * stripe)
		vector.FillRect(screen, float32(l.lightAt.X)-half, float32(l.lightAt.Y+y-stripe/2), 2*half, stripe, l.light, false)
	}
	for i, colour := range l.hills {
		near := float64(i + 1)
		for x := 0; x < width; x += stripe {
			along := float64(x+l.lightAt.X)/(70*near) + l.age.Seconds()*0.3
			top := 140 + 60*near + 22*math.Sin(along) + 9*math.Sin(2.3*along+near)
			vector.FillRect(screen, float32(x), float32(math.Round(top/stripe)*stripe), stripe, height, colour, false)
		}
	}
}

// OnView aims the iris at the sun or the moon.
func (l *landscape) OnView(*handlers.Visit) ebitenscene.View {
	return ebitenscene.View{Focus: l.lightAt, HasFocus: true}
}
