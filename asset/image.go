package asset

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // the default image formats
	_ "image/jpeg"
	_ "image/png"
)

// MaxPixels is the most pixels that [DecodeImage] accepts: 8192 by 8192, or
// 256 MiB at four bytes each. For more, register a loader of your own.
const MaxPixels = 8192 * 8192

// DecodeImage is the Decode of the default image loader, for use in loaders
// that go on to upload the image. It goes by content, not extension, and knows
// PNG, JPEG, GIF (the first frame) and whatever else is registered with package
// image. It refuses an image whose header claims more than [MaxPixels] before
// it allocates any. It is safe from any goroutine.
func DecodeImage(f File) (image.Image, error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(f.Data))
	if errors.Is(err, image.ErrFormat) {
		return nil, fmt.Errorf("%w: %s", err, describe(f.Data))
	} else if err != nil {
		return nil, err
	}
	if int64(header.Width)*int64(header.Height) > MaxPixels {
		return nil, fmt.Errorf("%w: the image claims %d by %d pixels, and the limit is %d in all",
			ErrTooLarge, header.Width, header.Height, MaxPixels)
	}
	img, _, err := image.Decode(bytes.NewReader(f.Data))
	return img, err
}

// describe says what stands in place of an image, for the usual accidents.
func describe(content []byte) string {
	switch text := bytes.TrimLeft(content, "\ufeff \t\r\n"); {
	case len(content) == 0:
		return "the file is empty"
	case bytes.HasPrefix(text, []byte("<")):
		return "the file holds HTML or XML, such as a web host's error page"
	case bytes.HasPrefix(text, []byte("version https://git-lfs")):
		return "the file is a Git LFS pointer; run git lfs pull"
	}
	return "the file is not a PNG, JPEG or GIF"
}

func imageLoader() Loader {
	return Loader{
		Decode: func(_ context.Context, f File) (any, error) { return DecodeImage(f) },
		Size: func(value any) int64 {
			size := value.(image.Image).Bounds().Size()
			return 4 * int64(size.X) * int64(size.Y)
		},
	}
}
