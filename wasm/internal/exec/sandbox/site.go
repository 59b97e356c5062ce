package sandbox

import (
	"io/fs"
	"net/url"
	"path"
	"strings"
)

const indexPage = "index.html"

// visit is a page at one address. A router changes the address and keeps the file.
type visit struct {
	// site is the folder that the address "/" stands for.
	site          string
	file, address string
}

// siteOf gives the folder that a server would be started in for a page: the
// nearest with an index.html and a package.json, or else the outermost with an index.html.
func siteOf(files fs.FS, file string) string {
	site := "."
	for folder := file; folder != "."; {
		if folder = path.Dir(folder); !isFile(files, path.Join(folder, indexPage)) {
			continue
		}
		if site = folder; isProject(files, site) {
			break
		}
	}
	return site
}

func isProject(files fs.FS, folder string) bool {
	return isFile(files, path.Join(folder, "package.json"))
}

// visitTo gives a file its address within its site, with the query and fragment of another address.
func visitTo(files fs.FS, file, from string) visit {
	site := siteOf(files, file)
	name := strings.TrimPrefix(file, site+"/")
	if path.Base(name) == indexPage {
		name = strings.TrimSuffix(name, indexPage)
	}
	return visit{site: site, file: file, address: addressOf(name) + queryOf(from)}
}

// queryOf gives what follows the path of an address.
func queryOf(address string) string {
	if at := strings.IndexAny(address, "?#"); at >= 0 {
		return address[at:]
	}
	return ""
}

// pathOf gives the workspace file that the page means by a URL. The site's own files come first.
func (v visit) pathOf(files fs.FS, address string) (string, error) {
	name, err := pathOf(files, v.file, address)
	if err != nil || v.site == "" || v.site == "." {
		return name, err
	}
	u, _ := url.Parse(address) // pathOf has parsed it
	inSite := path.Join(v.site, path.Clean(u.Path))
	for _, file := range []string{inSite, path.Join(inSite, indexPage), path.Join(v.site, "public", path.Clean(u.Path))} {
		if isFile(files, file) {
			return file, nil
		}
	}
	if isFile(files, name) || under(v.site, name) {
		return name, nil
	}
	return inSite, nil
}

// route is the address without its origin.
func (v visit) route() string { return clip("/"+strings.TrimPrefix(v.address, root), 300) }

// name is how a report names the page: by its file, and by its route if that does not lead to the file.
func (v visit) name(files fs.FS) string {
	if file, _ := v.pathOf(files, v.address); file == v.file {
		return v.file + clip(queryOf(v.address), 300)
	}
	return v.file + ", route " + v.route()
}

// isRoute reports whether an address is one that a development server would answer with the app's index.html.
func isRoute(address string) bool {
	u, err := url.Parse(address)
	return err == nil && path.Ext(u.Path) == ""
}
