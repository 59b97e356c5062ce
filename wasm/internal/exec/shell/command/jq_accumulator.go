package command

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"unsafe"

	"github.com/itchyny/gojq"
)

// accumulator changes the value of one reduce or foreach. It owns the copies that it has made, and changes
// those in place, until a filter gets hold of one: see share.
type accumulator struct {
	owned map[unsafe.Pointer]bool
	// texts holds, by the address of a string, the buffer that it is the whole of.
	texts map[*byte][]byte
	// copied counts the elements in what is owned, and largest is the most in any one.
	copied, largest int
	// undo takes back the changes of the round, which must leave the value as it was if it has no output.
	undo   []func()
	rounds []round
}

// round is one run of the body, or of that of a reduce within it. Its part of undo begins at from.
type round struct {
	from      int
	hasOutput bool
}

// keptElements bounds what is owned, which may be long out of use, unless single values are about as large.
const keptElements = 1 << 20

func accumulatorFunctions() []gojq.CompilerOption {
	method := func(name string, arity int, fn func(a *accumulator, input any, args []any) any) gojq.CompilerOption {
		return gojq.WithFunction(name, arity+1, arity+1, func(input any, args []any) any { return fn(args[0].(*accumulator), input, args[1:]) })
	}
	passing := func(name string, fn func(*accumulator)) gojq.CompilerOption {
		return method(name, 0, func(a *accumulator, input any, _ []any) any {
			fn(a)
			return input
		})
	}
	return []gojq.CompilerOption{
		gojq.WithFunction("_accumulator", 0, 0, func(any, []any) any { return new(accumulator) }),
		gojq.WithFunction("_is_plain", 1, 1, func(input any, args []any) any {
			paths := args[0].([]any)
			return len(paths) == 1 && isPlainPath(input, paths[0].([]any))
		}),
		method("_share", 0, func(a *accumulator, outputs any, _ []any) any { return a.share(outputs.([]any)) }),
		passing("_begin", (*accumulator).begin), passing("_keep", (*accumulator).keep), passing("_end", (*accumulator).end),
		method("_set", 2, func(a *accumulator, input any, args []any) any { return a.set(input, args[0].([]any), args[1].([]any)) }),
		method("_join", 1, func(a *accumulator, input any, args []any) any { return a.add(input, args[0]) }),
	}
}

// identity is the same for an array and all its slices, which end where it does. It is nil for what cannot be changed.
func identity(value any) unsafe.Pointer {
	switch value := value.(type) {
	case map[string]any:
		return reflect.ValueOf(value).UnsafePointer()
	case []any:
		if cap(value) > 0 {
			return unsafe.Pointer(&value[:cap(value)][cap(value)-1])
		}
	}
	return nil
}

// share gives up all that a filter's outputs hold. It gives up everything if there are several, since each
// goes on from the same value, or if looking through them would take longer than copying anew.
func (a *accumulator) share(outputs []any) []any {
	if budget := a.copied; len(outputs) > 1 || len(outputs) == 1 && len(a.owned) > 0 && !a.disown(outputs[0], &budget) {
		a.owned, a.copied = nil, 0
	}
	return outputs
}

func (a *accumulator) disown(value any, budget *int) (whole bool) {
	delete(a.owned, identity(value))
	switch value := value.(type) {
	case map[string]any:
		for _, item := range value {
			if *budget--; *budget < 0 || !a.disown(item, budget) {
				return false
			}
		}
	case []any:
		for _, item := range value {
			if *budget--; *budget < 0 || !a.disown(item, budget) {
				return false
			}
		}
	}
	return true
}

func (a *accumulator) own(value any, length, added int) {
	if a.owned == nil {
		a.owned = map[unsafe.Pointer]bool{}
	}
	if id := identity(value); id != nil {
		a.owned[id] = true
	}
	a.copied, a.largest = a.copied+added, max(a.largest, length)
}

func (a *accumulator) begin() {
	if a.copied > max(keptElements, 4*a.largest) {
		a.owned, a.texts, a.copied = nil, nil, 0
	}
	a.rounds = append(a.rounds, round{from: len(a.undo)})
}

func (a *accumulator) keep() { a.rounds[len(a.rounds)-1].hasOutput = true }

func (a *accumulator) end() {
	last := a.rounds[len(a.rounds)-1]
	if !last.hasOutput {
		for _, undo := range slices.Backward(a.undo[last.from:]) {
			undo()
		}
	}
	if a.rounds = a.rounds[:len(a.rounds)-1]; !last.hasOutput || len(a.rounds) == 0 {
		a.undo = a.undo[:last.from]
	}
}

