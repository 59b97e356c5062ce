package bundle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/text/dotenv"
	"buttercup/wasm/internal/text/pattern"
)

const (
	// envName is what import.meta.env is defined as. A module that uses it is given an import of it,
	// so that a project which does not is linked without a secrets file being read.
	envName = "__buttercup_env__"
	// publicPrefix starts the only variables that leave a .env file.
	publicPrefix = "VITE_"
)

var (
	envVariable = pattern.Lazy(`\\\$|\$\{(\w+)(?::?-([^}]*))?\}|\$([A-Za-z_]\w*)`)
	envInHTML   = pattern.Lazy(`%(VITE_\w+|MODE|BASE_URL)%`)
)

func (l *linker) mode() string {
	if l.dist != nil {
		return l.dist.mode
	}
	if l.isTest {
		return "test"
	}
	return "development"
}

// builtInEnv is what Vite itself puts in import.meta.env.
func (l *linker) builtInEnv() map[string]any {
	env := map[string]any{"MODE": l.mode(), "DEV": l.dist == nil, "PROD": l.dist != nil, "SSR": false, "BASE_URL": "./"}
	if l.dist != nil {
		env["BASE_URL"] = l.dist.base
	} else if l.configFile("vite.config") != "" || l.uses("vite") {
		env["BASE_URL"] = "/"
	}
	return env
}

// readEnv gives the VITE_ variables of the project's .env files. They can be made only of each other.
func (l *linker) readEnv() (env map[string]string, warnings []toolchain.Problem) {
	env = map[string]string{}
	folder := inProject(l.root(), l.config.EnvDir)
	if l.project.Folder == "" {
		folder = path.Dir(l.entry)
	}
	for _, name := range []string{".env", ".env.local", ".env." + l.mode(), ".env." + l.mode() + ".local"} {
		file := path.Join(folder, name)
		text, err := l.readText(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			warnings = append(warnings, toolchain.Problem{File: file, Warning: true, Text: "its variables are missing: " + err.Error()})
		}
		for _, v := range dotenv.Parse(text) {
			key := v.Name
			if !strings.HasPrefix(key, publicPrefix) {
				continue
			}
			env[key] = envVariable().ReplaceAllStringFunc(v.Value, func(use string) string {
				parts := envVariable().FindStringSubmatch(use)
				other := parts[1] + parts[3]
				if other == "" {
					return "$"
				}
				if !strings.HasPrefix(other, publicPrefix) {
					warnings = append(warnings, toolchain.Problem{File: file, Line: placeAt(file, text, v.Offset).Line, Warning: true,
						Text: fmt.Sprintf("%s uses a variable that does not start with %s, which a page never gets", key, publicPrefix)})
				}
				return cmp.Or(env[other], parts[2])
			})
		}
	}
	return env, warnings
}

// env is all of import.meta.env.
func (l *linker) env() (map[string]any, []toolchain.Problem) {
	env := l.builtInEnv()
	own, warnings := l.readEnv()
	for key, value := range own {
		env[key] = value
	}
	return env, warnings
}

// fillEnv replaces %VITE_NAME% in a page.
func (l *linker) fillEnv(html string) string {
	if !envInHTML().MatchString(html) {
		return html
	}
	env, warnings := l.env()
	l.add(warnings...)
	return envInHTML().ReplaceAllStringFunc(html, func(use string) string {
		if value, ok := env[strings.Trim(use, "%")].(string); ok {
			return value
		}
		return use
	})
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
