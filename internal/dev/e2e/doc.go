// Package e2e holds only tests: those that build plugins with the command line
// and load the result in the real clients.
package e2e
