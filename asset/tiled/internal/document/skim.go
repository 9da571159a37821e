package document

import (
	"bytes"
	"encoding/xml"
)

// Outline is what can be told of a file without parsing it.
type Outline struct {
	Tiled bool  // it has the marks of a map, a tileset or a template
	Files []Ref // the tilesets, templates and images that it names
}

// Ref is a path as it is written in a file.
type Ref struct {
	Path   string
	Offset int
}

// Skim jumps from tag to tag, or from string to string, and looks only at those
// that can name a file. It passes over faults, which Parse reports.
func (t Text) Skim() Outline {
	if len(t) > MaxBytes {
		t = t[:MaxBytes]
	}
	switch t.first() {
	case '<':
		return skimXML(t)
	case '{':
		return skimJSON(t)
	}
	return Outline{}
}

func (o *Outline) add(path string, offset int) {
	if last := len(o.Files) - 1; path != "" && (last < 0 || o.Files[last].Path != path) {
		o.Files = append(o.Files, Ref{path, offset})
	}
}

func skimXML(text []byte) (o Outline) {
	rooted := false
	for at := 0; len(o.Files) < MaxValues; {
		next := bytes.IndexByte(text[at:], '<')
		if next < 0 {
			break
		}
		at += next
		if n := unparsed(text[at:]); n > 0 {
			at += n
			continue
		}
		tag := tagAt(text[at:])
		if !rooted && !bytes.HasPrefix(tag, []byte("<!")) {
			rooted = true
			o.Tiled = (opens(tag, "map") || opens(tag, "tileset")) && attribute(tag, "tilewidth") != "" ||
				opens(tag, "template") && bytes.Contains(text, []byte("<object"))
		}
		switch {
		case opens(tag, "object"):
			o.add(attribute(tag, "template"), at)
		case opens(tag, "tileset"), opens(tag, "image"):
			o.add(attribute(tag, "source"), at)
		}
		at += len(tag)
	}
	return o
}

// unparsed returns the length of the comment, CDATA or instruction that text
// starts with, or 0.
func unparsed(text []byte) int {
	if len(text) < 2 || text[1] != '!' && text[1] != '?' {
		return 0
	}
	for _, ends := range [...][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}} {
		if body, ok := bytes.CutPrefix(text, []byte(ends[0])); ok {
			_, after, _ := bytes.Cut(body, []byte(ends[1]))
			return len(text) - len(after)
		}
	}
	return 0
}

// opens reports whether tag starts an element of that name.
func opens(tag []byte, name string) bool {
	end := 1 + len(name)
	return len(tag) > end && string(tag[1:end]) == name && (tag[end] <= ' ' || tag[end] == '>')
}

// attribute returns the value of one attribute of a tag, or "".
func attribute(tag []byte, name string) string {
	if !bytes.Contains(tag, []byte(name)) {
		return ""
	}
	for rest := tag[max(bytes.IndexAny(tag, space), 0):]; ; {
		key, after, _ := bytes.Cut(rest, []byte("="))
		if after = bytes.TrimLeft(after, space); len(after) == 0 || bytes.IndexByte(key, '>') >= 0 {
			return ""
		}
		value, next, closed := bytes.Cut(after[1:], after[:1])
		if closed && string(bytes.Trim(key, space)) == name {
			return unescape(value)
		}
		rest = next
	}
}

func unescape(value []byte) string {
	if !bytes.ContainsAny(value, "&\r") {
		return string(value)
	}
	quote := `"`
	if bytes.Contains(value, []byte(quote)) {
		quote = "'"
	}
	token, _ := newXMLDecoder([]byte("<a b=" + quote + string(value) + quote + ">")).RawToken()
	if start, ok := token.(xml.StartElement); ok && len(start.Attr) == 1 {
		return start.Attr[0].Value
	}
	return ""
}

// openObject is an open JSON object.
type openObject struct {
	name string // the element that it stands for; "" in properties and unknown keys
	key  []byte // the latest of its keys, with quotes
}

