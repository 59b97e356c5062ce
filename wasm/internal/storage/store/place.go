package store

import (
	"bytes"
	"context"
	"fmt"

	"buttercup/wasm/internal/platform/bridge"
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
	// Copy, once the write has succeeded, offers localStorage the root and the first Small objects, as optional.
	Copy  bool `json:"copy,omitempty"`
	Small int  `json:"small,omitempty"`
}

// written is the page's answer to a write.
type written struct {
	Fits bool
	// Anew says that a place had been emptied, and so lacks what earlier saves put there.
	Anew bool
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

// write returns ErrFull if anything did not fit. It puts folders and logs before
// contents, because one of them lost hides all that it links to, and bulky objects last.
func (p place) write(ctx context.Context, call placeCall, save Save) (anew bool, err error) {
	call.Place, call.Root, call.Frees = p.name, save.Root, save.Frees
	blob := make([]byte, 0, save.size())
	take := func(wanted func(ID) bool) int {
		for i, id := range save.IDs {
			if wanted(id) {
				call.IDs, call.Sizes = append(call.IDs, id), append(call.Sizes, len(save.Packed[i]))
				blob = append(blob, save.Packed[i]...)
			}
		}
		return len(call.IDs)
	}
	if linked := take(func(id ID) bool { return !id.Bulky() && id.linked() }); call.Copy || call.Optional {
		call.Urgent = linked
	}
	call.Small = take(func(id ID) bool { return !id.Bulky() && !id.linked() })
	take(ID.Bulky)
	answer, err := bridge.Ask[written](ctx, p.page, "storage.write", call, blob)
	return answer.Anew, fitted(answer.Fits, err)
}

// writeInPieces bounds the memory that a large save takes. The root goes with the last
// piece, so a failure leaves nothing but garbage.
func (p place) writeInPieces(ctx context.Context, call placeCall, save Save) (anew bool, err error) {
	const piece = 16 << 20
	from, size := 0, 0
	for i, data := range save.Packed {
		if size += len(data); size > piece && i > from {
			if _, err := p.write(ctx, call, Save{IDs: save.IDs[from:i], Packed: save.Packed[from:i]}); err != nil {
				return false, err
			}
			from, size = i, len(data)
		}
	}
	save.IDs, save.Packed = save.IDs[from:], save.Packed[from:]
	return p.write(ctx, call, save)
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
