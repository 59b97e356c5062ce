package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/problem"
	"buttercup/wasm/internal/tools/tool"
)

// MadeFolder holds the tools that an agent makes: NAME.json, and a program beside it.
const MadeFolder = ".buttercup/tools"

// Every definition is sent with every request, so there are limits to them.
const (
	maxMadeTools      = 64
	maxDefinitionSize = 16 << 10
)

// toolName is what every vendor accepts.
var toolName = pattern.Lazy(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`)

// readMadeTools reads the definitions in MadeFolder, and says what is wrong with each that it leaves out.
func readMadeTools(tree fs.FS, client func() toolchain.Client) (tools []madeTool, problems []error) {
	if info, err := fs.Stat(tree, MadeFolder); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, nil
	}
	entries, err := fs.ReadDir(tree, MadeFolder)
	if err != nil {
		return nil, []error{problem.At(MadeFolder, 1, "%v", err)}
	}
	var definitions []string
	programs := map[string][]string{}
	for _, entry := range entries {
		switch file := path.Join(MadeFolder, entry.Name()); extension(file) {
		case ".json":
			definitions = append(definitions, file)
		case ".sh", ".js", ".wasm":
			programs[stem(file)] = append(programs[stem(file)], file)
		}
	}
	for _, file := range definitions {
		made, err := readMade(tree, file, programs[stem(file)], client)
		switch {
		case err != nil:
			problems = append(problems, err)
		case slices.ContainsFunc(tools, func(t madeTool) bool { return tool.SameName(t.Name, made.Name) }):
			problems = append(problems, problem.At(file, 1, "another tool here already has the name %s", made.Name))
		case len(tools) == maxMadeTools:
			problems = append(problems, problem.At(file, 1, "there are more tools here than the limit of %d", maxMadeTools))
		default:
			tools = append(tools, made)
		}
	}
	return tools, problems
}

// MadeNames lists the tools that are defined in MadeFolder and could be offered.
func MadeNames(tree fs.FS, client func() toolchain.Client) (names []string) {
	tools, _ := readMadeTools(tree, client) // Problems has the rest
	for _, t := range tools {
		names = append(names, t.Name)
	}
	return names
}

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// isBuiltIn holds even where a session has the tool switched off, or the host lacks it.
func isBuiltIn(name string) bool {
	return slices.ContainsFunc(append(Names(), tool.UseTool), func(taken string) bool { return tool.SameName(taken, name) })
}

type madeTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"input_schema"`
	// Other vendors' names for the schema. Unread, they would leave the tool without its arguments.
	Parameters json.RawMessage `json:"parameters"`
	CamelCase  json.RawMessage `json:"inputSchema"`

	schema  *tool.Schema
	program string
}

func readMade(tree fs.FS, file string, programs []string, client func() toolchain.Client) (made madeTool, err error) {
	if info, err := fs.Stat(tree, file); err == nil && info.Size() > maxDefinitionSize {
		return made, problem.At(file, 1, "it is larger than the limit of %s for a tool's definition", vfs.Size(maxDefinitionSize))
	}
	text, err := problem.ReadText(tree, file)
	if err == nil {
		err = problem.JSON(file, text, &made)
	}
	if err != nil {
		return made, err
	}
	wrong := func(key, format string, args ...any) (madeTool, error) {
		return made, problem.At(file, problem.LineOf(text, key), format, args...)
	}
	name := stem(file)
	switch {
	case made.Name != "" && made.Name != name:
		return wrong("name", "the name %.80q must be the file's own, %q", made.Name, name)
	case !toolName().MatchString(name):
		return wrong("name", "a tool's name is up to 64 of A-Z, a-z, 0-9, _ and -, and starts with a letter or _")
	case isBuiltIn(name):
		return wrong("name", "%s is a built-in tool and cannot be replaced; choose another name", name)
	case strings.TrimSpace(made.Description) == "":
		return wrong("description", "it needs a description, which says when to call the tool")
	}
	key, raw := made.schemaField()
	if raw == nil && strings.Contains(text, `"properties":`) {
		return wrong("properties", "the arguments belong under the key input_schema")
	}
	if made.schema, err = client().ReadSchema(context.Background(), raw); err != nil {
		return wrong(key, "%s: %v", key, err)
	}
	if len(programs) != 1 {
		return made, problem.At(file, 1, "it needs exactly one of %s.sh, %[1]s.js and %[1]s.wasm beside it, and has %d", name, len(programs))
	}
	made.Name, made.program = name, programs[0]
	return made, nil
}

func (m madeTool) schemaField() (key string, raw json.RawMessage) {
	switch {
	case m.InputSchema == nil && m.Parameters != nil:
		return "parameters", m.Parameters
	case m.InputSchema == nil && m.CamelCase != nil:
		return "inputschema", m.CamelCase
	}
	return "input_schema", m.InputSchema
}

func (m madeTool) isModule() bool { return extension(m.program) == ".js" }

// tool runs a script or a WASI program in shell, and a module in runner.
func (m madeTool) tool(shell *Shell, runner sandbox.Runner) tool.Tool {
	run := func(ctx context.Context, args json.RawMessage) (tool.Result, error) {
		if m.isModule() {
			result, err := RunJob(ctx, runner, sandbox.Job{Module: m.program, Arg: args, Timeout: shellTime})
			result.Text = strings.TrimPrefix(result.Text, "=> ")
			return result, err
		}
		// toolName leaves nothing in the path that a shell would read as more than a word.
		return shell.run(ctx, toolchain.ShellRequest{Script: m.program, Stdin: append(slices.Clip(args), '\n'), Timeout: shellTime})
	}
	made := tool.WithSchema(tool.Def[json.RawMessage]{
		Name: m.Name, Description: m.Description, Traits: tool.Executes | tool.Made,
		// The user who approves a call sees the code that it runs, which the agent may have changed since the last.
		Plan: func(args json.RawMessage) (plan tool.Plan, err error) {
			shown, source := shell.Workspace.FS.Tree(), ""
			if extension(m.program) != ".wasm" {
				source, err = problem.ReadText(shown, m.program)
			}
			plan.Display = llm.Display{Title: string(args), Code: strings.TrimSpace(m.program + " " + string(args) + "\n\n" + source)}
			plan.Run = func(ctx context.Context) (tool.Result, error) {
				if shell.Workspace.FS.Tree().Version(m.program) != shown.Version(m.program) {
					return tool.Result{}, errors.New(m.program + " was changed while this call waited, so it was not run. Repeat the call")
				}
				return run(ctx, args)
			}
			return plan, err
		},
	}, m.schema)
	made.Validator = shell.Toolchain().Validate
	return made
}
