package cli

import (
	"bufio"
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
// "-". The writer is buffered.
func writeTo(cmd *cobra.Command, path string, fill func(io.Writer) error) error {
	if path != "" && path != "-" {
		return atomicfile.Write(path, fill)
	}
	w := bufio.NewWriterSize(cmd.OutOrStdout(), 1<<16)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}
