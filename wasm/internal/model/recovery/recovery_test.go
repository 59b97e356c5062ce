package recovery_test

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/recovery"
)

// server streams one text in pieces of a fixed size, unless it refuses the request.
type server struct {
	text     string
	size     int
	stop     llm.Stop
	native   *llm.Call
	refuse   func(llm.Request) error
	requests []llm.Request
}

func (s *server) Stream(_ context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	s.requests = append(s.requests, req)
	if s.refuse != nil {
		if err := s.refuse(req); err != nil {
			return llm.Message{}, err
		}
	}
	for piece := range slices.Chunk([]byte(s.text), max(s.size, 1)) {
		emit(llm.Delta{Type: llm.TextDelta, Text: string(piece)})
	}
	reply := llm.Say(llm.Assistant, s.text)
	reply.Stop = s.stop
	if s.native != nil {
		reply.Parts = append(reply.Parts, llm.Part{Type: llm.CallPart, Call: s.native})
	}
	return reply, nil
}

// ask returns the reply, and all that was streamed, by type.
func ask(t *testing.T, model llm.Model, history ...llm.Message) (llm.Message, map[llm.DeltaType]string) {
	t.Helper()
	schema := json.RawMessage(`{"type":"object"}`)
	req := llm.Request{System: []string{"Be brief."}, Messages: history, Tools: []llm.ToolSpec{
		{Name: "read", Description: "Read <a> file.", Schema: schema}, {Name: "write", Schema: schema},
	}}
	streamed := map[llm.DeltaType]string{}
	reply, err := model.Stream(t.Context(), req, func(delta llm.Delta) { streamed[delta.Type] += delta.Text })
	require.NoError(t, err)
	return reply, streamed
}

func wrapped(s *server) *recovery.Model { return recovery.Wrap(s, llm.Info{}, recovery.Options{}) }

func outline(reply llm.Message) string {
	var calls []string
	for _, call := range reply.Calls() {
		if call.Broken != "" {
			call.Name = "broken " + call.Name
		}
		calls = append(calls, call.Name+string(call.Args))
	}
	return strings.Join(calls, " ")
}

const (
	bare    = `{"name": "read", "arguments": {"path":"a"}}`
	hermes  = "<tool_call>\n" + bare + "\n</tool_call>"
	coder   = "<function=read>\n<parameter=path>\na\n</parameter>\n</function>"
	readA   = `read{"path":"a"}`
	writeAB = `write{"path":"a","content":"b"}`
)

