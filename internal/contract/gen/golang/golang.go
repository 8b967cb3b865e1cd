// Package golang writes a contract as one Go file that needs only the standard library.
package golang

import (
	_ "embed" // for the runtime
	"go/format"
	"go/token"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
	"github.com/plugfest/plugfest/internal/contract/pattern"
	"github.com/plugfest/plugfest/internal/contract/schema"
)

//go:embed runtime.go.txt
var runtime string

const (
	reservedTypes  = "Optional ProtocolVersion ReadNDJSON Some VersionError WireError"
	reservedFields = "AdditionalProperties MarshalJSON UnmarshalJSON"
	initialisms    = " API CPU DNS HTML HTTP HTTPS ID IP JSON RPC SQL TCP TLS TTL UI URI URL UTF8 UUID XML "
)

type emitter struct {
	model.Writer
	errs  schema.Errors
	scope model.Scope
}

// Emit returns the source of the package.
func Emit(c *model.Contract) ([]byte, error) {
	e := &emitter{}
	e.scope = model.NewScope(&e.errs)
	for _, d := range c.Decls {
		e.scope.Claim(typeName(d), d.Place)
	}
	imports, helpers, _ := strings.Cut(runtime, "\n)\n")
	e.Line("// %s\n", c.Header())
	e.Line("// Package %s decodes and encodes the messages of a wire contract.", packageName(c))
	if len(c.Doc) > 0 {
		e.Line("//")
		e.comment(c.Doc)
	}
	e.Line("package %s\n\n%s\n)\n", packageName(c), imports)
	current, prefix := c.Constants()
	e.Line("// ProtocolVersion is the version of the contract, or empty if it declares none.")
	e.Line("const ProtocolVersion = %q\n\nconst compatiblePrefix = %q\n", current, prefix)
	for _, d := range c.Decls {
		e.decl(d)
	}
	for _, p := range c.Patterns {
		e.Line("var pattern%s = matching(%q, `%s`)\n", p.Words.Pascal(), p.Label, p.Source(pattern.Dialect{End: "$", Rune: `\x{%x}`}))
	}
	e.WriteString(helpers)
	if err := e.errs.Err(); err != nil {
		return nil, err
	}
	return format.Source([]byte(e.String()))
}

func packageName(c *model.Contract) string {
	name := strings.ReplaceAll(c.Name, "_", "")
	if token.IsKeyword(name) || name == "main" {
		return name + "contract"
	}
	return name
}

func typeName(d *model.Decl) string { return model.Avoid(d.Name, reservedTypes, "Type") }

func fieldName(words model.Words) string {
	var name strings.Builder
	for _, word := range words {
		if upper := strings.ToUpper(word); strings.Contains(initialisms, " "+upper+" ") {
			word = upper
		}
		name.WriteString(model.Words{word}.Pascal())
	}
	return model.Avoid(name.String(), reservedFields, "Field")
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
		return prefix + typeName(t.Decl)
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
		Named: func(d *model.Decl) string { return "read" + typeName(d) }, Scalar: scalar, Check: check,
	}.Reader(t)
}

func check(c model.Check) string {
	if c.Pattern != nil {
		return "pattern" + c.Pattern.Words.Pascal()
	}
	return c.Keyword + "(" + c.Arguments(literal, check) + ")"
}

func literal(l model.Literal) string {
	switch l.Kind {
	case model.Null:
		return "nil"
	case model.String:
		return strconv.QuoteToASCII(l.Text)
	case model.Integer:
		return "int64(" + l.Text + ")"
	default:
		return l.Text
	}
}
