package cli

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/contract/decode"
	"github.com/plugfest/plugfest/internal/syntax"
)

func (a *app) contractDecodeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "decode SCHEMA [FILE] --type TYPE",
		Short: "Check a stream of NDJSON messages against a contract",
		Long: `Check each line of FILE, or of standard input, as a consumer of the contract would.
With --strict, check it as a producer must write it, with no unknown fields.`,
		Example: "  plugfest contract decode wire.schema.json events.ndjson --type Event\n" +
			"  ./runner | plugfest contract decode wire.schema.json --type Event --strict",
		Args: cobra.RangeArgs(1, 2),
	}
	format, schemaOptions, flags := formatFlag(command), schemaFlags(command, "version"), command.Flags()
	var options decode.Options
	flags.StringVar(&options.Type, "type", "", "the `definition` that each line holds (default the root schema)")
	flags.BoolVar(&options.Strict, "strict", false, "check as a producer: unknown and repeated fields are faults")
	flags.BoolVar(&options.Lenient, "lenient", false, "the contract keeps unknown fields, so only a closed object refuses them")
	command.RunE = func(c *cobra.Command, args []string) error {
		doc, err := loadSchema(c, args[0], *schemaOptions)
		if err != nil {
			return err
		}
		decoder, err := decode.New(doc, options)
		if errors.Is(err, decode.ErrNoSuchType) {
			return usageError{err}
		}
		if err != nil {
			return err
		}
		input, name := a.stdin, "stdin"
		if len(args) == 2 && args[1] != "-" {
			file, err := openRegular(args[1])
			if err != nil {
				return err
			}
			defer file.Close()
			input, name = file, syntax.DisplayPath(args[1])
		}
		var totals decode.Totals
		input = flushingReader{input, a.stdout}
		if *format == formatJSON {
			totals, err = decoder.WriteJSON(a.stdout, input)
		} else {
			totals, err = decoder.WriteText(a.stdout, input, name)
		}
		return orFindings(err, totals.Rejected > 0)
	}
	return command
}

// openRegular opens a file to be streamed. A pipe or a device is never opened; it can come as standard input.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: syntax.ErrNotRegular}
	}
	return os.Open(path)
}

// A flushingReader shows what has been found so far before it waits for more input.
type flushingReader struct {
	input  io.Reader
	output *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.output.Flush(); err != nil {
		return 0, err
	}
	return r.input.Read(p)
}
