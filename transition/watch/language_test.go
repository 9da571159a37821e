package watch_test

import (
	"io/fs"
	"os"
	"path"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/transition"
)

// translated is the recipe of docs/hot-reload.md.
type translated struct {
	files    fs.FS
	language atomic.Value
}

func (t *translated) Open(name string) (fs.File, error) {
	if language, ok := t.language.Load().(string); ok {
		local := path.Join("lang", language, name)
		if info, err := fs.Stat(t.files, local); err == nil && !info.IsDir() {
			return t.files.Open(local)
		}
	}
	return t.files.Open(name)
}

func TestTheRecipeForSwitchingLanguage(t *testing.T) {
	src, overlay := village(), new(translated)
	src["lang/de/town.txt"], src["lang/de/hud.txt"], src["lang/fr/hud.txt"] = "Stadt", "Leiste", "barre"
	g := newGameOn(t, func(dir string) fs.FS { overlay.files = os.DirFS(dir); return overlay }, transition.Config{}, src)
	require.NoError(t, g.change("town", transition.WithPayload("by the well")))
	for _, tt := range [][2]string{{"de", "Stadt Leiste"}, {"fr", "town barre"}, {"en", "town hud"}} {
		overlay.language.Store(tt[0])
		ticket, err := g.m.Refresh([]string{"**"})
		require.NoError(t, err)
		g.until("refreshed", ticket.Finished)
		assert.Equal(t, tt[1], g.texts())
		assert.Equal(t, "by the well", g.place)
	}
}
