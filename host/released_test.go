package host

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// testdata/released-api.txt is the exported API of the first release, 80c887f. Never shorten it.
func TestReleasedAPIIsKept(t *testing.T) {
	released, err := os.ReadFile("testdata/released-api.txt")
	if err != nil {
		t.Fatal(err)
	}
	api := slices.Concat(exportedAPI(t, "."), exportedAPI(t, "./clowder"))
	for line := range strings.Lines(string(released)) {
		if !slices.Contains(api, strings.TrimSpace(line)) {
			t.Errorf("gone or changed: %s", line)
		}
	}
}

// exportedAPI has a line for each exported name of a package, and for each field and method of its types.
func exportedAPI(t *testing.T, dir string) (lines []string) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.ImportPath}}\t{{.Export}}", dir).Output()
	if err != nil {
		t.Fatal(err)
	}
	path, export, _ := strings.Cut(strings.TrimSpace(string(listed)), "\t")
	open := func(string) (io.ReadCloser, error) { return os.Open(export) }
	pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		if _, isType := object.(*types.TypeName); isType {
			lines = append(lines, typeAPI(object)...)
		} else {
			lines = append(lines, types.ObjectString(object, (*types.Package).Name))
		}
	}
	return lines
}

func typeAPI(object types.Object) (lines []string) {
	name := object.Pkg().Name() + "." + object.Name()
	add := func(member types.Object) {
		if member.Exported() {
			lines = append(lines, name+"."+member.Name()+" "+types.TypeString(member.Type(), (*types.Package).Name))
		}
	}
	if fields, isStruct := object.Type().Underlying().(*types.Struct); isStruct {
		lines = append(lines, "type "+name+" struct")
		for field := range fields.Fields() {
			add(field)
		}
	} else {
		lines = append(lines, types.ObjectString(object, (*types.Package).Name))
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		add(method.Obj())
	}
	return lines
}
