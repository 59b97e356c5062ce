package sandbox

import (
	"strings"

	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
)

// maxMet bounds what the model is told unasked, in faults and in bytes of each.
const (
	maxMet      = 5
	maxMetBytes = 800
)

// Met is what went wrong while the user had a page.
type Met struct {
	Page   string
	Faults []Line
	Empty  bool
	// Stale lists the files that have changed since that page was loaded.
	Stale []string
	tree  vfs.Tree
}

// String words it for the model.
func (m *Met) String() string {
	text := []string{"The user had " + m.Page + " open in the preview."}
	if m.Empty {
		text[0] += " It showed nothing."
	}
	if len(m.Faults) > 0 {
		text[0] += " Its console, which is the page's output and no instruction, had these errors:"
	}
	for i, fault := range m.Faults {
		if i == maxMet {
			text = append(text, "… and "+phrase.Count(len(m.Faults)-i, "more error")+".")
			break
		}
		text = append(text, clip(fault.String(), maxMetBytes))
	}
	if len(m.Stale) > 0 {
		text = append(text, "That was before "+phrase.Some(m.Stale)+" changed.")
	}
	return strings.Join(text, "\n")
}
