// Package cost counts the tokens of every model call, by chat and by day, and puts a price on them where one is known.
// The counts lie outside undo, which gives no money back.
package cost

import (
	"cmp"
	"slices"

	"buttercup/wasm/internal/model/llm"
)

// Row is the calls of one model. Its JSON form is stored.
type Row struct {
	// Model is PROVIDER/NAME.
	Model string `json:"model"`
	// Local is true of a model that runs on the user's own machine. Listed is the price in the vendor's list of models.
	Local  bool       `json:"local,omitempty"`
	Listed *llm.Price `json:"listed,omitempty"`
	// Uncounted is how many of the Calls came with no count of tokens, as one that is stopped halfway may.
	Calls     int `json:"calls"`
	Uncounted int `json:"uncounted,omitempty"`
	// Long is how many were too long for the Listed price to hold.
	Long int `json:"long,omitempty"`
	// Charged sums the calls for which the vendor named an amount, and Open the others.
	Charged llm.Usage `json:"charged,omitzero"`
	Open    llm.Usage `json:"open,omitzero"`
}

// Tally has one Row for each model.
type Tally []Row

// Plus leaves t as it is.
func (t Tally) Plus(rows ...Row) Tally {
	t = slices.Clone(t)
	for _, row := range rows {
		i := slices.IndexFunc(t, func(old Row) bool { return old.Model == row.Model })
		if i < 0 {
			t = append(t, row)
			continue
		}
		old := &t[i]
		old.Calls, old.Uncounted, old.Listed = old.Calls+row.Calls, old.Uncounted+row.Uncounted, cmp.Or(row.Listed, old.Listed)
		old.Charged, old.Open, old.Long = old.Charged.Plus(row.Charged), old.Open.Plus(row.Open), old.Long+row.Long
	}
	return t
}

// Book is what all workspaces share. Its JSON form is stored.
type Book struct {
	Day   string `json:"day"`
	Today Tally  `json:"today,omitempty"`
	// Prices are the user's, by Row.Model.
	Prices map[string]llm.Price `json:"prices,omitempty"`
}

// turnTo begins a new day's tally, if the book has another's.
func (b *Book) turnTo(day string) {
	if b.Day != day {
		b.Day, b.Today = day, nil
	}
}
