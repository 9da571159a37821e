// Package fspath holds the rules for asset paths and patterns.
package fspath

import (
	"io/fs"
	"path"
	"strings"
)

// invalid is a reason to refuse a path. It matches fs.ErrInvalid.
type invalid string

func (e invalid) Error() string { return string(e) }
func (invalid) Unwrap() error   { return fs.ErrInvalid }

// ErrOutside is the reason for refusing a path that leaves the file system.
const ErrOutside invalid = "the path leaves the asset file system"

// Clean returns the one spelling of a path from the root of an fs.FS:
// backslashes become slashes, and "./" and inner ".." go. A path that is
// empty, absolute or leaves the file system gets an *fs.PathError that matches
// fs.ErrInvalid.
func Clean(name string) (string, error) { return Join(".", name) }

// Join is [Clean] for a name that is relative to the directory dir.
func Join(dir, name string) (string, error) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	clean := path.Clean(slashed)
	if dir != "." {
		clean = path.Join(dir, slashed)
	}
	var why invalid
	switch {
	case name == "":
		why = "the path is empty"
	case strings.HasPrefix(slashed, "/") || hasDrive(slashed) || hasDrive(clean):
		why = "the path is absolute; write it relative to the asset file system"
	case clean == ".." || strings.HasPrefix(clean, "../"):
		why = ErrOutside
	case clean == ".":
		why = "the path names the root directory, not a file"
	case !fs.ValidPath(clean) || strings.ContainsRune(clean, 0):
		why = "the path is not valid UTF-8 text"
	default:
		return clean, nil
	}
	return "", &fs.PathError{Op: "open", Path: name, Err: why}
}

func hasDrive(p string) bool {
	return len(p) >= 2 && p[1] == ':' && 'a' <= p[0]|0x20 && p[0]|0x20 <= 'z'
}

// ImageExtensions returns the extensions of the files that load as images by default.
func ImageExtensions() []string { return []string{".png", ".jpg", ".jpeg", ".gif"} }

// IsPattern reports whether name has glob characters.
func IsPattern(name string) bool { return strings.ContainsAny(name, "*?[") }

// Match reports whether a clean path matches a clean pattern. Elements match
// as in [MatchElement], and an element "**" stands for any number of them.
func Match(pattern, name string) bool {
	if pattern == name {
		return true
	}
	elements := strings.Split(name, "/")
	// reached[i]: the pattern so far matches the first i elements.
	reached := make([]bool, len(elements)+1)
	reached[0] = true
	for p := range strings.SplitSeq(pattern, "/") {
		if p == "**" {
			for i, e := range elements {
				reached[i+1] = reached[i+1] || reached[i] && MatchElement("*", e)
			}
			continue
		}
		for i := len(elements) - 1; i >= 0; i-- {
			reached[i+1] = reached[i] && MatchElement(p, elements[i])
		}
		reached[0] = false
	}
	return reached[len(elements)]
}

// MatchElement is path.Match for one element, except that, as in a shell, a
// name that starts with a dot matches only a pattern that does. That keeps
// .DS_Store and its kind out of "*".
func MatchElement(pattern, name string) bool {
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	ok, _ := path.Match(pattern, name) // a malformed pattern can still be a file's name
	return ok || pattern == name
}

// MayOverlap reports whether some path may match both of two clean patterns. In
// doubt it says yes.
func MayOverlap(a, b string) bool {
	x, y := strings.Split(a, "/"), strings.Split(b, "/")
	for i := range min(len(x), len(y)) {
		if x[i] == "**" || y[i] == "**" {
			lastX, lastY := x[len(x)-1], y[len(y)-1]
			return lastX == "**" || lastY == "**" || elementsMayOverlap(lastX, lastY)
		}
		if !elementsMayOverlap(x[i], y[i]) {
			return false
		}
	}
	return len(x) == len(y)
}

// elementsMayOverlap compares the plain text at both ends of two elements.
func elementsMayOverlap(a, b string) bool {
	if !IsPattern(a) || !IsPattern(b) {
		return MatchElement(a, b) || MatchElement(b, a)
	}
	const wild = "*?[]"
	startA, endA := a[:strings.IndexAny(a, wild)], a[strings.LastIndexAny(a, wild)+1:]
	startB, endB := b[:strings.IndexAny(b, wild)], b[strings.LastIndexAny(b, wild)+1:]
	return (strings.HasPrefix(startA, startB) || strings.HasPrefix(startB, startA)) &&
		(strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
}
