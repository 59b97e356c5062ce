// Package storetest plays js/storage.js in memory, with the faults of a real browser on demand.
package storetest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"buttercup/wasm/internal/platform/bridge"
)

// Reserve is the room that a Place with a capacity keeps for saves that free space.
const Reserve = 4096

// Place is localStorage or IndexedDB.
type Place struct {
	Root    string
	Objects map[string][]byte
	// Capacity limits the bytes of objects, if it is not zero.
	Capacity int
}

// Used is the bytes of the place's objects.
func (p *Place) Used() (bytes int) {
	for _, data := range p.Objects {
		bytes += len(data)
	}
	return bytes
}

// Clear empties the place, as a user can in the browser's settings.
func (p *Place) Clear() { p.Root, p.Objects = "", map[string][]byte{} }

// Page is a bridge.Page with storage. A place that is nil is absent. Opening the page again is a reload.
type Page struct {
	Local, Database *Place
	Secrets         string
	// Fault, if set, is asked before each call on a place, and fails it by returning an error.
	Fault func(call, place string) error
	// Other answers the calls that are not about these places.
	Other bridge.Routes
	// Traffic counts what has crossed.
	Traffic Traffic

	mu sync.Mutex
}

// Traffic is a measure of work that does not depend on the machine.
type Traffic struct{ Calls, ObjectsRead, BytesWritten int }

// NewPage returns a page with both places, empty.
func NewPage() *Page {
	return &Page{Local: &Place{Objects: map[string][]byte{}}, Database: &Place{Objects: map[string][]byte{}}}
}

type call struct {
	Place, Root     string
	IDs             []string
	Sizes           []int
	Frees, Optional bool
	Copy            bool
	Urgent, Small   int
}

// Call implements bridge.Page.
func (p *Page) Call(ctx context.Context, name string, in bridge.Payload, _ bridge.Handler) (_ bridge.Payload, err error) {
	if route := p.Other[name]; route != nil {
		return route(ctx, in)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch name {
	case "storage.open":
		return bridge.Pack(map[string]bool{"local": p.Local != nil, "database": p.Database != nil})
	case "storage.secrets":
		return bridge.Pack(p.Secrets)
	case "storage.setSecrets":
		if p.Secrets, err = bridge.Unpack[string](in); err != nil {
			return bridge.Payload{}, err
		}
		return bridge.Pack(true)
	case "storage.closed":
		return bridge.Payload{}, errors.ErrUnsupported
	case "storage.cacheClear", "storage.cacheGet", "storage.cachePut", "storage.legacy", "storage.usage":
		return bridge.Payload{}, nil
	}
	c, err := bridge.Unpack[call](in)
	if p.Fault != nil {
		err = errors.Join(err, p.Fault(name, c.Place))
	}
	if err != nil {
		return bridge.Payload{}, err
	}
	p.Traffic.Calls++
	return p.onPlace(name, c, in.Blobs)
}

func (p *Page) onPlace(name string, c call, blobs [][]byte) (bridge.Payload, error) {
	place := map[string]*Place{"local": p.Local, "database": p.Database}[c.Place]
	switch name {
	case "storage.root":
		return bridge.Pack(place.Root)
	case "storage.list":
		return bridge.Pack(slices.Collect(maps.Keys(place.Objects)))
	case "storage.remove":
		for _, id := range c.IDs {
			delete(place.Objects, id)
		}
		return bridge.Payload{}, nil
	case "storage.read":
		var sizes []int
		var joined []byte
		for _, id := range c.IDs {
			sizes, joined = append(sizes, len(place.Objects[id])), append(joined, place.Objects[id]...)
		}
		p.Traffic.ObjectsRead += len(c.IDs)
		return bridge.Pack(sizes, joined)
	case "storage.write":
		p.Traffic.BytesWritten += len(blobs[0]) + len(c.Root)
		return bridge.Pack(p.write(place, c, blobs[0]))
	}
	return bridge.Payload{}, fmt.Errorf("the page provides no %s", name)
}

func (p *Page) write(place *Place, c call, blob []byte) (answer struct{ Fits, Anew bool }) {
	answer.Anew = place.Root == ""
	own := c
	if c.Copy {
		own.Urgent = 0
	}
	answer.Fits = place.write(own, blob)
	if answer.Fits && c.Copy && (p.Fault == nil || p.Fault("storage.write", "local") == nil) {
		answer.Anew = answer.Anew || p.Local.Root == ""
		c.IDs, c.Optional, c.Frees = c.IDs[:c.Small], true, false
		p.Local.write(c, blob)
	}
	return answer
}

func (p *Place) write(c call, blob []byte) (fits bool) {
	used, added := 0, map[string][]byte{}
	if p.Capacity > 0 {
		used = p.Used()
	}
	for i, id := range c.IDs {
		data, limit := blob[:c.Sizes[i]], p.Capacity-Reserve
		if c.Frees || i < c.Urgent {
			limit = p.Capacity
		}
		if used += len(data) - len(p.Objects[id]); p.Capacity > 0 && used > limit && p.Objects[id] == nil {
			break
		}
		added[id], blob = slices.Clone(data), blob[len(data):]
	}
	if fits = len(added) == len(c.IDs); fits || c.Optional {
		maps.Copy(p.Objects, added)
		if c.Root != "" {
			p.Root = c.Root
		}
	}
	return fits
}
