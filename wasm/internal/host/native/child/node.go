//go:build !js

package child

import (
	"bytes"
	"compress/gzip"
	"context"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"buttercup/wasm/internal/platform/bridge"
)

// node-engine.js makes the interpreter the Engine of js/inner/node.
//
//go:embed node-engine.js
var nodeEngineScript string

// asset unpacks one of the scripts that the single file holds: see scripts/fold.mjs.
func asset(page, name string) (string, error) {
	_, rest, found := strings.Cut(page, `<template id="asset-`+name+`">`)
	if !found {
		return "", fmt.Errorf("this program was built without %s. Build it with make cli", name)
	}
	pieces, _, _ := strings.Cut(rest, "</template>")
	packed := strings.ReplaceAll(pieces, "<br>", "")
	reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(reader)
	return string(text), err
}

// nodeProcess is the runtime on an engine. Everything that calls into the script is a task.
type nodeProcess struct {
	*engine
	tasks chan func() error
}

// nodeSteps is what node-engine.js hands to ready.
type nodeSteps struct {
	Thrown   func(thrown goja.Value) (goja.Value, error)
	Rejected func(reason, promise goja.Value) (goja.Value, error)
}

// runNode runs one process until the parent ends it.
func runNode(ctx context.Context, page string, assets []string, parent bridge.Handler) error {
	p := nodeProcess{&engine{ctx: ctx, vm: goja.New(), parent: parent}, make(chan func() error)}
	steps, err := p.load(page, assets)
	for err == nil {
		for len(p.rejected) > 0 {
			first := p.rejected[0]
			p.rejected = p.rejected[1:]
			_, _ = steps.Rejected(first.Result(), p.vm.ToValue(first)) // the runtime catches what a listener throws
		}
		err = (<-p.tasks)()
		if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok { // code cannot catch it
			_, err = steps.Thrown(p.vm.ToValue("RangeError: Maximum call stack size exceeded\n" + overflow.String()))
		}
	}
	return err
}

func (p nodeProcess) load(page string, assets []string) (steps nodeSteps, err error) {
	if _, err := p.prepare(); err != nil {
		return steps, err
	}
	var script bytes.Buffer
	for _, name := range slices.Concat([]string{"node-libraries", "node"}, assets) {
		text, err := asset(page, name)
		if err != nil {
			return steps, err
		}
		fmt.Fprintln(&script, text)
	}
	setUp, err := p.evaluate(fmt.Sprintf("(function (go) {%s\n%s\nstartInterpreter(go, runNode)})", nodeEngineScript, &script), "node:internal")
	if err != nil {
		return steps, err
	}
	call, _ := goja.AssertFunction(setUp) // it is written as one just above
	_, err = call(goja.Undefined(), p.vm.ToValue(map[string]any{
		"ready": func(given nodeSteps) { steps = given }, "evaluate": p.evaluate, "ask": p.ask, "later": p.later,
		"tell": func(note string) {
			_, _ = p.parent(p.ctx, "notes", bridge.Payload{JSON: []byte("[" + note + "]")}) // it fails only as this process is ended
		},
	}))
	return steps, err
}

// evaluate leaves the lowering of syntax, which is slow, to the scripts that need it.
func (p nodeProcess) evaluate(code, name string) (goja.Value, error) {
	program, err := compileAsItIs(name, code)
	if err != nil {
		if program, err = compileLowered(name, code); err != nil {
			return nil, err
		}
	}
	return p.vm.RunProgram(program)
}

func (p nodeProcess) ask(name, args string, done func(json string, blobs []goja.ArrayBuffer, failure string) (goja.Value, error)) {
	go func() {
		out, failure := p.parent(p.ctx, name, bridge.Payload{JSON: []byte(args)})
		p.tasks <- func() (err error) {
			blobs := []goja.ArrayBuffer{}
			for _, blob := range out.Blobs {
				blobs = append(blobs, p.vm.NewArrayBuffer(blob))
			}
			if failure != nil {
				_, err = done("", blobs, failure.Error())
			} else {
				_, err = done(string(out.JSON), blobs, "")
			}
			return err
		}
	}()
}

func (p nodeProcess) later(ms float64, fn func() (goja.Value, error)) {
	time.AfterFunc(time.Duration(ms*float64(time.Millisecond)), func() {
		p.tasks <- func() error { _, err := fn(); return err }
	})
}
