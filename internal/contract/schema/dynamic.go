package schema

import (
	"fmt"
	"maps"
	"slices"
)

// recursiveAnchor is the name under which draft 2019-09's $recursiveAnchor is kept. No $dynamicAnchor can have it.
const recursiveAnchor = "$recursive"

// binder turns dynamic references into ordinary ones, so that no later step has to know of them.
// What a $dynamicRef points at depends on the way that led to it: the outermost resource with that anchor wins.
// There are only so many sets of winners, so the binder copies each node once for each set that reaches it.
type binder struct {
	*loader
	names  []string // of the anchors that some dynamic reference asks for
	copies map[binding]*node
	entry  anchors // those of the root, where every way starts
	limit  int
}

// anchors holds, for each of the binder's names, the node that has won so far, or nil.
type anchors []*node

type binding struct {
	node    *node
	anchors string
}

// dynamicLink says that one of a node's parts stands for whichever schema wins an anchor.
type dynamicLink struct {
	part   int
	anchor string
}

// bindDynamic resolves the dynamic references, if there are any.
func (l *loader) bindDynamic() {
	used := map[string]bool{}
	for _, n := range l.all {
		for _, link := range n.dynamic {
			used[link.anchor] = true
		}
	}
	if len(used) == 0 {
		return
	}
	b := &binder{loader: l, names: slices.Sorted(maps.Keys(used)), copies: map[binding]*node{}, limit: l.schemaLimit()}
	b.entry = b.enter(make(anchors, len(used)), l.definitions[RootName])
	for _, name := range slices.Sorted(maps.Keys(l.definitions)) {
		l.definitions[name] = b.bind(l.definitions[name], b.entry)
	}
	if len(b.copies) >= b.limit {
		l.errs.Add(l.definitions[RootName].place, "dynamic references multiply out to more than the limit of %d schemas", b.limit)
	}
}

// enter adds the anchors of the resource that n is in, where no outer one has them.
func (b *binder) enter(outer anchors, n *node) anchors {
	won := slices.Clone(outer)
	for i, name := range b.names {
		if won[i] == nil {
			won[i] = b.dynamicAnchors[n.scope.base.String()+"#"+name]
		}
	}
	return won
}

func (a anchors) String() string {
	ids := make([]int, len(a))
	for i, n := range a {
		if n != nil {
			ids[i] = n.id + 1
		}
	}
	return fmt.Sprint(ids)
}

func (b *binder) bind(n *node, outer anchors) *node {
	if n == nil || len(b.copies) >= b.limit {
		return n
	}
	won := b.enter(outer, n)
	key := binding{n, won.String()}
	if known := b.copies[key]; known != nil {
		return known
	}
	bound := b.newNode(n.place, n.scope)
	b.copies[key] = bound
	id := bound.id
	*bound = *n
	bound.id = id
	if !slices.Equal(won, b.enter(b.entry, n)) {
		bound.name = "" // on this way it does not mean what the definition does
	}

	parts := slices.Clone(n.parts)
	for _, link := range n.dynamic {
		if winner := won[slices.Index(b.names, link.anchor)]; winner != nil {
			parts[link.part] = winner
		}
	}
	bound.parts, bound.variants = b.bindAll(parts, won), b.bindAll(n.variants, won)
	bound.extra, bound.unevaluated, bound.items = b.bind(n.extra, won), b.bind(n.unevaluated, won), b.bind(n.items, won)
	bound.fields = maps.Clone(n.fields)
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		bound.fields[name] = b.bind(n.fields[name], won)
	}
	bound.conditions = slices.Clone(n.conditions)
	for i, c := range n.conditions {
		bound.conditions[i].nodes = b.bindAll(c.nodes, won)
	}
	return bound
}

func (b *binder) bindAll(nodes []*node, won anchors) []*node {
	bound := slices.Clone(nodes)
	for i, n := range nodes {
		bound[i] = b.bind(n, won)
	}
	return bound
}
