package ebitenscene

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/segue/segue/ebitenscene/internal/pace"
)

// premultiply returns img as the engine takes it, with the very values that
// draw.Draw gives. The sorts of image that PNGs usually are have faster ways.
func premultiply(pacer *pace.Pacer, img image.Image) (*image.RGBA, error) {
	var rgba *image.RGBA
	var convert func(band image.Rectangle)
	switch img := img.(type) {
	case *image.RGBA:
		return img, nil
	case *image.NRGBA: // in place: the layout is the same
		rgba = &image.RGBA{Pix: img.Pix, Stride: img.Stride, Rect: img.Rect}
		convert = byRow(func(y int) { premultiplyRow(row(rgba, y)) })
	case *image.Paletted:
		rgba = image.NewRGBA(img.Rect)
		colours := premultiplyPalette(img.Palette)
		convert = byRow(func(y int) {
			pixels := row(rgba, y)
			for x, index := range img.Pix[img.PixOffset(img.Rect.Min.X, y):][:img.Rect.Dx()] {
				*(*[4]byte)(pixels[4*x:]) = colours[index]
			}
		})
	default:
		rgba = image.NewRGBA(img.Bounds())
		convert = func(band image.Rectangle) { draw.Draw(rgba, band, img, band.Min, draw.Src) }
	}
	const rows = 16
	for rest := rgba.Rect; !rest.Empty(); rest.Min.Y += rows {
		if err := pacer.Pause(); err != nil {
			return nil, err
		}
		convert(image.Rect(rest.Min.X, rest.Min.Y, rest.Max.X, min(rest.Min.Y+rows, rest.Max.Y)))
	}
	return rgba, nil
}

func byRow(convert func(y int)) func(image.Rectangle) {
	return func(band image.Rectangle) {
		for y := band.Min.Y; y < band.Max.Y; y++ {
			convert(y)
		}
	}
}

func row(img *image.RGBA, y int) []byte {
	return img.Pix[img.PixOffset(img.Rect.Min.X, y):][:4*img.Rect.Dx()]
}

// premultiplyRow does arithmetic only where a pixel is neither opaque nor clear,
// which in most art is seldom.
func premultiplyRow(pixels []byte) {
	for ; len(pixels) >= 4; pixels = pixels[4:] {
		switch p := (*[4]byte)(pixels); p[3] {
		case 0xff:
		case 0:
			*p = [4]byte{}
		default:
			a := uint32(p[3]) * 0x101
			p[0], p[1], p[2] = byte(uint32(p[0])*a/0xff>>8), byte(uint32(p[1])*a/0xff>>8), byte(uint32(p[2])*a/0xff>>8)
		}
	}
}

func premultiplyPalette(palette color.Palette) (colours [256][4]byte) {
	for i, c := range palette[:min(len(palette), len(colours))] {
		r, g, b, a := c.RGBA()
		colours[i] = [4]byte{byte(r >> 8), byte(g >> 8), byte(b >> 8), byte(a >> 8)}
	}
	return colours
}

// packRows returns img with no gap between its rows. Only a part of a larger
// image has one, and needs copying.
func packRows(img *image.RGBA) *image.RGBA {
	if img.Stride == 4*img.Rect.Dx() {
		return img
	}
	packed := image.NewRGBA(img.Rect)
	draw.Draw(packed, img.Rect, img, img.Rect.Min, draw.Src)
	return packed
}
