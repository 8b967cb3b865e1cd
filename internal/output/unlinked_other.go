//go:build !linux

package output

// readWithoutLinks needs a call that only Linux has.
func readWithoutLinks([]byte, string) (found finding, ok bool) { return finding{}, false }
