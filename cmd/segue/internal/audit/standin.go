package audit

import (
	"errors"
	"io/fs"
	"sync"
	"testing/fstest"
)

// standIns is a file system in which some files, present or not, are empty. It
// is safe from any goroutine.
type standIns struct {
	fsys  fs.FS
	paths sync.Map
}

func (s *standIns) add(name string) { s.paths.Store(name, true) }

func (s *standIns) has(name string) bool {
	_, ok := s.paths.Load(name)
	return ok
}

func (s *standIns) Open(name string) (fs.File, error) {
	if s.has(name) {
		return fstest.MapFS{"empty": {}}.Open("empty")
	}
	return s.fsys.Open(name)
}

// ReadDir fails, which keeps the cache from checking letter case a second time.
func (*standIns) ReadDir(string) ([]fs.DirEntry, error) { return nil, errors.ErrUnsupported }
