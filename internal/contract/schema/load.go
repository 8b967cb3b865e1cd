package schema

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/pattern"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Options say where a contract's version is.
type Options struct {
	Version        *version.Version // overrides what the schema declares
	VersionPointer string           // a JSON pointer; by default /protocolVersion, then /version
	VersionField   string           // the field that carries it on the wire; "" to find it, NoField for no gate
}

// NoField as [Options.VersionField] turns the gate off.
const NoField = "none"

// Load reads a schema. It opens no file but those that the source serves, and never the network.
func Load(source Source, options Options) (*Document, error) {
	root, err := source.Open(source.Name)
	if err != nil {
		return nil, err
	}
	l := &loader{
		source: source, doc: &Document{Files: map[string]*syntax.Value{}},
		roots: map[string]*node{}, resources: map[string]*node{}, dynamicAnchors: map[string]*node{}, definitions: map[string]*node{},
		byValue: map[*syntax.Value]*node{}, byPointer: map[pointerKey]*node{}, patterns: map[string]compiled{},
	}
	l.doc.DescribesAPI = isAPIDescription(root)
	l.versionValue = l.findVersion(root, options)
	l.define(RootName, l.file(source.Name, root))
	for ; len(l.references) > 0; l.references = l.references[1:] {
		l.follow(l.references[0]) // which can add more
	}
	l.bindDynamic()
	for _, n := range l.all {
		l.height(n, 0)
	}
	if err := l.errs.Err(); err != nil {
		return nil, err
	}
	if err := normalize(l, options); err != nil {
		return nil, err
	}
	return l.doc, nil
}

// loader reads the files of a contract into nodes, and follows their references.
type loader struct {
	source         Source
	doc            *Document
	errs           Errors
	versionValue   *syntax.Value
	all            []*node
	roots          map[string]*node        // by file
	byValue        map[*syntax.Value]*node // filled only if a reference needs it
	indexed        int                     // how many of all the nodes byValue holds
	resources      map[string]*node        // by absolute URI, with a fragment for an anchor
	dynamicAnchors map[string]*node        // in the same way
	definitions    map[string]*node
	byPointer      map[pointerKey]*node // the definitions, so that a reference need not scan them all
	references     []reference
	patterns       map[string]compiled
}

// scope is what a schema inherits from those around it.
type scope struct {
	file      string
	base      *url.URL
	draft7    bool
	openAPI30 bool

	prefix      string // of the names of definitions
	shortPrefix string // the same, without the names of groups
	grouped     bool   // inside a group of definitions, or OpenAPI's components
}

type pointerKey struct{ file, path string }

type compiled struct {
	pattern *pattern.Pattern
	err     error
}

// fileURI stands for a file that has no $id.
func fileURI(name string) *url.URL {
	return &url.URL{Scheme: "contract", Path: "/" + url.PathEscape(name)}
}

func (l *loader) file(name string, root *syntax.Value) *node {
	l.doc.Files[name] = root
	in := &scope{file: name, base: fileURI(name)}
	place := Place{root.Span, "#"}
	if dialect := root.Get("$schema"); dialect != nil {
		switch uri := dialect.Str(); {
		case strings.Contains(uri, "/draft-07/") || strings.Contains(uri, "/draft-06/"):
			in.draft7 = true
		case !strings.Contains(uri, "/2020-12/") && !strings.Contains(uri, "/2019-09/"):
			l.errs.Add(place.child("$schema", dialect.Span), "%s is not supported: use draft 2020-12 or draft-07", Canonical(dialect))
		}
	}
	in.openAPI30 = strings.HasPrefix(root.Get("openapi").Scalar(), "3.0")
	n := l.parse(root, place, in)
	l.resources[in.base.String()] = n
	l.roots[name] = n
	return n
}

// define names a definition. Where two want one name, the one nearer the root keeps it, and the other goes by its pointer.
func (l *loader) define(name string, n *node) {
	if other := l.definitions[name]; other != nil {
		a, b := other.place.Path, n.place.Path
		if cmp.Or(len(a)-len(b), strings.Compare(a, b)) <= 0 {
			n, other = other, n
		}
		other.name = other.place.Path
		if other.scope.file != l.source.Name {
			other.name = other.scope.file + other.name
		}
		l.definitions[other.name] = other
	}
	n.name = name
	l.definitions[name] = n
}

// height returns how deep the schemas go that apply to one and the same value,
// and refuses a cycle among them, on which a validator would never end.
func (l *loader) height(n *node, depth int) int {
	const open = -1
	switch {
	case n.height == open:
		l.errs.Add(n.place, "refers to itself without passing through a field or an item")
		return 0
	case n.height > 0:
		return n.height
	}
	n.height = open
	height := 0
	for _, inner := range n.inPlace() {
		if depth <= syntax.MaxDepth {
			height = max(height, l.height(inner, depth+1))
		}
	}
	if height == syntax.MaxDepth {
		l.errs.Add(n.place, "references nest deeper than the limit of %d levels", syntax.MaxDepth)
	}
	n.height = height + 1
	return n.height
}

func (l *loader) compile(source string, place Place) (*pattern.Pattern, error) {
	c, known := l.patterns[source]
	if !known {
		c.pattern, c.err = pattern.Compile(source)
		l.patterns[source] = c
	}
	if c.err != nil && !errors.Is(c.err, pattern.ErrUnsupported) {
		l.errs.Add(place, "%q is not a regular expression: %v", source, c.err)
	}
	return c.pattern, c.err
}
