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
// case. For a pattern it returns a match or, if a directory has a wildcard, the
// pattern with the directories before that one as they are stored.
func (s *spelling) of(name string) string {
	stored := "."
	for rest := name; rest != ""; {
		element, after, _ := strings.Cut(rest, "/")
		names := s.list(stored)
		match, ok := names[element]
		if !ok {
			match, ok = names[strings.ToLower(element)]
		}
		if !ok && fspath.IsPattern(element) {
			if after != "" {
				return path.Join(stored, rest)
			}
			match = firstMatch(element, names)
			if path.Dir(name) == stored && fspath.MatchElement(element, match) {
				return "" // it matches as it is, but only a directory
			}
		}
		if match == "" {
			return ""
		}
		stored, rest = path.Join(stored, match), after
	}
	return stored
}

func firstMatch(pattern string, names map[string]string) (first string) {
	pattern = strings.ToLower(pattern)
	for name, stored := range names {
		if (first == "" || stored < first) && fspath.MatchElement(pattern, name) {
			first = stored
		}
	}
	return first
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
