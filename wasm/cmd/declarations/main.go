// Command declarations writes the page's TypeScript declarations from the Go types of package protocol.
// `make declarations` runs it in the repository's root.
package main

import (
	"fmt"
	"os"
)

const output = "js/protocol.d.ts"

func main() {
	text, err := generate(os.DirFS("."))
	if err == nil {
		err = os.WriteFile(output, []byte(text), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
