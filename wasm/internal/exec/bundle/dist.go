package bundle

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
)

// BuildOptions are the flags of `vite build`. Those left empty come from vite.config, or have Vite's defaults.
type BuildOptions struct{ Mode, Base, OutDir string }

// Site is what a build made. If a problem is more than a warning, it has no files.
type Site struct {
	// Folder is the workspace path that Files belong under.
	Folder string
	// IsInside reports whether Folder lies below the app's root, and so holds nothing but earlier builds.
	IsInside bool
	Files    map[string][]byte
	Problems []toolchain.Problem
}

// dist is the state of a build. Unlike a preview, it links packages with the app, so that unused code is dropped.
type dist struct {
	mode, base string
	// assets is the folder of the files whose names have a hash, with its slash.
	assets   string
	packages sync.Map // ID to *packages.Package
	barrels  barrels

	mu    sync.Mutex
	files map[string][]byte
}

func (d *dist) add(name string, data []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.files[name] = data
}

// Build makes the site that `vite build` would make of the project in folder.
func Build(files fs.FS, source *packages.Source, sandbox Sandbox, folder string, flags BuildOptions) (Site, error) {
	d := &dist{mode: cmp.Or(flags.Mode, "production"), files: map[string][]byte{}}
	l := &linker{files: files, source: source, sandbox: sandbox, dist: d, entry: path.Join(folder, "index.html"), chosen: map[string]choice{}}
	l.readProject()
	if l.config.Root == "" {
		l.config.Root = "/" + folder
	}
	l.config.OutDir = cmp.Or(flags.OutDir, l.config.OutDir)
	// Under a relative base, a URL in a script counts from the page and one in a sheet from the sheet, so all lie together.
	if d.base = strings.TrimSuffix(cmp.Or(flags.Base, l.config.Base, "/"), "/") + "/"; d.base != "./" {
		d.assets = "assets/"
	}
	site := Site{Folder: l.outDir(), IsInside: isBelow(l.outDir(), l.root())}
	if l.config.IsLibrary {
		return site, errors.New("build.lib is not supported; only pages are built")
	}
	if site.Folder == l.root() || isBelow(l.root(), site.Folder) {
		return site, fmt.Errorf("the build would write over the project, because its outDir is %s", site.Folder)
	}
	if len(l.config.Pages) == 0 {
		l.config.Pages = []string{"index.html"}
	}
	err := l.copyPublic()
	for _, name := range l.config.Pages {
		if l.entry = inProject(l.root(), name); err == nil && !l.out.Failed() {
			err = l.buildPage()
		}
	}
	if site.Problems = l.out.Problems; !l.out.Failed() {
		site.Files = d.files
	}
	return site, err
}

func isBelow(name, folder string) bool {
	return name != folder && (folder == "." || strings.HasPrefix(name, folder+"/"))
}

func (l *linker) publicDir() string { return inProject(l.root(), cmp.Or(l.config.PublicDir, "public")) }

func (l *linker) copyPublic() error {
	return fs.WalkDir(l.files, l.publicDir(), func(name string, d fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist) || (err == nil && d.IsDir()):
			return nil
		case err != nil:
			return err
		case vfs.IsSecret(name):
			l.add(toolchain.Problem{File: name, Warning: true, Text: "it was left out, because it may hold secrets"})
			return nil
		}
		data, err := fs.ReadFile(l.files, name)
		l.dist.add(strings.TrimPrefix(name, l.publicDir()+"/"), data)
		return err
	})
}

var headEnd = pattern.Lazy(`(?i)</head\s*>|<body\b|$`)

