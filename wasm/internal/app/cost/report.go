package cost

import (
	"fmt"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/phrase"
)

// bill is what some calls cost. If it has gaps, there is more whose cost is not known.
type bill struct {
	dollars float64
	gaps    bool
}

func (b bill) String() string {
	amount := fmt.Sprintf("$%.2f", b.dollars)
	switch {
	case b.dollars > 0 && b.dollars < 0.0001:
		amount = "under $0.0001"
	case b.dollars > 0 && b.dollars < 1:
		amount = fmt.Sprintf("$%.4f", b.dollars)
	}
	switch {
	case b.gaps && b.dollars == 0:
		return "unknown"
	case b.gaps:
		return amount + " and an unknown amount"
	}
	return amount
}

// bill takes the vendor's own amount first, then the user's price, then the listed one. Its source is "" if there is no price.
func (r Row) bill(prices map[string]llm.Price) (_ bill, source string) {
	price, given := prices[r.Model]
	switch {
	case r.Open == llm.Usage{} && r.Charged.Dollars > 0:
		source = "as the vendor reports"
	case given:
		source = "at your price"
	case r.Local:
		return bill{}, "runs locally"
	case r.Listed != nil && r.Long > 0:
		return bill{r.Charged.Dollars + r.Listed.Of(r.Open), true}, "as the listed price is higher for " + phrase.Count(r.Long, "long call")
	case r.Listed != nil:
		price, source = *r.Listed, "at the listed price"
	}
	return bill{r.Charged.Dollars + price.Of(r.Open), source == "" || r.Uncounted > 0}, source
}

// Report puts a chat's tally and the day's into words, in lines that fit a phone.
func Report(chat Tally, book Book) string {
	text := chat.report("This chat", book.Prices) + "\n\n" + book.Today.report("Today, in all chats", book.Prices)
	for _, row := range chat.Plus(book.Today...) {
		if _, source := row.bill(book.Prices); source == "" {
			return text + "\n\nTo give a price, in dollars for a million tokens:\n/cost price " + row.Model + " IN OUT [CACHED]"
		}
	}
	return text
}

func (t Tally) report(title string, prices map[string]llm.Price) string {
	if len(t) == 0 {
		return title + ": no model call has been counted."
	}
	var total bill
	var lines []string
	for _, row := range t {
		own, source := row.bill(prices)
		total = bill{total.dollars + own.dollars, total.gaps || own.gaps}
		used := row.Charged.Plus(row.Open)
		lines = append(lines, row.Model, fmt.Sprintf("  %s: %s in, %s out", phrase.Count(row.Calls, "call"), phrase.Thousands(max(used.Input, 0)), phrase.Thousands(max(used.Output, 0))))
		if used.Cached > 0 && used.Input > 0 { // a server may reuse its cache and report no count
			lines = append(lines, fmt.Sprintf("  %s from the cache (%d%%)", phrase.Thousands(used.Cached), 100*used.Cached/used.Input))
		}
		if row.Uncounted > 0 {
			lines = append(lines, "  no token count for "+phrase.Count(row.Uncounted, "call"))
		}
		if source == "" {
			source = "no price is known"
		}
		lines = append(lines, "  "+strings.TrimPrefix(own.String()+", "+source, "unknown, "))
	}
	return title + ": " + total.String() + "\n" + phrase.Lines(lines)
}
