package toolbox_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/exec/toolchain/handler"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
	"buttercup/wasm/internal/tools/toolbox"
)

type transportFunc func(context.Context, string, []byte, bridge.Handler) ([]byte, error)

func (f transportFunc) RoundTrip(ctx context.Context, route string, body []byte, host bridge.Handler) ([]byte, error) {
	return f(ctx, route, body, host)
}

func shellOver(files vfs.FS, transport toolchain.Transport) *toolbox.Shell {
	client := toolchain.Client{Transport: transport, Cache: store.Memory()}
	return &toolbox.Shell{Workspace: toolbox.Workspace{FS: files}, Toolchain: func() toolchain.Client { return client }}
}

func callOne(t *testing.T, tools []tool.Tool, args string) tool.Result {
	found, fitted, err := tool.Set{Tools: tools}.Resolve(llm.Call{Name: tools[0].Name, Args: json.RawMessage(args)})
	require.NoError(t, err)
	require.Equal(t, "execute", found.Gate())
	plan, err := found.Prepare(fitted)
	require.NoError(t, err)
	result, err := plan.Run(t.Context())
	require.NoError(t, err)
	return result
}

func runIn(t *testing.T, shell *toolbox.Shell, command string) tool.Result {
	return callOne(t, []tool.Tool{shell.Tool()}, fmt.Sprintf(`{"command": %q}`, command))
}

func TestTheShellReportsItsStatusAndWhatItSaved(t *testing.T) {
	shell := shellOver(vfs.Memory(map[string]string{"a": "1\n"}), handler.Local{})
	assert.Equal(t, "[No output. Exit status 0.]", runIn(t, shell, "mkdir d; cp a b; mv b a").Text)

	result := runIn(t, shell, "echo 2 > a; cp a d/b; echo said; exit 3")
	assert.Equal(t, "[Exit status 3. Saved: modified a, added d/b.]\nsaid", result.Text)
	assert.True(t, result.Failed)
	assert.Contains(t, runIn(t, shell, "touch f{1..20}").Text, ", and 8 more.]")
}

func TestTheShellDoesNotWriteOverTheUsersWork(t *testing.T) {
	files := vfs.Memory(map[string]string{"a": "1\n"})
	racing := shellOver(files, transportFunc(func(ctx context.Context, route string, body []byte, host bridge.Handler) ([]byte, error) {
		require.NoError(t, files.Apply(ctx, vfs.Change{Path: "a", Data: []byte("mine\n")}))
		return handler.Local{}.RoundTrip(ctx, route, body, host)
	}))
	assert.Contains(t, runIn(t, racing, "touch b; sed -i s/1/2/ a").Text, "a was changed meanwhile")

	shell := shellOver(files, handler.Local{})
	shell.Workspace.Unseen = func() func(string) bool { return func(path string) bool { return path == "a" } }
	assert.Contains(t, runIn(t, shell, "touch b; echo 2 > a").Text, "the user has changed a since you last read it")
	assert.Contains(t, runIn(t, shell, "grep -l m a; echo 2 > a").Text, "the user has changed a since you last read it")
	assert.Equal(t, "[Saved: modified a.]\na\nmine\nmore", runIn(t, shell, "ls; echo more >> a; cat a").Text)
}

func TestManyFilesAreReadWithFewQuestions(t *testing.T) {
	many, questions := map[string]string{"d/empty": "", "d/large": strings.Repeat("x\n", 1<<20), "d/mine": "1\n"}, 0
	for i := range 100 {
		many[fmt.Sprint("d/", i)] = fmt.Sprintln(i)
	}
	shell := shellOver(vfs.Memory(many), transportFunc(func(ctx context.Context, route string, body []byte, host bridge.Handler) ([]byte, error) {
		return handler.Local{}.RoundTrip(ctx, route, body, func(ctx context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
			questions++
			return host(ctx, name, in)
		})
	}))
	shell.Workspace.Unseen = func() func(string) bool { return func(path string) bool { return path == "d/mine" } }
	text := runIn(t, shell, "cat d/[0-9]* d/empty | jq -s add; wc -c < d/large; echo 2 > d/mine").Text
	assert.Regexp(t, `the user has changed d/mine.*\n4950\n2097152$`, text)
	assert.Less(t, questions, 15)
}

