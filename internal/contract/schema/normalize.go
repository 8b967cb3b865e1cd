package schema

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
)

// normalizer turns nodes, which follow the text, into shapes. It builds each shape from a set of nodes that must all hold.
// The children of a shape are again such sets, and there are only so many sets, so recursion ends.
type normalizer struct {
	*loader
	shapes  map[string]*Shape // by the ids of their nodes
	queue   []pending
	defs    map[*node]*Definition
	links   []link
	schemas int             // how many it has made, to hold them to a limit
	onlyOne map[Types]*node // for each single type, a node that allows only that

	coverages map[*node]*Coverage
}

// pending is a shape that has still to be filled from its nodes.
type pending struct {
	shape *Shape
	nodes []*node
	place Place
}

// link is a schema and the definitions that it passed through, one of which may be all that it is.
type link struct {
	schema *Schema
	via    []*node
}

// stage is how far a shape has been worked on.
type stage uint8

const (
	filled stage = iota
	folded
	tagged
	empty // it has no nodes, so there is nothing to do
)

func normalize(l *loader, options Options) error {
	z := &normalizer{
		loader: l, shapes: make(map[string]*Shape, len(l.all)/2),
		defs: map[*node]*Definition{}, onlyOne: map[Types]*node{}, coverages: map[*node]*Coverage{},
	}
	for _, name := range slices.Sorted(maps.Keys(l.definitions)) {
		n := l.definitions[name]
		z.defs[n] = &Definition{Name: name, Schema: z.alone(n)}
		l.doc.Definitions = append(l.doc.Definitions, z.defs[n])
	}
	shorten(z.defs)
	limit := l.schemaLimit()
	var shapes []*Shape
	for ; len(z.queue) > 0; z.queue = z.queue[1:] {
		if z.schemas > limit {
			l.errs.Add(z.queue[0].place, "allOf, anyOf and oneOf multiply out to more than the limit of %d schemas", limit)
			return l.errs.Err()
		}
		z.fill(z.queue[0]) // which can add more
		shapes = append(shapes, z.queue[0].shape)
	}
	for _, link := range z.links {
		if i := slices.IndexFunc(link.via, func(n *node) bool { return z.defs[n].Shape == link.schema.Shape }); i >= 0 {
			link.schema.Ref = z.defs[link.via[i]]
		}
	}
	for _, shape := range shapes {
		shape.fold()
	}
	for _, shape := range shapes {
		shape.tag()
	}
	l.findGates(shapes, options)
	l.warnOfMissingGates(shapes, options)
	return nil
}

// schemaLimit bounds what a document may multiply out to.
func (l *loader) schemaLimit() int { return 50_000 + 4*len(l.all) }

// alone describes a value for which one node holds.
func (z *normalizer) alone(n *node) *Schema { return z.schema(n.place, nil, n) }

// schema describes a value for which the sites hold, and also the inherited nodes.
func (z *normalizer) schema(place Place, inherited []*node, sites ...*node) *Schema {
	g := gatherer{normalizer: z, schema: &Schema{Place: place, Nullable: true, NullAsWritten: true}, nodes: slices.Clone(inherited)}
	for _, site := range sites {
		g.schema.Nullable = g.schema.Nullable && asMeant.acceptsNull(site)
		g.schema.NullAsWritten = g.schema.NullAsWritten && asWritten.acceptsNull(site)
		g.gather(site, "")
	}
	nodes := essential(g.nodes)
	key := make([]byte, 0, 32)
	for _, n := range nodes {
		key = binary.AppendVarint(key, int64(n.id))
	}
	g.schema.Shape = z.shapes[string(key)]
	if g.schema.Shape == nil {
		g.schema.Shape = &Shape{}
		z.shapes[string(key)] = g.schema.Shape
		z.queue = append(z.queue, pending{g.schema.Shape, nodes, place})
	}
	z.schemas++
	if g.via != nil {
		z.links = append(z.links, link{g.schema, g.via})
	}
	return g.schema
}

// gatherer collects all the nodes that apply at one place.
type gatherer struct {
	*normalizer
	schema *Schema
	nodes  []*node
	via    []*node
}

// gather adds a node and its parts. From is the name of the definition that the node is written in, if it was reached by a reference.
func (g *gatherer) gather(n *node, from string) {
	if n.name != "" && from == n.name {
		g.via = append(g.via, n)
		g.schema.Via = append(g.schema.Via, n.name)
	}
	g.inherit(n, from)
	g.schema.saysNull = g.schema.saysNull || n.nullable
	inner := n.parts
	if count(n.variants, onlyNull) == len(n.variants)-1 {
		i := slices.IndexFunc(n.variants, func(variant *node) bool { return !onlyNull(variant) })
		inner = n.variants[i : i+1] // a union of one thing and null is that thing, nullable
	} else {
		g.nodes = append(g.nodes, n)
	}
	for _, variant := range n.variants {
		if onlyNull(variant) {
			g.schema.saysNull = true
			g.inherit(variant, from)
		}
	}
	for _, part := range inner {
		if part.gatheredInto != g.schema {
			part.gatheredInto = g.schema
			g.gather(part, cmp.Or(part.name, from))
		}
	}
}

func (g *gatherer) inherit(n *node, from string) {
	for _, note := range n.notes {
		note.From = from
		g.schema.Notes = append(g.schema.Notes, note)
	}
}

// essential orders the nodes, and drops those that add nothing to the others.
func essential(nodes []*node) []*node {
	slices.SortFunc(nodes, func(a, b *node) int { return a.id - b.id })
	nodes = slices.Compact(nodes)
	for i := 0; i < len(nodes); i++ {
		if !nodes[i].onlyTypes() {
			continue
		}
		others := AllTypes
		for j, other := range nodes {
			if j != i {
				others &= other.types
			}
		}
		if others&^nodes[i].types == 0 {
			nodes = slices.Delete(nodes, i, i+1)
			i--
		}
	}
	return nodes
}

func count(nodes []*node, counts func(*node) bool) int {
	total := 0
	for _, n := range nodes {
		if counts(n) {
			total++
		}
	}
	return total
}
