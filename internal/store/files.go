package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/segue/segue/internal/suggest"
)

// maxHints bounds the costly look-ups for near names in long listings, so that a
// whole folder of missing files fails in linear time.
const maxHints = 4 * maxErrors

// files reads the game's file system by Segue's rules. Its errors leave the
// path for the caller to add. It is safe from any goroutine.
type files struct {
	fsys    fs.FS
	maxFile int64

	hints atomic.Int32 // since the last batch began

	mu       sync.Mutex
	listings map[string]listing
}

// listing is the names in a directory. It is nil where the file system cannot
// list, as over HTTP.
type listing map[string]struct{}

func (l listing) has(name string) bool { _, ok := l[name]; return ok }

var errNoFS = fmt.Errorf("%w: no file system was given", fs.ErrNotExist)

// stat returns the size of a file that can be loaded.
func (f *files) stat(name string) (int64, error) {
	if f.fsys == nil {
		return 0, errNoFS
	}
	info, err := fs.Stat(f.fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, f.explainMiss(name, err)
	} else if err != nil {
		return 0, bare(err)
	}
	if stored := f.storedAs(name); stored != name {
		return 0, notExist(fs.ErrNotExist, stored)
	}
	switch {
	case info.IsDir():
		return 0, fmt.Errorf("it is a directory; %s/* names its files", name)
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeDevice|fs.ModeSocket) != 0:
		return 0, errors.New("it is not a regular file")
	case info.Size() > f.maxFile:
		return 0, f.tooLarge()
	}
	return max(0, info.Size()), nil
}

// read returns a file's content, which is never nil.
func (f *files) read(name string) ([]byte, error) {
	file, err := f.fsys.Open(name)
	if err != nil {
		return nil, bare(err)
	}
	defer file.Close()
	// Archives and servers can be wrong about the size, so a large one is believed
	// only once the file has shown that it has some content.
	const onTrust = 4 << 20
	var size int64
	if info, err := file.Stat(); err == nil {
		size = min(max(0, info.Size()), f.maxFile, math.MaxInt-1)
	}
	content := make([]byte, 0, min(size, onTrust)+1)
	r := io.LimitReader(file, min(f.maxFile, math.MaxInt64-1)+1)
	for {
		if len(content) == cap(content) {
			content = append(make([]byte, 0, roomFor(len(content), int(size))), content...)
		}
		n, err := r.Read(content[len(content):cap(content)])
		content = content[:len(content)+n]
		switch {
		case int64(len(content)) > f.maxFile:
			return nil, f.tooLarge()
		case errors.Is(err, io.EOF):
			return content, nil
		case err != nil:
			return nil, bare(err)
		}
	}
}

// roomFor returns the next capacity for a file of a stated size, with one byte
// to spare so that its end is seen.
func roomFor(have, stated int) int {
	if have <= stated {
		return stated + 1
	}
	return have + have/2 + 512
}

func (f *files) tooLarge() error {
	return fmt.Errorf("%w: the file has more than the %d bytes that MaxFile allows", ErrTooLarge, f.maxFile)
}

// bare takes the operation and path off a file system's error.
func bare(err error) error {
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // only an outermost one says nothing more
		return pathErr.Err
	}
	return err
}

// explainMiss looks for the usual reasons: a slip in the name, or a file system
// that starts at the wrong directory.
func (f *files) explainMiss(name string, cause error) error {
	if near := f.nearest(name); near != "" {
		return notExist(cause, near)
	}
	top := f.list(".", false)
	if top == nil {
		if _, err := fs.Stat(f.fsys, "."); errors.Is(err, fs.ErrNotExist) && errors.As(err, new(syscall.Errno)) {
			return fmt.Errorf("%w, and neither does the root of the asset file system", notExist(cause, ""))
		}
	}
	if first, _, _ := strings.Cut(name, "/"); !top.has(first) && len(top) <= maxHints && f.hints.Add(1) <= maxHints {
		for _, dir := range slices.Sorted(maps.Keys(top)) {
			if _, err := fs.Stat(f.fsys, path.Join(dir, name)); err == nil {
				return notExist(cause, path.Join(dir, name))
			}
		}
	}
	return notExist(cause, "")
}

// notExist words a miss alike on every OS, and adds the near match if there is one.
func notExist(cause error, near string) error {
	if cause = bare(cause); errors.As(cause, new(syscall.Errno)) {
		cause = fs.ErrNotExist
	}
	if near == "" {
		return cause
	}
	return fmt.Errorf("%w (did you mean %s?)", cause, near)
}

// list returns a directory's names, from memory unless fresh is set.
func (f *files) list(dir string, fresh bool) listing {
	f.mu.Lock()
	names, ok := f.listings[dir]
	f.mu.Unlock()
	if ok && (!fresh || names == nil) {
		return names
	}
	entries, err := fs.ReadDir(f.fsys, dir)
	return f.remember(dir, entries, err)
}

func (f *files) remember(dir string, entries []fs.DirEntry, err error) (names listing) {
	if err == nil {
		names = make(listing, len(entries))
		for _, e := range entries {
			names[e.Name()] = struct{}{}
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.listings[dir] = names
	return names
}

// storedAs returns the spelling under which an existing file is stored. That
// differs from name only where the file system ignores letter case.
func (f *files) storedAs(name string) string {
	if name == "." {
		return name
	}
	dir, base := path.Dir(name), path.Base(name)
	storedDir := f.storedAs(dir)
	if !f.list(storedDir, false).has(base) {
		if names := f.list(storedDir, true); !names.has(base) {
			for stored := range names {
				if strings.EqualFold(stored, base) {
					return path.Join(storedDir, stored)
				}
			}
		}
	}
	if storedDir == dir {
		return name
	}
	return path.Join(storedDir, base)
}

// nearest returns an existing path that a missing one resembles, or "".
func (f *files) nearest(name string) string {
	near := "."
	for element := range strings.SplitSeq(name, "/") {
		names := f.list(near, false)
		if !names.has(element) {
			if len(names) > maxHints && f.hints.Add(1) > maxHints {
				return ""
			}
			if element = suggest.Nearest(element, maps.Keys(names)); element == "" {
				return ""
			}
		}
		near = path.Join(near, element)
	}
	if _, err := fs.Stat(f.fsys, near); err != nil {
		return "" // the listing is out of date
	}
	return near
}
