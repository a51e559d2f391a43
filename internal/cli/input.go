package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/exactclust/exactclust/internal/table"
)

// inputFlags say how to read a table. Every command that takes a FILE has them.
type inputFlags struct {
	options table.Options
	quiet   bool
}

func (f *inputFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&f.quiet, "quiet", "q", false, "print neither what was read nor the log")
}

// read reads a file, or standard input for "-", and says what it read.
func (f *inputFlags) read(cmd *cobra.Command, path string) (*table.Table, error) {
	name, r := "standard input", cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		name, r = path, file
	}
	t, err := table.Read(name, r, f.options)
	if err != nil {
		return nil, err
	}
	for _, line := range t.Report {
		f.say(cmd, line)
	}
	return t, nil
}

// say prints a line to standard error, unless --quiet was given.
func (f *inputFlags) say(cmd *cobra.Command, line string) {
	if !f.quiet {
		fmt.Fprintln(cmd.ErrOrStderr(), line)
	}
}
