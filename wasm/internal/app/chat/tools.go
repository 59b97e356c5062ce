package chat

import (
	"context"
	"slices"

	"buttercup/wasm/internal/agent/prompt"
	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/app/settings"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
	"buttercup/wasm/internal/tools/toolbox"
)

// toolSources hands the tools what they need of the chat. A new source of tools is added here.
func (c *Chat) toolSources() []tool.Source {
	files := agentFiles{c.Log, c}
	env := toolbox.Env{
		Workspace: toolbox.Workspace{
			FS: files, Fit: c.FitPicture, Yield: c.Host.Yield, Saw: c.saw, Unseen: c.unreadNow, MayReadSecret: c.mayReadSecret,
			ReadDocument: func(ctx context.Context, data []byte) (string, error) { return c.Toolchain().ReadDocument(ctx, data) },
			Limit: func() (lines, bytes int) {
				limit := c.Limit()
				return limit.Lines, limit.Bytes
			},
			Strict: func() bool { return !c.Settings.Current().Recoveries },
			Editor: c.editor(),
		},
		Toolchain: c.Toolchain, Runner: c.Runner(files), Downloads: c.Downloads(),
		SetMode: c.setMode, Schedule: schedule{c}, Delegate: c.delegate,
		ShowPlan: func(items []protocol.Todo) { c.Publish(protocol.Todos{Items: items}) },
		CDN: func() (files, data string) {
			current := c.Settings.Current()
			return current.CDNURL, current.CDNDataURL
		},
	}
	if c.Host.Display() != nil {
		env.Preview = c.Preview
		env.ExportZip = func(ctx context.Context, name string) (string, error) {
			return c.options.ExportZip(ctx, c.Session, name)
		}
		env.NoVision = func() bool {
			conn := c.Connection()
			return conn != nil && conn.Model.NoVision()
		}
	}
	return toolbox.Sources(env)
}

// allTools lists the tools of every source, whether or not the user has switched them off.
func (c *Chat) allTools() []tool.Tool {
	return c.withHost(c.tools.Get(c.Workspace.Tree(), func(vfs.Tree) (all []tool.Tool) {
		for _, source := range c.sources() {
			tools, _ := source.Tools() // the agent's Faults has what is wrong
			all = append(all, tools...)
		}
		return all
	}))
}

func (c *Chat) toolSet(window int) tool.Set {
	current := c.Settings.Current()
	enabled := slices.DeleteFunc(c.allTools(), func(t tool.Tool) bool { return current.IsOff(t.Name) })
	return tool.Set{Tools: enabled, Lean: prompt.Lean(window), Strict: !current.Recoveries}.WithinBudget(window)
}

// ShowTools draws the TOOLS panel.
func (c *Chat) ShowTools() {
	if !c.topic.Joined() {
		return
	}
	current, shown := c.Settings.Current(), protocol.Tools{}
	for _, t := range c.allTools() {
		shown.Tools = append(shown.Tools, protocol.Tool{Name: t.Name, Description: t.Description, Gate: t.Gate(), Enabled: !current.IsOff(t.Name)})
	}
	shown.Servers, shown.Problems = c.serverRows()
	c.Publish(shown)
}

// setMode takes only the names of modes. Work that the user is not watching leaves their mode alone.
func (c *Chat) setMode(ctx context.Context, name string) error {
	if r := c.running(); r != nil && (r.Unattended || r.KeepsMode || !c.topic.Watched()) {
		r.instructions.mode = name
		return nil
	}
	return c.Settings.Apply(ctx, settings.Patch{"mode": name})
}

func (c *Chat) mayReadSecret(ctx context.Context, path string) error {
	r := c.running()
	if r == nil || r.StandIn != nil {
		return nil
	}
	if conn := r.shared.Model.Ready(); conn != nil && conn.KeepsLocal() {
		return nil
	}
	return r.calls.ReadSecret(ctx, path, r.shared.Model.Name())
}

// schedule implements toolbox.Schedule.
type schedule struct{ chat *Chat }

func (s schedule) Cards() []task.Card { return s.chat.Agent().Cards }

func (s schedule) Outlook(c task.Card) string { return s.chat.Ledger.Outlook(c) }

// SetStatus arms nothing, because the tools that call it pass no gate.
func (s schedule) SetStatus(ctx context.Context, c task.Card, status task.Status) error {
	r := s.chat.running()
	afresh := r == nil || !r.Unattended // or a card that resumes itself would run without a pause
	return s.chat.Ledger.SetStatus(ctx, s.chat.Log, c, status, afresh)
}
