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
	converted, fault := ToUTF8(content)
	if fault != nil {
		return "", fault
	}
	text := plainLines(converted)
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)):
			return "", Start().After(text[:i]).Faultf("byte 0x%02X is not UTF-8; save the file as UTF-8", text[i])
		case r < ' ' && r != '\n' && r != '\t':
			return "", Start().After(text[:i]).Faultf("control character %U does not belong in a text file", r)
		}
	}
	return text, nil
}

func plainLines(text []byte) string {
	return strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", "\n"), "\r", "\n")
}

// ToUTF8 converts UTF-16 to UTF-8 and drops byte-order marks. It copies no
// other content. With a fault it still returns as much as it could convert.
func ToUTF8(content []byte) ([]byte, *Fault) {
	text, damage := content, -1
	switch {
	case hasPrefix(content, "\xFF\xFE\x00\x00"), hasPrefix(content, "\x00\x00\xFE\xFF"):
		return content, &Fault{Start(), "the file is UTF-32; save it as UTF-8"}
	case hasPrefix(content, "\xFF\xFE"), len(content) >= 2 && content[0] != 0 && content[1] == 0:
		text, damage = fromUTF16(content, binary.LittleEndian)
	case hasPrefix(content, "\xFE\xFF"), len(content) >= 2 && content[0] == 0 && content[1] != 0:
		text, damage = fromUTF16(content, binary.BigEndian)
	}
	var fault *Fault
	if damage >= 0 {
		sound := plainLines(bytes.TrimLeft(text[:damage], byteOrderMark))
		fault = Start().After(sound).Faultf("the file starts as UTF-16 but is damaged here; save it as UTF-8")
	}
	return bytes.TrimLeft(text, byteOrderMark), fault
}

func hasPrefix(content []byte, prefix string) bool { return bytes.HasPrefix(content, []byte(prefix)) }

// fromUTF16 converts content to UTF-8, and returns where in the result the
// first damage is, or -1. A broken pair becomes U+FFFD; an odd last byte is dropped.
func fromUTF16(content []byte, order binary.ByteOrder) (text []byte, damage int) {
	text, damage = make([]byte, 0, len(content)/2), -1
	for ; len(content) >= 2; content = content[2:] {
		r := rune(order.Uint16(content))
		if utf16.IsSurrogate(r) {
			var second rune
			if len(content) >= 4 {
				content = content[2:]
				second = rune(order.Uint16(content))
			}
			if r = utf16.DecodeRune(r, second); r == utf8.RuneError && damage < 0 {
				damage = len(text)
			}
		}
		text = utf8.AppendRune(text, r)
	}
	if len(content) > 0 && damage < 0 {
		damage = len(text)
	}
	return text, damage
}
