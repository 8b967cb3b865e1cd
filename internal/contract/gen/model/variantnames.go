package model

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

// maxKeysInName bounds how many fields a variant's name may list before it stops being a name.
const maxKeysInName = 3

// declaredName returns the name that a variant has by its keyword, its definition or its tag, or "".
func (l *lowerer) declaredName(a *alternative) string {
	switch {
	case a.Note(schema.NameKeyword) != nil:
		return nameWords(a.Schema, "").Pascal()
	case l.decls[a.Ref] != nil:
		return l.decls[a.Ref].Name
	case a.Tags != nil:
		return valueName(a.Tags[0])
	default:
		return ""
	}
}

func typeWord(a *alternative) string { return Split(a.Implied().String()).Pascal() }

// numberVariants names each variant by its declaration or its type, and numbers those that repeat a name.
func (l *lowerer) numberVariants(union *Decl, alternatives []*alternative) {
	uses := map[string]int{}
	for _, a := range alternatives {
		a.name = l.declaredName(a)
		if a.name == "" {
			a.name = typeWord(a)
		}
		uses[a.name]++
		if number := uses[a.name]; number > 1 {
			a.name += strconv.Itoa(number)
			l.contract.Outdated = append(l.contract.Outdated, union.Name+"."+a.name)
		}
	}
}

// variantNamer names the variants of one union by what they hold.
type variantNamer struct {
	*lowerer
	union   *pending
	all     []*alternative
	taken   map[string]bool
	keyedBy string // the field whose constants tell the most variants apart
}

// nameVariants tries one source of names after another. A variant takes a name that no other
// wants from the same source, so the order of the variants has no say.
func (l *lowerer) nameVariants(p *pending, alternatives []*alternative) {
	n := &variantNamer{lowerer: l, union: p, all: alternatives, taken: map[string]bool{}, keyedBy: constantField(alternatives)}
	n.offer(l.declaredName)
	n.offer(n.onlyOfItsType)
	n.offer(n.borrow)
	n.offer(partialTag)
	for _, a := range n.offer(title) {
		n.letTitleNameType(a)
	}
	for _, source := range []func(*alternative) string{
		n.constantAndTitle, n.outerAndTitle, n.constant, soleRequiredKey, n.basedOn, n.contents,
		n.ownRequiredKeys, n.ownKeys, formatName, typeWord, n.fingerprint,
	} {
		n.offer(source)
	}

	// What is left differs in nothing, so it cannot matter which is which.
	for _, a := range n.unnamed() {
		a.name = n.fingerprint(a)
		for n.taken[a.name] {
			a.name += "Again"
		}
		n.taken[a.name] = true
	}
}

func (n *variantNamer) unnamed() []*alternative {
	return slices.DeleteFunc(slices.Clone(n.all), func(a *alternative) bool { return a.name != "" })
}

// offer names the variants for which source has a name that is free and unique, and returns them.
func (n *variantNamer) offer(source func(*alternative) string) []*alternative {
	wanted := map[string][]*alternative{}
	for _, a := range n.unnamed() {
		name := source(a)
		wanted[name] = append(wanted[name], a)
	}
	var named []*alternative
	for name, claimants := range wanted {
		if name != "" && len(claimants) == 1 && !n.taken[name] {
			claimants[0].name, n.taken[name] = name, true
			named = append(named, claimants[0])
		}
	}
	return named
}

// onlyOfItsType offers String or Object to a variant that has no declared name.
func (n *variantNamer) onlyOfItsType(a *alternative) string {
	if n.declaredName(a) != "" {
		return ""
	}
	return typeWord(a)
}

// variantHomes returns for each variant the innermost named union that has it.
func variantHomes(definitions []*schema.Definition) map[*schema.Schema]*schema.Definition {
	homes := map[*schema.Schema]*schema.Definition{}
	for _, def := range definitions {
		for _, v := range def.Variants {
			if home := homes[v.Schema]; def.Ref == nil && (home == nil || len(def.Variants) < len(home.Variants)) {
				homes[v.Schema] = def
			}
		}
	}
	return homes
}

// borrow names a variant that was spliced in from a named union as that union does, after the union's name.
// It shares the type too, so that a value can pass from one union to the other.
func (n *variantNamer) borrow(a *alternative) string {
	home := n.homes[a.Schema]
	if home == nil || len(home.Variants) >= len(n.union.schema.Variants) {
		return ""
	}
	d := n.definition(home)
	union := n.members[d]
	if d.Target.Kind == Named {
		union = n.members[d.Target.Decl] // the definition is the union or null
	}
	if union == nil {
		return ""
	}
	n.fill(union)
	a.borrowed = union.variants[a.Schema]
	if a.borrowed == nil {
		return ""
	}
	return d.Name + a.borrowed.Name
}

// partialTag comes before the title, as a full tag does, so that adding a catch-all to a union renames nothing.
func partialTag(a *alternative) string {
	if a.clues.Tags == nil {
		return ""
	}
	return valueName(a.clues.Tags[0])
}

func title(a *alternative) string { return titleName(a.Note("title").Str()) }

func titleName(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return valueName(text)
}

// letTitleNameType keeps the type of a variant titled AllowDecision from being DecisionAllowDecision.
func (n *variantNamer) letTitleNameType(a *alternative) {
	union := n.union.decl
	repeatsUnion := strings.HasSuffix(a.name, union.Name) || strings.HasPrefix(a.name, union.Name)
	if union.Entry && repeatsUnion && !n.names[a.name] {
		a.typeName = a.name
	}
}

