// Command exactclust finds the globally optimal clustering of a table of points,
// and proves it.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/exactclust/exactclust/internal/cli"
)

func main() {
	paceCollector(0)
	signal.Ignore(syscall.SIGPIPE) // a closed pipe must not end a search, or leave half a file
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
