package validate

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/tree"
)

// A memo holds what a session has worked out. A nil memo remembers nothing.
type memo struct {
	place  discover.Place
	scan   *discover.Scan
	pruned bool         // an exclusion has taken something out of scan
	edited []*tree.Node // by the last edit

	partials map[string]string // their texts, by their paths

	names      []*diag.Finding
	namesKnown bool

	mu       sync.Mutex
	outcomes map[*tree.Node][]outcome // by the folder of their units
	texts    map[*discover.Unit]unitTexts
}

func newMemo() *memo {
	return &memo{outcomes: map[*tree.Node][]outcome{}, texts: map[*discover.Unit]unitTexts{}}
}

// knownTexts holds, by file, what checkTexts has found.
type knownTexts map[*tree.Node]knownText

type knownText struct {
	content  *tree.Blob
	findings []*diag.Finding
}

// unitTexts are the known texts of a unit. They stay valid while its prompts, which a text may refer to, keep their identities.
type unitTexts struct {
	prompts []identity
	texts   knownTexts
}

// An identity is all that the check of a text asks about another prompt.
type identity struct {
	file        *tree.Node
	kind        plugin.Kind
	name, alias string
	dropped     bool
}

// knownTexts returns the record for a unit that has just been read, so that in a large plugin only the edited text is scanned again.
func (m *memo) knownTexts(unit *discover.Unit, readings []*plugin.Plugin) knownTexts {
	if m == nil {
		return nil
	}
	// The names are copied, or each would keep its whole file in memory.
	prompts := make([]identity, 0, len(readings)*len(readings[0].Prompts))
	for _, plug := range readings {
		for _, p := range plug.Prompts {
			name, alias := strings.Clone(p.Name), strings.Clone(p.Fields.Get("name").Str())
			prompts = append(prompts, identity{p.File, p.Kind, name, alias, p.Status == plugin.Dropped})
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	known := m.texts[unit]
	if known.texts == nil || !slices.Equal(known.prompts, prompts) {
		known = unitTexts{prompts, knownTexts{}}
		m.texts[unit] = known
	}
	return known.texts
}

// edit changes a file's text, and forgets what depends on it.
func (m *memo) edit(disk, before, after string) {
	m.edited = m.place.Root.Edit(disk, after)
	for _, file := range m.edited {
		for dir := file.Parent; dir != nil; dir = dir.Parent {
			delete(m.outcomes, dir)
		}
	}
	if len(m.edited) == 0 || !discover.Reshapes(disk, before, after) {
		return
	}
	old := m.scan
	clear(m.texts)
	m.scan, m.pruned = discover.SearchAuthored(m.place.Root, nil), false
	// Every plugin that a marketplace lists is read together with its entry.
	isEdited := func(marketplace *plugin.Marketplace) bool { return slices.Contains(m.edited, marketplace.File) }
	if slices.ContainsFunc(slices.Concat(old.Marketplaces, m.scan.Marketplaces), isEdited) {
		clear(m.outcomes)
	}
	sameFolder := func(a, b *discover.Unit) bool { return a.Dir == b.Dir && a.Shape == b.Shape }
	if !slices.EqualFunc(old.Units, m.scan.Units, sameFolder) || len(old.Marketplaces) != len(m.scan.Marketplaces) {
		clear(m.outcomes)
		m.namesKnown = false
	}
}

// notePartials forgets every outcome if a partial has changed, since any plugin may include it.
func (m *memo) notePartials(set *partialSet) {
	if m == nil {
		return
	}
	texts := map[string]string{}
	for _, blob := range set.blobs() {
		texts[blob.Display] = blob.Text()
	}
	if !maps.Equal(texts, m.partials) {
		clear(m.outcomes)
	}
	m.partials = texts
}

// prune is exclusion.prune for a scan that an earlier check may have pruned already.
func (m *memo) prune(e exclusion, scan *discover.Scan) bool {
	pruned := e.prune(scan)
	if m == nil {
		return pruned
	}
	m.pruned = m.pruned || pruned
	return m.pruned
}

// isEdited reports whether the last edit was in a folder, where the next one is likely to be too.
func (m *memo) isEdited(dir *tree.Node) bool {
	return m != nil && slices.ContainsFunc(m.edited, func(file *tree.Node) bool { return dir.Holds(file.Path) })
}

// family returns the outcomes of the units in a folder, and calls check if they are not known.
func (m *memo) family(dir *tree.Node, check func() []outcome) []outcome {
	if m == nil {
		return check()
	}
	m.mu.Lock()
	outcomes, known := m.outcomes[dir]
	m.mu.Unlock()
	if !known {
		outcomes = check()
		m.mu.Lock()
		m.outcomes[dir] = outcomes
		m.mu.Unlock()
	}
	outcomes = slices.Clone(outcomes)
	for i := range outcomes {
		one := &outcomes[i]
		one.findings = m.copies(one.findings)
		one.evals = slices.Clone(one.evals)
		for j, eval := range one.evals {
			file := *eval.File
			file.Findings = m.copies(file.Findings)
			one.evals[j].File = &file
		}
	}
	return outcomes
}

// checkNames checks the names of files only once, since no edit to a file's text changes them.
func (m *memo) checkNames(scan *discover.Scan, families []family) []*diag.Finding {
	if m == nil {
		return checkNames(scan, families)
	}
	if !m.namesKnown {
		m.names, m.namesKnown = checkNames(scan, families), true
	}
	return m.copies(m.names)
}

// copies returns findings that can be merged and graded, while those that the memo keeps stay as they are.
func (m *memo) copies(findings []*diag.Finding) []*diag.Finding {
	if m == nil {
		return findings
	}
	copies := make([]*diag.Finding, len(findings))
	for i, f := range findings {
		copies[i] = f.Clone()
	}
	return copies
}
