package toolbox

import (
	"context"
	"path"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

// NPM is where the npm tools look.
type NPM struct {
	Toolchain func() toolchain.Client
	// URLs gives the settings cdnUrl and cdnDataUrl as they are at the time of a call.
	URLs func() (cdn, data string)
}

func (n NPM) ask(ctx context.Context, route string, query toolchain.PackageQuery) (toolchain.PackageAnswer, error) {
	query.CDN, query.Data = n.URLs()
	return n.Toolchain().AskPackage(ctx, route, query)
}

type npmInfoInput struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
}

// Info is the npm_info tool.
func (n NPM) Info() tool.Tool {
	return tool.New(tool.Def[npmInfoInput]{
		Name:        "npm_info",
		Description: "Look up an npm package: its versions, what can be imported from it, and its dependencies.",
		Traits:      tool.Network,
		Show:        func(in npmInfoInput) (llm.Display, error) { return llm.Display{Title: in.Name}, nil },
		Run: func(ctx context.Context, in npmInfoInput) (tool.Result, error) {
			answer, err := n.ask(ctx, toolchain.RoutePackageInfo, toolchain.PackageQuery{Name: in.Name, Version: in.Version})
			return tool.Result{Text: answer.Text, Display: llm.Display{Summary: answer.Version}}, err
		},
	})
}

type npmFileInput struct {
	Name     string `json:"name"`
	Path     string `json:"path,omitempty" jsonschema:"a file to read, or a folder to list; omit to list the package"`
	Version  string `json:"version,omitempty"`
	MaxChars int    `json:"max_chars,omitempty"`
}

// File is the npm_file tool.
func (n NPM) File() tool.Tool {
	return tool.New(tool.Def[npmFileInput]{
		Name:        "npm_file",
		Description: "Read a file of an npm package, or list its files. README.md and the .d.ts files give its real API.",
		Traits:      tool.Network,
		Show: func(in npmFileInput) (llm.Display, error) {
			return llm.Display{Title: path.Join(in.Name, in.Path)}, nil
		},
		Run: func(ctx context.Context, in npmFileInput) (tool.Result, error) {
			answer, err := n.ask(ctx, toolchain.RoutePackageFile, toolchain.PackageQuery{Name: in.Name, Version: in.Version, Path: in.Path})
			return tool.Result{Text: answer.Text + "\n\n" + excerpt(answer.File, in.MaxChars), Display: llm.Display{Summary: answer.Version}}, err
		},
	})
}
