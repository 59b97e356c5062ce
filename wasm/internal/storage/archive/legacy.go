package archive

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/storage/vfs"
)

// LegacyList is the localStorage key under which the JavaScript ButterCup lists its workspaces.
const LegacyList = "buttercup.workspaces.v1"

// ReadLegacy converts what the JavaScript ButterCup saved; get reads one localStorage key.
// What cannot be converted is named in the remarks, and the rest is kept: the original stays where it is.
func ReadLegacy(ctx context.Context, get func(key string) (string, error), fit picture.Fitter) (Import, error) {
	var in Import
	var failure error
	load := func(key string, value any) {
		text, err := get(key)
		if failure = cmp.Or(failure, err); text != "" && json.Unmarshal([]byte(text), value) != nil {
			in.Remarks = append(in.Remarks, key+" is damaged, and all or part of it was left out.")
		}
	}
	var index struct {
		List []struct {
			ID   loose
			Name string
		}
	}
	load(LegacyList, &index)
	for _, old := range index.List {
		var files map[string]string
		var session []legacyMessage
		load("buttercup.vfs.v1."+string(old.ID), &files)
		load("buttercup.session.v1."+string(old.ID), &session)
		ws := Workspace{Name: cmp.Or(old.Name, string(old.ID)), Files: in.legacyFiles(files)}
		for _, m := range session {
			ws.Messages = append(ws.Messages, m.convert(ctx, fit)...)
		}
		in.Workspaces = append(in.Workspaces, ws)
	}
	return in, failure
}

// legacyFiles leaves out the paths that a workspace cannot hold, such as the second of two that differ only in case.
func (in *Import) legacyFiles(texts map[string]string) (files []vfs.Change) {
	paths := slices.Sorted(maps.Keys(texts))
	allFit := vfs.CheckPaths(paths...) == nil
	var kept []string
	for _, path := range paths {
		if !allFit {
			if err := vfs.CheckPaths(append(kept, path)...); err != nil {
				in.Remarks = append(in.Remarks, fmt.Sprintf("A file was left out: %v.", err))
				continue
			}
		}
		kept, files = append(kept, path), append(files, vfs.Change{Path: path, Data: []byte(texts[path])})
	}
	return files
}

// loose is any JSON value as text: a string as itself, null as nothing.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(l)) != nil {
		*l = loose(data)
	}
	return nil
}

type legacyMessage struct {
	Role  string
	Parts []legacyPart
}

type legacyPart struct {
	Type, Name, Text, Thinking string
	ID, Output, Error          loose
	Input                      json.RawMessage
	Data, DataURL, URL         string
}

// convert parts results from the rest, since a log keeps each in a message of its own.
func (old legacyMessage) convert(ctx context.Context, fit picture.Fitter) (messages []llm.Message) {
	m := llm.Message{Role: llm.User}
	if old.Role == "assistant" {
		m.Role = llm.Assistant
	}
	for _, p := range old.Parts {
		switch text := cmp.Or(p.Text, p.Thinking); {
		case p.Type == "tool_result":
			messages = append(messages, llm.Answer(p.result()))
		case p.Type == "tool_use":
			m.Parts = append(m.Parts, llm.Part{Type: llm.CallPart, Call: p.call()})
		case p.Type == "image":
			m.Parts = append(m.Parts, p.picture(ctx, fit))
		case text == "":
		case p.Type == "thinking":
			m.Parts = append(m.Parts, llm.Part{Type: llm.ReasoningPart, Text: text})
		default:
			m.Parts = append(m.Parts, llm.Part{Type: llm.TextPart, Text: text})
		}
	}
	if len(m.Parts) > 0 {
		messages = append(messages, m)
	}
	return messages
}

func (p legacyPart) call() *llm.Call {
	call := &llm.Call{ID: string(p.ID), Name: p.Name, Args: p.Input}
	if !strings.HasPrefix(string(p.Input), "{") {
		call.Args = json.RawMessage("{}")
	}
	return call
}

// result takes error as a flag or as a text.
func (p legacyPart) result() llm.Result {
	r := llm.Result{CallID: string(p.ID), Name: p.Name, Text: string(p.Output), IsError: p.Error != "" && p.Error != "false"}
	if r.IsError && p.Error != "true" {
		r.Text = strings.TrimSpace(r.Text + "\n" + string(p.Error))
	}
	return r
}

// picture takes base64, bare or in a data URL. The bytes say what kind it is.
func (p legacyPart) picture(ctx context.Context, fit picture.Fitter) llm.Part {
	encoded := cmp.Or(p.Data, p.DataURL, p.URL)
	data, _ := base64.StdEncoding.DecodeString(encoded[strings.IndexByte(encoded, ',')+1:]) // fit refuses what is left of bad base64
	image, err := fit(ctx, data)
	if err != nil {
		return llm.Part{Type: llm.TextPart, Text: "[A picture stood here that could not be imported.]"}
	}
	return llm.Part{Type: llm.ImagePart, Image: &image.Image}
}
