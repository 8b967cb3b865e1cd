// Command reportschema prints the JSON Schema of one of plugfest's own reports,
// derived from its Go struct. It is the exporter in the repository's
// plugfest.yaml, and no part of the binary. It reads source and does not
// reflect, so a report's type need not be exported or registered.
//
//	go run ./internal/contract/reportschema contract/diff.Report
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

func main() {
	schema, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "reportschema:", err)
		os.Exit(1)
	}
	fmt.Fprint(os.Stdout, schema)
}

func run(args []string) (string, error) {
	if len(args) != 1 || !strings.Contains(args[0], ".") {
		return "", errors.New("usage: reportschema PACKAGE.TYPE, with the package's path from internal/")
	}
	path, name, _ := strings.Cut(args[0], ".")
	m, err := listModule()
	if err != nil {
		return "", err
	}
	pkg, err := m.check(internal + path)
	if err != nil {
		return "", err
	}
	report := pkg.types.Scope().Lookup(name)
	if report == nil {
		return "", fmt.Errorf("%s declares no %s", path, name)
	}
	version, err := m.versionOf(pkg, name)
	if err != nil {
		return "", err
	}
	body, err := schemaOf(report.Type(), 0)
	if err != nil {
		return "", fmt.Errorf("%s: %w", args[0], err)
	}
	head := syntax.NewObject().SetString("$schema", "https://json-schema.org/draft/2020-12/schema").SetString("version", version)
	return syntax.Merge(head, body).JSON(), nil
}
