package tracker

// roster holds the tasks. Those that readers see each have a slot; the living,
// with a slot or not, are also linked in the order of starting.
type roster struct {
	slots   []*task   // its capacity is the limit
	freed   ring[int] // the slots of ended tasks, in the order they ended
	reused  int64     // how many of those have been taken again
	dropped int

	first, last *task
	alive       int
	sites       map[siteKey]*site
}

// site is a place in the game's code that starts coroutines.
type site struct {
	key    siteKey
	latest *identity
	alive  int
	yields int // since the last review

	// For one review: in how many frames its lingering tasks began, and the last of those.
	lingering   int
	lingerFrame int64
}

// siteKey is the top of a creation stack or, where that tells nothing, a name.
type siteKey struct {
	pcs  [3]uintptr
	name string
}

func (id *identity) siteKey() (key siteKey) {
	if len(id.stack) == 0 || id.isHookOrStep() {
		return siteKey{name: id.name}
	}
	copy(key.pcs[:], id.stack)
	return key
}

func newRoster(limit int) roster {
	return roster{slots: make([]*task, 0, limit), freed: newRing[int](limit), sites: map[siteKey]*site{}}
}

func (r *roster) add(t *task) {
	r.seat(t)
	if t.prev = r.last; t.prev == nil {
		r.first = t
	} else {
		t.prev.next = t
	}
	r.last = t
	r.alive++

	key := t.siteKey()
	if t.site = r.sites[key]; t.site == nil {
		t.site = &site{key: key}
		r.sites[key] = t.site
	}
	t.site.alive++
	t.site.latest = &t.identity
}

// seat gives t a new slot, or that of the task that ended longest ago, or none.
func (r *roster) seat(t *task) {
	switch {
	case len(r.slots) < cap(r.slots):
		t.slot, r.slots = len(r.slots), append(r.slots, t)
		return
	case r.reused < r.freed.total:
		t.slot = *r.freed.item(r.reused)
		r.slots[t.slot] = t
		r.reused++
	default:
		t.slot = -1
	}
	r.dropped++
}

// retire takes an ended task from among the living.
func (r *roster) retire(t *task) {
	if t.slot >= 0 {
		*r.freed.push() = t.slot
	}
	if t.prev == nil {
		r.first = t.next
	} else {
		t.prev.next = t.next
	}
	if t.next == nil {
		r.last = t.prev
	} else {
		t.next.prev = t.prev
	}
	r.alive--
	t.site.alive--
	r.forgetIfIdle(t.site)
	t.prev, t.next, t.site = nil, nil, nil
}

func (r *roster) forgetIfIdle(s *site) {
	if s.alive == 0 && s.yields == 0 {
		delete(r.sites, s.key)
	}
}
