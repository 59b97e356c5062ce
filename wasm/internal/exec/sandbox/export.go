package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
)

// maxExport bounds the files inside one exported page, which a browser must hold as a single string.
const maxExport = 128 << 20

// workerCall finds the script of `new Worker("a.js")` and of `new Worker(new URL("./a.js", import.meta.url))`.
var workerCall = pattern.Lazy("new Worker\\(\\s*(?:new URL\\(\\s*)?[\"'`]([^\"'`]+)")

// bundle is an app as js/inner/frame/standalone.js takes it.
type bundle struct {
	Entry   string                  `json:"entry"`
	First   string                  `json:"first"`
	Pages   map[string]exportedPage `json:"pages"`
	Modules map[string]string       `json:"modules"`
	Files   []shipped               `json:"files"`
	report  Exported
}

type exportedPage struct {
	HTML      string   `json:"html"`
	Libraries []string `json:"libraries"`
	// Aliases gives the file for each other path that names one on this page.
	Aliases map[string]string `json:"aliases"`
}

// Exported is an app as one HTML file.
type Exported struct {
	HTML string
	// Files are those that it holds, and Faulty the pages among them that do not link.
	Files, Faulty []string
	// Missing are files that its code names and that it lacks, and Sites the hosts that its code names.
	Missing, Sites []string
	CallsModel     bool
}

// Export gives one HTML file that runs an app with nothing beside it. It holds the
// preview's own runtime, so what worked there works in it. A page that does not link is refused.
func (p *Preview) Export(ctx context.Context, page string) (out Exported, err error) {
	address, err := p.addressOfPage(page)
	if err != nil {
		return out, err
	}
	app, err := gather(ctx, p.Linker(), p.Files.Tree(), address)
	if err != nil {
		return out, err
	}
	runtime, err := bridge.Ask[struct{ Guest, Code string }](ctx, p.Page, "preview.runtime", nil)
	if err != nil {
		return out, err
	}
	// Marshal writes < as an escape, so nothing in the app can end the script.
	data, err := json.Marshal([]any{runtime.Code + "\nStandalone.start(app, guest);", app, runtime.Guest})
	const shell = `<!doctype html><meta charset="utf-8"><script>
onload = () => (([code, ...parts]) => new Function("app", "guest", code)(...parts))(%s);
</script>
`
	app.report.HTML = fmt.Sprintf(shell, data)
	return app.report, err
}

func gather(ctx context.Context, linker Linker, tree vfs.Tree, address string) (*bundle, error) {
	entry, err := pathOf(tree, "", address)
	if err != nil {
		return nil, err
	}
	contents, text, err := appFiles(tree, entry)
	if err != nil {
		return nil, err
	}
	var workers []string
	for _, call := range workerCall().FindAllStringSubmatch(text, -1) {
		workers = append(workers, path.Base(call[1]))
	}
	app := &bundle{Entry: visitTo(tree, entry, address).address, First: entry, Pages: map[string]exportedPage{}, Modules: map[string]string{}, Files: []shipped{}}
	app.report.Missing, app.report.Sites = unheld(contents, text)
	app.report.CallsModel = CallsModel(text)
	for _, file := range contents {
		app.report.Files = append(app.report.Files, file.Path)
		app.Files = append(app.Files, shipped{Path: file.Path, Type: vfs.MediaType(file.Path), Data: file.Data})
		if file.Path == entry || vfs.MediaType(file.Path) == vfs.MediaType(".html") {
			linked, err := linker.LinkPage(ctx, tree, file.Path)
			if err != nil {
				return nil, err
			}
			if linked.Failed() && file.Path == entry {
				return nil, fmt.Errorf("%s was not exported, because it has faults:\n%s", entry, problemText(linked))
			}
			if linked.Failed() {
				app.report.Faulty = append(app.report.Faulty, file.Path)
			}
			at := visitTo(tree, file.Path, "")
			page := exportedPage{HTML: string(withBase(linked, at.address)), Libraries: []string{}, Aliases: aliases(tree, at, contents)}
			for _, code := range linked.Libraries {
				page.Libraries = append(page.Libraries, string(code))
			}
			app.Pages[file.Path] = page
		}
		if slices.Contains(workers, path.Base(file.Path)) {
			if linked, err := linkWorker(ctx, linker, tree, file.Path); err == nil {
				app.Modules[file.Path] = string(linked.Code)
			}
		}
	}
	return app, ctx.Err()
}

// appFiles picks the files of the app that starts at entry, and also returns all their text. Starting from the
// page, it takes each file that those taken so far could name, so that notes and data beside an app stay private.
func appFiles(tree vfs.Tree, entry string) (taken []vfs.Content, text string, err error) {
	rest, err := tree.Files()
	if err != nil {
		return nil, "", err
	}
	var all strings.Builder
	var size int64
	home, _ := visitTo(tree, entry, "").pathOf(tree, root) // the root is in the workspace
	for {
		var named []vfs.File
		code := mentions{code: all.String(), entry: entry, home: home, folders: map[string]bool{}}
		rest = slices.DeleteFunc(rest, func(file vfs.File) bool {
			wanted := file.Path == entry || (!hidden(file.Path) && !vfs.IsSecret(file.Path) && code.mean(file.Path))
			if wanted {
				named, size = append(named, file), size+file.Size()
			}
			return wanted
		})
		if size > maxExport {
			return nil, "", fmt.Errorf("the app's files are over %s, too much for one page; export a ZIP", vfs.Size(maxExport))
		}
		if len(named) == 0 {
			return taken, all.String(), nil
		}
		for content := range tree.Read(named) {
			if content.Err != nil {
				return nil, "", content.Err
			}
			taken = append(taken, content)
			if text, err := vfs.Text(content.Data); err == nil {
				all.WriteString(text + "\n")
			}
		}
	}
}
