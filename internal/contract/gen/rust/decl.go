package rust

import "github.com/plugfest/plugfest/internal/contract/gen/model"

func (e *emitter) decl(d *model.Decl) {
	e.owner = d
	name, snake := d.Name, snakeName(d)
	e.comment("/// ", d.DocWithConstants())
	switch d.Kind {
	case model.Alias:
		target, read := e.use(d.Target, true)
		e.Line("pub type %s = %s;\n", name, target)
		e.openReader()
		e.Line("    %s(value)\n}\n", read)
	case model.Object:
		e.objectType(d)
		e.objectReader(d)
		e.objectWriter(d)
	case model.Enum:
		e.enum(d)
	case model.Union:
		e.union(d)
	}
	if d.Kind != model.Alias {
		e.Line("impl<'de> Deserialize<'de> for %s {", name)
		e.Line("    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {")
		e.Line("        wire::deserialize(deserializer, parse_%s)\n    }\n}\n", snake)
	}
	if d.Entry {
		read := "parse_" + snake
		if d.EntryGate != "" {
			read = "wire::gated(" + quote(d.EntryGate) + ", " + read + ")"
		}
		e.Line("/// Decodes one message as a consumer of the contract.")
		e.Line("pub fn decode_%s(json: &str) -> Result<%s, WireError> {\n    wire::decode(json, %[3]s)\n}\n", snake, name, read)
		e.Line("/// Returns one line of JSON, or an error if a consumer would refuse it.")
		e.Line("pub fn encode_%s(message: &%s) -> Result<String, WireError> {\n    wire::encode(message, %[3]s)\n}\n", snake, name, read)
	}
}

func (e *emitter) openReader() {
	d := e.owner
	e.Line("fn parse_%s(value: &serde_json::Value) -> Result<%s, WireError> {", snakeName(d), d.Name)
	switch {
	case len(d.Fields) > 0 || d.Extra != nil:
		e.Line("    let mut fields = wire::Fields::new(value)?;")
	case d.Tag != "":
		e.Line("    let fields = wire::Fields::new(value)?;")
	case d.Kind == model.Object:
		e.Line("    wire::Fields::new(value)?;")
	}
	if d.Gate != nil {
		e.Line("    fields.gate(%s, %t)?;", quote(d.Gate.Wire), d.Gate.Required)
	}
}

func (e *emitter) openWriter() {
	e.Line("impl Serialize for %s {", e.owner.Name)
	e.Line("    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {")
}

func (e *emitter) objectType(d *model.Decl) {
	e.Line("#[derive(Debug, Clone, PartialEq)]\npub struct %s {", d.Name)
	for _, f := range d.Fields {
		if f.Const != nil {
			continue
		}
		typ, _ := e.use(f.Type, true)
		if !f.Required {
			typ = "Option<" + typ + ">"
		}
		e.comment("    /// ", f.Doc)
		e.Line("    pub %s: %s,", fieldName(f), typ)
	}
	if d.Extra != nil {
		typ, _ := e.use(*d.Extra, false)
		e.Line("    /// The fields that the contract does not name.\n    pub additional_properties: BTreeMap<String, %s>,", typ)
	}
	e.Line("}\n")
}

func presence(f model.Field) string {
	if f.Required {
		return "required"
	}
	return "optional"
}

func (e *emitter) objectReader(d *model.Decl) {
	e.openReader()
	for _, c := range d.Checks {
		e.Line("    %s.apply(value)?;", check(c))
	}
	for _, f := range d.Fields {
		if f.Const != nil {
			e.Line("    fields.%s(%s, wire::constant(%s))?;", presence(f), quote(f.Wire), literal(*f.Const))
		}
	}
	e.Line("    Ok(%s {", d.Name)
	for _, f := range d.Fields {
		if f.Const == nil {
			_, read := e.use(f.Type, true)
			e.Line("        %s: fields.%s(%s, %s)?,", fieldName(f), presence(f), quote(f.Wire), read)
		}
	}
	if d.Extra != nil {
		_, read := e.use(*d.Extra, false)
		e.Line("        additional_properties: fields.remaining(%s)?,", read)
	}
	e.Line("    })\n}\n")
}

