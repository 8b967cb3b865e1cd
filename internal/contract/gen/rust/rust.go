// Package rust writes a contract as one Rust module that needs only serde and serde_json.
package rust

import (
	_ "embed" // for the runtime
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
)

//go:embed runtime.rs.txt
var runtime string

//go:embed rules.rs.txt
var rulesRuntime string

const (
	reservedTypes = "BTreeMap Box Deserialize Deserializer Err None Ok Option Result Self Serialize SerializeMap Serializer " +
		"Some String Vec WireError WireFault"
	keywords = "abstract as async await become box break const continue do dyn else enum extern false final fn for gen if " +
		"impl in let loop macro match mod move mut override priv pub ref return static struct trait true try type " +
		"typeof unsafe unsized use virtual where while yield"
	reservedFields = "additional_properties crate self super" // none of them can be a raw identifier
)

func spelling() model.Spelling {
	variants := model.Reserved{Words: "Self", Suffix: "Value"}
	return model.Spelling{
		ReservedTypes:  reservedTypes,
		Derived:        func(_ *model.Decl, name string) []string { return []string{model.Split(name).Snake()} },
		Field:          model.Words.Snake,
		HidesConstants: true,
		Fields:         model.Reserved{Words: reservedFields, Suffix: "_"},
		Variants:       variants,
		Values:         variants,
	}
}

type emitter struct {
	model.Writer
	owner *model.Decl // the declaration being written
}

// Emit returns the source of the module, which also serves as a crate's lib.rs.
func Emit(c *model.Contract) ([]byte, error) {
	if _, err := c.Spell(spelling()); err != nil {
		return nil, err
	}
	e := &emitter{}
	e.Line("%s\n", c.Header("// "))
	e.comment("//! ", c.Doc)
	e.Line("#![allow(dead_code, unused_imports, clippy::large_enum_variant, clippy::upper_case_acronyms)]\n")
	e.Line("use serde::ser::SerializeMap;\nuse serde::{Deserialize, Deserializer, Serialize, Serializer};")
	e.Line("use std::collections::BTreeMap;\n")
	e.Line("pub use self::wire::{read_ndjson, WireError, WireFault};\n")
	current, prefix := c.VersionConstants()
	e.Line("/// The version of the contract, or empty if it declares none.")
	e.Line("pub const PROTOCOL_VERSION: &str = %q;\n\nconst COMPATIBLE_PREFIX: &str = %q;\n", current, prefix)
	for _, d := range c.Decls {
		e.decl(d)
	}
	for _, p := range c.Patterns {
		if err := e.automaton(p); err != nil {
			return nil, err
		}
	}
	e.WriteString(runtime)
	if len(c.Rules) > 0 {
		e.rules(c)
	}
	return []byte(e.String()), nil
}

func (e *emitter) rules(c *model.Contract) {
	e.Line("\n/// What the contract demands beyond its types, in a small form of JSON Schema.")
	e.Line("const WIRE_RULES: &str = r#\"%s\"#;\n", c.RulesJSON())
	e.Line("const RULE_PATTERNS: &[wire::Check] = &[")
	for _, p := range c.Patterns {
		if p.InRule {
			e.Line("    %s,", patternName(p))
		}
	}
	e.Line("];\n")
	e.WriteString(rulesRuntime)
}

func snakeName(d *model.Decl) string { return model.Split(d.Name).Snake() }

func fieldName(f model.Field) string {
	if slices.Contains(strings.Fields(keywords), f.Name) {
		return "r#" + f.Name
	}
	return f.Name
}

func quote(text string) string { return model.Quote(text, `\u{%x}`) }

func (e *emitter) comment(prefix string, lines []string) {
	e.Comment(prefix, lines, func(line string) string {
		// A fenced or indented block in a doc comment is a test that cargo would compile and run.
		line = strings.Join(strings.Fields(line), " ")
		return strings.NewReplacer("```", "\\`\\`\\`", "~~~", `\~\~\~`).Replace(line)
	})
}

// boxed reports whether t, held directly by the current declaration, would make its size infinite.
func (e *emitter) boxed(t model.Type) bool {
	direct := func(_ *model.Decl, t model.Type, _ bool) bool { return t.Elem == nil }
	return e.owner.Kind != model.Alias && t.Kind == model.Named && t.Decl.Reaches(e.owner, direct)
}

// use returns the Rust type of t, and an expression for the function that reads it from parsed JSON.
func (e *emitter) use(t model.Type, direct bool) (name, read string) {
	switch t.Kind {
	case model.Named:
		name, read = t.Decl.Name, "parse_"+snakeName(t.Decl)
	case model.Array:
		name, read = e.use(*t.Elem, false)
		name, read = "Vec<"+name+">", "wire::array("+read+")"
	case model.Map:
		name, read = e.use(*t.Elem, false)
		name, read = "BTreeMap<String, "+name+">", "wire::map("+read+")"
	default:
		name, read = scalar(t.Kind)
	}
	if len(t.Checks) > 0 {
		read = fmt.Sprintf("wire::checked(%s, &[%s])", read, model.Join(t.Checks, ", ", check))
	}
	if direct && e.boxed(t) {
		name, read = "Box<"+name+">", "wire::wrapped("+read+", Box::new)"
	}
	if t.Nullable {
		name, read = "Option<"+name+">", "wire::nullable("+read+")"
	}
	return name, read
}

func scalar(kind model.Kind) (name, reader string) {
	switch kind {
	case model.Null:
		return "()", "wire::null"
	case model.Bool:
		return "bool", "wire::boolean"
	case model.Integer:
		return "i64", "wire::integer"
	case model.Int64:
		return "i64", "wire::int64"
	case model.Number:
		return "f64", "wire::number"
	case model.String:
		return "String", "wire::string"
	default:
		return "serde_json::Value", "wire::json"
	}
}

func check(c model.Check) string {
	name := "wire::Check::" + model.Split(c.Keyword).Pascal()
	switch {
	case c.Pattern != nil:
		return patternName(c.Pattern)
	case c.Rule != "":
		return name + "(wire_rules::check, " + quote(c.Rule) + ")"
	case c.Keyword == "enum" || c.Keyword == "propertyNames":
		return name + "(&[" + c.Arguments(jsonLiteral, check) + "])"
	case c.Number == "":
		return name
	default:
		return name + "(" + c.Number + "_f64)"
	}
}

// jsonLiteral returns a Rust string that holds l as JSON.
func jsonLiteral(l model.Literal) string { return quote(l.JSON()) }

func literal(l model.Literal) string {
	switch l.Kind {
	case model.Null:
		return "()"
	case model.String:
		return quote(l.Text)
	case model.Integer:
		return l.Text + "_i64"
	case model.Number:
		return l.Text + "_f64"
	default:
		return l.Text
	}
}
