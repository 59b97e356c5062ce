//go:build !js

package native

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/host/native/hostpath"
)

// ErrNoSession is what LatestIn gives for a folder that no session works in.
var ErrNoSession = errors.New("there is no session in this folder yet")

// Place is a folder of the user's that a session works in. The zero value is none: the session has a folder in the home.
type Place struct {
	// Dir is absolute, and holds no symbolic link.
	Dir string `json:"dir,omitempty"`
	// OwnAgent is true if Dir had a .buttercup when the session was made. Otherwise the agent's files lie in the home.
	OwnAgent bool `json:"ownAgent,omitempty"`
}

// PlaceAt checks that a folder, as the user wrote it, can be a workspace.
func (h Home) PlaceAt(written string) (Place, error) {
	if written == "" {
		return Place{}, errors.New("--dir needs a folder; write --dir . for the current one")
	}
	dir, err := hostpath.Real(written)
	if errors.Is(err, fs.ErrNotExist) {
		return Place{}, fmt.Errorf("the folder %s does not exist", written)
	} else if err != nil {
		return Place{}, err
	}
	if !isFolder(dir) {
		return Place{}, fmt.Errorf("%s is a file, not a folder", written)
	}
	user, _ := os.UserHomeDir() // without one there is none to protect
	switch {
	case dir == filepath.Dir(dir) || holds(dir, user):
		return Place{}, fmt.Errorf("%s holds all your files and keys, which is too much for a workspace; go to a project's folder, or name one with --dir", dir)
	case holds(h.path("_sessions"), dir) || holds(dir, string(h)) && holds(string(h), dir):
		return Place{}, fmt.Errorf("%s is where ButterCup keeps its own data, so it cannot be a workspace", dir)
	}
	return Place{Dir: dir, OwnAgent: isFolder(filepath.Join(dir, profile.Folder)) && !holds(filepath.Join(dir, profile.Folder), string(h))}, nil
}

func isFolder(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}

// holds reports whether a path is a folder or lies in it, wherever links lead.
func holds(folder, name string) bool {
	return name != "" && hostpath.Holds(hostpath.Resolved(folder), hostpath.Resolved(name))
}

// LatestIn returns the session that was last made or worked in, of those that work in a folder. See ErrNoSession.
func (h Home) LatestIn(place Place) (Session, error) {
	all, err := h.Sessions()
	if all = slices.DeleteFunc(all, func(s Session) bool { return s.Dir != place.Dir }); len(all) == 0 {
		return Session{}, cmp.Or(err, ErrNoSession)
	}
	return h.load(slices.MaxFunc(all, func(a, b Session) int { return a.Active().Compare(b.Active()) }).ID)
}

// At confirms that a session works in a folder, if one is given. One whose own folder is gone is taken to have moved there.
func (s Session) At(place Place) (Session, error) {
	switch {
	case s.Dir == place.Dir || place.Dir == "":
		return s, s.checkPlace()
	case s.Dir == "":
		return s, fmt.Errorf("the session %s has a workspace of its own; --dir is for a new session", s.ID)
	case isFolder(s.Dir):
		return s, fmt.Errorf("the session %s works in %s; --dir is for a new session, or for a folder that has moved", s.ID, s.Dir)
	}
	s.Dir = place.Dir
	return s, writeJSON(s.path(manifestFile), s.Manifest)
}

// checkPlace says what to do about a folder that is gone.
func (s Session) checkPlace() error {
	if s.Dir != "" && !isFolder(s.Dir) {
		return fmt.Errorf("the session %s works in %s, which is no longer there. If it has moved, add --session %s --dir NEW to a chat", s.ID, s.Dir, s.ID)
	}
	return nil
}
