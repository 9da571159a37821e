package data

import (
	"image/color"
	"maps"
	"slices"
)

// Environment is a scene's global lighting and the game's own settings that go
// with it. The zero value of each property means unset: the scenes below
// decide. Texture paths start at the root of the game's file system.
//
// An Environment that Segue hands out shares its pointers, slice and map with
// the cache: read it from any goroutine, and change only a [Environment.Clone].
type Environment struct {
	AmbientColor *color.NRGBA
	AmbientMode  AmbientMode
	Skybox       *string // a texture; "" hides the skybox of the scenes below
	LightmapMode LightmapMode
	Lightmaps    []Lightmap     // empty but not nil: hides those of the scenes below
	Values       map[string]any // JSON values, such as fog or music; each is a property
}

// AmbientMode says where ambient light comes from. Renderers give it meaning.
type AmbientMode string

// The ambient modes.
const (
	AmbientFlat     AmbientMode = "flat"     // the ambient colour, evenly
	AmbientGradient AmbientMode = "gradient" // the ambient colour at the top, darker towards the ground
	AmbientSkybox   AmbientMode = "skybox"   // the skybox lights the scene
)

// LightmapMode says whether lightmaps' direction textures are used.
type LightmapMode string

// The lightmap modes.
const (
	LightmapNonDirectional LightmapMode = "non-directional"
	LightmapDirectional    LightmapMode = "directional"
)

// Lightmap is baked light: a colour texture and an optional direction texture.
type Lightmap struct {
	Color     string
	Direction string
}

// Over returns below with every property that e sets replaced by e's.
func (e Environment) Over(below Environment) Environment {
	if e.AmbientColor == nil {
		e.AmbientColor = below.AmbientColor
	}
	if e.AmbientMode == "" {
		e.AmbientMode = below.AmbientMode
	}
	if e.Skybox == nil {
		e.Skybox = below.Skybox
	}
	if e.LightmapMode == "" {
		e.LightmapMode = below.LightmapMode
	}
	if e.Lightmaps == nil {
		e.Lightmaps = below.Lightmaps
	}
	if len(below.Values) > 0 {
		values := maps.Clone(below.Values)
		maps.Copy(values, e.Values)
		e.Values = values
	}
	return e
}

// Clone returns a copy whose properties can be changed freely. Lists and
// objects inside Values stay shared.
func (e Environment) Clone() Environment {
	e.AmbientColor = clonePointer(e.AmbientColor)
	e.Skybox = clonePointer(e.Skybox)
	e.Lightmaps = slices.Clone(e.Lightmaps)
	e.Values = maps.Clone(e.Values)
	return e
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	v := *p
	return &v
}

// Textures returns the paths that e names, sorted, each once.
func (e Environment) Textures() []string {
	var paths []string
	if e.Skybox != nil {
		paths = append(paths, *e.Skybox)
	}
	for _, l := range e.Lightmaps {
		paths = append(paths, l.Color, l.Direction)
	}
	paths = slices.DeleteFunc(paths, func(p string) bool { return p == "" })
	slices.Sort(paths)
	return slices.Compact(paths)
}
