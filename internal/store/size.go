package store

import (
	"image"
	"image/color"
	"runtime/metrics"
	"sync"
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
// would race with the owners of whatever it points to. Decodes that overlap share
// the bytes out: each byte goes to the first of them that ends after it was
// allocated. It is safe from any goroutine.
type allocationMeter struct {
	mu      sync.Mutex
	running int
	claimed uint64 // a reading of allocatedSoFar
}

// allocatedSoFar does not stop the world, as runtime.ReadMemStats would.
func allocatedSoFar() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func (m *allocationMeter) begin() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.running++; m.running == 1 {
		m.claimed = allocatedSoFar()
	}
}

// claim returns the bytes that no other decode has claimed.
func (m *allocationMeter) claim() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	before := m.claimed
	m.claimed = allocatedSoFar()
	return int64(m.claimed - before)
}

func (m *allocationMeter) end() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.running--
}
