package yamltree

import "github.com/segue/segue/internal/textfile"

const (
	blanks = " \t\n"

	// The scanner takes quadratic time over runs of "<".
	maxAngles = 200
)

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

// checkScanCost refuses text that would be costly to scan. The scanner cannot be
// stopped part way, and makes about two tokens at most for each mark counted here.
func checkScanCost(text string, maxMarks int) (marks int, _ *textfile.Fault) {
	angles := 0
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
			return 0, textfile.Start().After(text[:i]).Faultf("the file has more than %d lines and punctuation marks, which is the limit", maxMarks)
		case angles > maxAngles:
			return 0, textfile.Start().After(text[:i]).Faultf(`there are more than %d "<" in a row, which is the limit`, maxAngles)
		}
	}
	return marks, nil
}
