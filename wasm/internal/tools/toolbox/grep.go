package toolbox

import (
	"context"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/search"
	"buttercup/wasm/internal/tools/tool"
)

type grepInput struct {
	Pattern    string `json:"pattern" jsonschema:"regular expression (RE2)"`
	Glob       string `json:"glob,omitempty" jsonschema:"which files, such as *.js"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
}

func grepTool(w Workspace) tool.Tool {
	return tool.New(tool.Def[grepInput]{
		Name:        "grep",
		Traits:      tool.Reads | tool.Essential,
		Description: "Search the lines of files; gives path:line: text.",
		Show: func(in grepInput) (llm.Display, error) {
			if in.Glob != "" {
				return llm.Display{Title: in.Pattern + " in " + in.Glob}, nil
			}
			return llm.Display{Title: in.Pattern}, nil
		},
		Run: (&searcher{Workspace: w, plain: map[string]vfs.File{}}).grep,
	})
}

type searcher struct {
	Workspace
	mu sync.Mutex
	// plain holds, by path, the files whose bytes were their text when last searched.
	plain map[string]vfs.File
}

// text is vfs.Text without checking and copying a file again, which takes longer than searching it.
func (w *searcher) text(file vfs.File, content vfs.Content) (string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	raw := unsafe.String(unsafe.SliceData(content.Data), len(content.Data)) // a tree's bytes never change
	if content.Err != nil || w.plain[file.Path] == file {                   // equal Files have equal contents
		return raw, content.Err
	}
	text, err := vfs.Text(content.Data)
	if err == nil && text == raw {
		w.plain[file.Path] = file
	}
	return text, err
}

// hitWidth is how much of a matching line is shown, so that one minified file cannot fill the result.
const hitWidth = 300

func (w *searcher) grep(ctx context.Context, in grepInput) (tool.Result, error) {
	out := w.newOutput()
	pattern, err := w.compilePattern(in, out)
	if err != nil {
		return tool.Result{}, err
	}
	tree := w.FS.Tree()
	all, damage := tree.Files()
	files, err := w.chosen(ctx, all, in.Glob)
	if err != nil {
		return tool.Result{}, err
	}
	var skipped []string
	next, searched := 0, 0
	full, going := false, func() bool { return w.yield(ctx) == nil }
	for file := range tree.Read(files) {
		text, err := w.text(files[next], file)
		if next++; err == nil {
			searched++
		} else if picture.MediaType(file.Data) == "" {
			skipped = append(skipped, file.Path)
		}
		for hit := range pattern.Lines(text, going) {
			if full = !out.add(fmt.Sprintf("%s:%d: %s", file.Path, hit.Number, hit.Excerpt(hitWidth))); full {
				break
			}
		}
		if full || ctx.Err() != nil {
			break
		}
	}
	if err := ctx.Err(); err != nil {
		return tool.Result{}, err
	}
	summary := counted(out.lines, "match", "matches")
	if full {
		summary = "over " + summary
		out.note("There are more matches. Narrow the pattern, or choose files with glob.")
	} else if out.lines == 0 {
		out.note("No match in %s.", counted(searched, "file", "files"))
	}
	noteSkipped(out, skipped, damage)
	return tool.Result{Text: out.String(), Display: llm.Display{Summary: summary}}, nil
}

// compilePattern takes a pattern with an unclosed bracket, such as `render(`, for the plain text that it must be.
func (w Workspace) compilePattern(in grepInput, out *output) (*search.Pattern, error) {
	if in.Pattern == "" {
		return nil, errors.New("pattern is empty: give the text or the regular expression to look for")
	}
	pattern, err := search.Compile(in.Pattern, in.IgnoreCase)
	var fault *syntax.Error
	if !errors.As(err, &fault) {
		return pattern, err
	}
	plain := []syntax.ErrorCode{syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket}
	if slices.Contains(plain, fault.Code) && !w.strict() {
		out.note("The pattern is not a regular expression (%s), so it was taken as plain text.", fault.Code)
		return search.Literal(in.Pattern, in.IgnoreCase)
	}
	return nil, fmt.Errorf("%w. Put \\ before a special character; look-around and back-references are not supported", err)
}

// chosen applies grep's glob. A folder stands for all that is in it, and a bare name matches at any depth.
func (w Workspace) chosen(ctx context.Context, files []vfs.File, glob string) ([]vfs.File, error) {
	name, _ := vfs.Clean(glob)
	if name == "." {
		return files, nil
	}
	if info, err := w.FS.Tree().Stat(name); err == nil && info.IsDir() {
		return filesAt(files, name), nil
	}
	lead := ""
	if !strings.Contains(glob, "/") {
		lead = "**/"
	}
	found, err := w.matching(ctx, files, glob, lead)
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("no file matches the glob %q, so nothing was searched", glob)
	}
	return found, err
}

// noteSkipped keeps "no match" honest about the files that could not be searched.
func noteSkipped(out *output, skipped []string, damage error) {
	if len(skipped) > 0 {
		out.note("Not searched (binary, damaged, or text in an unknown encoding): %s.", firstOf(skipped, 3))
	}
	if damage != nil {
		out.note("%v", damage)
	}
}
