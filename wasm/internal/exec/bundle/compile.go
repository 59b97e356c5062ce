package bundle

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/toolchain"
)

// drivers call a project's compilers. They run in the sandbox, as the compilers do.
//
//go:embed compilers/*.js
var drivers embed.FS

func driverText(name string) string {
	data, _ := drivers.ReadFile("compilers/" + name)
	return string(data)
}

// Sandbox calls a linked module's default export with arg, away from the workspace and the network, and gives the text that it returns.
type Sandbox func(module, arg []byte) ([]byte, error)

// compiler is a driver with the modules that it needs. It reads nothing but its input, so what it makes can be kept.
type compiler struct {
	driver string
	// tools gives a specifier for each name that the driver knows: a package's, or a workspace path from "/".
	tools map[string]string
}

// compiled is a compiler's answer for one input.
type compiled struct {
	Code string
	Map  map[string]any
	// Language is "ts", "tsx" or "jsx" if Code is not yet JavaScript.
	Language string
	// Styles are a component's sheets. Code imports each as "?style=" and its index.
	Styles []struct {
		Code     string
		IsModule bool
	}
	Config *viteConfig
	Fault  *toolchain.Problem
}

// located is an error that knows its place.
type located struct{ toolchain.Problem }

func (e located) Error() string { return e.String() }

// compile gives what c makes of input, from the cache if it can. A fault that names no file is laid at file.
func (l *linker) compile(c compiler, file string, input any) (out compiled, err error) {
	identity, err := l.identify(c)
	if err != nil {
		return out, err
	}
	arg, err := json.Marshal(input)
	if err != nil {
		return out, err
	}
	data, err := l.source.Cached(fmt.Sprintf("compiled %x", sha256.Sum256(append([]byte(identity), arg...))), func() ([]byte, error) {
		q, _ := l.queues.LoadOrStore(identity, &queue{link: sync.OnceValues(func() ([]byte, error) { return l.linkCompiler(c) })})
		return q.(*queue).run(l.sandbox, arg)
	})
	if err == nil {
		err = json.Unmarshal(data, &out)
	}
	if fault, ok := errors.AsType[located](err); ok && fault.File != "" {
		return out, fault
	}
	if err != nil {
		out.Fault = &toolchain.Problem{Text: "its compiler could not run: " + strings.TrimPrefix(err.Error(), ": ")}
	}
	if out.Fault != nil {
		out.Fault.File = cmp.Or(out.Fault.File, file)
		return out, located{l.withSource(*out.Fault)}
	}
	return out, nil
}

func (l *linker) withSource(p toolchain.Problem) toolchain.Problem {
	if !isSource(p.File) {
		return p // the name is a compiler's word, and must not show it a secrets file
	}
	text, _ := l.readText(p.File)
	if lines := strings.Split(text, "\n"); 0 < p.Line && p.Line <= len(lines) && len(lines[p.Line-1]) <= 160 {
		p.Source = strings.TrimSpace(lines[p.Line-1])
	}
	return p
}

// identify gives all that a compiler's answers depend on, besides their input.
func (l *linker) identify(c compiler) (string, error) {
	parts := []any{unitFormat, driverText(c.driver), c.tools, l.project.Folder}
	for _, name := range slices.Sorted(maps.Keys(c.tools)) {
		ref, isPackage := packages.ParseBare(c.tools[name])
		if isPackage {
			pkg, err := l.choose(ref.Name, ref.Range)
			if err != nil {
				return "", err
			}
			parts = append(parts, pkg.ID())
			continue
		}
		file := c.tools[name][1:]
		text, err := l.readText(file)
		if err != nil {
			return "", err
		}
		parts = append(parts, l.gather(file, text, scriptImports), l.project.Dependencies, l.project.DevDependencies)
	}
	data, err := json.Marshal(parts)
	return fmt.Sprintf("%x", sha256.Sum256(data)), err
}

// linkCompiler makes one module of a driver and its tools.
func (l *linker) linkCompiler(c compiler) ([]byte, error) {
	var code, table strings.Builder
	for i, name := range slices.Sorted(maps.Keys(c.tools)) {
		fmt.Fprintf(&code, "import * as tool%d from %s;\n", i, quote(c.tools[name]))
		fmt.Fprintf(&table, "%s: tool%d, ", quote(name), i)
	}
	fmt.Fprintf(&code, "import serve from '%[1]s:serve.js'; import compile from '%[1]s:%s'; export default serve(compile, {%s})",
		inDrivers, c.driver, table.String())

	own := &linker{files: l.files, source: l.source, project: l.project, driver: c.driver, chosen: map[string]choice{}}
	app := own.linkApp(own.addInline(code.String(), toolchain.Place{Line: 1, Column: 1}, ".js"))
	units := own.linkPackages(app.wants)
	if i := slices.IndexFunc(own.out.Problems, func(p toolchain.Problem) bool { return !p.Warning }); i >= 0 {
		return nil, located{own.out.Problems[i]}
	}
	module := fmt.Appendf(nil, "%sglobalThis.__dirname = %s;\n%s", runtime, quote(l.projectPath()), driverText("node.js"))
	for _, unit := range units {
		module = append(module, unit.script()...)
	}
	return append(module, app.js...), nil
}

// gatherFor is how long a run waits for the other files that esbuild is about to ask for.
const gatherFor = 5 * time.Millisecond

// queue sends a compiler all the inputs that are waiting in one run, since starting it takes longer than compiling.
type queue struct {
	link    func() ([]byte, error)
	running sync.Mutex
	mu      sync.Mutex
	waiting []*queued
}

type queued struct {
	input, output json.RawMessage
	err           error
}

func (q *queue) run(sandbox Sandbox, input []byte) ([]byte, error) {
	own := &queued{input: input}
	q.mu.Lock()
	q.waiting = append(q.waiting, own)
	q.mu.Unlock()

	q.running.Lock()
	defer q.running.Unlock()
	if own.output != nil || own.err != nil {
		return own.output, own.err
	}
	module, err := q.link()
	time.Sleep(gatherFor)
	q.mu.Lock()
	batch := q.waiting
	q.waiting = nil
	q.mu.Unlock()
	if err == nil {
		err = runBatch(sandbox, module, batch)
	}
	for _, item := range batch {
		item.err = err
	}
	return own.output, own.err
}

func runBatch(sandbox Sandbox, module []byte, batch []*queued) error {
	var inputs, outputs []json.RawMessage
	for _, item := range batch {
		inputs = append(inputs, item.input)
	}
	arg, err := json.Marshal(inputs)
	if err != nil {
		return err
	}
	answer, err := sandbox(module, arg)
	if err != nil {
		return err
	}
	if json.Unmarshal(answer, &outputs) != nil || len(outputs) != len(batch) {
		return errors.New("it did not answer for every file")
	}
	for i, item := range batch {
		item.output = outputs[i]
	}
	return nil
}
