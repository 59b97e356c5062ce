//go:build !js

package web

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/host/native"
	"buttercup/wasm/internal/host/native/peer"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
)

func TestOnlyThePageWithTheTokenReachesASession(t *testing.T) {
	f := newFixture(t)
	own, token := fmt.Sprintf("localhost:%d", f.server.port), "?token="+f.server.token
	get := func(path, host, origin string) (int, string) {
		r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprintf("http://127.0.0.1:%d%s", f.server.port, path), nil)
		require.NoError(t, err)
		r.Host, r.Header = host, http.Header{
			"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
		}
		if origin != "" {
			r.Header.Set("Origin", origin)
		}
		response, err := http.DefaultClient.Do(r)
		require.NoError(t, err)
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode == http.StatusSwitchingProtocols {
			return response.StatusCode, ""
		}
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.StatusCode, string(body)
	}
	status, _ := get(socketPath+token, own, "http://"+own)
	require.Equal(t, http.StatusSwitchingProtocols, status)

	rebound := fmt.Sprintf("other.test:%d", f.server.port)
	for _, c := range []struct{ query, host, origin, why string }{
		{"", own, "http://" + own, "token"},
		{"?token=", own, "http://" + own, "token"},
		{token[:len(token)-1], own, "http://" + own, "token"},
		{token + "A", own, "http://" + own, "token"},
		{token, own, "", "Origin"},
		{token, own, "null", "Origin"}, // a preview's frame, or a page on disk
		{token, own, "http://other.test", "Origin"},
		{token, own, "http://localhost:1", "Origin"},
		{token, own, "https://" + own, "Origin"},
		{token, rebound, "http://" + rebound, "Host"},
		{token, rebound, "http://" + own, "Host"},
		{token, "localhost:1", "http://localhost:1", "Host"},
		{token, "localhost", "http://localhost", "Host"},
	} {
		for _, path := range []string{socketPath, commandPath} {
			status, body := get(path+c.query, c.host, c.origin)
			assert.Equal(t, http.StatusForbidden, status, path, c)
			assert.Contains(t, body, "the "+c.why+" is not", path, c)
		}
	}
	for _, path := range []string{"/sessions/s", "/sessions/s/.buttercup/config.yaml", "/_sessions/s/context.jsonl", "/_server/token"} {
		status, _ := get(path+token, own, "http://"+own)
		assert.Equal(t, http.StatusNotFound, status, path)
	}
	_, page := get("/", own, "")
	assert.Equal(t, "the page", page)

	before := f.server.token
	f.restart()
	assert.Equal(t, before, f.server.token)
	require.NoError(t, os.WriteFile(filepath.Join(string(f.options.Home), "_server", "token"), nil, 0o600))
	f.restart()
	assert.Len(t, f.server.token, len(before), "an empty token is none")
}

func TestATurnsSocketNeedsItsPassword(t *testing.T) {
	f := newFixture(t)
	ended := f.chat("slow", native.Client{})
	f.connect()
	var noted []byte
	require.Eventually(t, func() bool {
		noted, _ = os.ReadFile(filepath.Join(f.disk.Records(), "socket"))
		return len(noted) > 0
	}, time.Minute, 5*time.Millisecond)
	password, address, _ := strings.Cut(string(noted), " ")
	for given, admitted := range map[string]bool{password: true, strings.Repeat("x", len(password)): false} {
		conn, err := net.Dial("unix", address)
		require.NoError(t, err)
		_, err = io.WriteString(conn, given)
		require.NoError(t, err)
		p := peer.New(conn)
		go p.Serve(peer.Handlers{})
		_, err = p.Call(t.Context(), "files.list", bridge.Payload{JSON: []byte("{}")}, nil)
		assert.Equal(t, admitted, err == nil, err)
		p.End()
	}
	f.release()
	require.NoError(t, ended())
}

