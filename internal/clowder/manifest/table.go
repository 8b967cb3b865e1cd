package manifest

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/syntax"
)

// The names of the built-in capability tables.
const (
	BaseTable  = "0.1.0"
	LaterTable = "later"
)

// ReadTable returns a built-in capability table, or the one in a file that maps each capability to its layer.
func ReadTable(name string) (clowder.Table, error) {
	switch name {
	case BaseTable:
		return clowder.Capabilities(), nil
	case LaterTable:
		return clowder.LaterCapabilities(), nil
	}
	root, err := Parse(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; the built-in tables are %s and %s", err, BaseTable, LaterTable)
	}
	if err != nil {
		return nil, err
	}
	if len(root.Fields()) == 0 {
		return nil, fmt.Errorf(`%s must map each capability to its layer, as in {"messaging.send": "L1"}`, root.Span.Path())
	}
	table := clowder.Table{}
	for _, m := range root.Members {
		capability, layer := clowder.Capability(m.Key), clowder.Layer(m.Value.Str())
		at := fmt.Sprintf("%s:%d", m.KeySpan.Path(), m.KeySpan.Position().Line)
		switch {
		case layer != clowder.L0 && layer != clowder.L1 && layer != clowder.L2:
			return nil, fmt.Errorf("%s: the layer of %q must be L0, L1 or L2", at, m.Key)
		case table[capability] != "":
			return nil, fmt.Errorf("%s: %q appears twice", at, m.Key)
		}
		table[capability] = layer
	}
	return table, nil
}

// Parse reads a file as YAML if its name says so, and otherwise as JSON.
func Parse(path string) (*syntax.Value, error) {
	file, err := syntax.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parser := syntax.ParseJSON
	if IsYAML(path) {
		parser = syntax.ParseYAML
	}
	root, bad := parser(file)
	if bad != nil {
		return nil, bad
	}
	if root == nil {
		return nil, fmt.Errorf("%s is empty", file.Path)
	}
	return root, nil
}
