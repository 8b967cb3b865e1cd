package evidence

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/fact"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// These rules are about plugfest's own limits, profiles and output, and claim nothing of a client.
var ownRules = []string{
	"nothing-to-check", "unreadable-file", "output-conflict", "output-not-loaded", "invocation-undeclared",
	"feature-lost", "git-checkout", "credential-file", "unused-files", "unportable-name", "component-added",
}

func factsOf(t *testing.T, targets ...target.Target) []*fact.Fact {
	t.Helper()
	facts, err := target.Facts(targets)
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

// assumedBy returns the ids of the rules that the targets only assume.
func assumedBy(t *testing.T, targets ...target.Target) []string {
	t.Helper()
	var ids []string
	for _, tg := range targets {
		file, err := target.EvidenceOf(tg)
		if err != nil {
			t.Fatal(err)
		}
		ids = append(ids, file.Assumed...)
	}
	return ids
}

type declaration struct {
	pkg string
	ast.Node
}

// declarations returns the top-level declarations of packages, tests aside, by name:
// "package.Name", or ".Name" for a method.
func declarations(t *testing.T, dirs ...string) map[string][]declaration {
	named := map[string][]declaration{}
	for _, dir := range dirs {
		names, _ := filepath.Glob(filepath.Join("..", dir, "*.go"))
		if len(names) == 0 {
			t.Fatalf("no source in %s", dir)
		}
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			ast.Inspect(file, func(n ast.Node) bool {
				switch n := n.(type) {
				case *ast.FuncDecl:
					key := "." + n.Name.Name
					if n.Recv == nil {
						key = file.Name.Name + key
					}
					named[key] = append(named[key], declaration{file.Name.Name, n.Body})
					return false
				case *ast.ValueSpec:
					key := file.Name.Name + "." + n.Names[0].Name
					named[key] = append(named[key], declaration{file.Name.Name, n})
					return false
				}
				return true
			})
		}
	}
	return named
}

// texts returns the strings that are written in a piece of source.
func texts(node ast.Node) (found []string) {
	ast.Inspect(node, func(n ast.Node) bool {
		if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value)
			found = append(found, text)
		}
		return true
	})
	return found
}

// reachableRules returns the ids of the rules that a target's code names, or that the
// shared code which it calls does. Calls are followed by name, so it errs towards too many.
func reachableRules(own, shared, rules map[string][]declaration) []string {
	ids, visited := map[string]bool{}, map[string]bool{}
	var search func(declaration)
	follow := func(name string) {
		if !visited[name] {
			visited[name] = true
			for _, d := range shared[name] {
				search(d)
			}
		}
	}
	search = func(d declaration) {
		ast.Inspect(d.Node, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.SelectorExpr:
				name := types.ExprString(n)
				if rules[name] != nil {
					ids[texts(rules[name][0].Node)[0]] = true
				}
				follow(name)
			case *ast.CallExpr:
				if name, ok := n.Fun.(*ast.Ident); ok {
					follow(d.pkg + "." + name.Name)
				} else if method, ok := n.Fun.(*ast.SelectorExpr); ok && shared[types.ExprString(method)] == nil && !isPackage(method.X) {
					follow("." + method.Sel.Name)
				}
			}
			return true
		})
	}
	for _, declared := range own {
		for _, d := range declared {
			search(d)
		}
	}
	return slices.Sorted(maps.Keys(ids))
}

func isPackage(x ast.Expr) bool {
	name, ok := x.(*ast.Ident)
	return ok && slices.Contains([]string{"strings", "slices", "syntax", "diag", "path", "plugin", "tree"}, name.Name)
}

