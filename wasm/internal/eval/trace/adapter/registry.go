// Package adapter reads the traces of many programs into package trace's events.
// adapters.toml lists the formats; each has one file here, with one Reader.
package adapter

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"buttercup/wasm/internal/eval/trace"
)

//go:embed adapters.toml
var builtIn string

// Reader tells a Recorder what the records of a file say. It skips what it does not know.
type Reader func(r *trace.Recorder, records Records)

// Adapter is one entry of the registry.
type Adapter struct {
	ID   string `toml:"id" json:"id"`
	Name string `toml:"name" json:"name"`
	// Capability is the last of the Capabilities that the adapter has, counted from 1.
	Capability int `toml:"capability" json:"capability"`
	// Signals detect the format: a record must meet every condition of one of them.
	// A condition is a path, which must exist, or path=text; a closing * matches any rest.
	Signals     []string `toml:"signals" json:"signals"`
	Description string   `toml:"description" json:"description"`
	Docs        string   `toml:"docs" json:"docs"`

	read Reader
}

// Capabilities names the levels. Each includes those before it.
func Capabilities() []string {
	return []string{"ingest", "execute", "normalize", "fingerprints", "hints"}
}

// Registry is a list of adapters, in the order in which they are tried.
type Registry []Adapter

// BuiltIn returns the adapters of adapters.toml.
func BuiltIn() Registry {
	registry, err := Load(builtIn, map[string]Reader{
		"buttercup":          readButterCup,
		"claude-code":        readClaudeCode,
		"codex":              readCodex,
		"otlp":               readOTLP,
		"atif":               readATIF,
		"langsmith-runs":     readLangSmith,
		"langchain-messages": readLangChain,
		"openai-chat":        readOpenAIChat,
	})
	if err != nil {
		panic(fmt.Sprintf("adapters.toml: %v", err))
	}
	return registry
}

// Load joins a registry's entries to their readers, by id.
func Load(entries string, readers map[string]Reader) (Registry, error) {
	var file struct{ Adapter Registry }
	meta, err := toml.Decode(entries, &file)
	if err != nil {
		return nil, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return nil, fmt.Errorf("unknown key %s", unknown[0])
	}
	for i := range file.Adapter {
		file.Adapter[i].read = readers[file.Adapter[i].ID]
	}
	return file.Adapter, nil
}

// Available reports whether this program holds the adapter's code.
func (a Adapter) Available() bool { return a.read != nil }

// Find returns the adapter with an id.
func (reg Registry) Find(id string) (Adapter, error) {
	var ids []string
	for _, a := range reg {
		if strings.EqualFold(a.ID, id) {
			return a, nil
		}
		ids = append(ids, a.ID)
	}
	return Adapter{}, fmt.Errorf("there is no adapter %.60q; the adapters are %s", id, strings.Join(ids, ", "))
}

func (a Adapter) recognises(record Value) bool {
	return slices.ContainsFunc(a.Signals, func(signal string) bool {
		for condition := range strings.FieldsSeq(signal) {
			path, want, compared := strings.Cut(condition, "=")
			got := record.Get(path)
			start, open := strings.CutSuffix(want, "*")
			if !got.Exists() || compared && got.String() != want && (!open || !strings.HasPrefix(got.String(), start)) {
				return false
			}
		}
		return true
	})
}
