package schema

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Source is where a schema, and the files that it refers to, are read from.
type Source struct {
	Name string // of the schema's file, without its folder
	// Open parses a file, given its slash-separated path from the schema's folder.
	Open func(name string) (*syntax.Value, error)
}

// Parse reads a schema file: YAML if its name says so, and otherwise JSON.
func Parse(file *diag.File) (*syntax.Value, error) {
	parse := syntax.ParseJSON
	if ext := path.Ext(file.Path); ext == ".yaml" || ext == ".yml" {
		parse = syntax.ParseYAML
	}
	value, err := parse(file)
	if err != nil {
		return nil, err
	}
	return value, nil // err has a concrete type, so its nil would not be a nil error
}

// OnDisk is the schema in a file.
func OnDisk(file string) Source {
	return Source{filepath.Base(file), func(name string) (*syntax.Value, error) {
		text, err := syntax.ReadFile(filepath.Join(filepath.Dir(file), filepath.FromSlash(name)))
		if err != nil {
			return nil, err
		}
		return Parse(text)
	}}
}

// Replaced is s with other content for the schema itself.
func (s Source) Replaced(content *diag.File) Source {
	return Source{s.Name, func(name string) (*syntax.Value, error) {
		if name == s.Name {
			return Parse(content)
		}
		return s.Open(name)
	}}
}

// InGit is the schema that a file held at a revision.
func InGit(ctx context.Context, revision, file string) Source {
	return Source{filepath.Base(file), func(name string) (*syntax.Value, error) {
		full := filepath.Join(filepath.Dir(file), filepath.FromSlash(name))
		label := revision + ":" + syntax.DisplayPath(full)
		text, err := gitBlob(ctx, revision, full)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", label, err)
		}
		return Parse(diag.NewFile(label, text))
	}}
}

// Locate reads a file's path or REVISION:PATH, either of them relative to dir.
func Locate(ctx context.Context, dir, spec string) Source {
	inDir := func(file string) string {
		if filepath.IsAbs(file) {
			return file
		}
		return filepath.Join(dir, file)
	}
	revision, file, found := strings.Cut(spec, ":")
	if _, err := os.Lstat(inDir(spec)); err == nil || !found || revision == "" || filepath.VolumeName(spec) != "" {
		return OnDisk(inDir(spec))
	}
	return InGit(ctx, revision, inDir(file))
}

// LocateOld is Locate for the older side of a comparison.
// It also takes a bare revision, which means the file of next at that revision.
func LocateOld(ctx context.Context, spec, next string) Source {
	if _, err := os.Lstat(spec); err != nil && !strings.Contains(spec, ":") {
		if exec.CommandContext(ctx, "git", "rev-parse", "--quiet", "--verify", "--end-of-options", spec+"^{commit}").Run() == nil {
			if _, file, inGit := strings.Cut(next, ":"); inGit && filepath.VolumeName(next) == "" {
				next = file
			}
			return InGit(ctx, spec, next)
		}
	}
	return Locate(ctx, ".", spec)
}

// nearestFolder returns the closest folder above a file that exists, and the file's path from there.
func nearestFolder(file string) (dir, rest string) {
	dir, rest = filepath.Dir(file), filepath.Base(file)
	for {
		_, err := os.Stat(dir)
		if !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			return dir, rest
		}
		dir, rest = filepath.Dir(dir), filepath.Base(dir)+"/"+rest
	}
}

func gitBlob(ctx context.Context, revision, file string) (string, error) {
	dir, rest := nearestFolder(file) // the file's own may be gone by now, and git must start in one that is there
	git := exec.CommandContext(ctx, "git", "cat-file", "blob", "--end-of-options", revision+":./"+rest)
	var complaint bytes.Buffer
	git.Dir, git.Stderr = dir, &complaint
	stdout, err := git.StdoutPipe()
	if err == nil {
		err = git.Start()
	}
	if err != nil {
		return "", err
	}
	data, readErr := io.ReadAll(io.LimitReader(stdout, syntax.MaxFileSize+1))
	stdout.Close()
	err = cmp.Or(git.Wait(), readErr)
	switch {
	case len(data) > syntax.MaxFileSize:
		return "", syntax.ErrTooLarge
	case err != nil:
		return "", fmt.Errorf("git: %s", cmp.Or(strings.TrimPrefix(strings.TrimSpace(complaint.String()), "fatal: "), err.Error()))
	default:
		return string(data), nil
	}
}
