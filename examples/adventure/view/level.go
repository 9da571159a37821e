package view

import (
	"cmp"
	"image"
	"math"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/segue/segue/asset/tiled"
	"github.com/segue/segue/ebitenscene"
	"github.com/segue/segue/examples/adventure/game"
	"github.com/segue/segue/handlers"
)

const stride = 130 * time.Millisecond // one frame of the walk

type level struct {
	*game.Level
	things []*tiled.Object // the upright ones, back to front
}

func (l *level) OnEnter(c *handlers.Context) error {
	if err := l.Level.OnEnter(c); err != nil {
		return err
	}
	if layer := l.Map.Layer("things"); layer != nil {
		l.things = slices.SortedStableFunc(slices.Values(layer.Objects), func(a, b *tiled.Object) int { return cmp.Compare(a.Y, b.Y) })
	}
	return nil
}

// camera returns the point of the map at the screen's top left corner.
func (l *level) camera() image.Point {
	return image.Pt(
		max(0, min(int(l.Hero.X)-Width/2, l.Bounds.Dx()-Width)),
		max(0, min(int(l.Hero.Y)-Height/2, l.Bounds.Dy()-Height)))
}

// place returns the options that draw at a point of the map.
func (l *level) place(x, y float64) *ebiten.DrawImageOptions {
	camera := l.camera()
	return at(int(x)-camera.X, int(y)-camera.Y)
}

// OnView makes the lightmap scroll with the map.
func (l *level) OnView(*handlers.Visit) ebitenscene.View {
	return ebitenscene.View{World: l.Bounds, Camera: l.place(0, 0).GeoM}
}

func (l *level) OnDraw(v *handlers.Visit, screen *ebiten.Image) {
	for layer := range l.Map.AllLayers() {
		switch {
		case !layer.Visible:
		case layer.Name == "things":
			behind, _ := slices.BinarySearchFunc(l.things, l.Hero.Y, func(o *tiled.Object, y float64) int { return cmp.Compare(o.Y, y) })
			l.drawObjects(v, screen, l.things[:behind])
			l.drawHero(v, screen)
			l.drawObjects(v, screen, l.things[behind:])
		default:
			for cell, gid := range layer.Cells() {
				l.drawTile(v, screen, gid, l.Map.CellPosition(cell.X, cell.Y), l.Age)
			}
			l.drawObjects(v, screen, layer.Objects)
		}
	}
}

func (l *level) drawObjects(v *handlers.Visit, screen *ebiten.Image, objects []*tiled.Object) {
	for _, o := range objects {
		if !l.Taken(o) { // each has a head start of its own, so that torches do not flicker in step
			l.drawTile(v, screen, o.GID, l.Map.TopLeft(o), l.Age+time.Duration(o.ID)*stride)
		}
	}
}

func (l *level) drawTile(v *handlers.Visit, screen *ebiten.Image, gid tiled.GID, corner tiled.Point, age time.Duration) {
	if tile, ok := l.Map.Tile(gid); ok {
		tile = tile.At(age)
		screen.DrawImage(part(picture(v, tile.Image), tile.Source), l.place(corner.X, corner.Y))
	}
}

func (l *level) drawHero(v *handlers.Visit, screen *ebiten.Image) {
	step := int((l.Hero.Walking+stride-1)/stride) % 4
	frame := image.Rect(0, 0, 16, 24).Add(image.Pt(16*step, 24*int(l.Hero.Facing)))
	screen.DrawImage(part(picture(v, "sprites/hero.png"), frame), l.place(l.Hero.X-8, l.Hero.Y-23))
}

// OnDrawOverlay runs after the environment's light, so the lantern shines in the dark.
func (l *level) OnDrawOverlay(v *handlers.Visit, screen *ebiten.Image) {
	if l.Lantern() {
		op := l.place(l.Hero.X-28, l.Hero.Y-36)
		op.Blend = ebiten.BlendLighter
		op.ColorScale.ScaleAlpha(float32(0.8 + 0.1*math.Sin(5*l.Age.Seconds())))
		screen.DrawImage(picture(v, "sprites/glow.png"), op)
	}
}
