// Command exactclust finds the globally optimal clustering of a table of points,
// and proves it.
package main

import (
	"context"
	"os"

	"github.com/exactclust/exactclust/internal/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
