package command

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/itchyny/gojq"
)

// keyOrder gives objects back the order of their keys. gojq holds an object in a Go map, and would
// print it sorted: one changed value would then rearrange all of a package.json. The zero value sorts.
//
// An object that was read keeps its order. Any other takes that of the most alike among those that
// were read or are written in the filter; its remaining keys follow as the filter names them.
type keyOrder struct {
	// shapes holds each order once, and bySet finds one by its keys in sorted order.
	shapes [][]string
	bySet  map[string][]string
	// unusual holds the objects that were read with the keys of a shape, in another order.
	unusual map[unsafe.Pointer][]string
	filter  string
}

const (
	maxJSONDepth = 200
	// maxShapes bounds the search for the most alike.
	maxShapes = 2000
)

func setOf(keys []string) string { return strings.Join(slices.Sorted(slices.Values(keys)), "\x00") }

// learn notes an order, and reports whether it is the usual one for these keys.
func (o *keyOrder) learn(keys []string) bool {
	if o.bySet == nil {
		o.bySet, o.unusual = map[string][]string{}, map[unsafe.Pointer][]string{}
	}
	set := setOf(keys)
	if usual, ok := o.bySet[set]; ok {
		return slices.Equal(usual, keys)
	}
	if o.bySet[set] = keys; len(o.shapes) < maxShapes {
		o.shapes = append(o.shapes, keys)
	}
	return true
}

func (o *keyOrder) learnQuery(query *gojq.Query) {
	o.filter = query.String()
	eachNode(reflect.ValueOf(query), func(object *gojq.Object) { o.learn(literalKeys(*object)) })
}

// eachNode visits the nodes of one type in a filter, outermost first. gojq has no visitor.
func eachNode[T any](node reflect.Value, visit func(*T)) {
	if found, ok := reflect.TypeAssert[*T](node); ok && found != nil {
		visit(found)
	}
	switch node = reflect.Indirect(node); node.Kind() {
	case reflect.Slice:
		for _, item := range node.Seq2() {
			eachNode(item, visit)
		}
	case reflect.Struct:
		for _, field := range node.Fields() {
			eachNode(field, visit)
		}
	}
}

// iterateInOrder turns a[] into (a | _each), so that values come in the order of keys_unsorted.
func iterateInOrder(term *gojq.Term) {
	for at, suffix := range slices.Backward(term.SuffixList) {
		if !suffix.Iter {
			continue
		}
		head, rest := *term, term.SuffixList[at+1:]
		head.SuffixList = head.SuffixList[:at]
		each := &gojq.Term{Type: gojq.TermTypeFunc, Func: &gojq.Func{Name: "_each"}}
		if len(rest) > 0 && rest[0].Optional {
			each.SuffixList, rest = rest[:1], rest[1:]
		}
		piped := &gojq.Query{Left: &gojq.Query{Term: &head}, Op: gojq.OpPipe, Right: &gojq.Query{Term: each}}
		*term = gojq.Term{Type: gojq.TermTypeQuery, Query: piped, SuffixList: rest}
		return
	}
}

func literalKeys(object gojq.Object) (keys []string) {
	for _, pair := range object.KeyVals {
		if pair.KeyString != nil {
			keys = append(keys, pair.KeyString.Str)
		} else if pair.Key != "" {
			keys = append(keys, strings.TrimPrefix(pair.Key, "$"))
		}
	}
	return keys
}

func (o *keyOrder) keys(object map[string]any) []string {
	if keys, ok := o.unusual[reflect.ValueOf(object).UnsafePointer()]; ok {
		return keys
	}
	keys := slices.Sorted(maps.Keys(object))
	set := strings.Join(keys, "\x00")
	if usual, ok := o.bySet[set]; ok && len(usual) == len(keys) {
		return usual
	}
	var nearest []string
	for _, shape := range o.shapes {
		shared := slices.DeleteFunc(slices.Clone(shape), func(key string) bool { _, has := object[key]; return !has })
		if len(shared) > len(nearest) {
			nearest = shared
		}
	}
	rank := make(map[string]uint, len(keys))
	for _, key := range keys {
		rank[key] = uint(len(nearest)) + uint(uint32(strings.Index(o.filter, key))) // a key that it does not name comes last
	}
	for at, key := range nearest {
		rank[key] = uint(at)
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(rank[a], rank[b]) })
	if o.bySet != nil {
		o.bySet[set] = keys
	}
	return keys
}

func (o *keyOrder) keysUnsorted(value any) any {
	keys := []any{}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range o.keys(value) {
			keys = append(keys, key)
		}
	case []any:
		for index := range value {
			keys = append(keys, index)
		}
	default:
		return fmt.Errorf("%s (%s) has no keys", gojq.TypeOf(value), gojq.Preview(value))
	}
	return keys
}

// decode yields the JSON values in r. A failure is left in failed.
func (o *keyOrder) decode(r io.Reader, failed *error) iter.Seq[any] {
	return func(yield func(any) bool) {
		var seen bytes.Buffer
		stream, line := json.NewDecoder(io.TeeReader(r, &seen)), 1
		for {
			var raw json.RawMessage
			start := stream.InputOffset()
			if err := stream.Decode(&raw); err != nil {
				if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(seen.Bytes(), &raw)); ok && err != io.EOF {
					err = fmt.Errorf("line %d: %w", line+bytes.Count(seen.Next(max(int(syntax.Offset)-1, 0)), []byte("\n")), err)
				}
				if err != io.EOF {
					*failed = err
				}
				return
			}
			line += bytes.Count(seen.Next(int(stream.InputOffset()-start)), []byte("\n"))
			tokens := json.NewDecoder(bytes.NewReader(raw))
			tokens.UseNumber()
			var value any
			if value, *failed = o.decodeValue(tokens, 0); *failed != nil || !yield(value) {
				return
			}
		}
	}
}

// decodeValue reads one value from tokens that are known to be valid.
func (o *keyOrder) decodeValue(tokens *json.Decoder, depth int) (any, error) {
	first, err := tokens.Token()
	if _, nested := first.(json.Delim); !nested {
		return first, err
	}
	if depth == maxJSONDepth {
		return nil, fmt.Errorf("it is nested deeper than the limit of %d", maxJSONDepth)
	}
	items := []any{} // of an object, keys and values in turn
	for tokens.More() {
		item, err := o.decodeValue(tokens, depth+1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err = tokens.Token(); first == json.Delim('[') {
		return items, err
	}
	object, keys := make(map[string]any, len(items)/2), make([]string, 0, len(items)/2)
	for pair := range slices.Chunk(items, 2) {
		key := pair[0].(string)
		if object[key] = pair[1]; len(object) > len(keys) {
			keys = append(keys, key)
		}
	}
	if !o.learn(keys) {
		o.unusual[reflect.ValueOf(object).UnsafePointer()] = keys
	}
	return object, err
}

// encode writes a value on one line, or with an indent.
func (o *keyOrder) encode(value any, indent string) string {
	text := o.appendValue(nil, value)
	var indented bytes.Buffer
	if indent == "" || json.Indent(&indented, text, "", indent) != nil {
		return string(text)
	}
	return indented.String()
}

func (o *keyOrder) appendValue(text []byte, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		text = append(text, '{')
		for _, key := range o.keys(value) {
			text = append(o.appendValue(append(o.appendValue(text, key), ':'), value[key]), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), '}')
	case []any:
		text = append(text, '[')
		for _, item := range value {
			text = append(o.appendValue(text, item), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), ']')
	}
	scalar, _ := gojq.Marshal(value) // it takes all that gojq makes
	return append(text, scalar...)
}
