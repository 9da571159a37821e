package coro

import (
	"reflect"
	"runtime"
	"strings"
)

// callers returns the whole stack of the caller.
func callers() []uintptr {
	for size := 64; ; size *= 4 {
		pcs := make([]uintptr, size)
		if n := runtime.Callers(2, pcs); n < size {
			return pcs[:n]
		}
	}
}

// funcName names the function of a return address from runtime.Callers.
func funcName(pc uintptr) string { return runtime.FuncForPC(pc - 1).Name() }

// creationStack returns up to depth frames of the caller, without this package's,
// and whether the caller is the code of a task.
func creationStack(depth int) (stack []uintptr, inTask bool) {
	own := reflect.TypeFor[unwinding]().PkgPath() + "."
	for _, pc := range callers() {
		name, isOwn := strings.CutPrefix(funcName(pc), own)
		switch {
		case isOwn && (name == "(*worker).runBody" || name == "(*pass).runSteps"):
			return stack, true
		case !isOwn && len(stack) < depth && name != "runtime.goexit":
			stack = append(stack, pc)
		}
	}
	return stack, false
}
