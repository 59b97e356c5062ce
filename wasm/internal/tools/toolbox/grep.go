package toolbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/search"
	"buttercup/wasm/internal/tools/tool"
)

type grepInput struct {
	Pattern    string `json:"pattern" jsonschema:"regular expression (RE2)"`
	Path       string `json:"path,omitempty" jsonschema:"a file or a folder"`
	Glob       string `json:"glob,omitempty" jsonschema:"which files, such as *.js"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Ignored    bool   `json:"ignored,omitempty"`
}

func grepTool(w Workspace) tool.Tool {
	return tool.New(tool.Def[grepInput]{
		Name:        "grep",
		Traits:      tool.Reads | tool.Essential,
		Description: "Search the lines of files; gives path:line: text.",
		Show: func(in grepInput) (llm.Display, error) {
			if where := strings.TrimSpace(in.Path + " " + in.Glob); where != "" {
				return llm.Display{Title: in.Pattern + " in " + where}, nil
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

// text is vfs.Decode without checking and copying a file again, which takes longer than searching it.
func (s *searcher) text(file vfs.File, content vfs.Content) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	raw := unsafe.String(unsafe.SliceData(content.Data), len(content.Data)) // a tree's bytes never change
	if content.Err != nil || s.plain[file.Path] == file {                   // equal Files have equal contents
		return raw, content.Err
	}
	text, _, err := vfs.Decode(content.Data)
	if err == nil && text == raw {
		s.plain[file.Path] = file
	}
	return text, err
}

// hitWidth is how much of a matching line is shown, so that one minified file cannot fill the result.
const hitWidth = 300

func (s *searcher) grep(ctx context.Context, in grepInput) (tool.Result, error) {
	w := s.snapshot()
	pattern, err := w.compilePattern(in)
	if err != nil {
		return tool.Result{}, err
	}
	if err := cmp.Or(w.reach(in.Ignored, in.Path), w.reach(false, in.Glob), w.reach(false, path.Join(in.Path, in.Glob))); err != nil {
		return tool.Result{}, err
	}
	tree := w.FS.Tree()
	all, damage := tree.Files()
	files, err := w.toSearch(ctx, all, in)
	if err != nil {
		return tool.Result{}, err
	}
	out := w.newOutput()
	var skipped []string
	next, searched := 0, 0
	full, going := false, func() bool { return w.yield(ctx) == nil }
	for file := range tree.Read(files) {
		text, err := s.text(files[next], file)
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
	summary := phrase.Count(out.lines, "match")
	if full {
		summary = "over " + summary
		out.note("There are more matches. Narrow the pattern, or choose files with glob.")
	} else if out.lines == 0 {
		out.note("No match in %s.", phrase.Count(searched, "file"))
	}
	noteSkipped(out, skipped, damage)
	return tool.Result{Text: out.String(), Display: llm.Display{Summary: summary}}, nil
}

// compilePattern takes a pattern with an unclosed bracket, such as `render(`, for the plain text that it must be.
func (w Workspace) compilePattern(in grepInput) (*search.Pattern, error) {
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
		w.remark("The pattern is not a regular expression (%s), so it was taken as plain text.", fault.Code)
		return search.Literal(in.Pattern, in.IgnoreCase)
	}
	return nil, fmt.Errorf("%w. Put \\ before a special character; look-around and back-references are not supported", err)
}

// toSearch applies grep's path and glob, then leaves out what is ignored and what is secret.
func (w Workspace) toSearch(ctx context.Context, files []vfs.File, in grepInput) ([]vfs.File, error) {
	root, info, err := w.stat(in.Path)
	if err != nil {
		return nil, err
	}
	if root != "." {
		files = filesAt(files, root)
	}
	if files, err = w.byGlob(ctx, files, root, in.Glob); err != nil {
		return nil, err
	}
	if !in.Ignored {
		if files, err = w.withoutIgnored(ctx, files, root, in.Glob, path.Join(root, in.Glob)); err != nil {
			return nil, err
		}
	}
	var secrets []string
	files = slices.DeleteFunc(files, func(f vfs.File) bool {
		if err != nil || !vfs.IsSecret(f.Path) {
			return false
		}
		if !info.IsDir() || f.Path == path.Clean(in.Glob) {
			err = w.mayRead(ctx, f.Path)
			return false
		}
		secrets = append(secrets, f.Path)
		return true
	})
	if len(secrets) > 0 {
		w.remark("Not searched, as they may hold secrets: %s. To search one, give it as path.", phrase.First(secrets, 3))
	}
	return files, err
}

// byGlob takes a folder for all that is in it, a bare name for one at any depth, and a path for one from the top or else from root.
func (w Workspace) byGlob(ctx context.Context, files []vfs.File, root, glob string) ([]vfs.File, error) {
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
	if err == nil && len(found) == 0 && root != "." {
		found, err = w.matching(ctx, files, glob, strings.Repeat("*/", strings.Count(root, "/")+1))
	}
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("no file matches the glob %q, so nothing was searched", glob)
	}
	return found, err
}

// noteSkipped keeps "no match" honest about the files that could not be searched.
func noteSkipped(out *output, skipped []string, damage error) {
	if len(skipped) > 0 {
		out.note("Not searched (binary, damaged, or text in an unknown encoding): %s.", phrase.First(skipped, 3))
	}
	if damage != nil {
		out.note("%v", damage)
	}
}
