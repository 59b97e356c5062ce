package mention_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/text/mention"
)

func TestPlaces(t *testing.T) {
	files := []string{"a.js", "my notes.md", "app/(auth)", "why?", "log:12", "größe.txt"}
	resolve := func(name string) string {
		if slices.Contains(files, name) {
			return name
		}
		return ""
	}
	for message, want := range map[string][]mention.Place{
		"@a.js":                               {{Path: "a.js"}},
		"See (@a.js), and\r\n@größe.txt.\r\n": {{Path: "a.js"}, {Path: "größe.txt"}},
		`Is @"my notes.md":2-3 right?`:        {{Path: "my notes.md", From: 2, To: 3}},
		"@a.js:7, @a.js#L9-L4 @a.js:0":        {{Path: "a.js", From: 7, To: 7}, {Path: "a.js", From: 4, To: 9}, {Path: "a.js", From: 1, To: 1}},
		"@app/(auth). @why?? @log:12":         {{Path: "app/(auth)"}, {Path: "why?"}, {Path: "log:12"}},
		"[@a.js] **@a.js** @a.js's @a.js…":    {{Path: "a.js"}, {Path: "a.js"}, {Path: "a.js"}, {Path: "a.js"}},
		"@a.js:2,@größe.txt,@“my notes.md”":   {{Path: "a.js", From: 2, To: 2}, {Path: "größe.txt"}, {Path: "my notes.md"}},
		"请看@a.js的内容 @a.js。":                   {{Path: "a.js"}, {Path: "a.js"}},
		"josé@a.js '@a.js' @a.js.bak @a.jsé":  nil,
		"me@a.js @types/node @a.jsx @ @. @\"": nil,
	} {
		var got []mention.Place
		for _, m := range mention.Find(message) {
			if place, ok := m.Place(resolve); ok {
				got = append(got, place)
			}
		}
		assert.Equal(t, want, got, message)
	}
	for _, name := range files {
		place, _ := mention.Find("Read " + mention.Of(name) + ", please.")[0].Place(resolve)
		assert.Equal(t, name, place.Path)
	}
}

func TestOpen(t *testing.T) {
	before, typed, ok := mention.Open("one\nsee (@app/(au")
	assert.Equal(t, []any{"one\nsee (", "app/(au", true}, []any{before, typed, ok})
	before, typed, _ = mention.Open("@a.js,@b")
	assert.Equal(t, []string{"@a.js,", "b"}, []string{before, typed})
	for _, text := range []string{"", "me@a", "@a.js ", "@a.js and"} {
		_, _, ok := mention.Open(text)
		assert.False(t, ok, text)
	}
}

func TestIndex(t *testing.T) {
	index := mention.NewIndex([]string{".env", "docs/domain.md", "main.go", "src/ui/MainView.tsx", "src/ui/menu.tsx"})
	for typed, want := range map[string][]string{
		"":       {"docs/", "main.go", "src/", "docs/domain.md", "src/ui/", "src/ui/MainView.tsx", "src/ui/menu.tsx", ".env"},
		"MAIN":   {"main.go", "src/ui/MainView.tsx", "docs/domain.md"},
		"mvw":    {"src/ui/MainView.tsx"},
		"uimen":  {"src/ui/menu.tsx"},
		`.\src\`: {"src/ui/", "src/ui/MainView.tsx", "src/ui/menu.tsx"},
		"zz":     nil,
	} {
		assert.Equal(t, want, index.Find(typed), typed)
	}
	assert.Equal(t, []string{"cafe\u0301.txt"}, mention.NewIndex([]string{"cafe\u0301.txt"}).Find("CAFÉ"))
}
