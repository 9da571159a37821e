package coro

import "slices"

// phase holds the coroutines that wait for the fixed step or the end of the
// frame. It may also hold some that have been stopped since.
type phase struct {
	driven  bool // by the game, rather than by Update
	waiting []*Task
	spare   []*Task
}

func (s *Scheduler) phase(w wait) *phase { return &s.phases[w-waitFixedUpdate] }

func (s *Scheduler) joinPhase(t *Task) {
	if in := &t.inPhase[t.wait-waitFixedUpdate]; !*in {
		*in = true
		p := s.phase(t.wait)
		p.waiting = append(p.waiting, t)
	}
}

// drivePhase fires a phase for the game, which from now on is in charge of it.
func (s *Scheduler) drivePhase(w wait) {
	s.phase(w).driven = true
	s.firePhase(w)
	s.passOnGoexit()
}

func (s *Scheduler) firePhase(w wait) {
	s.prunePhase(w)
	if !slices.ContainsFunc(s.phase(w).waiting, func(t *Task) bool { return !t.blocked() }) {
		return
	}
	s.watch.marked = false
	if w == waitFixedUpdate {
		s.onEngine(func(s *Scheduler, _ *Task) { s.resumePhase(waitFixedUpdate) }, nil)
	} else {
		s.onEngine(func(s *Scheduler, _ *Task) { s.resumePhase(waitEndOfFrame) }, nil)
	}
}

// resumePhase resumes each waiter once: those that wait again join the next batch.
func (s *Scheduler) resumePhase(w wait) {
	p := s.phase(w)
	batch := p.waiting
	p.waiting, p.spare = p.spare, nil
	slices.SortFunc(batch, bySeq)
	for _, t := range batch {
		t.inPhase[w-waitFixedUpdate] = false
		switch {
		case t.wait != w:
		case t.blocked():
			s.joinPhase(t)
		default:
			s.resume(t)
		}
	}
	clear(batch)
	p.spare = batch[:0]
}

// prunePhase drops the tasks that no longer wait for the phase.
func (s *Scheduler) prunePhase(w wait) {
	p := s.phase(w)
	p.waiting = slices.DeleteFunc(p.waiting, func(t *Task) bool {
		t.inPhase[w-waitFixedUpdate] = t.wait == w
		return t.wait != w
	})
}
