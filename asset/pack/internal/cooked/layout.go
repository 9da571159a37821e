package cooked

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// layout says how a band's pixels were arranged before they were compressed.
type layout uint8

const (
	plain   layout = iota // R, G, B, A
	indexed               // a byte for each pixel, and then the colours
	deltas                // each byte less the one in the row above
	runs                  // the count of colours less one, the colours, and then pairs: a colour's number and a length less one
)

const maxColours = 256

// toPalette returns a band as indexed or as runs, whichever is shorter. It
// returns nil if the band has too many colours, or would grow.
func toPalette(band []byte) (layout, []byte) {
	known, colours := map[uint32]byte{}, []byte(nil)
	numbers := make([]byte, len(band)/4)
	for i := range numbers {
		pixel := band[4*i : 4*i+4]
		colour := binary.LittleEndian.Uint32(pixel)
		number, ok := known[colour]
		if !ok {
			if len(known) == maxColours {
				return plain, nil
			}
			number = byte(len(known))
			known[colour], colours = number, append(colours, pixel...)
		}
		numbers[i] = number
	}
	if len(numbers)+len(colours) > len(band) {
		return plain, nil
	}
	if pairs := toPairs(numbers); len(pairs) < len(numbers) {
		return runs, slices.Concat([]byte{byte(len(known) - 1)}, colours, pairs)
	}
	return indexed, append(numbers, colours...)
}

func toPairs(numbers []byte) (pairs []byte) {
	for len(numbers) > 0 {
		n := 1
		for n < min(len(numbers), 256) && numbers[n] == numbers[0] {
			n++
		}
		pairs, numbers = append(pairs, numbers[0], byte(n-1)), numbers[n:]
	}
	return pairs
}

func readPalette(colours []byte) (palette [maxColours]uint32) {
	for i := range len(colours) / 4 {
		palette[i] = binary.LittleEndian.Uint32(colours[4*i:])
	}
	return palette
}

func fromIndexed(band, data []byte) (ok bool) {
	pixels := len(band) / 4
	if len(data) <= pixels || len(data) > min(len(band), pixels+4*maxColours) || (len(data)-pixels)%4 != 0 {
		return false
	}
	palette := readPalette(data[pixels:])
	for i, number := range data[:pixels] {
		binary.LittleEndian.PutUint32(band[4*i:4*i+4], palette[number])
	}
	return true
}

// fromRuns fills a band that is all zero. It writes eight pixels at a time, which
// is most runs with no loop; the next run overwrites the excess. Of a transparent
// run it need write no more than that.
func fromRuns(band, data []byte) (ok bool) {
	if len(data) == 0 || len(data) < 5+4*int(data[0]) {
		return false
	}
	pairs := data[5+4*int(data[0]):]
	palette := readPalette(data[1 : len(data)-len(pairs)])
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		colour, size := palette[pairs[0]], 4+4*int(pairs[1])
		if size > len(band) {
			return false
		}
		if size+32 > len(band) {
			for i := 0; i < size; i += 4 {
				binary.LittleEndian.PutUint32(band[i:], colour)
			}
		} else {
			two := uint64(colour)<<32 | uint64(colour)
			putEight(band, two)
			for i := 32; i < size && colour != 0; i += 32 {
				putEight(band[i:], two)
			}
		}
		band = band[size:]
	}
	return len(band) == 0 && len(pairs) == 0
}

func putEight(out []byte, two uint64) {
	_ = out[31]
	binary.LittleEndian.PutUint64(out, two)
	binary.LittleEndian.PutUint64(out[8:], two)
	binary.LittleEndian.PutUint64(out[16:], two)
	binary.LittleEndian.PutUint64(out[24:], two)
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
