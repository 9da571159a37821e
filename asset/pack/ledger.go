package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/segue/segue/asset/pack/internal/index"
	"github.com/segue/segue/internal/textfile"
)

const (
	ledgerName  = ".segue-pack-ledger"
	ledgerTitle = "segue pack ledger 1"
)

// cooking is an image and the way that it is cooked.
type cooking struct {
	recipe string
	source index.Hash
}

// ledger is the memory of a pack's folder: which files Write made there, and so
// may remove, and what each image was cooked to. Lines are appended as the work
// is done, so a run that is killed loses none of it. Readers of a pack do not
// need it. It is safe from any goroutine.
type ledger struct {
	path string

	mu      sync.Mutex
	file    *os.File
	written map[index.Hash]bool
	results map[cooking]index.Hash
	fresh   map[cooking]bool // the results of this run
}

func openLedger(path string) (*ledger, error) {
	l := &ledger{path: path, written: map[index.Hash]bool{}, results: map[cooking]index.Hash{}, fresh: map[cooking]bool{}}
	content, err := os.ReadFile(path)
	if err == nil {
		err = l.parse(string(content))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if !strings.HasSuffix(string(content), "\n") { // it is new, or its last line was cut short
		if err := l.save(); err != nil {
			return nil, err
		}
	}
	l.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return l, err
}

// parse skips a line that it cannot read, which at worst costs work or leaves a file.
func (l *ledger) parse(content string) error {
	title, rest, _ := strings.Cut(content, "\n")
	if strings.TrimSpace(title) != ledgerTitle {
		return fmt.Errorf("%s is not a ledger of this Segue's; it is not overwritten, so remove it or choose another folder", l.path)
	}
	for line := range strings.Lines(rest) {
		words := append(strings.Fields(line), "", "", "", "")
		stored, ok := index.ParseHash(words[1])
		source, hasSource := index.ParseHash(words[2])
		switch {
		case ok && words[0] == "wrote":
			l.written[stored] = true
		case ok && words[0] == "cooked" && hasSource:
			l.results[cooking{words[3], source}] = stored
		}
	}
	return nil
}

func fileLine(h index.Hash) string { return fmt.Sprintf("wrote %s\n", h) }

func cookingLine(c cooking, result index.Hash) string {
	return fmt.Sprintf("cooked %s %s %s\n", result, c.source, c.recipe)
}

func (l *ledger) save() error {
	var lines []string
	for h := range l.written {
		lines = append(lines, fileLine(h))
	}
	for c, result := range l.results {
		lines = append(lines, cookingLine(c, result))
	}
	slices.Sort(lines)
	return textfile.Replace(l.path, []byte(ledgerTitle+"\n"+strings.Join(lines, "")))
}

func (l *ledger) wrote(h index.Hash) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.written[h]
}

func (l *ledger) files() []index.Hash {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Keys(l.written))
}

// addFile comes before the file is made.
func (l *ledger) addFile(h index.Hash) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.written[h] = true
	_, err := l.file.WriteString(fileLine(h))
	return err
}

// cookedAs answers for earlier runs only, so that what a run reports does not
// depend on the order of its workers.
func (l *ledger) cookedAs(c cooking) (index.Hash, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	result, ok := l.results[c]
	return result, ok && !l.fresh[c]
}

func (l *ledger) addCooking(c cooking, result index.Hash) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.results[c] == result {
		return nil
	}
	l.results[c], l.fresh[c] = result, true
	_, err := l.file.WriteString(cookingLine(c, result))
	return err
}

// keepOnly forgets all other content, and closes the ledger.
func (l *ledger) keepOnly(needed map[index.Hash]bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.written, func(h index.Hash, _ bool) bool { return !needed[h] })
	maps.DeleteFunc(l.results, func(_ cooking, result index.Hash) bool { return !needed[result] })
	l.close() // Windows cannot replace an open file
	return l.save()
}

// close may be called twice.
func (l *ledger) close() { _ = l.file.Close() }
