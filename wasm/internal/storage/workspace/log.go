package workspace

import (
	"runtime"
	"slices"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/store"
)

// fanOut is how many messages, or groups of one size, make a group.
const fanOut = 16

// A log is a conversation. Its object links to groups of 16ⁿ messages, the largest
// first, and as many of each size as that digit of Len in base 16 says. So an
// append writes about two small objects, and any range is read in a few trips.
type log struct {
	ID  store.ID `json:"id"`
	Len int      `json:"len"`
}

// A span is a group, or one message. Its ID is zero if it has been lost.
type span struct {
	id         store.ID
	from, size int
}

// top lists what the log's own object links to.
func (l log) top(s *store.Store) ([]span, error) {
	if l.Len == 0 {
		return nil, nil
	}
	objects, err := s.Get(l.ID)
	if err != nil {
		return nil, err
	}
	size := 1
	for size*fanOut <= l.Len {
		size *= fanOut
	}
	var spans []span
	for from := 0; from < l.Len; from += size {
		for from+size > l.Len {
			size /= fanOut
		}
		spans = append(spans, span{id: link(objects[0], len(spans)), from: from, size: size})
	}
	return spans, nil
}

// link is an object's link number i, or zero if the object is damaged.
func link(o *store.Object, i int) store.ID {
	if o == nil || i >= len(o.Links) {
		return store.ID{}
	}
	return o.Links[i]
}

func spanIDs(spans []span) []store.ID {
	ids := make([]store.ID, len(spans))
	for i, s := range spans {
		ids[i] = s.id
	}
	return ids
}

func (l log) append(s *store.Store, batch *store.Batch, messages []llm.Message) (log, error) {
	if len(messages) == 0 {
		return l, nil
	}
	spans, err := l.top(s)
	if err != nil {
		return l, err
	}
	ids := spanIDs(spans)
	for _, m := range messages {
		id, err := putMessage(batch, m)
		if err != nil {
			return l, err
		}
		ids = append(ids, id)
		l.Len++
		for n := l.Len; n%fanOut == 0; n /= fanOut {
			at := len(ids) - fanOut
			ids = append(ids[:at], batch.Put(store.Object{Links: ids[at:]}))
		}
	}
	l.ID = batch.Put(store.Object{Links: ids})
	return l, nil
}

// read appends a range of messages to into. The pin holds the log.
func (l log) read(pin *store.Pin, from, to int, into []llm.Message) ([]llm.Message, error) {
	defer runtime.KeepAlive(pin)
	if from == to {
		return into, nil
	}
	spans, err := l.top(pin.Store)
	for err == nil {
		spans = slices.DeleteFunc(spans, func(s span) bool { return s.from >= to || s.from+s.size <= from })
		if spans[0].size == 1 {
			return getMessages(pin.Store, spanIDs(spans), into)
		}
		spans, err = split(pin.Store, spans)
	}
	return nil, err
}

// split replaces each group by its members. Groups come before single messages.
func split(s *store.Store, spans []span) (parts []span, err error) {
	groups := len(spans)
	for spans[groups-1].size == 1 {
		groups--
	}
	objects, err := s.Get(spanIDs(spans[:groups])...)
	parts = make([]span, 0, groups*fanOut+len(spans))
	for g, object := range objects {
		size := spans[g].size / fanOut
		for i := range fanOut {
			parts = append(parts, span{id: link(object, i), from: spans[g].from + i*size, size: size})
		}
	}
	return append(parts, spans[groups:]...), err
}
