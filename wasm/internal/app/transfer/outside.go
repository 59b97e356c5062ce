package transfer

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
)

// What an export's answer says about running outside ButterCup. All of it is read from the files; nothing is run.

const noModel = "calls your model at an address that exists only inside ButterCup. Name a server of your own there."

func listing(lead string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n" + lead + ": " + phrase.Some(items) + "."
}

func pageLimits(out sandbox.Exported) string {
	text := listing("These pages in it have faults, which their previews show", out.Faulty) +
		listing("Its code names these, but they are not in it", out.Missing) +
		listing("What it loads or links to on these sites needs the network", out.Sites)
	if out.CallsModel {
		text += "\nIt " + noModel
	}
	return text
}

// needsServer finds what a browser refuses in a page from disk.
var needsServer = regexp.MustCompile(`type=["']?module|(?:src|href)=["']/[^/]`)

func zipLimits(files []vfs.Change) string {
	var startable, unstartable, callers []string
	for _, file := range files {
		var manifest struct{ Scripts map[string]any }
		if path.Base(file.Path) != "package.json" {
			continue
		}
		if text, _ := vfs.Text(file.Data); json.Unmarshal([]byte(text), &manifest) == nil && manifest.Scripts["dev"] != nil {
			startable = append(startable, path.Dir(file.Path)+"/")
		}
	}
	for _, file := range files {
		if !slices.Contains(strings.Fields(".html .js .mjs .jsx .ts .tsx .vue .svelte"), path.Ext(file.Path)) {
			continue
		}
		text, _ := vfs.Text(file.Data) // what is not text names nothing
		if sandbox.CallsModel(text) {
			callers = append(callers, file.Path)
		}
		started := slices.ContainsFunc(startable, func(folder string) bool { return folder == "./" || strings.HasPrefix(file.Path, folder) })
		if path.Ext(file.Path) == ".html" && !started && needsServer.MatchString(text) {
			unstartable = append(unstartable, file.Path)
		}
	}
	text := listing("These folders have a script for `npm install && npm run dev`, which has not been tried", startable) +
		listing("These pages need a server such as `npx vite`, and any packages that they import; /export html needs neither", unstartable)
	if callers != nil {
		text += "\nThe code in " + phrase.Some(callers) + " " + noModel
	}
	return text
}
