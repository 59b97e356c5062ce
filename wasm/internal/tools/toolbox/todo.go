package toolbox

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/tools/tool"
)

type todoInput struct {
	Items []protocol.Todo `json:"items"`
}

// Todo returns the todo tool, which hands each new plan to show.
func Todo(show func([]protocol.Todo)) tool.Tool {
	return tool.New(tool.Def[todoInput]{
		Name:        "todo",
		Traits:      tool.MainAgentOnly,
		Description: "Show the user your plan for a job of several steps. Send the whole list each time.",
		Enums:       map[string][]string{"status": {"pending", "active", "done"}},
		Run: func(_ context.Context, in todoInput) (tool.Result, error) {
			var display llm.Display
			done := 0
			for _, item := range in.Items {
				if item.Status == "done" {
					done++
				} else if item.Status == "active" && display.Title == "" {
					display.Title = item.Text
				}
			}
			if show != nil {
				show(in.Items)
			}
			display.Summary = fmt.Sprintf("%d of %d done", done, len(in.Items))
			return tool.Result{Text: "Plan shown: " + display.Summary + ".", Display: display}, nil
		},
	})
}

// PlanOf returns the plan of the last valid todo call in a message.
func PlanOf(m llm.Message) ([]protocol.Todo, bool) {
	for _, call := range slices.Backward(m.Calls()) {
		if !tool.Reaches(call, "todo") {
			continue
		}
		var plan todoInput
		_, args, err := tool.Set{Tools: []tool.Tool{Todo(nil)}, Lean: true}.Resolve(call)
		if err == nil && json.Unmarshal(args, &plan) == nil && plan.Items != nil {
			return plan.Items, true
		}
	}
	return nil, false
}
