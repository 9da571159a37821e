package yamltree_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/segue/segue/data/manifest/internal/yamltree"
	"github.com/segue/segue/internal/textfile"
)

func parse(text string) (*textfile.Node, *textfile.Fault) {
	return yamltree.Parse(text, textfile.Limits{Depth: 6, Nodes: 200})
}

func plain(n *textfile.Node) any {
	switch n.Kind {
	case textfile.Null:
		return nil
	case textfile.String:
		return n.Text
	case textfile.List:
		list := []any{}
		for _, item := range n.Items {
			list = append(list, plain(item))
		}
		return list
	case textfile.Object:
		object := map[string]any{}
		for i, key := range n.Keys {
			object[key.Text] = plain(n.Items[i])
		}
		return object
	default:
		return json.RawMessage(n.Text)
	}
}

func TestYAMLMeansWhatItsJSONDoes(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                     `null`,
		"a:\nb:\n- 1\n-\n- - x\n  - y\nc: ~":                   `{"a": null, "b": [1, null, ["x", "y"]], "c": null}`,
		"- a: 1\n  b:\n    c: true\n-\n  d: e":                 `[{"a": 1, "b": {"c": true}}, {"d": "e"}]`,
		"a:\n  b\nc: d\n  e\n\n  f":                            `{"a": "b", "c": "d e\nf"}`,
		"{a, b: , c: [d: e, f,],\n\t\"g\":1}":                  `{"a": null, "b": null, "c": [{"d": "e"}, "f"], "g": 1}`,
		"a: [\n  b, # c\n  d\n]\ne: f#g # h":                   `{"a": ["b", "d"], "e": "f#g"}`,
		"{a: [1:2:3, http://b], c: d:e}":                       `{"a": ["1:2:3", "http://b"], "c": "d:e"}`,
		"{a: 1,2: 3, b: [4,5], c: 6,7}":                        `{"a": 1, "2": 3, "b": [4, 5], "c": "6,7"}`,
		"- 'a''b'\n- \"c\\\"\\n\\u00e9\"":                      `["a'b", "c\"\né"]`,
		"- a\tb\n- 'c\td'\n- \"e\t f\\\\\t\"":                  `["a\tb", "c\td", "e\t f\\\t"]`,
		"a: | # c\n  x\n   # y\n\nb: >-\n  z\n  w\nc: |\nd: 1": `{"a": "x\n # y\n", "b": "z w", "c": "", "d": 1}`,
		"{a: 1, b: c\n  d\n\n  e, f: 2}":                       `{"a": 1, "b": "c d\ne", "f": 2}`,
		"%YAML 1.2\n---\na: 1\n...\n":                          `{"a": 1}`,
		"a: |-\n  Name: \nb: \"c\\\t\n  d\"\ne: |\n  f":        `{"a": "Name: ", "b": "c\t d", "e": "f\n"}`,
		"{a: He said\n \"go\", b: [Tom\n & Jerry, c:d\n e]}":   `{"a": "He said \"go\"", "b": ["Tom & Jerry", "c:d e"]}`,
		"a:\n  b: %d\n  c: {d: 1,\n    e: %, f:\n    g:h}":     `{"a": {"b": "%d", "c": {"d": 1, "e": "%", "f": "g:h"}}}`,
		"a: b\n c\nd:\n- e\n f":                                `{"a": "b c", "d": ["e f"]}`,
		"a: >--\n  b\nc: |-+\n  d\ne: |++\n  f\n\n":            `{"a": "b", "c": "d", "e": "f\n\n"}`,
		"a\nb\n...":                        `"a b"`,
		"|\na\n...":                        `"a\n"`,
		"---\na: 1\n---\n":                 `{"a": 1}`,
		"a: &x\n  b: &y 1\nc: *x\nd: [*y]": `{"a": {"b": 1}, "c": {"b": 1}, "d": [1]}`,
		"a: &x\n- 1\nb: &y\nc: *x":         `{"a": [1], "b": null, "c": [1]}`,
		"- &x {a: 1, b: 1}\n- &y {b: 2, c: 2}\n- a: 3\n  <<: [*x, *y]": `[{"a": 1, "b": 1}, {"b": 2, "c": 2}, {"a": 3, "b": 1, "c": 2}]`,
		"- {a: *, b: *.png}\n- *":                                      `[{"a": "*", "b": "*.png"}, "*"]`,
	} {
		t.Run(text, func(t *testing.T) {
			root, fault := parse(text)
			require.Nil(t, fault)
			got, err := json.Marshal(plain(root))
			require.NoError(t, err)
			assert.JSONEq(t, want, string(got))
		})
	}
}

