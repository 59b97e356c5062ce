package recovery_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// A file must arrive byte for byte, whatever it holds, and the same call inside a fence must not run.
func FuzzWrittenCall(f *testing.F) {
	for _, seed := range []string{"", "\n\na\n\n", "```js\n`${a}`\n```", `"}} \u003c\`, hermes, "</function></parameter>", "a\n</think>\n"} {
		f.Add(seed, uint8(3))
	}
	// The Qwen form has no escapes, so these cannot be told from its own structure.
	ambiguous := regexp.MustCompile(`<parameter=|</parameter>\s*</(function|tool_call)>`)
	f.Fuzz(func(t *testing.T, content string, size uint8) {
		if !utf8.ValidString(content) {
			t.Skip()
		}
		want := map[string]string{"content": content}
		var args strings.Builder
		encoder := json.NewEncoder(&args)
		encoder.SetEscapeHTML(false)
		require.NoError(t, encoder.Encode(want))
		forms := []string{`<tool_call>{"name":"write","arguments":` + args.String() + `}</tool_call>`}
		if !ambiguous.MatchString(content) {
			forms = append(forms, "<function=write>\n<parameter=content>\n"+content+"\n</parameter>\n</function>")
		}
		for _, form := range forms {
			reply, _ := ask(t, wrapped(&server{text: "Here:\n" + form, size: int(size)}))
			require.Len(t, reply.Calls(), 1, form)
			var got map[string]string
			require.NoError(t, json.Unmarshal(reply.Calls()[0].Args, &got))
			require.Equal(t, want, got)
			require.Equal(t, "Here:", reply.Text())

			fence := strings.Repeat("`", 3+strings.Count(content, "`"))
			reply, _ = ask(t, wrapped(&server{text: fence + "\n" + form + "\n" + fence, size: int(size)}))
			require.Empty(t, reply.Calls(), form)
		}
	})
}
