package transition

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/suggest"
)

// request is a recorded wish. The fields after options are guarded by the
// queue's mutex.
type request struct {
	kind   data.Kind
	scene  string // empty for Reload and Close
	ticket *Ticket
	serial uint64 // orders it among requests and pre-caches
	options

	started  bool  // the game loop has it
	entering bool  // its Enter stage has begun
	failing  bool  // it will not succeed
	stop     error // why it should stop
}

// Change replaces the base scene, and the additive scenes that are not
// persistent, with the named one. A change to the current scene is a fresh
// visit. It is safe from any goroutine.
//
// If it returns an error, nothing has started; later failures reach the ticket
// and the log.
func (m *Manager) Change(scene string, opts ...Option) (*Ticket, error) {
	return m.submit(data.Change, scene, opts)
}

// Reload is a [Manager.Change] to the scene that is current when it starts, with
// the same payload unless it is given another. It is safe from any goroutine.
func (m *Manager) Reload(opts ...Option) (*Ticket, error) { return m.submit(data.Reload, "", opts) }

// Add puts a scene on top of the live ones. Adding a live scene succeeds and
// does nothing. It is safe from any goroutine.
func (m *Manager) Add(scene string, opts ...Option) (*Ticket, error) {
	return m.submit(data.Add, scene, opts)
}

// Remove takes an additive scene away. Removing an absent one succeeds and does
// nothing; removing the base is an error. It is safe from any goroutine.
func (m *Manager) Remove(scene string, opts ...Option) (*Ticket, error) {
	return m.submit(data.Remove, scene, opts)
}

func (m *Manager) submit(kind data.Kind, scene string, opts []Option) (ticket *Ticket, err error) {
	r := &request{kind: kind, scene: scene, serial: m.serial.Add(1)}
	switch kind {
	case data.Change, data.Add:
		err = m.enterable(scene)
	case data.Remove:
		_, err = m.catalog.find(scene)
	}
	if err == nil {
		r.options, err = m.readOptions(opts)
	}
	if err == nil {
		ticket, err = m.queue.submit(r, m.admit)
	}
	return ticket, refusal(kind.String(), err)
}

func refusal(verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("segue: %s: %w", strings.ToLower(verb), err)
}

// enterable checks that a scene exists, and that it and those that enter with
// it have handlers.
func (m *Manager) enterable(name string) error {
	if _, err := m.catalog.find(name); err != nil {
		return err
	}
	for _, s := range m.catalog.party(name) {
		if err := m.handled(s, true); err != nil {
			return fmt.Errorf("scene %q: %w", s.Name, err)
		}
	}
	return nil
}

func (m *Manager) handled(s data.Scene, hint bool) error {
	types := &m.table().Types
	if _, ok := types.Get(s.Type); ok || s.Type == "" {
		return nil
	}
	near := ""
	if hint {
		near = suggest.Hint(string(s.Type), slices.Values(types.Keys()))
	}
	return fmt.Errorf("%w is registered for type %q%s", ErrNoHandler, s.Type, near)
}

// admit refuses a request that cannot run among the scenes that it finds.
func (m *Manager) admit(r *request, o outlook) error {
	switch sure := len(o.ahead) == 0; {
	case r.kind == data.Change:
		if m.cfg.StrictNext && o.base != "" && !m.leadsTo(r.scene, o) {
			return fmt.Errorf("scene %q is %w of %q", r.scene, ErrNotNext, o.base)
		}
	case !sure:
	case r.kind == data.Reload:
		if o.base == "" {
			return ErrNoScene
		}
	case o.base != "" && (r.kind == data.Remove && r.scene == o.base || slices.Contains(r.remove, o.base)):
		return fmt.Errorf("%q is the base scene, which only Change replaces", o.base)
	}
	return nil
}

// leadsTo reports whether the base, or a scene that is or may soon be above it,
// lists the target in its Next.
func (m *Manager) leadsTo(target string, o outlook) bool {
	var scenes []data.Scene
	for _, name := range append([]string{o.base}, o.additive...) {
		s, _ := m.catalog.find(name)
		scenes = append(scenes, s)
	}
	for _, r := range o.ahead {
		switch r.kind {
		case data.Add:
			scenes = append(scenes, m.catalog.party(r.scene)...)
		case data.Change:
			scenes = append(scenes, m.catalog.party(r.scene)[1:]...)
		}
	}
	return slices.ContainsFunc(scenes, func(s data.Scene) bool { return slices.Contains(s.Next, target) })
}

// expired returns the error for a request whose context has ended, or nil.
func (o *options) expired() error {
	if o.ctx == nil || o.ctx.Err() == nil {
		return nil
	}
	if cause := context.Cause(o.ctx); !errors.Is(cause, o.ctx.Err()) {
		return fmt.Errorf("%w: %w: %w", ErrCanceled, o.ctx.Err(), cause)
	}
	return fmt.Errorf("%w: %w", ErrCanceled, o.ctx.Err())
}
