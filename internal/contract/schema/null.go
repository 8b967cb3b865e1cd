package schema

import (
	"slices"

	"github.com/plugfest/plugfest/internal/syntax"
)

// A reading is a way to decide whether a schema accepts null. The two differ only on oneOf [T, null]
// where T has no type. Its author means nullable, but to a validator null fits both, and so neither.
type reading uint8

const (
	asMeant reading = iota
	asWritten
)

type verdict uint8

const (
	unknown verdict = iota
	yes
	no
)

func (r reading) acceptsNull(n *node) bool {
	if n.null[r] == unknown {
		n.null[r] = no
		if n.nullable || r.evaluateNull(n) {
			n.null[r] = yes
		}
	}
	return n.null[r] == yes
}

func (r reading) evaluateNull(n *node) bool {
	if n.variants != nil {
		fits := count(n.variants, r.acceptsNull)
		meantNullable := r == asMeant && fits == 2 && count(n.variants, onlyNull) == 1 && count(n.variants, untyped) == 1
		return fits == 1 || fits > 1 && !n.exclusive || meantNullable
	}
	accepts := n.types&null != 0 && count(n.parts, r.acceptsNull) == len(n.parts)
	for _, values := range n.enums {
		accepts = accepts && slices.ContainsFunc(values, func(v *syntax.Value) bool { return v.Kind == syntax.Null })
	}
	for _, c := range n.conditions {
		switch {
		case c.Keyword == "not":
			accepts = accepts && !r.acceptsNull(c.nodes[0])
		case c.Keyword == "if" && r.acceptsNull(c.nodes[0]):
			accepts = accepts && r.acceptsNull(c.nodes[1])
		case c.Keyword == "if":
			accepts = accepts && r.acceptsNull(c.nodes[2])
		}
	}
	return accepts
}

// onlyNull reports whether n plainly allows nothing but null.
func onlyNull(n *node) bool {
	isNull := func(values []*syntax.Value) bool { return len(values) == 1 && values[0].Kind == syntax.Null }
	return n.types == null || slices.ContainsFunc(n.enums, isNull) || len(n.parts) == 1 && onlyNull(n.parts[0])
}

func untyped(n *node) bool { return n.types == AllTypes|null && n.enums == nil && n.parts == nil }
