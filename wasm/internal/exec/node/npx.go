package node

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/text/pattern"
)

// notFound is the shell's exit status for a command that is not there.
const notFound = 127

// npx runs a program of the project's packages, or else of the package of that name.
func (r *Runtime) npx(ctx context.Context, p command.Process) int {
	args, wanted, fetch := p.Args[1:], "", true
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		switch name, value, _ := strings.Cut(args[0], "="); name {
		case "--no", "--no-install":
			fetch = false
		case "-p", "--package":
			if wanted = value; value == "" && len(args) > 1 {
				wanted, args = args[1], args[1:]
			}
		case "-y", "--yes", "-q", "--quiet", "-s", "--silent", "--":
		default:
			return p.Fail(1, "npx: unknown flag %s. Its flags: --package --yes --no", name)
		}
	}
	if len(args) == 0 {
		return p.Fail(1, "npx: name a command, as in: npx mocha")
	}
	p.Args = args
	// Ours stands in for every version, as in `npx vitest@latest`.
	if name, _, _ := strings.Cut(args[0], "@"); commands()[name] != nil {
		return commands()[name](r, ctx, withArgs(p, append([]string{name}, args[1:]...)...))
	}
	if status, ok := r.runWrapper(ctx, p); ok {
		return status
	}
	file, err := "", error(nil)
	if wanted == "" {
		file, err = r.findProgram(p, args[0])
		wanted = args[0]
	}
	if file == "" && err == nil && fetch {
		file, err = r.programOfPackage(wanted, args[0])
	}
	if file == "" && err == nil {
		return p.Fail(notFound, "%s: command not found in the project's packages", args[0])
	}
	return r.runProgram(ctx, p, file, err)
}

var (
	// namedProgram matches a link in .bin, and the files of the packages whose programs are built in.
	namedProgram = pattern.Lazy(`(?:^|/)` + modulesFolder +
		`/(?:\.bin/([^/]+)|jest(?:-cli)?/bin/(jest)(?:\.js)?|vitest/(vitest)\.mjs|vite/bin/(vite)\.js|typescript/bin/(tsc))$`)
	programFile = pattern.Lazy(`(^|/)` + modulesFolder + `/(@[^/]+/)?[^/]+/bin/[^/]+$`)
)

// programAt gives the name of the program that a path into node_modules stands for, or "".
func programAt(file string) string {
	if found := namedProgram().FindStringSubmatch(file); found != nil {
		return cmp.Or(found[1:]...)
	}
	return ""
}

// runInstalled runs a program by its path in node_modules, or by its name if .bin is on the PATH, as it is in a script of npm.
func (r *Runtime) runInstalled(ctx context.Context, p command.Process) (status int, ok bool) {
	if programFile().MatchString(p.Args[0]) {
		return r.node(ctx, withArgs(p, append([]string{"node"}, p.Args...)...)), true
	}
	folder, name := path.Split(p.Args[0])
	onPath := slices.ContainsFunc(p.Env, func(pair string) bool { return strings.HasPrefix(pair, "PATH=") && strings.Contains(pair, binFolder) })
	if !strings.HasSuffix(folder, binFolder+"/") && (folder != "" || !onPath) {
		return 0, false
	}
	if run, ok := commands()[name]; ok {
		return run(r, ctx, withArgs(p, append([]string{name}, p.Args[1:]...)...)), true
	}
	if status, ok := r.runWrapper(ctx, p); ok {
		return status, true
	}
	file, err := r.findProgram(p, name)
	if file == "" && err == nil {
		return 0, false
	}
	return r.runProgram(ctx, p, file, err), true
}

func (r *Runtime) runProgram(ctx context.Context, p command.Process, file string, err error) int {
	if err != nil {
		return p.Fail(1, "%s: %v", p.Args[0], err)
	}
	return r.startChecked(ctx, p, Job{Program: "node", Entry: file, Args: p.Args[1:]})
}

// findProgram gives the file behind a name in node_modules/.bin, or "".
func (r *Runtime) findProgram(p command.Process, name string) (string, error) {
	home := findProject(p.Files, p.Dir)
	if home.manifest == nil {
		return "", nil
	}
	file, err := r.Source.Cached("program "+home.key()+" "+name, func() ([]byte, error) {
		file, err := r.searchPrograms(home, name)
		return []byte(file), err
	})
	if len(file) == 0 && err == nil && home.folder != "/" {
		p.Dir = path.Dir(home.folder)
		return r.findProgram(p, name)
	}
	return string(file), err
}

// searchPrograms looks among the packages at the top of node_modules.
func (r *Runtime) searchPrograms(home project, name string) (file string, err error) {
	all, err := r.layoutOf(home)
	for _, place := range slices.Sorted(maps.Keys(all)) {
		if pkg := all[place]; pkg.err != nil {
			err = cmp.Or(err, pkg.err)
		} else if program := programsOf(pkg.Package)[name]; program != "" && strings.Count(place, modulesFolder) == 1 {
			return path.Join(home.folder, place, program), nil
		}
	}
	return "", err
}

// programOfPackage gives a program of a package that the project does not have.
func (r *Runtime) programOfPackage(wanted, name string) (string, error) {
	ref, ok := packages.ParseBare(wanted)
	if !ok {
		return "", fmt.Errorf("%s is not the name of a package", wanted)
	}
	pkg, err := r.Source.Find(ref.Name, ref.Range)
	if err != nil {
		return "", err
	}
	programs := programsOf(pkg)
	for _, candidate := range []string{name, path.Base(ref.Name), strings.Join(slices.Collect(maps.Keys(programs)), " ")} {
		if file := programs[candidate]; file != "" {
			return path.Join(PackageFolder(wanted), modulesFolder, ref.Name, file), nil
		}
	}
	return "", fmt.Errorf("could not determine which program of %s to run", ref.Name)
}