func (n *variantNamer) constantAndTitle(a *alternative) string {
	return joinIfBoth(n.constant(a), title(a))
}

// outerAndTitle puts first the title or the definition of the union that a variant was spliced in from.
func (n *variantNamer) outerAndTitle(a *alternative) string {
	pointer := n.overrides.pointer(a.Place)
	outer, longest := "", 0
	for _, note := range n.union.schema.Absorbed {
		owner := strings.TrimSuffix(n.overrides.pointer(note.Place), "title")
		if note.Keyword == "title" && len(owner) > longest && strings.HasPrefix(pointer, owner) {
			outer, longest = titleName(note.Value.Str()), len(owner)
		}
	}
	for end := len(pointer); outer == "" && end > 0; end = strings.LastIndexByte(pointer[:end], '/') {
		if d := n.decls[n.overrides.definitions[pointer[:end]]]; d != nil {
			outer = d.Name
		}
	}
	return joinIfBoth(outer, title(a))
}

func joinIfBoth(first, second string) string {
	if first == "" || second == "" {
		return ""
	}
	return first + second
}

// constant names a variant by its only value, or by the one in the field that the variants are keyed by.
func (n *variantNamer) constant(a *alternative) string {
	switch {
	case len(a.Enum) == 1 && !a.Enum[0].Is(syntax.Array, syntax.Object):
		return constantName(a.Enum[0])
	case a.Enum != nil && a.Types == schema.String:
		return "Known"
	case n.keyedBy == "":
		return ""
	}
	f := a.Field(n.keyedBy)
	switch {
	case f == nil:
		return ""
	case f.Enum == nil && (hasCondition(a.Shape, "not") || hasCondition(f.Shape, "not")):
		return "Other"
	case f.Enum != nil && f.Types == schema.String:
		return valueName(slices.MinFunc(f.Enum, func(a, b *syntax.Value) int { return strings.Compare(a.Text, b.Text) }).Text)
	case len(f.Enum) == 1:
		return Split(f.Name).Pascal() + constantName(f.Enum[0])
	default:
		return ""
	}
}

func constantName(v *syntax.Value) string {
	if v.Kind == syntax.String {
		return valueName(v.Text)
	}
	return Split(strings.NewReplacer("-", "minus ", ".", " point ").Replace(schema.Canonical(v))).Pascal()
}

// constantField returns the field in which the most variants have a constant of their own, or "".
func constantField(alternatives []*alternative) string {
	constants := map[string]map[string]int{} // by field, how many variants have each
	objects := 0
	for _, a := range alternatives {
		if a.Fields != nil {
			objects++
		}
		for _, f := range a.Fields {
			if len(f.Enum) != 1 || f.Pinned {
				continue
			}
			if constants[f.Name] == nil {
				constants[f.Name] = map[string]int{}
			}
			constants[f.Name][schema.Canonical(f.Enum[0])]++
		}
	}
	best, most := "", 0
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		sameInAll := objects > 1 && slices.Contains(slices.Collect(maps.Values(constants[name])), objects)
		if !sameInAll && len(constants[name]) > most {
			best, most = name, len(constants[name])
		}
	}
	return best
}

func soleRequiredKey(a *alternative) string {
	required := slices.DeleteFunc(slices.Clone(a.Fields), func(f schema.Field) bool { return !f.Required })
	if len(required) != 1 {
		return ""
	}
	return Split(required[0].Name).Pascal()
}

// basedOn names a variant by the definition that it narrows.
func (n *variantNamer) basedOn(a *alternative) string {
	if len(a.Via) == 0 {
		return ""
	}
	return Split(a.Via[0][strings.LastIndexByte(a.Via[0], '.')+1:]).Pascal()
}

// contents names a list or a map by what it holds: StringArray.
func (n *variantNamer) contents(a *alternative) string {
	held, suffix := a.Items, "Array"
	if a.Implied() == schema.Object && a.Fields == nil {
		held, suffix = a.Extra, "Map"
	}
	switch {
	case held == nil:
		return ""
	case n.decls[held.Ref] != nil:
		return n.decls[held.Ref].Name + suffix
	default:
		return Split(held.Implied().String()).Pascal() + suffix
	}
}

func (n *variantNamer) ownRequiredKeys(a *alternative) string {
	return n.keysNotShared(a, func(f *schema.Field) bool { return f != nil && f.Required })
}

func (n *variantNamer) ownKeys(a *alternative) string {
	return n.keysNotShared(a, func(f *schema.Field) bool { return f != nil })
}

// keysNotShared names a variant by the fields that count in it and not in every other object of the union.
func (n *variantNamer) keysNotShared(a *alternative, counts func(*schema.Field) bool) string {
	var keys []string
	for _, f := range a.Fields {
		lacksIt := func(other *alternative) bool { return other.Implied() == schema.Object && !counts(other.Field(f.Name)) }
		if counts(&f) && slices.ContainsFunc(n.all, lacksIt) {
			keys = append(keys, Split(f.Name).Pascal())
		}
	}
	if len(keys) > maxKeysInName {
		return ""
	}
	return strings.Join(keys, "And")
}

func formatName(a *alternative) string {
	for _, limit := range a.Limits {
		if limit.Keyword == "format" {
			return valueName(limit.Text)
		}
	}
	return ""
}

func (n *variantNamer) fingerprint(a *alternative) string {
	about := []string{n.declaredName(a), title(a), a.Note("description").Str(), n.profiles.whole(a.Shape)}
	return cmp.Or(n.declaredName(a), typeWord(a)) + digest(strings.Join(about, "\n"))
}
