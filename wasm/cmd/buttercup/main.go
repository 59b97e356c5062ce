//go:build !js

// Command buttercup is ButterCup in a terminal: the app, wired to folders, net/http and child processes.
package main

import (
	_ "embed"
	"os"

	"buttercup/wasm/internal/host/native/child"
	"buttercup/wasm/internal/host/native/cli"
)

// page is the single file, which `make cli` lays over page.html.
//
//go:embed page.html
var page string

func main() {
	child.Main(page)
	os.Exit(cli.Main(page))
}
