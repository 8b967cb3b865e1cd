package pluginpack

import (
	"fmt"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/plugfest/plugfest/internal/diag"
)

// oldestNode is the first version with the module hooks that node/evaluate.mjs needs.
const oldestNode = "20.6"

// toJavaScript compiles one TypeScript file. Its imports stay as they are, except for those that only name types.
func toJavaScript(file *diag.File) (string, error) {
	result := esbuild.Transform(strings.TrimPrefix(file.Text, diag.BOM), esbuild.TransformOptions{
		Loader:  esbuild.LoaderTS,
		Engines: []esbuild.Engine{{Name: esbuild.EngineNode, Version: oldestNode}},
	})
	if len(result.Errors) == 0 {
		return string(result.Code), nil
	}
	first := result.Errors[0]
	if first.Location == nil {
		return "", fmt.Errorf("%s: %s", file.Path, first.Text)
	}
	return "", fmt.Errorf("%s:%d: %s", file.Path, first.Location.Line, first.Text)
}
