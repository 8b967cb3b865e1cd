package output

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ChecksumFile lists the archives beside it, in the format of sha256sum.
const ChecksumFile = "SHA256SUMS"

// Archive is one file that Pack writes. A Name that ends in ".zip" makes a zip
// file, and any other a gzipped tar file.
type Archive struct {
	Name  string
	Files []File

	// Pack fills these in.
	SHA256 string
	Size   int64
}

// Pack applies dest with the archives and their checksums as its files. An
// archive depends only on its files' paths, content and executable bits.
func Pack(ctx context.Context, dest Plan, archives []Archive, opts Options) (*Result, error) {
	scratch, err := os.MkdirTemp("", "plugfest-pack-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	dest.Files = make([]File, len(archives))
	err = each(ctx, len(archives), func(i int) error {
		file := filepath.Join(scratch, strconv.Itoa(i))
		err := archives[i].save(file)
		dest.Files[i] = File{Path: archives[i].Name, From: file, Size: archives[i].Size}
		return err
	})
	if err != nil {
		return nil, err
	}
	var sums []byte
	byName := func(a, b Archive) int { return cmp.Compare(a.Name, b.Name) }
	for _, a := range slices.SortedFunc(slices.Values(archives), byName) {
		sums = fmt.Appendf(sums, "%s  %s\n", a.SHA256, a.Name)
	}
	dest.Files = append(dest.Files, File{Path: ChecksumFile, Data: sums})
	return Apply(ctx, []Plan{dest}, opts)
}

func (a *Archive) save(file string) error {
	out, err := os.Create(file)
	if err != nil {
		return err
	}
	write := writeTarGz
	if strings.HasSuffix(a.Name, ".zip") {
		write = writeZip
	}
	buffered := bufio.NewWriter(out)
	files := slices.SortedFunc(slices.Values(a.Files), func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	if i := slices.IndexFunc(files, func(f File) bool { return !fs.ValidPath(f.Path) }); i >= 0 {
		err = fmt.Errorf("%q is not a plain path", files[i].Path)
	} else {
		err = write(buffered, files)
	}
	if err := errors.Join(err, buffered.Flush(), out.Close()); err != nil {
		return fmt.Errorf("pack %s: %w", a.Name, err)
	}
	d := digest{of: &File{From: file}}
	if err := d.compute(); err != nil {
		return err
	}
	a.SHA256, a.Size = d.sum, d.source.Size()
	return nil
}

// archiveTime is the earliest date that a zip file can hold.
func archiveTime() time.Time { return time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC) }

func (f *File) archiveMode() fs.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

func (f *File) writeTo(w io.Writer) error {
	if !f.streamed() {
		_, err := w.Write(f.Data)
		return err
	}
	if _, err := statRegular(f.From); err != nil {
		return err
	}
	return copyFrom(w, f.From)
}

func writeTarGz(w io.Writer, files []File) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{
			Typeflag: tar.TypeReg, Name: f.Path, Size: f.size(), Mode: int64(f.archiveMode()), ModTime: archiveTime(),
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if err := f.writeTo(archive); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, files []File) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.Path, Method: zip.Deflate, Modified: archiveTime()}
		header.SetMode(f.archiveMode())
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if err := f.writeTo(entry); err != nil {
			return err
		}
	}
	return archive.Close()
}
