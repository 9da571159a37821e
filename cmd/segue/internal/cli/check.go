package cli

import (
	"errors"
	"fmt"
	"path"

	"github.com/spf13/cobra"

	"github.com/segue/segue/cmd/segue/internal/audit"
	"github.com/segue/segue/cmd/segue/internal/project"
	"github.com/segue/segue/cmd/segue/internal/term"
	"github.com/segue/segue/internal/fspath"
)

type checkCommand struct {
	common
	audit.Options
	strict bool
}

type checkResult struct {
	verdict
	Scenes   int `json:"scenes"`
	Files    int `json:"files"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
}

func newCheck() *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Report faults, missing files and broken maps",
		Long: `Check reports the faults of a manifest and of every file that its scenes need,
through all dependencies: missing files, wrong letter case, and maps, images and
environment files that do not decode. It warns of scenes that cannot be reached.

It exits with 1 if there are errors, or with --strict warnings.`,
		Example: `  segue check assets/scenes.yaml
  segue check assets/scenes.yaml --strict --unused --ignore '*.aseprite'`,
		Args:              arguments("FILE"),
		ValidArgsFunction: c.complete(1),
		RunE:              c.run,
	}
	c.addAll(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&c.strict, "strict", false, "fail on warnings too")
	flags.StringArrayVar(&c.Start, "start", nil, "a `SCENE` that the game enters by itself; repeatable (default: the first)")
	flags.BoolVar(&c.Unused, "unused", false, "warn of files under the root that no scene uses")
	flags.StringArrayVar(&c.Ignore, "ignore", nil, "a `PATTERN` of files or directories for --unused to skip; repeatable")
	must(cmd.RegisterFlagCompletionFunc("start", c.completeScene))
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.cleanIgnore(); err != nil {
		return err
	}
	p, err := c.open(args[0])
	if err != nil {
		return err
	}
	if err := p.Require(c.Start...); err != nil && len(p.Faults) == 0 { // a fault may have cost the scene
		return fmt.Errorf("--start: %w", err)
	}
	found, err := audit.Check(p, c.Options)
	if err != nil {
		return err
	}
	r := checkResult{Scenes: len(p.Scenes), Files: found.Files}
	for _, problem := range found.Problems {
		if problem.Severity == project.Error {
			r.Errors++
		} else {
			r.Warnings++
		}
	}
	r.verdict = newVerdict(r.Errors == 0 && (r.Warnings == 0 || !c.strict), found.Problems)
	summary := fmt.Sprintf("Checked %s and %s: %s, %s.\n", term.Count(r.Scenes, "scene"), term.Count(r.Files, "file"),
		term.Count(r.Errors, "error"), term.Count(r.Warnings, "warning"))
	if err := c.write(cmd, r, lines(r.Problems)+summary); err != nil || r.OK {
		return err
	}
	return exitProblems
}

func (c *checkCommand) cleanIgnore() error {
	if len(c.Ignore) > 0 && !c.Unused {
		return misusef("--ignore has no effect without --unused")
	}
	for i, pattern := range c.Ignore {
		clean, err := fspath.Clean(pattern)
		if err != nil {
			return misusef("--ignore %q: %w", pattern, errors.Unwrap(err))
		}
		if _, err := path.Match(clean, ""); err != nil {
			return misusef("--ignore %q: %w", pattern, err)
		}
		c.Ignore[i] = clean
	}
	return nil
}
