// Package golang writes a contract as one Go file that needs only the standard library.
package golang

import (
	"embed"
	"encoding/json"
	"go/format"
	"go/token"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
	"github.com/plugfest/plugfest/internal/contract/pattern"
)

//go:embed runtime
var runtime embed.FS

const initialisms = " API CPU DNS HTML HTTP HTTPS ID IP JSON RPC SQL TCP TLS TTL UI URI URL UTF8 UUID XML "

func spelling() model.Spelling {
	members := model.Reserved{Words: "AdditionalProperties MarshalJSON UnmarshalJSON", Suffix: "Field"}
	return model.Spelling{
		ReservedTypes: "Optional ProtocolVersion ReadNDJSON Some VersionError WireError",
		Derived: func(d *model.Decl, name string) []string {
			if !d.Entry {
				return nil
			}
			return []string{"Decode" + name, "Encode" + name}
		},
		Field:          fieldName,
		HidesConstants: true,
		Fields:         members,
		Variants:       members,
	}
}

type emitter struct {
	model.Writer
	taken map[string]bool // the package's exported names
}

// Emit returns the source of the package.
func Emit(c *model.Contract) ([]byte, error) {
	taken, err := c.Spell(spelling())
	if err != nil {
		return nil, err
	}
	e := &emitter{taken: taken}
	imports, api, _ := strings.Cut(runtimePart("api"), "\n)\n")
	e.Line("%s\n", c.Header("// "))
	e.Line("// Package %s decodes and encodes the messages of a wire contract.", packageName(c))
	if len(c.Doc) > 0 {
		e.Line("//")
		e.comment(c.Doc)
	}
	e.Line("package %s\n\n%s\n)\n", packageName(c), imports)
	current, prefix := c.VersionConstants()
	e.Line("// ProtocolVersion is the version of the contract, or empty if it declares none.")
	e.Line("const ProtocolVersion = %q\n\nconst compatiblePrefix = %q\n", current, prefix)
	for _, d := range c.Decls {
		e.decl(d)
	}
	for _, p := range c.Patterns {
		e.Line("var %s = matching(%q, `%s`)\n", patternName(p), p.Label, p.Source(pattern.Dialect{End: "$", Rune: `\x{%x}`}))
	}
	e.Line("%s", api)
	for _, part := range []string{"read", "choose", "check", "write", "parse"} {
		e.Line("%s", runtimePart(part))
	}
	if len(c.Rules) > 0 {
		e.rules(c)
	}
	return format.Source([]byte(e.String()))
}

func runtimePart(name string) string {
	text, _ := runtime.ReadFile("runtime/" + name + ".go.txt") // it is embedded
	return string(text)
}

func (e *emitter) rules(c *model.Contract) {
	e.Line("// wireRules is what the contract demands beyond its types, in a small form of JSON Schema.")
	e.Line("const wireRules = `%s`\n", c.RulesJSON())
	e.Line("var rulePatterns = map[string]check{")
	for _, p := range c.Patterns {
		if p.InRule {
			e.Line("%q: %s,", p.Label, patternName(p))
		}
	}
	e.Line("}\n\n%s", runtimePart("rules"))
}

func packageName(c *model.Contract) string {
	name := strings.ReplaceAll(c.Name, "_", "")
	if token.IsKeyword(name) || name == "main" {
		return name + "contract"
	}
	return name
}

func patternName(p *model.Pattern) string { return "pattern" + p.Words.Pascal() }

func fieldName(words model.Words) string {
	var name strings.Builder
	for _, word := range words {
		if upper := strings.ToUpper(word); strings.Contains(initialisms, " "+upper+" ") {
			word = upper
		}
		name.WriteString(model.Words{word}.Pascal())
	}
	return name.String()
}

func (e *emitter) comment(lines []string) {
	e.Comment("// ", lines, func(line string) string {
		// gofmt would hoist the one into a build constraint, and curl the other into a quotation mark.
		return strings.NewReplacer("+build", `\+build`, "``", "`").Replace(line)
	})
}

func goType(t model.Type) string {
	prefix := ""
	if t.Nullable {
		prefix = "*"
	}
	switch t.Kind {
	case model.Named:
		return prefix + t.Decl.Name
	case model.Array:
		return prefix + "[]" + goType(*t.Elem)
	case model.Map:
		return prefix + "map[string]" + goType(*t.Elem)
	default:
		name, _ := scalar(t.Kind)
		return prefix + name
	}
}

func scalar(kind model.Kind) (name, reader string) {
	switch kind {
	case model.Null:
		return "*struct{}", "asNull"
	case model.Bool:
		return "bool", "asBool"
	case model.Integer:
		return "int64", "asInteger"
	case model.Int64:
		return "int64", "asInt64"
	case model.Number:
		return "float64", "asNumber"
	case model.String:
		return "string", "asString"
	default:
		return "json.RawMessage", "asJSON"
	}
}

func reader(t model.Type) string {
	return model.Combinators{
		Array: "arrayOf(%s)", Map: "mapOf(%s)", Nullable: "nullable(%s)", Checked: "checked(%s, %s)",
		Named: func(d *model.Decl) string { return "read" + d.Name }, Scalar: scalar, Check: check,
	}.Expression(t)
}

func writer(t model.Type) string {
	scalarWriter := func(kind model.Kind) (name, writer string) {
		name, reader := scalar(kind)
		return name, "put" + strings.TrimPrefix(reader, "as")
	}
	return model.Combinators{
		Array: "putArray(%s)", Map: "putMap(%s)", Nullable: "putNullable(%s)", Checked: "putChecked(%s, %s)",
		Named: func(d *model.Decl) string { return "write" + d.Name }, Scalar: scalarWriter, Check: check,
	}.Expression(t)
}

func check(c model.Check) string {
	switch {
	case c.Pattern != nil:
		return patternName(c.Pattern)
	case c.Rule != "":
		return "rule(" + strconv.Quote(c.Rule) + ")"
	default:
		return c.Keyword + "(" + c.Arguments(literal, check) + ")"
	}
}

// literal returns a Go string that holds l as the runtime's appendCanonical would write it.
func literal(l model.Literal) string {
	text := l.Text
	if l.Kind == model.String {
		quoted, _ := json.Marshal(l.Text) // a string always can be
		text = string(quoted)
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r == '`' || r > '~' }) {
		return strconv.QuoteToASCII(text)
	}
	return "`" + text + "`"
}
