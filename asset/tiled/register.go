package tiled

import "fmt"

// AsMap returns the map that a cached value holds, such as the Map of a visit.
// For any other value, the error says what to do.
func AsMap(value any) (*Map, error) {
	switch v := value.(type) {
	case *Map:
		return v, nil
	case nil:
		return nil, fmt.Errorf("tiled: there is no map; set the scene's Map to a .tmx or .tmj file")
	}
	return nil, fmt.Errorf("tiled: the value is a %T, not a map", value)
}
