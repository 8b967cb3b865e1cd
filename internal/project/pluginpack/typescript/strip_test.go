package typescript_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/project/pluginpack/typescript"
)

// Whatever stands between « and » is to go.
func samples() []string {
	return []string{
		"«import type { A } from 'a'»; import { b, «type C,» d as e, «F» } from 'b'; b(e «as F»)",
		"«import { OnlyAType } from 'a'»\nimport * as ns from 'n'\nimport 'effect'\nlet x«: OnlyAType»",
		"export { a as b, «type T» }; «export type { U } from 'u'»; export * as c from 'c'",
		"«type A<T = string> =\n | { a: T }\n | `x${T}y`[]»\nconst a = 1",
		"«export interface A<T> extends B<T>, C { a?: string }»\n«declare const X: string»",
		"«type C<T> = T extends (infer U)[] ? U : never»;",
		"const a«: Record<string, Array<{ b: 1 }>>» = {}, { c }«: D» = e, f«: () => void» = g",
		"export default { a: [1] «as const», b: c ? d : e } «satisfies Partial<X['y']>»",
		"function f«<T extends object>»(a«: T», b«?: string», { c = 1 }«: O» = {}, ...r«: T[]»)«: a is T & U» { return a«!».b«!» / 2 }",
		"const f = async «<T,>»(a«: T»)«: Promise<{ a: T }>» => ({ a }), g = (x)«: (A | B)[]» => x",
		"const o = { m(a«: number»)«: { b: 1 }» { try {} catch (e«: unknown») {} }, type: 1, as: 2 }",
		"new Map«<string, string[]>»(); f«<typeof import('a').b>»(x); y = x «as unknown» «as keyof typeof z»",
		"const s = `a ${b «as string»} as c: ${`d${e«!»}`}`; const n = pkg.default «as P»",
		"const r = /[/'](a: b)/g, q = 'x as y'; // as z\n/* const a: b */",
		"a ? f(x) : { y }; a ? (b) : c; a ? (b) : (c) => d; f(a ? b : c, d ?? e, g?.h)",
		"for (let i = 0; i < n; i++) if (a < b && c > (d) || a !== b) type = !c",
		"switch (a) { case f(b): { break } default: c }",
		"const a = 1\nconst o = {\n type: 'x',\n import: y,\n interface: z }",
	}
}

func TestStrip(t *testing.T) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	check := func(source, want string) {
		if got, err := typescript.Strip(source); err != nil || squeeze(got) != squeeze(want) {
			t.Errorf("%s\ngives %s (%v)\nwant  %s", source, got, err, want)
		}
	}
	for _, sample := range samples() {
		want := regexp.MustCompile("«[^»]*»").ReplaceAllString(sample, "")
		check(strings.NewReplacer("«", "", "»", "").Replace(sample), want)
	}
	check("export const enum E { A, B = 5, C, D = 'd' }", "export const E = { A: 0, B: 5, C: 6, D: 'd' };")
}

func FuzzStrip(f *testing.F) {
	for _, sample := range samples() {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(sample))
	}
	f.Add(strings.Repeat("a<", 5000))
	f.Fuzz(func(t *testing.T, source string) {
		if got, err := typescript.Strip(source); err == nil && strings.Count(got, "\n") != strings.Count(source, "\n") {
			t.Errorf("lines moved in %q", got)
		}
	})
}
