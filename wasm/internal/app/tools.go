package app

import (
	"context"
	"slices"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/tools/tool"
	"buttercup/wasm/internal/tools/toolbox"
)

// toolWorkspace is the session as its tools see it.
func (s *session) toolWorkspace() toolbox.Workspace {
	return toolbox.Workspace{
		FS: s.ws,
		Limit: func() (lines, bytes int) {
			limit := tool.LimitFor(s.window())
			return limit.Lines, limit.Bytes
		},
		Fit:    s.fitPicture,
		Yield:  s.app.host.Yield,
		Strict: func() bool { return !s.app.config.current().Recoveries },
		Saw:    s.edits.saw,
		Unseen: func(path string) bool {
			if r := s.running(); r != nil && r.sub != nil && r.sub.seen[path] == s.ws.Tree().Version(path) {
				return false
			}
			return slices.Contains(s.unseen(), path)
		},
	}
}

func (s *session) toolSources() []tool.Source {
	env := toolbox.Env{
		Workspace: s.toolWorkspace(), Toolchain: s.toolchain, Downloads: s.downloads(), SetMode: s.setMode, Schedule: s, Delegate: s.delegate,
		ShowPlan: func(items []protocol.Todo) { s.emit(protocol.Todos{Items: items}) },
		CDN: func() (files, data string) {
			current := s.app.config.current()
			return current.CDNURL, current.CDNDataURL
		},
	}
	if s.app.host.Page != nil || s.app.host.Runner != nil {
		env.Runner = s.runner()
	}
	if s.app.host.Page != nil {
		env.Preview, env.Blind, env.ExportZip = s.preview(), s.blind, s.exportZip
	}
	return toolbox.Sources(env)
}

func (s *session) enabledTools() []tool.Tool {
	off := s.app.config.current().Off
	return slices.DeleteFunc(slices.Clone(s.kit().tools()), func(t tool.Tool) bool { return slices.Contains(off, t.Name) })
}

func (s *session) showTools() {
	off, shown := s.app.config.current().Off, protocol.Tools{}
	for _, t := range s.kit().tools() {
		shown.Tools = append(shown.Tools, protocol.Tool{Name: t.Name, Description: t.Description, Gate: t.Gate(), Enabled: !slices.Contains(off, t.Name)})
	}
	s.emit(shown)
}

func (a *App) toolRoutes() bridge.Routes {
	type toggle struct {
		Name    string
		Enabled bool
	}
	return bridge.Routes{"tools.switch": bridge.Action(func(ctx context.Context, in toggle) error {
		defer a.active().showTools()
		return a.config.update(ctx, func(s *saved) error {
			s.Off = slices.DeleteFunc(slices.Clone(s.Off), func(name string) bool { return name == in.Name })
			if !in.Enabled {
				s.Off = append(s.Off, in.Name)
			}
			return nil
		})
	})}
}
