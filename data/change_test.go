package data_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/segue/segue/data"
)

func TestKeyHoldsOneValueForEachRequest(t *testing.T) {
	key, namesake := data.NewKey[int]("score"), data.NewKey[int]("score")
	var d, other data.SceneChangeData

	_, ok := key.Get(&d)
	assert.False(t, ok, "before Set")

	key.Set(&d, 1)
	key.Set(&d, 2)
	got, ok := key.Get(&d)
	assert.True(t, ok)
	assert.Equal(t, 2, got)

	_, ok = namesake.Get(&d)
	assert.False(t, ok, "another key of the same name")
	_, ok = key.Get(&other)
	assert.False(t, ok, "another request")
}

func TestKeyTellsNilFromUnset(t *testing.T) {
	key := data.NewKey[error]("cause")
	var d data.SceneChangeData
	key.Set(&d, nil)
	got, ok := key.Get(&d)
	assert.True(t, ok)
	assert.NoError(t, got)
}

func TestStringNamesTheValue(t *testing.T) {
	for want, value := range map[string]fmt.Stringer{
		"Idle": data.Idle, "FadeIn": data.FadeIn, "Exit": data.Exit, "Unload": data.Unload, "Preload": data.Preload,
		"LoadMap": data.LoadMap, "Enter": data.Enter, "FadeOut": data.FadeOut, "Recover": data.Recover,
		"Stage(-1)": data.Stage(-1), "Stage(9)": data.Stage(9),
		"Change": data.Change, "Reload": data.Reload, "Add": data.Add, "Remove": data.Remove, "Close": data.Close,
		"Kind(6)": data.Kind(6),
		"score":   data.NewKey[int]("score"), "": data.Key[int]{},
	} {
		assert.Equal(t, want, value.String())
	}
}
