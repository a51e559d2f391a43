package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/exactclust/exactclust/internal/atomicfile"
)

// checkDestinations refuses, before any work is done, outputs that cannot be
// written or that would replace an input or each other. Empty paths are skipped.
func checkDestinations(cmd *cobra.Command, inputs []string, outputs ...string) error {
	var protected []fs.FileInfo
	for _, path := range inputs {
		info, _ := os.Stat(path)
		if path == "-" {
			info = statStream(cmd.InOrStdin())
		}
		protected = append(protected, info)
	}
	taken := map[string]bool{}
	for _, path := range outputs {
		info, _ := os.Stat(path)
		isSame := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
		if path == "" || info != nil && !info.Mode().IsRegular() && !info.IsDir() { // a device or a pipe holds nothing to lose
			continue
		}
		place := canonical(path)
		switch {
		case taken[place], isSame(statStream(cmd.OutOrStdout())):
			return usageErrorf("two outputs would both be written to %s", path)
		case slices.ContainsFunc(protected, isSame):
			return fmt.Errorf("%s is an input, and will not be overwritten: choose another name", path)
		case path != "-":
			if err := atomicfile.Check(path); err != nil {
				return err
			}
		}
		taken[place] = true
	}
	return nil
}

// statStream describes the file behind a standard stream, if there is one.
func statStream(stream any) fs.FileInfo {
	file, _ := stream.(*os.File)
	info, _ := file.Stat()
	return info
}

// canonical gives one spelling to all the paths of a file, which need not exist yet.
func canonical(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
	return filepath.Join(cmp.Or(folder, filepath.Dir(path)), filepath.Base(path))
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
