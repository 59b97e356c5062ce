package ignore_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/ignore"
	"buttercup/wasm/internal/storage/vfs"
)

func TestWhatIsIgnoredIsNamed(t *testing.T) {
	m := ignore.New(vfs.Memory(map[string]string{
		".gitignore":     "\ufeffdist/\r\n*.log \r\n!keep.log\r\n# a.js\r\n/top.txt\r\n!dist/keep.js",
		"app/.gitignore": "!b.log\ngen/**/*.js\n",
	}))
	for name, want := range map[string]string{
		"dist/keep.js": "dist/", "app/dist/x/y.js": "app/dist/", "dist": "", "a.log": "a.log", "keep.log": "", "# a.js": "",
		"top.txt": "top.txt", "app/top.txt": "", "app/b.log": "", "b.log": "b.log", "app/gen/a.js": "app/gen/a.js", "gen/a.js": "",
	} {
		assert.Equal(t, want, m.File(name), name)
	}
}

// agreesWithGit compares the verdicts on some files. Each key of ignores is the path of a .gitignore.
func agreesWithGit(t *testing.T, ignores map[string]string, paths []string) (ignored int) {
	folder := t.TempDir()
	for name, text := range ignores {
		require.NoError(t, os.MkdirAll(filepath.Join(folder, filepath.Dir(name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	require.NoError(t, exec.Command("git", "init", "-q", folder).Run())
	check := exec.Command("git", "-C", folder, "-c", "core.ignorecase=false", "-c", "core.excludesFile=", "check-ignore", "-z", "--stdin")
	check.Stdin = strings.NewReader(strings.Join(paths, "\x00"))
	out, _ := check.Output()
	require.Contains(t, []int{0, 1}, check.ProcessState.ExitCode())
	named, m := strings.Split(string(out), "\x00"), ignore.New(vfs.Memory(ignores))
	for _, name := range paths {
		project, _, _ := strings.Cut(name, "/")
		assert.Equal(t, slices.Contains(named, name), m.File(name) != "",
			"%q under %q and a/%q", name, ignores[project+"/.gitignore"], ignores[project+"/a/.gitignore"])
	}
	return len(named) - 1
}

func TestRandomRulesAgreeWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int, separator string, from ...string) string {
		picked := make([]string, 1+random.IntN(most))
		for i := range picked {
			picked[i] = from[random.IntN(len(from))]
		}
		return strings.Join(picked, separator)
	}
	ignores, paths := map[string]string{}, []string{}
	for i := range 200 {
		project := strconv.Itoa(i) + "/"
		for _, file := range []string{".gitignore", "a/.gitignore"} {
			for range 4 {
				ignores[project+file] += some(1, "", "", "", "", "!", "/", "!/") +
					some(3, "/", "a", "b", "*", "**", "*.js", "?", "[ab]", "[!a]*", "[[:digit:]]", "{a,b}", `\#`, `x\ `, "a*b", "a[!b]b", "é*") +
					some(1, "", "", "", "/", " ", "[") + "\n"
			}
		}
		for range 20 {
			paths = append(paths, project+some(3, "/", "a", "a", "b", "1", "ab")+"/"+some(1, "", "b", "a.js", "{a,b}", "#", "x ", "[a", "éé"))
		}
	}
	assert.Greater(t, agreesWithGit(t, ignores, paths), len(paths)/10)
}
