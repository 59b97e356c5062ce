package toolbox

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSearchesAndListingsSkipWhatGitIgnores(t *testing.T) {
	d := newFixture(t, fileSet{".gitignore": "dist/\n*.log\n", "dist/x/a.js": "hit", "src/a.js": "hit", "src/b.log": "hit"})
	const one = "[Skipped 1 file that .gitignore names (dist/). Set ignored to include them.]\n"
	const two = "[Skipped 2 files that .gitignore names (dist/, src/b.log). Set ignored to include them.]\n"
	for _, c := range []struct {
		tool string
		args given
		want string
	}{
		{"grep", given{"pattern": "hit"}, two + "src/a.js:1: hit"},
		{"grep", given{"pattern": "hit", "glob": "*.js", "ignored": true}, "dist/x/a.js:1: hit\nsrc/a.js:1: hit"},
		{"grep", given{"pattern": "hit", "path": "dist"}, "dist/x/a.js:1: hit"},
		{"grep", given{"pattern": "hit", "path": "dist", "glob": "x/*.js"}, "dist/x/a.js:1: hit"},
		{"grep", given{"pattern": "hit", "glob": "dist/**/*.js"}, "dist/x/a.js:1: hit"},
		{"grep", given{"pattern": "hit", "path": "./src/b.log"}, "src/b.log:1: hit"},
		{"grep", given{"pattern": "hit", "path": "src/", "glob": "*.js"}, "src/a.js:1: hit"},
		{"glob", given{"pattern": "**/*.js"}, one + "src/a.js"},
		{"glob", given{"pattern": "**/x/*"}, one[:len(one)-1]},
		{"glob", given{"pattern": "dist/**"}, "dist/x/a.js"},
		{"glob", given{"pattern": "**/*.log", "ignored": true}, "src/b.log"},
		{"list", given{}, two + ".gitignore (12 B)\nsrc/a.js (3 B)"},
		{"list", given{"prefix": "dist/x"}, "dist/x/a.js (3 B)"},
		{"list", given{"prefix": "src", "ignored": true}, "src/a.js (3 B)\nsrc/b.log (3 B)"},
	} {
		assert.Equal(t, c.want, d.call(c.tool, c.args), "%s %v", c.tool, c.args)
	}
	d.refuses("grep", given{"pattern": "hit", "path": "lib"}, "lib does not exist")
}
