package game

import (
	"cmp"
	"fmt"
	"image"
	"time"

	"github.com/segue/segue/asset/tiled"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// Level is a map to walk on. Its payload names the object to start at, and the
// classes of its objects say what they do: "wall", "door", "note" or "gem".
type Level struct {
	*Game
	Map    *tiled.Map
	Bounds image.Rectangle // in pixels
	Hero   Hero
	Age    time.Duration

	walls    []image.Rectangle
	triggers []*tiled.Object
	touching *tiled.Object
}

// OnEnter reads the map, and places the hero on it.
func (l *Level) OnEnter(c *handlers.Context) (err error) {
	if l.Map, err = tiled.AsMap(c.Map); err != nil {
		return err
	}
	l.Bounds = image.Rect(0, 0, l.Map.Width*l.Map.TileWidth, l.Map.Height*l.Map.TileHeight)
	for o := range l.Map.AllObjects() {
		l.add(o)
		c.Checkpoint() // goes on in the next frame if this one's budget is spent
	}

	arrive, _ := c.Payload.(string)
	arrive = cmp.Or(arrive, "start")
	start := l.Map.Object(arrive)
	if start == nil {
		return fmt.Errorf("%s has no object named %q to arrive at", l.Map.Path, arrive)
	}
	l.Hero = Hero{Point: l.Map.TopLeft(start), Facing: l.left[c.Data.From.Name].Facing}
	if hero, ok := l.left[c.Scene.Name]; ok && c.Data.Cause != nil {
		l.Hero = Hero{Point: hero.Point} // a change has failed: back to where it began
	}
	l.touching = l.touched() // a door underfoot stays shut until it is stepped on anew
	return nil
}

func (l *Level) add(o *tiled.Object) {
	switch o.Class {
	case "wall":
		l.walls = append(l.walls, l.Area(o))
	case "door", "note", "gem":
		l.triggers = append(l.triggers, o)
	}
	if tile, ok := l.Map.Tile(o.GID); ok {
		for _, shape := range tile.Collision {
			l.walls = append(l.walls, l.Area(shape).Add(l.Area(o).Min))
		}
	}
}

// OnUpdate moves the hero, who sets off whatever is newly underfoot.
func (l *Level) OnUpdate(v *handlers.Visit, dt time.Duration) (err error) {
	l.Age += dt
	if !v.Shown() {
		return nil
	}
	in := l.input(v)
	if in.Menu {
		_, err = l.scenes.Add("pause")
		return err
	}
	l.Hero.walk(in, dt, l.Bounds, l.walls)

	o, before := l.touched(), l.touching
	if l.touching = o; o == nil || o == before {
		return nil
	}
	switch o.Class {
	case "door":
		_, err = l.scenes.Change(o.Properties.String("scene"), transition.WithPayload(o.Properties.String("arrive")))
	case "note":
		l.say(o.Properties.String("text"))
	case "gem":
		l.take(o)
	}
	return err
}

// OnExit notes how the hero stands, for the next level or for a way back.
func (l *Level) OnExit(c *handlers.Context) error {
	l.left[c.Scene.Name] = l.Hero
	return nil
}

func (l *Level) touched() *tiled.Object {
	for _, o := range l.triggers {
		reach := l.Area(o)
		if o.Class == "gem" { // it fills only the bottom middle of its tile
			reach = reach.Inset(8).Add(image.Pt(0, 10))
		}
		if reach.Overlaps(l.Hero.feet()) && !l.Taken(o) {
			return o
		}
	}
	return nil
}

// Area returns the pixels that an object covers.
func (l *Level) Area(o *tiled.Object) image.Rectangle {
	corner := l.Map.TopLeft(o)
	return image.Rect(0, 0, int(o.Width), int(o.Height)).Add(image.Pt(int(corner.X), int(corner.Y)))
}

// Lantern reports whether the level's environment file calls for one.
func (l *Level) Lantern() bool { return l.scenes.Environment().Values["lantern"] == true }
