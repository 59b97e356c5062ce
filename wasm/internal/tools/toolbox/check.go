package toolbox

import (
	"context"
	"fmt"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/tool"
)

// mostFindings is enough to act on: later faults often follow from the first.
const mostFindings = 5

// checked is the result of a saved proposal. It ends with what is wrong in the file that was written, or the imports that a move has broken, one problem a line.
// It never says that a file is right, so a check that could not run changes nothing.
func (w Workspace) checked(ctx context.Context, saved proposal) tool.Result {
	result := tool.Result{Text: saved.report, Display: saved.display}
	if w.Check == nil {
		return result
	}
	if saved.movedFrom != "" {
		if broken := w.brokenImports(ctx, saved.movedFrom, saved.movedTo); len(broken) > 0 {
			result.Text += "\nSome imports lead nowhere. Change them with edit, starting with:" + listed(broken)
		}
	}
	if saved.written == "" {
		return result
	}
	findings, err := w.Check(ctx, w.FS, saved.written)
	if err != nil || len(findings) == 0 {
		return result
	}
	heading := "It is saved, but has " + phrase.Count(len(findings), "problem")
	switch {
	case saved.inParts && len(findings) == 1 && findings[0].AtEnd:
		heading = "It is saved, but is not complete. If you have no more to append, fix this"
	case len(findings) > mostFindings:
		heading += ", starting with"
	}
	result.Text += "\n" + heading + ":" + listed(findings)
	result.Display.Summary += fmt.Sprintf(" · line %d: %s", findings[0].Line, findings[0].Text)
	if more := len(findings) - 1; more > 0 {
		result.Display.Summary += fmt.Sprintf(" (and %d more)", more)
	}
	return result
}

// listed puts each of the first findings on a new line.
func listed(findings []toolchain.Finding) (text string) {
	for _, finding := range findings[:min(len(findings), mostFindings)] {
		text += "\n" + finding.String()
	}
	return text
}
