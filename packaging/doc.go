// Package packaging holds the npm package, the GitHub Action's script and the
// release helpers. Its only Go code is their tests.
package packaging
