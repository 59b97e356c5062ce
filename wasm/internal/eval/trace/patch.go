package trace

import (
	"cmp"
	"strings"
)

// patchIn finds the text of an apply_patch, which is a tool of its own or the start of a shell command.
func patchIn(call *Event) (string, bool) {
	if call.ToolName == "apply_patch" {
		return call.Args.Text("input", "patch")
	}
	if words, _ := call.Args["command"].([]any); call.Normalized == "shell" && len(words) == 2 && words[0] == "apply_patch" {
		patch, ok := words[1].(string)
		return patch, ok
	}
	return "", false
}

// notePatch gives a call the files that its patch names, whether or not it worked.
func (f *files) notePatch(call *Event) {
	text, ok := patchIn(call)
	if !ok {
		return
	}
	jobs := map[string]string{"written": "write", "edited": "edit", Deleted: "delete"}
	call.Patched = map[string][]string{}
	for _, a := range newFiles(f.directory, nil).patch(text) {
		call.Paths = append(call.Paths, a.Path)
		call.Patched[jobs[a.Change]] = append(call.Patched[jobs[a.Change]], a.Path)
	}
}

// patch follows a patch in Codex's format: sections that start with "*** Add File: ",
// "*** Update File: " or "*** Delete File: ".
func (f *files) patch(text string) []*Artifact {
	var artifacts []*Artifact
	var verb, name, movedTo string
	var body []string
	flush := func() {
		switch verb {
		case "Add File":
			_, content := sides(body)
			artifacts = append(artifacts, f.set(name, "written", &content))
		case "Delete File":
			artifacts = append(artifacts, f.set(name, Deleted, nil))
		case "Update File":
			content := f.edit(name, func(text string) (string, bool) { return applyHunks(text, body) })
			if movedTo != "" {
				artifacts = append(artifacts, f.set(name, Deleted, nil))
			}
			artifacts = append(artifacts, f.set(cmp.Or(movedTo, name), "edited", content))
		}
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		header, isHeader := strings.CutPrefix(line, "*** ")
		key, value, _ := strings.Cut(strings.TrimSpace(header), ": ")
		switch {
		case !isHeader:
			body = append(body, line)
		case key == "Move to":
			movedTo = value
		default:
			flush()
			verb, name, movedTo, body = key, value, "", nil
		}
	}
	flush()
	return artifacts
}

// applyHunks applies hunks that are placed by their context alone, each after the one before.
func applyHunks(text string, lines []string) (string, bool) {
	var done strings.Builder
	rest := strings.TrimSuffix(text, "\n") + "\n"
	for len(lines) > 0 {
		if anchor, ok := strings.CutPrefix(lines[0], "@@"); ok {
			at := strings.Index(rest, strings.TrimSpace(anchor))
			if at < 0 {
				return "", false
			}
			at = strings.LastIndexByte(rest[:at], '\n') + 1
			done.WriteString(rest[:at])
			rest, lines = rest[at:], lines[1:]
			continue
		}
		end := 0
		for end < len(lines) && !strings.HasPrefix(lines[end], "@@") {
			end++
		}
		old, replacement := sides(lines[:end])
		at := 0
		if old == "" {
			at = len(rest)
		} else if !strings.HasPrefix(rest, old) {
			if at = strings.Index(rest, "\n"+old) + 1; at == 0 {
				return "", false
			}
		}
		done.WriteString(rest[:at] + replacement)
		rest, lines = rest[at+len(old):], lines[end:]
	}
	return done.String() + rest, true
}

// sides gives a hunk's text before and after.
func sides(lines []string) (before, after string) {
	var old, replacement strings.Builder
	for _, line := range lines {
		line = cmp.Or(line, " ")
		if line[0] != '+' {
			old.WriteString(line[1:] + "\n")
		}
		if line[0] != '-' {
			replacement.WriteString(line[1:] + "\n")
		}
	}
	return old.String(), replacement.String()
}
