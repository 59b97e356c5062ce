package shell

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/vfs"
)

type files = map[string]string

// run gives a script's result, and the files once its changes are saved.
func run(t testing.TB, before files, script string) (toolchain.ShellResult, files) {
	return runFor(t, before, toolchain.ShellRequest{Script: script, Timeout: 2 * time.Minute})
}

func runFor(t testing.TB, before files, req toolchain.ShellRequest) (toolchain.ShellResult, files) {
	t.Helper()
	workspace := vfs.Memory(before)
	result, changes := Run(t.Context(), workspace.Tree(), req, nil)
	require.NoError(t, workspace.Apply(t.Context(), changes...))
	return result, filesIn(t, workspace)
}

func filesIn(t testing.TB, root fs.FS) files {
	found := files{}
	require.NoError(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, name)
		found[name] = string(data)
		return err
	}))
	return found
}

func sampleFiles(t testing.TB) (sample files) {
	data, err := os.ReadFile("testdata/workspace.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &sample))
	return sample
}

// An outcome is all that is compared with bash. The wording of errors is not.
type outcome struct {
	Stdout     string
	WroteError bool
	Status     int
	Files      files
}

func inBash(t *testing.T, before files, line string) outcome {
	folder := t.TempDir()
	for name, text := range before {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	bash := exec.CommandContext(ctx, "bash", "-c", line)
	bash.Dir, bash.Env, bash.Stdout, bash.Stderr = folder, []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8"}, &stdout, &stderr
	if err := bash.Run(); bash.ProcessState == nil {
		require.NoError(t, err)
	}
	return outcome{stdout.String(), stderr.Len() > 0, bash.ProcessState.ExitCode(), filesIn(t, os.DirFS(folder))}
}

func here(t *testing.T, before files, line string) outcome {
	both, _ := run(t, before, line)
	result, after := run(t, before, "exec 2> /dev/null\n"+line)
	require.Empty(t, result.Killed)
	return outcome{result.Output, len(both.Output) > len(result.Output), result.Status, after}
}

func TestOneLinersDoAsInBashWithTheGNUTools(t *testing.T) {
	const check = `((BASH_VERSINFO >= 5)) && for tool in ls sed grep find diff; do $tool --version | grep -q GNU || exit; done`
	if exec.Command("bash", "-c", check).Run() != nil {
		t.Skip("there is no bash 5 with GNU coreutils, sed, grep, findutils and diffutils to compare with")
	}
	text, err := os.ReadFile("testdata/oneliners.txt")
	require.NoError(t, err)
	sample, count := sampleFiles(t), 0
	for line := range strings.SplitSeq(string(text), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		count++
		line = strings.ReplaceAll(line, "⏎", "\n")
		t.Run(line[:min(len(line), 40)], func(t *testing.T) {
			for _, other := range []string{"awk", "jq", "xxd", "column", "rev", "which"} {
				if _, err := exec.LookPath(other); err != nil && strings.Contains(line, other+" ") {
					t.Skip("there is no " + other + " to compare with")
				}
			}
			assert.Equal(t, inBash(t, sample, line), here(t, sample, line), line)
		})
	}
	assert.GreaterOrEqual(t, count, 100)
}
