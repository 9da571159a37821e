package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Glue is every declaration but the imports, the scenes and their handler.
func TestTheGlueIsAtMostTenLines(t *testing.T) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "main.go", nil, 0)
	require.NoError(t, err)
	glue := 0
	for _, decl := range file.Decls {
		if !isScenery(decl) {
			glue += files.Position(decl.End()).Line - files.Position(decl.Pos()).Line + 1
		}
	}
	assert.Positive(t, glue)
	assert.LessOrEqual(t, glue, 10)
}

func isScenery(decl ast.Decl) bool {
	if f, ok := decl.(*ast.FuncDecl); ok {
		return f.Recv != nil && strings.HasPrefix(f.Name.Name, "On")
	}
	switch spec := decl.(*ast.GenDecl).Specs[0].(type) {
	case *ast.ValueSpec:
		return spec.Names[0].Name == "scenes"
	case *ast.TypeSpec:
		return spec.Name.Name == "room"
	}
	return true
}

func TestASilentGameLinksNoAudio(t *testing.T) {
	const sound = "github.com/segue/segue/ebitenscene/sound"
	links := func(pkg string) string {
		out, err := exec.Command("go", "list", "-deps", pkg).Output()
		require.NoError(t, err)
		return string(out)
	}
	silent, loud := links("."), links(sound)
	for _, audio := range []string{"ebiten/v2/audio", "ebitengine/oto", "go-mp3", "oggvorbis"} {
		assert.Contains(t, loud, audio)
		assert.NotContains(t, silent, audio)
	}
}
