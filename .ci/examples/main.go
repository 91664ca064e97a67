// Command examples runs the fenced examples of Markdown pages against a real server:
//
//	go run ./.ci/examples README.md docs/*.md
//
// docs/contributing.md says how to write an example.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"time"
)

const pageTimeout = 3 * time.Minute

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage, from the checkout's root: go run ./.ci/examples PAGE.md...")
	}
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(pages []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	root, err := os.MkdirTemp("", "examples")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)

	box, err := newSandbox(ctx, root)
	if err != nil {
		return err
	}
	stopServer, err := box.serve(ctx, "segmentd", box.addr)
	if err != nil {
		return err
	}
	defer stopServer()

	var failures []error
	for _, page := range pages {
		start, verdict := time.Now(), "ok  "
		if err := box.checkPage(ctx, page); err != nil {
			failures, verdict = append(failures, err), "FAIL"
		}
		fmt.Printf("%s\t%s\t%.1fs\n", verdict, page, time.Since(start).Seconds())
	}
	return errors.Join(failures...)
}
