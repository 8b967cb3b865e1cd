package report

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// A page is what the template shows. The first screen needs no script, since some CI servers allow none.
type page struct {
	*Report
	Program    string
	Cards      []card
	Problems   []problem
	Rows       []gridRow
	Kinds      []plugin.Kind
	Components int

	Style      template.CSS
	Script     template.JS
	ScriptHash string
	Data       string
}

// A card is one client's totals, and what was observed of it.
type card struct {
	Client
	Evidence []string
}

// A gridRow is one plugin, with a tally for each client.
type gridRow struct {
	Name    string
	Tallies []Tally
}

// WriteHTML writes the page. program is plugfest's version.
func (r *Report) WriteHTML(w io.Writer, program string) error {
	data, err := r.compressed()
	if err != nil {
		return err
	}
	hash := sha256.Sum256([]byte(pageScript))
	p := page{
		Report: r, Program: program, Problems: r.problems(), Kinds: r.kinds(), Data: data,
		Style: template.CSS(pageStyle), Script: template.JS(pageScript), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	for _, client := range r.Clients {
		p.Cards = append(p.Cards, card{client, r.evidence(client.Target)})
	}
	for _, plug := range r.Plugins {
		row := gridRow{Name: plug.Name, Tallies: make([]Tally, len(r.Clients))}
		for i, client := range r.Clients {
			plug.count(client.Target, &row.Tallies[i])
		}
		p.Rows = append(p.Rows, row)
		p.Components += len(plug.Components)
	}
	functions := template.FuncMap{"plural": diag.Plural, "join": strings.Join, "title": r.title}
	parsed, err := template.New("page").Funcs(functions).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(w, p)
}

// kinds returns the kinds of component that the report has.
func (r *Report) kinds() []plugin.Kind {
	present := map[string]bool{}
	for _, p := range r.Plugins {
		for _, c := range p.Components {
			present[c.Kind] = true
		}
	}
	return slices.DeleteFunc(plugin.Kinds(), func(kind plugin.Kind) bool { return !present[string(kind)] })
}

// compressed returns the report's JSON as gzip in base64, which is far smaller and can hold no markup.
func (r *Report) compressed() (string, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := json.NewEncoder(zipper).Encode(r); err != nil {
		return "", err
	}
	if err := zipper.Close(); err != nil {
		return "", err
	}
	return base64.URLEncoding.EncodeToString(packed.Bytes()), nil
}
