package toolbox

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/download"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

const usualChars = 20_000

type httpGetInput struct {
	URL      string `json:"url"`
	MaxChars int    `json:"max_chars,omitempty"`
}

// HTTPGet is the http_get tool.
func HTTPGet(downloads download.Client) tool.Tool {
	return tool.New(tool.Def[httpGetInput]{
		Name: "http_get",
		Description: "Fetch a URL and read it as text. A browser can read only servers that allow it (CORS): " +
			"most APIs, CDNs and raw.githubusercontent.com do, most web sites do not.",
		Traits: tool.Network,
		Show:   func(in httpGetInput) (llm.Display, error) { return llm.Display{Title: in.URL}, nil },
		Run: func(ctx context.Context, in httpGetInput) (tool.Result, error) {
			file, err := downloads.Get(ctx, strings.TrimSpace(in.URL))
			if err != nil {
				return tool.Result{}, err
			}
			status := fmt.Sprintf("HTTP %d", file.Status)
			return tool.Result{
				Text:    strings.TrimSpace(status+" "+file.ContentType) + "\n\n" + excerpt(file.Data, in.MaxChars),
				Display: llm.Display{Summary: status},
				Failed:  !file.OK(),
			}, nil
		},
	})
}

// excerpt gives the start of a download as text, and says what it leaves out.
func excerpt(data []byte, maxChars int) string {
	text, err := vfs.Text(data)
	if err != nil {
		return fmt.Sprintf("[%d bytes, not shown: %v]", len(data), err)
	}
	if maxChars <= 0 {
		maxChars = usualChars
	}
	shown := 0
	for end := range text {
		if shown == maxChars {
			return fmt.Sprintf("%s\n[Cut: this is %d of %d characters. Raise max_chars for more.]", text[:end], shown, utf8.RuneCountInString(text))
		}
		shown++
	}
	return text
}
