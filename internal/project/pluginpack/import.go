// Package pluginpack turns a pluginpack project into a plugfest one. It moves
// no source file: plugfest.yaml says where each lies.
package pluginpack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/atomicfile"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	recordDir           = ".pluginpack"
	newestRecordVersion = 2
)

// Import is a converted project, not yet written.
type Import struct {
	Dir  string
	YAML string
	// NotCarried lists what has no counterpart, or will work differently.
	NotCarried []string
	// Findings are the errors that keep the result from being written.
	Findings []*diag.Finding

	records []record
}

// record is what pluginpack wrote for one target.
type record struct {
	root, target string
	sums         map[string]string
}

// Convert translates the value of dir's pluginpack config.
func Convert(dir, configPath string, config *syntax.Value, vocabulary *project.Vocabulary) (*Import, error) {
	root, err := tree.Open(dir)
	if err != nil {
		return nil, err
	}
	c := &converter{root: root, vocabulary: vocabulary, config: config, unshipped: syntax.NewObject()}
	c.at = diag.At(syntax.DisplayPath(configPath))
	result := &Import{Dir: dir, YAML: c.convert().YAML()}
	file := diag.NewFile(syntax.DisplayPath(filepath.Join(dir, project.FileName)), result.YAML)
	converted, findings := project.Parse(dir, file, vocabulary)
	for _, target := range converted.Targets.Named {
		if target.Value.OutDir != "" {
			result.readRecords(c, converted.Path(target.Value.OutDir))
		}
	}
	result.NotCarried, result.Findings = c.notes, slices.Concat(c.findings, findings)
	return result, nil
}

// readRecords takes every record in a folder, since a target that has left the
// config may have left files too.
func (im *Import) readRecords(c *converter, root string) {
	if slices.ContainsFunc(im.records, func(r record) bool { return r.root == root }) {
		return
	}
	for _, target := range targetNames() {
		path := recordDir + "/" + target + ".json"
		file, err := syntax.ReadFile(filepath.Join(root, path))
		if errors.Is(err, os.ErrNotExist) {
			continue
		}
		var value *syntax.Value
		if err == nil {
			value, _ = syntax.ParseJSON(file)
		}
		if version, _ := value.Get("version").Float(); version < 1 || version > newestRecordVersion {
			c.note("%s is no record of format 1 or 2, so its files count as a stranger's; build --force replaces them",
				syntax.DisplayPath(filepath.Join(root, path)))
			continue
		}
		// The old record goes with the first build, as a stale file.
		sums := map[string]string{path: ""}
		for _, name := range value.Get("files").Strings() {
			sums[name] = ""
		}
		for _, m := range value.Get("sha256").Fields() {
			if _, listed := sums[m.Key]; listed {
				sums[m.Key] = strings.ToLower(m.Value.Str())
			}
		}
		im.records = append(im.records, record{root, target, sums})
	}
}

// Records returns how many of pluginpack's records Write takes over.
func (im *Import) Records() int { return len(im.records) }

// Write takes over pluginpack's records and saves plugfest.yaml.
func (im *Import) Write(ctx context.Context) error {
	for _, r := range im.records {
		rejected, err := output.Adopt(ctx, r.root, r.target, r.sums)
		if err != nil {
			return err
		}
		for _, path := range rejected {
			note := fmt.Sprintf("the record of %s names %q, which is not a path in its output", r.target, path)
			im.NotCarried = append(im.NotCarried, note)
		}
	}
	return atomicfile.Write(filepath.Join(im.Dir, project.FileName), []byte(im.YAML), 0o644)
}
