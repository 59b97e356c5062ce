package adapter

import (
	"cmp"
	"fmt"
	"time"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

// readButterCup reads a log of llm.Message.
func readButterCup(r *trace.Recorder, records Records) {
	log := &ownLog{Recorder: r}
	for source, message := range records {
		log.read(source, message)
	}
}

// ownLog is one conversation of ButterCup's: the main one, or a sub-agent's.
type ownLog struct {
	*trace.Recorder
	thread trace.Thread
	last   time.Time
	// sendable counts, for each message so far, those before it that are not summaries.
	sendable []int
	sent     int
}

func (l *ownLog) read(source string, m Value) {
	now := plausible(time.UnixMilli(m.Get("time").Int64()))
	l.At(source, now)
	text, kind := m.Get("parts").Content(), llm.Kind(m.Get("kind").String())
	l.sendable = append(l.sendable, l.sent)
	switch speaker := llm.Role(role(m.Get("role").String())); {
	case kind == llm.Summary:
		keep := min(max(m.Get("keep").Int(), 0), len(l.sendable)-1)
		l.Compacted(text, l.sent-l.sendable[keep])
		l.Spent(ownUsage(m))
		l.sent--
	case kind == llm.Note:
		l.Context(text)
	case speaker == llm.User:
		l.User(text)
	case speaker == llm.Assistant:
		l.reply(m, text, now)
	case speaker == llm.Tool:
		for _, part := range m.Get("parts").List() {
			l.result(source, part.Get("result"), m.Get("files.changed"), now)
		}
	default:
		l.Say(trace.Message{Role: string(speaker), Text: text})
	}
	l.sent++
	l.last = now
}

func (l *ownLog) reply(m Value, text string, now time.Time) {
	digest := func(v Value) llm.Digest { return llm.Digest{Hash: v.Get("hash").String(), Bytes: v.Get("bytes").Int()} }
	l.System(digest(m.Get("sent.system")))
	l.Tools(digest(m.Get("sent.tools")))
	reply := l.Reply(m.Get("origin.model").String(), text, ownUsage(m))
	if took := m.Get("took"); took.Exists() && !now.IsZero() {
		reply.Span(now.Add(-time.Duration(took.Int())*time.Millisecond), now)
	}
	for _, part := range m.Get("parts").List() {
		call := part.Get("call")
		if !call.Exists() {
			continue
		}
		name, args := call.Get("name").String(), call.Get("broken", "args")
		if inner := args.Get("arguments"); name == tool.UseTool && inner.Exists() {
			name, args = args.Get("name").String(), inner
		}
		l.Call(call.Get("id").String(), name, args.Args())
	}
	if llm.Stop(m.Get("stop").String()) == llm.StopAborted {
		l.State(trace.StateError, "The reply ended halfway.")
	}
}

func (l *ownLog) result(source string, result, changed Value, now time.Time) {
	id := result.Get("callId").String()
	call := l.Waiting(id)
	if call != nil {
		call.Span(l.last, now) // calls run one after another
	}
	if steps := result.Get("display.steps").List(); len(steps) > 0 && call != nil {
		name, _ := call.Args.Text("name")
		sub := &ownLog{Recorder: l.Recorder, thread: trace.Thread{Key: source, Agent: cmp.Or(name, "sub-agent"), Delegated: true}}
		l.Enter(sub.thread)
		for i, m := range steps {
			sub.read(fmt.Sprintf("%s, step %d", source, i+1), m)
		}
		l.Enter(l.thread)
		l.At(source, now)
	}
	var paths []string
	for _, path := range changed.List() {
		paths = append(paths, path.String())
	}
	l.Touched(l.Return(id, result.Get("text").Text(), result.Get("isError").True()), paths)
}

func ownUsage(m Value) *trace.Usage {
	return usage(m.Get("usage.input"), m.Get("usage.cached"), m.Get("usage.output"))
}