// The reference is another YAML library. Each text is a scalar of several lines,
// in any style, whose lines start and end with what could be taken for more.
func TestScalarsOfSeveralLinesReadAsInOtherPrograms(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	compared := 0
	for range 5000 {
		text := "a"
		for range random.IntN(3) {
			text += pick("", "", " ", "\t", `\`, "\\\t", `\ `) + "\n" + pick("", "", "\n", "      \n", strings.Repeat("\n", 10)) + pick("    ", "    ", "     ") +
				pick("b", "é\tc", "& d", "*e", `"f"`, "'tis", "!", "- g", "|", ">", "%", "@", "#h", "i:j", "---")
		}
		text += pick("", " ")
		text = pick(text, "'"+strings.ReplaceAll(text, "'", "''")+"'", `"`+strings.ReplaceAll(text, `"`, `\"`)+`"`,
			pick("|", ">")+pick("", "-", "+", "2", "2-", "+2 # c")+"\n    "+text+pick("", "\n", "\n      "))
		text = fmt.Sprintf(pick("k:\n  v: %s\n  z: z\n", "k:\n  - %s\n", "k: {v: %s, z: z}\n", "{k: [%s]}\n"), text)
		var want any
		if yaml.Unmarshal([]byte(text), &want) != nil {
			continue
		}
		root, fault := parse(text)
		require.Nil(t, fault, "%q", text)
		require.Equal(t, want, plain(root), "%q", text)
		compared++
	}
	assert.Greater(t, compared, 3000)
}

func TestFaultsNameTheirPlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n\tb: 1":                          "line 2, column 2: the line is indented with a tab",
		"a:\n\u00a0\u00a0b: 1":                "line 2, column 1: the line is indented with a tab or a special space",
		"a: 1\nb:\u00a02":                     "line 2, column 1: a no-break or other special space",
		"a: 1\n  b: 2":                        `line 2, column 4: not valid YAML: unexpected ":"; check the line's indentation`,
		"a:\n    b: 1\n  c: 2":                `line 3, column 3: not valid YAML: unexpected "c"; check the line's indentation`,
		"a: 1\nb:2":                           `line 2, column 1: not valid YAML: unexpected "b:2"`,
		"a: b: c":                             `line 1, column 5: not valid YAML: unexpected ":"`,
		"a: - b":                              `line 1, column 4: not valid YAML: unexpected "-"`,
		"a: [b] c":                            `line 1, column 8: not valid YAML: unexpected "c"`,
		"a: [b,, c]":                          `line 1, column 7: not valid YAML: unexpected ","`,
		"a: [b":                               `expected "," or "]" for the "[" on line 1`,
		"a: {b: 1,":                           `expected "," or "}" for the "{" on line 1`,
		`["a\", "b"]`:                         "a backslash starts an escape",
		"{a: b\n c: d}":                       `line 2, column 2: not valid YAML: expected "," or "}"`,
		"a: 'b":                               "line 1, column 4: not valid YAML: the quote is never closed",
		"a: | b":                              `line 1, column 4: not valid YAML: cannot read "| b"`,
		"- a\n  - b: c":                       `line 2, column 6: not valid YAML: unexpected ":"`,
		`a: "\q"`:                             "an escape is unknown",
		"a: !!str 1":                          "line 1, column 4: a manifest has no use for YAML's tags",
		"a: 1\n---\nb: 2":                     "line 2, column 1: a second YAML document",
		"a: 1\n...\nb: 2":                     "line 3, column 1: a second YAML document",
		"a: &base 1\nb: *bse":                 `line 2, column 4: no anchor "bse" stands before this alias (did you mean "base"?)`,
		"a: &x [*x]":                          `no anchor "x"`,
		"- &x a: 1":                           "an anchor cannot name a key",
		"a: & b":                              "needs a name",
		"<<: 1":                               `"<<" merges keys and values, not 1`,
		"- - - - - - - a":                     "line 1, column 13: values are nested more than 6 deep",
		"- &x [[[a]]]\n- [[[*x]]]":            "line 2, column 6: values are nested more than 6 deep",
		"{" + strings.Repeat("a,", 100) + "}": "more than 200 keys and values",
		"[&x " + strings.Repeat("a", 4000) + ", *x, *x]": "aliases expand the file",
		"a: " + strings.Repeat("<", 201):                 `more than 200 "<" in a row`,
	} {
		t.Run(text[:min(len(text), 30)], func(t *testing.T) {
			_, fault := parse(text)
			require.NotNil(t, fault)
			assert.Contains(t, fault.Error(), want)
		})
	}
}
