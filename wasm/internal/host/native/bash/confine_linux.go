package bash

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"buttercup/wasm/internal/host/native/hostpath"
)

// The versions of Landlock that can do each job. The first of all lets no file be moved to another folder, which build tools need.
const (
	writesVersion  = 2
	networkVersion = 4
)

// canConfine reports whether this system can hold a command's writes to some folders, and keep it off the network.
func canConfine() (writes, network bool) {
	version, err := ll.LandlockGetABIVersion()
	return err == nil && version >= writesVersion, err == nil && version >= networkVersion
}

// confine holds this process, and all that it starts, to an order's limits. It cannot be undone.
func confine(o order) error {
	if len(o.Writable) == 0 {
		return nil
	}
	devices := []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts"}
	rules := []landlock.Rule{landlock.PathAccess(ll.AccessFSReadDir, "/"), landlock.RWFiles(devices...).IgnoreIfMissing()}
	rules = append(rules, landlock.ROFiles(withoutSecrets(hostpath.Resolved(o.Home))...).IgnoreIfMissing())
	for _, name := range o.Writable {
		rule := landlock.RWFiles(name)
		if info, err := os.Stat(name); err != nil {
			continue
		} else if info.IsDir() {
			rule = landlock.RWDirs(name).WithRefer()
		}
		rules = append(rules, rule.IgnoreIfMissing())
	}
	if err := landlock.V3.BestEffort().RestrictPaths(rules...); err != nil || !o.Offline {
		return err
	}
	// Each set of rules forbids moves between folders unless it allows them.
	offline := landlock.Config{HandledAccessNet: ll.AccessNetConnectTCP, HandledAccessFS: ll.AccessFSRefer}
	return offline.Restrict(landlock.PathAccess(ll.AccessFSRefer, "/"))
}

// withoutSecrets lists all of the machine but settings.json and the records in home, whose names start with "_". Those hold the
// page's token, with which a command could answer its own questions. Landlock can leave a path out only by naming all
// that lies beside it, and beside each folder above it.
func withoutSecrets(home string) (paths []string) {
	for folder, below := home, ""; folder != below; folder, below = filepath.Dir(folder), folder {
		entries, _ := os.ReadDir(folder) // what cannot be listed is not allowed
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			secret := name == below || folder == home && (strings.HasPrefix(entry.Name(), "_") || entry.Name() == "settings.json")
			// A link could lead to a secret, and a mount that has broken would take no rule.
			if info, err := os.Lstat(name); err == nil && !secret && (info.IsDir() || info.Mode().IsRegular()) {
				paths = append(paths, name)
			}
		}
	}
	return paths
}
