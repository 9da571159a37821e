package cooked

import (
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
)

// decoder is safe from any goroutine. It shares zstd's tables between images,
// since making them costs more than decoding a sprite.
type decoder struct{ zstd func() (*zstd.Decoder, error) }

func newDecoder() decoder {
	return decoder{sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
	})}
}

// decode returns an *image.RGBA. It reads a band only when it is about to decode
// it, so a reader that pauses lets a browser draw between two bands.
func (d decoder) decode(r io.Reader) (image.Image, error) {
	h, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	img := image.NewRGBA(image.Rect(0, 0, int(h.Width), int(h.Height)))
	var packed []byte
	for band := range slices.Chunk(img.Pix, img.Stride*int(h.BandRows)) {
		var head [5]byte
		if _, err := io.ReadFull(r, head[:]); err != nil {
			return nil, fmt.Errorf("%w: %w", errDamaged, err)
		}
		size := binary.LittleEndian.Uint32(head[1:])
		if most := len(band) + len(band)/64 + 64; int64(size) > int64(most) {
			return nil, fmt.Errorf("%w: a band of %d bytes claims %d", errDamaged, len(band), size)
		}
		packed = slices.Grow(packed[:0], int(size))[:size]
		if _, err := io.ReadFull(r, packed); err != nil {
			return nil, fmt.Errorf("%w: %w", errDamaged, err)
		}
		n, err := d.decompress(h.Codec, band, packed)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errDamaged, err)
		}
		if !restore(layout(head[0]), band, n, img.Stride) {
			return nil, fmt.Errorf("%w: a band does not hold its pixels", errDamaged)
		}
	}
	return img, nil
}

// decompress fills the start of band, and returns how much of it.
func (d decoder) decompress(codec Codec, band, packed []byte) (int, error) {
	if codec == S2 {
		if n, err := s2.DecodedLen(packed); err != nil || n > len(band) {
			return 0, s2.ErrCorrupt
		}
		out, err := s2.Decode(band, packed)
		return len(out), err
	}
	z, err := d.zstd()
	if err != nil {
		return 0, err
	}
	out, err := z.DecodeAll(packed, band[:0])
	copy(band, out) // free, unless zstd has appended elsewhere
	return len(out), err
}

// restore turns the first n bytes of band into its pixels.
func restore(l layout, band []byte, n, stride int) (ok bool) {
	switch {
	case n > len(band):
		return false
	case l == indexed:
		return fromIndexed(band, n)
	case l == deltas:
		fromDeltas(band, stride)
	case l != plain:
		return false
	}
	return n == len(band)
}
