//go:build js && wasm

// Command floor is the baseline for the start: a Go page that only links JSON, regexp and ZIP.
package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"regexp"
	"syscall/js"
)

func main() {
	js.Global().Set("use", js.FuncOf(func(_ js.Value, args []js.Value) any {
		var in struct{ Pattern, Text string }
		var archive bytes.Buffer
		if json.Unmarshal([]byte(args[0].String()), &in) != nil || zip.NewWriter(&archive).Close() != nil {
			return nil
		}
		_, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
		out, _ := json.Marshal(err == nil && regexp.MustCompile(in.Pattern).MatchString(in.Text))
		return string(out)
	}))
	js.Global().Call("started")
	select {}
}
