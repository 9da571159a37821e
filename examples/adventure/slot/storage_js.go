package slot

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall/js"
)

// Slot is the item with that name in localStorage. Use it from one goroutine at a time.
type Slot struct{ Name string }

// Load returns the saved game, or an error that matches fs.ErrNotExist if there is none.
func (s Slot) Load() ([]byte, error) {
	item, err := storage("getItem", s.Name)
	if err != nil || item.IsNull() {
		return nil, errors.Join(fs.ErrNotExist, err)
	}
	return []byte(item.String()), nil
}

// Store replaces the saved game.
func (s Slot) Store(saved []byte) error {
	_, err := storage("setItem", s.Name, string(saved))
	return err
}

// storage calls a method of localStorage. A browser throws if that is full or
// turned off, even on reading the property, and only a call turns that into a panic.
func storage(method string, args ...any) (result js.Value, err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("localStorage: %v", thrown)
		}
	}()
	return js.Global().Get("Reflect").Call("get", js.Global(), "localStorage").Call(method, args...), nil
}
