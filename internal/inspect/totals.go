package inspect

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
)

const (
	// mostSheets is how many plugins get a table each, unless all are asked for.
	mostSheets = 5
	// mostProblems is how many different problems the totals list.
	mostProblems = 20
)

// writeTotals prints a row for each target, and then the problems, with the worst last.
func (t Table) writeTotals(w io.Writer, sheets []*sheet) {
	statuses := []string{plugin.Loaded.String(), plugin.Degraded.String(), plugin.Dropped.String()}
	counts := map[string]map[string]int{}
	for _, s := range sheets {
		for _, c := range s.components {
			if counts[c.Target] == nil {
				counts[c.Target] = map[string]int{}
			}
			counts[c.Target][c.Status]++
			if !slices.Contains(statuses, c.Status) {
				statuses = append(statuses, c.Status)
			}
		}
	}
	rows := [][]string{append([]string{t.Palette.Bold(diag.Plural(len(sheets), "plugin"))}, statuses...)}
	for _, name := range t.Targets {
		if counts[name] == nil {
			continue
		}
		row := []string{"  " + name}
		for _, status := range statuses {
			row = append(row, strconv.Itoa(counts[name][status]))
		}
		rows = append(rows, row)
	}
	diag.WriteTable(w, rows)
	fmt.Fprintf(w, "%s\n\n", t.Palette.Dim("--verbose shows each plugin's table"))
	t.writeProblems(w, problemsOf(sheets))
}

// A problem is the components that fare alike in one target, for one reason.
type problem struct {
	first Component
	count int
}

// problemsOf returns the dropped last, and of each status the most frequent last.
func problemsOf(sheets []*sheet) []*problem {
	var problems []*problem
	known := map[[3]string]*problem{}
	for _, s := range sheets {
		for _, c := range s.components {
			if c.Status != plugin.Degraded.String() && c.Status != plugin.Dropped.String() && !c.Surprising {
				continue
			}
			key := [3]string{c.Target, c.Status, c.Reason}
			if known[key] == nil {
				known[key] = &problem{first: c}
				problems = append(problems, known[key])
			}
			known[key].count++
		}
	}
	weight := func(p *problem) int {
		if p.first.Status == plugin.Dropped.String() {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(problems, func(a, b *problem) int {
		return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(a.count, b.count))
	})
	return problems
}

func (t Table) writeProblems(w io.Writer, problems []*problem) {
	if len(problems) == 0 {
		return
	}
	if hidden := len(problems) - mostProblems; hidden > 0 {
		fmt.Fprintf(w, "… %s, and then:\n", diag.Plural(hidden, "lesser problem"))
		problems = problems[hidden:]
	}
	for _, p := range problems {
		c := p.first
		which := fmt.Sprintf("%s %s of %s", c.Kind, c.Name, c.Plugin)
		if p.count > 1 {
			which += fmt.Sprintf(", and %d more", p.count-1)
		}
		fmt.Fprintf(w, "%s in %s: %s\n  %s\n", t.status(c), c.Target, diag.Safe(which), diag.Safe(c.Reason))
	}
	fmt.Fprintln(w)
}

// writeNeedBuild prints one line for the clients that cannot load a source.
func (t Table) writeNeedBuild(w io.Writer, l layout) {
	var counts []int
	targets := map[int][]string{}
	for _, name := range t.Targets {
		n := len(l.needBuild[name])
		if n > 0 && targets[n] == nil {
			counts = append(counts, n)
		}
		targets[n] = append(targets[n], name)
	}
	for _, n := range counts {
		what := "this source"
		if n > 1 || len(l.sheets) > 1 {
			what = diag.Plural(n, "plugin")
		}
		fmt.Fprintf(w, "%s cannot load %s unbuilt: run plugfest build, and give this command the output.\n",
			strings.Join(targets[n], ", "), what)
	}
	if counts != nil {
		fmt.Fprintln(w)
	}
}