func TestAPageCannotChangeWhereKeysGoNorLearnThem(t *testing.T) {
	f := newFixture(t)
	p := f.open()
	for name, in := range map[string]args{
		"configure":        {"settings": args{"baseUrl": "http://other.test"}},
		"set":              {"settings": args{"mode": "general", "autoApprove": true}},
		"workspace.delete": {},
		"storage.erase":    {},
		"send":             {"line": "with no id"},
		"files.list":       {"workspace": "terminal:../s"},
		"files.read":       {"path": "../../_server/token"},
	} {
		_, err := p.try(name, in)
		assert.Error(t, err, name)
	}
	require.True(t, p.send("hello")().OK)
	p.do("set", args{"settings": args{"mode": "general"}})
	heard := strings.Join(p.all(""), "\n")
	assert.Contains(t, heard, "Heard hello")
	assert.NotContains(t, heard, key)
	assert.NotContains(t, heard, "hasKey")
}

func TestAChatPassesBetweenTerminalAndPage(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.chat("one", native.Client{})())
	p := f.open()
	p.next("transcript", "Heard one", `"workspace":"terminal:s"`)
	assert.Equal(t, "Heard two", p.send("two")().Text)

	require.Eventually(t, func() bool { return !f.disk.Busy() }, time.Minute, time.Millisecond, "a page that only looks is no work")
	turn, err := f.disk.TryTurn()
	require.NoError(t, err)
	require.NoError(t, turn.Run(t.Context(), native.Client{}, func(context.Context, *native.Running) error { return nil }))

	ended := f.chat("slow three", native.Client{})
	require.Eventually(t, func() bool { return strings.Contains(strings.Join(p.all(""), ""), "So far") }, time.Minute, time.Millisecond)
	assert.Contains(t, p.do("files.list", args{}).Raw, "config.yaml")
	_, err = p.try("undo", args{})
	assert.ErrorContains(t, err, "another process is at work")
	four := p.send("four")
	id := p.next("queue", "four").Get("lines.0.id").Int()
	p.do("queue.edit", args{"id": id, "was": "four", "text": "4"})
	five := p.send("five")
	p.next("queue", `"4"`, "five")
	f.release()
	require.NoError(t, ended())
	assert.Equal(t, "Heard 4", four().Text)
	assert.Equal(t, "Heard five", five().Text)
	assert.Equal(t, []string{"one", "two", "slow three", "4", "five"}, f.said())
}

func TestOpeningTheSessionAgainDoesNotRedrawWhatThePageHas(t *testing.T) {
	f := newFixture(t)
	p := f.open()
	p.send("one")()
	turn, err := f.disk.AwaitTurn(t.Context(), func(bool) error { return nil })
	require.NoError(t, err)
	require.NoError(t, turn.Run(t.Context(), native.Client{}, func(context.Context, *native.Running) error { return nil }))
	p.do("draft.set", args{"text": "typing"})
	assert.Len(t, p.all("transcript"), 1)

	require.NoError(t, os.WriteFile(filepath.Join(f.disk.Folder(), "mine.txt"), []byte("mine"), 0o600))
	p.do("refresh", args{})
	p.next("files", "mine.txt")
}

func TestThePageLearnsThatTheTerminalHasEndedPlanning(t *testing.T) {
	f := newFixture(t)
	p := f.open()
	p.send("/plan")()
	p.next("status", `"planning":true`)
	require.NoError(t, f.chat("/plan off", native.Client{})())
	require.Eventually(t, func() bool {
		all := p.all("status")
		return !strings.Contains(all[len(all)-1], `"planning"`)
	}, time.Minute, 5*time.Millisecond)
}

func TestLookingAtAnotherChatLeavesTheTerminalInItsOwn(t *testing.T) {
	f := newFixture(t)
	for _, line := range []string{"one", "/new Second"} {
		require.NoError(t, f.chat(line, native.Client{})())
	}
	p := f.connect()
	first := p.next("workspaces", "Second").Get("list.0.chats.0.id").Str
	assert.Equal(t, first, p.do("subscribe", args{"chat": first}).Get("chat").Str)
	require.NoError(t, f.chat("two", native.Client{})())
	assert.Equal(t, []string{"two"}, f.said())
	p.do("send", args{"chat": first, "id": "3", "line": "three"})
	assert.Equal(t, []string{"one", "three"}, f.said())
}

