package transitiontest

import (
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/suggest"
)

type siteKind int

const (
	probeSite siteKind = iota
	decodeSite
	hookSite
	methodSite // a hook that cannot wait
	stepSite
)

// site is a place where a fault can strike.
type site struct {
	name string
	kind siteKind
}

// survey is what one action touched, and so what could go wrong in it.
type survey struct {
	live, base    string // before it
	reached       string // the base scene after it
	began, length time.Duration
	overlaps      bool // it began while another request was unfinished
	failed        bool

	sites   []site
	stageOf map[site]data.Stage
	stages  []data.Stage
}

func (p *player) visit(at site) {
	s := p.survey
	if s == nil {
		return
	}
	if _, known := s.stageOf[at]; !known {
		if s.stageOf == nil {
			s.stageOf = map[site]data.Stage{}
		}
		s.sites, s.stageOf[at] = append(s.sites, at), p.m.Status().Stage
	}
}

// nearestSite suggests what a fault that never fired was meant to aim at.
func (p *player) nearestSite(target string) string {
	var names []string
	for _, s := range p.surveys {
		for _, at := range s.sites {
			if path.Base(at.name) == target && at.name != target {
				return fmt.Sprintf(" (did you mean %q?)", at.name)
			}
			names = append(names, at.name)
		}
	}
	if slices.Contains(names, target) {
		return ""
	}
	return suggest.Hint(target, slices.Values(names))
}

func (p *player) surveyStage(stage data.Stage) {
	if s := p.survey; s != nil && !slices.Contains(s.stages, stage) {
		s.stages = append(s.stages, stage)
	}
}
