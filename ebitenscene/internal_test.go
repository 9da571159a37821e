package ebitenscene

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/ebitenscene/internal/pace"
)

func TestRealTimeTicksAreBounded(t *testing.T) {
	var c clock
	now := time.Unix(1, 0)
	for i, tt := range []struct {
		tps         int
		after, want time.Duration
	}{
		{ebiten.SyncWithFPS, time.Second, 0},
		{ebiten.SyncWithFPS, 7 * time.Millisecond, 7 * time.Millisecond},
		{ebiten.SyncWithFPS, 3 * time.Second, maxTick},
		{0, time.Millisecond, 0},
		{ebiten.SyncWithFPS, time.Hour, 0},
	} {
		now = now.Add(tt.after)
		assert.Equal(t, tt.want, c.tick(tt.tps, now), i)
	}
}

func TestANoticeIsWrapped(t *testing.T) {
	for text, want := range map[string]string{
		"one two three":            "one two\nthree",
		"abcdefghijklmnop":         "abcdefghij\nklmnop",
		"a\r\n\n\tb\x1b":           "a\nb",
		"één twee drie vier vijf.": "één twee\ndrie vier …",
	} {
		assert.Equal(t, want, wrap(text, 10, 2))
	}
}

func TestPremultiplyingGivesWhatDrawGives(t *testing.T) {
	every := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	indexed := image.NewPaletted(every.Rect, nil)
	for y := range 256 {
		indexed.Palette = append(indexed.Palette, color.NRGBA{byte(7 * y), 200, 3, byte(y)})
		for x := range 256 {
			every.SetNRGBA(x, y, color.NRGBA{byte(x), byte(x + 85), ^byte(x), byte(y)})
			indexed.SetColorIndex(x, y, byte(x+y))
		}
	}
	part := image.Rect(3, 5, 40, 30)
	for name, img := range map[string]image.Image{"every colour and opacity": every, "a palette": indexed, "a part": indexed.SubImage(part)} {
		want := image.NewRGBA(img.Bounds())
		draw.Draw(want, want.Rect, img, want.Rect.Min, draw.Src)
		got, err := premultiply(pace.New(t.Context()), img)
		require.NoError(t, err)
		assert.True(t, assert.ObjectsAreEqual(want, got), name)
	}
}

func TestPixelsThatAreReadyAreNotCopied(t *testing.T) {
	img := image.NewRGBA(image.Rect(0, 0, 4, 4))
	got, err := premultiply(pace.New(t.Context()), img)
	require.NoError(t, err)
	assert.Same(t, img, packRows(got))
}

// The sprite is half clear and half opaque, with one pixel in sixteen between.
func BenchmarkPremultiply(b *testing.B) {
	sprite, random := image.NewNRGBA(image.Rect(0, 0, 512, 512)), rand.New(rand.NewPCG(1, 2))
	for i := range sprite.Pix {
		sprite.Pix[i] = byte(random.Uint32())
		if pixel := i / 4; i%4 == 3 && pixel%16 != 0 {
			sprite.Pix[i] = byte(pixel / 64 % 2 * 0xff)
		}
	}
	b.Run("by hand", func(b *testing.B) {
		for b.Loop() {
			_, _ = premultiply(pace.New(context.Background()), sprite)
		}
	})
	b.Run("draw.Draw", func(b *testing.B) {
		for b.Loop() {
			draw.Draw(&image.RGBA{Pix: sprite.Pix, Stride: sprite.Stride, Rect: sprite.Rect}, sprite.Rect, sprite, image.Point{}, draw.Src)
		}
	})
}
