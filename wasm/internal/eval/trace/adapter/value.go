package adapter

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/model/llm"
)

// Value is a JSON value that never fails: what is missing, or of another type,
// reads as zero. Trace formats vary too much between versions for structs.
type Value struct {
	raw    any
	around any
}

// decodeStart reads the object or list with which a text starts.
func decodeStart(text []byte) (v Value, end int, err error) {
	if v, ok := decode(bytes.TrimSpace(text)); ok {
		return v, len(text), nil
	}
	var first json.RawMessage
	decoder := json.NewDecoder(bytes.NewReader(text))
	err = decoder.Decode(&first)
	v, _ = decode(first)
	return v, int(decoder.InputOffset()), err
}

// decode reads a text that is exactly one object or list.
func decode(text []byte) (Value, bool) {
	if len(text) == 0 || text[0] != '{' && text[0] != '[' || !json.Valid(text) {
		return Value{}, false
	}
	return Value{raw: outline(gjson.Parse(string(text)), 0)}, true
}

// Get returns the value at the first of some paths that has one. A path is keys and list positions, joined by dots.
func (v Value) Get(paths ...string) Value {
	for _, path := range paths {
		at := v.raw
		for key := range strings.SplitSeq(path, ".") {
			at = child(at, key)
		}
		if at != nil {
			return Value{raw: at}
		}
	}
	return Value{}
}

func child(parent any, key string) any {
	switch parent := parent.(type) {
	case unread:
		return outline(gjson.Get(string(parent), gjson.Escape(key)), 0)
	case map[string]any:
		return parent[key]
	case []any:
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(parent) {
			return parent[i]
		}
	}
	return nil
}

// Around is the object whose list a record came from, if there was one.
func (v Value) Around() Value { return Value{raw: v.around} }

// Exists reports whether the value is there and not null.
func (v Value) Exists() bool { return v.raw != nil }

// True reports whether the value is true.
func (v Value) True() bool { return v.raw == true }

// IsList reports whether the value is a list.
func (v Value) IsList() bool {
	text, _ := v.raw.(unread)
	_, ok := v.raw.([]any)
	return ok || strings.HasPrefix(string(text), "[")
}

// List returns a list's items.
func (v Value) List() []Value {
	raw, _ := opened(v.raw).([]any)
	items := make([]Value, len(raw))
	for i, item := range raw {
		items[i].raw = item
	}
	return items
}

// String returns a string, or a number as it was written.
func (v Value) String() string {
	switch raw := v.raw.(type) {
	case string:
		return raw
	case json.Number:
		return raw.String()
	}
	return ""
}

// Int reads a number, even one in quotes or written as 12.0.
func (v Value) Int() int {
	n, _ := strconv.ParseFloat(v.String(), 64)
	if n > -1e12 && n < 1e12 {
		return int(n)
	}
	return 0
}

// Int64 reads a whole number exactly, such as a time in nanoseconds.
func (v Value) Int64() int64 {
	n, err := strconv.ParseInt(v.String(), 10, 64)
	if rounded, _ := strconv.ParseFloat(v.String(), 64); err != nil && rounded > 0 && rounded < 9e18 {
		return int64(rounded) // a tool that holds numbers as floats has re-saved it
	}
	return n
}

// Time reads an ISO 8601 time, which is UTC if it has no zone, or a count from 1970.
func (v Value) Time() time.Time {
	text := strings.Replace(v.String(), " ", "T", 1)
	if text == "" {
		return time.Time{}
	}
	if count, err := strconv.ParseFloat(text, 64); err == nil {
		return fromEpoch(count)
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, text); err == nil {
			return plausible(t)
		}
	}
	return time.Time{}
}

// fromEpoch reads seconds, milliseconds, microseconds or nanoseconds. Only one of them gives a year from 2001 to 2160.
func fromEpoch(count float64) time.Time {
	for unit := 1.0; unit <= 1e9; unit *= 1000 {
		if seconds := count / unit; seconds >= 1e9 && seconds < 6e9 {
			return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()
		}
	}
	return time.Time{}
}

// plausible drops a time that only stands for "not set", or that JSON could not hold.
func plausible(t time.Time) time.Time {
	if t = t.UTC(); t.Year() <= 1970 || t.Year() > 2200 {
		return time.Time{}
	}
	return t
}

// Parsed reads the JSON inside a string. Any other value is returned as it is.
func (v Value) Parsed() Value {
	if text, ok := v.raw.(string); ok {
		data := bytes.TrimSpace([]byte(text))
		if _, _, depth := brackets(data); depth <= maxDepth {
			if parsed, ok := decode(data); ok {
				return parsed
			}
		}
	}
	return v
}

// Text returns a string as it is, and any other value as JSON.
func (v Value) Text() string {
	if text, ok := v.raw.(string); ok || v.raw == nil {
		return text
	}
	return trace.JSON(plain(v.raw))
}

// Content reads a message's content: a string, or a list of blocks whose texts are joined.
func (v Value) Content() string {
	if !v.IsList() {
		return v.Text()
	}
	var texts []string
	for _, block := range v.List() {
		switch kind := block.Get("type").String(); {
		case strings.EqualFold(kind, "text") || strings.HasSuffix(kind, "_text"):
			texts = append(texts, block.Get("text", "content").Text())
		case strings.Contains(kind, "image"):
			texts = append(texts, "[picture]")
		case kind == "":
			texts = append(texts, block.or(block.Get("text")).Text())
		}
	}
	return strings.Join(texts, "\n")
}

// or returns preferred if it exists, and otherwise v.
func (v Value) or(preferred Value) Value {
	if preferred.Exists() {
		return preferred
	}
	return v
}

// Args reads a call's arguments: an object, or one inside a string.
func (v Value) Args() trace.Args {
	if object, ok := plain(v.Parsed().raw).(map[string]any); ok {
		return object
	}
	if v.Text() == "" {
		return trace.Args{}
	}
	return trace.Args{"input": plain(v.raw)}
}

// Digest identifies the value, or is unknown if there is none.
func (v Value) Digest() llm.Digest {
	if !v.Exists() {
		return llm.Digest{}
	}
	return llm.DigestOf(v.Text())
}

// usage makes token counts, or nil if the trace gives none.
func usage(input, cached, output Value) *trace.Usage {
	if !input.Exists() && !output.Exists() {
		return nil
	}
	return &trace.Usage{Input: input.Int(), Cached: cached.Int(), Output: output.Int()}
}
