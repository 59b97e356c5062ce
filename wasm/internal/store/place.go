package store

import (
	"bytes"
	"context"
	"fmt"

	"buttercup/wasm/internal/bridge"
)

// A place is one of the browser's stores, reached through js/storage.js.
type place struct {
	page bridge.Page
	name string
}

// placeCall is the arguments of every call to a place.
type placeCall struct {
	Place string `json:"place"`
	IDs   []ID   `json:"ids,omitempty"`
	// Sizes cuts the call's one blob into objects: a blob for each would cost more than its bytes.
	Sizes []int `json:"sizes,omitempty"`
	// Root is written last, if it is not empty.
	Root string `json:"root,omitempty"`
	// Frees lets the whole save use the place's reserved space; Urgent, that many of its first objects.
	Frees  bool `json:"frees,omitempty"`
	Urgent int  `json:"urgent,omitempty"`
	// Optional has objects that do not fit left out; otherwise nothing is written.
	Optional bool `json:"optional,omitempty"`
}

func (p place) root(ctx context.Context) (string, error) {
	return bridge.Ask[string](ctx, p.page, "storage.root", placeCall{Place: p.name})
}

func (p place) list(ctx context.Context) ([]string, error) {
	return bridge.Ask[[]string](ctx, p.page, "storage.list", placeCall{Place: p.name})
}

func (p place) remove(ctx context.Context, names []string) error {
	_, err := bridge.Ask[any](ctx, p.page, "storage.remove", map[string]any{"place": p.name, "ids": names})
	return err
}

func (p place) read(ctx context.Context, ids []ID) ([][]byte, error) {
	in, err := bridge.Pack(placeCall{Place: p.name, IDs: ids})
	if err != nil {
		return nil, err
	}
	answer, err := p.page.Call(ctx, "storage.read", in, nil)
	if err != nil {
		return nil, err
	}
	sizes, err := bridge.Unpack[[]int](answer)
	if err != nil {
		return nil, err
	}
	packed, rest := make([][]byte, len(ids)), answer.Blobs[0]
	for i, size := range sizes {
		packed[i], rest = rest[:size:size], rest[size:]
		if len(ids) > 1 {
			packed[i] = bytes.Clone(packed[i]) // or one small object in the cache would keep the whole blob
		}
	}
	return packed, nil
}

// write returns ErrFull if anything did not fit.
func (p place) write(ctx context.Context, call placeCall, packed [][]byte) error {
	call.Place = p.name
	for _, data := range packed {
		call.Sizes = append(call.Sizes, len(data))
	}
	return fitted(bridge.Ask[bool](ctx, p.page, "storage.write", call, bytes.Join(packed, nil)))
}

// writeInPieces bounds the memory that a large save takes. The root goes with the last
// piece, so a failure leaves nothing but garbage.
func (p place) writeInPieces(ctx context.Context, save Save) error {
	const piece = 16 << 20
	from, size := 0, 0
	for i, data := range save.Packed {
		if size += len(data); size > piece && i > from {
			if err := p.write(ctx, placeCall{IDs: save.IDs[from:i]}, save.Packed[from:i]); err != nil {
				return err
			}
			from, size = i, len(data)
		}
	}
	return p.write(ctx, placeCall{IDs: save.IDs[from:], Root: save.Root, Frees: save.Frees}, save.Packed[from:])
}

// fitted turns the page's answer to a write into an error.
func fitted(fit bool, err error) error {
	if err != nil {
		return fmt.Errorf("this was not saved: %w", err)
	}
	if !fit {
		return ErrFull
	}
	return nil
}