func skimJSON(text []byte) (o Outline) {
	var open []openObject
	var top topKeys
	for at := 0; len(open) <= MaxDepth && len(o.Files) < MaxValues; {
		// Between two strings only braces matter, and tile data has none.
		gap, _, _ := bytes.Cut(text[at:], []byte(`"`))
		open = followBraces(open, gap)
		at += len(gap)
		quoted := stringAt(text[at:])
		if quoted == nil || len(open) == 0 {
			break
		}
		s := &open[len(open)-1]
		isValue := string(bytes.Trim(gap, space)) == ":"
		switch {
		case !isValue:
			if Text(text[at+len(quoted):]).first() == ':' {
				s.key = quoted
				if len(open) == 1 {
					top.note(unquote(quoted))
				}
			}
		case len(open) == 1 && equals(s.key, "type"):
			top.kind = unquote(quoted)
		case s.namesFile():
			o.add(unquote(quoted), at)
		}
		at += len(quoted)
	}
	o.Tiled = top.tiled()
	return o
}

func followBraces(open []openObject, gap []byte) []openObject {
	if len(gap) > 64 && bytes.IndexByte(gap, '{') < 0 && bytes.IndexByte(gap, '}') < 0 {
		return open
	}
	for _, c := range gap {
		switch {
		case len(open) > MaxDepth:
			return open
		case c == '}' && len(open) > 0:
			open = open[:len(open)-1]
		case c == '{' && len(open) == 0:
			open = append(open, openObject{name: "root"})
		case c == '{':
			open = append(open, openObject{name: open[len(open)-1].child()})
		}
	}
	return open
}

// child returns the element that an object under the latest key stands for.
func (s *openObject) child() string {
	if s.name == "" {
		return ""
	}
	for _, names := range [...][2]string{
		{"objects", "object"}, {"layers", "layer"}, {"tiles", "tile"}, {"tilesets", "tileset"},
		{"object", "object"}, {"tileset", "tileset"}, {"objectgroup", "layer"},
	} {
		if equals(s.key, names[0]) {
			return names[1]
		}
	}
	return ""
}

// namesFile reports whether the value of the latest key is a path.
func (s *openObject) namesFile() bool {
	switch s.name {
	case "object":
		return equals(s.key, "template")
	case "tileset":
		return equals(s.key, "source") || equals(s.key, "image")
	case "root", "layer", "tile":
		return equals(s.key, "image")
	}
	return false
}

// equals reports whether a JSON string spells word, which escapes can lengthen six times.
func equals(quoted []byte, word string) bool {
	if len(quoted) == len(word)+2 {
		return string(quoted[1:len(quoted)-1]) == word
	}
	return len(quoted) <= 6*len(word)+2 && bytes.IndexByte(quoted, '\\') >= 0 && unquote(quoted) == word
}

// stringAt returns the JSON string that text starts with, quotes included, or nil.
func stringAt(text []byte) []byte {
	for end := 1; end < len(text); end++ {
		n := bytes.IndexByte(text[end:], '"')
		if n < 0 {
			break
		}
		end += n
		escapes := 0
		for text[end-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return text[:end+1]
		}
	}
	return nil
}

// topKeys are the top-level keys that tell Tiled's JSON from a game's own.
type topKeys struct {
	kind                                                   string
	version, level, layers, orientation, tileWidth, object bool
}

func (m *topKeys) note(key string) {
	switch key {
	case "tiledversion":
		m.version = true
	case "compressionlevel": // Tiled writes it first, so a map that was cut short has it
		m.level = true
	case "layers":
		m.layers = true
	case "orientation":
		m.orientation = true
	case "tilewidth":
		m.tileWidth = true
	case "object":
		m.object = true
	}
}

func (m *topKeys) tiled() bool {
	return m.version ||
		m.layers && (m.level || m.orientation && m.tileWidth) ||
		m.tileWidth && (m.kind == "map" || m.kind == "tileset") ||
		m.object && m.kind == "template"
}
