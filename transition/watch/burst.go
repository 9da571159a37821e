package watch

import (
	"slices"
	"time"
)

const (
	// quietAfterSave is how long files must rest before they are read. It spans
	// the steps of one save, and is three frames.
	quietAfterSave = 50 * time.Millisecond
	// quietAfterMany applies from manyFiles on: a checkout or an export pauses for longer.
	quietAfterMany = 400 * time.Millisecond
	manyFiles      = 10
	// patience is how long one file can keep the others waiting. It may be a log.
	patience = time.Second
)

// burst collects the changes that follow each other closely. The zero value is empty.
type burst struct {
	files map[string]firstChange
	last  time.Time
}

type firstChange struct {
	at      time.Time
	existed bool
}

// changes is what a burst came to.
type changes struct {
	paths []string // sorted
	// listing says that a file has been made or removed, and not only written.
	listing bool
}

func (b *burst) add(name string, existed bool) {
	now := time.Now()
	first, known := b.files[name]
	if !known {
		if b.files == nil {
			b.files = map[string]firstChange{}
		}
		first = firstChange{now, existed}
		b.files[name] = first
	}
	if now.Sub(first.at) < patience {
		b.last = now
	}
}

// due returns when the burst is over, unless more comes.
func (b *burst) due() time.Time {
	if len(b.files) >= manyFiles {
		return b.last.Add(quietAfterMany)
	}
	return b.last.Add(quietAfterSave)
}

// changes leaves out the files that came and went, such as an editor's temporary one.
func (b *burst) changes(exists func(name string) bool) (c changes) {
	for name, first := range b.files {
		if now := exists(name); now || first.existed {
			c.paths, c.listing = append(c.paths, name), c.listing || now != first.existed
		}
	}
	slices.Sort(c.paths)
	return c
}
