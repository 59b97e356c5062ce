//go:build !js

package child

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja_nodejs/url"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"buttercup/js/inner/guest"
	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/platform/bridge"
)

// worker.js makes the engine look like the worker that runs the same jobs in a page.
//
//go:embed worker.js
var workerScript string

// deepestCalls is about what a browser allows.
const deepestCalls = 10_000

// job and outcome are what package sandbox sends to a page, and gets back.
type job struct {
	Code   string
	Module bool
	Arg    json.RawMessage
}

type outcome struct{ Returned *string }

// engine is goja with a line to the parent. All that code can reach of the host is in bindings.
type engine struct {
	ctx      context.Context
	vm       *goja.Runtime
	parent   bridge.Handler
	rejected []*goja.Promise // and not handled, so far
}

// worker is what worker.js hands to ready.
type worker struct {
	Start    func(module bool, arg string) (goja.Value, error)
	Tick     func() (wait float64, err error)
	Uncaught func(thrown goja.Value) (goja.Value, error)
	Returned func() (goja.Value, error)
}

func runScript(ctx context.Context, j job, parent bridge.Handler) (outcome, error) {
	e := &engine{ctx: ctx, vm: goja.New(), parent: parent}
	w, err := e.prepare()
	if err != nil {
		return outcome{}, err
	}
	program, fault := compile(j)
	if e.tell(sandbox.Note{Kind: "started"}); fault != nil {
		e.tell(*fault)
		return outcome{}, nil
	}
	if _, err = e.vm.RunProgram(program); err == nil {
		_, err = w.Start(j.Module, string(j.Arg))
	}
	for wait := 0.0; err == nil && wait >= 0; wait, err = w.Tick() {
		e.reportRejections(w)
		time.Sleep(time.Duration(wait * float64(time.Millisecond)))
	}
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok { // code cannot catch it
		e.tell(sandbox.Note{Kind: string(sandbox.Uncaught), Text: "RangeError: Maximum call stack size exceeded", Stack: overflow.String()})
		return outcome{}, nil
	}
	if err != nil {
		return outcome{}, err
	}
	e.reportRejections(w)
	value, err := w.Returned()
	if err != nil || goja.IsUndefined(value) {
		return outcome{}, err
	}
	return outcome{Returned: new(value.String())}, nil
}

func (e *engine) prepare() (w worker, err error) {
	vm := e.vm
	vm.SetFieldNameMapper(goja.UncapFieldNameMapper())
	vm.SetMaxCallStackSize(deepestCalls)
	vm.SetParserOptions(parser.WithDisableSourceMaps) // or eval could name a file of the host's
	vm.SetPromiseRejectionTracker(func(p *goja.Promise, op goja.PromiseRejectionOperation) {
		if op == goja.PromiseRejectionReject {
			e.rejected = append(e.rejected, p)
		} else if i := slices.Index(e.rejected, p); i >= 0 {
			e.rejected = slices.Delete(e.rejected, i, i+1)
		}
	})
	setUp, err := vm.RunScript("worker", "(function (Host) {"+guest.Console()+workerScript+"})")
	if err != nil {
		return w, err
	}
	call, _ := goja.AssertFunction(setUp) // it is written as one just above
	host := e.bindings()
	host["ready"] = func(steps worker) { w = steps }
	_, err = call(goja.Undefined(), vm.ToValue(host))
	return w, err
}

func (e *engine) bindings() map[string]any {
	urls := e.vm.NewObject()
	_ = urls.Set("exports", e.vm.NewObject()) // a new object takes any field
	url.Require(e.vm, urls)
	return map[string]any{
		"urls": urls.Get("exports"),
		"tell": e.tell,
		"ask": func(name, path string) (map[string]any, error) {
			in, _ := bridge.Pack(map[string]string{"path": path}) // one text
			out, err := e.parent(e.ctx, name, in)
			return map[string]any{"json": string(out.JSON), "bytes": e.vm.NewArrayBuffer(out.Blob())}, err
		},
		"encode":     func(text string) goja.ArrayBuffer { return e.vm.NewArrayBuffer([]byte(text)) },
		"decode":     func(data []byte) string { return strings.ToValidUTF8(string(data), "\uFFFD") },
		"toBase64":   base64.StdEncoding.EncodeToString,
		"fromBase64": base64.RawStdEncoding.DecodeString,
		"localise": func(n float64, locale string, least, most int) string {
			return message.NewPrinter(language.Make(locale)).Sprint(number.Decimal(n, number.MinFractionDigits(least), number.MaxFractionDigits(most)))
		},
		"randomise": func(data []byte) { _, _ = rand.Read(data) }, // it never fails
	}
}

// programCounter ends each frame of goja's stacks, and of no browser's.
var programCounter = regexp.MustCompile(`(:\d+)\(\d+\)`)

func (e *engine) tell(note sandbox.Note) {
	note.Stack = programCounter.ReplaceAllString(note.Stack, "$1")
	in, _ := bridge.Pack([]sandbox.Note{note}) // texts
	_, _ = e.parent(e.ctx, "notes", in)        // it fails only when the parent has gone, and this process is ending
}

func (e *engine) reportRejections(w worker) {
	rejected := e.rejected
	e.rejected = nil
	for _, p := range rejected {
		_, _ = w.Uncaught(p.Result()) // only code that has broken the console makes it fail
	}
}
