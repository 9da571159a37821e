package transitiontest

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/fspath"
	"github.com/segue/segue/internal/store"
)

// ErrInjected is the error of [Fail], and the value of [Panic].
var ErrInjected = errors.New("injected fault")

type effect int

const (
	fails effect = iota
	isMissing
	panicsNow
	hangs
	isSlow
)

func (e effect) waits() bool { return e == hangs || e == isSlow }

// fault is a fault that a row has set.
type fault struct {
	source string
	target string
	effect effect
	delay  time.Duration

	fired, healed  bool
	struckRecovery bool
	since          map[string]time.Duration // when it began to slow each asset
}

func inject(source, target string, e effect, delay time.Duration) Action {
	return Action{source: source, inert: true, run: func(p *player) {
		p.faults = append(p.faults, &fault{source: source, target: target, effect: e, delay: delay, since: map[string]time.Duration{}})
		p.patience = max(p.patience, 2*delay)
	}}
}

// Fail makes a target fail with [ErrInjected] from now until [Heal]. A target is
// an asset's path or glob pattern, a hook such as "town.OnExit" or "*.OnEnter",
// or the name of a step. An asset fails when it is decoded; a hook or step
// fails without being called. The row fails if the fault never fires.
func Fail(target string) Action { return inject(fmt.Sprintf("Fail(%q)", target), target, fails, 0) }

// Missing makes assets that are not resident seem not to exist. See [Fail].
func Missing(pattern string) Action {
	return inject(fmt.Sprintf("Missing(%q)", pattern), pattern, isMissing, 0)
}

// Panic makes a target, or the guard of that name, panic with [ErrInjected]. See [Fail].
func Panic(target string) Action {
	return inject(fmt.Sprintf("Panic(%q)", target), target, panicsNow, 0)
}

// Hang holds a target up until [Heal]. OnUpdate and OnResume cannot wait, so
// they cannot hang. See [Fail].
func Hang(target string) Action { return inject(fmt.Sprintf("Hang(%q)", target), target, hangs, 0) }

// Slow holds a target up for d of simulated time, each time. See [Hang].
func Slow(target string, d time.Duration) Action {
	return inject(fmt.Sprintf("Slow(%q, %s)", target, duration(d)), target, isSlow, d)
}

// Heal ends the faults with these targets or, with none given, all faults.
func Heal(targets ...string) Action {
	targets = slices.Clone(targets)
	return Action{source: call("Heal", nil, targets...), inert: true, run: func(p *player) {
		for _, target := range targets {
			if !slices.ContainsFunc(p.faults, func(f *fault) bool { return f.target == target }) {
				p.problem("Heal(%q): no fault has that target", target)
			}
		}
		for _, f := range p.faults {
			f.healed = f.healed || len(targets) == 0 || slices.Contains(targets, f.target)
		}
	}}
}

func matchAsset(pattern, path string) bool {
	clean, err := fspath.Clean(pattern)
	return err == nil && fspath.Match(clean, path)
}

// hookOf returns the method in a hook's name, or "" if it is not one.
func hookOf(name string) string {
	method := name[strings.LastIndexByte(name, '.')+1:]
	if slices.Contains([]string{"OnEnter", "OnExit", "OnMapLoaded", "OnUpdate", "OnResume"}, method) {
		return method
	}
	return ""
}

func matchCall(target, name string) bool {
	return target == name || hookOf(target) != "" && fspath.MatchElement(target, name) ||
		hookOf(name) != "" && target == "*."+hookOf(name)
}

// gate stands before each probe and decode of an asset.
func (p *player) gate(path string, phase store.Phase) (hold bool, err error) {
	stage := p.status().Stage
	if phase == store.Probe {
		p.surveyor.visit(site{path, probeSite}, moment{stage, p.now()})
	} else {
		p.surveyor.visit(site{path, decodeSite}, moment{stage, p.now()})
	}
	for _, f := range p.faults {
		if f.healed || (f.effect == isMissing) != (phase == store.Probe) || !matchAsset(f.target, path) {
			continue
		}
		if hold, err = f.strike(stage); f.effect == isSlow {
			if _, ok := f.since[path]; !ok {
				f.since[path] = p.now()
			}
			if hold = p.now()-f.since[path] < f.delay; !hold {
				delete(f.since, path)
			}
		}
		if hold || err != nil {
			return hold, err
		}
	}
	return false, nil
}

// intercept stands before each hook and step.
func (p *player) intercept(name string, co *coro.Co) error {
	kind, stage := stepSite, p.status().Stage
	if co == nil {
		kind = methodSite
	} else if hookOf(name) != "" {
		kind = hookSite
	}
	p.surveyor.visit(site{name, kind}, moment{stage, p.now()})
	for _, f := range p.faults {
		if f.healed || f.effect == isMissing || f.effect.waits() && co == nil || !matchCall(f.target, name) {
			continue
		}
		switch hold, err := f.strike(stage); {
		case !hold:
			return err
		case f.effect == isSlow:
			co.Wait(f.delay)
		default:
			co.WaitUntil(func() bool { return f.healed })
		}
	}
	return nil
}

func (f *fault) strike(stage data.Stage) (hold bool, err error) {
	f.fired, f.struckRecovery = true, f.struckRecovery || stage == data.Recover
	switch f.effect {
	case fails:
		return false, ErrInjected
	case isMissing:
		return false, fmt.Errorf("%w (%v)", fs.ErrNotExist, ErrInjected) //nolint:errorlint // it must not match ErrInjected
	case panicsNow:
		panic(ErrInjected)
	default:
		return true, nil
	}
}
