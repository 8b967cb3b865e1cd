package write

import (
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Slug returns the nearest name that every client accepts: at most 64 lower-case
// ASCII letters and digits, with single hyphens between.
func Slug(name string) string {
	if len(name) <= 64 && read.Kebab(name, "") {
		return name
	}
	lowerWithoutAccent := func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}
	plain := strings.Map(lowerWithoutAccent, norm.NFD.String(name))
	words := strings.FieldsFunc(plain, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.Join(words, "-")
	if slug == "" {
		return fmt.Sprintf("x%08x", crc32.ChecksumIEEE([]byte(name)))
	}
	return strings.TrimRight(slug[:min(len(slug), 64)], "-")
}

// DottedSlug is Slug for the targets that also allow dots between words.
func DottedSlug(name string) string {
	if len(name) <= 64 && read.Kebab(name, ".") {
		return name
	}
	return Slug(name)
}

// PlainName keeps a name of ASCII letters, digits, hyphens and underscores, and is Slug for any other.
func PlainName(name string) string {
	if len(name) <= 64 && read.MadeOf(name, "-_") && name[0] != '-' {
		return name
	}
	return Slug(name)
}

// FreeName returns a name that nothing in folder has yet: name itself, or name with the suffix.
func (o *Output) FreeName(folder, name, suffix string) string {
	const maxName = 64
	key := func(name string) string { return folder + "/" + strings.ToLower(name) }
	free, series := name, [2]string{key(name), suffix}
	for o.taken[key(free)] {
		o.tried[series]++
		ending := "-" + suffix
		if n := o.tried[series]; n > 1 {
			ending = fmt.Sprintf("%s-%d", ending, n)
		}
		free = strings.TrimRight(name[:min(len(name), maxName-len(ending))], "-") + ending
	}
	o.taken[key(free)] = true
	return free
}

// Claim gives a prompt a name in a folder, and says so if another had the one it wanted.
func (o *Output) Claim(prompt *plugin.Prompt, folder, name string) string {
	free := o.FreeName(folder, name, string(prompt.Kind))
	if free != name {
		o.Record(&prompt.Component, Translated)
		o.Report(rule.Renamed, prompt.At, "the name %s of this %s clashes with another component's", read.Quoted(name), prompt.Kind).
			So("it is named " + read.Quoted(free)).Help("rename one of them to choose for yourself")
	}
	return free
}

// Up returns the way from a folder of the plugin to the plugin's root.
func Up(dir string) string {
	dir = path.Clean(dir)
	if dir == "." {
		return dir
	}
	return path.Clean(strings.Repeat("../", strings.Count(dir, "/")+1))
}

// Distinct returns the list with each item once, in order. It reuses its argument.
func Distinct[T comparable](list []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(list, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
