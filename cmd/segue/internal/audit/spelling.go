package audit

import (
	"io/fs"
	"path"
	"strings"

	"github.com/segue/segue/internal/fspath"
)

// spelling finds files whatever their letter case. It lists a directory once.
type spelling struct {
	fsys fs.FS
	dirs map[string]map[string]string // stored names, by themselves and by their lower case
}

// of returns name as it is stored, or "" if there is no such file in any letter
// case. Of a pattern it looks up the directories before the first wildcard.
func (s *spelling) of(name string) string {
	stored := "."
	for rest := name; rest != ""; {
		element, after, _ := strings.Cut(rest, "/")
		names := s.list(stored)
		match, ok := names[element]
		if !ok {
			match, ok = names[strings.ToLower(element)]
		}
		switch {
		case !ok && fspath.IsPattern(element):
			return path.Join(stored, rest)
		case !ok:
			return ""
		}
		stored, rest = path.Join(stored, match), after
	}
	return stored
}

func (s *spelling) list(dir string) map[string]string {
	if names, ok := s.dirs[dir]; ok {
		return names
	}
	entries, _ := fs.ReadDir(s.fsys, dir) // the file then stays missing
	names := make(map[string]string, len(entries))
	for _, e := range entries {
		names[strings.ToLower(e.Name())] = e.Name()
	}
	for _, e := range entries {
		names[e.Name()] = e.Name()
	}
	if s.dirs == nil {
		s.dirs = map[string]map[string]string{}
	}
	s.dirs[dir] = names
	return names
}
