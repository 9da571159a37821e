package pack

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/segue/segue/asset/pack/internal/index"
)

// IndexName is the name of the file that makes a folder a pack.
const IndexName = index.Name

// ErrDamaged is matched by the error for a file of a pack whose size or hash is
// not what the index says.
var ErrDamaged = index.ErrDamaged

// Open returns the files of the pack at the root of fsys, which may be a
// folder, an embed.FS or a zip. It reads the index, which then answers Stat and
// ReadDir. A file is read whole, and verified, when its content is first wanted.
//
// The result is safe from any goroutine if fsys is.
func Open(fsys fs.FS) (fs.FS, error) {
	x, err := readIndex(fsys)
	if errors.Is(err, fs.ErrNotExist) {
		if below, _ := fs.Glob(fsys, "*/"+IndexName); len(below) > 0 { // only for the hint
			err = fmt.Errorf("%w; there is %s, so open that folder, with fs.Sub", err, below[0])
		}
	}
	if err != nil {
		return nil, fmt.Errorf("segue: open the pack: %w", err)
	}
	return index.NewFS(x, func(ctx context.Context, e index.Entry) ([]byte, error) {
		stored, err := fsys.Open(e.Hash.Path())
		if err != nil {
			return nil, fmt.Errorf("the pack is incomplete: %w", err)
		}
		defer stored.Close()
		return e.ReadContent(ctx, stored)
	}), nil
}

func readIndex(fsys fs.FS) (index.Index, error) {
	file, err := fsys.Open(IndexName)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := index.ReadFile(file)
	if err != nil {
		return nil, err
	}
	x, err := index.Parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", IndexName, err)
	}
	return x, nil
}
