package cooked

import (
	"bytes"
	"encoding/binary"
)

// layout says how a band's pixels were arranged before they were compressed.
type layout uint8

const (
	plain   layout = iota // R, G, B, A
	indexed               // a byte for each pixel, and then the colours
	deltas                // each byte less the one in the row above
)

const maxColours = 256

// toIndexed returns nil if the band has too many colours, or would grow.
func toIndexed(band []byte) []byte {
	numbers, colours := map[uint32]byte{}, []byte(nil)
	out := make([]byte, len(band)/4, len(band)/4+4*maxColours)
	for i := range out {
		pixel := band[4*i : 4*i+4]
		colour := binary.LittleEndian.Uint32(pixel)
		number, known := numbers[colour]
		if !known {
			if len(numbers) == maxColours {
				return nil
			}
			number = byte(len(numbers))
			numbers[colour], colours = number, append(colours, pixel...)
		}
		out[i] = number
	}
	if len(out)+len(colours) > len(band) {
		return nil
	}
	return append(out, colours...)
}

// fromIndexed expands the first n bytes of band to all of it. It goes
// backwards, so that each number is read before it is overwritten.
func fromIndexed(band []byte, n int) (ok bool) {
	pixels := len(band) / 4
	if n <= pixels || n-pixels > 4*maxColours || (n-pixels)%4 != 0 {
		return false
	}
	var palette [maxColours]uint64
	for i := range (n - pixels) / 4 {
		palette[i] = uint64(binary.LittleEndian.Uint32(band[pixels+4*i:]))
	}
	for ; pixels%8 != 0; pixels-- {
		binary.LittleEndian.PutUint32(band[4*pixels-4:], uint32(palette[band[pixels-1]]))
	}
	// Flat areas repeat the same eight numbers, which are then looked up once.
	var last uint64
	a := palette[0]<<32 | palette[0]
	b, c, d := a, a, a
	for i := pixels - 8; i >= 0; i -= 8 {
		if eight := binary.LittleEndian.Uint64(band[i : i+8]); eight != last {
			last = eight
			a = palette[byte(eight)] | palette[byte(eight>>8)]<<32
			b = palette[byte(eight>>16)] | palette[byte(eight>>24)]<<32
			c = palette[byte(eight>>32)] | palette[byte(eight>>40)]<<32
			d = palette[byte(eight>>48)] | palette[byte(eight>>56)]<<32
		}
		out := (*[32]byte)(band[4*i : 4*i+32])
		binary.LittleEndian.PutUint64(out[0:], a)
		binary.LittleEndian.PutUint64(out[8:], b)
		binary.LittleEndian.PutUint64(out[16:], c)
		binary.LittleEndian.PutUint64(out[24:], d)
	}
	return true
}

func toDeltas(band []byte, stride int) []byte {
	out := bytes.Clone(band)
	for i := stride; i < len(out); i++ {
		out[i] -= band[i-stride]
	}
	return out
}

// fromDeltas adds eight bytes at a time. Their top bits are left out of the
// sum, so that no byte carries into the next.
func fromDeltas(band []byte, stride int) {
	const top = 0x8080808080808080
	for start := stride; start < len(band); start += stride {
		above, row := band[start-stride:start], band[start:start+stride]
		i := 0
		for ; i+8 <= stride; i += 8 {
			a, b := binary.LittleEndian.Uint64(above[i:i+8]), binary.LittleEndian.Uint64(row[i:i+8])
			binary.LittleEndian.PutUint64(row[i:i+8], (a&^top+b&^top)^((a^b)&top))
		}
		for ; i < stride; i++ {
			row[i] += above[i]
		}
	}
}
