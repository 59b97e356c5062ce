package bundle_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/exec/toolchain/handler"
	"buttercup/wasm/internal/platform/download/downloadtest"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

const cdn = "https://cdn.test/npm"

type files = map[string]string

// fixture is a CDN and a cache, behind the real client and handler.
type fixture struct {
	*downloadtest.Web
	t      *testing.T
	client toolchain.Client
	// compiled counts the runs of compilers.
	compiled int
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	web := &downloadtest.Web{Files: files{}}
	w := &fixture{web, t, toolchain.Client{Transport: handler.Local{}, Downloads: web.Client(), Cache: store.Memory(), CDN: cdn}, 0}
	w.client.Compile = w.compile
	return w
}

// compile has Node.js stand in for the sandbox.
func (w *fixture) compile(ctx context.Context, module string, arg []byte) (string, error) {
	w.compiled++
	const call = `const { stdout } = process; globalThis.self = globalThis;
		const [code, arg] = JSON.parse(require("fs").readFileSync(0, "utf8"));
		import("data:text/javascript;base64," + Buffer.from(code).toString("base64")).then(async (m) => stdout.write(await m.default(arg)))`
	input, err := json.Marshal([]any{module, json.RawMessage(arg)})
	if err != nil {
		return "", err
	}
	node := exec.CommandContext(ctx, "node", "-e", call)
	node.Stdin = bytes.NewReader(input)
	output, err := node.Output()
	return string(output), err
}

// publish adds name@version, with more fields for its package.json. The last to be published is the latest.
func (w *fixture) publish(name, version, fields string, contents files) {
	manifest := fmt.Sprintf(`{%s "version": %q}`, fields, version)
	w.Files[cdn+"/"+name+"/package.json"] = manifest
	w.Files[cdn+"/"+name+"@"+version+"/package.json"] = manifest
	for file, text := range contents {
		w.Files[cdn+"/"+name+"@"+version+"/"+file] = text
	}
}

// link links index.html if there is one, or else main.js or main.ts(x).
func (w *fixture) link(workspace files) *toolchain.Linked {
	w.t.Helper()
	link, entry := w.client.LinkModule, ""
	for name := range workspace {
		if strings.HasSuffix(name, "index.html") {
			link, entry = w.client.LinkPage, name
			break
		}
		if strings.HasPrefix(name, "main.") {
			entry = name
		}
	}
	linked, err := link(w.t.Context(), vfs.Memory(workspace), entry)
	require.NoError(w.t, err)
	return linked
}

func problems(linked *toolchain.Linked) (texts []string) {
	for _, p := range linked.Problems {
		p.Source = ""
		texts = append(texts, p.String())
	}
	return texts
}

// run links a workspace that has no problems, and gives what its code prints.
func (w *fixture) run(workspace files) string {
	w.t.Helper()
	linked := w.link(workspace)
	require.Empty(w.t, problems(linked))
	return execute(w.t, linked)
}

// player runs a module, or a page's scripts in a browser's order.
const player = `
	const [code, ...libraries] = JSON.parse(require("fs").readFileSync(0, "utf8"));
	for (const library of libraries) require("vm").runInThisContext(library);
	const tags = [...code.matchAll(/<script([^>]*)src="(data:[^,]*,([^"]*))"/g)];
	(async () => {
		if (!code.startsWith("<!doctype")) return import("data:text/javascript;base64," + Buffer.from(code).toString("base64"));
		for (const [, attributes, , base64] of tags) {
			if (!/module/i.test(attributes)) require("vm").runInThisContext(Buffer.from(base64, "base64").toString());
		}
		for (const [, attributes, url] of tags) if (/module/i.test(attributes)) await import(url.replace(";charset=utf-8", ""));
	})().catch((error) => console.log(error.stack));`

func execute(t *testing.T, linked *toolchain.Linked) string {
	t.Helper()
	texts := []string{string(linked.Code)}
	for _, library := range linked.Libraries {
		texts = append(texts, string(library))
	}
	input, err := json.Marshal(texts)
	require.NoError(t, err)
	node := exec.CommandContext(t.Context(), "node", "-e", player)
	node.Stdin = bytes.NewReader(input)
	output, err := node.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return rewrite(linked, strings.TrimSpace(string(output)))
}

var position = regexp.MustCompile(`((?:linked|about):[^\s:()]+):(\d+):(\d+)`)

// rewrite puts workspace places for the "url:line:column" positions in a text, such as a stack trace.
func rewrite(l *toolchain.Linked, text string) string {
	locate := l.Locator()
	return position.ReplaceAllStringFunc(text, func(found string) string {
		parts := position.FindStringSubmatch(found)
		line, _ := strconv.Atoi(parts[2])
		column, _ := strconv.Atoi(parts[3])
		if place, ok := locate(parts[1], line, column); ok {
			return place.String()
		}
		return found
	})
}
