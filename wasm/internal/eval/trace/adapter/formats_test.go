package adapter_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/eval/trace/adapter"
)

// outline gives each event between the first and the last in a few words. A sub-agent's start with ">".
func outline(run *trace.Trace) (lines []string) {
	for _, e := range run.Events[1 : len(run.Events)-1] {
		words := []string{map[bool]string{true: ">"}[e.Delegated], string(e.Type), e.Key, e.To, e.ToolName, e.Text}
		if len(e.Args) > 0 {
			words = append(words, e.Args.String())
		}
		if e.Usage != nil {
			words = append(words, fmt.Sprintf("%d/%d", e.Usage.Input, e.Usage.Output))
		}
		if e.Failed {
			words = append(words, "(failed)")
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return lines
}

func span(id, parent string, second int, attributes ...string) string {
	var list []string
	for i := 0; i < len(attributes); i += 2 {
		list = append(list, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, attributes[i], attributes[i+1]))
	}
	return fmt.Sprintf(`{"batches":[{"instrumentationLibrarySpans":[{"spans":[{"spanId":%q,"parentSpanId":%q,"startTimeUnixNano":176732304%d000000000,"endTimeUnixNano":176732304%[3]d500000000,"attributes":[%s]}]}]}]}`+"\n",
		id, parent, second, strings.Join(list, ","))
}

func TestWhatEachFormatMakesEasyToMisread(t *testing.T) {
	const kind = "openinference.span.kind"
	for name, c := range map[string]struct{ file, want string }{
		"Claude Code: results out of order, a repeated line, a sub-agent": {`
{"type":"user","sessionId":"s","uuid":"1","isMeta":true,"message":{"content":"Caveat"}}
{"type":"user","sessionId":"s","uuid":"2","message":{"content":"<command-name>/init</command-name>"}}
{"type":"assistant","sessionId":"s","uuid":"3","message":{"id":"m","content":[{"type":"tool_use","id":"a","name":"Task","input":{"subagent_type":"scout","prompt":"Look"}},{"type":"tool_use","id":"b","name":"LS"}]}}
{"type":"user","sessionId":"s","uuid":"2","message":{"content":"<command-name>/init</command-name>"}}
{"type":"user","sessionId":"s","uuid":"4","isSidechain":true,"message":{"content":"Look"}}
{"type":"assistant","sessionId":"s","uuid":"5","parentUuid":"4","isSidechain":true,"message":{"id":"n","content":"Seen","usage":{"input_tokens":7,"output_tokens":1}}}
{"type":"user","sessionId":"s","uuid":"6","message":{"content":[{"type":"tool_result","tool_use_id":"b","content":"none"},{"type":"tool_result","tool_use_id":"a","content":"Seen"}]},"toolUseResult":{"usage":{"input_tokens":7}}}`, `
StateChanged context Caveat
UserMessage /init
ModelCalled
ToolCalled Task {"prompt":"Look","subagent_type":"scout"}
AgentHandoff scout
ToolCalled LS
> UserMessage Look
> ModelCalled Seen 7/1
ToolReturned LS none
ToolReturned Task Seen`},

		"Claude Code: what arrived while it worked": {`
{"type":"assistant","sessionId":"s","uuid":"1","message":{"id":"m","content":[{"type":"tool_use","id":"a","name":"LS"}]}}
{"type":"queue-operation","sessionId":"s","operation":"enqueue","content":"In French"}
{"type":"user","sessionId":"s","uuid":"2","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"none"}]}}
{"type":"attachment","uuid":"3","attachment":{"type":"queued_command","commandMode":"prompt","origin":{"kind":"human"},"prompt":"In French"}}
{"type":"attachment","uuid":"4","attachment":{"type":"queued_command","prompt":[{"type":"text","text":"Like this"},{"type":"image"}]}}
{"type":"attachment","uuid":"5","attachment":{"type":"queued_command","commandMode":"task-notification","prompt":"Built"}}
{"type":"attachment","uuid":"6","attachment":{"type":"queued_command","commandMode":"prompt","origin":{"kind":"peer"},"prompt":"Review"}}
{"type":"attachment","uuid":"7","attachment":{"type":"todo_reminder"}}`, `
ModelCalled
ToolCalled LS
ToolReturned LS none
UserMessage In French
UserMessage Like this [picture]
StateChanged context Built
StateChanged context Review`},

		"Codex: completed items that repeat a call, and those of a script": {`
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Go"}]}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","id":"u","content":[{"type":"text","text":"Go"}]}}}
{"type":"response_item","payload":{"type":"function_call","name":"find","call_id":"a"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"McpToolCall","id":"a","server":"s","tool":"find","status":"completed","result":{"isError":true}}}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"nothing"}}
{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","call_id":"b","input":"run()"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"exec-1","command":["/bin/zsh","-lc","npm test"],"status":"failed","exit_code":1,"aggregated_output":"1 failing"}}}
{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"b","output":[{"type":"input_text","text":"Script failed\nWall time 1 seconds\nOutput:\n"}]}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CollabAgentToolCall","id":"c","tool":"spawn_agent","receiver_agents":[{"agent_role":"scout"}]}}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"AgentMessage","id":"m","content":[{"type":"Text","text":"Done"}]}}}
{"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done"}]}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"exec-2","command":["sleep","9"],"status":"completed"}}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"mine","command":["ls"],"source":"user_shell"}}}`, `
UserMessage Go
ModelCalled
ToolCalled find
ToolReturned find nothing (failed)
ModelCalled
ToolCalled exec {"input":"run()"}
ToolCalled exec_command {"cmd":"npm test"}
ToolReturned exec_command 1 failing (failed)
ToolReturned exec Script failed Wall time 1 seconds Output: (failed)
AgentHandoff scout
ModelCalled Done
FinalResponse Done
ToolCalled exec_command {"command":["sleep","9"]}
ToolReturned exec_command`},

		"Codex: a fork's inherited counts, and a failure told twice": {`
{"timestamp":"2026-01-02T03:04:00Z","type":"session_meta","payload":{"id":"s","forked_from_id":"p"}}
{"timestamp":"2026-01-02T03:04:00Z","type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":900},"last_token_usage":{"input_tokens":900}}}}
{"timestamp":"2026-01-02T03:04:05Z","type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"a","arguments":"{\"cmd\":\"false\"}"}}
{"timestamp":"2026-01-02T03:04:05Z","type":"event_msg","payload":{"type":"token_count","info":null}}
{"timestamp":"2026-01-02T03:04:05Z","type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":905},"last_token_usage":{"input_tokens":5,"output_tokens":2}}}}
{"timestamp":"2026-01-02T03:04:06Z","type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"Process exited with code 1"}}
{"timestamp":"2026-01-02T03:04:06Z","type":"event_msg","payload":{"type":"exec_command_end","call_id":"a","exit_code":1}}`, `
ModelCalled 5/2
ToolCalled exec_command {"cmd":"false"}
ToolReturned exec_command Process exited with code 1 (failed)`},

		"chat: under a key, with broken arguments and a list of ids": {`{"history":[
{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"open","arguments":"{\"path\":"}}]},
{"role":"tool","tool_call_ids":["a"],"content":[{"type":"text","text":"no"}]}]}`, `
ModelCalled
ToolCalled open {"input":"{\"path\":"}
ToolReturned open no`},

		"LangChain: a stream of constructors": {`
{"lc":1,"id":["messages","AIMessageChunk"],"kwargs":{"id":"m","content":"Let ","tool_call_chunks":[{"index":0,"id":"a","name":"transfer_to_billing","args":"{\"n\""}]}}
{"lc":1,"id":["messages","AIMessageChunk"],"kwargs":{"id":"m","content":"me","tool_call_chunks":[{"index":0,"args":":1}"}],"usage_metadata":{"input_tokens":3,"output_tokens":4}}}`, `
ModelCalled Let me 3/4
ToolCalled transfer_to_billing {"n":1}
AgentHandoff billing`},

		"OpenInference: usage at two levels, a tool without an id, a second agent": {
			span("t", "a", 3, kind, "TOOL", "tool.name", "find", "output.value", "here") +
				span("a", "", 0, kind, "AGENT", "agent.name", "triage") +
				span("w", "a", 1, kind, "LLM", "llm.token_count.prompt", "9") +
				span("m", "w", 2, kind, "LLM", "llm.token_count.prompt", "9", "llm.input_messages.0.message.role", "user", "llm.input_messages.0.message.content", "Where?",
					"llm.output_messages.0.message.tool_calls.0.tool_call.function.name", "find", "llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments", `{"q":1}`) +
				span("b", "", 4, kind, "AGENT", "agent.name", "billing") +
				span("n", "b", 5, kind, "LLM", "llm.output_messages.0.message.content", "Here."), `
UserMessage Where?
ModelCalled 9/0
ToolCalled find {"q":1}
ToolReturned find here
AgentHandoff billing
ModelCalled Here.
FinalResponse Here.`},

		"ATIF: copied context, a result without an id, an embedded sub-agent": {`{"schema_version":"ATIF-v1.7","steps":[
{"source":"agent","message":"Before","is_copied_context":true,"metrics":{"prompt_tokens":500}},
{"source":"agent","tool_calls":[{"tool_call_id":"a","function_name":"ls"}],"observation":{"results":[{"content":"none"}]}}],
"subagent_trajectories":[{"agent":{"name":"scout"},"steps":[{"source":"agent","message":"Seen"}]}]}`, `
StateChanged context Before
ModelCalled
ToolCalled ls
ToolReturned ls none
AgentHandoff scout
> ModelCalled Seen`},

		"ButterCup: use_tool, a sub-agent and a summary": {`
{"role":"assistant","parts":[{"type":"call","call":{"id":"a","name":"use_tool","args":{"name":"sub_agent","arguments":{"name":"scout"}}}}]}
{"role":"tool","parts":[{"type":"result","result":{"callId":"a","text":"Seen","display":{"steps":[{"role":"assistant","parts":[{"type":"text","text":"Seen"}],"usage":{"input":4}}]}}}]}
{"role":"user","kind":"summary","keep":2,"parts":[{"type":"text","text":"So far"}],"usage":{"input":8,"output":2}}`, `
ModelCalled
ToolCalled sub_agent {"name":"scout"}
AgentHandoff scout
> ModelCalled Seen 4/0
ToolReturned sub_agent Seen
StateChanged compacted So far 8/2`},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, strings.Split(c.want, "\n")[1:], outline(ingest(t, c.file)))
		})
	}
}

