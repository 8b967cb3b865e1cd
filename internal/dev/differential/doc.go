// Package differential holds the targets' readers against the real clients, on
// generated skills, commands and agents. It has only tests.
//
//	.ci/run go test ./internal/dev/differential                      a quick slice
//	.ci/run go test ./internal/dev/differential -cases 2000 -seed 7  more, or others
package differential
