package chat

import (
	"context"
	"maps"
	"strings"
	"unicode"

	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/workspace"
)

// A chat that is planning offers only the tools that read, and asks after each answer whether to go ahead. It stays so through
// DECLINE, STOP, a failure and a reload, since the line after one of those must not change files that the user has not agreed to.

// planningRecord holds, by the id of each chat that is planning, the length that its log had when that began.
const planningRecord = "planning"

// The choices after a plan.
const (
	goAhead = "GO AHEAD"
	decline = "DECLINE"
)

// PlanRequest returns what a line of the form /plan REQUEST asks for.
func PlanRequest(line string) (request string, ok bool) {
	i := strings.IndexFunc(line, unicode.IsSpace)
	if i < 0 || !strings.EqualFold(line[:i], "/plan") {
		return line, false
	}
	request = strings.TrimSpace(line[i:])
	return request, request != "" && !strings.EqualFold(request, "off")
}

func planningChats(ws *workspace.Workspace) map[string]int {
	chats := map[string]int{}
	_, _ = ws.Record(planningRecord, &chats) // only savePlanning writes it
	return chats
}

// Planning reports whether the chat's requests may only read.
func (c *Chat) Planning() bool { return IsPlanning(c.Log) }

// IsPlanning is Planning for a chat that need not be open.
func IsPlanning(log *workspace.Chat) bool {
	_, planning := planningChats(log.Workspace)[log.ID()]
	return planning
}

// SetPlanning begins or ends planning. Its caller has the turn.
func (c *Chat) SetPlanning(ctx context.Context, on bool) error {
	if on == c.Planning() {
		return nil
	}
	return c.savePlanning(ctx, on)
}

func (c *Chat) savePlanning(ctx context.Context, on bool) error {
	defer c.setStatus(func(*protocol.Status) {})
	chats := planningChats(c.Workspace)
	if chats[c.Log.ID()] = c.Log.Len(); !on {
		delete(chats, c.Log.ID())
	}
	maps.DeleteFunc(chats, func(id string, _ int) bool { return !c.HasChat(id) })
	return c.Workspace.SetRecord(context.WithoutCancel(ctx), planningRecord, chats)
}

// beginPlanning comes before the opening is recorded.
func (r *request) beginPlanning(ctx context.Context) {
	if r.Unattended || r.StandIn != nil {
		return
	}
	_, asked := PlanRequest(r.Opening.Text())
	if r.planning = asked || r.Planning(); asked {
		r.check(r.SetPlanning(ctx, true))
	}
}

// tellToPlan leaves a guided model alone: guidance asks it for the plan.
func (r *request) tellToPlan(ctx context.Context) {
	if r.planning && !r.expectsGuidance() {
		r.record(ctx, llm.NewNote(resources.Prompt("plan")))
	}
}

// askAboutPlan follows a planning request's answer. It reports whether the request goes on: to do the work, or to plan again.
func (r *request) askAboutPlan(ctx context.Context) (goOn bool, err error) {
	r.SetPhase(protocol.RunningTool, "waiting for you")
	r.save(ctx)
	answer, err := r.Asker.Ask(ctx, protocol.Question{
		Title: "Go ahead with this plan?", Detail: "So far the agent has only read. To have the plan changed, say how.",
		Choices: []string{goAhead, decline}, TakesReason: true,
	})
	if err != nil {
		return false, err
	}
	switch reason := strings.TrimSpace(answer.Reason); {
	case answer.Choice == goAhead:
		r.acceptPlan(ctx, reason)
	case reason != "":
		r.Record(ctx, steer(reason))
		r.tellToPlan(ctx)
	default:
		r.record(ctx, llm.NewNote("The user has not accepted the plan. Do not carry it out unless they ask."))
		r.check(r.savePlanning(ctx, true)) // afresh, so that what was declined is no part of a later plan's wishes
		r.Notify("Still planning. Say what to plan instead, or /plan off to let the agent change files.")
		return false, nil
	}
	return true, nil
}

// acceptPlan also passes on what the user typed beside the answer, if anything.
func (r *request) acceptPlan(ctx context.Context, words string) {
	if r.expectsGuidance() { // it works from the user's words, and has the plan in its thread
		words = strings.TrimSpace(r.plannedWishes() + "\n" + words)
	} else {
		r.record(ctx, llm.NewNote("The user has accepted the plan. Planning has ended, and you have all your tools again. Carry it out now."))
	}
	r.planning = false
	r.check(r.SetPlanning(ctx, false))
	if words != "" {
		r.Record(ctx, steer(words))
	}
}

// plannedWishes is all that the user has said since planning began.
func (r *request) plannedWishes() string {
	from, stored := planningChats(r.Workspace)[r.Log.ID()]
	if !stored || from > r.first { // undo and /clear shorten the log
		from = r.first
	}
	messages, _ := r.Log.Messages(from, r.Log.Len()) // the next step reports a log that cannot be read
	var wishes []string
	for _, m := range messages {
		if (m.OpensRequest() || m.Kind == llm.Steer) && m.Task == "" && m.Text() != llm.ContinueText {
			text, _ := PlanRequest(m.Text())
			wishes = append(wishes, text)
		}
	}
	return strings.Join(wishes, "\n")
}

func steer(text string) llm.Message {
	m := llm.Say(llm.User, text)
	m.Kind = llm.Steer
	return m
}
