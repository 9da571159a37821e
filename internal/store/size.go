package store

import (
	"image"
	"image/color"
	"runtime/metrics"
	"sync/atomic"
)

// ImageBytes returns the memory of an image: four bytes a pixel, as on a GPU, or
// the eight that 16-bit colour takes.
func ImageBytes(model color.Model, size image.Point) int64 {
	pixels := int64(size.X) * int64(size.Y)
	if model == color.RGBA64Model || model == color.NRGBA64Model {
		return 8 * pixels
	}
	return 4 * pixels
}

// knownSize returns the memory behind a decoded value, if its type tells. A
// loader's Size is no help: it takes the finished value, on the game loop.
func knownSize(value any) (bytes int64, known bool) {
	switch v := value.(type) {
	case image.Image:
		return ImageBytes(v.ColorModel(), v.Bounds().Size()), true
	case []byte:
		return int64(len(v)), true
	}
	return 0, false
}

// allocationMeter bounds the size of decoded values of any other type by what
// the process allocated while they were decoded. To look inside such a value
// would race with the owners of whatever it points to.
type allocationMeter struct{ claimed atomic.Uint64 }

func allocatedSoFar() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// claimSince returns the bytes allocated since a reading of allocatedSoFar, less
// those that another decode has claimed.
func (m *allocationMeter) claimSince(before uint64) int64 {
	now := allocatedSoFar()
	return int64(now - min(now, max(before, m.claimed.Swap(now))))
}