// dialectEntries returns what a target's tables declare.
func dialectEntries(tg target.Target, own map[string][]declaration) []string {
	entries := []string{"install"}
	add := func(prefix string, names ...string) {
		for _, name := range names {
			entries = append(entries, prefix+":"+name)
		}
	}
	if runner, ok := tg.(target.HookRunner); ok {
		for _, event := range runner.HookProtocol().Events {
			add("event", event.Name)
			for _, tool := range cmp.Or(event.Tools, &protocol.Toolset{}).Tools {
				add("tool", append([]string{tool.Name}, tool.Aliases...)...)
			}
		}
	}
	visit := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			switch types.ExprString(n) {
			case "readserver.Dialect", "jsmodule.ServerDialect":
				add("mcp", "shape", "types", "remote", "variables", "cwd")
			case "readhook.Dialect", "jsmodule.HookDialect":
				add("hook", "shape", "matcher", "timeout", "root", "blocking", "start")
			}
		case *ast.KeyValueExpr:
			_, isList := n.Value.(*ast.CompositeLit)
			if key, ok := n.Key.(*ast.Ident); ok && key.Name == "Native" && isList {
				add("tool", texts(n.Value)...)
			} else if ok && key.Name == "OtherEvents" {
				add("event", texts(n.Value)...)
			}
		}
		return true
	}
	for _, nodes := range own {
		for _, node := range nodes {
			ast.Inspect(node.Node, visit)
		}
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

func TestEachTargetHasFactsForItsRulesAndDialect(t *testing.T) {
	shared := declarations(t, "target/read", "target/read/*", "target/write", "target/write/*", "target/portable", "target/extension")
	rules := declarations(t, "rule")
	for _, tg := range all.Targets() {
		name, facts := tg.Info().Name, factsOf(t, tg)
		dirs := []string{"target/" + strings.ReplaceAll(name, "-", "")}
		if _, hasModule := tg.(target.Disowner); hasModule { // the module's dialects are the target's own
			dirs = append(dirs, "target/jsmodule")
		}
		own := declarations(t, dirs...)
		reachable := reachableRules(own, shared, rules)
		if !slices.Contains(reachable, rule.FrontmatterYAML.ID) {
			t.Errorf("%s: the search no longer reaches the shared readers", name)
		}
		assumed := assumedBy(t, tg)
		for _, id := range reachable {
			if !slices.Contains(ownRules, id) && !slices.Contains(assumed, id) && len(fact.ForRule(facts, id)) == 0 {
				t.Errorf("%s: name %s in a fact that speaks of it, or list it under assumed", name, id)
			}
		}
		for _, id := range assumed {
			if len(fact.ForRule(facts, id)) > 0 {
				t.Errorf("%s: %s has a fact, so take it out of assumed", name, id)
			}
		}
		entries, backed := dialectEntries(tg, own), []string{}
		for _, f := range facts {
			backed = append(backed, f.Dialect...)
		}
		for _, entry := range slices.Concat(entries, backed) {
			if !slices.Contains(backed, entry) {
				t.Errorf("%s: no fact is behind %s", name, entry)
			} else if !slices.Contains(entries, entry) {
				t.Errorf("%s: a fact names %s, which the target does not have", name, entry)
			}
		}
	}
}

func TestFactsAndRulesNameEachOther(t *testing.T) {
	facts, assumed := factsOf(t, all.Targets()...), assumedBy(t, all.Targets()...)
	known := map[string]bool{}
	for _, r := range rule.All() {
		known[r.ID] = true
		aboutClients := len(fact.ForRule(facts, r.ID)) > 0 || slices.Contains(assumed, r.ID)
		if aboutClients == slices.Contains(ownRules, r.ID) {
			t.Errorf("%s must either rest on a fact or an assumption, or be one of ownRules", r.ID)
		}
	}
	for _, id := range assumed {
		if !known[id] {
			t.Errorf("the rule %s is assumed, but does not exist", id)
		}
	}
	for _, f := range facts {
		for _, id := range f.Rules {
			if !known[id] {
				t.Errorf("%s/%s names the rule %s, which does not exist", f.Target, f.ID, id)
			}
		}
	}
}

func TestFactsAreComplete(t *testing.T) {
	seen := map[string]bool{}
	for _, f := range factsOf(t, all.Targets()...) {
		id := f.Target + "/" + f.ID
		_, badDate := time.Parse(time.DateOnly, f.Date)
		for fault, has := range map[string]bool{
			"occurs twice":                       seen[id],
			"has no claim":                       f.Claim == "",
			"has no valid date":                  badDate != nil,
			"has neither a URL nor a version":    !strings.HasPrefix(f.URL, "https://") && f.Measured == "",
			"has nothing that rests on it":       len(f.Rules)+len(f.Dialect) == 0,
			"has a trial that expects no result": f.Trial != nil && len(f.Trial.Expect) == 0,
		} {
			if has {
				t.Errorf("%s %s", id, fault)
			}
		}
		seen[id] = true
	}
}
