package data_test

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"

	"github.com/segue/segue/data"
)

func ExampleNewKey() {
	seed := data.NewKey[int64]("seed")

	var d data.SceneChangeData // the manager hands the same one to every stage
	seed.Set(&d, 42)
	fmt.Println(seed.Get(&d))
	// Output: 42 true
}

func ExampleEnvironment_Over() {
	town := data.Environment{AmbientMode: data.AmbientSkybox, Values: map[string]any{"fog": 0.0, "music": "town.ogg"}}
	storm := data.Environment{Values: map[string]any{"fog": 0.8}}

	env := storm.Over(town)
	fmt.Println(env.AmbientMode, env.Values)
	// Output: skybox map[fog:0.8 music:town.ogg]
}

func ExampleParseEnvironment() {
	env, err := data.ParseEnvironment([]byte(`{"version": 1, "skybox": "sky/night.png", "values": {"fog": 0.4}}`))
	fmt.Println(env.Textures(), env.Values["fog"], err)

	_, err = data.ParseEnvironment([]byte(`{"version": 1, "ambientMode": "falt"}`))
	fmt.Println(err)
	// Output:
	// [sky/night.png] 0.4 <nil>
	// line 1, column 31: ambientMode: unknown value "falt" (did you mean "flat"?)
}

func ExampleSaveEnvironment() {
	dir, err := os.MkdirTemp("", "lighting")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "cave.env.json")

	env := data.Environment{AmbientColor: &color.NRGBA{R: 32, G: 48, B: 64, A: 255}, AmbientMode: data.AmbientFlat}
	if err := data.SaveEnvironment(path, env); err != nil {
		panic(err)
	}

	content, err := os.ReadFile(path)
	if err != nil {
		panic(err)
	}
	fmt.Print(string(content))
	// Output:
	// {
	//   "version": 1,
	//   "ambientColor": "#203040",
	//   "ambientMode": "flat"
	// }
}
