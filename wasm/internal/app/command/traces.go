package command

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/evaluation"
	"buttercup/wasm/internal/protocol"
)

func traceCommands() []command {
	return []command{
		{name: "trace", usage: "[FILE]", help: "show what this conversation's agent did, or any agent's trace", timing: chat.InOrder, run: (*call).trace,
			options: func(c *call) []string { return c.filesEnding(".json", ".jsonl", ".zst") }},
		{name: "flow", usage: "run FILE [--live | --trace FILE] | save [FILE] | demo", help: "run a flow, make one of the last request, or replay the first look",
			options: (*call).flowOptions, run: (*call).flow},
	}
}

// filesEnding lists the workspace's files of some types, for completion.
func (c *call) filesEnding(extensions ...string) (paths []string) {
	all, _ := c.Workspace.Tree().Files() // a damaged folder is named on FILES
	for _, f := range all {
		if slices.Contains(extensions, strings.ToLower(path.Ext(f.Path))) && !strings.HasPrefix(f.Path, profile.Folder+"/") {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

func (c *call) trace(ctx context.Context, args string) (text string, err error) {
	var shown protocol.Trace
	if args == "" {
		if shown, text, err = evaluation.ViewOwn(ctx, c.Chat); err == nil && shown.View == nil {
			err = evaluation.ErrNoRun
		}
	} else if name, data, cause := evaluation.ReadNamed(c.Chat, args); cause != nil {
		err = cause
	} else {
		shown, text, err = evaluation.View(ctx, c.Chat, name, data)
	}
	if err == nil {
		shown.Reveal = true
		c.Publish(shown)
	}
	return text, err
}

func (c *call) flowOptions() (options []string) {
	for _, name := range c.filesEnding(".yaml", ".yml") {
		options = append(options, "run "+name)
	}
	return append(options, "save", "demo")
}

func (c *call) flow(ctx context.Context, args string) (answer string, err error) {
	switch verb, rest := firstWord(args); {
	case is(verb, "run") && rest != "":
		return c.runFlow(ctx, rest)
	case is(verb, "save"):
		return evaluation.SaveFlow(ctx, c.Chat, rest)
	case is(verb, "demo") && rest == "":
		c.answerIn, answer, err = evaluation.Flows{Set: c.all}.FirstLook(ctx, c.Client, c.Chat)
		c.shown = "The replay is over, and its checks passed. Try the page on PREVIEW, or connect a model on KEYS to build your own."
		return answer, err
	}
	return "", errUsage
}

// runFlow takes FILE, FILE --live or FILE --trace FILE. A name may hold spaces.
func (c *call) runFlow(ctx context.Context, args string) (string, error) {
	file, option := args, ""
	if at := regexp.MustCompile(`(^|\s)(--|[—–]\b)`).FindStringIndex(args); at != nil {
		file, option = strings.TrimSpace(args[:at[0]]), args[at[1]:]
	}
	switch flag, value := firstWord(option); {
	case file == "":
	case option == "" || is(flag, "live") && value == "":
		return evaluation.Flows{Set: c.all}.Test(ctx, c.Chat, file, option != "")
	case is(flag, "trace") && value != "":
		return evaluation.GradeSaved(ctx, c.Chat, file, value)
	}
	return "", errUsage
}
