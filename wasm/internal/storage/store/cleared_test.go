package store_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/store/storetest"
)

var picture = store.Object{Data: []byte("picture"), Bulky: true}

// watched is an open tab. Its clock must be synctest's.
type watched struct {
	*store.Store
	closed chan struct{}
	told   []error
}

func watch(t *testing.T, page *storetest.Page) *watched {
	w := &watched{Store: open(t, page), closed: make(chan struct{})}
	page.Other = bridge.Routes{"storage.closed": bridge.Action(func(ctx context.Context, _ any) error {
		select {
		case <-w.closed:
		case <-ctx.Done():
		}
		return ctx.Err()
	})}
	go w.Watch(t.Context(), func(err error) { w.told = append(w.told, err) })
	synctest.Wait()
	return w
}

func (w *watched) clear(places ...*storetest.Place) {
	synctest.Wait()
	for _, place := range places {
		place.Clear()
	}
	w.closed <- struct{}{}
	time.Sleep(time.Minute)
	synctest.Wait()
}

func TestAnOpenTabWritesBackWhatItStillHas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		page := storetest.NewPage()
		ids := mustSave(t, open(t, page), text("never read"), picture)
		tab := watch(t, page)
		_, err := tab.Get(ids[1])
		assert.NoError(t, err)
		tab.clear(page.Database)
		assert.Empty(t, tab.told)
		page.Local.Clear()
		assert.Equal(t, []string{"never read", "picture"}, saved(t, page))
	})
}

func TestWhatAClearingTookIsToldOnce(t *testing.T) {
	for name, whileOpen := range map[string]bool{"tab open": true, "tab closed": false} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				page := storetest.NewPage()
				mustSave(t, open(t, page), text("a"), picture)
				if !whileOpen {
					page.Database.Clear()
				}
				tab := watch(t, page)
				if whileOpen {
					tab.clear(page.Database)
				}
				assert.Equal(t, []error{nil}, tab.told)
				tab.clear(page.Database)
				assert.Len(t, tab.told, 1)
				page.Local.Clear()
				assert.Equal(t, []string{"a", "?"}, saved(t, page))
			})
		})
	}
}

func TestALostFolderDoesNotStopTheRestBeingWrittenBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		page := storetest.NewPage()
		ids := mustSave(t, open(t, page), text("a"), store.Object{Links: []store.ID{{1}}})
		delete(page.Local.Objects, ids[1].String())
		page.Database.Clear()
		assert.Len(t, watch(t, page).told, 1)
		page.Local.Clear()
		assert.Equal(t, []string{"a", "?"}, saved(t, page))
	})
}

func TestAWriteBackThatFailsSaysWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		page := storetest.NewPage()
		tab := watch(t, page)
		mustSave(t, tab.Store, text("a"), picture)
		page.Local.Capacity, page.Database.Capacity = 1, 1
		tab.clear(page.Database)
		assert.Equal(t, []error{store.ErrFull}, tab.told)
	})
}

func TestClearingEverythingIsLeftAloneUntilTheNextSave(t *testing.T) {
	for _, page := range []*storetest.Page{storetest.NewPage(), {Local: storetest.NewPage().Local}} {
		synctest.Test(t, func(t *testing.T) {
			tab := watch(t, page)
			ids := mustSave(t, tab.Store, text("a"), picture)
			if page.Database != nil {
				tab.clear(page.Local, page.Database)
				assert.Empty(t, page.Database.Objects)
			}
			page.Local.Clear()
			var batch store.Batch
			list := batch.Put(store.Object{Links: append(ids, batch.Put(text("new")))})
			assert.NoError(t, tab.Commit(t.Context(), &batch, []byte(`"`+list.String()+`"`), []store.ID{list}))
			synctest.Wait()
			assert.Equal(t, []string{"a", "picture", "new"}, saved(t, page))
		})
	}
}
