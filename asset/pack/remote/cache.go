package remote

import (
	"container/list"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/segue/segue/asset/pack/internal/index"
)

// cache keeps downloaded files in a folder. Each is verified when it is read, so
// one that a crash or another process has spoilt costs only a download. For the
// same reason a failure to write is no error. It is safe from any goroutine.
type cache struct {
	dir   string
	limit int64

	mu    sync.Mutex
	bytes int64
	byUse list.List // of cached, the least recently used first
	files map[index.Hash]*list.Element
}

type cached struct {
	hash index.Hash
	size int64
}

// openCache takes over the files of earlier runs. Their times tell their last use.
func openCache(dir string, limit int64) (*cache, error) {
	c := &cache{dir: filepath.Join(dir, "segue-cache"), limit: limit, files: map[index.Hash]*list.Element{}}
	if err := os.MkdirAll(c.dir, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(c.dir)
	if err != nil {
		return nil, err
	}
	var infos []fs.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil && info.Mode().IsRegular() {
			infos = append(infos, info)
		}
	}
	slices.SortStableFunc(infos, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, info := range infos {
		if hash, ok := index.ParseFileName(info.Name()); ok {
			c.note(hash, info.Size())
		}
	}
	c.makeRoom(0)
	return c, nil
}

// before returns a Fetch that calls download only for what the cache lacks.
func (c *cache) before(download index.Fetch) index.Fetch {
	return func(ctx context.Context, e index.Entry) ([]byte, error) {
		if content, err := c.read(ctx, e); err == nil {
			return content, nil
		}
		content, err := download(ctx, e)
		if err == nil {
			c.write(e.Hash, content)
		}
		return content, err
	}
}

func (c *cache) pathOf(h index.Hash) string { return filepath.Join(c.dir, h.FileName()) }

func (c *cache) read(ctx context.Context, e index.Entry) ([]byte, error) {
	file, err := os.Open(c.pathOf(e.Hash))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := e.ReadContent(ctx, file)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := c.files[e.Hash]; element != nil {
		c.byUse.MoveToBack(element)
		c.touch(e.Hash)
	}
	return content, nil
}

func (c *cache) write(h index.Hash, content []byte) {
	size := int64(len(content))
	c.mu.Lock()
	defer c.mu.Unlock()
	if size > c.limit || !c.remove(h) || !c.makeRoom(size) {
		return
	}
	c.note(h, size)
	if os.WriteFile(c.pathOf(h), content, 0o666) != nil {
		c.remove(h)
		return
	}
	c.touch(h)
}

// touch stamps a file from the same clock, whether it was read or written.
func (c *cache) touch(h index.Hash) { _ = os.Chtimes(c.pathOf(h), time.Time{}, time.Now()) }

func (c *cache) note(h index.Hash, size int64) {
	c.files[h] = c.byUse.PushBack(cached{h, size})
	c.bytes += size
}

// makeRoom reports whether size more bytes now fit.
func (c *cache) makeRoom(size int64) bool {
	for next := c.byUse.Front(); next != nil && c.bytes+size > c.limit; {
		oldest := next.Value.(cached)
		next = next.Next()
		c.remove(oldest.hash)
	}
	return c.bytes+size <= c.limit
}

// remove reports whether the file is gone.
func (c *cache) remove(h index.Hash) bool {
	if err := os.Remove(c.pathOf(h)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	if element := c.files[h]; element != nil {
		c.bytes -= c.byUse.Remove(element).(cached).size
		delete(c.files, h)
	}
	return true
}
