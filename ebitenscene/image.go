package ebitenscene

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/ebitenscene/internal/pace"
)

// maxAtlasPixels is the largest image that shares Ebitengine's atlas. Larger
// ones gain little from batching, and make the atlas grow, which copies all of
// it in one frame.
const maxAtlasPixels = 256 * 256

// ImageLoader returns the loader of *ebiten.Image, to register for more formats
// that package image knows, such as ".webp". It decodes and converts on a
// worker, uploads on the game loop, and deallocates on release. An image of more
// than 256×256 pixels is unmanaged: it has a texture of its own. ImageLoader is safe
// from any goroutine.
func ImageLoader() asset.Loader {
	return asset.Loader{
		Decode:  decodeImage,
		Finish:  uploadImage,
		Dispose: func(value any) { value.(*ebiten.Image).Deallocate() },
		Size: func(value any) int64 {
			size := value.(*ebiten.Image).Bounds().Size()
			return 4 * int64(size.X) * int64(size.Y)
		},
	}
}

// decodeImage returns an *image.RGBA, which the engine takes as it is.
func decodeImage(ctx context.Context, f asset.File) (any, error) {
	pacer := pace.New(ctx)
	img, err := decodePaced(pacer, f)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	if img.Bounds().Empty() {
		return nil, errors.New("the image has no pixels")
	}
	return premultiply(pacer, img)
}

// decodePaced is asset.DecodeImage with pauses. It leaves a header that is bad
// or too large to that function, for its limit and its explanations.
func decodePaced(pacer *pace.Pacer, f asset.File) (image.Image, error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(f.Data))
	if err != nil || int64(header.Width)*int64(header.Height) > asset.MaxPixels {
		return asset.DecodeImage(f)
	}
	img, _, err := image.Decode(pacer.Reader(bytes.NewReader(f.Data)))
	return img, err
}

func premultiply(pacer *pace.Pacer, img image.Image) (*image.RGBA, error) {
	var rgba *image.RGBA
	switch img := img.(type) {
	case *image.RGBA:
		return img, nil
	case *image.NRGBA: // in place: the layout is the same, and each pixel is read before it is written
		rgba = &image.RGBA{Pix: img.Pix, Stride: img.Stride, Rect: img.Rect}
	default:
		rgba = image.NewRGBA(img.Bounds())
	}
	const rows = 16
	for band := rgba.Rect; !band.Empty(); band.Min.Y += rows {
		if err := pacer.Pause(); err != nil {
			return nil, err
		}
		draw.Draw(rgba, image.Rect(band.Min.X, band.Min.Y, band.Max.X, band.Min.Y+rows), img, band.Min, draw.Src)
	}
	return rgba, nil
}

func uploadImage(decoded any, _ *asset.Scope) (any, error) {
	pixels := decoded.(*image.RGBA)
	size := pixels.Rect.Size()
	if limit := ebiten.MaxImageSize(); limit > 0 && max(size.X, size.Y) > limit {
		return nil, fmt.Errorf("%w: the image is %d by %d pixels, and this GPU takes %d a side",
			asset.ErrTooLarge, size.X, size.Y, limit)
	}
	return ebiten.NewImageFromImageWithOptions(pixels,
		&ebiten.NewImageFromImageOptions{Unmanaged: size.X*size.Y > maxAtlasPixels}), nil
}
