package toolbox

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync"
	"time"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/tool"
)

const (
	shellTime = 30 * time.Second
	// projectTime is for a script with one of projectCommands, which download their packages on first use.
	projectTime = 2 * time.Minute
	// namedChanges is how many of a script's changes its result names.
	namedChanges = 12
)

var projectCommands = regexp.MustCompile(`(?m)(^|[;&|(])\s*(npm|npx|pnpm|yarn|vitest|jest|tsc|vue-tsc|vite)(\s|;|$)`)

// Shell runs scripts in the toolchain, and saves what each changed as one save or not at all.
type Shell struct {
	Workspace Workspace
	Toolchain func() toolchain.Client

	mu sync.Mutex
	// emptyFolders lets one call make a folder and the next one fill it.
	emptyFolders []string
}

type shellInput struct {
	Command   string `json:"command"`
	TimeoutMS int    `json:"timeout_ms,omitempty"`
}

// Tool is the shell tool.
func (s *Shell) Tool() tool.Tool {
	return tool.New(tool.Def[shellInput]{
		Name: "shell",
		Description: "Run a bash command on the workspace's files. It has the usual file and text commands, sed, awk, jq, " +
			"node, npm and npx, and runs .wasm files. No network, git or python. Each call starts afresh in /, the workspace.",
		Traits: tool.Executes,
		Show: func(in shellInput) (llm.Display, error) {
			first, _, _ := strings.Cut(strings.TrimSpace(in.Command), "\n")
			return llm.Display{Title: first, Code: in.Command}, nil
		},
		Run: func(ctx context.Context, in shellInput) (tool.Result, error) {
			usual := shellTime
			if projectCommands.MatchString(in.Command) {
				usual = projectTime
			}
			return s.run(ctx, toolchain.ShellRequest{Script: in.Command, Timeout: runTime(in.TimeoutMS, usual)})
		},
	})
}

func (s *Shell) run(ctx context.Context, req toolchain.ShellRequest) (tool.Result, error) {
	s.mu.Lock()
	req.EmptyFolders = s.emptyFolders
	s.mu.Unlock()
	pinned := s.Workspace.FS.Tree()
	ended, changes, err := s.runAsking(ctx, pinned, req)
	if err != nil {
		return tool.Result{}, err
	}
	if ended.Killed != "" {
		return shellResult(ended.Output, "killed", true, "Killed: "+ended.Killed+". No file was changed."), nil
	}
	summary, notes := "ok", s.Workspace.leftOutNote(req.Script)
	if ended.Status != 0 {
		summary, notes = fmt.Sprint("exit ", ended.Status), append(notes, fmt.Sprint("Exit status ", ended.Status, "."))
	}
	before := s.Workspace.FS.Tree()
	if err := s.save(ctx, pinned, changes); err != nil {
		return shellResult(ended.Output, "not saved", true, append(notes, "No file was changed: "+err.Error()+".")...), nil
	}
	s.mu.Lock()
	s.emptyFolders = ended.EmptyFolders
	s.mu.Unlock()

	diff, _ := vfs.Diff(before, s.Workspace.FS.Tree()) // the save is made; what can be compared is enough to report it
	if len(diff) > 0 {
		summary, notes = summary+", "+phrase.Count(len(diff), "file")+" changed", append(notes, namedDifferences(diff))
	}
	return shellResult(ended.Output, summary, ended.Status != 0, append(notes, ended.Notes...)...), nil
}

// runAsking runs a script again for as long as the user allows more of the secrets files that it wants.
func (s *Shell) runAsking(ctx context.Context, pinned vfs.Tree, req toolchain.ShellRequest) (toolchain.ShellResult, []vfs.Change, error) {
	if s.Workspace.MayReadSecret == nil {
		return s.Toolchain().Shell(ctx, pinned, req)
	}
	secrets := &secretRequests{answers: map[string]error{}}
	for {
		ended, changes, err := s.Toolchain().Shell(ctx, vfs.GuardSecrets(pinned, secrets.check), req)
		if err != nil || !secrets.ask(ctx, s.Workspace) {
			return ended, changes, cmp.Or(err, ctx.Err())
		}
	}
}

// shellResult puts the notes first, where the cutting of a long output cannot take them.
func shellResult(output, summary string, failed bool, notes ...string) tool.Result {
	text := strings.TrimSuffix(output, "\n")
	if len(notes) > 0 {
		text = strings.TrimSuffix("["+strings.Join(notes, " ")+"]\n"+text, "\n")
	} else if strings.TrimSpace(text) == "" {
		text = "[No output. Exit status 0.]"
	}
	return tool.Result{Text: text, Failed: failed, Display: llm.Display{Summary: summary}}
}

// save guards the user's unread changes as write does. Only appending is known to keep them.
func (s *Shell) save(ctx context.Context, pinned vfs.Tree, changes []vfs.Change) error {
	if len(changes) == 0 {
		return nil
	}
	unseen := func(string) bool { return false }
	if s.Workspace.Unseen != nil {
		unseen = s.Workspace.Unseen()
	}
	for _, change := range changes {
		if !change.Remove && unseen(change.Path) && pinned.Version(change.Path) != "" && !appends(pinned, change) {
			return fmt.Errorf("the user has changed %s since you last read it, and this would overwrite that. Use read on it first", change.Path)
		}
	}
	return toolchain.Commit(ctx, s.Workspace.FS, pinned, changes)
}

func appends(pinned vfs.Tree, change vfs.Change) bool {
	before, err := fs.ReadFile(pinned, change.Path)
	return err == nil && bytes.HasPrefix(change.Data, before)
}

func namedDifferences(diff []vfs.Difference) string {
	var names []string
	for _, d := range diff[:min(len(diff), namedChanges)] {
		names = append(names, string(d.Kind)+" "+d.Path)
	}
	if more := len(diff) - len(names); more > 0 {
		names = append(names, fmt.Sprint("and ", more, " more"))
	}
	return "Saved: " + strings.Join(names, ", ") + "."
}
