package ebitenscene

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/segue/segue/asset"
)

// maxAtlasPixels is the largest image that shares Ebitengine's atlas. Larger
// ones gain little from batching, and make the atlas grow, which copies all of
// it in one frame.
const maxAtlasPixels = 256 * 256

// ImageLoader returns the loader of *ebiten.Image, to register for more formats
// that package image knows, such as ".webp". It decodes and converts on a
// worker, uploads on the game loop, and deallocates on release. An image of more
// than 256×256 pixels is unmanaged: it has a texture of its own.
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
func decodeImage(_ context.Context, f asset.File) (any, error) {
	img, err := asset.DecodeImage(f)
	if err != nil {
		return nil, err
	}
	bounds := img.Bounds()
	if bounds.Empty() {
		return nil, errors.New("the image has no pixels")
	}
	if rgba, ok := img.(*image.RGBA); ok {
		return rgba, nil
	}
	rgba := image.NewRGBA(bounds)
	draw.Draw(rgba, bounds, img, bounds.Min, draw.Src)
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
