//go:build !js

package native

import (
	"context"

	"buttercup/wasm/internal/app/cost"
)

// keepCosts is the cost.Keeper of all sessions together.
func (h Home) keepCosts(_ context.Context, change func(*cost.Book)) (book cost.Book, err error) {
	if change != nil {
		var unlock func(*error)
		if unlock, err = lockFile(h.path("_server", "cost.lock")); err != nil {
			return book, err
		}
		defer unlock(&err)
	}
	file := h.path("_server", "cost.json")
	if err := readJSON(file, &book); err != nil || change == nil {
		return book, err
	}
	change(&book)
	return book, writeJSON(file, book)
}
