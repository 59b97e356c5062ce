package adapter

import (
	"cmp"
	"strings"

	"buttercup/wasm/internal/eval/trace"
)

// readClaudeCode reads a session. One reply spans several lines that share a message id.
func readClaudeCode(r *trace.Recorder, records Records) {
	s := claudeSession{Recorder: r, threads: map[string]trace.Thread{}, replies: map[string]*trace.Event{}, agents: map[string]string{}}
	for _, line := range records {
		uuid := line.Get("uuid").String()
		if _, repeated := s.threads[uuid]; repeated && uuid != "" {
			continue // a branched session repeats earlier lines
		}
		s.threads[uuid] = s.threadOf(line)
		r.Enter(s.threads[uuid])
		r.RunID, r.Directory = cmp.Or(r.RunID, line.Get("sessionId").String()), cmp.Or(r.Directory, line.Get("cwd").String())

		content := line.Get("message.content")
		switch kind := line.Get("type").String(); {
		case line.Get("isApiErrorMessage").True():
			r.State(trace.StateError, content.Content())
		case line.Get("subtype").String() == "api_error":
			r.State(trace.StateError, line.Get("content", "error").Text())
		case line.Get("isCompactSummary").True():
			r.Compacted(content.Content(), 0)
		case kind == "user":
			s.user(content, injectedByClaude(line))
		case line.Get("attachment.type").String() == "queued_command": // it arrived while the agent worked
			s.user(line.Get("attachment.prompt"), injectedByClaude(line.Get("attachment")))
		case kind == "assistant" && line.Get("message.model").String() != "<synthetic>":
			s.assistant(line.Get("message"))
		}
	}
}

type claudeSession struct {
	*trace.Recorder
	threads map[string]trace.Thread // by the uuid of each line
	replies map[string]*trace.Event // by message id
	agents  map[string]string       // a sub-agent's type by its task
	begun   bool                    // the main conversation has a line; a sub-agent's own file never has
}

func (s *claudeSession) threadOf(line Value) trace.Thread {
	if !line.Get("isSidechain").True() {
		s.begun = s.begun || line.Get("message").Exists()
		return trace.Thread{}
	}
	if parent := s.threads[line.Get("parentUuid").String()]; parent.Key != "" {
		return parent
	}
	agent := cmp.Or(s.agents[line.Get("message.content").Content()], "sub-agent")
	return trace.Thread{Key: line.Get("agentId", "uuid").String(), Agent: agent, Delegated: s.begun}
}

// injectedByClaude reports whether a message came from the program, a background task or another session, not from the user.
func injectedByClaude(message Value) bool {
	return message.Get("isMeta").True() || cmp.Or(message.Get("origin.kind").String(), "human") != "human" ||
		message.Get("commandMode").String() == "task-notification"
}

func (s *claudeSession) user(content Value, injected bool) {
	for _, block := range content.List() {
		if block.Get("type").String() == "tool_result" {
			s.Return(block.Get("tool_use_id").String(), block.Get("content").Content(), block.Get("is_error").True())
		}
	}
	switch text := content.Content(); {
	case text == "":
	case injected || strings.HasPrefix(text, "<local-command-"):
		s.Context(text)
	case strings.HasPrefix(text, "<command-"):
		s.User(strings.TrimSpace(tagged(text, "command-name") + " " + tagged(text, "command-args")))
	default:
		s.User(text)
	}
}

func (s *claudeSession) assistant(message Value) {
	id, content := message.Get("id").String(), message.Get("content")
	reply := s.replies[id]
	if reply == nil || id == "" {
		reply = s.Reply(message.Get("model").String(), content.Content(), nil)
		s.replies[id] = reply
	} else {
		s.Extend(reply, content.Content())
	}
	// Each line repeats the reply's usage, and only the last has the whole output.
	counts := message.Get("usage")
	if u := usage(counts.Get("input_tokens"), counts.Get("cache_read_input_tokens"), counts.Get("output_tokens")); u != nil {
		u.Input += u.Cached + counts.Get("cache_creation_input_tokens").Int()
		reply.Usage = u
	}
	for _, block := range content.List() {
		if block.Get("type").String() != "tool_use" {
			continue
		}
		s.Call(block.Get("id").String(), block.Get("name").String(), block.Get("input").Args())
		if agent := block.Get("input.subagent_type"); agent.Exists() {
			s.agents[block.Get("input.prompt").String()] = agent.String()
		}
	}
}

// tagged returns what stands between <tag> and </tag>.
func tagged(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}
