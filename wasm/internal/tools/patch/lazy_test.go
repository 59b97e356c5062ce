package patch

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPlaceholder(t *testing.T) {
	body := strings.Repeat("work()\n", 30)
	for _, line := range []string{
		"// ... rest unchanged", "… rest unchanged", "...", "# ... existing code ...", "/* rest of the styles */",
		"<!-- The remaining content stays the same -->", "{/* ...other methods... */}", "[omitted for brevity]", "rest of the file unchanged",
	} {
		assert.Equal(t, line, Placeholder(body, "begin()\n  "+line+"\n"), line)
	}
	for name, c := range map[string][2]string{
		"a short rewrite":       {body, "begin()\n// start here\n"},
		"a spread":              {body, "f(\n  ...rest,\n)\n"},
		"prose":                 {body, "The price is unchanged.\n"},
		"a remark that it had":  {"// rest of the queue\n" + body, "// rest of the queue\n"},
		"most of the file kept": {body, body[14:] + "// ...\n"},
	} {
		assert.Empty(t, Placeholder(c[0], c[1]), name)
	}
}

func TestPlaceholdersInOtherWords(t *testing.T) {
	for _, line := range []string{
		"// ... keep the rest", "// ... (no changes below)", "# no other changes", "function f() { /* ... unchanged ... */ }",
		"<!-- ... more slides here ... -->", "go(); // the rest stays",
	} {
		assert.Equal(t, line, Placeholder(strings.Repeat("work()\n", 100), "start()\n"+line+"\n"))
	}
}