func TestCodexItemsAloneGiveTheConversationAndTheFiles(t *testing.T) {
	run, err := adapter.BuiltIn().IngestText(`{"type":"session_meta","payload":{"id":"s","cwd":"/w"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"type":"text","text":"Go"}]}}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"FileChange","id":"exec-1","status":"completed","changes":{"/w/a":{"type":"update","unified_diff":"@@ -1,2 +1,2 @@\n 1\n-2\n+two\n","move_path":null},"/w/b":{"type":"add","content":"new\n"},"/w/c":{"type":"delete","content":"old"}}}}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"FileChange","id":"exec-2","status":"declined","changes":{"/w/d":{"type":"add","content":"no"}}}}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"AgentMessage","content":[{"type":"Text","text":"Done"}]}}}`,
		adapter.Options{Files: map[string]string{"a": "1\n2\n"}})
	require.NoError(t, err)
	files := run.Files()
	require.Len(t, files, 3)
	assert.Equal(t, []string{"1\ntwo\n", "new\n", trace.Deleted}, []string{*files["a"].Artifact.Content, *files["b"].Artifact.Content, files["c"].Artifact.Change})
	assert.Equal(t, []string{"Go", "Done"}, append(texts(run, trace.UserMessage), texts(run, trace.FinalResponse)...))
	assert.Equal(t, totals{ToolCalls: []string{"apply_patch", "apply_patch"}, ToolErrors: 1}, totalsOf(exported(t, run)))
}

func TestTimesCountedFrom1970GiveADuration(t *testing.T) {
	const chat = `[{"role":"user","content":"Hi","timestamp":%s},{"role":"assistant","content":"Hello","timestamp":%s}]`
	for from, to := range map[string]string{
		"1767323045": "1767323047.5", `"1767323045"`: `"1767323047.5"`, "1767323045000": "1767323047500",
		"1767323045000000": "1.7673230475e15", "1767323045000000000": "1767323047500000000",
	} {
		run := ingest(t, fmt.Sprintf(chat, from, to))
		assert.Equal(t, new(int64(2500)), run.Summary().Millis, from)
		assert.Equal(t, time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), run.Events[0].Time, from)
	}
	for _, date := range []string{"20260102", "202601020304", "20260102030405", "12"} {
		assert.Contains(t, ingest(t, fmt.Sprintf(chat, date, date)).Summary().String(), `unknown: item 1 has the time "`+date)
	}
}
