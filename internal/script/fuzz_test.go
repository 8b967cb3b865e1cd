package script

import (
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/tree"
)

func readText(text string, language Language) *Reading {
	dir := tree.Files{"a": tree.Generated("a", text, false, diag.Span{})}.Tree("p", "p")
	r := NewCache().newReader(dir, nil, nil)
	src := source{text: text, span: diag.NewFile("a", text).Span, file: dir.Child("a")}
	r.readFile(src, language, map[Language]string{Python: "python", JavaScript: "node"}[language], fromClient())
	return r.Reading
}

// Whatever a script holds, reading it ends, and each place that it names is in the text.
func FuzzRead(f *testing.F) {
	f.Add("die() { echo \"$1\" >&2; die; exit 1; }\nx && die 'No' | cat <<E\n$(printf '%s' a)\nE\njq -n '{a: $b}'; env A=1 exec")
	f.Add("import os, x\ndef f(a):\n    if a: print(f'{a}', file=sys.stderr); sys.exit(f(1))\nf(os.environ['A'])")
	f.Add("const f = (a) => { switch (a) { case 1: console.log(JSON.stringify({a, b: `${c}`})) } }\n" +
		"if (/x/) f(process.env.A); else throw E('x')")
	f.Fuzz(checkRead)
}

func checkRead(t *testing.T, text string) {
	for _, language := range []Language{Shell, Python, JavaScript} {
		reading := readText(text, language)
		for _, s := range reading.Stretches {
			for _, write := range s.Prints {
				if write.At.Start > write.At.End || write.At.End > len(text) {
					t.Errorf("a print is at %d to %d, in %d bytes", write.At.Start, write.At.End, len(text))
				}
			}
		}
	}
}
