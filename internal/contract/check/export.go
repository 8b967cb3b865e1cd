package check

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/plugfest/plugfest/internal/contract/gen"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// exportedLabel starts the name of a schema that an exporter printed, and that its file does not hold yet.
const exportedLabel = "exported:"

// export runs the contract's exporter, if it has one, and returns the schema as it now is.
// An exporter prints the schema, or else writes the file itself.
func (c *checker) export(ctx context.Context) (schema.Source, error) {
	path := c.path(c.Schema)
	source := schema.OnDisk(path)
	if len(c.Export) == 0 {
		return source, nil
	}
	before, err := gen.ReadIfPresent(path)
	if err != nil {
		return source, err
	}
	stamp := modified(path)
	fresh, err := c.runExporter(ctx)
	switch {
	case err != nil:
		return source, fmt.Errorf("the exporter %q failed: %w", strings.Join(c.Export, " "), err)
	case !modified(path).Equal(stamp) || strings.TrimSpace(fresh) == "":
		fresh, err = gen.ReadIfPresent(path)
		if err != nil {
			return source, err
		}
	default:
		label := c.result.Schema
		if fresh != before {
			label = exportedLabel + label // its lines are not those of the file
		}
		source = source.Replaced(diag.NewFile(label, fresh))
	}
	c.drift(SchemaDrift, gen.File{Path: path, Text: fresh}, gen.Patch(path, before, fresh), "is not what the exporter makes")
	return source, nil
}

// modified returns when a file was last written, or the zero time if there is none.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func (c *checker) runExporter(ctx context.Context) (string, error) {
	words := c.Export
	if len(words) == 1 && runtime.GOOS == "windows" {
		words = []string{"cmd", "/c", words[0]}
	} else if len(words) == 1 {
		words = []string{"sh", "-c", words[0]}
	}
	var printed cappedBuffer
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir, command.Stdout, command.Stderr = c.run.Dir, &printed, c.run.Stderr
	command.WaitDelay = 5 * time.Second // for a child of its own that keeps the pipe open
	err := command.Run()
	if printed.overflowed {
		err = fmt.Errorf("its output is %w", syntax.ErrTooLarge)
	}
	return printed.data.String(), err
}

type cappedBuffer struct {
	data       bytes.Buffer
	overflowed bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > syntax.MaxFileSize {
		b.overflowed = true
		return 0, syntax.ErrTooLarge
	}
	return b.data.Write(p)
}
