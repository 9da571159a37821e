// Package term writes for a terminal: text that cannot drive it, sizes, tables
// and a progress bar.
package term

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Text returns s with whatever a terminal would obey or hide, such as an escape,
// a line break or a change of direction, spelt out as in a Go string.
func Text(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		if visible(r) && (r != utf8.RuneError || n > 1) {
			b.WriteString(s[:n])
		} else {
			quoted := strconv.Quote(s[:n])
			b.WriteString(quoted[1 : len(quoted)-1])
		}
		s = s[n:]
	}
	return b.String()
}

func visible(r rune) bool {
	const nonJoiner, joiner = '\u200c', '\u200d' // part of the spelling in Persian, and of emoji
	return unicode.IsGraphic(r) || r == nonJoiner || r == joiner
}

// JSON returns value as indented JSON. What [Text] would spell out is escaped,
// so the values are exact and the document is safe to print.
func JSON(value any) (string, error) {
	var raw bytes.Buffer
	enc := json.NewEncoder(&raw)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(value); err != nil {
		return "", err
	}
	var b strings.Builder
	for _, r := range raw.String() {
		if r == '\n' || visible(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String(), nil
}

// Bytes returns a size such as "512 B" or "1.5 MiB".
func Bytes(n int64) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	size, units := float64(n)/1024, "KMGTPE"
	for size >= 1023.95 { // it would round to 1024.0
		size, units = size/1024, units[1:]
	}
	return fmt.Sprintf("%.1f %ciB", size, units[0])
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Table returns rows of equal length as indented lines. The cells are ASCII and
// are aligned right, except the last of each row, which may be any name: there
// its width on the screen disturbs nothing.
func Table(rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	widths := make([]int, len(rows[0])-1)
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], len(row[i]))
		}
	}
	var b strings.Builder
	for _, row := range rows {
		for i, width := range widths {
			fmt.Fprintf(&b, "  %*s", width, row[i])
		}
		fmt.Fprintf(&b, "  %s\n", Text(row[len(widths)]))
	}
	return b.String()
}
