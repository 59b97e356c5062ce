package toolbox

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/tool"
)

// Viewer shows a page, and lets the agent see and operate it. A *sandbox.Preview is one.
type Viewer interface {
	Open(ctx context.Context, page string, size sandbox.Size) (sandbox.Report, error)
	Act(ctx context.Context, action sandbox.Action) (sandbox.Report, error)
	Capture(ctx context.Context) (sandbox.Report, error)
}

type previewInput struct {
	Path   string `json:"path"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
}

// Preview is the preview tool.
func Preview(viewer Viewer) tool.Tool {
	return tool.New(tool.Def[previewInput]{
		Name: "preview",
		Description: "Open an HTML file as a running page, and get its errors, console output and what it shows. " +
			"Call it again after each edit. Modules, TypeScript, JSX and npm imports need no build step.",
		Traits: tool.Executes | tool.NeedsPage | tool.Essential,
		Show:   func(in previewInput) (llm.Display, error) { return llm.Display{Title: in.Path}, nil },
		Run: func(ctx context.Context, in previewInput) (tool.Result, error) {
			report, err := viewer.Open(ctx, in.Path, sandbox.Size{Width: in.Width, Height: in.Height})
			if err != nil {
				return pageFailure(ctx, report, err)
			}
			text := slices.Concat([]string{"Opened " + pageName(report) + "."}, pageConsole(report), sceneLines(report.Scene))
			if len(report.Stored) > 0 {
				text = append(text, "localStorage is kept from earlier previews, with the keys "+phrase.First(report.Stored, 5)+".")
			}
			if report.Met != nil {
				text = append(text, "Earlier: "+report.Met.String())
			}
			result := pageResult(report, text)
			result.Failed = report.Scene.Empty || countFaults(report.Lines) > 0
			return result, nil
		},
	})
}

// Screenshot is the screenshot tool. noVision reports whether the model is known to take no pictures.
func Screenshot(viewer Viewer, noVision func() bool, fit picture.Fitter) tool.Tool {
	return tool.New(tool.Def[struct{}]{
		Name:        "screenshot",
		Traits:      tool.Reads | tool.NeedsPage,
		Description: "See the page that preview opened, as it is now. A pixel of the picture is an x or y for navigate.",
		Run: func(ctx context.Context, _ struct{}) (tool.Result, error) {
			if noVision() {
				return outline(ctx, viewer)
			}
			report, err := viewer.Capture(ctx)
			if err != nil {
				return pageFailure(ctx, report, err)
			}
			image, err := fit(ctx, report.Picture)
			if err != nil {
				return tool.Result{}, fmt.Errorf("the screenshot failed: %w", err)
			}
			head := "A screenshot of " + pageName(report) + "."
			if edge := max(report.Scene.Width, report.Scene.Height); edge > picture.MaxEdge {
				head += fmt.Sprintf(" It is scaled down: multiply by %.2f for navigate.", float64(edge)/picture.MaxEdge)
			}
			result := pageResult(report, slices.Concat([]string{head}, newConsole(report), sceneLines(report.Scene)))
			result.Images = []llm.Image{image.Image}
			return result, nil
		},
	})
}

// outline stands in for a picture.
func outline(ctx context.Context, viewer Viewer) (tool.Result, error) {
	report, err := viewer.Act(ctx, sandbox.Action{Action: "inspect"})
	if err != nil {
		return pageFailure(ctx, report, err)
	}
	head := "You cannot see pictures, so this is a text outline of " + pageName(report) + "."
	return pageResult(report, slices.Concat([]string{head}, newConsole(report), sceneLines(report.Scene), []string{report.Told})), nil
}

func pageName(report sandbox.Report) string {
	name := report.Scene.Address
	if report.Scene.Title != "" {
		name += fmt.Sprintf(" (%q)", report.Scene.Title)
	}
	return fmt.Sprintf("%s at %d×%d", name, report.Scene.Width, report.Scene.Height)
}

func countFaults(lines []sandbox.Line) (faults int) {
	for _, line := range lines {
		if line.Fault() {
			faults++
		}
	}
	return faults
}

func pageConsole(report sandbox.Report) []string {
	lines := slices.Concat(consoleLines(report.Lines), pageHints(report.Lines))
	switch {
	case countFaults(report.Lines) > 0:
		return append([]string{"The page has errors:"}, lines...)
	case report.Scene.Empty || report.Scene.Unfilled != "":
		return lines
	}
	return append([]string{"No errors."}, lines...)
}

func newConsole(report sandbox.Report) []string {
	if len(report.Lines) == 0 {
		return nil
	}
	return slices.Concat([]string{"New in the console:"}, consoleLines(report.Lines), pageHints(report.Lines))
}

// pageHints names the way out of errors whose own words mislead.
func pageHints(lines []sandbox.Line) []string {
	return hintsFor(lines, []hint{
		{[]string{"Indexed Database API"}, "In a preview, IndexedDB works in the page and not in a worker."},
		{[]string{"serviceWorker", "ServiceWorker"}, "Service workers do not work in a preview."},
		{[]string{"require is not defined", "process is not defined"}, "This is a browser, not Node. Use import in a module script."},
	})
}

// sceneLines says what the page shows, and above all when that is nothing.
func sceneLines(s sandbox.Scene) (text []string) {
	switch {
	case s.Empty && s.Canvases > 0:
		text = append(text, "THE PAGE LOOKS EMPTY: its canvas is all one colour, and there is nothing else.")
	case s.Empty:
		text = append(text, "THE PAGE IS EMPTY: no text, control or picture is visible.")
	default:
		if s.Text != "" {
			text = append(text, "Text: "+s.Text)
		}
		text = append(text, fmt.Sprintf("Visible: controls %d, pictures %d, canvases %d.", s.Controls, s.Pictures, s.Canvases))
		if s.BlankCanvases > 0 {
			text = append(text, "A canvas is all one colour: nothing is drawn on it yet.")
		}
	}
	if s.Unfilled != "" {
		text = append(text, "Nothing has been rendered into "+s.Unfilled+". If an app belongs there, check that its script is loaded and mounts it.")
	}
	if s.FullWidth > s.Width {
		text = append(text, fmt.Sprintf("The page is %d px wide, so it scrolls sideways.", s.FullWidth))
	}
	if s.FullHeight > s.Height {
		text = append(text, fmt.Sprintf("The page is %d px high; scroll to see the rest.", s.FullHeight))
	}
	if s.Loading {
		text = append(text, "It is still waiting for a request. Wait with navigate, then look again.")
	}
	return text
}

// pageResult ends a tool's text with what holds for every look at a page.
func pageResult(report sandbox.Report, text []string) tool.Result {
	summary := "ok"
	if faults := countFaults(report.Lines); faults > 0 {
		summary = fmt.Sprintf("errors: %d", faults)
	} else if report.Scene.Empty {
		summary = "empty page"
	}
	if len(report.Stale) > 0 {
		text = append(text, "This page was loaded before "+phrase.First(report.Stale, 5)+" changed. Call preview to load it again.")
	}
	if report.ModelCalls > 0 {
		text = append(text, fmt.Sprintf("(model calls by this page: %d)", report.ModelCalls))
	}
	return tool.Result{Text: strings.Join(text, "\n"), Display: llm.Display{Summary: summary}}
}

// pageFailure keeps the console beside an error, since it often holds the cause.
func pageFailure(ctx context.Context, report sandbox.Report, err error) (tool.Result, error) {
	if ctx.Err() != nil || len(report.Lines) == 0 {
		return tool.Result{}, err
	}
	return tool.Result{}, fmt.Errorf("%w\n%s", err, strings.Join(newConsole(report), "\n"))
}
