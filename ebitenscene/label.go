package ebitenscene

import (
	"bytes"
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomedium"
)

const lineSpacing = 1.4

// label is a text, drawn anew only when it changes.
type label struct {
	shown   labelKey
	layer   layer
	builtIn *text.GoTextFaceSource
}

type labelKey struct {
	text                string
	font                *text.GoTextFaceSource
	size, width, height float32
}

// render returns the text in white, no larger than width by height, or nil if
// there is no text or no font.
func (l *label) render(s string, font *text.GoTextFaceSource, size, width, height float32) *ebiten.Image {
	if s == "" || font == nil {
		return nil
	}
	if want := (labelKey{s, font, size, width, height}); want != l.shown {
		l.shown = want
		face, w, h := want.fit()
		margin := math.Ceil(face.Size / 4) // for glyphs that overhang
		img := l.layer.blank(image.Rect(0, 0, int(min(w, float64(width))+2*margin)+1, int(min(h, float64(height)))+2))
		op := &text.DrawOptions{}
		op.LineSpacing, op.PrimaryAlign = lineSpacing*face.Size, text.AlignCenter
		op.GeoM.Translate(float64(img.Bounds().Dx()/2), 0)
		text.Draw(img, s, face, op)
	}
	return l.layer.image
}

// fit returns the largest face in which the text fits, and the text's size. It
// tries whole sizes only: in between, widths do not scale in proportion.
func (k labelKey) fit() (face *text.GoTextFace, w, h float64) {
	face = &text.GoTextFace{Source: k.font, Size: float64(round(k.size))}
	for {
		w, h = text.Measure(k.text, face, lineSpacing*face.Size)
		room := min(float64(k.width)/max(1, w), float64(k.height)/max(1, h))
		if room >= 1 || face.Size <= 1 {
			return face, w, h
		}
		face.Size = max(1, math.Floor(face.Size*room))
	}
}

func (l *label) defaultFont() *text.GoTextFaceSource {
	if l.builtIn == nil {
		l.builtIn, _ = text.NewGoTextFaceSource(bytes.NewReader(gomedium.TTF)) // it is a good font file
	}
	return l.builtIn
}
