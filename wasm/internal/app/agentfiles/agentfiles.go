// Package agentfiles reads who a workspace's agent is from its files, again only when one of them has changed.
package agentfiles

import (
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/agent/skill"
	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/toolbox"
)

// Agent is the agent as its files stand. It is shared, and must not be changed.
type Agent struct {
	profile.Profile
	// Cards has the duty among them.
	Cards []task.Card
	// Faults says what is wrong in any of the files: the profile's, the tools' and the cards'.
	Faults []error
}

// Version changes whenever a file that an Agent or its tools are read from does.
func Version(tree vfs.Tree) string {
	versions := []string{tree.Stamp(profile.Folder)}
	for _, folder := range skill.Folders() {
		versions = append(versions, tree.Stamp(folder))
	}
	return strings.Join(versions, "/")
}

// Cache keeps the last value that was read from one workspace's agent files. The zero value is empty.
type Cache[T any] struct {
	mu      sync.Mutex
	tree    store.ID // the last that was asked about
	version string
	value   T
}

// Get returns what read gives, or gave for the same version.
func (c *Cache[T]) Get(tree vfs.Tree, read func(vfs.Tree) T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.version != "" && tree.ID() == c.tree {
		return c.value
	}
	if version := Version(tree); version != c.version {
		c.value, c.version = read(tree), version
	}
	c.tree = tree.ID()
	return c.value
}

// Read never fails: see Faults.
func Read(tree vfs.Tree, compiler func() toolchain.Client) *Agent {
	a := &Agent{Profile: profile.Load(tree)}
	cards, unread := Cards(tree, a.Config)
	a.Cards, a.Faults = cards, slices.Concat(a.Problems, toolbox.Problems(tree, compiler), unread)
	return a
}

// Cards lists the cards of a tree, its duty among them.
func Cards(tree vfs.Tree, config profile.Config) ([]task.Card, []error) {
	cards, problems := task.Load(tree)
	if duty := config.Duty; duty.Interval > 0 {
		cards = append(cards, task.Duty(duty.Interval, duty.Description))
	}
	return cards, problems
}
