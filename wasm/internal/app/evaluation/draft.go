package evaluation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/transcript"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/text/problem"
)

// SaveFlow writes the last request as a flow. It replaces no file.
func SaveFlow(ctx context.Context, c *chat.Chat, typed string) (string, error) {
	log, step, err := lastRequest(c.Log)
	if err != nil {
		return "", err
	}
	job := toolchain.Job{Route: toolchain.RouteFlowDraft, Args: outcome(step), Blobs: [][]byte{log}, Files: step.Before}
	reply, err := toolchain.Call[toolchain.FlowDraft](ctx, c.Toolchain(), job)
	if err != nil {
		return "", fmt.Errorf("the last request cannot become a flow: %w", err)
	}
	draft, tree := reply.Value, c.Workspace.Tree()
	name, err := vfs.Clean(cmp.Or(strings.Trim(typed, `"'`), draft.Path+".yaml"))
	if err != nil {
		return "", err
	}
	for n := 2; tree.Version(name) != ""; n++ {
		if typed != "" {
			return "", fmt.Errorf("there is already a file %s; give another name", name)
		}
		name = fmt.Sprintf("%s-%d.yaml", draft.Path, n)
	}
	if _, err := c.Edit(ctx, chat.Edit{Label: "the flow " + name, Typed: true}, vfs.Change{Path: name, Data: []byte(draft.Source)}.IfVersion("")); err != nil {
		return "", err
	}
	answer := fmt.Sprintf("Saved the last request as %s; edit what it expects on FILES.\n/flow run %[1]s replays it, and with --live the model is asked afresh.", name)
	if omitted := draft.Omitted; len(omitted) > 0 {
		answer += fmt.Sprintf("\nIt lacks %s (too large, not text or secret):\n%s", phrase.Count(len(omitted), "starting file"), phrase.Lines(omitted[:min(len(omitted), 10)]))
	}
	return answer, nil
}

// lastRequest gives the log of the user's last request, and a step that spans it.
func lastRequest(c *workspace.Chat) (log []byte, whole workspace.Step, err error) {
	for _, step := range slices.Backward(transcript.Requests(c)) {
		messages, err := c.Messages(step.From, step.To)
		if err != nil {
			return nil, whole, err
		}
		if whole.To == 0 {
			whole = step
		}
		// Of the steps that hand edits have cut a request into, only the first has its opening.
		if whole.From, whole.Before = step.From, step.Before; slices.ContainsFunc(messages, llm.Message.OpensRequest) {
			log, err := traceLog(c, whole.From, whole.To)
			return log, whole, err
		}
	}
	return nil, whole, errors.New("there is no request to make a flow of; ask the agent for something first")
}

// outcome gives what became of the first files that a step changed, where they are small texts.
func outcome(step workspace.Step) toolchain.FlowOutcome {
	const most, largest = 100, 256 << 10
	left, changed := toolchain.FlowOutcome{Texts: map[string]string{}}, vfs.Changed(step.Before, step.After)
	for _, d := range changed[:min(len(changed), most)] {
		if step.After.Version(d.Path) == "" {
			left.Removed = append(left.Removed, d.Path)
		} else if info, err := step.After.Stat(d.Path); err == nil && info.Size() <= largest {
			if text, err := problem.ReadText(step.After, d.Path); err == nil {
				left.Texts[d.Path] = text
			}
		}
	}
	return left
}
