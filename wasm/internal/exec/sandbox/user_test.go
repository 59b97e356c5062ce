package sandbox

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/vfs"
)

func TestAPageHasItsAddressWithinItsSite(t *testing.T) {
	files := vfs.Memory(fileSet{
		"blog/index.html": "", "blog/about/index.html": "", "blog/app/index.html": "", "blog/app/package.json": "", "loose/a.html": "",
	})
	for file, route := range (fileSet{"blog/index.html": "/", "blog/about/index.html": "/about/", "blog/app/index.html": "/", "loose/a.html": "/loose/a.html"}) {
		assert.Equal(t, route, visitTo(files, file, "").route(), file)
	}
}

func TestAReloadKeepsTheRouteAndTheWayBack(t *testing.T) {
	s, p := newFakeHost(t, site(), idle)
	openPage(t, p, "app")
	report := click(t, s, p, Note{Kind: "route", Text: root + "users/7", Depth: 1}, Note{Kind: "route", Text: "https://a.test/", Depth: -9})
	assert.Equal(t, "app/index.html, route /users/7", report.Scene.Address)

	require.NoError(t, p.Reload(t.Context(), true))
	assert.Len(t, s.frames, 1, "nothing has changed")
	require.NoError(t, p.Reload(t.Context(), false))
	assert.Equal(t, root+"users/7", s.last().Address)
	assert.Equal(t, "app/index.html", click(t, s, p, Note{Kind: "back"}).Scene.Address)
}

func TestWhatTheUserMetIsToldOnceAndOutlastsThePage(t *testing.T) {
	s, p := newFakeHost(t, site(), idle)
	openPage(t, p, "app")
	s.last().tell(Note{Kind: "uncaught", Text: "boom"})
	assert.Nil(t, p.TakeMet(), "the agent's own page reports through its tools")
	s.last().tell(Note{Kind: "person"})
	assert.Contains(t, p.TakeMet().String(), "[uncaught] boom")
	assert.Nil(t, p.TakeMet())
	p.Retell()
	assert.Contains(t, p.TakeMet().String(), "[uncaught] boom")

	s.last().tell(Note{Kind: "error", Text: "again"})
	require.NoError(t, p.Files.Apply(t.Context(), vfs.Change{Path: "app/a.js"}))
	assert.Regexp(t, `again\nThat was before app/a.js changed`, openPage(t, p, "app").Met.String())
}

func TestTheAgentDoesNotWaitForAPersonsDialog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, p := newFakeHost(t, site(), idle)
		openPage(t, p, "app")
		s.frozen = true
		go func() {
			synctest.Wait()
			s.last().tell(Note{Kind: "asking"})
		}()
		for range 2 { // one that it interrupts, and one that comes later
			_, err := p.Act(t.Context(), Action{Action: "text"})
			require.ErrorIs(t, err, errAsking)
		}
		_, err := p.Open(t.Context(), "app", Size{})
		require.ErrorIs(t, err, errAsking)
		s.frozen = false
		s.last().tell(Note{Kind: "answered"})
		click(t, s, p)
	})
}

func TestStopClosesOnlyAPageThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, p := newFakeHost(t, site(), idle)
		openPage(t, p, "app")
		p.CloseIfStuck()
		assert.NotEmpty(t, p.Showing())
		s.frozen = true
		p.CloseIfStuck()
		assert.Empty(t, p.Showing())
	})
}

func TestTheAgentIsToldThatAnAllowedHostCostItsInput(t *testing.T) {
	s, p := newFakeHost(t, site(), idle)
	s.grantable = []string{"https://yes.test"}
	openPage(t, p, "app")
	report := click(t, s, p, Note{Kind: "typed", Text: "agent"}, Note{Kind: "blocked", Text: "https://yes.test/a"})
	assert.Equal(t, []string{"[note] a host was allowed, so the page was loaded again; what was typed into it is gone"}, texts(report.Lines))
}

func TestAStackInsideAMessageGetsTruePlaces(t *testing.T) {
	locate := func(script string, _, _ int) string { return fileSet{"linked:app": "App.jsx:3:1"}[script] }
	assert.Equal(t, "In <App>:\n    at App.jsx:3:1\n    at div",
		locateWithin("In <App>:\n    at App (linked:app:90:5)\n    at div\n    at Routes (npm:router@6:1:2)", locate))
}
