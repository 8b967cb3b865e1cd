package schema

import (
	"math"
	"slices"
	"strconv"

	"github.com/plugfest/plugfest/internal/syntax"
)

// node is one schema object as it was written. It holds only the keywords that
// stand in it; what $ref, allOf, anyOf and oneOf add is in its parts.
type node struct {
	id          int
	value       *syntax.Value
	place       Place
	scope       *scope
	name        string     // if it is a definition
	foreignName string     // if it is a definition or the root of another file
	identified  bool       // it has an $id
	height      int        // see measure
	null        [2]verdict // whether it accepts null in each reading, once that is known

	gatheredInto *Schema // the last one, so that a node reached twice counts once

	parts   []*node
	dynamic []dynamicLink
	notes   []Note

	types       Types
	nullable    bool // OpenAPI's spelling
	enums       [][]*syntax.Value
	limits      []Limit
	conditions  []nodeCondition
	fields      map[string]*node
	required    []string
	extra       *node
	unevaluated *node
	items       *node

	// A union is a part of its own, so that it can be taken out and multiplied into the rest.
	variants      []*node
	exclusive     bool
	discriminator *discriminator
}

type nodeCondition struct {
	Condition
	nodes []*node
}

type discriminator struct {
	field   string
	mapping []syntax.Member
}

func (l *loader) newNode(place Place, in *scope) *node {
	n := &node{id: len(l.all), place: place, scope: in, types: AllTypes | null}
	l.all = append(l.all, n)
	return n
}

// onlyTypes reports whether the node constrains nothing but, perhaps, the type.
func (n *node) onlyTypes() bool {
	return n.fields == nil && n.variants == nil && n.extra == nil && n.unevaluated == nil && n.items == nil &&
		len(n.enums)+len(n.limits)+len(n.conditions)+len(n.required) == 0
}

// condition returns the schemas of the node's condition with that keyword, or nil.
func (n *node) condition(keyword string) []*node {
	for _, c := range n.conditions {
		if c.Keyword == keyword {
			return c.nodes
		}
	}
	return nil
}

// inPlace returns the schemas that apply to the very value that n describes.
func (n *node) inPlace() []*node {
	inner := slices.Concat(n.parts, n.variants)
	for _, c := range n.conditions {
		if c.Keyword == "not" || c.Keyword == "if" || c.Keyword == "dependentSchemas" {
			inner = append(inner, c.nodes...)
		}
	}
	return inner
}

func (l *loader) parse(v *syntax.Value, place Place, in *scope) *node {
	n := l.newNode(place, in)
	n.value = v
	switch {
	case v.False():
		n.types = 0
	case v.Kind == syntax.Object:
		l.identify(n)
		l.refuseRepeats(v, place)
		onlyRef := in.draft7 && v.Has("$ref") // that draft ignores what stands beside a $ref
		for _, m := range v.Members {
			k := keyword{l, n, m.Key, m.Value, Place{m.KeySpan, place.Path}}
			ignored := onlyRef && m.Key != "$ref" && m.Key != "nullable"
			if !k.structural() && (ignored || !k.scalar() && !k.applicator() && !k.conditional()) {
				k.note()
			}
		}
	case !v.True():
		l.errs.Add(place, "a schema must be an object or a boolean, not %s", v.Kind)
	}
	return n
}

func (l *loader) refuseRepeats(v *syntax.Value, place Place) {
	for _, m := range v.Repeats() {
		l.errs.Add(place.child(m.Key, m.KeySpan), "the key %q appears twice", m.Key)
	}
}

// identify registers the URIs by which a node can be referred to.
func (l *loader) identify(n *node) {
	anchors := []string{n.value.Get("$anchor").Str(), n.value.Get("$dynamicAnchor").Str()}
	if id := n.value.Get("$id"); id != nil {
		uri, err := n.scope.base.Parse(id.Str())
		if err != nil || id.Kind != syntax.String {
			l.errs.Add(n.place.child("$id", id.Span), "must be a URI")
			return
		}
		anchors = append(anchors, uri.Fragment)
		if uri.Fragment, uri.RawFragment = "", ""; id.Text != "" && id.Text[0] != '#' {
			own := *n.scope
			own.base = uri
			n.scope, n.identified, l.resources[uri.String()] = &own, true, n
		}
	}
	if name := n.dynamicAnchor(); name != "" {
		l.dynamicAnchors[n.scope.base.String()+"#"+name] = n
	}
	for _, anchor := range anchors {
		if anchor != "" {
			l.resources[n.scope.base.String()+"#"+anchor] = n
		}
	}
}

// dynamicAnchor returns the name by which a dynamic reference can find the node, or "".
func (n *node) dynamicAnchor() string {
	if n.value.Get("$recursiveAnchor").True() {
		return recursiveAnchor
	}
	return n.value.Get("$dynamicAnchor").Str()
}

// keyword is one member of a schema object, being read into its node.
type keyword struct {
	*loader
	node  *node
	name  string
	value *syntax.Value
	at    Place // its own span, but its parent's path: few keywords need theirs
}

func (k keyword) place() Place { return k.at.child(k.name, k.at.Span) }

func (k keyword) sibling(name string) keyword {
	return keyword{k.loader, k.node, name, k.node.value.Get(name), Place{k.node.value.KeyAt(name), k.node.place.Path}}
}

func (k keyword) is(kind syntax.Kind) bool {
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
	if k.is(syntax.Array) && len(k.value.Items) == 0 && k.name != "items" {
		k.errs.Add(k.place(), "must not be empty")
	}
	nodes, place := make([]*node, len(k.value.Items)), k.place()
	for i, item := range k.value.Items {
		nodes[i] = k.parse(item, place.child(strconv.Itoa(i), item.Span), k.node.scope)
	}
	return nodes
}

func (k keyword) members() []keyword {
	if !k.is(syntax.Object) {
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
	if k.is(syntax.Number) && (!ok || math.IsInf(n, 0) || math.IsNaN(n)) {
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
		k.is(syntax.String)
	}
	k.node.notes = append(k.node.notes, Note{Keyword: k.name, Value: k.value, Text: canonical(k.value, k.versionValue), Place: k.place()})
}
