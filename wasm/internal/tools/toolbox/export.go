package toolbox

import (
	"context"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

type exportInput struct {
	Filename string `json:"filename,omitempty"`
}

// ExportZip is the tool export_zip. export hands the user the ZIP, and says what it held.
func ExportZip(export func(ctx context.Context, filename string) (string, error)) tool.Tool {
	return tool.New(tool.Def[exportInput]{
		Name:        "export_zip",
		Traits:      tool.NeedsPage,
		Description: "Give the user all the files as a ZIP download.",
		Run: func(ctx context.Context, in exportInput) (tool.Result, error) {
			report, err := export(ctx, in.Filename)
			return tool.Result{Text: report, Display: llm.Display{Title: in.Filename}}, err
		},
	})
}
