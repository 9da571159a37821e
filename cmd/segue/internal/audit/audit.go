// Package audit finds what is wrong with a project beyond its manifest: files
// that are missing or broken, scenes that cannot be reached, and spare files.
package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/cmd/segue/internal/project"
	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/fspath"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/transition"
)

// Options choose the warnings.
type Options struct {
	Start  []string // scenes that the game enters by itself; see unreachable
	Unused bool
	Ignore []string // patterns of files that are never called unused
}

// Result is the outcome of a check.
type Result struct {
	Problems []project.Problem // in the order of the manifest, then the unused files
	Files    int               // that the scenes need and that exist
}

// Check examines a whole project. It probes each file once and decodes it once,
// however many scenes share it.
func Check(p *project.Project, opts Options) (Result, error) {
	inv, err := examine(p, p.Scenes)
	if err != nil {
		return Result{}, err
	}
	problems := inOrder(slices.Concat(p.Faults, inv.problems, unreachable(p, opts.Start)))
	if opts.Unused && (len(p.Scenes) > 0 || len(p.Faults) == 0) {
		spare, err := unused(p, inv, opts.Ignore)
		if err != nil {
			return Result{}, err
		}
		problems = append(problems, spare...)
	}
	return Result{problems, len(inv.found)}, nil
}

// Files returns the problems with the files of some scenes.
func Files(p *project.Project, scenes []data.Scene) ([]project.Problem, error) {
	inv, err := examine(p, scenes)
	if err != nil {
		return nil, err
	}
	return inOrder(inv.problems), nil
}

func examine(p *project.Project, scenes []data.Scene) (*inventory, error) {
	m, err := loaderFor(p, scenes)
	if err != nil {
		return nil, err
	}
	m.Assets().Register(asset.Loader{Decode: decodeBounds}, fspath.ImageExtensions()...)
	inv := resolve(p, scenes, (*seam.Of(m.Assets())).NewChecker())
	inv.decode(scenes)
	return inv, m.Close()
}

func inOrder(problems []project.Problem) []project.Problem {
	slices.SortStableFunc(problems, func(a, b project.Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return problems
}

// loaderFor returns a manager for the sake of its cache, which treats the
// scenes' environment files exactly as a game does. It leaves out the links
// between scenes, which may be at fault.
func loaderFor(p *project.Project, scenes []data.Scene) (*transition.Manager, error) {
	cfg := transition.Config{FS: p.FS}
	for _, s := range scenes {
		if s.Environment != "" {
			cfg.Scenes = append(cfg.Scenes, data.Scene{Name: s.Name, Environment: s.Environment})
		}
	}
	return p.Manager(cfg)
}

// unreachable warns of the scenes that no chain of Next and With leads to. The
// chains begin at start, by default the first scene that can only be a base,
// and at the modal and persistent scenes, which code may add at any time.
func unreachable(p *project.Project, start []string) (problems []project.Problem) {
	if len(p.Scenes) == 0 {
		return nil
	}
	additive := func(s data.Scene) bool { return s.Modal || s.Persistent }
	if len(start) == 0 {
		first := slices.IndexFunc(p.Scenes, func(s data.Scene) bool { return !additive(s) })
		start = []string{p.Scenes[max(first, 0)].Name}
	}
	from := "the --start scenes"
	if len(start) == 1 {
		from = fmt.Sprintf("%q", start[0])
	}
	roots := slices.Clone(start)
	for _, s := range p.Scenes {
		if additive(s) {
			roots = append(roots, s.Name)
		}
	}
	reached := map[string]bool{}
	for _, s := range p.Reach(roots, func(s data.Scene) []string { return slices.Concat(s.Next, s.With) }) {
		reached[s.Name] = true
	}
	message := "it cannot be reached from " + from + `; list it in a scene's "next" or "with", or name it with --start`
	for _, s := range p.Scenes {
		if !reached[s.Name] {
			problems = append(problems, p.Problem(project.Unreachable, s.Name, "", message))
		}
	}
	return problems
}
