package game

import (
	"errors"
	"io/fs"
	"log/slog"
	"slices"

	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// Slot keeps one saved game.
type Slot interface {
	// Load returns an error that matches fs.ErrNotExist if nothing has been saved.
	Load() ([]byte, error)
	Store(saved []byte) error
}

// autosave saves the live scenes whenever a request ends in a level. Their
// bookmarks hold all that there is to save: where the hero stands, and the bag.
type autosave struct {
	scenes  *transition.Manager
	slot    Slot
	message *Message
}

func newAutosave(m *transition.Manager, slot Slot, message *Message) autosave {
	a := autosave{m, slot, message}
	events.Subscribe(m.Events(), func(e events.Finished) {
		if e.Err == nil && slices.ContainsFunc(m.Live(), func(v *handlers.Visit) bool { return v.Scene.Type == "level" }) {
			a.save()
		}
	})
	return a
}

func (a autosave) exists() bool {
	_, err := a.slot.Load()
	return !errors.Is(err, fs.ErrNotExist)
}

func (a autosave) save() {
	saved, err := a.scenes.Save()
	if err == nil {
		err = a.slot.Store(saved)
	}
	a.report("The game could not be saved.", err)
}

func (a autosave) resume() {
	saved, err := a.slot.Load()
	if err == nil {
		_, err = a.scenes.Restore(saved)
	}
	a.report("The saved game cannot be opened.", err)
}

func (a autosave) report(text string, err error) {
	if err != nil {
		slog.Warn(text, "err", err)
		a.message.say(text)
	}
}
