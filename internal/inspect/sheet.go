package inspect

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A sheet is one plugin's table: a source as each client reads it, or each client's own build of it.
type sheet struct {
	plugin, folder string
	components     []Component
}

// A layout is a report as the terminal shows it.
type layout struct {
	sheets []*sheet
	// needBuild holds, for each target, the folders of the sources that it cannot load.
	needBuild map[string]map[string]bool
}

func (t Table) layOut(components []Component) layout {
	type sheetKey struct{ plugin, folder string }
	hasOwn, hasMeant := map[string]bool{}, map[string]bool{}
	for _, c := range components {
		hasOwn[c.Target] = hasOwn[c.Target] || c.Placement.Own
		hasMeant[c.Target] = hasMeant[c.Target] || !c.Placement.Foreign()
	}
	l := layout{needBuild: map[string]map[string]bool{}}
	sheets := map[sheetKey]*sheet{}
	for _, c := range components {
		// Another target's output is shown only if the user named this target, and it has nothing else to read.
		if c.Placement.Foreign() && (!t.Named || hasMeant[c.Target]) {
			continue
		}
		if c.Placement.NeedsBuild && c.Status == plugin.Dropped.String() && !c.Surprising {
			l.addNeedBuild(c)
			continue
		}
		key := sheetKey{folder: c.Unit}
		if c.Placement.Own || c.Placement.Output != "" && !hasOwn[c.Target] {
			key = sheetKey{c.Plugin, syntax.DisplayPath(filepath.Dir(c.Placement.Output))}
		}
		s := sheets[key]
		switch {
		case s == nil:
			s = &sheet{plugin: c.Plugin, folder: c.Unit}
			sheets[key], l.sheets = s, append(l.sheets, s)
		case s.folder != c.Unit:
			s.folder = key.folder
		}
		s.components = append(s.components, c)
	}
	// The first target names the rows, and it is the likeliest to have each component as it was written.
	byTarget := func(a, b Component) int {
		return cmp.Compare(slices.Index(t.Targets, a.Target), slices.Index(t.Targets, b.Target))
	}
	for _, s := range l.sheets {
		slices.SortStableFunc(s.components, byTarget)
	}
	return l
}

func (l layout) addNeedBuild(c Component) {
	if l.needBuild[c.Target] == nil {
		l.needBuild[c.Target] = map[string]bool{}
	}
	l.needBuild[c.Target][c.Unit] = true
}

// targets returns those that have a column.
func (s *sheet) targets() []string {
	var names []string
	for _, c := range s.components {
		if len(names) == 0 || names[len(names)-1] != c.Target {
			names = append(names, c.Target)
		}
	}
	return names
}

// A rowKey is what the clients' views of one component share. Where several components share one, the nth goes with the nth.
type rowKey struct {
	kind, name, file string
	line, nth        int
}

// keyOf identifies a source's component by its place, and a built one by its name, since each build has its own files.
func keyOf(c Component) rowKey {
	switch {
	case c.Placement.Output == "":
		return rowKey{kind: c.Kind, file: c.File, line: c.Line}
	case c.Kind == string(plugin.HookKind):
		return rowKey{kind: c.Kind, name: cmp.Or(string(c.Event), c.Name)}
	case plugin.Kind(c.Kind).IsCode():
		return rowKey{kind: c.Kind, name: c.Name}
	}
	return rowKey{name: c.Name} // a command or an agent may have become a skill
}

// rows returns the components of each row.
func (s *sheet) rows() [][]Component {
	type cell struct {
		rowKey
		target string
	}
	var rows [][]Component
	rowOf, seen := map[rowKey]int{}, map[cell]int{}
	for _, c := range s.components {
		key := keyOf(c)
		here := cell{key, c.Target}
		key.nth = seen[here]
		seen[here]++
		i, found := rowOf[key]
		if !found {
			i = len(rows)
			rowOf[key], rows = i, append(rows, nil)
		}
		rows[i] = append(rows[i], c)
	}
	return rows
}