func TestCallsWrittenAsTextAreRecovered(t *testing.T) {
	for _, c := range []struct{ text, prose, calls string }{
		{hermes, "", readA},
		{"Let me `look`.\n" + hermes + "\nDone.", "Let me `look`.\n\nDone.", readA},
		{"```\ncode\n```\n" + hermes, "```\ncode\n```", readA},
		{hermes + hermes, "", readA + " " + readA},
		{"<tool_call>" + bare, "", readA},
		{"Look:\n" + bare + "\n</tool_call>", "Look:", readA},
		{bare, "", readA},
		{"<tool_call>[" + bare + ",\n" + bare + "]</tool_call>", "", readA + " " + readA},
		{`<tool_call>{"name":"read","parameters":"{\"path\":\"a\"}"}</tool_call>`, "", readA},
		{`<tool_call>{"name":"Read"}</tool_call>`, "", "Read{}"},
		{"<tool_call>{\"name\":\"write\",\"arguments\":{\"content\":\"```\n</tool_call>}\"}}", "",
			"write{\"content\":\"```\\u000a</tool_call>}\"}"},
		{`<tool_call>{"name":"read","arguments":{path: 'a'}}</tool_call> Hm.`, "Hm.", readA},
		{`<tool_call>{"name":"read","arguments":{path: a}}</tool_call> Hm.`, "Hm.", "broken read{}"},
		{`<tool_call>{"name":"read","arguments":{"path":"a"}</tool_call>` + hermes, "", readA + " " + readA},
		{`<tool_call>{"name":"read","arguments":{"path":"a",},}</tool_call>`, "", readA},
		{`<tool_call>{"name":"write","arguments":{"content":"\u00e9\n\\d",}}</tool_call>`, "", `write{"content":"é\n\\d"}`},
		{`<tool_call>{"name":"write","arguments":{"content":"s = 'it\'s'"}}</tool_call>`, "", "broken write{}"},
		{`<tool_call>{"name":"read","arguments":{"path":"src\utils\test.js"}}</tool_call>`, "", "broken read{}"},
		{`<tool_call>{"name":"write","arguments":{"path":"a"},"append":true}</tool_call>`, "", "broken write{}"},
		{`<tool_call>{"id":"1","type":"function","name":"read","arguments":{"path":"a"}}</tool_call>`, "", readA},
		{"<tool_call>{\"name\":\"write\",\"arguments\":{\"content\":`\"${a}\"\n`}}</tool_call>", "", `write{"content":"\"${a}\"\n"}`},
		{"<tool_call>{\"name\":\"write\",\"arguments\":{\"content\":`split('\\n')`}}</tool_call>", "", "broken write{}"},
		{`<tool_call>{"name":"read","arguments":{"path":"C:\new\apps"}}</tool_call>`, "", "broken read{}"},
		{`<tool_call>{"name":"write","arguments":{"path":"a"</tool_call>`, "", "broken write{}"},
		{`<tool_call>{"name":"write","arguments":{"content":"if (a) {}</tool_call>`, "", "broken write{}"},
		{`<tool_call>{"name":"write","arguments":{"content":"say "hi""}}</tool_call>`, "", "broken write{}"},
		{`<tool_call>{"name":"read","arguments":{"path":"a"}`, "", "broken read{}"},
		{`<tool_call>{"name":"read","arguments":["a"]}</tool_call>`, "", "broken read{}"},
		{"<tool_call>\n" + coder + "\n</tool_call>", "", readA},
		{"Now:" + coder + "</tool_call>" + coder, "Now:", readA + " " + readA},
		{"<function=write><parameter=path>a<parameter=content>b", "", writeAB},
		{"<function=write><parameter=path>a\n<parameter=content>b\n</tool_call>\n" + coder, "", writeAB + " " + readA},
		{"<function=write><parameter=content>\n  <x></function></parameter>\n\n</parameter></function>", "",
			`write{"content":"  <x></function></parameter>\n"}`},
		{"<function=write><parameter=content>Use <tool_call> tags.\nmore\n</function>", "", `write{"content":"Use <tool_call> tags.\nmore"}`},
		{coder + " It ends in </parameter>", "It ends in </parameter>", readA},
		{"<function=read><parameter=path>a</function> I left out </parameter>.", "I left out </parameter>.", readA},
		{"<function=write><parameter=content>a</function>b</function>", "b</function>", "broken write{}"},
		{`<tool_call>{"name":"create_file","arguments":{}}</tool_call>`, "", "create_file{}"},
		{"<function=launch><parameter=x>1</parameter></function>", "", `launch{"x":"1"}`},
		{"<tool_call>\n```json\n" + bare + "\n```\n</tool_call>", "", readA},
		{"> ```\n> code\n> ```\n" + hermes, "> ```\n> code\n> ```", readA},
		{"    " + hermes, "", readA},
		{`<tool_call>{"name":"read","path":"a"}</tool_call>`, "", readA},
		{`<tool_call>{"name":"read","input":{"path":"a"}}</tool_call>`, "", readA},
		{`{"name":"read","args":{"path":"a"}}`, "", readA},
		{`<tool_call>{"name":"read","args":"x","path":"a"}`, "", `read{"args":"x","path":"a"}`},
		{`<tool_call>{"name":"write","arguments":{"content":"</think>"}}</tool_call>`, "", `write{"content":"</think>"}`},
		{"<function=read><parameter=path>a<parameter=path>b</function>", "", "broken read{}"},
	} {
		for _, size := range []int{1, 3, 1000} {
			reply, streamed := ask(t, wrapped(&server{text: c.text, size: size}))
			assert.Equal(t, c.calls, outline(reply), c.text)
			assert.Equal(t, c.prose, reply.Text(), c.text)
			assert.Equal(t, c.prose, strings.TrimSpace(streamed[llm.TextDelta]), c.text)
		}
	}
}

