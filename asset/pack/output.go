package pack

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/segue/segue/asset/pack/internal/index"
	"github.com/segue/segue/internal/textfile"
)

// output is the folder of a pack while it is written. holds and store are safe
// from any goroutine.
type output struct {
	dir    string
	old    index.Index // nil if the folder held no pack
	ledger *ledger

	mu     sync.Mutex
	stored map[index.Hash]func() (bool, error) // so that equal files are written once
}

func openOutput(dir string) (*output, error) {
	if dir == "" {
		return nil, errors.New("the pack's folder has no name")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	old, err := readIndex(os.DirFS(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("in %s: %w; it is not overwritten, so remove it or choose another folder", dir, err)
	}
	if err := os.MkdirAll(filepath.Join(dir, index.Folder), 0o777); err != nil {
		return nil, err
	}
	l, err := openLedger(filepath.Join(dir, ledgerName))
	if err != nil {
		return nil, err
	}
	return &output{dir: dir, old: old, ledger: l, stored: map[index.Hash]func() (bool, error){}}, nil
}

func (o *output) close() { o.ledger.close() }

func (o *output) pathOf(h index.Hash) string { return filepath.Join(o.dir, index.Folder, h.FileName()) }

// holds reports whether the folder has that content, undamaged.
func (o *output) holds(h index.Hash) (size int64, ok bool) {
	found, size, err := hashFile(os.DirFS(o.dir), h.Path())
	return size, err == nil && found == h
}

// store makes sure that the folder holds content, and reports whether this run
// had to write it.
func (o *output) store(h index.Hash, content io.Reader) (written bool, err error) {
	o.mu.Lock()
	once := o.stored[h]
	if once == nil {
		once = sync.OnceValues(func() (bool, error) {
			if _, ok := o.holds(h); ok {
				return false, nil
			}
			return true, o.create(h, content)
		})
		o.stored[h] = once
	}
	o.mu.Unlock()
	return once()
}

// create needs no temporary file. No index names the file until it is whole, and
// if the run is cut short, the ledger lets the next one replace it.
func (o *output) create(h index.Hash, content io.Reader) error {
	name := o.pathOf(h)
	if _, err := os.Lstat(name); err == nil {
		if !o.ledger.wrote(h) {
			return fmt.Errorf("%s is in the way, and no earlier run wrote it; remove it", name)
		}
		if err := os.Remove(name); err != nil {
			return err
		}
	}
	if err := o.ledger.addFile(h); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	sum := sha256.New()
	if _, err = io.Copy(io.MultiWriter(file, sum), content); err == nil && index.Hash(sum.Sum(nil)) != h {
		err = errors.New("the file changed while it was being packed")
	}
	return errors.Join(err, file.Sync(), file.Close())
}

// publish replaces the index, if it differs, and returns its size.
func (o *output) publish(x index.Index) (int64, error) {
	content, err := x.Marshal()
	if err == nil && !slices.Equal(x, o.old) {
		err = textfile.Replace(filepath.Join(o.dir, IndexName), content)
	}
	return int64(len(content)), err
}

// sweep removes the files of earlier runs that are no longer needed.
func (o *output) sweep(current index.Index, prune bool) (removed int, err error) {
	if !prune && slices.Equal(current, o.old) {
		return 0, nil // the pack before this one is still the last that was replaced
	}
	if !prune {
		current = slices.Concat(current, o.old)
	}
	needed := map[index.Hash]bool{}
	for _, e := range current {
		needed[e.Hash] = true
	}
	for _, h := range o.ledger.files() {
		if needed[h] {
			continue
		}
		if err := os.Remove(o.pathOf(h)); err == nil {
			removed++
		} else if !errors.Is(err, fs.ErrNotExist) {
			return removed, fmt.Errorf("the pack is written, but an old file stays: %w", err)
		}
	}
	return removed, o.ledger.keepOnly(needed)
}