func TestManyFoldersAreReadWithFewQuestionsAndOneLookAtTheConversation(t *testing.T) {
	many, questions, looks := map[string]string{}, 0, 0
	for i := range 1000 {
		many[fmt.Sprintf("src/%d/%d/%d.js", i%20, i%200, i)] = "old\n"
	}
	shell := shellOver(vfs.Memory(many), transportFunc(func(ctx context.Context, route string, body []byte, host bridge.Handler) ([]byte, error) {
		return handler.Local{}.RoundTrip(ctx, route, body, func(ctx context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
			questions++
			return host(ctx, name, in)
		})
	}))
	shell.Workspace.Unseen = func() func(string) bool {
		looks++
		return func(string) bool { return false }
	}
	assert.Regexp(t, `and 988 more.]\n1000$`, runIn(t, shell, "grep -rl old src | xargs sed -i s/old/new/; grep -r new src | wc -l").Text)
	assert.Less(t, questions, 40)
	assert.Equal(t, 1, looks)
}

func TestAnInstanceThatIsStuckIsKilledFromOutside(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := shellOver(vfs.Memory(nil), transportFunc(func(ctx context.Context, _ string, _ []byte, host bridge.Handler) ([]byte, error) {
			require.NoError(t, toolchain.NewHost(ctx, host).Started())
			<-ctx.Done()
			return nil, ctx.Err()
		}))
		assert.Equal(t, "[Killed: it timed out after 30000 ms, and what it printed was lost. No file was changed.]", runIn(t, stuck, "x").Text)
		assert.Contains(t, runIn(t, stuck, "cd app && npm test").Text, "after 120000 ms")
		assert.Contains(t, runIn(t, stuck, "grep npm README.md").Text, "after 30000 ms")
	})
}

func madeFrom(files map[string]string) ([]tool.Tool, []error) {
	placed := map[string]string{"three.txt": "a b c\n"}
	for name, text := range files {
		placed[toolbox.MadeFolder+"/"+name] = text
	}
	shell := shellOver(vfs.Memory(placed), handler.Local{})
	return toolbox.Sources(toolbox.Env{Workspace: shell.Workspace, Toolchain: shell.Toolchain})[1].Tools()
}

func TestTheSkillsOwnExampleWorks(t *testing.T) {
	skill, err := os.ReadFile("../../agent/skill/builtin/making-tools-and-skills/SKILL.md")
	require.NoError(t, err)
	block := func(language string) string {
		return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(string(skill))[1]
	}
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	for _, files := range []map[string]string{
		{"word_count.json": block("json"), "word_count.sh": block("sh")},
		{"word_count.JSON": windows(block("json")), "word_count.SH": windows(block("sh"))},
		{"word_count.json": strings.Replace(block("json"), "input_schema", "parameters", 1), "word_count.sh": block("sh")},
	} {
		tools, problems := madeFrom(files)
		require.Empty(t, problems)
		assert.Equal(t, []string{"path"}, tools[0].Schema.Required)
		assert.Equal(t, "3", callOne(t, tools, `{"path": "three.txt"}`).Text)
	}
}

