package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/exactclust/exactclust/internal/atomicfile"
)

// checkDestinations refuses, before any work is done, outputs that cannot be
// written or that would replace an input or each other. Empty paths are skipped.
func checkDestinations(cmd *cobra.Command, inputs []string, outputs ...string) error {
	for i, path := range outputs {
		if path == "" {
			continue
		}
		if slices.ContainsFunc(outputs[:i], func(other string) bool { return sameFile(path, other) }) {
			return usageErrorf("two outputs would both be written to %s", path)
		}
		if path == "-" {
			continue
		}
		if slices.ContainsFunc(inputs, func(input string) bool { return isInput(cmd, input, path) }) {
			return fmt.Errorf("%s is an input, and will not be overwritten: choose another name", path)
		}
		if err := atomicfile.Check(path); err != nil {
			return err
		}
	}
	return nil
}

func isInput(cmd *cobra.Command, input, output string) bool {
	if file, ok := cmd.InOrStdin().(*os.File); ok && input == "-" {
		in, _ := file.Stat()
		out, _ := os.Stat(output)
		return os.SameFile(in, out) && in.Mode().IsRegular()
	}
	return sameFile(input, output)
}

// sameFile reports whether writing to one path would replace the other.
func sameFile(a, b string) bool {
	if infoA, err := os.Stat(a); err == nil {
		infoB, _ := os.Stat(b)
		return os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	folderA, _ := os.Stat(filepath.Dir(a))
	folderB, _ := os.Stat(filepath.Dir(b))
	return os.SameFile(folderA, folderB) && filepath.Base(a) == filepath.Base(b)
}

// writeTo writes a file atomically, or standard output if the path is empty or
// "-". The writer is buffered. Ctrl-C abandons the file, and leaves nothing behind.
func writeTo(cmd *cobra.Command, path string, fill func(io.Writer) error) error {
	if isStandardOutput(path) {
		return writeWhole(cmd, path, fill)
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	return writeWhole(cmd, path, func(w io.Writer) error { return fill(stoppable{ctx, w}) })
}

// writeWhole is writeTo for the results of a search, which Ctrl-C must not lose.
func writeWhole(cmd *cobra.Command, path string, fill func(io.Writer) error) error {
	if !isStandardOutput(path) {
		return atomicfile.Write(path, fill)
	}
	return atomicfile.Buffer(cmd.OutOrStdout(), fill)
}

func isStandardOutput(path string) bool { return path == "" || path == "-" }

// A stoppable is a writer that fails once its context has ended.
type stoppable struct {
	ctx context.Context
	io.Writer
}

func (s stoppable) Write(b []byte) (int, error) {
	if s.ctx.Err() != nil {
		return 0, errors.New("interrupted")
	}
	return s.Writer.Write(b)
}
