package toolbox

import (
	"context"

	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/tools/tool"
)

type modeInput struct {
	Mode string `json:"mode"`
	Why  string `json:"why,omitempty"`
}

// SetMode is the set_mode tool. The system prompt is rebuilt at every step, so the next one has the new mode.
func SetMode(set func(ctx context.Context, mode string) error) tool.Tool {
	return tool.New(tool.Def[modeInput]{
		Name:        "set_mode",
		Traits:      tool.MainAgentOnly,
		Description: "Switch to the mode whose job the request is, before you start on it.",
		Enums:       map[string][]string{"mode": resources.Modes()},
		Show:        func(in modeInput) (llm.Display, error) { return llm.Display{Title: in.Mode}, nil },
		Run: func(ctx context.Context, in modeInput) (tool.Result, error) {
			if err := set(ctx, in.Mode); err != nil {
				return tool.Result{}, err
			}
			return tool.Result{
				Text:    "The mode is now " + in.Mode + ". Go on with the request, as the system prompt now says.",
				Display: llm.Display{Summary: in.Why},
			}, nil
		},
	})
}
