package adapter_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/eval/trace"
	. "buttercup/wasm/internal/eval/trace/adapter" //nolint:staticcheck // so that the code reads as it would inside the package
)

// This file is the walk-through of docs/adapters.md.

const diarySample = `
{"diary":1,"kind":"ask","text":"Note that we need milk."}
{"diary":1,"kind":"think","tokens":{"in":90,"out":10}}
{"diary":1,"kind":"act","id":"a","tool":"write_file","with":{"path":"notes.txt","content":"milk"}}
{"diary":1,"kind":"see","id":"a","text":"saved"}
{"diary":1,"kind":"think","text":"Noted.","tokens":{"in":110,"out":5}}
`

const diaryEntry = `
[[adapter]]
id = "diary"
name = "Diary"
capability = 5
signals = ["diary=1 kind"]
description = "One line for each thing that the agent is asked, thinks, does and sees."
docs = "docs/adapters.md"
`

// readDiary reads a diary. A "think" line is one model call, and the "act" lines after it are its tool calls.
func readDiary(r *trace.Recorder, records Records) {
	for _, line := range records {
		id, text := line.Get("id").String(), line.Get("text").Text()
		switch line.Get("kind").String() {
		case "ask":
			r.User(text)
		case "think":
			var used *trace.Usage
			if tokens := line.Get("tokens"); tokens.Exists() {
				used = &trace.Usage{Input: tokens.Get("in").Int(), Output: tokens.Get("out").Int()}
			}
			r.Reply(line.Get("model").String(), text, used)
		case "act":
			r.Call(id, line.Get("tool").String(), line.Get("with").Args())
		case "see":
			r.Return(id, text, line.Get("failed").True())
		}
	}
}

func TestDiary(t *testing.T) {
	registry, err := Load(diaryEntry, map[string]Reader{"diary": readDiary})
	require.NoError(t, err)
	run, err := registry.IngestText(diarySample, Options{})
	require.NoError(t, err)

	assert.Equal(t, []string{"write_file"}, run.Summary().ToolCalls)
	assert.Equal(t, 200, *run.Summary().InputTokens)
	assert.Equal(t, "milk", *run.Files()["notes.txt"].Artifact.Content)
	assert.Equal(t, "message 2", run.Of(trace.ModelCalled)[1].Fingerprint.Differs)
}

func TestTheWalkThroughShowsThisCode(t *testing.T) {
	page, err := os.ReadFile("../../../../../docs/adapters.md")
	require.NoError(t, err)
	source, err := os.ReadFile("example_test.go")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```(?:go|toml|jsonl)\n(.*?)```").FindAllSubmatch(page, -1)
	require.Len(t, blocks, 4)
	for _, block := range blocks {
		assert.Contains(t, string(source), string(block[1]))
	}
	for _, a := range BuiltIn() {
		assert.Contains(t, string(page), "| `"+a.ID+"`")
	}
}
