package tilemap_test

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/asset/tiled"
	"github.com/segue/segue/ebitenscene/tilemap"
)

func TestNewSaysWhatItCannotDraw(t *testing.T) {
	const img, notAnImage = `<image source="a.tga" width="8" height="8"/>`, "a.tga loaded as a []uint8, not as an *ebiten.Image"
	for body, want := range map[string]string{
		`<imagelayer>` + img + `</imagelayer>`:                                                         notAnImage,
		`<tileset firstgid="1" tilewidth="8" tileheight="8">` + img + `</tileset>`:                     notAnImage,
		`<tileset firstgid="1" tilewidth="8" tileheight="8"><tile id="7">` + img + `</tile></tileset>`: notAnImage,
		`<objectgroup name="L" mode="hue"/>`:                                                           `layer "L": the blend mode "hue" is not one of normal, add`,
	} {
		c := asset.New(fstest.MapFS{"a.tga": {}, "m.tmx": {Data: []byte(
			`<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">` + body + `<group/></map>`)},
		}, asset.Options{Workers: asset.Inline})
		tiled.Register(c)
		scope := c.NewScope("test")
		for batch := scope.Load("m.tmx"); !batch.Finished(); {
			c.Update(time.Second)
		}
		m, err := asset.Get[*tiled.Map](scope, "m.tmx")
		require.NoError(t, err)
		_, err = tilemap.New(m, scope)
		assert.ErrorContains(t, err, "tilemap: m.tmx: "+want)
		require.NoError(t, c.Close())
	}
	_, err := tilemap.New(nil, nil)
	assert.ErrorContains(t, err, "needs a map")
}
