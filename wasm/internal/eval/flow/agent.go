package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/agent/prompt"
	"buttercup/wasm/internal/agent/skill"
	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
)

func within(name, folder string) bool {
	return strings.HasPrefix(strings.ToLower(name)+"/", strings.ToLower(folder)+"/")
}

// isAgentFile reports whether a file makes the agent what it is: its prompts, rules, tools, skills or memory.
func isAgentFile(name string) bool {
	return !within(name, task.Folder) &&
		slices.ContainsFunc(slices.Concat([]string{profile.Folder}, skill.Folders(), prompt.RuleFiles()), func(place string) bool { return within(name, place) })
}

// MarksAgent reports whether an entry at the top of a workspace is, or may hold, an agent's files.
func MarksAgent(name string) bool {
	return isAgentFile(name) || slices.ContainsFunc(skill.Folders(), func(folder string) bool { return within(folder, name) })
}

func isMemory(name string) bool {
	return within(name, profile.Folder+"/memory") || within(name, profile.Folder+"/memory.md")
}

// withAgent adds an agent's files, as they are now, to those that the run starts with.
func (f *Flow) withAgent(plan *toolchain.FlowPlan, agent fs.FS) error {
	current, err := agentFiles(agent)
	if err != nil {
		return fmt.Errorf("the agent's files cannot be read: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(current)) {
		copied, has := f.Files[name]
		if f.worksOn(name) || has && isMemory(name) {
			continue
		}
		if now, _ := vfs.Text(current[name]); has && unixLines(now) != unixLines(copied) {
			plan.Agent.Replaced = append(plan.Agent.Replaced, name)
		}
		plan.Files[name], plan.Agent.Files = current[name], append(plan.Agent.Files, name)
	}
	start := fstest.MapFS{}
	for name, data := range plan.Files {
		start[name] = &fstest.MapFile{Data: data}
	}
	plan.Agent.Instructions = instructions(start)
	return nil
}

func agentFiles(agent fs.FS) (map[string][]byte, error) {
	files, total := map[string][]byte{}, int64(0)
	err := fs.WalkDir(agent, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name != "." && !MarksAgent(name) || entry.Name() == "node_modules" || entry.Name() == ".git"):
			return fs.SkipDir
		case entry.IsDir() || !isAgentFile(name):
			return nil
		}
		info, err := fs.Stat(agent, name)
		if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
			return nil // a link that leads to no file
		} else if err != nil {
			return err
		}
		if total += info.Size(); total > vfs.MaxFileSize {
			return fmt.Errorf("with %s they are over %s, which is the limit", name, vfs.Size(vfs.MaxFileSize))
		}
		files[name], err = fs.ReadFile(agent, name)
		return err
	})
	return files, err
}

// worksOn reports whether the flow's request is to change a file. Such a file starts as the flow says, or not at all:
// the agent's own already has the change.
func (f *Flow) worksOn(name string) bool {
	if _, given := f.Files[name]; given && slices.Contains(f.checked, name) || slices.Contains(f.changed, name) && !isMemory(name) {
		return true
	}
	for _, reply := range f.Replies {
		for _, call := range reply.Calls() {
			var args trace.Args
			_ = json.Unmarshal(call.Args, &args) // Parse wrote them
			for _, key := range []string{"path", "from", "to"} {
				target, _ := args.Text(key)
				if trace.ChangesFiles(call.Name) && within(name, path.Clean(target)) {
					return true
				}
			}
		}
	}
	return false
}

// instructions gives a digest of each file whose text the user has put in the system prompt, but for memory.
func instructions(files fs.FS) map[string]string {
	digests, agent := map[string]string{}, profile.Load(files)
	for _, text := range []profile.Text{agent.System, agent.Env} {
		if text.Custom {
			digests[profile.Folder+"/"+text.Name+".md"] = llm.DigestOf(text.Text).Hash
		}
	}
	for _, rule := range prompt.Rules(files) {
		digests[rule.Path] = llm.DigestOf(rule.Text).Hash
	}
	return digests
}

// agentNotes says where the agent that ran is not the one that the flow's files describe, or not the user's.
func (f *Flow) agentNotes(run Run) (notes []string) {
	if run.Agent.Instructions == nil {
		return nil
	}
	if replaced := run.Agent.Replaced; len(replaced) > 0 {
		notes = append(notes, "the agent's own files were used, which differ from the flow's copies: "+phrase.Clip(strings.Join(replaced, ", "), 400))
		if run.Mode == toolchain.FlowReplay {
			notes = append(notes, "a replay asks no model, so only --live tests a changed prompt")
		}
	}
	copies := slices.DeleteFunc(slices.Sorted(maps.Keys(f.Files)), func(name string) bool {
		return !isAgentFile(name) || f.worksOn(name) || slices.Contains(run.Agent.Files, name)
	})
	if len(copies) > 0 {
		notes = append(notes, "these came from the flow's files, not from the agent: "+phrase.Clip(strings.Join(copies, ", "), 400))
	}
	return notes
}
