// Package cells decodes the data of tile layers.
package cells

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"
)

// maxWindow is the largest zstd window that zstd's own tools read by default.
const maxWindow = 128 << 20

// Decoder turns layer data into cells of type T. It keeps its decompressors
// from one call to the next, since an infinite map has thousands of small
// chunks. The zero value is ready; it is for one goroutine, and starts none.
type Decoder[T ~uint32] struct {
	packed bytes.Reader
	piece  []byte
	gzip   gzip.Reader
	zlib   io.Reader
	zstd   *zstd.Decoder
}

// Decode returns exactly n cells, in rows of width, or an error. It never
// decompresses more than they take. No encoding means CSV.
func (d *Decoder[T]) Decode(ctx context.Context, text []byte, encoding, compression string, width, n int) ([]T, error) {
	switch {
	case encoding != "" && encoding != "csv" && encoding != "base64":
		return nil, fmt.Errorf("the encoding %.40q is not supported; use csv or base64", encoding)
	case encoding != "base64":
		return parseCSV[T](text, width, n)
	}
	packed, err := base64.StdEncoding.AppendDecode(nil, withoutSpaces(text))
	if err != nil {
		return nil, fmt.Errorf("the data is not base64: %w", err)
	}
	r, err := d.open(packed, compression)
	if err != nil {
		return nil, err
	}
	return d.read(ctx, r, n)
}

// withoutSpaces drops indentation; the base64 package skips only line ends.
func withoutSpaces(text []byte) []byte {
	text = bytes.TrimSpace(text)
	if bytes.IndexByte(text, ' ') < 0 && bytes.IndexByte(text, '\t') < 0 {
		return text
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte(" "), nil), []byte("\t"), nil)
}

func (d *Decoder[T]) open(packed []byte, compression string) (r io.Reader, err error) {
	d.packed.Reset(packed)
	switch compression {
	case "":
		r = &d.packed
	case "gzip":
		r, err = &d.gzip, d.gzip.Reset(&d.packed)
	case "zlib":
		if z, ok := d.zlib.(zlib.Resetter); ok {
			err = z.Reset(&d.packed, nil)
		} else {
			d.zlib, err = zlib.NewReader(&d.packed)
		}
		r = d.zlib
	case "zstd":
		if d.zstd != nil {
			err = d.zstd.Reset(&d.packed)
		} else {
			d.zstd, err = zstd.NewReader(&d.packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		}
		r = d.zstd
	default:
		return nil, fmt.Errorf("the compression %.40q is not supported; use gzip, zlib, zstd or none", compression)
	}
	if err != nil {
		return nil, fmt.Errorf("the data is not %s: %w", compression, err)
	}
	return r, nil
}

func (d *Decoder[T]) read(ctx context.Context, r io.Reader, n int) ([]T, error) {
	if d.piece == nil {
		d.piece = make([]byte, 64<<10)
	}
	var cells []T
	for len(cells) < n {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		piece := d.piece[:min(len(d.piece), 4*(n-len(cells)))]
		got, err := io.ReadFull(r, piece)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, wrongCount(len(cells)+got/4, n)
		} else if err != nil {
			return nil, fmt.Errorf("the data is damaged: %w", err)
		}
		if cells == nil { // only now, so that a size with no data behind it costs nothing
			cells = make([]T, 0, n)
		}
		for ; len(piece) > 0; piece = piece[4:] {
			cells = append(cells, T(binary.LittleEndian.Uint32(piece)))
		}
	}
	// Reading to the end also verifies the checksum.
	switch _, err := io.ReadFull(r, d.piece[:1]); {
	case err == nil:
		return nil, fmt.Errorf("the data holds more than the %d cells that its width and height call for", n)
	case !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("the data is damaged: %w", err)
	}
	return cells, nil
}

func wrongCount(got, want int) error {
	return fmt.Errorf("the data holds %d cells, but its width and height call for %d", got, want)
}

func parseCSV[T ~uint32](text []byte, width, n int) ([]T, error) {
	text = bytes.TrimSuffix(bytes.TrimSpace(text), []byte(","))
	got := bytes.Count(text, []byte(",")) + min(len(text), 1)
	if got != n {
		return nil, wrongCount(got, n)
	}
	cells := make([]T, n)
	at := 0
	for i := range cells {
		for at < len(text) && text[at] <= ' ' {
			at++
		}
		start, value := at, uint64(0)
		for at < len(text) && text[at]-'0' <= 9 && value <= math.MaxUint32 {
			value = value*10 + uint64(text[at]-'0')
			at++
		}
		if at > start && at < len(text) && text[at] == '.' { // scripts write 7 as 7.0
			at = len(text) - len(bytes.TrimLeft(text[at+1:], "0"))
		}
		for at < len(text) && text[at] <= ' ' {
			at++
		}
		if at == start || value > math.MaxUint32 || at < len(text) && text[at] != ',' {
			field, _, _ := bytes.Cut(text[start:], []byte(","))
			return nil, fmt.Errorf("value %d of the data, %.40q, is not a tile number; it is number %d in row %d",
				i+1, field, i%width+1, i/width+1)
		}
		cells[i] = T(value)
		at++
	}
	return cells, nil
}
