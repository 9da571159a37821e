package ebitenscene

import (
	"log/slog"
	"maps"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/segue/segue/internal/suggest"
)

// The built-in values of data.Fade.Style for a blend, beside [StyleWipe] and
// [StyleIris]. An empty style or [StyleFade] is a cross-fade; so is an unknown
// one, which is also logged. A slide is named for the way that the picture moves.
const (
	StyleCrossfade  = "crossfade"
	StyleSlideLeft  = "slide-left"
	StyleSlideRight = "slide-right"
	StyleSlideUp    = "slide-up"
	StyleSlideDown  = "slide-down"
	StyleDissolve   = "dissolve" // pixel by pixel, in a scattered order
)

// Blend draws the way from the last frame of the scenes that left to the live
// ones. At t = 0 the result is from, and at t = 1 it is to.
//
// A [Game] calls it on the game loop while t is between the two, with a screen
// that is transparent and three images of the same bounds, which it must not
// keep. from and to are transparent where their scenes drew nothing. If scenes
// come or go both behind and in front of one that stays, it is called for each
// side.
type Blend func(screen, from, to *ebiten.Image, t float64)

// blendStyles draws blends by name.
type blendStyles struct {
	byName  map[string]Blend
	paint   *painter
	shaders *blendShaders
	scenes  *scenes
	log     *slog.Logger

	oldFocus focus // of the blend being drawn
}

func newBlendStyles(custom map[string]Blend, scenes *scenes, paint *painter, log *slog.Logger) *blendStyles {
	s := &blendStyles{paint: paint, scenes: scenes, log: log, shaders: newBlendShaders(scenes.manager.Kept, paint, log)}
	s.byName = map[string]Blend{
		StyleCrossfade: crossfade, StyleDissolve: s.shaders.dissolve, StyleWipe: s.wipe, StyleIris: s.iris,
		StyleSlideLeft: slide(-1, 0), StyleSlideRight: slide(1, 0), StyleSlideUp: slide(0, -1), StyleSlideDown: slide(0, 1),
	}
	for name, blend := range custom {
		if blend != nil {
			s.byName[name] = blend
		}
	}
	return s
}

// resolve returns the name under which a fade's style is drawn.
func (s *blendStyles) resolve(style string) string {
	switch {
	case s.byName[style] != nil:
		return style
	case style != "" && style != StyleFade:
		hint := suggest.Hint(style, slices.Values(slices.Sorted(maps.Keys(s.byName))))
		s.log.Warn("segue: unknown blend style, drawn as a cross-fade"+hint, "style", style)
		s.byName[style] = s.byName[StyleCrossfade]
	}
	return StyleCrossfade
}

func (s *blendStyles) draw(name string, screen, from, to *ebiten.Image, t float64, oldFocus focus) {
	s.oldFocus = oldFocus
	blending.add(s.shaders, from, to)
	defer blending.remove(from, to)
	s.byName[name](screen, from, to, t)
}

// crossfade adds the two pictures. Drawing one over the other would be wrong
// wherever either is translucent.
func crossfade(screen, from, to *ebiten.Image, t float64) {
	var op ebiten.DrawImageOptions
	op.GeoM, op.Blend = boxOf(screen.Bounds()).stretch(from), ebiten.BlendCopy
	op.ColorScale = white().faded(float32(1 - t)).scale()
	screen.DrawImage(from, &op)
	op.ColorScale, op.Blend = white().faded(float32(t)).scale(), ebiten.BlendLighter
	screen.DrawImage(to, &op)
}

// slide moves by whole pixels, so that the pictures stay sharp and meet exactly.
func slide(dx, dy float32) Blend {
	return func(screen, from, to *ebiten.Image, t float64) {
		b := boxOf(screen.Bounds())
		var op ebiten.DrawImageOptions
		op.GeoM.Translate(float64(b.x+dx*round(b.w*float32(t))), float64(b.y+dy*round(b.h*float32(t))))
		screen.DrawImage(from, &op)
		op.GeoM.Translate(float64(-dx*b.w), float64(-dy*b.h))
		screen.DrawImage(to, &op)
	}
}

func (s *blendStyles) wipe(screen, from, to *ebiten.Image, t float64) {
	b := boxOf(screen.Bounds())
	s.paint.place(screen, from, ebiten.BlendCopy)
	s.paint.wipe(b, float32(t), white(), false)
	s.paint.fill(screen, ebiten.BlendDestinationOut)
	s.paint.wipe(b, float32(t), white(), false)
	s.paint.reveal(screen, to, ebiten.BlendLighter)
}

// iris closes on the old picture in the first half, and opens on the new one in
// the second.
func (s *blendStyles) iris(screen, from, to *ebiten.Image, t float64) {
	picture, centre, closed := from, s.oldFocus, 2*t
	if t > 0.5 {
		picture, centre, closed = to, s.scenes.focus(screen.Bounds()), 2-2*t
	}
	s.paint.place(screen, picture, ebiten.BlendCopy)
	s.paint.iris(boxOf(screen.Bounds()), float32(closed), white(), centre)
	s.paint.fill(screen, ebiten.BlendDestinationOut)
}
