package sandbox

import (
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
)

// CallsModel reports whether code names the user's model, which is there only inside ButterCup.
func CallsModel(code string) bool { return strings.Contains(code, modelRoot) }

// aliases maps each other path under which the preview serves one of files to a page, such as
// logo.svg for app/public/logo.svg. It asks pathOf, so that an exported file cannot come to differ.
func aliases(tree vfs.Tree, page visit, files []vfs.Content) map[string]string {
	found := map[string]string{}
	for _, file := range files {
		for _, whole := range []string{"/" + file.Path, strings.Replace("/"+file.Path, "/public/", "/", 1)} {
			for _, name, more := strings.Cut(whole, "/"); more; _, name, more = strings.Cut(name, "/") {
				names := []string{name}
				if path.Base(name) == "index.html" {
					names = append(names, strings.TrimSuffix(strings.TrimSuffix(name, "index.html"), "/"))
				}
				for _, name := range names {
					if served, _ := page.pathOf(tree, addressOf(name)); served == file.Path && name != served {
						found[name] = served
					}
				}
			}
		}
	}
	return found
}

// linkTarget finds the plain text that follows href=, src= or fetch(.
var linkTarget = pattern.Lazy(`(?:\b(?:href|src)\s*=|\bfetch\()\s*["']([^"'\s{}<>?#]+)[^"'\s]*["']\s*(\+?)`)

// unheld lists the files that the app's code names and that the export lacks, and the other sites that it names.
func unheld(files []vfs.Content, text string) (missing, sites []string) {
	for _, found := range linkTarget().FindAllStringSubmatch(text, -1) {
		target := found[1]
		base := strings.ReplaceAll(path.Base(target), "%20", " ")
		if _, rest, ok := strings.Cut(target, "//"); ok {
			site, _, _ := strings.Cut(rest, "/")
			if !strings.HasSuffix(site, ".invalid") && !slices.Contains(sites, site) {
				sites = append(sites, site)
			}
		} else if found[2] == "" && len(path.Ext(base)) > 1 && !strings.ContainsAny(base, ":%") && !strings.Contains(target, ":") && !slices.Contains(missing, target) &&
			!slices.ContainsFunc(files, func(file vfs.Content) bool { return path.Base(file.Path) == base }) {
			missing = append(missing, target)
		}
	}
	return missing, sites
}
