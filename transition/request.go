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

// admit checks a request against the scenes that it finds, or is expected to:
// the base, which may be "", and the additive ones. If the base is only a guess,
// sure is false and the request is checked again when it starts.
func (m *Manager) admit(r *request, base string, additive []string, sure bool) error {
	switch r.kind {
	case data.Change:
		if m.cfg.StrictNext && base != "" && !m.leadsTo(r.scene, base) && !m.leadsTo(r.scene, additive...) {
			return fmt.Errorf("scene %q is %w of %q", r.scene, ErrNotNext, base)
		}
	case data.Reload:
		if sure && base == "" {
			return ErrNoScene
		}
	case data.Add, data.Remove:
		if sure && base != "" && (r.kind == data.Remove && r.scene == base || slices.Contains(r.remove, base)) {
			return fmt.Errorf("%q is the base scene, which only Change replaces", base)
		}
	}
	return nil
}

func (m *Manager) leadsTo(target string, scenes ...string) bool {
	return slices.ContainsFunc(scenes, func(name string) bool {
		s, _ := m.catalog.find(name)
		return slices.Contains(s.Next, target)
	})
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
