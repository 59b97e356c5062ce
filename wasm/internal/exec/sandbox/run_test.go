package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func run(t *testing.T, p *Preview) Outcome {
	t.Helper()
	outcome, err := p.Run(t.Context(), Job{Code: "first();\nsecond();", Timeout: time.Minute})
	require.NoError(t, err)
	return outcome
}

func TestAJobEndsAtItsTimeOutAndKeepsItsOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, p := newFakeHost(t, nil, func(g *fakeFrame) {
			g.tell(Note{Kind: "log", Text: "before"})
			time.Sleep(50 * time.Second)
			g.tell(Note{Kind: "started"}) // must not wind the clock again
			<-g.ctx.Done()
		})
		start := time.Now()
		outcome := run(t, p)
		assert.True(t, outcome.TimedOut)
		assert.Equal(t, time.Minute, time.Since(start))
		assert.Equal(t, []string{"before"}, texts(outcome.Lines))
	})
}

func TestStopIsNotATimeOut(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	_, p := newFakeHost(t, nil, func(*fakeFrame) { stop() })
	_, err := p.Run(ctx, Job{Timeout: time.Minute})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAJobRunsAgainOnceItsHostIsAllowed(t *testing.T) {
	s, p := newFakeHost(t, nil, func(g *fakeFrame) {
		g.reach("https://yes.test")
		g.reach("https://no.test")
	})
	s.grantable = []string{"https://yes.test"}
	lines := texts(run(t, p).Lines)
	assert.Equal(t, []string{"[uncaught] Failed to fetch", "[blocked] a request to https://no.test: denied"}, lines)
	assert.Equal(t, []string{"https://yes.test", "https://no.test"}, s.asked, "each is asked about once")
	require.Len(t, s.frames, 2)
	assert.NotContains(t, s.frames[0].CSP, ".test")
	assert.Contains(t, s.frames[1].CSP, " https://yes.test wss://yes.test;")
}

func TestAJobCannotBuryTheUserInQuestions(t *testing.T) {
	s, p := newFakeHost(t, nil, func(g *fakeFrame) {
		for i := range 100 {
			g.reach(fmt.Sprintf("https://host%d.test", i))
		}
	})
	run(t, p)
	assert.Len(t, s.asked, maxQuestions)
}

func TestOnlyAPlainOriginEntersAPolicy(t *testing.T) {
	odd := []string{"https://*", "https://*.a.test", "https://a.test;script-src", "https://a.test *", "https://a.test,b", "data:x", ""}
	s, p := newFakeHost(t, nil, func(g *fakeFrame) {
		for _, address := range append(odd, root) {
			g.tell(Note{Kind: "blocked", Text: address})
		}
	})
	s.allowed = odd
	run(t, p)
	assert.Empty(t, s.asked)
	assert.Equal(t, "default-src 'unsafe-inline' 'unsafe-eval' blob: data:; form-action 'none'; frame-src 'none'", s.last().CSP)
	assert.Equal(t, "https://a.test:8", originOf("wss://A.test:8/path?q"))
}

func TestAFrameMayReadFilesAndNothingElse(t *testing.T) {
	files := fileSet{"data/A.csv": "\ufeffx,1", "site/index.html": "<p>", "a b.png": "\x89PNG\x00"}
	_, p := newFakeHost(t, files, func(g *fakeFrame) {
		text, err := g.ask("read", object{"path": `.\data\A.csv`})
		assert.NoError(t, err)
		assert.JSONEq(t, `"x,1"`, string(text.JSON))
		for name, why := range (fileSet{"../key": "outside the workspace", "a.csv": "there is data/A.csv", "a b.png": "files.bytes"}) {
			_, err = g.ask("read", object{"path": name})
			assert.ErrorContains(t, err, why)
		}
		_, err = g.ask("write", object{"path": "a"})
		assert.ErrorContains(t, err, "no such call")
		_, err = g.ask("fetch", object{"url": "https://elsewhere.test/data/A.csv", "method": "GET"})
		assert.ErrorContains(t, err, "not in the workspace")

		for request, want := range map[string]response{
			"GET a%20b.png?v=2": {Status: 200, Type: "image/png"},
			"GET ../../site/":   {Status: 200, Type: "text/html; charset=utf-8"},
			"GET nothing.json":  {Status: 404, Type: "text/plain"},
			"PUT data/A.csv":    {Status: 405, Type: "text/plain"},
		} {
			method, name, _ := strings.Cut(request, " ")
			head, _ := g.fetch(method, root+name, "")
			assert.Equal(t, want, head, request)
		}
	})
	assert.ElementsMatch(t, []string{
		"[missing] nothing.json: no such file", "[error] PUT data/A.csv: there is no server; files can only be read",
	}, texts(run(t, p).Lines))
}

func TestAStackKeepsOnlyTheUsersCode(t *testing.T) {
	for browser, stack := range (fileSet{
		"Chromium": "    at fetch (buttercup:10:3)\n    at async self.compiled (run_js:3:1)\n    at run_js:2:9",
		"Firefox":  "fetch@buttercup:10:3\nself.compiled@run_js:3:1\n@run_js:2:9",
	}) {
		_, p := newFakeHost(t, nil, func(g *fakeFrame) { g.tell(Note{Kind: "uncaught", Text: "boom", Stack: stack}) })
		assert.Equal(t, []string{"[uncaught] boom\n    at line 2: second();\n    at line 1: first();"}, texts(run(t, p).Lines), browser)
	}
}

func TestAFloodOfOutputKeepsItsEndsAndItsFaults(t *testing.T) {
	_, p := newFakeHost(t, nil, func(g *fakeFrame) {
		for i := range 1000 {
			if g.tell(Note{Kind: "log", Text: fmt.Sprint(i)}); i == 500 || i == 600 {
				g.tell(Note{Kind: "error", Text: "needle"})
			}
		}
	})
	lines := texts(run(t, p).Lines)
	require.Len(t, lines, 202)
	assert.Equal(t, []string{"99", "[error] needle (2 times)", "[note] 800 lines left out here", "900"}, lines[99:103])
}

func TestAJobAsksBeforeASecretAndItsClockWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, p := newFakeHost(t, fileSet{".env": "no", "a.key": "yes"}, func(g *fakeFrame) {
			for _, route := range []string{"read", "bytes"} {
				_, err := g.ask(route, object{"path": ".env"})
				assert.ErrorContains(t, err, "denied")
			}
			_, body := g.fetch("GET", root+".env", "")
			assert.Equal(t, "denied", body)
			_, body = g.fetch("GET", root+"a.key", "")
			assert.Equal(t, "yes", body)
		})
		outcome, err := p.Run(t.Context(), Job{Timeout: time.Second, MayReadSecret: func(_ context.Context, name string) error {
			if time.Sleep(time.Hour); name == ".env" {
				return errors.New("denied")
			}
			return nil
		}})
		require.NoError(t, err)
		assert.False(t, outcome.TimedOut)
	})
}

func TestAJobIsToldOfANearMatchAndOfWindows1252(t *testing.T) {
	_, p := newFakeHost(t, fileSet{"Léa’s.csv": "caf\xe9"}, func(g *fakeFrame) {
		text, err := g.ask("read", object{"path": "Léa's.csv"})
		assert.NoError(t, err)
		assert.JSONEq(t, `"café"`, string(text.JSON))
		_, body := g.fetch("GET", root+"Léa's.csv", "")
		assert.Equal(t, "Léa's.csv: no such file (there is Léa’s.csv)", body)
	})
	assert.Regexp(t, "is spelt Léa’s.csv here.*read as Windows-1252", texts(run(t, p).Lines))
}
