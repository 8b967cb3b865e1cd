package syntax

import (
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
)

func TestExportedLiteral(t *testing.T) {
	for source, want := range map[string]string{
		`export const meta = { name: 'a', "n": -1.5, on: true, none: null }`:          `{"name":"a","n":-1.5,"on":true,"none":null}`,
		"\ufeff// c\r\nexport /* c */ const meta={\r\n list: [{a: `b`},], // c\r\n};": `{"list":[{"a":"b"}]}`,
		`export const meta = { a: 'it\'s\u00e9\"\n' }`:                                `{"a":"it'sé\"\n"}`,

		"const a = 1\nexport const meta = {}":               "",
		"export const metadata = {}":                        "",
		"export const meta = { a: 'b' + 'c' }":              "",
		"export const meta = { a: `${b}` }":                 "",
		"export const meta = { a: b }":                      "",
		"export const meta = { a: 'open }":                  "",
		"export const meta = { /* open":                     "",
		"export const meta = " + strings.Repeat("[", 50000): "",
	} {
		got := ""
		if value := ExportedLiteral(&diag.File{Text: source}, "meta"); value != nil {
			got = strings.Join(strings.Fields(value.JSON()), "")
		}
		if got != want {
			t.Errorf("%.80q gives %s, want %s", source, got, want)
		}
	}
}
