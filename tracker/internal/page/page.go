// Package page is the tracker's panel: its markup, styles and scripts, joined
// into one document that loads nothing.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
)

//go:embed page.html *.css *.js
var files embed.FS

// Write writes the page. With a state, which must be JSON that holds no "<", it
// is a report. With none it is live, and asks its own address for the state.
func Write(w io.Writer, state []byte) error {
	style := join("theme.css", "layout.css", "widgets.css")
	script := "'use strict';\n" + join("dom.js", "format.js", "table.js", "steady.js", "selection.js", "status.js", "save.js",
		"charts.js", "coroutines.js", "task.js", "waterfall.js", "transitions.js", "lists.js", "flow.js", "journal.js", "app.js")
	connect := "'self'"
	if state != nil {
		connect = "'none'"
	}
	// The policy lets only this style and this script run, whatever a name holds.
	policy := fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; connect-src %s; style-src %s; script-src %s",
		connect, hash(style), hash(script))
	_, err := strings.NewReplacer(
		"{{policy}}", policy,
		"<!--style-->", "<style>"+style+"</style>",
		"<!--state-->", `<script id="state" type="application/json">`+string(state)+"</script>",
		"<!--script-->", "<script>"+script+"</script>",
	).WriteString(w, join("page.html"))
	return err
}

// join returns embedded files end to end. Browsers hash text with plain line
// feeds, whatever a checkout has made of them.
func join(names ...string) string {
	var b strings.Builder
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			panic(err) // the names are constants
		}
		b.Write(text)
	}
	return strings.ReplaceAll(b.String(), "\r\n", "\n")
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
