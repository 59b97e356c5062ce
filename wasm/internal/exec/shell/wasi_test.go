package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/toolchain"
)

func buildProgram(t testing.TB) string {
	out := filepath.Join(t.TempDir(), "p.wasm")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", out, "./testdata/program")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	said, err := build.CombinedOutput()
	require.NoError(t, err, string(said))
	data, err := os.ReadFile(out)
	require.NoError(t, err)
	return string(data)
}

// One script holds all the cases, since it is a run that compiles the program, and that takes seconds.
func TestAGoProgramWorksOnTheWorkspaceAndSeesNothingElse(t *testing.T) {
	t.Setenv("HOST_SECRET", "1")
	result, after := run(t, files{"p.wasm": buildProgram(t), "d/in": "héllo", "log": "one\n", "data": "abcdef", "old/a": "1", "junk/x/y": ""}, `
		(cd d && ../p.wasm shout in sub/out)
		p.wasm files
		echo piped | ./p.wasm cat | tr a-z A-Z
		./p.wasm shout nope x; echo "status $?"
		./p.wasm yes | head -1
		./p.wasm hold 100; ./p.wasm hold 300 2>&1 | grep -m1 -o 'out of memory'
		timeout 0.2 ./p.wasm spin; echo "status $?"
		A=b ./p.wasm look | xargs
		rm p.wasm`)
	assert.Equal(t, `wrote 6 bytes
true 3 1
PIPED
open nope: No such file or directory
status 3
y
held 100
out of memory
status 124
/../.. /d /d/in /d/sub /d/sub/out /data /log /new /new/a /p.wasm [A=b HOME=/ LANG=C.UTF-8 PATH=/bin PWD=/ TMPDIR=/tmp USER=agent]
`, result.Output)
	assert.Equal(t, files{"d/in": "héllo", "d/sub/out": "HÉLLO", "log": "one\ntwo\n", "data": "aXc", "new/a": "1"}, after)
}

// startWith is a module whose _start is these instructions.
func startWith(code string) string {
	body := "\x00" + code + "\x0b"
	return "\x00asm\x01\x00\x00\x00" + "\x01\x04\x01\x60\x00\x00" + "\x03\x02\x01\x00" + "\x07\x0a\x01\x06_start\x00\x00" +
		"\x0a" + string([]byte{byte(len(body) + 2), 1, byte(len(body))}) + body
}

func TestAFaultyProgramIsNamed(t *testing.T) {
	for program, message := range map[string]string{
		"text":                    "not a WebAssembly program",
		"\x00asm\x01\x00\x00\x00": "exports no _start",
		"\x00asm\x01\x00\x00\x00\x05\x04\x01\x00\x81\x20": "fits in 256 MB", // 4,097 pages
		startWith("\x00"):     "unreachable",
		startWith("\x10\x00"): "stack overflow",
	} {
		result, _ := run(t, files{"p.wasm": program}, "./p.wasm")
		assert.Equal(t, cannotRun, result.Status, message)
		assert.Contains(t, result.Output, message)
	}
}

func TestAProgramThatLoopsIsKilledWithTheScriptsChanges(t *testing.T) {
	before := files{"p.wasm": startWith("\x03\x40\x0c\x00\x0b")}
	result, after := runFor(t, before, toolchain.ShellRequest{Script: "touch a; ./p.wasm", Timeout: 100 * time.Millisecond})
	assert.Equal(t, "it timed out after 100 ms", result.Killed)
	assert.Equal(t, before, after)
}
