package schema

import (
	"fmt"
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
		l.doc.Version = &parsed
		if err != nil {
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
	name := firstInUse(names, shapes)
	for _, s := range shapes {
		marked, f := s.markedAsGate(), s.versionField(name)
		switch {
		case marked != nil:
			s.Gate = s.versionField(marked.Name)
		case l.doc.DescribesAPI && options.VersionField == "":
			// Such a version is the document's, and a field of that name is most likely something else's.
		case f != nil && (f.Pinned || options.VersionField != "" || !parts[s]):
			s.Gate = f
		case f != nil && f.Required:
			s.EntryGate = f
		}
	}
	// A tagged union checks the version before the tag, if every variant requires one.
	ungated := func(v Variant) bool { return v.Gate == nil || !v.Gate.Required }
	for _, s := range shapes {
		if s.Tag != "" && !slices.ContainsFunc(s.Variants, ungated) {
			s.Gate = s.Variants[0].Gate
		}
	}
}

// firstInUse returns the first of the names under which some object can carry a version, or else the very first.
func firstInUse(names []string, shapes []*Shape) string {
	for _, name := range names {
		if slices.ContainsFunc(shapes, func(s *Shape) bool { return s.versionField(name) != nil }) {
			return name
		}
	}
	return names[0]
}

// versionField returns the field with that name if it can carry a version, and otherwise nil.
func (s *Shape) versionField(name string) *Field {
	f := s.Field(name)
	if f == nil || f.Types != String || f.Note(GateKeyword).False() || f.Enum != nil && !f.Pinned {
		return nil
	}
	return f
}

// markedAsGate returns the field that says with [GateKeyword] that it carries the version, or nil.
func (s *Shape) markedAsGate() *Field {
	for i, f := range s.Fields {
		if f.Note(GateKeyword).True() {
			return &s.Fields[i]
		}
	}
	return nil
}

// warnOfMissingGates says where a gate was asked for and there is none, since every version would then pass unnoticed.
func (l *loader) warnOfMissingGates(shapes []*Shape, options Options) {
	if options.VersionField == NoField {
		return
	}
	warn := func(place Place, field, why string) {
		if l.doc.Version == nil {
			why = "the schema declares no version"
		}
		warning := Warning{place, fmt.Sprintf("the version field %q is not checked, because %s", field, why)}
		if !slices.Contains(l.doc.Warnings, warning) {
			l.doc.Warnings = append(l.doc.Warnings, warning)
		}
	}
	found := false
	for _, s := range shapes {
		found = found || s.Gate != nil && s.Gate.Name == options.VersionField
		if marked := s.markedAsGate(); marked != nil && s.Gate == nil {
			warn(marked.Place, marked.Name, "it is not a string, or lists its values")
		}
	}
	if options.VersionField != "" && !found {
		warn(l.doc.VersionAt, options.VersionField, "no message has such a string field")
	}
}

// pinVersions marks the constants that only repeat the contract's version, and drops the defaults that do.
// Those change with every release, and are no change to the contract.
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
