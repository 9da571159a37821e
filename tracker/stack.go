package tracker

import (
	"encoding/binary"
	"fmt"
	"path"
	"runtime"
	"strconv"
	"strings"
	"unicode"
)

// resolver turns creation stacks into names, each distinct stack once. Only
// readers have one, so the game loop never pays for it.
type resolver map[string]resolved

type resolved struct {
	stack  []Caller
	origin string
}

func newResolver() resolver { return resolver{} }

// resolve returns the creation stack of a coroutine, and where it was started.
func (r resolver) resolve(id *identity) (stack []Caller, origin string) {
	key := make([]byte, 0, 128)
	for _, pc := range id.stack {
		key = binary.LittleEndian.AppendUint64(key, uint64(pc))
	}
	known, ok := r[string(key)]
	if !ok {
		known = resolveStack(id.stack)
		r[string(key)] = known
	}
	switch {
	case id.origin != "":
		return known.stack, id.origin
	case known.origin != "":
		return known.stack, known.origin
	case id.existing:
		return nil, "code that ran before the tracker was attached"
	}
	return nil, "code whose stack was not kept"
}

func resolveStack(pcs []uintptr) (r resolved) {
	if len(pcs) == 0 {
		return r
	}
	frames := runtime.CallersFrames(pcs)
	for more := true; more && len(r.stack) < len(pcs); {
		var f runtime.Frame
		f, more = frames.Next()
		r.stack = append(r.stack, Caller{Function: f.Function, File: f.File, Line: f.Line})
	}
	top := r.stack[0]
	r.origin = fmt.Sprintf("%s (%s:%d)", path.Base(top.Function), path.Base(top.File), top.Line)
	return r
}

// escapeControls keeps a scene's name from breaking a line of a log, or from
// talking to the terminal.
func escapeControls(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
