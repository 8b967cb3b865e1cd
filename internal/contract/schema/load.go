package schema

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strconv"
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
		l.measure(n, 0)
	}
	if err := l.errs.Err(); err != nil {
		return nil, err
	}
	if err := normalize(l, options); err != nil {
		return nil, err
	}
	return l.doc, nil
}

type loader struct {
	source         Source
	doc            *Document
	errs           Errors
	versionValue   *syntax.Value
	all            []*node
	roots          map[string]*node        // by file
	byValue        map[*syntax.Value]*node // the first indexed of all, filled only if a reference needs it
	indexed        int
	resources      map[string]*node // by absolute URI, with a fragment for an anchor
	dynamicAnchors map[string]*node // in the same way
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

type reference struct {
	from    *node
	keyword string
	text    string
	place   Place
}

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
	l.resources[in.base.String()], l.roots[name] = n, n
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
	n.name, l.definitions[name] = name, n
}

func (l *loader) follow(ref reference) {
	uri, err := url.Parse(ref.text)
	if err != nil {
		l.errs.Add(ref.place, "%q is not a URI reference", ref.text)
		return
	}
	target, err := l.resource(ref.from.scope, uri)
	if err != nil {
		l.errs.Add(ref.place, "cannot follow %q: %v", ref.text, err)
		return
	}
	if uri.Fragment != "" && uri.Fragment[0] != '/' {
		target = l.resources[target.scope.base.String()+"#"+uri.Fragment]
	} else if known := l.byPointer[pointerKey{target.scope.file, target.place.Path + uri.Fragment}]; known != nil {
		target = known
	} else if value := lookup(target.value, uri.Fragment); value == nil {
		target = nil
	} else if parsed := l.parsedFrom(value); parsed != nil {
		target = parsed
	} else {
		target = l.parse(value, Place{value.Span, target.place.Path + uri.Fragment}, target.scope)
	}
	if target == nil {
		l.errs.Add(ref.place, "%q points at nothing", ref.text)
		return
	}
	if target.foreignName != "" && target.name == "" {
		l.adopt(target)
	}
	// A reference is dynamic only if what it points at by itself has the anchor.
	anchor := target.dynamicAnchor()
	isDynamic := ref.keyword == "$dynamicRef" && anchor != "" && anchor == uri.Fragment
	if isDynamic || ref.keyword == "$recursiveRef" && anchor == recursiveAnchor {
		ref.from.dynamic = append(ref.from.dynamic, dynamicLink{len(ref.from.parts), anchor})
	}
	ref.from.parts = append(ref.from.parts, target)
}

// parsedFrom returns the node that was read from a value, or nil.
func (l *loader) parsedFrom(value *syntax.Value) *node {
	for ; l.indexed < len(l.all); l.indexed++ {
		l.byValue[l.all[l.indexed].value] = l.all[l.indexed]
	}
	return l.byValue[value]
}

// adopt makes a definition of another file part of the contract, now that it is used.
func (l *loader) adopt(n *node) {
	name := n.foreignName
	if l.definitions[name] != nil {
		name = strings.TrimSuffix(n.scope.file, path.Ext(n.scope.file)) + "." + name
	}
	l.define(name, n)
}

// resource returns the schema that a reference names, less its fragment.
func (l *loader) resource(from *scope, uri *url.URL) (*node, error) {
	absolute := from.base.ResolveReference(uri)
	absolute.Fragment, absolute.RawFragment = "", ""
	if uri.Scheme+uri.Host+uri.Path == "" {
		absolute = from.base
	}
	if n := l.resources[absolute.String()]; n != nil && (absolute == from.base || absolute.Scheme != "contract" || n.identified) {
		return n, nil
	}
	if uri.Scheme != "" || uri.Host != "" || path.IsAbs(uri.Path) {
		return nil, errors.New("a remote reference is never fetched; copy that schema here and refer to it by a relative path")
	}
	name := path.Join(path.Dir(from.file), uri.Path)
	if root := l.roots[name]; root != nil {
		return root, nil
	}
	root, err := l.source.Open(name)
	if errors.Is(err, fs.ErrNotExist) && absolute.Scheme != "contract" {
		return nil, fmt.Errorf("%w, and the remote reference %s is never fetched", err, absolute)
	}
	if err != nil {
		return nil, err
	}
	n := l.file(name, root)
	n.foreignName, _, _ = strings.Cut(path.Base(name), ".")
	return n, nil
}

// lookup follows a JSON pointer, and returns nil if it leads nowhere.
func lookup(v *syntax.Value, pointer string) *syntax.Value {
	for _, step := range strings.Split(pointer, "/")[1:] {
		step = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
		if i, err := strconv.Atoi(step); err == nil && v.Type() == syntax.Array && 0 <= i && i < len(v.Items) {
			v = v.Items[i]
		} else {
			v = v.Get(step)
		}
	}
	return v
}

// measure finds how deep the schemas go that apply to one and the same value,
// and refuses a cycle among them, on which a validator would never end.
func (l *loader) measure(n *node, depth int) int {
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
			height = max(height, l.measure(inner, depth+1))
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
