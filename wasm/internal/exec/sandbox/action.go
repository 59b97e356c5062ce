package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Bounds on one Action, so that it cannot hold the agent for long.
const (
	maxRepeat = 100
	maxWaitMS = 30_000
	maxTyped  = 5000
)

// Action is one thing to do on a page; js/inner/frame/site.js performs it.
type Action struct {
	Action   string   `json:"action"`
	Selector string   `json:"selector,omitempty" jsonschema:"CSS, or text=Save"`
	X        *float64 `json:"x,omitempty" jsonschema:"with y: a point in the view, or inside the selector's element"`
	Y        *float64 `json:"y,omitempty"`
	Text     string   `json:"text,omitempty" jsonschema:"to type, or the option to choose"`
	Clear    bool     `json:"clear,omitempty" jsonschema:"empty the field first"`
	Key      string   `json:"key,omitempty" jsonschema:"Enter, ArrowLeft, Space, a, Shift+Tab"`
	Repeat   int      `json:"repeat,omitempty"`
	HoldMS   int      `json:"hold_ms,omitempty" jsonschema:"keep the key or button down"`
	MS       int      `json:"ms,omitempty" jsonschema:"to wait"`
	DX       float64  `json:"dx,omitempty" jsonschema:"with dy: how far to scroll or drag"`
	DY       float64  `json:"dy,omitempty"`
	Limit    int      `json:"limit,omitempty" jsonschema:"most elements to list"`
	MaxChars int      `json:"max_chars,omitempty"`
	Code     string   `json:"code,omitempty" jsonschema:"to evaluate"`
	Path     string   `json:"path,omitempty" jsonschema:"to upload"`
}

// Actions lists the values of Action.Action.
func Actions() []string {
	return strings.Fields("inspect text click double_click right_click hover type key scroll drag wait back reload evaluate upload styles")
}

func (a *Action) check() error {
	if a.Action == "key" {
		a.Key = cmp.Or(a.Key, a.Text)
	}
	switch {
	case !slices.Contains(Actions(), a.Action):
		return fmt.Errorf("action must be one of %s", strings.Join(Actions(), ", "))
	case a.Action == "key" && a.Key == "":
		return errors.New("the action key needs key, such as Enter or ArrowLeft")
	case a.Action == "type" && a.Text == "" && !a.Clear:
		return errors.New("the action type needs text, or clear to empty a field")
	case a.Action == "evaluate" && strings.TrimSpace(a.Code) == "":
		return errors.New("the action evaluate needs code, such as document.title")
	case a.Action == "upload" && a.Path == "":
		return errors.New("the action upload needs path: a file of the workspace")
	case a.Action == "styles" && a.Selector == "":
		return errors.New("the action styles needs selector")
	case min(a.Repeat, a.HoldMS, a.MS, a.Limit, a.MaxChars) < 0:
		return errors.New("repeat, hold_ms, ms, limit and max_chars cannot be negative")
	case a.Repeat > maxRepeat:
		return fmt.Errorf("repeat may be at most %d", maxRepeat)
	case a.MS > maxWaitMS || a.HoldMS > maxWaitMS/max(a.Repeat, 1):
		return fmt.Errorf("one action may wait or hold for at most %d ms in all", maxWaitMS)
	case len([]rune(a.Text)) > maxTyped:
		return fmt.Errorf("at most %d characters can be typed at once", maxTyped)
	}
	return nil
}

// duration is how long the page may take over the action. Each repeat waits for a few frames, which can be slow.
func (a *Action) duration() time.Duration {
	return answerTime + time.Duration(a.MS+max(a.Repeat, 1)*(a.HoldMS+1000))*time.Millisecond
}
