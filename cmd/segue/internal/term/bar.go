package term

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
)

const (
	barWidth  = 24
	clearLine = "\r\x1b[K"
	// With wrapping off a narrow window cuts the line, where it would scroll.
	wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
)

// Interactive reports whether f is a terminal on which a [Bar] can be drawn.
func Interactive(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Mode()&fs.ModeCharDevice == 0 {
		return false
	}
	name := os.Getenv("TERM")
	if runtime.GOOS == "windows" && name == "" {
		return os.Getenv("WT_SESSION") != "" // the old console would print the escapes
	}
	return name != "dumb"
}

// Bar is a progress bar on one line. Each write leaves the terminal in its
// usual state, so a killed process does too. It is for one goroutine.
type Bar struct {
	Out  io.Writer
	line string
}

// Show draws the bar, at a progress from 0 to 1.
func (b *Bar) Show(progress float64, label string) {
	filled := int(progress * barWidth)
	line := fmt.Sprintf("[%-*s] %3d%%  %s", barWidth, strings.Repeat("#", filled), int(progress*100), Text(label))
	if line != b.line {
		b.line = line
		fmt.Fprint(b.Out, clearLine+wrapOff+line+wrapOn)
	}
}

// Clear takes the bar off the screen.
func (b *Bar) Clear() {
	if b.line != "" {
		b.line = ""
		fmt.Fprint(b.Out, clearLine)
	}
}
