package ebitenscene

import (
	"bytes"
	"image"
	"log/slog"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/transition"
)

const lineSpacing = 1.4

// label is the loading screen's text, drawn anew only when it changes.
type label struct {
	font string
	kept *asset.Scope
	log  *slog.Logger

	source *text.GoTextFaceSource
	shown  labelKey
	layer  layer
}

type labelKey struct {
	text                string
	size, width, height float32
}

// render returns the text in white, no larger than width by height, or nil if
// there is nothing to show.
func (l *label) render(s string, size, width, height float32, status transition.Status) *ebiten.Image {
	if s == "" || !l.findFont(status) {
		return nil
	}
	if want := (labelKey{s, size, width, height}); want != l.shown {
		l.shown = want
		face, w, h := l.fit(want)
		margin := math.Ceil(face.Size / 4) // for glyphs that overhang
		img := l.layer.fit(image.Rect(0, 0, int(min(w, float64(width))+2*margin)+1, int(min(h, float64(height)))+2))
		img.Clear()
		op := &text.DrawOptions{}
		op.LineSpacing, op.PrimaryAlign = lineSpacing*face.Size, text.AlignCenter
		op.GeoM.Translate(float64(img.Bounds().Dx()/2), 0)
		text.Draw(img, s, face, op)
	}
	return l.layer.image
}

// fit returns the largest face in which the text fits, and the text's size. It
// tries whole sizes only: in between, widths do not scale in proportion.
func (l *label) fit(want labelKey) (face *text.GoTextFace, w, h float64) {
	face = &text.GoTextFace{Source: l.source, Size: float64(round(want.size))}
	for {
		w, h = text.Measure(want.text, face, lineSpacing*face.Size)
		room := min(float64(want.width)/max(1, w), float64(want.height)/max(1, h))
		if room >= 1 || face.Size <= 1 {
			return face, w, h
		}
		face.Size = max(1, math.Floor(face.Size*room))
	}
}

// findFont reports whether the font is ready.
func (l *label) findFont(status transition.Status) bool {
	if l.source != nil {
		return true
	}
	var err error
	if l.font != "" {
		if l.source, err = asset.Get[*text.GoTextFaceSource](l.kept, l.font); err == nil {
			return true
		}
		if status.Stage <= data.FadeIn || status.Kind == data.Add && status.Stage == data.Preload {
			return false // Config.Keep may still be loading
		}
		l.log.Warn("segue: the loading screen uses its default font; is yours in Config.Keep?", "err", err)
	}
	l.source, err = text.NewGoTextFaceSource(bytes.NewReader(gomedium.TTF))
	return err == nil
}
