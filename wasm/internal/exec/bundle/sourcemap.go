package bundle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/text/pattern"
)

// moduleURL is what import.meta.url is defined as. One build has one definition,
// so register puts each module's own URL in afterwards, by the source map.
const moduleURL = "__buttercup_module_url__"

var hashbang = pattern.Lazy(`^#!.*`)

// register names linked code for stack traces, records how to map it back, and gives it with prelude before it.
func (l *linker) register(name string, out output, prelude []byte) []byte {
	script := toolchain.Script{URL: "linked:" + name, File: l.entry, Map: l.renameSources(out.sourceMap)}
	code := hashbang().ReplaceAll(out.js, nil)
	if bytes.Contains(code, []byte(moduleURL)) {
		code = fillModuleURLs(code, script)
	}
	script.Skip = lineBreaks(prelude)
	l.out.Scripts = append(l.out.Scripts, script)
	return fmt.Appendf(nil, "%s%s\n//# sourceURL=%s\n", prelude, code, script.URL)
}

// lineBreaks counts as JavaScript does, in code that esbuild printed: it keeps these in comments and templates.
func lineBreaks(code []byte) int {
	return bytes.Count(code, []byte("\n")) + bytes.Count(code, []byte("\u2028")) + bytes.Count(code, []byte("\u2029"))
}

func (l *linker) renameSources(sourceMap []byte) json.RawMessage {
	var m struct {
		Version  int      `json:"version"`
		Sources  []string `json:"sources"`
		Names    []string `json:"names"`
		Mappings string   `json:"mappings"`
	}
	if json.Unmarshal(sourceMap, &m) != nil {
		return nil
	}
	for i, source := range m.Sources {
		m.Sources[i] = l.fileOf(source)
	}
	// The reader finds nothing past the last mapping, so one more follows on a line of its own.
	m.Mappings += ";AAAA"
	data, _ := json.Marshal(m)
	return data
}

func fillModuleURLs(code []byte, script toolchain.Script) []byte {
	locate := (&toolchain.Linked{Scripts: []toolchain.Script{script}}).Locator()
	lines := strings.Split(string(code), "\n")
	for i, line := range lines {
		if before, _, found := strings.Cut(line, moduleURL); found {
			place, _ := locate(script.URL, i+1, width(before)+1)
			lines[i] = strings.ReplaceAll(line, moduleURL, quote(urlOf(place.File)))
		}
	}
	return []byte(strings.Join(lines, "\n"))
}
