package app

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/wire/wiretest"
	"buttercup/wasm/internal/platform/fetch"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

// desk is the real app on a store in memory, with a scripted chat server and a fake clock.
type desk struct {
	*App
	t       *testing.T
	backend *store.MemoryBackend
	close   func()

	mu     sync.Mutex
	turns  []wiretest.Answer // when they run out, the model says "Done."
	asked  []asked
	events []protocol.Event
	choice string // the answer to every question; "" leaves it open
}

// asked is one request that reached the server.
type asked struct {
	URL, Model string
	Messages   []struct{ Role, Content string }
	Tools      []struct{ Function struct{ Name string } }
}

func (a asked) system() string { return a.Messages[0].Content }
func (a asked) last() string   { return a.Messages[len(a.Messages)-1].Content }

func (a asked) tools() (names []string) {
	for _, t := range a.Tools {
		names = append(names, t.Function.Name)
	}
	return names
}

func atDesk(t *testing.T, test func(*desk)) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{t: t, backend: &store.MemoryBackend{}}
		d.open()
		defer func() { d.close() }()
		d.configure(Patch{"provider": "vllm", "baseUrl": "http://localhost:1", "model": "m"})
		test(d)
	})
}

func (d *desk) open() {
	ctx, cancel := context.WithCancel(d.t.Context())
	saved, err := store.Open(ctx, d.backend)
	require.NoError(d.t, err)
	d.App, err = Open(ctx, Host{Store: saved, Fetch: fetch.Func(d.serve), Emit: d.hear})
	require.NoError(d.t, err)
	go d.beat(ctx)
	d.close = func() { cancel(); synctest.Wait() }
}

// reopen closes the tab, and opens it again after a while.
func (d *desk) reopen(after time.Duration) {
	d.close()
	time.Sleep(after)
	d.open()
	synctest.Wait()
}

func (d *desk) wait(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

func (d *desk) configure(patch Patch) {
	done := d.Configure(d.t.Context(), patch)
	require.True(d.t, done.OK, done.Text)
}

func (d *desk) hear(e protocol.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.events = append(d.events, e)
	if q, ok := e.(protocol.Question); ok && d.choice != "" {
		require.NoError(d.t, d.answer(d.t.Context(), struct{ ID, Choice string }{q.ID, d.choice}))
	}
}

func heard[E protocol.Event](d *desk) (all []E) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, e := range d.events {
		if e, ok := e.(E); ok {
			all = append(all, e)
		}
	}
	return all
}

// shown is all the text that the transcript has been sent.
func (d *desk) shown() (text string) {
	for _, item := range heard[protocol.Item](d) {
		text += item.Text + "\n"
	}
	return text
}

func (d *desk) serve(_ context.Context, req fetch.Request) (*fetch.Response, error) {
	if !strings.HasSuffix(req.URL, "/chat/completions") {
		return wiretest.Answer{Body: `{"data":[{"id":"m","max_model_len":100000},{"id":"other","max_model_len":50000}]}`}.Response(), nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	a, answer := asked{URL: req.URL}, says("Done.")
	require.NoError(d.t, json.Unmarshal(req.Body, &a))
	if d.asked = append(d.asked, a); len(d.turns) > 0 {
		answer, d.turns = d.turns[0], d.turns[1:]
	}
	return answer.Response(), nil
}

// delta is a whole reply, which costs 100 tokens.
func delta(fields string) wiretest.Answer {
	return wiretest.Events(`{"choices":[{"delta":`+fields+`,"finish_reason":"stop"}],"usage":{"prompt_tokens":90,"completion_tokens":10}}`, "[DONE]")
}

func says(text string) wiretest.Answer { return delta(fmt.Sprintf(`{"content":%q}`, text)) }

func calls(name, args string) wiretest.Answer {
	return delta(fmt.Sprintf(`{"tool_calls":[{"index":0,"id":"c","function":{"name":%q,"arguments":%q}}]}`, name, args))
}

func (d *desk) script(turns ...wiretest.Answer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.turns = turns
}

// send returns the answer to a line that must succeed.
func (d *desk) send(line string, turns ...wiretest.Answer) string {
	d.t.Helper()
	d.script(turns...)
	done := d.Send(d.t.Context(), Input{Line: line})
	require.True(d.t, done.OK, done.Text)
	synctest.Wait()
	return done.Text
}

func (d *desk) refusal(line string, turns ...wiretest.Answer) string {
	d.t.Helper()
	d.script(turns...)
	done := d.Send(d.t.Context(), Input{Line: line})
	require.False(d.t, done.OK, done.Text)
	return done.Text
}

// sent takes the requests that have reached the server since it was last called.
func (d *desk) sent() (all []asked) {
	d.mu.Lock()
	defer d.mu.Unlock()
	all, d.asked = d.asked, nil
	return all
}

// drop imports paths and their texts.
func (d *desk) drop(pairs ...string) string {
	var files []vfs.Change
	for i := 0; i < len(pairs); i += 2 {
		files = append(files, vfs.Change{Path: pairs[i], Data: []byte(pairs[i+1])})
	}
	in, err := archive.Unpack(files)
	require.NoError(d.t, err)
	answer, err := d.active().bringIn(d.t.Context(), in)
	require.NoError(d.t, err)
	synctest.Wait()
	return answer
}

func (d *desk) file(path string) string {
	data, err := fs.ReadFile(d.active().ws, path)
	require.NoError(d.t, err)
	return string(data)
}
