package transition

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/savefile"
	"github.com/segue/segue/internal/scenegraph"
	"github.com/segue/segue/internal/suggest"
)

// saves turns scenes into the records of a save file, and back.
type saves struct {
	catalog   *catalog
	registry  registry
	bookmarks *bookmarks
	log       *slog.Logger
}

// write is for the game loop.
func (s saves) write(visits stack, past history) ([]byte, error) {
	var err error
	var layout scenegraph.Layout
	visits = visits.filter(func(v *visit) bool { return v.region == nil })
	for i, e := range s.bookmarks.layout(visits, func(scene string, fault error) {
		err = errors.Join(err, fmt.Errorf("scene %q: %w", scene, fault))
	}) {
		if v := visits[i]; !e.Modal() || e.Marked || !v.live && !v.over && s.bookmarks.expected(v) {
			layout = append(layout, e)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(layout) == 0 {
		return nil, ErrNoScene
	}
	var file savefile.File
	if file.Stack, err = s.records(layout); err != nil {
		return nil, err
	}
	for _, m := range past {
		records, err := s.records(m.layout)
		if err != nil {
			return nil, fmt.Errorf("history: %w", err)
		}
		file.History = append(file.History, savefile.Memory{Stack: records, LeftFrom: m.leftBy.scene, LeftBy: m.leftBy.event})
	}
	return savefile.Write(file)
}

func (s saves) records(layout scenegraph.Layout) (records []savefile.Scene, err error) {
	for _, e := range layout {
		record, takes := savefile.Scene{Name: e.Scene.Name, Base: e.Base}, s.registry.takes(e.Scene)
		if e.Payload != nil {
			record.Payload, err = savefile.Encode(e.Payload, takes)
		}
		if err == nil && e.Marked {
			record.Bookmark, err = savefile.Encode(e.Bookmark, takes)
		}
		if err != nil {
			return nil, fmt.Errorf("scene %q: %w: %w", e.Scene.Name, ErrPayload, err)
		}
		records = append(records, record)
	}
	return records, nil
}

// read is safe from any goroutine.
func (s saves) read(content []byte) (*restore, error) {
	file, err := savefile.Read(content)
	if err != nil {
		return nil, err
	}
	var r restore
	var hints suggest.Budget
	if r.layout, err = s.layout(file.Stack, &hints); err != nil {
		return nil, err
	}
	var firstDropped error
	for _, m := range file.History {
		layout, err := s.layout(m.Stack, &hints)
		if err == nil && !layout[0].Base {
			err = errors.New("an entry has no base scene")
		}
		if err != nil {
			firstDropped = cmp.Or(firstDropped, err)
			continue
		}
		var leftBy sceneEvent
		if from := s.catalog.findSaved(m.LeftFrom); from != nil {
			leftBy = sceneEvent{from.Name, m.LeftBy}
		}
		r.history = append(r.history, memory{layout, leftBy})
	}
	if firstDropped != nil {
		s.log.Warn("segue: part of a save's history was dropped", "entries", len(file.History)-len(r.history), "err", firstDropped)
	}
	return &r, nil
}

func (s saves) layout(records []savefile.Scene, hints *suggest.Budget) (layout scenegraph.Layout, err error) {
	seen := map[*data.Scene]bool{}
	for _, record := range records {
		e := scenegraph.Entry{Scene: s.catalog.findSaved(record.Name), Base: record.Base, Marked: record.Bookmark != nil}
		switch {
		case e.Scene == nil:
			return nil, fmt.Errorf("the save names an %w; if it was renamed, list the old name in its Was", s.catalog.unknown(record.Name, hints.Hint))
		case seen[e.Scene]:
			return nil, fmt.Errorf("the save has scene %q twice", e.Scene.Name)
		}
		if err := s.registry.handled(e.Scene, hints.Hint); err != nil {
			return nil, fmt.Errorf("scene %q: %w", e.Scene.Name, err)
		}
		takes := s.registry.takes(e.Scene)
		if e.Payload, err = savefile.Decode(record.Payload, takes); err == nil {
			e.Bookmark, err = savefile.Decode(record.Bookmark, takes)
		}
		if err != nil {
			return nil, fmt.Errorf("scene %q: %w: %w", e.Scene.Name, ErrPayload, err)
		}
		seen[e.Scene], layout = true, append(layout, e)
	}
	return layout, nil
}
