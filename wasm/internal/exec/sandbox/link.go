package sandbox

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/vfs"
)

// Linker turns a workspace file, and all that it needs, into one piece of code. A toolchain.Client is one.
type Linker interface {
	LinkPage(ctx context.Context, files fs.FS, path string) (*toolchain.Linked, error)
	LinkModule(ctx context.Context, files fs.FS, path string) (*toolchain.Linked, error)
}

// Linking is a Runner that links a Job's Module, or a body that imports, before Next runs it.
// Faults that keep it from linking are Run's error, each with its file and line.
type Linking struct {
	Linker func() Linker
	Files  vfs.FS
	Next   Runner
}

// Run implements Runner.
func (l Linking) Run(ctx context.Context, job Job) (Outcome, error) {
	files := job.guarded(ctx, l.Files.Tree(), noClock)
	written, err := bodyFile, error(nil)
	if job.Module == "" {
		module, imports := asModule(job.Code)
		if !imports {
			return l.Next.Run(ctx, job)
		}
		files, job.Module = addBody(files, module), bodyFile
	} else if written, err = vfs.Clean(job.Module); err == nil {
		job.Module, err = vfs.Resolve(l.Files, written)
	}
	if err != nil {
		return Outcome{}, err
	}
	linked, err := l.Linker().LinkModule(ctx, files, job.Module)
	if err != nil {
		return Outcome{}, err
	}
	if linked.Failed() {
		return Outcome{}, errors.New(strings.ReplaceAll(problemText(linked), bodyOpening, ""))
	}
	job.Code, job.Locate = string(linked.Code), locateIn(linked)
	outcome, err := l.Next.Run(ctx, job)
	outcome.Lines = slices.Concat(respelt(written, job.Module), problemLines(linked), outcome.Lines)
	return outcome, err
}

func locateIn(linked *toolchain.Linked) Locator {
	return func(script string, line, column int) string {
		if place, ok := linked.Locate(script, line, column); ok {
			return place.String()
		}
		return ""
	}
}

func problemLines(linked *toolchain.Linked) (lines []Line) {
	for _, problem := range linked.Problems {
		kind := Error
		if problem.Warning {
			kind, problem.Warning = Warn, false // the line's kind says so
		}
		lines = append(lines, Line{Kind: kind, Text: problem.String()})
	}
	return lines
}

func problemText(linked *toolchain.Linked) string {
	var text []string
	for _, problem := range linked.Problems {
		text = append(text, problem.String())
	}
	return strings.Join(text, "\n")
}

// withoutSecrets is the files as a page may fetch them.
func withoutSecrets(files fs.FS) fs.FS { return vfs.GuardSecrets(files, toolchain.NotForPages) }

// linkWorker links a module that a page runs.
func linkWorker(ctx context.Context, linker Linker, files fs.FS, name string) (*toolchain.Linked, error) {
	linked, err := linker.LinkModule(ctx, files, name)
	if err == nil && linked.Secret != "" {
		return nil, toolchain.NotForPages(linked.Secret)
	}
	return linked, err
}
