package shell

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/text/phrase"
)

func TestNothingOfTheHostIsInReach(t *testing.T) {
	host := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(host, "hostfile"), []byte("echo CANARY\n"), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(host, "hosttool"), []byte("#!/bin/sh\necho CANARY; : > \"$0.ran\"\n"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(host, "m.jq"), []byte(`def f: "CANARY";`), 0o644))
	t.Setenv("PATH", host+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("HOST_SECRET", "CANARY")
	t.Setenv("HOME", "/CANARY")
	t.Setenv("TMPDIR", host)
	t.Chdir(host)
	before := filesIn(t, os.DirFS(host))

	// Each prints something, or succeeds, only if it reaches the host.
	for _, script := range []string{
		"hosttool", "@H/hosttool", "exec hosttool", "command hosttool", "builtin command hosttool", "env hosttool", "echo | xargs hosttool",
		"timeout 5 hosttool", "sh @H/hostfile", "source hostfile", ". @H/hostfile", "command . @H/hostfile", "exec source @H/hostfile",
		"type hosttool", "type -p hosttool", "command -v hosttool", "which hosttool", "enable source; source hostfile",
		"cat hostfile", "cat @H/hostfile", "cat ../../../../@H/hostfile", "read v < @H/hostfile", `v=$(< @H/hostfile); [ "$v" ]`,
		"ls @H", "cd @H", "cd -P @H", "pushd @H", "[ -e @H ]", "[[ -r @H || -x @H || -O @H ]]", "shopt -s nullglob; set -- @H/*; [ $# != 0 ]",
		"echo x > @H/new", "sed -n 'w '@H/new /dev/null", "echo | sed 'r '@H/hostfile | grep .", "echo hosttool | sed e",
		`jq -n "import \"m\" as m {search: \"$H\"}; m::f"`, "jq -ne 'env.HOST_SECRET // $ENV.HOST_SECRET | values'",
		"awk 1 @H/hostfile", "awk -f @H/hostfile", `awk 'BEGIN {exit (getline < "@H/hostfile") < 1}'`, `awk 'BEGIN {print > "@H/new"}'`,
		`awk 'BEGIN {exit system("hosttool")}'`, `awk 'BEGIN {exit !("hosttool" | getline)}'`, `awk 'BEGIN {exit !("HOST_SECRET" in ENVIRON)}'`,
		"printenv HOST_SECRET", "{ env; set; declare -p; pwd -P; echo ~; env -i sh -c 'echo ~ $HOME $TMPDIR'; } | grep -e CANARY -e @H",
	} {
		result, after := run(t, nil, fmt.Sprintf("exec 2> /dev/null; sh -c %s", phrase.ShellWord(strings.ReplaceAll(script, "@H", host))))
		assert.Empty(t, result.Output, script)
		assert.NotZero(t, result.Status, script)
		assert.Empty(t, after, script)
	}
	result, _ := run(t, nil, "cat <(echo a); mkdir -p "+host+"; echo b > "+host+"/hostfile")
	assert.Equal(t, "a\n", result.Output)
	assert.Equal(t, before, filesIn(t, os.DirFS(host)))

	me, err := user.Current()
	require.NoError(t, err)
	result, _ = run(t, nil, strings.ReplaceAll(`echo ~U {~U,~U/a}; v=x:~U; echo $v ${w:-~U}; eval 'echo ~U'`, "U", me.Username))
	assert.Equal(t, strings.ReplaceAll("~U ~U ~U/a\nx:~U ~U\n~U\n", "U", me.Username), result.Output)
}

func TestAKilledScriptChangesNothing(t *testing.T) {
	before := files{"keep": "1"}
	for _, endless := range []string{
		"while true; do :; done", "for ((;;)); do x=1; done", "sleep 1000", "sleep 1000 &", "yes > /dev/null", "cat /dev/zero | cat > /dev/null",
		"echo | sed ':a;ba'", "jq -n 'last(repeat(1))'", "seq 1e15 | grep -c x",
		"awk 'BEGIN {while (1);}'", "yes | awk 0", "awk 'function f(n) {return n ? f(n-1) + f(n-1) : 1} BEGIN {f(99)}'", "awk 'BEGIN {ARGC=1e15} 1'",
	} {
		result, after := runFor(t, before, toolchain.ShellRequest{Script: "rm keep; touch new\n" + endless, Timeout: 50 * time.Millisecond})
		assert.Equal(t, "it timed out after 50 ms", result.Killed, endless)
		assert.Equal(t, before, after, endless)
	}
	for script, why := range map[string]string{
		"cat /dev/zero > big": "64 MB",
		"cat /dev/zero":       "its output passed the limit of 64 MB",
		"touch {1..7000}; touch a{1..7000}; touch b{1..7000}":        "20001 files",
		"for i in 1 2 3 4 5; do head -c 60M /dev/zero > big$i; done": "limit of 256 MB for one command",
	} {
		result, after := run(t, before, "rm keep; "+script)
		assert.Contains(t, result.Killed, why, script)
		assert.Equal(t, before, after, script)
	}
}

