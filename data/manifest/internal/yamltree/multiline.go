package yamltree

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml/token"

	"github.com/segue/segue/internal/textfile"
)

// The scanner loses white space in a scalar of several lines, and takes the
// first character of each further line for punctuation. So it gets one line at
// a time, and the scalars that can span lines are read here.

// lineBreak is what stands between two folded lines with some empty ones between.
func lineBreak(empty int, newline string) string { return cmp.Or(strings.Repeat(newline, empty), " ") }

// continued extends a plain scalar, which ends at length, over its further lines.
func (l *locator) continued(length int) (int, string) {
	rest := l.rest()
	first := rest[:length]
	var further strings.Builder
	for {
		next := strings.TrimLeft(rest[length:], blanks)
		gap := rest[length : len(rest)-len(next)]
		breaks := strings.Count(gap, "\n")
		if breaks == 0 || !l.continues(gap[strings.LastIndexByte(gap, '\n')+1:], next) {
			return length, first + further.String()
		}
		words, isKey := plainPrefix(next, len(l.brackets) > 0)
		if words == "" || isKey && len(l.brackets) > 0 { // there, a key means that a comma is missing
			return length, first + further.String()
		}
		further.WriteString(lineBreak(breaks-1, "\n") + words)
		length += len(gap) + len(words)
	}
}

var documentMark = regexp.MustCompile(`^(?:---|\.\.\.)(?:\s|$)`)

// continues reports whether a line can belong to the scalar above it.
func (l *locator) continues(indent, line string) bool {
	if indent == "" && documentMark.MatchString(line[:min(len(line), len("--- "))]) {
		return false
	}
	return len(l.brackets) > 0 || leadingSpaces(indent) >= l.owner
}

