package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// The routes that link.
const (
	RoutePage   = "/link/page"
	RouteModule = "/link/module"
)

// Root is the URL that stands for the workspace's root in linked code:
// import.meta.url is Root plus the module's path. The host can never exist.
const Root = "https://workspace.buttercup.invalid/"

// Preamble is how every linked page starts.
const Preamble = `<!doctype html><meta charset="utf-8">`

// LinkRequest names what to link.
type LinkRequest struct {
	Path string
	CDN  string
}

// Problem is a fault found while linking. Line and Column count from 1; 0 is unknown.
type Problem struct {
	File         string
	Line, Column int
	Text         string
	// Source is the line at fault, where it helps.
	Source string
	// Warning marks what does not keep the code from running.
	Warning bool
}

// String gives "file:line:column: text", then the source line, if any.
func (p Problem) String() string {
	text := Place{p.File, p.Line, p.Column}.String() + ": "
	if p.Warning {
		text += "warning: "
	}
	if p.Source != "" {
		return fmt.Sprintf("%s%s\n    %s", text, p.Text, p.Source)
	}
	return text + p.Text
}

// Linked is a page or a module that needs nothing else to run. It is made even
// when there are problems: a page then lacks the parts at fault, and a module has no Code.
type Linked struct {
	// Code is an HTML document whose scripts, styles and pictures are inline or
	// data: URLs, or else one ES module with the entry's exports.
	Code []byte `json:"-"`
	// Libraries are classic scripts that must run before a page. As data: URLs inside it, a megabyte
	// of packages would be encoded, parsed as HTML and decoded again at every preview.
	Libraries [][]byte `json:"-"`
	Problems  []Problem
	// Packages lists what was linked in, as name@version.
	Packages []string
	// Secret names a secrets file that a module has imported.
	Secret string `json:",omitempty"`
	// Scripts maps run-time positions back to the workspace: see Locate.
	Scripts []Script
}

// NotForPages is the refusal of a secrets file to a page, whose text and console the model reads.
func NotForPages(name string) error {
	return errors.New(name + " may hold secrets, so a page cannot have it")
}

// Failed reports whether any problem is more than a warning.
func (l *Linked) Failed() bool {
	return slices.ContainsFunc(l.Problems, func(p Problem) bool { return !p.Warning })
}

// WithHead gives a linked page with markup placed before anything of the page's
// own. Markup without line breaks keeps the lines of inline event handlers true.
func (l *Linked) WithHead(markup string) []byte {
	return slices.Concat([]byte(Preamble+markup), bytes.TrimPrefix(l.Code, []byte(Preamble)))
}

// LinkPage links the HTML file at path. files must not change meanwhile. An
// error means that nothing was linked; faults of the code are Problems.
func (c Client) LinkPage(ctx context.Context, files fs.FS, path string) (*Linked, error) {
	return c.resident().link(ctx, RoutePage, files, path)
}

// LinkModule is LinkPage for a JavaScript or TypeScript module.
func (c Client) LinkModule(ctx context.Context, files fs.FS, path string) (*Linked, error) {
	return c.link(ctx, RouteModule, files, path)
}

func (c Client) link(ctx context.Context, route string, files fs.FS, path string) (*Linked, error) {
	args := LinkRequest{Path: path, CDN: strings.TrimRight(c.CDN, "/")}
	reply, err := Call[Linked](ctx, c, Job{Route: route, Args: args, Files: files, Online: true})
	if err != nil {
		return nil, err
	}
	if len(reply.Blobs) == 0 {
		return nil, errCutOff
	}
	reply.Value.Code, reply.Value.Libraries = reply.Blobs[0], reply.Blobs[1:]
	return &reply.Value, nil
}
