//go:build !js

package slot

import (
	"errors"
	"os"
	"path/filepath"
)

// Slot is the file NAME/save.json in the user's folder for settings. Use it from
// one goroutine at a time.
type Slot struct{ Name string }

func (s Slot) path() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, s.Name, "save.json"), err
}

// Load returns the saved game, or an error that matches fs.ErrNotExist if there is none.
func (s Slot) Load() ([]byte, error) {
	path, err := s.path()
	if err != nil {
		return nil, errors.Join(os.ErrNotExist, err)
	}
	return os.ReadFile(path)
}

// Store replaces the saved game. If the program ends in mid-way, the old one stays.
func (s Slot) Store(saved []byte) error {
	path, err := s.path()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", saved, 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
