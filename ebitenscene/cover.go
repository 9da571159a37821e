package ebitenscene

import (
	"log/slog"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/internal/suggest"
	"github.com/segue/segue/transition"
)

// The built-in values of data.Fade.Style. An empty or unknown style is a fade;
// an unknown one is also logged.
const (
	StyleFade = "fade" // the cover grows opaque everywhere at once
	StyleWipe = "wipe" // it sweeps in from the left, and out to the right
	StyleIris = "iris" // a circle closes on the middle of the screen, and opens again
)

// Style draws a cover that is partly up: some of picture, the loading screen,
// over the scenes on screen. The two images have the same bounds. It runs on the
// game loop while s.Cover is above 0 and below 1.
type Style func(screen, picture *ebiten.Image, s transition.Status)

// cover puts the loading screen over the scenes, in the fade's style.
type cover struct {
	styles  map[string]Style
	loading loading
	picture layer
	paint   *painter
	log     *slog.Logger
	wasFull bool // since it last rose from nothing
}

func newCover(opts Options, kept *asset.Scope, paint *painter, log *slog.Logger) *cover {
	c := &cover{loading: newLoading(opts.Loading, kept, paint, log), paint: paint, log: log}
	c.styles = map[string]Style{StyleFade: c.fade, StyleWipe: c.wipe, StyleIris: c.iris}
	for name, style := range opts.Styles {
		if style != nil {
			c.styles[name] = style
		}
	}
	if c.styles[""] == nil {
		c.styles[""] = c.styles[StyleFade]
	}
	return c
}

func (c *cover) update(s transition.Status, dt time.Duration) {
	if c.styles[s.Style] == nil {
		known := slices.Sorted(maps.Keys(c.styles))[1:] // without ""
		c.log.Warn("segue: unknown cover style, drawn as a fade"+suggest.Hint(s.Style, slices.Values(known)),
			"style", s.Style, "known", known)
		c.styles[s.Style] = c.styles[StyleFade]
	}
	c.wasFull = s.Cover >= 1 || c.wasFull && s.Cover > 0
	c.loading.update(s, dt)
}

func (c *cover) draw(screen *ebiten.Image, s transition.Status) {
	switch style := c.styles[s.Style]; {
	case s.Cover <= 0:
	case s.Cover >= 1:
		c.loading.draw(screen, s)
	default:
		picture := c.picture.fit(screen.Bounds())
		c.loading.draw(picture, s)
		if style == nil { // asked for since the last Update
			style = c.styles[StyleFade]
		}
		style(screen, picture, s)
	}
}

func (c *cover) fade(screen, picture *ebiten.Image, s transition.Status) {
	t := white().faded(float32(s.Cover))
	c.paint.gradient(boxOf(screen.Bounds()), t, t)
	c.paint.reveal(screen, picture)
}

func (c *cover) wipe(screen, picture *ebiten.Image, s transition.Status) {
	b := boxOf(screen.Bounds())
	soft, slant := b.w/24, b.w/12
	reach := (b.w + soft + slant) * float32(s.Cover)
	// The cover hangs from one side of the screen. One that never became full
	// backs out the way it came, or it would jump across.
	side, direction, top, bottom := b.x, float32(1), reach, reach-slant
	if c.wasFull {
		side, direction, top, bottom = b.x+b.w, -1, bottom, top
	}
	column := func(top, bottom float32, t tint) {
		c.paint.point(side+direction*top, b.y, t)
		c.paint.point(side+direction*bottom, b.y+b.h, t)
	}
	column(-soft-slant, -soft-slant, white())
	column(top-soft, bottom-soft, white())
	column(top, bottom, tint{})
	c.paint.join(3)
	c.paint.reveal(screen, picture)
}

func (c *cover) iris(screen, picture *ebiten.Image, s transition.Status) {
	b := boxOf(screen.Bounds())
	corner := float32(math.Hypot(float64(b.w), float64(b.h))) / 2
	soft := max(1, corner/48)
	edge := (corner + soft) * float32(1-s.Cover)
	x, y := b.x+b.w/2, b.y+b.h/2
	c.paint.ring(x, y, max(0, edge-soft), edge, white().faded(1-min(1, edge/soft)), white())
	c.paint.ring(x, y, edge, 2*corner+soft, white(), white())
	c.paint.reveal(screen, picture)
}
