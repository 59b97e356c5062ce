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
	enabled, unknown := profile.Tools(tree)
	made, broken := s.madeTools()
	k.tools = sync.OnceValue(func() []tool.Tool {
		tools := slices.DeleteFunc(slices.Clone(s.tools()), func(t tool.Tool) bool { return !slices.Contains(enabled, t.Name) })
		// A made tool runs code, so an agent that only reads, such as the reviewer, is not offered one.
		if slices.ContainsFunc(tools, acts) {
			return append(tools, made...)
		}
		return tools
	})
	cards, unread := cardsIn(tree, k.agent.Config)
	k.cards, k.problems = cards, slices.Concat(k.agent.Problems, unknown, broken, unread)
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

func named(name string) func(tool.Tool) bool {
	return func(t tool.Tool) bool { return t.Name == name }
}

// acts reports whether a tool can change or run anything.
func acts(t tool.Tool) bool { return t.Gate == tool.Execute || t.Gate == tool.Write }