// indexOf reads an index that is in an array or just past its end.
func indexOf(key any, array []any) (int, bool) {
	index, ok := key.(int)
	if number, isRead := key.(json.Number); isRead {
		read, err := number.Int64()
		index, ok = int(read), err == nil
	}
	if index < 0 {
		index += len(array)
	}
	return index, ok && index >= 0 && index <= len(array)
}

// isPlainPath reports whether set can follow a path. All that is odd, or an error, is left to gojq.
func isPlainPath(value any, path []any) bool {
	for _, key := range path {
		object, isObject := value.(map[string]any)
		array, isArray := value.([]any)
		if name, ok := key.(string); ok && (isObject || value == nil) {
			value = object[name]
		} else if index, ok := indexOf(key, array); !ok || !isArray && value != nil {
			return false
		} else if value = nil; index < len(array) {
			value = array[index]
		}
	}
	return len(path) > 0
}

// set puts the first of outputs at a plain path. Without any, it deletes what is there.
func (a *accumulator) set(value any, path, outputs []any) any {
	if len(path) == 0 {
		return outputs[0]
	}
	deletes := len(outputs) == 0
	if name, ok := path[0].(string); ok {
		object, _ := value.(map[string]any)
		old, exists := object[name]
		if deletes && !exists {
			return value
		}
		if object = a.object(object); deletes && len(path) == 1 {
			a.undo = append(a.undo, func() { object[name] = old })
			delete(object, name)
		} else {
			a.put(object, name, a.set(old, path[1:], outputs))
		}
		return object
	}
	array, _ := value.([]any)
	index, _ := indexOf(path[0], array)
	switch {
	case index == len(array) && deletes:
		return value
	case index == len(array):
		return a.extend(array, a.set(nil, path[1:], outputs))
	case deletes && len(path) == 1:
		return append(append([]any{}, array[:index]...), array[index+1:]...)
	}
	array = a.extend(array)
	old := array[index]
	a.undo = append(a.undo, func() { array[index] = old })
	array[index] = a.set(old, path[1:], outputs)
	return array
}

// object gives one that may be changed.
func (a *accumulator) object(object map[string]any) map[string]any {
	if a.owned[identity(object)] {
		return object
	}
	copied := make(map[string]any, len(object))
	maps.Copy(copied, object)
	a.own(copied, len(copied), len(copied))
	return copied
}

func (a *accumulator) put(object map[string]any, name string, value any) {
	old, existed := object[name]
	if object[name] = value; existed {
		a.undo = append(a.undo, func() { object[name] = old })
		return
	}
	a.undo = append(a.undo, func() { delete(object, name) })
	a.own(object, len(object), 1)
}

// extend gives an array that may be changed, with more items.
func (a *accumulator) extend(array []any, more ...any) []any {
	added := len(more)
	if id := identity(array); a.owned[id] {
		delete(a.owned, id) // it may have to move
	} else {
		array, added = append(make([]any, 0, len(array)+len(more)), array...), len(array)+len(more)
	}
	array = append(array, more...)
	a.own(array, len(array), added)
	return array
}

// add is jq's + for two objects, arrays or strings. It leaves all else to gojq, and gives nil.
func (a *accumulator) add(value, more any) any {
	switch value := value.(type) {
	case map[string]any:
		if more, ok := more.(map[string]any); ok && len(value) > 0 && len(more) > 0 {
			value = a.object(value)
			for name, item := range more {
				a.put(value, name, item)
			}
			return value
		}
	case []any:
		if more, ok := more.([]any); ok {
			return a.extend(value, more...)
		}
	case string:
		if more, ok := more.(string); ok {
			return a.concatenate(value, more)
		}
	}
	return nil
}

// concatenate needs no ownership: the bytes of the strings so far are never written again.
func (a *accumulator) concatenate(text, more string) string {
	const short = 256
	if len(text) < short {
		return text + more
	}
	buffer := a.texts[unsafe.StringData(text)]
	if len(buffer) == len(text) {
		delete(a.texts, &buffer[0])
	} else {
		buffer, a.copied = []byte(text), a.copied+len(text)/16
	}
	if buffer = append(buffer, more...); a.texts == nil {
		a.texts = map[*byte][]byte{}
	}
	a.texts[&buffer[0]], a.largest = buffer, max(a.largest, len(buffer)/16)
	return unsafe.String(&buffer[0], len(buffer))
}
