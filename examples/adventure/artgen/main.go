// Artgen paints the adventure's pictures, lays out its Tiled files and plays its
// tunes, in the current directory. Run it with go generate; the game needs only
// its output.
package main

import (
	"bytes"
	"image/png"
	"log"
	"os"
	"path/filepath"
)

func main() {
	ground, props, village, indoors := terrain(), smallProps(), buildings(), furniture()
	for _, set := range []*tileset{ground, props, village, indoors} {
		set.save()
	}
	town().save(ground, props, village)
	shop().save(ground, props, indoors)
	for _, dark := range []plan{cave(), vault()} {
		dark.save(ground, props)
		savePNG("light/"+dark.name+".png", dark.lightmap())
	}
	for name, t := range tunes() {
		save("music/"+name+".wav", t.wav())
	}

	savePNG("sprites/hero.png", hero())
	savePNG("sprites/glow.png", glow())
	savePNG("ui/font.png", font())
	savePNG("ui/gem.png", gem(0).crop(10, 13, 12, 14))
	savePNG("ui/key.png", key())
	savePNG("title/sky.png", sky())
	savePNG("title/clouds.png", clouds())
	savePNG("title/hills.png", hills())
	savePNG("title/logo.png", logo("GLIMMERDEEP"))
}

func savePNG(path string, c canvas) {
	var content bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	if err := encoder.Encode(&content, c.NRGBA); err != nil {
		log.Fatal(err)
	}
	save(path, content.Bytes())
}

func save(path string, content []byte) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o644); err != nil {
		log.Fatal(err)
	}
}