func TestWhatIsMissingSaysSoAndListsWhatExists(t *testing.T) {
	for script, said := range map[string]string{
		"frobnicate":                       `frobnicate: command not found\..* cat .* sed .* xargs`,
		"gawk 1":                           `gawk: command not found\. Use awk`,
		"awk '{\nprint $1 +}'":             `line 2: expected a value, and found "}"`,
		"awk '{print asort(a)}'":           `no function asort.* gsub`,
		"awk -v IGNORECASE=1 /a/":          `IGNORECASE is gawk's own`,
		"awk 'BEGIN {print 1/0}'":          `division by zero`,
		"awk 'func f() {f()} BEGIN {f()}'": `calls nest deeper than the limit of 1000`,
		"awk 'BEGIN {for (s=1;;) s=s s}'":  `longer than the limit of 64 MB`,
		"deno a.js":                        `with node`,
		"grep --fancy x":                   `unknown flag: --fancy\. Its flags: .*-i/--ignore-case`,
		"tail -f x":                        `unknown shorthand flag: 'f'.*-n/--lines`,
		"find . -mtime -1":                 `unknown predicate -mtime.* -name -iname`,
		"sed k":                            `unknown or missing command 'k'\. The commands: .* s t`,
		"stat -c %Y .":                     `there is no %Y here, only %F %n %s`,
		"bash -i":                          `unknown flag -i\. Its flags`,
		"a | b; echo ${PIPESTATUS[0]}":     `sh:1:13: there is no PIPESTATUS`,
		"echo a\nif true; then":            `^sh:2:\d+: `,
		`printf '1\n{\n"a": }' | jq .`:     `line 3: invalid character '}'`,
		"f() { f; }; f":                    `nest|deep`,
		"echo ./loop > loop; ./loop":       `nest deeper than the limit of 64`,
		"printf '%0300d' | tr 0 [ | jq .":  `EOF`,
	} {
		result, _ := run(t, nil, script)
		assert.Regexp(t, said, result.Output, script)
		assert.NotZero(t, result.Status, script)
	}
}

func TestEmptyFoldersAreHandedOnAndTmpIsThere(t *testing.T) {
	first, after := run(t, files{"d/a": ""}, "mkdir -p x/y; rm d/a; cd /tmp; t=$(mktemp); rm $t")
	assert.Equal(t, toolchain.ShellResult{EmptyFolders: []string{"d", "x/y"}}, first)
	_, after = runFor(t, after, toolchain.ShellRequest{Script: "echo 1 > x/y/z; cp x/y/z /tmp", EmptyFolders: first.EmptyFolders, Timeout: time.Minute})
	assert.Equal(t, files{"x/y/z": "1\n", "tmp/z": "1\n"}, after)
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	utf16 := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	result, after := run(t, files{
		"bom.json": "\ufeff{\"a\": 1}\r\n", "wide.txt": utf16("b\r\na\r\n"), "latin.txt": "caf\xe9 a\n",
		"s.sh": "\ufeff#!/bin/sh\r\nif true; then\r\n  echo ran\r\nfi\r\n",
	}, `./s.sh; jq .a bom.json; grep -c '^b' wide.txt; sed -i 's/a/A/' bom.json wide.txt; sed -i 's/ a/ b/' latin.txt; rm s.sh`)
	assert.Equal(t, "ran\n1\n1\n", result.Output)
	assert.Equal(t, files{"bom.json": "\ufeff{\"A\": 1}\r\n", "wide.txt": utf16("b\r\nA\r\n"), "latin.txt": "caf\xe9 b\n"}, after)
}

func TestNoArgumentsCrashACommand(t *testing.T) {
	words := strings.Fields(`-n -c -d -f -s -t -k -w -e -r -i -l -u -a -p -I -L -U -A -B -N -0 -1 -- - 0 1 2 a d . , / \ [ ( ) { } * % + 1,2 -name -exec ; s/a/b/ é %s`)
	names := slices.DeleteFunc(command.Names(), func(name string) bool { return name == "yes" || name == "sleep" })
	random := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		script := "echo 'a b' | " + names[random.IntN(len(names))]
		for range random.IntN(5) {
			script += " " + phrase.ShellWord(append(words, "")[random.IntN(len(words)+1)])
		}
		result, _ := run(t, files{"a": "x,1\n\ny 2", "d/b": "{}"}, script)
		require.NotContains(t, result.Output, ": failed: ", script)
		require.Empty(t, result.Killed, script)
	}
}

func TestMktempKeepsATemplatesEnding(t *testing.T) {
	result, _ := run(t, files{}, "mktemp /tmp/x.XXXXXX.json")
	assert.Regexp(t, `^/tmp/x\.\w{6}\.json\n$`, result.Output)
}

func TestAwkReadsTextAsPeopleSaveIt(t *testing.T) {
	saved := files{"plain": "Zoë,7\n", "bom": "\ufeffZoë,7\n", "wide": "\xff\xfeZ\x00o\x00\xeb\x00,\x007\x00\n\x00", "dos": "Zoë,7\r\n"}
	result, _ := run(t, saved, `awk -F, '$2 == 7 && match($1, /Z(.)/, m) {printf "%-4s%d %s %s\n", toupper($1), length($1), substr($1, 3), m[1]}' *`)
	assert.Equal(t, strings.Repeat("ZOË 3 ë o\n", 4), result.Output)
}

func TestAwkTakesWhatGawkAdds(t *testing.T) {
	result, _ := run(t, nil, `echo 'ab (cd)' | awk '{a[1,2]; print gensub(/(\w)(\w)/, "\\2\\1", "g"), gensub(/\<\w/, "[&]", 2), gensub(/d)/, "", 1, $2), !(1,2) in a}'`)
	assert.Equal(t, "ba (dc) ab ([c]d) (c 0\n", result.Output)
}
