package toolbox

import (
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAUniqueNearMatchIsTakenAndNamed(t *testing.T) {
	for name, written := range map[string]string{
		"Screen 9.41\u202fAM.txt": "Screen 9.41 AM.txt",
		"Le\u0301a’s notes.md":    "Léa's notes.md",
		"报告2026.md":               "报告 2026.md",
		"报告 2026（1）.md":           "报告2026(1).md",
		"a - b.md":                "a – b.md",
		"Le\u0301a’s/in/a.md":     "Léa's/in/a.md",
	} {
		d := newFixture(t, fileSet{name: "one\n"})
		note := "[" + written + " is spelt " + name + " here, so that was used.]\n"
		assert.Equal(t, note+"1\tone", d.call("read", given{"path": written}))
		assert.Equal(t, note+name+":1: one", d.call("grep", given{"pattern": "one", "path": written}))
		assert.Equal(t, name+":1: one", d.call("grep", given{"pattern": "one", "glob": written}))
		assert.Equal(t, name, d.call("glob", given{"pattern": written[:len(written)-2] + "*"}))
		assert.Contains(t, d.call("list", given{"prefix": written[:len(written)-2]}), name+" (4")
		assert.Contains(t, d.call("edit", swap(written, "one", "two")), note)
		assert.Contains(t, d.call("write", given{"path": written, "content": "three"}), note+"Replaced "+name)
		assert.Equal(t, fileSet{name: "three"}, d.files())
		d.call("move", given{"from": written, "to": "b"})
		d.call("move", given{"from": "b", "to": name})
		if path.Dir(name) == "." {
			d.call("move", given{"from": name, "to": written})
			assert.Equal(t, fileSet{written: "three"}, d.files(), "a name can be given its plain spelling")
		}
		d.call("delete", given{"path": name})
		assert.Empty(t, d.files())
	}
}

func TestANewFileGoesIntoTheFolderThatNearlyMatches(t *testing.T) {
	d := newFixture(t, fileSet{"Léa’s/a": "", "b": ""})
	d.call("write", given{"path": "Léa's/c", "content": ""})
	d.call("move", given{"from": "b", "to": "Léa's"})
	assert.Equal(t, fileSet{"Léa’s/a": "", "Léa’s/b": "", "Léa’s/c": ""}, d.files())
}

func TestAnythingLessCertainIsOnlyNamed(t *testing.T) {
	d := newFixture(t, fileSet{"a\u00a0b": "", "a\u202fb": "", "my file.txt": "", "Léa’s notes.md": "", "1 2": ""})
	d.refuses("delete", given{"path": "a b"}, `give one of ["a\u00a0b" "a\u202fb"]`)
	d.refuses("write", given{"path": "a b", "content": ""}, "several names look like it")
	d.refuses("delete", given{"path": "myfile.txt"}, "did you mean my file.txt?")
	d.refuses("read", given{"path": "Lea's note.md"}, "did you mean Léa’s notes.md?")
	d.refuses("read", given{"path": "docs/léa's notes.txt"}, "did you mean Léa’s notes.md?")
	d.refuses("read", given{"path": "12"}, "use list")
}
