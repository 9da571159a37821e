// Package textfile reads the text files that people save and type: it decodes
// them, parses JSON into a tree with positions, and checks a tree's values.
package textfile

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const byteOrderMark = "\uFEFF"

// Decode returns UTF-8 or UTF-16 content as UTF-8, with no byte-order mark and
// with every line ended by "\n" alone.
func Decode(content []byte) (string, *Fault) {
	text, whole := "", true
	switch {
	case hasPrefix(content, "\xFF\xFE\x00\x00"), hasPrefix(content, "\x00\x00\xFE\xFF"):
		return "", &Fault{Start(), "the file is UTF-32; save it as UTF-8"}
	case hasPrefix(content, "\xFF\xFE"), len(content) >= 2 && content[0] != 0 && content[1] == 0:
		text, whole = fromUTF16(content, binary.LittleEndian)
	case hasPrefix(content, "\xFE\xFF"), len(content) >= 2 && content[0] == 0 && content[1] != 0:
		text, whole = fromUTF16(content, binary.BigEndian)
	default:
		text = string(content)
	}
	text = strings.TrimLeft(text, byteOrderMark)
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)):
			return "", Start().After(text[:i]).Faultf("byte 0x%02X is not UTF-8; save the file as UTF-8", text[i])
		case r < ' ' && r != '\n' && r != '\t':
			return "", Start().After(text[:i]).Faultf("control character %U does not belong in a text file", r)
		}
	}
	if !whole {
		return "", Start().After(text).Faultf("the file starts as UTF-16 but is damaged here; save it as UTF-8")
	}
	return text, nil
}

func hasPrefix(content []byte, prefix string) bool { return bytes.HasPrefix(content, []byte(prefix)) }

// fromUTF16 returns the text up to the first damage, and whether there is none.
func fromUTF16(content []byte, order binary.ByteOrder) (string, bool) {
	var text strings.Builder
	text.Grow(len(content) / 2)
	for len(content) >= 2 {
		r := rune(order.Uint16(content))
		content = content[2:]
		if utf16.IsSurrogate(r) {
			if len(content) < 2 {
				return text.String(), false
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(content))); r == utf8.RuneError {
				return text.String(), false
			}
			content = content[2:]
		}
		text.WriteRune(r)
	}
	return text.String(), len(content) == 0
}