func TestABrokenToolIsNamedAndTheOthersStay(t *testing.T) {
	withSchema := func(schema string) string { return "{\"description\": \"d\",\n\"input_schema\": " + schema + "}" }
	for _, c := range []struct{ name, definition, programs, problem string }{
		{"t", "{\n\"name\": \"t\",\n}", ".sh", "t.json:3: not valid JSON"},
		{"t", "", ".sh", "t.json:1: not valid JSON"},
		{"t", "{\n\"description\": 5}", ".sh", "t.json:2: description cannot be a JSON number"},
		{"t", "{\n\"name\": \"u\"}", ".sh", `t.json:2: the name "u" must be the file's own`},
		{"t", `{"name": "t"}`, ".sh", "t.json:1: it needs a description"},
		{"t", "{\"description\": \"d\",\n\"schema\": {\"properties\": {}}}", ".sh", "t.json:2: the arguments belong under the key input_schema"},
		{"a b", withSchema("{}"), ".sh", "a b.json:1: a tool's name is"},
		{"Sub-Agent", withSchema("{}"), ".sh", "Sub-Agent is a built-in tool"},
		{"use_tool", withSchema("{}"), ".sh", "use_tool is a built-in tool"},
		{"go_od", withSchema("{}"), ".sh", "another tool here already has the name"},
		{"t", withSchema("{}"), "", "needs exactly one of t.sh, t.js and t.wasm beside it, and has 0"},
		{"t", withSchema("{}"), ".sh .js", "and has 2"},
		{"t", withSchema(`{"type": "string"}`), ".sh", "t.json:2: input_schema: it must have the form"},
		{"t", withSchema(`{"path": "string"}`), ".sh", "t.json:2: input_schema: it must have the form"},
		{"t", withSchema(`{"properties": {"a": "string"}}`), ".sh", "t.json:2: input_schema: not a JSON Schema"},
		{"t", withSchema(`{"properties": {"a": null}}`), ".sh", "t.json:2: input_schema"},
		{"t", withSchema(`{"properties": {"a": {"type": "int"}}}`), ".sh", "the nearest is integer"},
		{"t", withSchema(`{"properties": {"a": {"type": "array"}}}`), ".sh", `an array needs "items"`},
		{"t", withSchema(`{"properties": {"a": {"pattern": "("}}}`), ".sh", "t.json:2: input_schema"},
		{"t", withSchema(`{"properties": {"a": {"$ref": "#/nowhere"}}}`), ".sh", "t.json:2: input_schema"},
		{"t", withSchema(`{"required": ["a"]}`), ".sh", "a is required, but is not among the properties"},
		{"t", withSchema("{}") + strings.Repeat(" ", 16<<10), ".sh", "larger than the limit of 16 KB"},
	} {
		files := map[string]string{"Good.json": `{"description": "d"}`, "Good.sh": "", "helper.js": "", c.name + ".json": c.definition}
		for extension := range strings.FieldsSeq(c.programs) {
			files[c.name+extension] = ""
		}
		tools, problems := madeFrom(files)
		if assert.Len(t, problems, 1, c.problem) && assert.Len(t, tools, 1, c.problem) {
			assert.ErrorContains(t, problems[0], c.problem)
			assert.JSONEq(t, `{"type": "object", "properties": {}}`, string(tools[0].Spec().Schema))
		}
	}
}

func TestTheShellReadsANearMatchAndNamesATwin(t *testing.T) {
	for command, want := range map[string]string{
		`cat "it's"`:            "[it's is spelt it’s here, so that was read.]\none",
		`wc -l < "报告 1/a"`:      "[报告 1 is spelt 报告1 here, so that was read.]\n0",
		`rm "it's"`:             `it's is spelt "it\u2019s" here`,
		`cat "it’s" > "it's"`:   `[Saved: added it's. "it's" was made beside "it\u2019s", which looks the same`,
		`cp it* b; mv b "it's"`: "was made beside",
		`mv "it’s" "it's"`:      "[Saved: added it's, removed it’s.]",
	} {
		shell := shellOver(vfs.Memory(map[string]string{"it’s": "one\n", "报告1/a": ""}), handler.Local{})
		assert.Contains(t, runIn(t, shell, command).Text, want)
	}
}

func TestTheShellShowsAndEditsWindows1252(t *testing.T) {
	shell := shellOver(vfs.Memory(map[string]string{"a.csv": "caf\xe9;3 \x80\r\n"}), handler.Local{})
	assert.Regexp(t, "^.a.csv is not UTF-8.*\né\ncafé;3 €\r\né\uFFFD$", runIn(t, shell, "echo é; cat a.csv; printf éé | head -c 3").Text)
	assert.Contains(t, runIn(t, shell, "sed -i s/é/茶/ a.csv").Text, "which has no U+8336")
	runIn(t, shell, "sed -i s/café/thé/ a.csv")
	assert.Equal(t, vfs.VersionOf([]byte("th\xe9;3 \x80\r\n")), shell.Workspace.FS.Tree().Version("a.csv"))
}
