package store

// Progress is a batch's state at one moment.
type Progress struct {
	Resolved bool // every file is known, with its size
	Finished bool
	// First is the first error, which may come long before the batch finishes.
	First error
	// Err joins the errors once it has.
	Err error
	// Done and Total count the assets that were not resident, late ones aside.
	Done, Total int
	// Fraction is Done of Total by bytes, and 0 before the batch is resolved.
	Fraction float64
	// Headway grows whenever anything happens to the batch.
	Headway int
}

// Progress returns the batch's state.
func (b *Batch) Progress() Progress {
	b.scope.cache.mu.Lock()
	defer b.scope.cache.mu.Unlock()
	p := Progress{
		Resolved: b.resolved, Finished: b.finished, Err: b.err,
		Done: b.done, Total: len(b.members), Headway: b.headway,
	}
	if len(b.errs) > 0 {
		p.First = b.errs[0]
	}
	weight, done := b.weight, b.weightDone
	for _, e := range b.late {
		if e == nil {
			continue
		}
		p.Total--
		weight -= e.weight()
		if e.state >= ready {
			p.Done--
			done -= e.weight()
		}
	}
	switch {
	case b.finished || b.resolved && weight <= 0:
		p.Fraction = 1
	case b.resolved:
		p.Fraction = float64(done) / float64(weight)
	}
	return p
}

// Pending names up to limit of the assets and patterns that hold the batch up.
// Those that a loader has in hand come first.
func (b *Batch) Pending(limit int) []string {
	b.scope.cache.mu.Lock()
	defer b.scope.cache.mu.Unlock()
	if b.finished {
		return nil
	}
	var active, queued []string
	note := func(path string, j *job) {
		if j != nil && j.started {
			active = append(active, path)
		} else if len(queued) < limit {
			queued = append(queued, path)
		}
	}
	for _, j := range b.globJobs {
		if !j.over {
			note(j.path, j)
		}
	}
	for b.first < len(b.members) && b.members[b.first].state >= ready {
		b.first++
	}
	for _, e := range b.members[b.first:] {
		if e.state == probing || e.state > waiting && e.state < ready && b.decodes(e) {
			note(e.path, e.job)
		}
	}
	active = append(active, queued...)
	return active[:min(limit, len(active))]
}

// Abort fails the batch's loads that a loader has in hand, for everyone who
// waits for them. Whoever asks next starts afresh.
func (b *Batch) Abort(cause error) {
	c := b.scope.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, j := range b.globJobs {
		if j.started && !j.over {
			j.fail(cause)
			c.jobs.abandon(j)
		}
	}
	for _, e := range b.members[b.first:] {
		if e.job != nil && e.job.started {
			c.fail(e, e.blame("load", cause))
		}
	}
	c.tidy()
}
