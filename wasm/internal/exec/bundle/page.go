package bundle

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/vfs"
)

// page links one HTML file.
type page struct {
	*linker
	text string
	// modules are the page's module scripts, and what its classic scripts import().
	modules []pageModule
}

// Page links an HTML file into a document that needs no other file to start.
func Page(files fs.FS, source *packages.Source, sandbox Sandbox, entry string) (*toolchain.Linked, error) {
	l, err := newLinker(files, source, sandbox, entry)
	if err != nil {
		return nil, err
	}
	if extension := strings.ToLower(path.Ext(l.entry)); !slices.Contains([]string{".html", ".htm", ".svg"}, extension) {
		return nil, fmt.Errorf("%s is not a page: name an .html file", l.entry)
	}
	p, elements, err := l.openPage()
	if err != nil {
		return nil, err
	}
	p.reportUncompiled(elements)
	for _, e := range elements {
		p.link(e)
	}
	head, tail := p.linkModules()
	l.out.Scripts = append(l.out.Scripts, toolchain.Script{URL: "about:srcdoc", File: l.entry})
	l.out.Code = slices.Concat([]byte(toolchain.Preamble), head, splice(p.text, elements), tail)
	return &l.out, nil
}

// openPage reads the entry, and takes its import map.
func (l *linker) openPage() (p *page, elements []*element, err error) {
	l.isPage = true
	p = &page{linker: l}
	if p.text, err = l.readText(l.entry); err != nil {
		return nil, nil, err
	}
	p.text = l.fillEnv(p.text)
	elements = scan(p.text)
	for _, e := range elements {
		if e.Data == "script" && e.keyword("type") == "importmap" {
			l.decodeJSON(l.entry, padTo(p.place(e.bodyAt))+e.body, &l.imports)
			e.remove()
		}
	}
	return p, elements, nil
}

func (p *page) place(offset int) toolchain.Place { return placeAt(p.entry, p.text, offset) }

// reportUncompiled names the scripts that wait for Babel in a page that does not load it. A browser skips them without a word.
func (p *page) reportUncompiled(elements []*element) {
	loadsBabel := func(e *element) bool {
		return e.Data == "script" && isJavaScript(e.keyword("type")) && strings.Contains(e.keyword("src")+strings.ToLower(e.body), "babel")
	}
	for _, e := range elements {
		if kind := e.keyword("type"); e.Data == "script" && (kind == "text/babel" || kind == "text/jsx") && !slices.ContainsFunc(elements, loadsBabel) {
			p.report(p.place(e.start), fmt.Errorf(`a script of type %s runs only beside Babel: give it type="module", in which JSX is compiled`, kind))
		}
	}
}

func (p *page) link(e *element) {
	switch {
	case e.Data == "script":
		p.script(e)
	case e.Data == "style":
		p.style(e)
	case e.Data == "link" && slices.Contains(strings.Fields(e.keyword("rel")), "stylesheet"):
		p.styleSheet(e)
	case e.Data == "link" && strings.HasSuffix(e.keyword("rel"), "preload"):
		e.remove() // what it would fetch early is in the page already
	default:
		p.media(e)
	}
}

func (p *page) style(e *element) {
	if refersToFiles(e) {
		e.rewrite(p.css(p.addInline(e.body, p.place(e.bodyAt), ".css")))
	}
}

// refersToFiles passes over the sheets that Tailwind's browser build reads.
func refersToFiles(style *element) bool {
	return style.keyword("type") != "text/tailwindcss" &&
		(strings.Contains(strings.ToLower(style.body), "url(") || strings.Contains(style.body, "@import"))
}

// styleSheet inlines a sheet of the workspace or of a package. Those of other sites are the browser's to load.
func (p *page) styleSheet(e *element) {
	href, _ := e.get("href")
	sheet, err := p.locate(href, p.entry)
	if _, onCDN := packages.ParseURL(p.source.CDN, sheet.name); err == nil && sheet.space != inWorkspace && !onCDN {
		return
	}
	if err == nil {
		_, err = p.read(sheet, false)
	}
	if err == nil && !isSheet(sheet.name) && sheet.space == inWorkspace {
		err = fmt.Errorf("%s is not a .css file, and nothing here compiles it to one", sheet.name)
	}
	if err != nil {
		p.report(p.place(e.start), err)
		e.remove()
		return
	}
	e.Data = "style"
	e.drop("rel", "href", "integrity", "crossorigin")
	e.rewrite(p.css(sheet))
}

// css links a style sheet onto one line.
func (p *page) css(sheet module) string { return oneLine(p.linkApp(sheet).css) }

// oneLine joins CSS that esbuild printed, in which no string spans lines.
func oneLine(css []byte) string { return strings.ReplaceAll(string(css), "\n", " ") }

// media inlines the pictures, sounds and videos that a tag names.
func (p *page) media(e *element) {
	changed := false
	for i, attr := range e.Attr {
		value := attr.Val
		switch e.Data + " " + attr.Key {
		case "img src", "input src", "audio src", "video src", "video poster", "source src", "track src",
			"image href", "image xlink:href", "body background":
			value = p.embed(e, value)
		case "link href":
			if strings.Contains(e.keyword("rel"), "icon") {
				value = p.embed(e, value)
			}
		case "img srcset", "source srcset":
			value = p.embedSet(e, value)
		}
		if attr.Key == "style" && strings.Contains(strings.ToLower(value), "url(") {
			rule := p.css(p.addInline("a{"+value+"}", p.place(e.start), ".css"))
			if from, to := strings.Index(rule, "{"), strings.LastIndex(rule, "}"); 0 <= from && from < to {
				value = rule[from+1 : to]
			}
		}
		e.Attr[i].Val, changed = value, changed || value != attr.Val
	}
	if changed {
		e.rewrite("")
	}
}

func (p *page) embed(e *element, reference string) string {
	if strings.Contains(reference, "{{") || strings.Contains(reference, "${") {
		return reference // a template's placeholder, filled in at run time
	}
	found, err := p.locate(reference, p.entry)
	if err == nil && found.space != inWorkspace {
		return reference
	}
	var data []byte
	if err == nil {
		data, err = p.readAsset(found.name)
	}
	if err != nil {
		p.report(p.place(e.start), err)
		return reference
	}
	address := dataURL(vfs.MediaType(found.name), data)
	if p.dist != nil {
		address = p.publish(found.name, data)
	}
	if _, fragment, ok := strings.Cut(reference, "#"); ok {
		address += "#" + fragment
	}
	return address
}

func (p *page) embedSet(e *element, set string) string {
	if strings.Contains(set, ":") {
		return set // it holds a full URL, in which a comma need not end a candidate
	}
	candidates := strings.Split(set, ",")
	for i, candidate := range candidates {
		if fields := strings.Fields(candidate); len(fields) > 0 {
			candidates[i] = strings.Join(append([]string{p.embed(e, fields[0])}, fields[1:]...), " ")
		}
	}
	return strings.Join(candidates, ", ")
}
