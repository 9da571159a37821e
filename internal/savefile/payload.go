package savefile

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/segue/segue/internal/panics"
)

// Encode returns a payload as JSON, if [Decode] makes the same value of that.
// takes is the type that its scene declares, or nil.
func Encode(payload any, takes reflect.Type) (raw json.RawMessage, err error) {
	switch {
	case payload == nil:
		return json.RawMessage("null"), nil
	case takes == nil:
		return nil, fmt.Errorf("a %T can be saved only if the scene's type is registered with handlers.Takes", payload)
	}
	err = panics.Catch(func() error {
		if raw, err = json.Marshal(payload); err != nil {
			return err
		}
		back := reflect.New(takes)
		if err := json.Unmarshal(raw, back.Interface()); err != nil {
			return err
		}
		if where, lost := difference(reflect.ValueOf(payload), reflect.ValueOf(back.Elem().Interface())); lost {
			return fmt.Errorf(`%T%s does not come back from JSON as it was; export it with a type that does, or tag it json:"-"`, payload, where)
		}
		return nil
	})
	return raw, err
}

// Decode returns the payload that raw holds, which may be none.
func Decode(raw json.RawMessage, takes reflect.Type) (any, error) {
	switch {
	case raw == nil || string(raw) == "null":
		return nil, nil
	case takes == nil:
		return nil, errors.New("the save has a payload for it, but its type is not registered with handlers.Takes")
	}
	payload := reflect.New(takes)
	if err := panics.Catch(func() error { return json.Unmarshal(raw, payload.Interface()) }); err != nil {
		return nil, err
	}
	return payload.Elem().Interface(), nil
}

// difference returns the path to a part of a that b lacks. It is more lenient than
// reflect.DeepEqual: empty is the same as nil, a field tagged "-" is meant to be
// lost, and a type that encodes itself, such as time.Time, is its own judge.
func difference(a, b reflect.Value) (where string, found bool) {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return "", a.IsValid() || b.IsValid()
	}
	if t := a.Type(); t.Kind() != reflect.Interface && a.CanInterface() && encodesItself(t) {
		one, _ := json.Marshal(a.Interface())
		other, _ := json.Marshal(b.Interface())
		return "", !bytes.Equal(one, other)
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		return difference(a.Elem(), b.Elem())
	case reflect.Struct:
		for i := range a.NumField() {
			if field := a.Type().Field(i); field.Tag.Get("json") != "-" {
				if where, found := difference(a.Field(i), b.Field(i)); found {
					return "." + field.Name + where, true
				}
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < a.Len() && a.Len() == b.Len(); i++ {
			if where, found := difference(a.Index(i), b.Index(i)); found {
				return fmt.Sprintf("[%d]%s", i, where), true
			}
		}
		return "", a.Len() != b.Len()
	case reflect.Map:
		for entry := a.MapRange(); entry.Next(); {
			if where, found := difference(entry.Value(), b.MapIndex(entry.Key())); found {
				return fmt.Sprintf("[%v]%s", entry.Key(), where), true
			}
		}
	case reflect.Func:
		return "", !a.IsNil()
	default:
		return "", !a.Equal(b)
	}
	return "", false
}

func encodesItself(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}
