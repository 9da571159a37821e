package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"testing/fstest"
)

const (
	tileSide  = 16
	roomCells = 16 // along a side
	roomSide  = roomCells * tileSide
	worldSide = 32 // in rooms
)

// The GIDs of the one tileset. Water takes two, for its animation.
const (
	water = 1 + iota
	ripple
	sand
	grass
	moss
	rock
	tree
	flowers
	tileCount = iota
)

// generate returns the files that Tiled would have saved for a world of
// worldSide by worldSide rooms.
func generate() fstest.MapFS {
	files := fstest.MapFS{
		"land.png": {Data: sheet()},
		"land.tsx": {Data: fmt.Appendf(nil, `<tileset name="land" tilewidth="%d" tileheight="%[1]d"><image source="land.png"/>
<tile id="0"><animation><frame tileid="0" duration="500"/><frame tileid="1" duration="500"/></animation></tile></tileset>`, tileSide)},
		"rooms/land.world": {Data: fmt.Appendf(nil,
			`{"patterns": [{"regexp": "room_(\\d+)_(\\d+)\\.tmx", "multiplierX": %d, "multiplierY": %[1]d}]}`, roomSide)},
	}
	for i := range worldSide * worldSide {
		x, y := i%worldSide, i/worldSide
		files[fmt.Sprintf("rooms/room_%d_%d.tmx", x, y)] = &fstest.MapFile{Data: roomFile(image.Pt(x, y).Mul(roomCells))}
	}
	return files
}

func roomFile(corner image.Point) []byte {
	var ground, plants []byte
	for i := range roomCells * roomCells {
		g, p := terrain(corner.X+i%roomCells, corner.Y+i/roomCells)
		ground, plants = fmt.Append(ground, ",", g), fmt.Append(plants, ",", p)
	}
	return fmt.Appendf(nil, `<map orientation="orthogonal" width="%d" height="%[1]d" tilewidth="%d" tileheight="%[2]d">
<tileset firstgid="1" source="../land.tsx"/>
<layer name="ground"><data encoding="csv">%s</data></layer><layer name="plants"><data encoding="csv">%s</data></layer>
</map>`, roomCells, tileSide, ground[1:], plants[1:])
}

// terrain returns the tiles of one cell of the world.
func terrain(x, y int) (ground, plant int) {
	fx, fy := float64(x), float64(y)
	height := math.Sin(fx/11+2*math.Sin(fy/17)) + math.Sin(fy/9+2*math.Sin(fx/23)) + math.Sin((fx+fy)/4)/4
	switch chance := scatter(x, y); {
	case height < -0.9:
		return water, 0
	case height < -0.6:
		return sand, 0
	case height > 1.7:
		return rock, 0
	case height > 0.7 && chance < 0.4:
		return moss, tree
	case height > 0.7:
		return moss, 0
	case chance < 0.08:
		return grass, flowers
	}
	return grass, 0
}

// scatter returns a number from 0 to 1 that looks random.
func scatter(x, y int) float64 {
	h := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca6b
	return float64((h^h>>15)*0x2c1b3c6d) / (1 << 32)
}

func sheet() []byte {
	colors := [...]color.NRGBA{
		water: {0x3b, 0x74, 0xc4, 0xff}, ripple: {0x3b, 0x74, 0xc4, 0xff}, sand: {0xe3, 0xcf, 0x8f, 0xff},
		grass: {0x6f, 0xb3, 0x52, 0xff}, moss: {0x4f, 0x96, 0x48, 0xff}, rock: {0x94, 0x92, 0x9c, 0xff},
		tree: {0x24, 0x5c, 0x38, 0xff}, flowers: {0xff, 0xf2, 0xb0, 0xff},
	}
	img := image.NewNRGBA(image.Rect(0, 0, tileCount*tileSide, tileSide))
	for i := range img.Rect.Dx() * tileSide {
		x, y := i/tileSide, i%tileSide
		gid, fromMiddle := 1+x/tileSide, math.Abs(float64(x%tileSide)-7.5)
		c, speck := colors[gid], scatter(x, y) < 0.06
		switch {
		case gid == tree && y > 12 && fromMiddle < 1:
			c = color.NRGBA{0x5a, 0x3c, 0x28, 0xff}
		case gid == tree && (y > 12 || fromMiddle > float64(y+1)/2), gid == flowers && !speck:
			c.A = 0
		case speck && gid != flowers:
			c.R, c.G, c.B = c.R+0x18, c.G+0x18, c.B+0x18
		}
		img.SetNRGBA(x, y, c)
	}
	var out bytes.Buffer
	_ = png.Encode(&out, img) // a buffer cannot fail
	return out.Bytes()
}
