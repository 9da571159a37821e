// Package savefile reads and writes the JSON of Manager.Save. It knows the format,
// but no game. Nothing here has state, so it is safe from any goroutine.
package savefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/segue/segue/internal/textfile"
)

const (
	version = 1

	maxBytes   = 16 << 20
	maxEntries = 10_000 // scenes, in the stack and the history together
)

// File is a save.
type File struct {
	Stack   []Scene  `json:"stack"`
	History []Memory `json:"history,omitempty"` // oldest first
}

// Scene is one scene of a stack, which runs from the bottom to the top.
type Scene struct {
	Name     string          `json:"scene"`
	Base     bool            `json:"base,omitempty"`
	Payload  json.RawMessage `json:"payload,omitempty"`
	Bookmark json.RawMessage `json:"bookmark,omitempty"`
}

// Memory is a stack that a change replaced.
type Memory struct {
	Stack    []Scene `json:"stack"`
	LeftFrom string  `json:"leftFrom,omitempty"` // the scene whose event led away
	LeftBy   string  `json:"leftBy,omitempty"`   // that event
}

var (
	errTooLarge = fmt.Errorf("the save is larger than %d MiB", maxBytes>>20)
	errTooMany  = fmt.Errorf("the save has more than %d entries", maxEntries)
)

// Write returns a save as JSON. It refuses one that Read would.
func Write(f File) ([]byte, error) {
	entries := len(f.Stack)
	for _, m := range f.History {
		entries += len(m.Stack)
	}
	if entries > maxEntries {
		return nil, errTooMany
	}
	content, err := json.Marshal(struct {
		Version int `json:"version"`
		File
	}{version, f})
	if len(content) > maxBytes {
		return nil, errTooLarge
	}
	return content, err
}

// Read parses a save. No stack in the result is empty, and only its first scene can be a base.
func Read(content []byte) (f File, err error) {
	if len(content) > maxBytes {
		return f, errTooLarge
	}
	content, fault := textfile.ToUTF8(content)
	if fault != nil {
		return f, damaged(fault)
	}
	var top struct{ Version, Stack, History json.RawMessage }
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(content, &top); {
	case len(bytes.TrimSpace(content)) == 0:
		return f, errors.New("the save is empty")
	case errors.As(err, &syntax) && cutShort(content):
		return f, fmt.Errorf("the save is cut short, after %d bytes", len(bytes.TrimRight(content, "\x00")))
	case errors.As(err, &syntax):
		return f, damaged(textfile.Start().After(string(content[:max(0, syntax.Offset-1)])).Faultf("%v", err))
	case err != nil || top.Version == nil:
		return f, errors.New(`this is not a save: it has no "version"`)
	}
	if err := checkVersion(top.Version); err != nil {
		return f, err
	}
	r := reader{left: maxEntries}
	if f.Stack, err = r.stack(top.Stack); err == nil {
		f.History, err = r.history(top.History)
	}
	if err != nil && !errors.Is(err, errTooMany) {
		err = damaged(err)
	}
	return f, err
}

func damaged(err error) error { return fmt.Errorf("the save is damaged: %w", err) }

// cutShort reports whether content is the beginning of a JSON value. A crash can
// leave zeros in place of the rest.
func cutShort(content []byte) bool {
	err := json.NewDecoder(bytes.NewReader(bytes.TrimRight(content, "\x00\r\n"))).Decode(new(struct{}))
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
}

func checkVersion(raw json.RawMessage) error {
	var v float64
	switch err := json.Unmarshal(raw, &v); {
	case err == nil && v > version:
		return fmt.Errorf("the save is of version %v, which is newer than this game: it reads version %d", v, version)
	case v != version:
		return damaged(fmt.Errorf(`its "version" is not %d`, version))
	}
	return nil
}

// reader takes lists apart one item at a time, so as to stop at the limit.
type reader struct{ left int }

func (r *reader) stack(raw json.RawMessage) (scenes []Scene, err error) {
	err = each(raw, "stack", func(s Scene) error {
		switch r.left--; {
		case r.left < 0:
			return errTooMany
		case s.Name == "":
			return errors.New(`an entry has no "scene"`)
		case s.Base && len(scenes) > 0:
			return fmt.Errorf("scene %s is a base, but not the first of its stack", textfile.Quote(s.Name))
		}
		scenes = append(scenes, s)
		return nil
	})
	if err == nil && len(scenes) == 0 {
		err = errors.New("a stack has no scene")
	}
	return scenes, err
}

func (r *reader) history(raw json.RawMessage) (history []Memory, err error) {
	type item struct {
		Stack            json.RawMessage
		LeftFrom, LeftBy string
	}
	err = each(raw, "history", func(m item) error {
		stack, err := r.stack(m.Stack)
		history = append(history, Memory{stack, m.LeftFrom, m.LeftBy})
		return err
	})
	return history, err
}

// each calls f with the items of a list, which may be absent or null.
func each[T any](raw json.RawMessage, name string, f func(T) error) error {
	d := json.NewDecoder(bytes.NewReader(raw))
	if open, _ := d.Token(); open == nil {
		return nil
	} else if open != json.Delim('[') {
		return fmt.Errorf("%q is not a list", name)
	}
	for i := 1; d.More(); i++ {
		var item T
		var wrong *json.UnmarshalTypeError
		if err := d.Decode(&item); errors.As(err, &wrong) {
			return fmt.Errorf("entry %d of %q: %s cannot be a JSON %s", i, name, cmp.Or(wrong.Field, "it"), wrong.Value)
		} else if err != nil {
			return fmt.Errorf("entry %d of %q: %w", i, name, err)
		}
		if err := f(item); err != nil {
			return err
		}
	}
	return nil
}
