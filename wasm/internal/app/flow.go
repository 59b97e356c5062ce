package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
)

func (s *session) flowOptions() []string {
	var options []string
	for _, name := range s.filesEnding(".yaml", ".yml") {
		options = append(options, "run "+name)
	}
	return append(options, "save", "demo")
}

// flowCommand answers /flow.
func (s *session) flowCommand(ctx context.Context, args string) (string, error) {
	switch verb, rest := firstWord(args); {
	case is(verb, "run") && rest != "":
		return s.runFlow(ctx, rest)
	case is(verb, "save"):
		return s.saveFlow(ctx, rest)
	case is(verb, "demo") && rest == "":
		return s.firstLook(ctx)
	}
	return "", errUsage
}

// runFlow takes FILE, FILE --live or FILE --trace FILE. A name may hold spaces.
func (s *session) runFlow(ctx context.Context, args string) (string, error) {
	typed, option := args, ""
	if at := regexp.MustCompile(`(^|\s)(--|[—–]\b)`).FindStringIndex(args); at != nil {
		typed, option = strings.TrimSpace(args[:at[0]]), args[at[1]:]
	}
	flag, value := firstWord(option)
	live, saved := is(flag, "live") && value == "", is(flag, "trace") && value != ""
	if typed == "" || option != "" && !live && !saved {
		return "", errUsage
	}
	name, source, err := s.readNamed(typed)
	if err != nil {
		return "", err
	}

	in := toolchain.FlowRequest{Source: source}
	var run FlowRun
	if saved {
		in.Mode = toolchain.FlowSaved
		if _, run.Log, err = s.readNamed(value); err != nil {
			return "", err
		}
	} else {
		if live {
			in.Mode = toolchain.FlowLive
		}
		plan, err := s.planFlow(ctx, in)
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		s.setPhase("tool", fmt.Sprintf("the flow %s (%s)", plan.Name, plan.Mode))
		defer s.setPhase("idle", "")
		if run, err = s.app.RunFlow(ctx, plan); err != nil {
			return "", err
		}
		in.Mode = plan.Mode
	}
	return s.gradeFlow(ctx, name, in, run)
}

func (s *session) planFlow(ctx context.Context, in toolchain.FlowRequest) (toolchain.FlowPlan, error) {
	reply, err := toolchain.Call[toolchain.FlowPlan](ctx, s.toolchain(), toolchain.Job{Route: toolchain.RouteFlowPlan, Args: in})
	return reply.Value, err
}

// gradeFlow puts a run on the TRACE panel. The report is the answer or, of a flow that failed, the error.
func (s *session) gradeFlow(ctx context.Context, name string, in toolchain.FlowRequest, run FlowRun) (string, error) {
	in.Fault = run.Fault
	reply, err := toolchain.Call[toolchain.Traced](ctx, s.toolchain(), toolchain.Job{Route: toolchain.RouteFlowGrade, Args: in, Blobs: [][]byte{run.Log}, Files: run.Files})
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	graded := reply.Value
	s.emit(protocol.Trace{Title: name, View: graded.View, Checks: graded.Checks, Reveal: !in.FirstLook})
	if graded.Failed {
		return "", errors.New(graded.Text)
	}
	return graded.Text, nil
}

// firstLook replays the bundled flow on screen, in a workspace of its own, which the user keeps.
func (s *session) firstLook(ctx context.Context) (string, error) {
	a, in := s.app, toolchain.FlowRequest{FirstLook: true, Mode: toolchain.FlowReplay}
	if a.host.Page == nil {
		return "", errNoPage
	}
	plan, err := s.planFlow(ctx, in)
	if err != nil {
		return "", err
	}
	ws, err := a.library.Add(ctx, a.library.FreeName(plan.Name), startingFiles(plan), nil)
	if err != nil {
		return "", err
	}
	if err := a.switchTo(ctx, ws); err != nil {
		return "", err
	}
	own := a.session(ws)
	return own.exclusively(ctx, func(ctx context.Context) (string, error) {
		run, err := own.play(ctx, plan, readingPace)
		if err != nil {
			return "", err
		}
		return own.gradeFlow(ctx, plan.Name, in, run)
	})
}

// saveFlow writes the last request as a flow. It replaces no file.
func (s *session) saveFlow(ctx context.Context, typed string) (string, error) {
	log, before, err := s.lastRequest()
	if err != nil {
		return "", err
	}
	reply, err := toolchain.Call[toolchain.FlowDraft](ctx, s.toolchain(), toolchain.Job{Route: toolchain.RouteFlowDraft, Blobs: [][]byte{log}, Files: before})
	if err != nil {
		return "", fmt.Errorf("the last request cannot become a flow: %w", err)
	}
	draft, tree := reply.Value, s.ws.Tree()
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
	if err := s.byHand(ctx, "the flow "+name, vfs.Change{Path: name, Data: []byte(draft.Source)}); err != nil {
		return "", err
	}
	answer := fmt.Sprintf("Saved the last request as %s; edit what it expects on FILES.\n/flow run %[1]s replays it, and with --live the model is asked afresh.", name)
	if omitted := draft.Omitted; len(omitted) > 0 {
		answer += fmt.Sprintf("\nIt lacks %s (too large, not text or secret):\n%s", count(len(omitted), "starting file"), lines(omitted[:min(len(omitted), 10)]))
	}
	return answer, nil
}

// lastRequest gives the log of the user's last request, and the files from before it.
func (s *session) lastRequest() ([]byte, vfs.Tree, error) {
	end := 0
	for _, step := range slices.Backward(s.ws.Steps()) {
		if step.To < step.From {
			break // the conversation was cleared
		}
		if !strings.HasPrefix(step.Label, requestLabel) {
			continue
		}
		messages, err := s.ws.Messages(step.From, step.To)
		if err != nil {
			return nil, step.Before, err
		}
		// A hand edit cuts a request into steps, of which only the first has its opening.
		if end = max(end, step.To); !slices.ContainsFunc(messages, llm.Message.OpensRequest) {
			continue
		}
		log, err := s.traceLog(step.From, end)
		return log, step.Before, err
	}
	return nil, vfs.Tree{}, errors.New("there is no request to make a flow of; ask the agent for something first")
}
