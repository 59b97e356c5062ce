package toolbox

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

// Navigate is the navigate tool.
func Navigate(viewer Viewer) tool.Tool {
	return tool.New(tool.Def[sandbox.Action]{
		Name: "navigate",
		Description: "Operate the page that preview opened, as a user would. inspect lists its elements with selectors " +
			"and positions; text reads it; evaluate runs code in it. Aim with selector, or x and y. Each action reports what it hit, and new errors.",
		Traits: tool.Executes | tool.NeedsPage | tool.Repeatable,
		Enums:  map[string][]string{"action": sandbox.Actions()},
		Show: func(in sandbox.Action) (llm.Display, error) {
			parts := slices.DeleteFunc([]string{in.Action, in.Selector, cmp.Or(in.Key, in.Text, in.Path)}, func(s string) bool { return s == "" })
			return llm.Display{Title: strings.Join(parts, " "), Code: in.Code}, nil
		},
		Run: func(ctx context.Context, in sandbox.Action) (tool.Result, error) {
			report, err := viewer.Act(ctx, in)
			if err != nil {
				return pageFailure(ctx, report, err)
			}
			text := []string{report.Told}
			if report.Moved || report.Rerouted {
				text = append(text, "The page is now "+pageName(report)+".")
			}
			text = append(text, newConsole(report)...)
			reads := in.Action == "inspect" || in.Action == "text" || in.Action == "styles"
			switch {
			case report.Moved || report.Scene.Empty:
				text = append(text, sceneLines(report.Scene)...)
			case !reads && report.Scene.Changed != "":
				text = append(text, "New on the page: "+report.Scene.Changed)
			}
			result := pageResult(report, text)
			if result.Failed = report.Refused; report.Refused {
				result.Display.Summary = "not done"
			}
			return result, nil
		},
	})
}
