package guidance

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/text/table"
)

// data is a file of records, and how a program gets at them.
type data struct {
	load    string // an expression, in which %q is the file's path
	records []json.RawMessage
	noun    string
	doubts  []string
}

// readData takes a table, a log, JSON lines, and JSON that is a list of objects or has just one.
func readData(name, text string) (data, bool) {
	d := data{noun: "object"}
	switch {
	case repomap.HasExtension(name, "csv tsv"):
		t, err := table.Parse(text)
		d.load, d.doubts = "await files.rows(%q)", t.Doubts
		return d, err == nil && json.Unmarshal(t.JSON(), &d.records) == nil && len(d.records) > 0
	case repomap.HasExtension(name, "log jsonl ndjson"):
		d.load = `(await files.read(%q)).split(/\r?\n/).filter((line) => line.trim())`
		isLog := repomap.HasExtension(name, "log")
		if d.noun = "string"; !isLog {
			d.noun, d.load = "object", d.load+".map((line) => JSON.parse(line))"
		}
		for line := range strings.Lines(text) {
			record := json.RawMessage(strings.TrimSpace(line))
			if len(record) > 0 && isLog {
				record, _ = json.Marshal(string(record))
			}
			if len(record) > 0 {
				d.records = append(d.records, record)
			}
		}
		return d, len(d.records) > 0
	case !repomap.HasExtension(name, "json"):
		return d, false
	}
	d.load = "JSON.parse(await files.read(%q))"
	if json.Unmarshal([]byte(text), &d.records) == nil {
		return d, len(d.records) > 1
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal([]byte(text), &fields) // what is no object has none
	lists := 0
	for key, value := range fields {
		var records []json.RawMessage
		if json.Unmarshal(value, &records) == nil && len(records) > 2 && records[0][0] == '{' {
			d.load, d.records, lists = "JSON.parse(await files.read(%q))"+strings.ReplaceAll(fmt.Sprintf("[%q]", key), "%", "%%"), records, lists+1
		}
	}
	return d, lists == 1
}

// shape describes the records in a few lines, whatever their number.
func (d data) shape(name string) string {
	const samples, fewValues = 3, 8
	lines := []string{fmt.Sprintf("%s has %s. The first are:", name, phrase.Count(len(d.records), d.noun))}
	for _, record := range d.records[:min(len(d.records), samples)] {
		lines = append(lines, phrase.ClipBytes(strings.Join(strings.Fields(string(record)), " "), 300))
	}
	values := map[string][]string{}
	for _, record := range d.records {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(record, &fields) // a line of a log has none
		for key, value := range fields {
			if seen := values[key]; value[0] == '"' && len(seen) <= fewValues && !slices.Contains(seen, string(value)) {
				values[key] = append(seen, string(value))
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if n := len(values[key]); n <= fewValues && n < len(d.records) && len(lines) < 16 {
			lines = append(lines, phrase.ClipBytes(fmt.Sprintf("%s is one of %s.", key, strings.Join(values[key], ", ")), 200))
		}
	}
	return strings.Join(append(lines, d.doubts...), "\n")
}