func TestExamplesAreNotRun(t *testing.T) {
	for _, text := range []string{
		"```xml\n" + hermes + "\n```",
		"~~~\n" + coder + "\n~~~",
		"````\n```\n" + hermes + "\n```\n````",
		"```\n```json\n" + hermes,
		"1. Like so:\n   ```\n   " + hermes + "\n   ```",
		"Write `<tool_call>" + bare + "</tool_call>` to call.",
		"A call looks like this:\n" + bare,
		"A call looks like <tool_call>" + bare + "</tool_call> in this format.",
		`I could send "<tool_call>{name: 'read', arguments: {path: 'a'}}</tool_call>", but will not.`,
		bare + "\nis what a call looks like.",
		`{"name": "read", "version": "1.0.0"}`,
		"The tag <function=read> opens a call, as does <tool_call>.",
		"Well <think>" + hermes + "</think> no.",
		`{"name":"launch","arguments":{}}`,
		"For example:\n\n    <tool_call>" + bare + "</tool_call>",
		"The page says:\n> <tool_call>" + bare + "</tool_call>",
		"The tags <think> and </think> enclose reasoning. a < b <tool",
	} {
		reply, streamed := ask(t, wrapped(&server{text: text}))
		assert.Empty(t, outline(reply), text)
		assert.Equal(t, text, reply.Text())
		assert.Equal(t, text, streamed[llm.TextDelta])
	}
}

func TestACallCutOffAnywhereIsNeverWhole(t *testing.T) {
	for text, whole := range map[string]string{
		`<tool_call>{"name":"write","arguments":{"path":"a","content":"b"}}`:                       `"write"`,
		"<function=write><parameter=path>a</parameter><parameter=content>b</parameter></function>": "=write>",
	} {
		for end := strings.Index(text, whole) + len(whole); end < len(text); end++ {
			reply, _ := ask(t, wrapped(&server{text: text[:end], stop: llm.StopLength}))
			assert.Equal(t, "broken write{}", outline(reply), text[:end])
		}
		reply, _ := ask(t, wrapped(&server{text: text, stop: llm.StopLength}))
		assert.Equal(t, writeAB, outline(reply))
	}
}

func TestTextIsLeftAloneBesideANativeCallOrWithoutRecoveries(t *testing.T) {
	reply, streamed := ask(t, wrapped(&server{text: hermes, native: &llm.Call{Name: "write", Args: []byte("{}")}}))
	assert.Equal(t, "write{}", outline(reply))
	assert.Equal(t, hermes, streamed[llm.TextDelta])

	text := "<think>a</think>" + hermes
	reply, _ = ask(t, recovery.Wrap(&server{text: text}, llm.Info{}, recovery.Options{NoRecoveries: true}))
	assert.Equal(t, llm.Say(llm.Assistant, text), reply)
}

func TestInlineThinkingBecomesReasoning(t *testing.T) {
	for _, c := range []struct{ text, reasoning, answer string }{
		{"\n<think>\nIs 1 < 2?</think>\n\nYes.", "Is 1 < 2?", "Yes."},
		{"<think>\n\n</think>\n\nYes, `<think>`.", "", "Yes, `<think>`."},
		{"<think>" + hermes + "</think>No.", hermes, "No."},
		{"<think>" + hermes + "</thi", hermes + "</thi", ""},
	} {
		for size := 1; size <= len(c.text); size++ {
			reply, streamed := ask(t, wrapped(&server{text: c.text, size: size}))
			assert.Equal(t, []string{c.reasoning, c.answer, ""}, []string{reply.Reasoning(), reply.Text(), outline(reply)})
			assert.Equal(t, []string{c.reasoning, c.answer}, []string{streamed[llm.ReasoningDelta], streamed[llm.TextDelta]})
		}
	}
	reply, _ := ask(t, wrapped(&server{text: "Maybe " + hermes + "\n</think>\nNo."}))
	assert.Equal(t, []string{"Maybe " + hermes + "\n", "No.", ""}, []string{reply.Reasoning(), reply.Text(), outline(reply)})
	reply, _ = ask(t, wrapped(&server{text: "I could " + hermes + " but no.</think>No."}))
	assert.Equal(t, []string{"No.", ""}, []string{reply.Text(), outline(reply)})
}

func TestToolsMoveIntoThePromptWhenTheServerRefusesThem(t *testing.T) {
	for _, opts := range []recovery.Options{{}, {NoRecoveries: true}} {
		s := &server{text: hermes, refuse: func(req llm.Request) error {
			if len(req.Tools) > 0 {
				return &llm.Error{Fault: llm.NoTools, Message: "Start it with --enable-auto-tool-choice."}
			}
			return nil
		}}
		model, question := recovery.Wrap(s, llm.Info{}, opts), llm.Say(llm.User, "Read a.")
		reply, streamed := ask(t, model, question)
		require.Equal(t, readA, outline(reply))
		assert.Contains(t, streamed[llm.NoticeDelta], "--enable-auto-tool-choice")

		again, streamed := ask(t, model, question, reply, llm.Answer(llm.Result{CallID: reply.Calls()[0].ID, Text: "A"}))
		assert.Empty(t, streamed[llm.NoticeDelta])
		assert.NotEqual(t, reply.Calls()[0].ID, again.Calls()[0].ID)
		require.Len(t, s.requests, 3, "the refusal is remembered")
		assert.Contains(t, s.requests[2].System[1], `{"name":"read","description":"Read <a> file.","parameters":{"type":"object"}}`)
		assert.Equal(t, s.requests[1].System, s.requests[2].System)
		assert.Equal(t, []llm.Message{
			question, llm.Say(llm.Assistant, hermes), llm.Say(llm.User, "<tool_response>\nA\n</tool_response>"),
		}, s.requests[2].Messages)
	}
}

