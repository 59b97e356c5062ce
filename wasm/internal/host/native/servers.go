//go:build !js

package native

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/joho/godotenv"

	"buttercup/wasm/internal/app/mcpservers"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/mcp"
)

// GiveServers adds an editor's MCP servers to a session, for as long as the Access lasts. They count as confirmed.
func (a *Access) GiveServers(s Session, servers []mcp.Server) {
	var given []mcpservers.Given
	for _, server := range servers {
		server.Name = mcp.CleanName(server.Name)
		given = append(given, mcpservers.Given{Definition: mcp.Definition{Server: server}, From: "the editor", Literal: true})
	}
	a.visit(s).given.Store(&given)
}

// leaveServers parts a closing app from its MCP servers, which go on only where an Access keeps them.
func (r *Running) leaveServers() {
	if r.app == nil {
		return
	}
	pool := r.app.Workspaces.Host.Servers.Pool
	if pool.Watch(nil); r.client.Access == nil {
		pool.Close()
	}
}

// servers is the MCP servers of a visit: the editor's, and then the home's.
func (v *visit) servers(s Session) mcpservers.Host {
	host := s.home.servers(s.Folder(), &v.pool)
	if given := v.given.Load(); given != nil {
		host.Given = append(append([]mcpservers.Given{}, *given...), host.Given...)
	}
	return host
}

// servers is those of settings.json and those that /mcp has added, for work in a folder.
func (h Home) servers(folder string, pool *mcp.Pool) mcpservers.Host {
	host := mcpservers.Host{Store: serverFile(h.path("_mcp", "servers.json")), Pool: pool, Folder: folder, Variable: variable}
	host.EnvFile = func(name string) (map[string]string, error) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(folder, name)
		}
		text, err := readText(name)
		if err != nil {
			return nil, err
		}
		env, err := godotenv.Unmarshal(text)
		if err != nil { // its error quotes the file
			return nil, fmt.Errorf("%s has a line that is not NAME=VALUE", name)
		}
		return env, nil
	}
	text, _ := readText(h.path(settingsFile)) // configure says what is wrong with it
	defined, problems := mcp.Parse(settingsFile, text)
	for _, d := range defined {
		host.Given = append(host.Given, mcpservers.Given{Definition: d, From: settingsFile})
	}
	host.Problems = problems
	return host
}

func readText(name string) (string, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return "", err
	}
	return vfs.Text(data)
}

func variable(name string) (string, bool) {
	if name == "userHome" {
		home, err := os.UserHomeDir()
		return home, err == nil
	}
	return os.LookupEnv(name)
}

// serverFile implements mcpservers.Store with a file that only the user can read.
type serverFile string

func (f serverFile) Load() (saved mcpservers.Saved, _ error) {
	if err := readJSON(string(f), &saved); err != nil {
		return mcpservers.Saved{}, fmt.Errorf("%w. Mend or delete that file", err)
	}
	return saved, nil
}

func (f serverFile) Change(_ context.Context, change func(*mcpservers.Saved)) (err error) {
	unlock, err := lockFile(string(f) + ".lock")
	if err != nil {
		return err
	}
	defer unlock(&err)
	saved, err := f.Load()
	if err != nil {
		return err
	}
	change(&saved)
	return writeJSON(string(f), saved)
}
