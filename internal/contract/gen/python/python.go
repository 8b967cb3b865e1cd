// Package python writes a contract as one module of Pydantic 2 models.
package python

import (
	_ "embed" // for the runtime
	"fmt"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
	"github.com/plugfest/plugfest/internal/contract/pattern"
)

//go:embed runtime.py.txt
var runtime string

//go:embed rules.py.txt
var rulesRuntime string

const (
	reservedTypes = "AfterValidator Annotated Any BaseModel BeforeValidator Callable ClassVar ConfigDict Exception False Field " +
		"GetCoreSchemaHandler IO Iterator Sequence JsonValue Literal None Optional OverflowError RecursionError " +
		"StrictBool StrictFloat StrictStr True TypeAdapter TypeAlias TypeAliasType TypeVar Union ValidationError " +
		"ValidationInfo ValidatorFunctionWrapHandler ValueError VersionError WireError WrapValidator"
	// Keywords, the built-in types that annotations name, and what BaseModel defines.
	reservedFields = "and as assert async await break class continue def del elif else except finally for from global if import " +
		"in is lambda nonlocal not or pass raise return self try while with yield additional_properties dict list " +
		"str construct copy from_orm json parse_file parse_obj parse_raw schema schema_json update_forward_refs " +
		"validate model_computed_fields model_config model_construct model_copy model_dump model_dump_json " +
		"model_extra model_fields model_fields_set model_json_schema model_parametrized_name model_post_init " +
		"model_rebuild model_validate model_validate_json model_validate_strings"
)

func spelling() model.Spelling {
	return model.Spelling{
		ReservedTypes: reservedTypes,
		Derived: func(d *model.Decl, name string) []string {
			if !d.Entry {
				return nil
			}
			return []string{model.Split(name).Snake()}
		},
		Field:  model.Words.Snake,
		Fields: model.Reserved{Words: reservedFields, Suffix: "_"},
	}
}

type emitter struct {
	model.Writer
	// An alias is evaluated where it stands, so what it names comes first, or is quoted if it names the alias back.
	started, defined map[*model.Decl]bool
	inLambda         bool // which is evaluated late, so that nothing needs quotes
}

// Emit returns the source of the module.
func Emit(c *model.Contract) ([]byte, error) {
	if _, err := c.Spell(spelling()); err != nil {
		return nil, err
	}
	e := &emitter{started: map[*model.Decl]bool{}, defined: map[*model.Decl]bool{}}
	e.Line("%s", c.Header("# "))
	e.docstring("", c.Doc)
	current, prefix := c.VersionConstants()
	e.WriteString(strings.NewReplacer("{{version}}", current, "{{prefix}}", prefix).Replace(runtime))
	for _, p := range c.Patterns {
		e.Line("\n\n%s = _matching(%s, %s)", patternName(p), quote(p.Label), patternSource(p))
	}
	if len(c.Rules) > 0 {
		e.rules(c)
	}
	for _, d := range c.Decls {
		e.defined[d] = true // a class's annotations are evaluated last
	}
	for _, d := range c.Decls {
		if d.Kind == model.Object {
			e.class(d)
		}
	}
	for _, d := range c.Decls {
		e.defined[d] = d.Kind == model.Object
	}
	for _, d := range c.Decls {
		e.alias(d)
	}
	for _, d := range c.Decls {
		if d.Entry {
			e.functions(d, model.Split(d.Name).Snake())
		}
	}
	return []byte(e.String()), nil
}

func (e *emitter) rules(c *model.Contract) {
	e.Line("\n\n_RULES: dict[str, dict[str, Any]] = json.loads(r'''%s''')", c.RulesJSON())
	e.docstring("", []string{"What the contract demands beyond its types, in a small form of JSON Schema."})
	e.Line("\n_RULE_PATTERNS: dict[str, str] = {")
	for _, p := range c.Patterns {
		if p.InRule {
			e.Line("    %s: %s,", quote(p.Label), patternSource(p))
		}
	}
	e.Line("}\n\n")
	e.WriteString(rulesRuntime)
}

func patternSource(p *model.Pattern) string {
	return `r"` + p.Source(pattern.Dialect{End: `\Z`, Rune: `\U%08x`}) + `"`
}

func patternName(p *model.Pattern) string { return "_PATTERN_" + strings.ToUpper(p.Words.Snake()) }

func quote(text string) string { return model.Quote(text, `\U%08x`) }

func (e *emitter) docstring(indent string, lines []string) {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
	if len(lines) == 1 {
		e.Line(`%s"""%s"""`, indent, escape(lines[0]))
	} else if len(lines) > 1 {
		e.Line(`%s"""%s`, indent, escape(lines[0]))
		e.Comment(indent, lines[1:], escape)
		e.Line(`%s"""`, indent)
	}
}

func (e *emitter) functions(d *model.Decl, snake string) {
	name, gate := d.Name, ""
	if d.EntryGate != "" {
		gate = ", gate=" + quote(d.EntryGate)
	}
	e.Line("\n\ndef decode_%s(data: str | bytes) -> %s:", snake, name)
	e.Line(`    """Decode one message as a consumer of the contract."""`)
	e.Line("    return cast(%q, _decode(%[1]q, data%s))", name, gate)
	e.Line("\n\ndef encode_%s(message: %s) -> str:", snake, name)
	e.Line(`    """Return one line of JSON, or raise if a consumer would refuse it."""`)
	e.Line("    return _encode(%q, message%s)", name, gate)
}

// annotation returns the Python type of t.
func (e *emitter) annotation(t model.Type) string {
	var name string
	switch t.Kind {
	case model.Named:
		name = t.Decl.Name
		if !e.defined[t.Decl] && !e.inLambda {
			name = quote(name)
		}
	case model.Array:
		name = "list[" + e.annotation(*t.Elem) + "]"
	case model.Map:
		name = "dict[str, " + e.annotation(*t.Elem) + "]"
	default:
		name = [...]string{
			model.Any: "JsonValue", model.Null: "None", model.Bool: "StrictBool", model.Integer: "_Integer",
			model.Int64: "_Int64", model.Number: "StrictFloat", model.String: "StrictStr",
		}[t.Kind]
	}
	if len(t.Checks) > 0 {
		name = fmt.Sprintf("Annotated[%s, %s]", name, model.Join(t.Checks, ", ", check))
	}
	switch {
	case t.Nullable && strings.HasPrefix(name, `"`):
		return "Optional[" + name + "]"
	case t.Nullable:
		return name + " | None"
	default:
		return name
	}
}

func check(c model.Check) string {
	field := func(argument string) string { return "Field(" + argument + "=" + c.Number + ")" }
	switch c.Keyword {
	case "pattern":
		return patternName(c.Pattern)
	case "rule":
		return "_rule(" + quote(c.Rule) + ")"
	case "enum":
		return "_one_of(" + model.Join(c.Values, ", ", literal) + ")"
	case "propertyNames":
		return "_names(" + model.Join(c.Names, ", ", check) + ")"
	case "uniqueItems":
		return "_UNIQUE_ITEMS"
	case "multipleOf":
		return "_multiple_of(" + c.Number + ")"
	case "minimum":
		return field("ge")
	case "maximum":
		return field("le")
	case "exclusiveMinimum":
		return field("gt")
	case "exclusiveMaximum":
		return field("lt")
	default:
		return field(c.Keyword[:len("min")] + "_length")
	}
}

func literal(l model.Literal) string {
	switch l.Kind {
	case model.Null:
		return "None"
	case model.Bool:
		return model.Words{l.Text}.Pascal()
	case model.String:
		return quote(l.Text)
	default:
		return l.Text
	}
}
