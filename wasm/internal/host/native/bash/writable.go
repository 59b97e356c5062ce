//go:build !js

package bash

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"buttercup/wasm/internal/host/native/hostpath"
)

// cache is a folder in which a build tool keeps what it can fetch or compute again.
type cache struct {
	// program, if it is installed, has the folder made: a confined command could not, and a missing folder cannot be allowed.
	program string
	// The folder is inside, under what variable names, or else under usual in the user's home.
	variable, usual, inside string
}

// caches leaves out what lies beside them and is run later, such as ~/go/bin and ~/.cargo/config.toml.
func caches() []cache {
	return []cache{
		{"bash", "XDG_CACHE_HOME", ".cache", ""},
		{"go", "GOPATH", "go", "pkg"}, {"go", "GOMODCACHE", "", ""}, {"go", "GOCACHE", "", ""},
		{"npm", "npm_config_cache", ".npm", ""}, {"npm", "NPM_CONFIG_CACHE", "", ""},
		{"pnpm", "PNPM_HOME", ".local/share/pnpm", "store"}, {"", "", ".yarn/berry", ""}, {"bun", "BUN_INSTALL", ".bun", "install/cache"},
		{"pip", "PIP_CACHE_DIR", "", ""}, {"uv", "UV_CACHE_DIR", "", ""},
		{"cargo", "CARGO_HOME", ".cargo", "registry"}, {"cargo", "CARGO_HOME", ".cargo", "git"}, {"cargo", "CARGO_TARGET_DIR", "", ""},
		{"", "CARGO_HOME", ".cargo", ".package-cache"}, {"", "CARGO_HOME", ".cargo", ".package-cache-mutate"},
		{"mvn", "", ".m2", "repository"}, {"", "", ".nuget", "packages"},
		{"", "GRADLE_USER_HOME", ".gradle", "caches"}, {"", "GRADLE_USER_HOME", ".gradle", "daemon"},
		{"", "GRADLE_USER_HOME", ".gradle", "native"}, {"", "GRADLE_USER_HOME", ".gradle", "wrapper"}, {"", "GRADLE_USER_HOME", ".gradle", ".tmp"},
	}
}

func (c cache) folder() string {
	base, _, _ := strings.Cut(os.Getenv(c.variable), string(filepath.ListSeparator))
	if user, err := os.UserHomeDir(); base == "" && c.usual != "" && err == nil {
		base = filepath.Join(user, c.usual)
	}
	if !filepath.IsAbs(base) {
		return ""
	}
	folder := filepath.Join(base, c.inside)
	if _, err := os.Lstat(folder); err != nil {
		if _, err := exec.LookPath(c.program); err == nil {
			_ = os.MkdirAll(folder, 0o700) // the program says so if it misses it
		}
	}
	return folder
}

// writable lists the files and folders that a command may change. None of them holds home, where the user's consent is kept.
func writable(folder, home, temporary string) (paths []string) {
	wanted := append([]string{folder, temporary, "/tmp", "/var/tmp", "/dev/shm"}, filepath.SplitList(os.Getenv("BUTTERCUP_WRITABLE"))...)
	for _, c := range caches() {
		wanted = append(wanted, c.folder())
	}
	home = hostpath.Resolved(home)
	wanted = slices.DeleteFunc(wanted, func(name string) bool {
		return !filepath.IsAbs(name) || hostpath.Holds(hostpath.Resolved(name), home) || hostpath.Holds(home, hostpath.Resolved(name))
	})
	for _, name := range wanted {
		// One that lies in another needs no rule, and a command could have replaced it with a link to anywhere.
		if !slices.ContainsFunc(wanted, func(other string) bool { return hostpath.Holds(other, name) && !hostpath.Holds(name, other) }) {
			paths = append(paths, name)
		}
	}
	return append(paths, around(hostpath.Resolved(folder), home)...)
}

// around is a folder or, if home lies in it, all else that does. Landlock cannot take back a part of what it has allowed.
func around(folder, home string) (paths []string) {
	if !hostpath.Holds(folder, home) {
		return []string{folder}
	}
	entries, _ := os.ReadDir(folder) // what cannot be listed is not allowed
	for _, entry := range entries {
		if folder != home && (entry.IsDir() || entry.Type().IsRegular()) {
			paths = append(paths, around(filepath.Join(folder, entry.Name()), home)...)
		}
	}
	return paths
}