// buildPage gives a page one script and one sheet, in place of its modules and the workspace's sheets.
func (l *linker) buildPage() error {
	if !l.isFile(l.entry) {
		return errors.New(l.missing(l.entry))
	}
	if path.Ext(l.entry) != ".html" || !isBelow(l.entry, l.root()) {
		return fmt.Errorf("%s is not a page below the app's root; only such pages are built", l.entry)
	}
	if l.dist.assets == "" && path.Dir(l.entry) != l.root() {
		return fmt.Errorf("%s lies in a folder, which needs a base that starts with a slash", l.entry)
	}
	p, elements, err := l.openPage()
	if err != nil {
		return err
	}
	var imports strings.Builder
	for _, e := range elements {
		if part := p.takeOut(e); part.name != "" {
			fmt.Fprintf(&imports, "import %s;\n", quote(part.space+":"+part.name))
		}
	}
	var tags string
	if imports.Len() > 0 {
		urls, result := l.emit(module{generated, imports.String()}, strings.TrimSuffix(path.Base(l.entry), ".html"))
		l.addResult(result)
		tags = `  <script type="module" crossorigin src="` + urls[".js"] + "\"></script>\n  "
		if urls[".css"] != "" {
			tags += `  <link rel="stylesheet" crossorigin href="` + urls[".css"] + "\">\n  "
		}
	}
	html := splice(p.text, elements)
	at := headEnd().FindIndex(html)[0]
	l.dist.add(strings.TrimPrefix(relativeTo(l.root(), l.entry), "./"), slices.Concat(html[:at], []byte(tags), html[at:]))
	return nil
}

// takeOut removes an element whose code goes into the page's script or sheet, and gives that code. Others get their files' URLs.
func (p *page) takeOut(e *element) (part module) {
	isModule := e.Data == "script" && e.keyword("type") == "module"
	isSheet := e.Data == "link" && slices.Contains(strings.Fields(e.keyword("rel")), "stylesheet") && e.keyword("media") == ""
	attribute := "href"
	if e.Data == "script" {
		attribute = "src"
	}
	reference, external := e.get(attribute)
	found, err := p.locate(reference, p.entry)
	switch {
	case isModule && !external:
		part = p.addInline(e.body, p.place(e.bodyAt), ".js")
	case e.Data == "style" && refersToFiles(e):
		part = p.addInline(e.body, p.place(e.bodyAt), ".css")
	case (isModule || isSheet) && err != nil:
		p.report(p.place(e.start), err)
	case (isModule || isSheet) && found.space == inWorkspace && !isBelow(found.name, p.publicDir()):
		part = found
	case external && (e.Data == "script" || (e.Data == "link" && err == nil)):
		e.set(attribute, p.embed(e, reference))
		e.rewrite(e.body)
	default:
		p.media(e)
	}
	if part.name != "" {
		e.remove()
	}
	return part
}

// publish copies a file that a page names into the site, and gives its URL.
func (l *linker) publish(name string, data []byte) string {
	if rest, ok := strings.CutPrefix(name, l.publicDir()+"/"); ok {
		return l.dist.base + strings.TrimPrefix(urlOf(rest), toolchain.Root)
	}
	extension := path.Ext(name)
	file := fmt.Sprintf("%s%s-%.4x%s", l.dist.assets, strings.TrimSuffix(path.Base(name), extension), sha256.Sum256(data), extension)
	l.dist.add(file, data)
	return l.dist.base + strings.TrimPrefix(urlOf(file), toolchain.Root)
}

