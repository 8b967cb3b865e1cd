//go:build !linux

package tree

import (
	"os"

	"github.com/plugfest/plugfest/internal/syntax"
)

func readRegular(path string) (string, fileInfo, error) {
	file, err := syntax.ReadFile(path)
	if err != nil {
		return "", fileInfo{}, err
	}
	return file.Text, fileInfo{}, nil
}

func readFolder(path string) ([]dirEntry, error) {
	found, err := os.ReadDir(path)
	entries := make([]dirEntry, len(found))
	for i, entry := range found {
		entries[i] = dirEntry{entry.Name(), entry.Type()}
	}
	return entries, err
}
