package flow

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"buttercup/wasm/internal/eval/trace"
)

// deepestScript bounds the brackets of a command that is parsed, since a browser's stack is small.
const deepestScript = 300

// whyUnknown says why a saved trace cannot tell how a file ended, and gives the event that is the cause.
// origin is the file's last known change, or nil. Only ButterCup records which files its shell changed.
func (run *Run) whyUnknown(name string, origin *trace.Event) (*trace.Event, error) {
	if origin != nil && origin.Artifact.Change == trace.Touched {
		return origin, fmt.Errorf("%w, which %s changed or removed", errOutcomeUnknown, trace.Excerpt(origin.ToolName))
	}
	for _, e := range slices.Backward(run.Trace.Events) {
		switch {
		case e.Type == trace.ArtifactProduced && e.Artifact.Path == name && e.Artifact.Change != "edited":
			return nil, nil // nothing earlier matters
		case e.Normalized != "shell" || e.AdapterID == Own || e.Patched != nil:
		case !run.script(e).mayChange(name, origin != nil):
		case origin != nil && origin.Number > e.Number: // an edit worked after it, so the file is there
			if origin.Artifact.Change == trace.Deleted {
				return nil, nil
			}
			return e, fmt.Errorf("%w after %s", errContentUnknown, describe(e))
		default:
			return e, fmt.Errorf("%w after %s", errOutcomeUnknown, describe(e))
		}
	}
	return nil, nil
}

// script is what a shell command may do to files, as far as its text tells.
type script struct {
	text string
	// targets are the patterns of what it writes, moves or removes.
	targets []string
	// opaque is set if it runs a program that could do anything.
	opaque bool
}

func (run *Run) script(call *trace.Event) *script {
	if run.scripts[call] == nil {
		s := &script{}
		if words, ok := call.Args["command"].([]any); ok {
			texts := make([]string, len(words))
			for i, word := range words {
				texts[i] = spelling(word)
			}
			s.text, s.opaque = strings.Join(texts, " "), len(words) == 0
			s.command(texts)
		} else if s.text, ok = call.Args.Text("command", "cmd", "input"); ok {
			s.parse(s.text)
		} else {
			s.text, s.opaque = call.Args.String(), true
		}
		run.scripts[call] = s
	}
	return run.scripts[call]
}

func (s *script) onlyReads() bool { return !s.opaque && len(s.targets) == 0 }

// mayChange trusts an unknown program with a file that the run's own calls produced, unless the command names it.
func (s *script) mayChange(name string, produced bool) bool {
	if s.opaque && (!produced || strings.Contains(s.text, path.Base(name))) {
		return true
	}
	// The command may have changed its folder, so a target's last part is tried on every part of the name.
	return slices.ContainsFunc(s.targets, func(target string) bool {
		last := path.Base(target)
		return target != "" && (last == "." || last == "..") || slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
			fits, _ := path.Match(last, part) // what is no pattern is compared as it stands
			return fits || last == part
		})
	})
}

func (s *script) parse(text string) {
	if strings.Count(text, "(")+strings.Count(text, "{") > deepestScript {
		s.opaque = true
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		s.opaque = true
		return
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Redirect:
			if strings.Contains(n.Op.String(), ">") {
				s.targets = append(s.targets, pattern(n.Word.Parts))
			}
		case *syntax.CallExpr:
			words := make([]string, len(n.Args))
			for i, word := range n.Args {
				words[i] = pattern(word.Parts)
			}
			s.command(words)
		}
		return true
	})
}

// pattern gives a word with * for whatever only a running shell knows.
func pattern(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += braces.ReplaceAllString(part.Value, "*")
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += pattern(part.Parts)
		default:
			text += "*"
		}
	}
	return text
}

var (
	braces  = regexp.MustCompile(`\{.*\}`)
	inPlace = regexp.MustCompile(`^(-[a-zA-Z]*i|--in-place)`)
)

func (s *script) command(words []string) {
	if len(words) == 0 {
		return
	}
	program, args := path.Base(words[0]), words[1:]
	is := func(names string) bool { return slices.Contains(strings.Fields(names), program) }
	has := func(options string) bool {
		return slices.ContainsFunc(strings.Fields(options), func(option string) bool { return slices.Contains(args, option) })
	}
	switch {
	case is("sh bash zsh") && len(args) == 2 && (args[0] == "-c" || args[0] == "-lc"):
		s.parse(args[1])
	case is("rm rmdir unlink tee touch truncate"), is("sed") && slices.ContainsFunc(args, inPlace.MatchString):
		s.targets = append(s.targets, args...)
	case is("mv cp ln"): // a folder brings files that the command does not name
		s.targets, s.opaque = append(s.targets, args...), true
	case is("xargs"), is("find") && has("-delete -exec -execdir"), is("git") && has("checkout restore reset clean stash switch merge rebase pull apply rm mv"):
		s.targets = append(s.targets, "*")
	case is("ls cat head tail nl wc grep rg find sed diff cmp stat file du pwd cd echo printf test [ true false which sleep date mkdir chmod"):
	case is("git") && has("status diff log show add"):
	case is("sudo env time nohup"):
		s.opaque = true
		s.command(args)
	default:
		s.opaque = true
	}
}
