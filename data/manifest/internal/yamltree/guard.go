package yamltree

import (
	"strings"

	"github.com/segue/segue/internal/textfile"
)

const (
	blanks = " \t\n"

	// The scanner takes quadratic time over runs of empty lines and of "<".
	maxGap    = 8
	maxAngles = 200
)

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

// guard refuses text that would be costly to scan. The scanner cannot be
// stopped part way, and makes about two tokens at most for each mark counted here.
func guard(text string, maxMarks int) *textfile.Fault {
	marks, angles := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '\n', ',', ':', '[', ']', '{', '}', '&', '*', '!', '?', '"', '\'', '%':
			marks++
		case '-':
			if i+1 == len(text) || isBlank(text[i+1]) {
				marks++
			}
		}
		if angles++; text[i] != '<' {
			angles = 0
		}
		switch {
		case marks > maxMarks:
			return textfile.Start().After(text[:i]).Faultf("the file has more than %d lines and punctuation marks, which is the limit", maxMarks)
		case angles > maxAngles:
			return textfile.Start().After(text[:i]).Faultf(`there are more than %d "<" in a row, which is the limit`, maxAngles)
		}
	}
	return nil
}

// normaliseSpace returns the text that the scanner gets: it has no tabs, which the
// scanner drops or misreads, and no long gaps, and its last line is ended.
// Only spacing changes.
func normaliseSpace(text string) string {
	var out strings.Builder
	out.Grow(len(text) + 1)
	gap := 0
	for line := range strings.Lines(text) {
		if gap++; strings.Trim(line, blanks) != "" {
			gap = 0
		}
		if gap <= maxGap {
			out.WriteString(strings.ReplaceAll(line, "\t", " "))
		}
	}
	if !strings.HasSuffix(text, "\n") {
		out.WriteByte('\n')
	}
	return out.String()
}

// hasLongGap reports whether normaliseSpace drops lines of text.
func hasLongGap(text string) bool {
	gap := 0
	for line := range strings.Lines(text) {
		if gap++; strings.Trim(line, blanks) != "" {
			gap = 0
		}
		if gap > maxGap {
			return true
		}
	}
	return false
}

// hasInnerTab reports whether text has a tab anywhere but at the end of a line.
func hasInnerTab(text string) bool {
	for line := range strings.Lines(text) {
		if strings.Contains(strings.TrimRight(line, blanks), "\t") {
			return true
		}
	}
	return false
}
