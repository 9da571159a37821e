// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"iter"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxLength bounds the quadratic comparison; nobody types a longer name.
const maxLength = 256

// Nearest returns the candidate closest to name, ignoring letter case and how
// accents are stored, or "" if none is close.
//
// Ties go to the first in sort order, so the answer does not depend on the order
// of candidates. It takes time linear in their number: callers that report many
// faults go through a [Budget].
func Nearest(name string, candidates iter.Seq[string]) string {
	want := letters(name)
	if len(want) > maxLength {
		return ""
	}
	best, limit := "", min(max(1, (len(want)+1)/3), 4)
	for c := range candidates {
		have := letters(c)
		if c == name || max(len(have)-len(want), len(want)-len(have)) > limit {
			continue
		}
		if d := distance(want, have); d < limit || d == limit && (best == "" || c < best) {
			best, limit = c, d
		}
	}
	return best
}

func letters(name string) []rune { return []rune(strings.ToLower(norm.NFC.String(name))) }

// LookAlike reports whether two names differ only in how their accents are stored.
func LookAlike(a, b string) bool { return a != b && norm.NFC.String(a) == norm.NFC.String(b) }

// Hint returns ` (did you mean "x"?)` for the nearest candidate, or "".
func Hint(name string, candidates iter.Seq[string]) string {
	return phrase(name, Nearest(name, candidates))
}

func phrase(name, near string) string {
	switch {
	case near == "":
		return ""
	case LookAlike(name, near):
		return fmt.Sprintf(" (did you mean %+q? It looks like %+q, but stores its accents in another way)", near, name)
	}
	return fmt.Sprintf(" (did you mean %q?)", near)
}

// distance counts insertions, deletions, substitutions and swaps of neighbours.
func distance(a, b []rune) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, old, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range old {
		old[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j < n; j++ {
			cost := 1
			if a[i-1] == b[j-1] {
				cost = 0
			}
			row[j] = min(old[j]+1, row[j-1]+1, old[j-1]+cost)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, old, row = old, row, older
	}
	return old[n-1]
}
