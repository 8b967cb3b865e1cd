package pluginpack

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	mcpFile      = ".mcp.json"
	metadataFile = "plugin.pluginpack.json"
)

// emitted is one plugin of one target while it is converted.
type emitted struct {
	*converter
	where, target string
	kinds         []string // what pluginpack ships of it

	folders  []*syntax.Value
	named    *syntax.Value // source files that are placed one by one
	replaced *syntax.Value // the same, for overrides
	exclude  []string
	servers  *syntax.Value
	metadata *syntax.Value
}

func (c *converter) plugin(where string, d defaults, in *syntax.Value, defaultKinds []string) *syntax.Value {
	same := c.carry(where, in, "path version displayName description manifest entry clients updateCheck",
		"source from overrides include exclude components")
	e := &emitted{converter: c, where: where, target: d.target, kinds: defaultKinds}
	e.named, e.replaced = syntax.NewObject(), syntax.NewObject()
	var include *syntax.Value
	if in.Has("include") {
		e.kinds = in.Get("include").Strings()
		include = includeList(e.kinds)
	} else if in.Has("components") {
		e.kinds = append(in.Get("components").Strings(), "static", "mcp")
		include = includeList(e.kinds)
	}
	e.exclude = in.Get("exclude").Strings()
	e.kinds = slices.DeleteFunc(slices.Clone(e.kinds), func(kind string) bool { return slices.Contains(e.exclude, kind) })
	switch from := in.Get("from").Strings(); {
	case in.Has("source"):
		e.addFolder(in.Get("source").Str())
	case len(from) == 0:
		c.fail("%ssource is missing", where)
	default:
		for _, id := range from {
			e.addLegacy(id)
		}
		if len(from) > 1 {
			e.metadata = nil // pluginpack takes none from sources that it combines
		}
	}
	if in.Has("overrides") {
		e.addOverrides(e.root.FindIgnored(e.firstFolder()), e.folder(in.Get("overrides").Str()))
	}
	if !slices.Contains(e.kinds, "mcp") {
		e.servers = nil
	}
	out := syntax.NewObject().Set("source", oneOrList(append(e.folders, e.named.OrNil())...))
	out.Set("overrides", oneOrList(in.Get("overrides"), e.replaced.OrNil())).Set("metadata", e.metadata.OrNil())
	out.Set("include", include).Set("exclude", syntax.NewStrings(e.exclude...).OrNil()).Set("mcpServers", e.servers)
	if include == nil {
		e.noteUnshipped()
	}
	if d.pointsAtServers && slices.Contains(e.kinds, "mcp") && e.hasServers() {
		out.Set("manifest", syntax.NewObject().SetString("mcpServers", "./"+mcpFile))
	}
	return syntax.Merge(out, same)
}

// noteUnshipped points at content that pluginpack left out without being asked to.
func (e *emitted) noteUnshipped() {
	for _, folder := range e.folders {
		for _, kind := range []string{"agents", "commands", "rules", "hooks"} {
			has := folder.Is(syntax.String) && e.root.Find(folder.Text).Child(kind).IsDir()
			if has && !slices.Contains(e.kinds, kind) && !slices.Contains(e.exclude, kind) {
				e.unshipped.Set(kind, e.unshipped.Get(kind).Clone().Set(e.target, syntax.NewBool(true)))
			}
		}
	}
}

func (e *emitted) folder(rel string) *tree.Node {
	dir := e.root.FindIgnored(rel)
	if !dir.IsDir() || tree.Escapes(rel) {
		e.fail("%s names %q, which is not a folder of the project", strings.TrimSuffix(e.where, "."), rel)
		return nil
	}
	return dir
}

func (e *emitted) hasServers() bool {
	holdsFile := func(folder *syntax.Value) bool {
		return folder.Has(mcpFile) || folder.Is(syntax.String) && e.root.Find(folder.Text).Child(mcpFile) != nil
	}
	return e.servers != nil || e.named.Has(mcpFile) || e.replaced.Has(mcpFile) || slices.ContainsFunc(e.folders, holdsFile)
}

func (e *emitted) firstFolder() string {
	if len(e.folders) == 0 {
		return ""
	}
	return e.folders[0].Str()
}

func (e *emitted) json(file *tree.Node) *syntax.Value {
	if !file.IsFile() {
		return nil
	}
	value, err := file.Blob.JSON()
	if err != nil {
		e.findings = append(e.findings, err.Finding(project.RuleInvalid))
	}
	return value
}

func (e *emitted) addFolder(rel string) {
	dir := e.folder(rel)
	if dir == nil {
		return
	}
	e.folders = append(e.folders, syntax.NewString(cmp.Or(dir.Path, ".")))
	manifest := e.json(dir.FindIgnored(metadataFile))
	e.metadata = e.converter.metadata(path.Join(dir.Path, metadataFile)+": ", manifest, "$schema name additionalFiles mcpServers")
	for _, m := range manifest.Get("additionalFiles").Fields() {
		e.place(dir, m.Key, m.Value.Str())
	}
	for _, m := range e.serverFiles(dir, nil).Members {
		e.place(dir, m.Key, m.Value.Text)
		if !slices.Contains(e.kinds, "mcp") {
			e.exclude = append(e.exclude, "./"+m.Key)
		}
	}
	if !dir.FindIgnored(mcpFile).IsFile() && !dir.FindIgnored("mcp/config.json").IsFile() {
		e.servers = syntax.Merge(e.servers, manifest.Get("mcpServers").OrNil())
	}
	for _, child := range dir.Children() {
		e.addNestedOverrides(dir, child, child.Name)
	}
}

// place ships one file of a source folder under another name.
func (e *emitted) place(dir *tree.Node, to, from string) {
	if earlier := e.named.Get(to); earlier != nil {
		e.fail("%s combines two files as %s", strings.TrimSuffix(e.where, "."), to)
	}
	e.named.SetString(to, path.Join(dir.Path, from))
	if override := dir.FindIgnored(path.Join("targets", e.target, from)); override.IsFile() {
		e.replaced.SetString(to, override.Path)
	}
}

// serverFiles maps each shipped MCP file to its path in a source folder, with
// the lists in the overrides, if any, replacing the folder's own.
func (e *emitted) serverFiles(dir, overrides *tree.Node) *syntax.Value {
	files := syntax.NewObject()
	if cmp.Or(overrides.FindIgnored("mcp/config.json"), dir.FindIgnored("mcp/config.json")).IsFile() {
		files.SetString(mcpFile, "mcp/config.json")
	}
	list := cmp.Or(overrides.FindIgnored("mcp/pluginpack.json"), dir.FindIgnored("mcp/pluginpack.json"))
	if list != nil {
		for _, m := range e.carry(list.Path+": ", e.json(list), "files", "$schema").Get("files").Fields() {
			files.SetString(m.Key, path.Join("mcp", m.Value.Str()))
		}
	}
	return files
}

func (e *emitted) addOverrides(dir, overrides *tree.Node) {
	if dir == nil || overrides == nil || !slices.Contains(e.kinds, "mcp") {
		return
	}
	files := e.serverFiles(dir, overrides)
	for _, m := range files.Members {
		from := path.Join(dir.Path, m.Value.Text)
		if override := overrides.FindIgnored(m.Value.Text); override != nil {
			from = override.Path
		}
		if from != e.named.Get(m.Key).Str() {
			e.replaced.SetString(m.Key, from)
		}
	}
	for _, m := range e.serverFiles(dir, nil).Members {
		if !files.Has(m.Key) {
			e.exclude = append(e.exclude, "./"+m.Key)
		}
	}
}