func (e *emitter) objectWriter(d *model.Decl) {
	e.openWriter()
	if len(d.Fields) == 0 && d.Extra == nil {
		e.Line("        serializer.serialize_map(None)?.end()\n    }\n}\n")
		return
	}
	e.Line("        let mut map = serializer.serialize_map(None)?;")
	for _, f := range d.Fields {
		switch {
		case f.Const != nil:
			e.Line("        map.serialize_entry(%s, &%s)?;", quote(f.Wire), literal(*f.Const))
		case f.Required:
			e.Line("        map.serialize_entry(%s, &self.%s)?;", quote(f.Wire), fieldName(f))
		default:
			e.Line("        wire::put_present(&mut map, %s, &self.%s)?;", quote(f.Wire), fieldName(f))
		}
	}
	if d.Extra != nil {
		named := model.Join(d.Fields, ", ", func(f model.Field) string { return quote(f.Wire) })
		e.Line("        wire::put_remaining(&mut map, &[%s], &self.additional_properties)?;", named)
	}
	e.Line("        map.end()\n    }\n}\n")
}

func (e *emitter) enum(d *model.Decl) {
	name := d.Name
	e.Line("#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]\npub enum %s {", name)
	for _, v := range d.Values {
		e.comment("    /// ", v.Doc)
		e.Line("    %s,", v.Name)
	}
	e.Line("}\n\nimpl %s {\n    /// The value as it is written on the wire.", name)
	e.Line("    pub fn as_str(self) -> &'static str {\n        match self {")
	for _, v := range d.Values {
		e.Line("            Self::%s => %s,", v.Name, quote(v.Wire))
	}
	e.Line("        }\n    }\n}\n")
	e.openReader()
	e.Line("    match value.as_str() {")
	for _, v := range d.Values {
		e.Line("        Some(%s) => Ok(%s::%s),", quote(v.Wire), name, v.Name)
	}
	e.Line("        _ => Err(wire::unknown(\"enum value\", value)),\n    }\n}\n")
	e.openWriter()
	e.Line("        serializer.serialize_str(self.as_str())\n    }\n}\n")
}

func (e *emitter) union(d *model.Decl) {
	name := d.Name
	e.Line("#[derive(Debug, Clone, PartialEq)]\npub enum %s {", name)
	for _, v := range d.Variants {
		typ, _ := e.use(v.Type, true)
		e.comment("    /// ", v.Doc)
		e.Line("    %s(%s),", v.Name, typ)
	}
	e.Line("}\n")
	e.openReader()
	if d.Tag == "" {
		e.Line("    wire::choose(value, %s, %t, &[", quote(d.PartialTag), d.Exclusive)
		for _, v := range d.Trials {
			_, read := e.use(v.Type, true)
			e.Line("        wire::Variant {")
			e.Line("            tags: &[%s],", model.Join(v.Tags, ", ", quote))
			e.Line("            fields: &[%s],", model.Join(v.Fields, ", ", quote))
			e.Line("            read: |value| %s(value).map(%s::%s),\n        },", read, name, v.Name)
		}
		e.Line("    ])\n}\n")
	} else {
		e.Line("    match fields.tag(%s)? {", quote(d.Tag))
		for _, v := range d.Variants {
			_, read := e.use(v.Type, true)
			e.Line("        %s => %s(value).map(%s::%s),", model.Join(v.Tags, " | ", quote), read, name, v.Name)
		}
		e.Line("        _ => Err(wire::unknown(\"tag\", &value[%s]).under(%[1]s)),\n    }\n}\n", quote(d.Tag))
	}
	e.openWriter()
	e.Line("        match self {")
	for _, v := range d.Variants {
		e.Line("            Self::%s(variant) => variant.serialize(serializer),", v.Name)
	}
	e.Line("        }\n    }\n}\n")
}
