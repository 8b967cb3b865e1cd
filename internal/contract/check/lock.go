package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// LockName is the file, beside plugfest.yaml, that holds each contract as it was last released.
// It holds whole schemas and not hashes: a hash shows that something changed, but not what that earns.
const LockName = "contracts.lock.json"

const lockFormat = 1

type lock struct {
	path      string
	contracts *syntax.Value
	changed   bool
}

func readLock(path string) (*lock, error) {
	l, err := parseLock(schema.OnDisk(path))
	if errors.Is(err, fs.ErrNotExist) {
		l, err = &lock{contracts: syntax.NewObject()}, nil
	}
	if err != nil {
		return nil, err
	}
	l.path = path
	return l, nil
}

func parseLock(source schema.Source) (*lock, error) {
	root, err := source.Open(source.Name)
	if err != nil {
		return nil, err
	}
	format, _ := root.Get("formatVersion").Float()
	switch {
	case format > lockFormat:
		return nil, fmt.Errorf("%s has format %v, and this plugfest reads format %d: upgrade plugfest",
			root.Span.Path(), format, lockFormat)
	case format != lockFormat || !root.Get("contracts").Is(syntax.Object):
		return nil, fmt.Errorf("%s is not a lock: it needs formatVersion and contracts", root.Span.Path())
	}
	return &lock{contracts: root.Get("contracts").Clone()}, nil
}

func lockedInGit(ctx context.Context, revision, path, name string, options schema.Options) (*schema.Document, error) {
	l, err := parseLock(schema.InGit(ctx, revision, path))
	if err != nil {
		return nil, fmt.Errorf("no baseline: %w", err)
	}
	if !l.contracts.Has(name) {
		return nil, fmt.Errorf("no baseline: %s does not hold this contract at %s", filepath.Base(path), revision)
	}
	return l.baseline(name, options)
}

// baseline returns the contract as it was recorded, or nil if it never was.
func (l *lock) baseline(name string, options schema.Options) (*schema.Document, error) {
	entry := l.contracts.Get(name)
	if entry == nil {
		return nil, nil
	}
	damaged := func(why error) error {
		return fmt.Errorf("%s:%d: the lock's entry is damaged: %w", entry.Span.Path(), entry.Span.Position().Line, why)
	}
	recorded, err := version.Parse(entry.Get("version").Str())
	if err != nil {
		return nil, damaged(err)
	}
	options.Version = &recorded
	return schema.Load(schema.Source{Name: entry.Get("schema").Str(), Open: func(file string) (*syntax.Value, error) {
		if content := entry.Get("files").Get(file); content != nil {
			return content, nil
		}
		return nil, damaged(fmt.Errorf("it lacks the file %q", file))
	}}, options)
}

// record makes doc the baseline of a contract, and reports whether that changes the lock.
func (l *lock) record(name, file string, doc *schema.Document) bool {
	files := syntax.NewObject()
	for _, path := range slices.Sorted(maps.Keys(doc.Files)) {
		files.Set(path, doc.Files[path])
	}
	entry := syntax.NewObject().SetString("version", doc.Version.String()).SetString("schema", file).Set("files", files)
	if entry.Equal(l.contracts.Get(name)) {
		return false
	}
	l.contracts.Set(name, entry)
	l.changed = true
	return true
}

func (l *lock) save() error {
	if !l.changed {
		return nil
	}
	slices.SortFunc(l.contracts.Members, func(a, b syntax.Member) int { return strings.Compare(a.Key, b.Key) })
	text := syntax.NewObject().Set("formatVersion", syntax.NewNumber(lockFormat)).Set("contracts", l.contracts).JSON()
	if len(text) > syntax.MaxFileSize {
		return fmt.Errorf("%s would be %w", syntax.DisplayPath(l.path), syntax.ErrTooLarge)
	}
	if _, err := schema.Parse(diag.NewFile(syntax.DisplayPath(l.path), text)); err != nil {
		return fmt.Errorf("the lock was not written, as it could not be read back: %w", err)
	}
	return gen.File{Path: l.path, Text: text}.Write()
}
