// Package clowder is the vocabulary of Clowder's plugin contract 0.1.0, in the
// shapes of its beta.11 wire: capabilities, messages, requests and refusals.
//
// It holds no state and links no database, so a plugin can import it alone.
// The rules that need a store are in the package host.
package clowder
