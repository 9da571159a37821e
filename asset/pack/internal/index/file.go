package index

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"sync"
)

// file fetches its content when that is first wanted: behind fs.Sub, a Stat is
// an Open. Close, from any goroutine, ends a fetch.
type file struct {
	info     info
	content  func() (*bytes.Reader, error)
	cancel   context.CancelFunc
	progress func() // may be nil
}

func newFile(of info, fetch Fetch) *file {
	ctx, cancel := context.WithCancel(context.Background())
	f := &file{info: of, cancel: cancel}
	f.content = sync.OnceValues(func() (*bytes.Reader, error) {
		content, err := fetch.content(context.WithValue(ctx, progressKey{}, f.progress), of)
		return bytes.NewReader(content), err
	})
	return f
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *file) Close() error               { f.cancel(); return nil }

// SetContext is how the asset cache ends the fetch of a load that it has dropped.
func (f *file) SetContext(ctx context.Context) { context.AfterFunc(ctx, f.cancel) }

// SetProgress is how it learns that a slow fetch is moving. It comes before any Read.
func (f *file) SetProgress(arrived func()) { f.progress = arrived }

func (f *file) Read(b []byte) (int, error) {
	r, err := f.content()
	if err != nil {
		return 0, err
	}
	return r.Read(b)
}

func (f *file) ReadAt(b []byte, offset int64) (int, error) {
	r, err := f.content()
	if err != nil {
		return 0, err
	}
	return r.ReadAt(b, offset)
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	r, err := f.content()
	if err != nil {
		return 0, err
	}
	return r.Seek(offset, whence)
}

type progressKey struct{}

// followed reads for a fetch: it ends with that, and reports its progress.
type followed struct {
	ctx  context.Context
	from io.Reader
}

func (f followed) Read(b []byte) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := f.from.Read(b)
	if arrived, _ := f.ctx.Value(progressKey{}).(func()); arrived != nil && n > 0 {
		arrived()
	}
	return n, err
}

// folder is an open folder.
type folder struct {
	info   info
	unread []fs.DirEntry
}

func (d *folder) Stat() (fs.FileInfo, error) { return d.info, nil }
func (d *folder) Close() error               { return nil }

func (d *folder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.info.entry.Path, Err: errIsFolder}
}

func (d *folder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.unread) {
		n = len(d.unread)
	}
	entries := d.unread[:n:n]
	d.unread = d.unread[n:]
	return entries, nil
}
