package document

import "fmt"

// This file holds the ways in which Tiled's JSON differs from its XML.

// itemName returns the element that each item of a JSON array becomes, or "",
// and whether those go inside an element named after the array.
func itemName(key string) (name string, wrapped bool) {
	switch key {
	case "layers", "tilesets", "tiles", "objects", "chunks":
		return key[:len(key)-1], false
	case "properties":
		return "property", true
	case "animation":
		return "frame", true
	case "polygon", "polyline":
		return "point", true
	}
	return "", false
}

// isElement reports whether a key holds one JSON object that is an element.
func isElement(key string) bool {
	switch key {
	case "tileset", "object", "objectgroup", "tileoffset", "text":
		return true
	}
	return false
}

// rootName tells what a JSON file holds, also one that leaves out its type.
func rootName(n *Node) string {
	switch {
	case n.Get("type") != "":
		return n.Get("type")
	case n.Has("orientation") || n.Child("layer") != nil:
		return "map"
	case n.Child("object") != nil:
		return "template"
	case n.Has("tilewidth"):
		return "tileset"
	}
	return ""
}

// reshape gives a node that was read from JSON the shape that it has in XML.
func reshape(n *Node) error {
	switch n.Name {
	case "tileset", "tile":
		addImageChild(n)
	case "text":
		n.Text = []byte(n.Get("text"))
	case "object":
		for _, shape := range []string{"ellipse", "capsule", "point"} {
			if n.Get(shape) == "true" {
				n.Children = append(n.Children, &Node{Name: shape, Offset: n.Offset})
			}
		}
	case "layer":
		switch kind := n.Get("type"); kind {
		case "tilelayer":
			addDataChild(n)
		case "imagelayer", "objectgroup", "group":
			n.Name = kind
			addImageChild(n)
		default:
			return fmt.Errorf("layer %.40q has the unsupported type %.40q", n.Get("name"), kind)
		}
	}
	return nil
}

func addImageChild(n *Node) {
	if n.Get("image") == "" {
		return
	}
	image := &Node{Name: "image", Offset: n.Offset}
	for _, names := range [][2]string{
		{"image", "source"}, {"imagewidth", "width"}, {"imageheight", "height"}, {"transparentcolor", "trans"},
	} {
		if v, ok := n.Lookup(names[0]); ok {
			image.Attrs = append(image.Attrs, Attr{names[1], v})
		}
	}
	n.Children = append(n.Children, image)
}

func addDataChild(n *Node) {
	n.Children = append(n.Children, &Node{
		Name:     "data",
		Offset:   n.Offset,
		Attrs:    []Attr{{"encoding", n.Get("encoding")}, {"compression", n.Get("compression")}},
		Text:     n.Text,
		Children: n.All("chunk"),
	})
}
