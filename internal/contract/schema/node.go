package schema

import (
	"slices"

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
	height      int        // see loader.height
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

func (n *node) takesEveryString() bool { return n.onlyTypes() && n.parts == nil && n.types&String != 0 }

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
			k.read(ignored)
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
		uri.Fragment, uri.RawFragment = "", ""
		if id.Text != "" && id.Text[0] != '#' {
			own := *n.scope
			own.base = uri
			n.scope = &own
			n.identified = true
			l.resources[uri.String()] = n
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
