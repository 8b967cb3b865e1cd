package schema

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

type reference struct {
	from    *node
	keyword string
	text    string
	place   Place
}

// follow makes the schema that a reference points at a part of the one that refers to it.
func (l *loader) follow(ref reference) {
	uri, err := url.Parse(ref.text)
	if err != nil {
		l.errs.Add(ref.place, "%q is not a URI reference", ref.text)
		return
	}
	resource, err := l.resource(ref.from.scope, uri)
	if err != nil {
		l.errs.Add(ref.place, "cannot follow %q: %v", ref.text, err)
		return
	}
	target := l.fragment(resource, uri.Fragment)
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

// fragment returns the schema that an anchor or a JSON pointer names inside a resource, or nil.
func (l *loader) fragment(resource *node, fragment string) *node {
	if fragment != "" && fragment[0] != '/' {
		return l.resources[resource.scope.base.String()+"#"+fragment]
	}
	pointer := resource.place.Path + fragment
	if definition := l.byPointer[pointerKey{resource.scope.file, pointer}]; definition != nil {
		return definition
	}
	value := lookup(resource.value, fragment)
	if value == nil {
		return nil
	}
	if parsed := l.parsedFrom(value); parsed != nil {
		return parsed
	}
	return l.parse(value, Place{value.Span, pointer}, resource.scope)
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
