// Package index reads and writes the index of a pack, and makes a file system
// of it. docs/packs.md gives the format.
package index

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/internal/fspath"
	"github.com/segue/segue/internal/textfile"
)

const (
	// Name is the index's name in a pack.
	Name = "segue-pack.json"
	// Folder holds the stored files of a pack.
	Folder = "files"
	// MaxSize is the size of the largest index: about 400,000 files.
	MaxSize = 64 << 20

	format  = "segue-pack"
	version = 1
	// suffix keeps hosts from refusing a file, or converting it as text.
	suffix = ".bin"
)

// ErrDamaged is matched by the error for content that is not what the index says.
var ErrDamaged = errors.New("the file does not match the pack's index")

// Hash is a SHA-256. A stored file's name is made from these bytes and nothing
// else, so no index can lead outside a folder.
type Hash [sha256.Size]byte

// ParseHash reads 64 hexadecimal digits.
func ParseHash(text string) (h Hash, ok bool) {
	if len(text) != 2*len(h) {
		return h, false
	}
	_, err := hex.Decode(h[:], []byte(text))
	return h, err == nil
}

// ParseFileName is the reverse of [Hash.FileName].
func ParseFileName(name string) (Hash, bool) {
	h, ok := ParseHash(strings.TrimSuffix(name, suffix))
	return h, ok && h.FileName() == name
}

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// FileName returns the name of the file with this content.
func (h Hash) FileName() string { return h.String() + suffix }

// Path returns where in a pack that file is.
func (h Hash) Path() string { return Folder + "/" + h.FileName() }

// Entry is a file of a pack.
type Entry struct {
	Path string
	Size int64
	Hash Hash
}

// ReadContent reads the entry's content from r, and verifies it. With
// [ErrDamaged] it returns what it has read. ctx is the one that a [Fetch] got.
func (e Entry) ReadContent(ctx context.Context, r io.Reader) ([]byte, error) {
	const onTrust = 16 << 20 // an index can claim any size
	content := bytes.NewBuffer(make([]byte, 0, min(e.Size, onTrust)+bytes.MinRead+1))
	n, err := content.ReadFrom(io.LimitReader(followed{ctx, r}, e.Size+1))
	switch {
	case err != nil:
		return nil, err
	case n > e.Size:
		err = fmt.Errorf("%w: it has more than the %d bytes stated", ErrDamaged, e.Size)
	case n < e.Size:
		err = fmt.Errorf("%w: it has %d of the %d bytes stated", ErrDamaged, n, e.Size)
	case sha256.Sum256(content.Bytes()) != e.Hash:
		err = fmt.Errorf("%w: its hash differs", ErrDamaged)
	}
	return content.Bytes(), err
}

// Index is the files of a pack, sorted by path.
type Index []Entry

type document struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Files   []row  `json:"files"`
}

type row struct {
	Path   string `json:"path"`
	Size   *int64 `json:"size"`
	SHA256 string `json:"sha256"`
}

// Marshal returns the index's file, with a line for each entry.
func (x Index) Marshal() ([]byte, error) {
	out := fmt.Appendf(nil, "{\n  \"format\": %q,\n  \"version\": %d,\n  \"files\": [", format, version)
	separator := ""
	for _, e := range x {
		line, err := json.Marshal(row{e.Path, &e.Size, e.Hash.String()})
		if err != nil {
			return nil, err
		}
		out, separator = fmt.Appendf(out, "%s\n    %s", separator, line), ","
	}
	out = append(out, "\n  ]\n}\n"...)
	return out, checkSize(out)
}

func checkSize(content []byte) error {
	if len(content) > MaxSize {
		return fmt.Errorf("%w: an index may have %d MiB; split the pack", asset.ErrTooLarge, MaxSize>>20)
	}
	return nil
}

// ReadFile returns the content of an index's file, or as much as [Parse] needs
// to refuse it.
func ReadFile(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, MaxSize+1)) }

// Parse checks an index's file. Its errors leave the file's name to the caller.
func Parse(content []byte) (Index, error) {
	if err := checkSize(content); err != nil {
		return nil, err
	}
	text, fault := textfile.ToUTF8(content)
	if fault != nil {
		return nil, fault
	}
	var doc document
	err := json.Unmarshal(text, &doc) // it reads on past a value of the wrong type
	var syntax *json.SyntaxError
	var wrong *json.UnmarshalTypeError
	line := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	switch {
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("line %d: not valid JSON: %w", line(syntax.Offset), err)
	case doc.Format != format:
		return nil, fmt.Errorf(`it is not the index of a pack, which has "format": %q`, format)
	case doc.Version > version:
		return nil, fmt.Errorf("the pack has version %d, and this Segue reads up to %d; update it", doc.Version, version)
	case errors.As(err, &wrong):
		return nil, fmt.Errorf("line %d: %q cannot be this %s", line(wrong.Offset), wrong.Field, wrong.Value)
	case err != nil:
		return nil, err
	case doc.Version < 1 || doc.Files == nil:
		return nil, errors.New(`the index lacks its "version" or its "files"`)
	}
	return fromRows(doc.Files)
}

func fromRows(rows []row) (Index, error) {
	x := make(Index, len(rows))
	for i, r := range rows {
		if err := CheckPath(r.Path); err != nil {
			return nil, fmt.Errorf("%q: %w", r.Path, err)
		}
		hash, ok := ParseHash(r.SHA256)
		if !ok {
			return nil, fmt.Errorf(`%q: "sha256" must be 64 hexadecimal digits`, r.Path)
		}
		const maxFile = 1 << 53 // what JSON holds exactly everywhere
		if r.Size == nil || *r.Size < 0 || *r.Size > maxFile {
			return nil, fmt.Errorf(`%q: "size" must be a number of bytes`, r.Path)
		}
		x[i] = Entry{r.Path, *r.Size, hash}
	}
	x.Sort()
	for i, e := range x {
		if i > 0 && x[i-1].Path == e.Path {
			return nil, fmt.Errorf("%q is listed twice", e.Path)
		}
		if len(x.under(e.Path)) > 0 {
			return nil, fmt.Errorf("%q is both a file and a folder", e.Path)
		}
	}
	return x, nil
}

// CheckPath says why a pack cannot have a file of that name.
func CheckPath(name string) error {
	clean, err := fspath.Clean(name)
	if err != nil {
		return errors.Unwrap(err)
	}
	if clean != name {
		return fmt.Errorf("a game would look for this path as %q", clean)
	}
	return nil
}

// Sort puts the entries in order.
func (x Index) Sort() {
	slices.SortFunc(x, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
}

// search returns the position that name has, or would have.
func (x Index) search(name string) (int, bool) {
	return slices.BinarySearchFunc(x, name, func(e Entry, name string) int { return strings.Compare(e.Path, name) })
}

// under returns the files in a folder, at any depth.
func (x Index) under(dir string) Index {
	if dir == "." {
		return x
	}
	first, _ := x.search(dir + "/")
	end, _ := x.search(dir + string('/'+1))
	return x[first:end]
}
