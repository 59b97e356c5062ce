package app

import (
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/agent/skill"
	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
	"buttercup/wasm/internal/tools/toolbox"
)

// kit is the agent as its files stand now: who it is, its tools and its cards.
type kit struct {
	agent profile.Profile
	// tools are those that tools.md enables, then those that the agent has made.
	tools    func() []tool.Tool
	cards    []task.Card
	problems []error
}

// kitCache spares every step the parsing of files that have not changed.
type kitCache struct {
	mu      sync.Mutex
	version string
	kit     *kit
}

// kitVersion changes whenever a file that a kit is read from does.
func kitVersion(tree vfs.Tree) string {
	versions := []string{tree.Stamp(profile.Folder)}
	for _, folder := range skill.Folders() {
		versions = append(versions, tree.Stamp(folder))
	}
	return strings.Join(versions, "/")
}

// kit must not be changed by its caller.
func (s *session) kit() *kit {
	tree, cache := s.ws.Tree(), &s.kitCache
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if version := kitVersion(tree); cache.kit == nil || cache.version != version {
		cache.version, cache.kit = version, s.readKit(tree)
	}
	return cache.kit
}

func (s *session) readKit(tree vfs.Tree) *kit {
	k := &kit{agent: profile.Load(tree)}
	k.tools = sync.OnceValue(func() (all []tool.Tool) {
		for _, source := range s.sources() {
			tools, _ := source.Tools()
			all = append(all, tools...)
		}
		return all
	})
	cards, unread := cardsIn(tree, k.agent.Config)
	k.cards, k.problems = cards, slices.Concat(k.agent.Problems, toolbox.Problems(tree, s.toolchain), unread)
	return k
}

// cardsIn lists the cards of a tree, its duty among them.
func cardsIn(tree vfs.Tree, config profile.Config) ([]task.Card, []error) {
	cards, problems := task.Load(tree)
	if duty := config.Duty; duty.Interval > 0 {
		cards = append(cards, task.Duty(duty.Interval, duty.Description))
	}
	return cards, problems
}
