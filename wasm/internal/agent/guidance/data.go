package guidance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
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
	const samples, fewValues, mostLines = 3, 8, 16
	lines := []string{fmt.Sprintf("%s has %s. The first are:", name, phrase.Count(len(d.records), d.noun))}
	for _, record := range d.records[:min(len(d.records), samples)] {
		lines = append(lines, phrase.ClipBytes(strings.Join(strings.Fields(string(record)), " "), 300))
	}
	columns := d.columns()
	for _, key := range slices.Sorted(maps.Keys(columns)) {
		switch values := columns[key]; {
		case len(lines) >= mostLines:
		case len(values) > 1 && isoDate().MatchString(values[0]) && isoDate().MatchString(values[len(values)-1]):
			lines = append(lines, fmt.Sprintf("%s runs from %.30q to %.30q.", cmp.Or(key, "The text"), values[0], values[len(values)-1])) // or the model takes this year
		case len(values) <= fewValues && len(values) < len(d.records) && key != "":
			quoted, _ := json.Marshal(values)
			lines = append(lines, phrase.ClipBytes(fmt.Sprintf("%s is one of %s.", key, strings.Trim(string(quoted), "[]")), 200))
		}
	}
	return strings.Join(append(lines, d.doubts...), "\n")
}

// matching shows a line of a log for each of the request's conditions, since the first lines seldom have one.
func (d data) matching(request string) (text string) {
	const most = 2
	conditions := slices.DeleteFunc(d.conditions(request), func(c condition) bool { return c.field != "" })
	for _, c := range conditions[:min(len(conditions), most)] {
		if at := slices.IndexFunc(d.records, func(record json.RawMessage) bool { return hasWord(string(record), c.value) }); at >= 0 {
			text += fmt.Sprintf("\nOnly some have %q, such as %s", c.value, phrase.ClipBytes(string(d.records[at]), 300))
		}
	}
	return text
}

var isoDate = pattern.Lazy(`^\d{4}-\d\d-\d\d`)

// columns gives the texts that each field has, each once and sorted. The lines of a log are the field "".
func (d data) columns() map[string][]string {
	columns := map[string][]string{}
	for _, record := range d.records {
		fields := map[string]json.RawMessage{}
		if json.Unmarshal(record, &fields) != nil {
			fields = map[string]json.RawMessage{"": record}
		}
		for key, value := range fields {
			var text string
			if json.Unmarshal(value, &text) == nil && value[0] == '"' {
				columns[key] = append(columns[key], text)
			}
		}
	}
	for key, values := range columns {
		slices.Sort(values)
		columns[key] = slices.Compact(values)
	}
	return columns
}

// conditions gives the words of a request that only some of the records have, each with its field.
func (d data) conditions(request string) (found []condition) {
	asked, columns := repomap.Names(strings.ToLower(request)), d.columns()
	isAsked := func(value string) bool { // as it is, or with one more letter, as many plurals have
		lower := strings.ToLower(value)
		return len(value) > 3 && lower != strings.ToUpper(value) && slices.ContainsFunc(asked, func(word string) bool { return word == lower || word[:len(word)-1] == lower })
	}
	for _, key := range slices.Sorted(maps.Keys(columns)) {
		values := columns[key]
		if key == "" {
			text := strings.Join(values, "\n")
			values = slices.DeleteFunc(repomap.Names(text), func(word string) bool {
				return !isAsked(word) || !isUpper(word) && len(word) < 6 || strings.Count(text, word) >= len(columns[key])
			})
		}
		for _, value := range values {
			if len(columns[key]) > 1 && isAsked(value) {
				found = append(found, condition{key, value})
			}
		}
	}
	return found
}

// condition is a value by which a request picks records.
type condition struct{ field, value string }

// isIn reports whether a program looks at the value, or at least at its field.
func (c condition) isIn(program string) bool {
	code := withoutComments(program)
	return hasWord(code, c.value) || hasWord(code, c.field)
}
