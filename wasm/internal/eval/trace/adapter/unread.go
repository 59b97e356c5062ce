package adapter

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// unread is an object or a list that is still its valid JSON text. As maps, a
// trace would take over ten times the memory of its file, and most of it is never looked at.
type unread string

// searched is the size of the largest text that is searched for each key. A larger one is taken apart once.
const searched = 16 << 10

// outline makes a value of valid JSON, in which only the large objects and lists have been taken apart.
func outline(found gjson.Result, depth int) any {
	switch found.Type {
	case gjson.Number:
		return json.Number(found.Raw)
	case gjson.JSON:
		if len(found.Raw) <= searched || depth > maxDepth {
			return unread(found.Raw)
		}
		return unread(found.Raw).open(depth)
	}
	return found.Value()
}

// open gives a map or a slice.
func (u unread) open(depth int) any {
	object, list := map[string]any{}, []any{}
	gjson.Parse(string(u)).ForEach(func(key, member gjson.Result) bool {
		if u[0] == '[' {
			list = append(list, outline(member, depth+1))
		} else {
			object[key.Str] = outline(member, depth+1)
		}
		return true
	})
	if u[0] == '[' {
		return list
	}
	return object
}

// opened takes the outermost level of a value apart.
func opened(raw any) any {
	if text, ok := raw.(unread); ok {
		return text.open(0)
	}
	return raw
}

// plain gives a value with nothing unread in it.
func plain(raw any) (whole any) {
	switch raw := raw.(type) {
	case unread:
		decoder := json.NewDecoder(strings.NewReader(string(raw)))
		decoder.UseNumber()        // long ids do not fit a float
		_ = decoder.Decode(&whole) // it is valid
		return whole
	case []any:
		list := make([]any, len(raw))
		for i, item := range raw {
			list[i] = plain(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(raw))
		for key, member := range raw {
			object[key] = plain(member)
		}
		return object
	}
	return raw
}
