package adapter

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"buttercup/wasm/internal/eval/trace"
)

// readCodex reads a rollout. Text is taken from its response items; its event
// messages repeat that text, and are read for token counts, exit codes and what scripts ran.
func readCodex(r *trace.Recorder, records Records) {
	c := rollout{Recorder: r, results: map[string]*trace.Event{}, failed: map[string]bool{}, onlyItems: true}
	for _, line := range records {
		if line.or(line.Get("payload")).Get("type").String() == "message" {
			c.onlyItems = false
			break
		}
	}
	var inheritedUntil time.Time
	for _, line := range records {
		payload, now := line.or(line.Get("payload")), line.Get("timestamp").Time()
		// A fork starts with a copy of its parent's lines, all written at once.
		c.inherited = now.Before(inheritedUntil)
		switch line.Get("type").String() {
		case "session_meta", "":
			if r.RunID != "" {
				continue
			}
			r.RunID, r.Directory = payload.Get("id").String(), payload.Get("cwd").String()
			r.Enter(trace.Thread{Agent: payload.Get("source.subagent.thread_spawn.agent_nickname").String()})
			r.System(payload.Get("base_instructions.text").Digest())
			if payload.Get("forked_from_id").Exists() && !now.IsZero() {
				inheritedUntil = now.Add(time.Second)
			}
		case "turn_context":
			c.model = payload.Get("model").String()
		case "compacted":
			r.Compacted(payload.Get("message").Text(), 0)
			c.open = false
		case "event_msg":
			c.event(payload)
		default:
			c.item(payload)
		}
	}
	c.flush()
}

type rollout struct {
	*trace.Recorder
	model     string
	inherited bool
	onlyItems bool // no response item has a message, so the text is taken from item_completed
	reply     *trace.Event
	open      bool         // the next item of the model's belongs to reply
	early     *trace.Usage // older versions count a reply before they write it
	total     string
	results   map[string]*trace.Event
	failed    map[string]bool
}

func (c *rollout) item(item Value) {
	kind, id := item.Get("type").String(), item.Get("call_id").String()
	text := item.Get("content").Content()
	switch {
	case kind == "message" && role(item.Get("role").String()) != "assistant":
		c.open = false
		if role(item.Get("role").String()) == "user" && !injectedByCodex(text) {
			c.User(text)
		} else {
			c.Context(text)
		}
	case c.inherited:
	case kind == "message":
		c.speak(text)
	case kind == "reasoning":
		c.speak("")
	case strings.HasSuffix(kind, "_call"):
		c.speak("")
		c.Call(id, cmp.Or(item.Get("name").String(), strings.TrimSuffix(kind, "_call")), item.Get("arguments", "input", "action").Args())
		if id == "" { // the vendor ran it, as with a web search, and no output follows
			c.Return(id, item.Get("status").String(), item.Get("status").String() == "failed")
		}
	case strings.HasSuffix(kind, "_output"):
		c.open = false
		output := item.Get("output", "tools")
		text := output.or(output.Parsed().Get("output")).Content()
		c.results[id] = c.Return(id, text, c.failed[id] || exitedBadly(output))
	}
}

func injectedByCodex(text string) bool {
	return slices.ContainsFunc(
		[]string{"<environment_context>", "<user_instructions>", "# AGENTS.md instructions", "<subagent_notification>", "<turn_aborted>"},
		func(start string) bool { return strings.HasPrefix(text, start) })
}

func exitedBadly(output Value) bool {
	header, _, _ := strings.Cut(output.Content(), "\nOutput:")
	if strings.HasPrefix(header, "Script failed\n") {
		return true
	}
	for _, sign := range []string{"\nProcess exited with code ", "\nExit code: "} {
		if _, code, found := strings.Cut("\n"+header, sign); found {
			return !strings.HasPrefix(code, "0")
		}
	}
	return output.Parsed().Get("metadata.exit_code").Int() != 0
}

func (c *rollout) speak(text string) {
	if c.open {
		c.Extend(c.reply, text)
		return
	}
	c.reply, c.open, c.early = c.Reply(c.model, text, c.early), true, nil
}

// flush keeps the tokens of a reply that left no item.
func (c *rollout) flush() {
	if c.early != nil {
		c.open = false
		c.speak("")
	}
}

func (c *rollout) event(event Value) {
	id := event.Get("call_id").String()
	switch event.Get("type").String() {
	case "token_count":
		c.count(event.Get("info"))
	case "exec_command_end", "patch_apply_end":
		if event.Get("exit_code").Int() != 0 || event.Get("success").raw == false {
			c.fail(id)
		}
	case "item_completed":
		if !c.inherited {
			c.completed(event.Get("item"))
		}
	case "collab_agent_spawn_end":
		if name := event.Get("new_agent_role", "new_agent_nickname", "new_thread_id"); name.Exists() && !c.inherited {
			c.Handoff(name.String())
		}
	case "error", "turn_aborted":
		c.State(trace.StateError, event.Get("message", "reason").Text())
	}
}

// fail marks a call as failed, whether its result has come or is still to come.
func (c *rollout) fail(id string) {
	if c.failed[id] = true; c.results[id] != nil {
		c.results[id].Failed = true
	}
}

// count takes a token count, unless it repeats the last one.
func (c *rollout) count(info Value) {
	total, last := info.Get("total_token_usage").Text(), info.Get("last_token_usage")
	if total == "" || total == c.total {
		return
	}
	c.total = total
	u := usage(last.Get("input_tokens"), last.Get("cached_input_tokens"), last.Get("output_tokens"))
	switch {
	case c.inherited:
	case c.reply != nil && c.reply.Usage == nil && c.early == nil:
		c.reply.Usage = u
	default:
		c.flush()
		c.early, c.open = u, false
	}
}