func TestStopEndsTheTerminalsRequestAndHoldsThePagesLine(t *testing.T) {
	f := newFixture(t)
	ended := f.chat("slow", native.Client{})
	p := f.connect()
	p.next("workspaces", `"running"`)
	p.do("subscribe", args{})
	next := p.send("next")
	p.next("queue", "next")
	p.do("stop", args{})
	assert.EqualError(t, ended(), "Stopped.")
	assert.True(t, next().Kept)

	f.restart()
	p = f.open()
	assert.Equal(t, "next", p.next("queue").Get("held.0.text").Str)
	p.do("queue.resume", args{})
	p.next("done", "Heard next")
	assert.Equal(t, []string{"slow", "next"}, f.said())
}

func TestAQuestionIsAnsweredInEitherClient(t *testing.T) {
	f := newFixture(t)
	p := f.connect()
	p.next("workspaces")
	answers, withdrawn := make(chan protocol.Answer), make(chan bool, 2)
	terminal := native.Client{
		Ask: func(protocol.Question) protocol.Answer { return <-answers },
		Emit: func(e protocol.Event) {
			if _, ok := e.(protocol.Answered); ok {
				withdrawn <- true
			}
		},
	}
	file := filepath.Join(f.disk.Folder(), "a.txt")

	ended := f.chat("write", terminal)
	first := p.next("question", workspace).Get("id").Str
	p.next("workspaces", `"waiting"`)
	answers <- protocol.Answer{Choice: "DENY"}
	p.next("answered", first)
	require.NoError(t, ended())
	<-withdrawn

	ended = f.chat("write again", terminal)
	second := p.next("question").Get("id").Str
	p.do("answer", args{"id": first, "choice": "DENY"}) // of the last turn, which also counted from 1
	assert.NoFileExists(t, file)
	p.do("answer", args{"id": second, "choice": "ALLOW"})
	<-withdrawn
	require.NoError(t, ended())
	assert.FileExists(t, file)
	close(answers)
}

func TestWithNoTerminalToAskAQuestionWaitsOnlyForAPageThatShowsTheSession(t *testing.T) {
	f := newFixture(t)
	file := filepath.Join(f.disk.Folder(), "a.txt")
	f.connect().next("workspaces")
	require.NoError(t, f.chat("write", native.Client{})())
	assert.NoFileExists(t, file)

	p := f.open()
	ended := f.chat("write again", native.Client{})
	p.do("answer", args{"id": p.next("question").Get("id").Str, "choice": "ALLOW"})
	require.NoError(t, ended())
	assert.FileExists(t, file)
}

func TestALineRunsOnceHoweverOftenItIsSent(t *testing.T) {
	f := newFixture(t)
	p := f.open()
	p.send("slow")
	p.next("status", "streaming")
	p.Close()

	p = f.open()
	again := p.send("slow")
	f.release()
	assert.Equal(t, protocol.Done{OK: true, Text: "So far"}, again())

	f.restart()
	p = f.open()
	assert.True(t, p.send("slow")().OK)
	lost := p.do("send", args{"id": "late", "line": "late", "recover": true})
	assert.False(t, lost.Get("ok").Bool() || lost.Get("kept").Bool())
	assert.False(t, p.send("late")().OK, "the page has put it back in its prompt")
	assert.Equal(t, []string{"slow"}, f.said())
}

func TestALineThatAKilledServerTookIsLookedForInItsChat(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.chat("saved", native.Client{})())
	chats, err := f.disk.ChatList()
	require.NoError(t, err)
	receipts := fmt.Sprintf("\n{\"id\":\"saved\",\"chat\":%q}\n{\"id\":\"/undo\",\"chat\":%[1]q}\n{\"id\":\"half", chats[0].ID)
	require.NoError(t, os.WriteFile(filepath.Join(f.disk.Records(), "sent.jsonl"), []byte(receipts), 0o600))

	p := f.open()
	assert.True(t, p.send("saved")().Kept)
	_, err = p.try("send", args{"id": "/undo", "line": "/undo"})
	assert.ErrorContains(t, err, "was not sent again")
	assert.True(t, p.send("half")().OK)
	assert.Equal(t, []string{"saved", "half"}, f.said())
}