// emit links an entry into the site, and gives the URLs of its script and sheet by their endings.
func (l *linker) emit(entry module, name string) (map[string]string, api.BuildResult) {
	options := l.options()
	options.MinifyWhitespace, options.MinifyIdentifiers, options.MinifySyntax, options.Splitting = true, true, true, true
	options.EntryPointsAdvanced = []api.EntryPoint{{InputPath: "entry", OutputPath: name}}
	options.EntryNames, options.ChunkNames, options.AssetNames = "[name]-[hash]", "chunk-[hash]", "[name]-[hash]"
	if l.dist.assets != "" {
		options.PublicPath = l.dist.base + l.dist.assets
	}
	_, result := build(options, entry, l.resolve, l.load)
	for l.takeMarkers(result) {
		_, result = build(options, entry, l.resolve, l.load)
	}
	urls := map[string]string{}
	for _, file := range result.OutputFiles {
		base := path.Base(strings.ReplaceAll(file.Path, `\`, "/"))
		l.dist.add(l.dist.assets+base, file.Contents)
		if strings.HasPrefix(base, name+"-") {
			urls[path.Ext(base)] = l.dist.base + l.dist.assets + base
		}
	}
	return urls, result
}

// emitWorker links a worker's script apart from the page's, and gives its URL.
func (l *linker) emitWorker(file string) (string, error) {
	urls, result := l.emit(module{inWorkspace, file}, "worker")
	if len(result.Errors) > 0 {
		return "", located{l.problem(result.Errors[0], false)}
	}
	return urls[".js"], nil
}

var moduleRelativeURL = pattern.Lazy("\\bnew URL\\(\\s*[\"'`]([^\"'`$\\n]+)[\"'`](\\s*,\\s*import\\.meta\\.url)")

// importURLs makes an import of each new URL("file", import.meta.url), so that the file becomes a part of the site.
func (l *linker) importURLs(code, file string) string {
	var imports []string
	code = moduleRelativeURL().ReplaceAllStringFunc(code, func(call string) string {
		parts := moduleRelativeURL().FindStringSubmatch(call)
		found, err := l.locate(parts[1], file)
		if err != nil || found.space != inWorkspace || found.name == file {
			return call
		}
		query := "?url"
		if isScript(found.name) {
			query = workerURL
		}
		imports = append(imports, fmt.Sprintf("\nimport __url%d from %s;", len(imports), quote(relativeTo(path.Dir(file), found.name)+query)))
		return fmt.Sprintf("new URL(__url%d%s", len(imports)-1, parts[2])
	})
	return code + strings.Join(imports, "")
}

// include resolves an entry of a package to its file, which a build names by the package's ID and the path.
func (l *linker) include(pkg *packages.Package, entry string) (api.OnResolveResult, error) {
	l.dist.packages.LoadOrStore(pkg.ID(), pkg)
	found, err := l.packageLinker(pkg).entry(entry)
	return within(pkg, found.resolved()), err
}

func within(pkg *packages.Package, result api.OnResolveResult) api.OnResolveResult {
	if result.Namespace == inPackage {
		if string(pkg.SideEffects) == "false" && path.Ext(result.Path) != ".css" {
			result.SideEffects = api.SideEffectsFalse
		}
		result.Path = pkg.ID() + result.Path
	}
	return result
}

// included undoes within.
func (l *linker) included(name string) (packageLinker, string) {
	id := includedID().FindString(name)
	found, _ := l.dist.packages.Load(id)
	pkg, _ := found.(*packages.Package)
	return l.packageLinker(pkg), name[len(id):]
}

var includedID = pattern.Lazy(`^@?[^@]+@[^/]+`)

func (l *linker) resolveIncluded(args api.OnResolveArgs) (api.OnResolveResult, error) {
	p, file := l.included(args.Importer)
	target := p.pkg.ID() + path.Join(path.Dir(file), args.Path)
	if result, ok := l.dist.barrels.standIn(args.Importer, target); ok && isRelative(args.Path) && !isAsset(target) {
		return result, nil
	}
	args.Importer = file
	result, err := p.resolve(args)
	if err != nil || len(result.Warnings) == 0 {
		return within(p.pkg, result), err
	}
	d := result.Warnings[0].Detail.(dependency)
	w := l.aliased(want{Ref: d.Ref, from: p.pkg})
	if d.Optional && (!l.uses(w.Name) || !l.offers(w.Ref)) {
		return module{generated, "module.exports = {}; throw new Error(" + quote("Cannot find the package "+d.Name) + ")"}.resolved(), nil
	}
	_, pkg, err := l.copyFor(w)
	if err != nil {
		return api.OnResolveResult{}, fmt.Errorf("%s needs %s: %w", p.pkg.ID(), d.Name, err)
	}
	return l.include(pkg, w.Entry)
}
