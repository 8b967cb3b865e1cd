package clowder

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/plugfest/plugfest/internal/clowder/jsjson"
)

// Decode reads and validates one of this package's documents. Unlike
// encoding/json it is as strict as the contract: an unknown or missing member
// is refused, and so is an optional one that is null or empty. Every failure
// is an [*Error] with the code [ErrValidation].
func Decode[T interface{ Validate() error }](data []byte) (T, error) {
	var document, none T
	var p problems
	data, err := jsjson.Canonical(data)
	if err != nil {
		p.add("", "is not valid JSON: %v", err)
		return none, p.err()
	}
	if err := json.Unmarshal(data, &document); err != nil {
		p.addMismatch(err)
		return none, p.err()
	}
	// Go's zero values hide absent, null and empty members. Printing the
	// document again brings each to light as a difference.
	printed, err := json.Marshal(document)
	var given, kept any
	if err := errors.Join(err, json.Unmarshal(data, &given), json.Unmarshal(printed, &kept)); err != nil {
		p.addMismatch(err)
		return none, p.err()
	}
	p.compare("", given, kept)
	if len(p) > 0 {
		return none, p.err()
	}
	if err := document.Validate(); err != nil {
		return none, err
	}
	return document, nil
}

func (p *problems) addMismatch(err error) {
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	if !ok || mismatch.GoType == nil {
		p.add("", "is not valid: %v", err)
		return
	}
	want := "an object"
	switch mismatch.GoType.Kind() {
	case reflect.String:
		want = "a string"
	case reflect.Int, reflect.Int64:
		want = "an integer"
	case reflect.Bool:
		want = "true or false"
	case reflect.Slice:
		want = "an array"
	default:
	}
	p.add(strings.ReplaceAll(string(mismatch.JSONPointer), "/", "."), "must be %s", want)
}

func (p *problems) compare(path string, given, kept any) {
	switch given := given.(type) {
	case map[string]any:
		members, _ := kept.(map[string]any)
		p.compareMembers(path, given, members)
	case []any:
		items, _ := kept.([]any)
		for i := range min(len(given), len(items)) {
			p.compare(item(path, i), given[i], items[i])
		}
	default:
		if given != kept {
			p.add(path, "must not be null or empty")
		}
	}
}

func (p *problems) compareMembers(path string, given, kept map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(kept)) {
		if value, ok := given[key]; ok {
			p.compare(path+"."+key, value, kept[key])
		} else {
			p.add(path+"."+key, "is required")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if _, ok := kept[key]; ok {
			continue
		}
		switch given[key] {
		case nil, "", 0.0:
			if given[key] != 0.0 || !mayBeZero(kept, key) {
				p.add(path+"."+key, "is unknown, or must not be null, empty or 0")
			}
		default:
			p.add(path+"."+key, "is unknown")
		}
	}
}

// mayBeZero knows the two optional members, one in each receipt, for which the contract allows 0.
func mayBeZero(object map[string]any, key string) bool {
	return key == "publishSequence" && object["messageHandle"] != nil ||
		key == "appendSequence" && object["appliedElementIds"] != nil
}