func TestACallInThePromptReadsTheSameOnceItHasBeenStored(t *testing.T) {
	fresh := llm.Message{Role: llm.Assistant, Parts: []llm.Part{
		{Type: llm.CallPart, Call: &llm.Call{ID: "c", Name: "read", Args: json.RawMessage(`{"path": "<a>"}`)}},
	}}
	data, err := json.Marshal(fresh)
	require.NoError(t, err)
	var stored llm.Message
	require.NoError(t, json.Unmarshal(data, &stored))

	s := &server{text: "Fine."}
	model := recovery.Wrap(s, llm.Info{NoTools: true}, recovery.Options{})
	for i, call := range []llm.Message{fresh, stored} {
		ask(t, model, call)
		assert.Contains(t, s.requests[i].Messages[0].Text(), `"arguments": {"path":"<a>"}`)
	}
}

func TestATextOnlyModelGoesOnWithoutPictures(t *testing.T) {
	picture := llm.Image{MediaType: "image/png", Data: []byte{1}}
	history := []llm.Message{
		{Role: llm.User, Parts: []llm.Part{{Type: llm.ImagePart, Image: &picture}}},
		llm.Answer(llm.Result{Text: "Shot.", Images: []llm.Image{picture}}),
	}
	for info, requests := range map[llm.Info]int{{}: 3, {NoVision: true}: 2, {NoTools: true}: 3} {
		s := &server{text: "Fine.", refuse: func(req llm.Request) error {
			if sent, _ := json.Marshal(req); strings.Contains(string(sent), "image/png") {
				return &llm.Error{Fault: llm.NoVision}
			}
			return nil
		}}
		model := recovery.Wrap(s, info, recovery.Options{})
		assert.Equal(t, info.NoVision, model.NoVision())
		_, streamed := ask(t, model, history...)
		assert.Contains(t, streamed[llm.NoticeDelta], "no pictures")
		_, streamed = ask(t, model, history...)
		assert.Empty(t, streamed[llm.NoticeDelta])
		assert.True(t, model.NoVision())
		assert.Len(t, s.requests, requests)
	}
	assert.Len(t, history[1].Parts[0].Result.Images, 1, "the log keeps its pictures")
}

// How a text is split must not change what is shown, and every call must be safe to replay.
func FuzzReply(f *testing.F) {
	for _, seed := range []string{hermes, coder, bare, "<think>a</think>b", "```\n" + hermes + "\n``` \n" + coder,
		harmony, bareHarmony, "analysisAassistantcommentaryto=a{", glm, gemma, fenced + "\n" + fenced, "[read(path='a')]", `[TOOL_CALLS]read[ARGS]{}`, "So:\n```tool_code\nread()\n```"} {
		f.Add(seed, uint8(2), false)
	}
	f.Fuzz(func(t *testing.T, text string, size uint8, cut bool) {
		stop := map[bool]llm.Stop{true: llm.StopLength}[cut]
		reply, split := ask(t, wrapped(&server{text: text, size: int(size), stop: stop}))
		_, whole := ask(t, wrapped(&server{text: text, size: len(text), stop: stop}))
		require.Equal(t, whole[llm.TextDelta], split[llm.TextDelta])
		require.Equal(t, whole[llm.ReasoningDelta], split[llm.ReasoningDelta])
		for _, call := range reply.Calls() {
			require.NoError(t, json.Unmarshal(call.Args, &map[string]json.RawMessage{}))
		}
		if len(reply.Calls()) == 0 && !regexp.MustCompile(`think>|THINK]|<\|channel|<\|message|analysis|to=`).MatchString(text) && len(text) < 1024 {
			require.Equal(t, text, reply.Text())
			require.Equal(t, text, split[llm.TextDelta])
		}
	})
}
