package ebitenscene

import (
	"cmp"
	"image/color"
	"log/slog"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/transition"
)

// LoadingScreen is the picture on the cover. The zero value is a dark screen
// that gains a progress bar when a load takes long enough to need one. Its
// functions run on the game loop, in every frame that shows them.
type LoadingScreen struct {
	// Background is the colour of the cover, taken as opaque.
	Background color.Color
	// Accent is the colour of the progress bar.
	Accent color.Color
	// Delay is how long the cover is full before the bar and text appear, so
	// that a quick change does not flash them. The default is 200 ms; negative
	// means at once.
	Delay time.Duration

	// Text returns what is written above the bar; it may have several lines,
	// and shrinks to fit. With nil, there is no text.
	Text func(s transition.Status) string
	// Font is the path of the text's font, which must be in the manager's
	// Config.Keep. The default is Go Medium: Latin, Greek and Cyrillic.
	Font string

	// Draw replaces the bar and the text. It draws on a screen filled with the
	// Background, and the cover's style is applied to the result. Its assets
	// belong in Config.Keep; get them from Manager.Kept once they have loaded.
	Draw func(screen *ebiten.Image, s transition.Status)
}

const (
	defaultDelay = 200 * time.Millisecond
	appearTime   = 200 * time.Millisecond // the bar and text fade in
	glideTime    = 60 * time.Millisecond  // the bar catches up with the progress
	spinTime     = 1400 * time.Millisecond
)

// loading animates and draws a LoadingScreen.
type loading struct {
	LoadingScreen
	background, accent, textColor tint

	paint       *painter
	label       label
	kept        func() *asset.Scope
	log         *slog.Logger
	fontMissing bool // and that has been logged

	held     time.Duration // at full cover
	age      time.Duration // since the cover began to rise
	progress float32       // as shown
}

func newLoading(screen LoadingScreen, kept func() *asset.Scope, paint *painter, log *slog.Logger) loading {
	l := loading{
		LoadingScreen: screen,
		background:    tintOf(color.RGBA{0x0d, 0x10, 0x1c, 0xff}),
		accent:        tintOf(color.RGBA{0x6c, 0xd4, 0xff, 0xff}),
		textColor:     tint{0.92, 0.94, 0.98, 1},
		paint:         paint,
		kept:          kept,
		log:           log,
	}
	l.Delay = cmp.Or(l.Delay, defaultDelay)
	if screen.Background != nil {
		c := color.NRGBAModel.Convert(screen.Background).(color.NRGBA)
		c.A = 0xff
		l.background = tintOf(c)
	}
	if b := l.background; 0.3*b.r+0.59*b.g+0.11*b.b > 0.55 {
		l.textColor, l.accent = tint{0.1, 0.11, 0.16, 1}, tint{0.1, 0.42, 0.85, 1}
	}
	if screen.Accent != nil {
		l.accent = tintOf(screen.Accent)
	}
	return l
}

func (l *loading) update(s transition.Status, dt time.Duration) {
	if s.Cover <= 0 {
		l.held, l.age, l.progress = 0, 0, 0
		return
	}
	l.age += dt
	if s.Cover >= 1 {
		l.held += dt
	}
	glide := 1 - float32(math.Exp(-float64(dt)/float64(glideTime)))
	l.progress += (float32(s.Progress) - l.progress) * glide
}

// opacity is that of the bar and the text.
func (l *loading) opacity() float32 {
	if l.Delay < 0 {
		return 1
	}
	return min(1, max(0, float32(l.held-l.Delay)/float32(appearTime)))
}

// backgroundOnly reports whether the picture is only the background.
func (l *loading) backgroundOnly() bool { return l.Draw == nil && l.opacity() == 0 }