func leadingSpaces(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// plainPrefix returns the part of a line that a plain scalar takes, and whether
// a key's colon ends it.
func plainPrefix(text string, inBrackets bool) (words string, isKey bool) {
	ends := func(i int) bool {
		return i == len(text) || text[i] == '\n' || inBrackets && strings.IndexByte(",[]{}", text[i]) >= 0
	}
	i := 0
	for ; !ends(i) && (text[i] != '#' || i > 0 && !isBlank(text[i-1])); i++ {
		if isKey = text[i] == ':' && (ends(i+1) || isBlank(text[i+1])); isKey {
			break
		}
	}
	return strings.TrimRight(text[:i], blanks), isKey
}

// numericEscapes matches a double-quoted scalar whose \x, \u and \U have their
// digits. The scanner takes any characters for digits, as in "art\units.png".
var numericEscapes = regexp.MustCompile(`^(?:[^\\]|\\[^xuU]|\\x[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\U00(?:0[[:xdigit:]]|10)[[:xdigit:]]{4})*$`)

func (l *locator) quoted() *textfile.Fault {
	quote := l.rest()[0]
	source := quotedPrefix(l.rest())
	switch {
	case source == "" && quote == '"' && strings.Contains(l.line(), `\`):
		return l.at.Faultf("not valid YAML: the quote is never closed: %s", textfile.BackslashAdvice)
	case source == "":
		return l.at.Faultf("not valid YAML: the quote is never closed")
	}
	value := source[1 : len(source)-1]
	switch {
	case quote == '\'':
		value = strings.ReplaceAll(foldQuoted(value, false), "''", "'")
	case !strings.Contains(value, `\`):
		value = foldQuoted(value, false)
	case !numericEscapes.MatchString(value):
		return l.at.Faultf("not valid YAML: an escape lacks its digits: %s", textfile.BackslashAdvice)
	default:
		tokens := scan(`"` + escapedTabs.Replace(foldQuoted(value, true)) + `"`)
		if len(tokens) != 1 || tokens[0].Type != token.DoubleQuoteType {
			return l.at.Faultf("not valid YAML: an escape is unknown: %s", textfile.BackslashAdvice)
		}
		value = tokens[0].Value
	}
	l.add(quoted, len(source), value)
	return nil
}

var escapedTabs = strings.NewReplacer(`\\`, `\\`, "\\\t", `\t`, "\t", `\t`)

// quotedPrefix returns the quoted scalar that starts text, or "" if it has no end.
func quotedPrefix(text string) string {
	quote := text[0]
	for i := 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return text[:i+1]
		}
	}
	return ""
}

// foldQuoted joins the lines between quotes. With escapes, those stay to be
// read, and the result is one line.
func foldQuoted(text string, escapes bool) string {
	newline := "\n"
	if escapes {
		newline = `\n`
	}
	endsInEscape := func(s string) bool { return escapes && (len(s)-len(strings.TrimRight(s, `\`)))%2 == 1 }
	var out strings.Builder
	for {
		line, rest, more := strings.Cut(text, "\n")
		if !more {
			return out.String() + line
		}
		text = strings.TrimLeft(rest, blanks)
		empty := strings.Count(rest[:len(rest)-len(text)], "\n")
		switch trimmed := strings.TrimRight(line, blanks); {
		case endsInEscape(line): // the break itself is escaped
			out.WriteString(line[:len(line)-1] + strings.Repeat(newline, empty))
		case endsInEscape(trimmed): // a space or a tab is
			out.WriteString(line[:len(trimmed)+1] + lineBreak(empty, newline))
		default:
			out.WriteString(trimmed + lineBreak(empty, newline))
		}
	}
}

// blockHeader allows a sign too many, as in ">--". YAML does not, but version 1
// of the manifest does.
var blockHeader = regexp.MustCompile(`^[|>][-+]*([1-9]?)[-+]*(?:[ \t]+#.*|[ \t]*)$`)

// blockScalar joins a "|" or ">" line and the text below it into one lexeme.
func (l *locator) blockScalar() *textfile.Fault {
	header := l.line()
	match := blockHeader.FindStringSubmatch(header)
	if match == nil {
		return l.unreadable()
	}
	indent := -1
	if digit := match[1]; digit != "" {
		indent = max(l.owner-1, 0) + int(digit[0]-'0')
	}
	lines, length := l.blockLines(l.rest()[len(header):], indent)
	options, _, _ := strings.Cut(header, "#")
	value := joinBlock(lines, header[0] == '>')
	switch text := strings.TrimRight(value, "\n"); {
	case strings.Contains(options, "+") && !strings.Contains(options, "-"):
	case strings.Contains(options, "-") || text == "":
		value = text
	default:
		value = text + "\n"
	}
	l.add(quoted, len(header)+length, value)
	return nil
}

// blockLines returns the lines of a block scalar without their indentation,
// which the first one sets if it is negative. text starts at the header's line
// break, and length reaches to the end of the last line.
func (l *locator) blockLines(text string, indent int) (lines []string, length int) {
	for line := range strings.Lines(text[min(len(text), 1):]) {
		line = strings.TrimSuffix(line, "\n")
		spaces := leadingSpaces(line)
		if spaces < len(line) && spaces >= l.owner && indent < 0 {
			indent = spaces
		}
		switch {
		case indent >= 0 && spaces >= indent && !documentMark.MatchString(line):
			lines = append(lines, line[indent:])
		case strings.Trim(line, blanks) == "":
			lines = append(lines, "")
		default:
			return lines, length
		}
		length += 1 + len(line)
	}
	return lines, length
}

// joinBlock ends each line with a break. With fold, the break between two lines
// that start with no space gives way to a space, or to the empty lines after it.
func joinBlock(lines []string, fold bool) string {
	var out strings.Builder
	breaks, afterWords := 0, false
	for _, line := range lines {
		if line != "" {
			words := fold && !isBlank(line[0])
			if words && afterWords {
				out.WriteString(lineBreak(breaks-1, "\n"))
			} else {
				out.WriteString(strings.Repeat("\n", breaks))
			}
			out.WriteString(line)
			breaks, afterWords = 0, words
		}
		breaks++
	}
	return out.String() + strings.Repeat("\n", breaks)
}
