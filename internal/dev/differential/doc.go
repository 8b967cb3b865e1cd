// Package differential holds the targets' readers against the real clients, on
// generated skills, commands and agents. It has only tests.
//
//	go test ./internal/dev/differential                      a quick slice
//	go test ./internal/dev/differential -cases 2000 -seed 7  more, or others
package differential
