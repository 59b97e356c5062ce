package store

import (
	"context"
	"errors"
	"slices"

	"buttercup/wasm/internal/platform/bridge"
)

// OpenPage opens the store that a browser keeps: in localStorage and IndexedDB, or in whichever of them it has.
func OpenPage(ctx context.Context, page bridge.Page) (*Store, error) {
	has, err := bridge.Ask[struct{ Local, Database, Newer bool }](ctx, page, "storage.open", nil)
	if err != nil {
		return nil, err
	}
	if has.Newer {
		return nil, ErrNewer
	}
	b := &pageBackend{page: page}
	if has.Local {
		b.local = &place{page: page, name: "local"}
		b.places = append(b.places, b.local)
	}
	if has.Database {
		b.database = &place{page: page, name: "database"}
		b.places = append(b.places, b.database)
	}
	if len(b.places) == 0 {
		return nil, errors.New("this browser lets the page save nothing; allow site data for it, then reload")
	}
	s, err := Open(ctx, b)
	if err == nil && b.database == nil {
		s.warning = "IndexedDB is not available, so your work is kept in localStorage alone. " +
			"That holds about 9 MB packed, and can lose its latest saves if the browser is killed."
	}
	return s, err
}

// localBytes is more than any browser's localStorage holds, so more is never sent to it.
const localBytes = 16 << 20

// pageBackend decides what goes where. Either place may be nil.
type pageBackend struct {
	page            bridge.Page
	local, database *place
	places          []*place
	// missed is set while IndexedDB refuses saves, and behind once a place that lacks objects could take them.
	missed, behind bool
}

func (b *pageBackend) Roots(ctx context.Context) (roots []string, err error) {
	roots = make([]string, len(b.places))
	for i, p := range b.places {
		if roots[i], err = p.root(ctx); err != nil {
			return nil, err
		}
	}
	return roots, nil
}

func (b *pageBackend) Read(ctx context.Context, place int, ids []ID) ([][]byte, error) {
	return b.places[place].read(ctx, ids)
}

// Save is confirmed by IndexedDB, which outlives a killed browser where localStorage
// may not. localStorage then takes what it has room for; without IndexedDB it must take all.
func (b *pageBackend) Save(ctx context.Context, save Save) error {
	err := ErrFull
	if b.database != nil {
		if err = b.saveToBoth(ctx, save); errors.Is(err, ErrFull) {
			b.dropCache(ctx)
			err = b.saveToBoth(ctx, save)
		}
	}
	if err == nil || b.local == nil || save.size() > localBytes {
		return err
	}
	anew, err := b.local.write(ctx, placeCall{}, save)
	if err == nil {
		b.missed, b.behind = true, b.behind || anew && b.database == nil
	}
	return err
}

func (b *pageBackend) saveToBoth(ctx context.Context, save Save) error {
	anew, err := b.database.writeInPieces(ctx, placeCall{Copy: b.local != nil}, save)
	if err == nil {
		b.behind, b.missed = b.missed || anew, false
	}
	return err
}

// fellBehind reports whether the last save found a place in need of a refill.
func (b *pageBackend) fellBehind() (behind bool) {
	behind, b.behind = b.behind, false
	return behind
}

// dropCache may fail: all that comes of it is less room.
func (b *pageBackend) dropCache(ctx context.Context) {
	if b.database != nil {
		_, _ = bridge.Ask[any](ctx, b.page, "storage.cacheClear", nil)
	}
}

func (b *pageBackend) Sweep(ctx context.Context, keep []ID) error {
	lacking := make([][]ID, len(b.places))
	for i, p := range b.places {
		names, err := p.list(ctx)
		if err != nil {
			return err
		}
		garbage, missing := compare(names, keep)
		if err := p.remove(ctx, garbage); err != nil {
			return err
		}
		lacking[i] = missing
	}
	if len(b.places) == 2 {
		// A second copy is made where there is room for one; that there is none is no fault.
		_ = b.refill(ctx, b.database, b.local, slices.DeleteFunc(lacking[0], ID.Bulky))
		_ = b.refill(ctx, b.local, b.database, lacking[1])
	}
	return nil
}

// compare finds the names that are not to be kept, and what is to be kept but is not among them, linked objects first.
func compare(names []string, keep []ID) (garbage []string, missing []ID) {
	wanted := make(map[string]ID, len(keep))
	for _, id := range keep {
		wanted[id.String()] = id
	}
	for _, name := range names {
		if _, ok := wanted[name]; !ok {
			garbage = append(garbage, name)
		}
		delete(wanted, name)
	}
	var leaves []ID
	for _, id := range wanted {
		if id.linked() {
			missing = append(missing, id)
		} else {
			leaves = append(leaves, id)
		}
	}
	return garbage, append(missing, leaves...)
}

func (b *pageBackend) refill(ctx context.Context, from, to *place, ids []ID) error {
	const batch = 128
	for some := range slices.Chunk(ids, batch) {
		packed, err := from.read(ctx, some)
		if err != nil {
			return err
		}
		var found Save
		for i, data := range packed {
			if len(data) > 0 {
				found.IDs, found.Packed = append(found.IDs, some[i]), append(found.Packed, data)
			}
		}
		if _, err := to.write(ctx, placeCall{Optional: to == b.local}, found); err != nil {
			return err
		}
	}
	return nil
}

func (b *pageBackend) Erase(ctx context.Context) error {
	_, err := bridge.Ask[any](ctx, b.page, "storage.erase", nil)
	return err
}

func (b *pageBackend) Usage(ctx context.Context) (Usage, error) {
	return bridge.Ask[Usage](ctx, b.page, "storage.usage", nil)
}

func (b *pageBackend) Secrets(ctx context.Context) (string, error) {
	if b.local == nil {
		return "", nil
	}
	return bridge.Ask[string](ctx, b.page, "storage.secrets", nil)
}

func (b *pageBackend) SetSecrets(ctx context.Context, text string) error {
	if b.local == nil {
		if text == "{}" || text == "null" {
			return nil
		}
		return errors.New("keys are kept only in localStorage, which this browser has turned off; choose not to remember the key")
	}
	return fitted(bridge.Ask[bool](ctx, b.page, "storage.setSecrets", text))
}

func (b *pageBackend) CacheGet(ctx context.Context, key string) ([]byte, error) {
	in, err := bridge.Pack(key)
	if err != nil || b.database == nil {
		return nil, err
	}
	answer, err := b.page.Call(ctx, "storage.cacheGet", in, nil)
	if err != nil || len(answer.Blobs) == 0 {
		return nil, err
	}
	return answer.Blobs[0], nil
}

func (b *pageBackend) CachePut(ctx context.Context, key string, data []byte) error {
	if b.database == nil {
		return nil
	}
	_, err := bridge.Ask[any](ctx, b.page, "storage.cachePut", key, data)
	return err
}
