package protocol

import (
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Get returns the value at a Field's path, or nil.
func Get(root *syntax.Value, path string) *syntax.Value {
	if path == Whole {
		return root
	}
	for key := range strings.SplitSeq(path, ".") {
		if index, err := strconv.Atoi(key); err == nil && root.Is(syntax.Array) && index < len(root.Items) {
			root = root.Items[index]
		} else {
			root = root.Get(key)
		}
	}
	return root
}

// Put returns a copy of root, which may be nil, with a value at a Field's path.
func Put(root *syntax.Value, path string, value *syntax.Value) *syntax.Value {
	if path == "" || path == Whole {
		return value
	}
	key, rest, _ := strings.Cut(path, ".")
	inner := Put(Get(root, key), rest, value)
	if key == "0" { // no path has a later index
		return syntax.NewArray(inner)
	}
	if !root.Is(syntax.Object) {
		root = syntax.NewObject()
	}
	return root.Clone().Set(key, inner)
}

// Constant returns the field's Value, or nil if it has none.
func (f Field) Constant() *syntax.Value {
	value, _ := syntax.ParseJSON(diag.NewFile("constant", string(f.Value)))
	return value
}
