package wire

import (
	"cmp"
	"encoding/json"
	"slices"
)

// Items is some neighbouring items of a JSON list, encoded. The zero value is none.
type Items struct {
	data []byte
	err  error // reported when they are sent
}

// Encode takes a slice.
func Encode(list any) Items {
	data, err := json.Marshal(list)
	if err != nil || data[0] != '[' {
		return Items{err: err}
	}
	return Items{data: data[1 : len(data)-1]}
}

// String is the items' JSON, with commas between them and no brackets.
func (i Items) String() string { return string(i.data) }

// Within puts JSON text around the items, if there are any.
func (i Items) Within(before, after string) Items {
	if len(i.data) > 0 {
		i.data = slices.Concat([]byte(before), i.data, []byte(after))
	}
	return i
}

// Body is a request that ends in fields which are encoded already. Those would be read again if they were a json.RawMessage.
type Body struct {
	// Head is a struct with the other fields.
	Head any
	Tail []Field
}

// Field is left out if it has no items.
type Field struct {
	Name  string
	Items []Items
	// Single is for one value that stands in no list.
	Single bool
}

// List is a field that holds a list.
func List(name string, items ...Items) Field { return Field{Name: name, Items: items} }

func marshal(body any) ([]byte, error) {
	b, ok := body.(Body)
	if !ok {
		return json.Marshal(body)
	}
	head, err := json.Marshal(b.Head)
	size := len(head)
	for _, field := range b.Tail {
		size += len(field.Name) + len(`,"":[]`)
		for _, items := range field.Items {
			size, err = size+len(items.data)+1, cmp.Or(err, items.err)
		}
	}
	if err != nil {
		return nil, err
	}
	out := append(make([]byte, 0, size), head[:len(head)-1]...)
	for _, field := range b.Tail {
		out = field.appendTo(out)
	}
	return append(out, '}'), nil
}

func (f Field) appendTo(object []byte) []byte {
	before, after := `"`+f.Name+`":`, ""
	if len(object) > len("{") {
		before = "," + before
	}
	for _, items := range f.Items {
		if len(items.data) == 0 {
			continue
		}
		if after == "" && !f.Single {
			before, after = before+"[", "]"
		}
		object, before = append(append(object, before...), items.data...), ","
	}
	return append(object, after...)
}
