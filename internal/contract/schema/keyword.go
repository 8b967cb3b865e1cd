package schema

import (
	"math"
	"slices"
	"strconv"

	"github.com/plugfest/plugfest/internal/syntax"
)

// keyword is one member of a schema object, being read into its node.
type keyword struct {
	*loader
	node  *node
	name  string
	value *syntax.Value
	at    Place // its own span, but its parent's path: few keywords need theirs
}

// read hands the keyword to its family in vocabulary.go. One that no family knows, or that the draft ignores here, becomes a note.
func (k keyword) read(ignored bool) {
	if k.structural() {
		return
	}
	known := !ignored && (k.scalar() || k.applicator() || k.conditional())
	if !known {
		k.note()
	}
}

func (k keyword) place() Place { return k.at.child(k.name, k.at.Span) }

func (k keyword) sibling(name string) keyword {
	return keyword{k.loader, k.node, name, k.node.value.Get(name), Place{k.node.value.KeyAt(name), k.node.place.Path}}
}

// expect reports whether the value is of a kind, and notes a fault if it is not.
func (k keyword) expect(kind syntax.Kind) bool {
	if k.value.Kind != kind {
		k.errs.Add(k.place(), "must be %s, not %s", kind, k.value.Kind)
	}
	return k.value.Kind == kind
}

// schema reads the value as a schema. An absent keyword allows everything.
func (k keyword) schema() *node {
	if k.value == nil {
		return k.newNode(k.place(), k.node.scope)
	}
	return k.parse(k.value, k.place(), k.node.scope)
}

func (k keyword) schemas() []*node {
	if k.expect(syntax.Array) && len(k.value.Items) == 0 && k.name != "items" {
		k.errs.Add(k.place(), "must not be empty")
	}
	nodes, place := make([]*node, len(k.value.Items)), k.place()
	for i, item := range k.value.Items {
		nodes[i] = k.parse(item, place.child(strconv.Itoa(i), item.Span), k.node.scope)
	}
	return nodes
}

func (k keyword) members() []keyword {
	if !k.expect(syntax.Object) {
		return nil
	}
	place := k.place()
	k.refuseRepeats(k.value, place)
	members := make([]keyword, len(k.value.Members))
	for i, m := range k.value.Members {
		members[i] = keyword{k.loader, k.node, m.Key, m.Value, Place{m.KeySpan, place.Path}}
	}
	return members
}

func (k keyword) names() []string {
	names := k.value.Strings()
	if k.value.Kind != syntax.Array || len(names) != len(k.value.Items) {
		k.errs.Add(k.place(), "must be a list of strings")
	}
	return names
}

func (k keyword) number() float64 {
	n, ok := k.value.Float()
	if k.expect(syntax.Number) && (!ok || math.IsInf(n, 0) || math.IsNaN(n)) {
		k.errs.Add(k.place(), "must be a finite number")
	}
	return n
}

// count reads a whole number, or returns absent if the keyword is.
func (k keyword) count(absent int) int {
	if k.value == nil {
		return absent
	}
	n := k.number()
	if n < 0 || n != math.Trunc(n) {
		k.errs.Add(k.place(), "must be a whole number of at least 0")
	}
	return int(min(n, math.MaxInt32))
}

func (k keyword) note() {
	isRoot := k.node.place.Path == "#"
	restatesVersion := isRoot && slices.Contains(versionNames(), k.name) && k.value.Equal(k.versionValue)
	// Pydantic's `default: null` only says again that the field is optional.
	if k.value == k.versionValue || restatesVersion || k.name == "default" && k.value.Kind == syntax.Null {
		return
	}
	if k.name == "title" || k.name == "description" || k.name == NameKeyword {
		k.expect(syntax.String)
	}
	note := Note{Keyword: k.name, Value: k.value, Text: canonical(k.value, k.versionValue), Place: k.place()}
	k.node.notes = append(k.node.notes, note)
}