func (l *loading) draw(screen *ebiten.Image, s transition.Status) {
	b := boxOf(screen.Bounds())
	l.paint.gradient(b, l.background, l.background)
	l.paint.fill(screen, ebiten.BlendCopy)
	if l.Draw != nil {
		l.Draw(screen, s)
		return
	}
	opacity := l.opacity()
	if opacity == 0 {
		return
	}
	unit := min(b.w/480, b.h/360) // everything scales with the screen
	bar := box{w: round(220 * unit), h: max(2, round(4*unit))}
	bar.x, bar.y = round(b.x+(b.w-bar.w)/2), round(b.y+b.h/2+22*unit)
	l.addBar(bar, unit, opacity)

	top := bar.y - 26*unit
	var words *ebiten.Image
	if l.Text != nil {
		words = l.label.render(l.Text(s), l.font(s), max(9, 15*unit), 0.9*b.w, 0.4*b.h)
	}
	if words != nil {
		size := boxOf(words.Bounds())
		op := ebiten.DrawImageOptions{ColorScale: l.textColor.faded(opacity).scale()}
		top = round(bar.y - 14*unit - size.h)
		op.GeoM.Translate(float64(round(b.x+(b.w-size.w)/2)), float64(top))
		screen.DrawImage(words, &op)
		top -= 14 * unit
	}
	l.addSpinner(b.x+b.w/2, top-18*unit, unit, opacity)
	l.paint.fill(screen, ebiten.BlendSourceOver)
}

// font returns the text's font, or nil while it may still be loading. It looks
// each time, since a refresh can swap the file.
func (l *loading) font(s transition.Status) *text.GoTextFaceSource {
	if l.Font == "" {
		return l.label.defaultFont()
	}
	font, err := asset.Get[*text.GoTextFaceSource](l.kept(), l.Font)
	switch {
	case err == nil:
		return font
	case l.fontMissing:
	case s.Stage <= data.FadeIn || s.Kind == data.Add && s.Stage == data.Preload:
		return nil // Config.Keep may still be loading
	default:
		l.fontMissing = true
		l.log.Warn("segue: the loading screen uses its default font; is yours in Config.Keep?", "err", err)
	}
	return l.label.defaultFont()
}

// addBar adds the track, the part that is done, and the glow around it.
func (l *loading) addBar(bar box, unit, opacity float32) {
	track := l.textColor.faded(0.12 * opacity)
	l.paint.capsule(bar, track, track, 0.75)

	done := bar
	done.w = bar.h + (bar.w-bar.h)*l.progress
	head := l.accent.faded(opacity)
	tail := l.accent.mixed(l.background, 0.45).faded(opacity)
	for _, spread := range [...]float32{3, 7, 14} {
		l.paint.capsule(done, tail.faded(0.03), head.faded(0.1), spread*unit)
	}
	l.paint.capsule(done, tail, head, 0.75)

	spark := l.accent.mixed(white(), 0.7).faded(opacity)
	x, y := done.x+done.w-bar.h/2, bar.y+bar.h/2
	l.paint.ring(x, y, 0, 2.2*bar.h, spark.faded(0.45), tint{})
	l.paint.capsule(box{x - bar.h/2, bar.y, bar.h, bar.h}, spark, spark, 0.75)
}

// addSpinner adds a comet on a circle, which shows that the game is alive while
// the bar stands still.
func (l *loading) addSpinner(x, y, unit, opacity float32) {
	radius, half := 16*unit, max(0.5, 1.1*unit)
	turn := 2 * math.Pi * float32(l.age%spinTime) / float32(spinTime)
	track, head := l.textColor.faded(0.1*opacity), l.accent.faded(opacity)
	edges := [...]float32{radius - half - 1, radius - half, radius + half, radius + half + 1}
	solid := [...]float32{0, 1, 1, 0}
	const steps = 64
	for band := range len(edges) - 1 {
		for i := range steps + 1 {
			along := float32(i) / steps
			sin, cos := sincos(turn + 2*math.Pi*along)
			t := track.mixed(head, along*along*along)
			l.paint.point(x+cos*edges[band], y+sin*edges[band], t.faded(solid[band]))
			l.paint.point(x+cos*edges[band+1], y+sin*edges[band+1], t.faded(solid[band+1]))
		}
		l.paint.join(steps + 1)
	}
	sin, cos := sincos(turn)
	x, y = x+cos*radius, y+sin*radius
	spark := l.accent.mixed(white(), 0.7).faded(opacity)
	l.paint.ring(x, y, 0, 7*half, head.faded(0.4), tint{})
	l.paint.capsule(box{x - 1.4*half, y - 1.4*half, 2.8 * half, 2.8 * half}, spark, spark, 1)
}

func round(x float32) float32 { return float32(math.Round(float64(x))) }
