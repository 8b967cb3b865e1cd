package output

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// digest is the hash of some content, shared by all files that have it.
type digest struct {
	of  *File
	sum string
	// source is how a streamed file looked when it was hashed.
	source fs.FileInfo
}

// digestAll gives each planned file its digest. Files that share a slice of data, or a file to stream, share one.
func digestAll(ctx context.Context, roots []*root) error {
	type identity struct {
		first  *byte
		length int
		from   string
	}
	var digests []*digest
	seen := map[identity]*digest{}
	for _, r := range roots {
		for _, f := range r.files {
			id := identity{length: len(f.Data)}
			if f.streamed() {
				id.from = f.From
			} else if id.length > 0 {
				id.first = &f.Data[0]
			}
			f.digest = seen[id]
			if f.digest == nil {
				f.digest = &digest{of: f.File}
				seen[id] = f.digest
				digests = append(digests, f.digest)
			}
		}
	}
	return each(ctx, len(digests), func(i int) error { return digests[i].compute() })
}

func (d *digest) compute() (err error) {
	if !d.of.streamed() {
		sum := sha256.Sum256(d.of.Data)
		d.sum = hex.EncodeToString(sum[:])
		return nil
	}
	d.source, err = statRegular(d.of.From)
	if err != nil {
		return err
	}
	d.sum, err = hashFile(d.of.From)
	return err
}

func statRegular(file string) (fs.FileInfo, error) {
	info, err := os.Stat(file)
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", file)
	}
	return info, err
}

func hashFile(file string) (string, error) {
	hash := sha256.New()
	err := copyFrom(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

func copyFrom(w io.Writer, file string) error {
	in, err := os.Open(file)
	if err != nil {
		return err
	}
	defer in.Close()
	_, err = io.Copy(w, in)
	return err
}

// checkUnchanged fails if a streamed source was saved after it was hashed: the
// record would then mistake our own copy for a hand edit.
func (d *digest) checkUnchanged() error {
	if d.source == nil {
		return nil
	}
	now, err := os.Stat(d.of.From)
	if err != nil {
		return err
	}
	if !os.SameFile(now, d.source) || now.Size() != d.source.Size() || !now.ModTime().Equal(d.source.ModTime()) {
		return fmt.Errorf("%s changed during the build; build again", d.of.From)
	}
	return nil
}
