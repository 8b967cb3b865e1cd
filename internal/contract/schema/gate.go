package schema

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/syntax"
)

// versionNames are what a version is called by default, in a schema's root and in a message alike.
func versionNames() []string { return []string{"protocolVersion", "version"} }

// findVersion sets the document's version, and returns the value that declares it, if any.
func (l *loader) findVersion(root *syntax.Value, options Options) *syntax.Value {
	l.doc.Version, l.doc.VersionAt = options.Version, Place{root.Span, "#"}
	pointer := strings.TrimPrefix(options.VersionPointer, "#")
	if i := slices.IndexFunc(versionNames(), root.Has); pointer == "" && i >= 0 {
		pointer = "/" + versionNames()[i]
	}
	if pointer == "" && l.doc.DescribesAPI {
		return l.findAPIVersion(root)
	}
	if pointer == "" {
		return nil
	}
	declared := lookup(root, pointer)
	if declared == nil || pointer[0] != '/' {
		if options.Version == nil {
			l.errs.Add(l.doc.VersionAt, "the version pointer %q points at nothing", pointer)
		}
		return nil
	}
	if options.Version == nil {
		l.doc.VersionAt = Place{declared.Span, "#" + pointer}
		parsed, err := version.Parse(declared.Scalar())
		if l.doc.Version = &parsed; err != nil {
			l.errs.Add(l.doc.VersionAt, "%v", err)
		}
	}
	return declared
}

// findAPIVersion reads info.version. That may be any text, so one that is no version is not a fault.
func (l *loader) findAPIVersion(root *syntax.Value) *syntax.Value {
	declared := root.Get("info").Get("version")
	parsed, err := version.Parse(declared.Scalar())
	if err == nil && l.doc.Version == nil {
		l.doc.Version, l.doc.VersionAt = &parsed, Place{declared.Span, "#/info/version"}
	}
	return declared
}

// findGates marks the messages that carry the contract's version. Inside
// another object, a `version` is more likely a package's than the protocol's,
// so there it is gated only when something says that it is the contract's.
func (l *loader) findGates(shapes []*Shape, options Options) {
	if l.doc.Version == nil {
		return
	}
	names := versionNames()
	if options.VersionField != "" && options.VersionField != NoField {
		names = []string{options.VersionField}
	}
	l.pinVersions(shapes, names)
	if options.VersionField == NoField {
		return
	}
	parts := partsOfMessages(shapes, l.doc.Definitions)
	carrier := func(s *Shape, name string) *Field {
		if f := s.Field(name); f != nil && f.Types == String && (f.Pinned || f.Enum == nil) && !f.Note(GateKeyword).False() {
			return f
		}
		return nil
	}
	used := slices.IndexFunc(names, func(name string) bool {
		return slices.ContainsFunc(shapes, func(s *Shape) bool { return carrier(s, name) != nil })
	})
	for _, s := range shapes {
		marked := slices.IndexFunc(s.Fields, func(f Field) bool { return f.Note(GateKeyword).True() })
		switch f := carrier(s, names[max(used, 0)]); {
		case marked >= 0:
			s.Gate = carrier(s, s.Fields[marked].Name)
		case l.doc.DescribesAPI && options.VersionField == "":
			// Such a version is the document's, and a field of that name is most likely something else's.
		case f != nil && (f.Pinned || options.VersionField != "" || !parts[s]):
			s.Gate = f
		case f != nil && f.Required:
			s.EntryGate = f
		}
	}
	for _, s := range shapes {
		ungated := func(v Variant) bool { return v.Gate == nil || !v.Gate.Required }
		if s.Tag != "" && !slices.ContainsFunc(s.Variants, ungated) {
			s.Gate = s.Variants[0].Gate
		}
	}
}

func (l *loader) pinVersions(shapes []*Shape, names []string) {
	isOwn := func(v *syntax.Value) bool { return v.Str() == l.doc.Version.String() || v.Equal(l.versionValue) }
	for _, s := range shapes {
		s.Pinned = s.Pinned || len(s.Enum) == 1 && s.Enum[0] == l.versionValue
		for _, f := range s.Fields {
			if slices.Contains(names, f.Name) {
				f.Pinned = f.Pinned || len(f.Enum) == 1 && isOwn(f.Enum[0])
				f.Notes = slices.DeleteFunc(f.Notes, func(n Note) bool { return n.Keyword == "default" && isOwn(n.Value) })
			}
		}
	}
}

// partsOfMessages returns the shapes that are held by a field or a list, and are not variants of a named union.
func partsOfMessages(shapes []*Shape, definitions []*Definition) map[*Shape]bool {
	parts := map[*Shape]bool{}
	for _, s := range shapes {
		held := []*Schema{s.Items, s.Extra}
		for _, f := range s.Fields {
			held = append(held, f.Schema)
		}
		for _, child := range held {
			if child == nil || child.Shape == s {
				continue
			}
			parts[child.Shape] = true
			for _, v := range child.Variants {
				parts[v.Shape] = true
			}
		}
	}
	for _, def := range definitions {
		if def.Name == RootName {
			delete(parts, def.Shape)
		}
		for _, v := range def.Variants {
			if def.Tag != "" || !parts[def.Shape] {
				delete(parts, v.Shape)
			}
		}
	}
	return parts
}
