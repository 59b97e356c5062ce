package node

import (
	"context"
	"fmt"
	"io"
	"strings"

	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/dotenv"
	"buttercup/wasm/internal/text/pattern"
)

// badOption is Node's exit status for one.
const badOption = 9

var (
	takesValue = pattern.Lazy(`^(-[erC]|--(eval|require|import|(experimental-)?loader|conditions|input-type|env-file(-if-exists)?|test-(name-pattern|skip-pattern|timeout|reporter(-destination)?|concurrency)))$`)
	// harmless options turn on what is always on here, or tune an engine that is not ours.
	harmless = pattern.Lazy(`^--(no-warnings|no-deprecation|disable-warning|trace-.*|enable-source-maps|harmony.*|max[-_]old[-_]space[-_]size|stack-trace-limit|` +
		`experimental-(strip-types|transform-types|vm-modules|json-modules|modules|require-module|detect-module)|` +
		`test-(name-pattern|skip-pattern|timeout|only|concurrency|force-exit))$`)
	// typeScriptLoader matches what projects preload to run TypeScript, which needs no loader here.
	typeScriptLoader = pattern.Lazy(`^(tsx|ts-node|esbuild-register|@swc-node/register)(/|$)`)
)

// node runs a file, the code of -e or -p, standard input, or with --test the project's tests.
func (r *Runtime) node(ctx context.Context, p command.Process) int {
	job, args := Job{Program: "node"}, p.Args[1:]
	inline := false
	for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "-" {
		name, value, joined := strings.Cut(args[0], "=")
		if args = args[1:]; name == "--" {
			break
		}
		prints := name == "-p" || name == "--print" || name == "-pe"
		if job.Print = job.Print || prints; prints && len(args) > 0 && args[0] == "-e" {
			continue
		}
		if !joined && (prints || takesValue().MatchString(name)) {
			if len(args) == 0 {
				return p.Fail(badOption, "node: %s requires an argument", name)
			}
			value, args = args[0], args[1:]
		}
		switch {
		case name == "-v" || name == "--version":
			_, _ = fmt.Fprintln(p.Stdout, "v"+Version) // a closed pipe wants no answer
			return 0
		case prints || name == "-e" || name == "--eval":
			job.Code, inline = value, true
		default:
			if err := job.take(&p, name, value); err != nil {
				return p.Fail(badOption, "node: %v", err)
			}
		}
	}
	return r.runOperands(ctx, p, job, args, inline)
}

func (r *Runtime) runOperands(ctx context.Context, p command.Process, job Job, args []string, inline bool) int {
	switch {
	case inline || job.Program == "test":
		job.Args = args
	case len(args) > 0 && args[0] != "-":
		if name := programAt(args[0]); name != "" {
			return r.npx(ctx, withArgs(p, append([]string{"npx", "--no", name}, args[1:]...)...))
		}
		job.Entry, job.Args = args[0], args[1:]
	default:
		code, err := io.ReadAll(io.LimitReader(p.Stdin, vfs.MaxFileSize))
		if err != nil {
			return p.Fail(1, "node: %v", err)
		}
		job.Code, job.Args = string(code), args
	}
	return r.startChecked(ctx, p, job)
}

// take applies one of Node's options.
func (j *Job) take(p *command.Process, name, value string) error {
	switch name {
	case "--test":
		j.Program = "test"
	case "-c", "--check":
		j.Check = true
	case "--input-type":
		j.Module = strings.HasPrefix(value, "module")
	case "-C", "--conditions":
		j.Conditions = append(j.Conditions, value)
	case "--env-file", "--env-file-if-exists":
		return loadEnvFile(p, value, name != "--env-file")
	case "-r", "--require", "--import", "--loader", "--experimental-loader":
		if typeScriptLoader().MatchString(value) {
			return nil
		}
		if strings.HasSuffix(name, "loader") {
			return fmt.Errorf("%s is not available in ButterCup. TypeScript runs without a loader", name)
		}
		j.Preload = append(j.Preload, value)
	case "--experimental-test-coverage":
		p.Fail(0, noCoverage, "node")
	case "--test-reporter":
		if value != "spec" && value != "tap" {
			return fmt.Errorf("the reporter %s is not available in ButterCup. Use spec or tap", value)
		}
		j.Options = append(j.Options, name+"="+value)
	default:
		if !harmless().MatchString(name) {
			return fmt.Errorf("bad option, or one that is not available in ButterCup: %s", name)
		}
		j.Options = append(j.Options, strings.TrimSuffix(name+"="+value, "="))
	}
	return nil
}

// loadEnvFile adds the variables that are not set yet.
func loadEnvFile(p *command.Process, name string, optional bool) error {
	if _, err := p.Files.Stat(p.Path(name)); err != nil && optional {
		return nil
	}
	text, err := readText(p.Files, p.Path(name))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	var pairs []string
	for _, v := range dotenv.Parse(text) {
		pairs = append(pairs, v.Name+"="+v.Value)
	}
	p.Env = append(pairs, p.Env...) // of two with one name, the later counts
	return nil
}

func withArgs(p command.Process, args ...string) command.Process {
	p.Args = args
	return p
}
