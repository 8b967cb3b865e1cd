package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const internal = "github.com/plugfest/plugfest/internal/"

// module is what the go command knows of the packages in the binary, by import path.
type module map[string]listing

type listing struct {
	ImportPath, Dir, Export string
	GoFiles, Imports        []string
}

func listModule() (module, error) {
	list := exec.Command("go", "list", "-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles,Imports", internal+"cli")
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	m := module{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg listing
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		m[pkg.ImportPath] = pkg
	}
	return m, nil
}

type checked struct {
	types *types.Package
	info  *types.Info
}

// check type-checks one package from source, against the compiled form of its imports.
func (m module) check(path string) (checked, error) {
	if m[path].Dir == "" {
		return checked{}, fmt.Errorf("%s is not a package of the binary", path)
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range m[path].GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(m[path].Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return checked{}, err
		}
		files = append(files, file)
	}
	compiled := func(path string) (io.ReadCloser, error) { return os.Open(m[path].Export) }
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", compiled)}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{}}
	pkg, err := config.Check(path, positions, files, info)
	return checked{pkg, info}, err
}

// versionOf returns the constant that a report's Version is given wherever one
// is built, in its own package or else in cli. So the schema cannot claim another.
func (m module) versionOf(pkg checked, name string) (string, error) {
	qualified := pkg.types.Path() + "." + name
	versions := pkg.versionsGiven(qualified)
	if len(versions) == 0 {
		cli, err := m.check(internal + "cli")
		if err != nil {
			return "", err
		}
		versions = cli.versionsGiven(qualified)
	}
	if len(versions) != 1 {
		return "", fmt.Errorf("the literals of %s must set Version to one constant, and they give %q", name, versions)
	}
	return versions[0], nil
}

func (c checked) versionsGiven(qualified string) []string {
	var versions []string
	for expr, typed := range c.info.Types {
		literal, ok := expr.(*ast.CompositeLit)
		if !ok || typed.Type.String() != qualified {
			continue
		}
		for i, value := range literal.Elts {
			field := typed.Type.Underlying().(*types.Struct).Field(i).Name()
			if keyed, ok := value.(*ast.KeyValueExpr); ok {
				field, value = types.ExprString(keyed.Key), keyed.Value
			}
			if given := c.info.Types[value].Value; field == "Version" && given != nil {
				versions = append(versions, constant.StringVal(given))
			}
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}
