package write

import (
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/plugfest/plugfest/internal/target/read"
)

// Slug returns the nearest name that every client accepts: at most 64 lower-case
// ASCII letters and digits, with single hyphens between.
func Slug(name string) string {
	if len(name) <= 64 && read.Kebab(name, "") {
		return name
	}
	words := strings.FieldsFunc(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(name)), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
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
	if len(name) <= 64 && read.Made(name, "-_") && name[0] != '-' {
		return name
	}
	return Slug(name)
}

// shorten cuts text at a word so that it fits limit in any client's way of counting.
func shorten(text string, limit int) string {
	end, units := 0, 0
	for i, r := range text {
		if units += read.UTF16Length(string(r)); units > limit-1 {
			break
		}
		end = i + len(string(r))
	}
	if space := strings.LastIndexAny(text[:end], " \n"); space > end*9/10 {
		end = space
	}
	return strings.TrimSpace(text[:end]) + "…"
}
