//go:build !js

package interactive

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"buttercup/wasm/internal/host/native/interactive/draw"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/mention"
)

// menuRows is how many completions are shown at a time.
const menuRows = 6

// commandList is every way to write a slash command or to mention an MCP resource. No core is open between lines, so it is fetched ahead.
type commandList struct {
	all []protocol.Completion
	// builtIn is true of the list that stands in until the session has given its own.
	builtIn bool
}

func listCommands(ctx context.Context, core protocol.Core) (list commandList) {
	names, _ := protocol.Do(ctx, core, protocol.Complete{Line: "/"}) // completion has nowhere to report to
	for _, name := range names {
		options, _ := protocol.Do(ctx, core, protocol.Complete{Line: name.Line + " "})
		list.all = append(append(list.all, name), options...)
	}
	resources, _ := protocol.Do(ctx, core, protocol.Complete{Line: "@", NoPaths: true})
	list.all = append(append(list.all, protocol.Completion{Line: "/exit", Hint: "leave"}), resources...)
	return list
}

func (m *model) listBuiltInCommands() tea.Msg {
	_, core, err := m.options.Home.Scratch(m.ctx, m.options.Choice)
	if err == nil {
		_, err = protocol.Do(m.ctx, core, protocol.Start{})
	}
	if err != nil {
		return nil // the check of the model says why
	}
	list := listCommands(m.ctx, core)
	list.builtIn = true
	return list
}

// menu offers the ways to finish a slash command or an @file.
type menu struct {
	commands []protocol.Completion
	files    mention.Index
	// wantsFiles is true while an @file is being typed. filesFresh is true once they have been listed since the last line.
	wantsFiles, filesFresh bool

	// typed is the text before the cursor that a choice would replace.
	typed    string
	choices  []protocol.Completion
	selected int
	// moved is true once an arrow key has been used, and closed from Esc until the next edit.
	moved, closed bool
}

func (u *menu) setCommands(list commandList) {
	if !list.builtIn || u.commands == nil {
		u.commands = list.all
	}
}

func (u *menu) isOpen() bool { return !u.closed && len(u.choices) > 0 }

func (u *menu) close() { u.closed = true }

func (u *menu) update(e *editor) {
	before, was := e.beforeCursor(), u.typed
	start, word, isMention := mention.Open(before)
	u.typed, u.choices, u.wantsFiles = "", nil, isMention
	switch {
	case u.wantsFiles:
		u.typed = before[len(start):]
		for _, name := range u.files.Find(word) {
			u.choices = append(u.choices, protocol.Completion{Line: mention.Of(name)})
		}
		for _, c := range u.commands {
			if c.Label != "" && strings.Contains(strings.ToLower(c.Line+" "+c.Hint), strings.ToLower(word)) {
				u.choices = append(u.choices, c)
			}
		}
	case strings.HasPrefix(before, "/") && before == e.area.Value():
		u.typed = before
		for _, c := range u.commands {
			if finishes(strings.ToLower(c.Line), strings.ToLower(before)) {
				u.choices = append(u.choices, c)
			}
		}
	}
	if u.typed != was || u.selected >= len(u.choices) {
		u.selected, u.moved = 0, false
	}
}

// finishes finds a model by any parts of its name, as the page does, and all else by its beginning.
func finishes(line, typed string) bool {
	const model = "/model "
	if words, ok := strings.CutPrefix(typed, model); ok {
		name, isModel := strings.CutPrefix(line, model)
		return isModel && !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return !strings.Contains(name, word) })
	}
	return strings.HasPrefix(line, typed) && strings.Contains(line, " ") == strings.Contains(typed, " ")
}

// key reports whether the open menu has used a key.
func (u *menu) key(key string, e *editor) bool {
	switch key {
	case "up", "ctrl+p", "shift+tab":
		u.selected, u.moved = (u.selected+len(u.choices)-1)%len(u.choices), true
	case "down", "ctrl+n":
		u.selected, u.moved = (u.selected+1)%len(u.choices), true
	case "esc":
		u.close()
	case "enter":
		isWhole := slices.ContainsFunc(u.choices, func(c protocol.Completion) bool { return strings.EqualFold(c.Line, u.typed) })
		if !u.moved && (isWhole || strings.Contains(u.typed, " ")) { // an argument need not be one of those offered
			return false
		}
		fallthrough
	case "tab":
		u.accept(e)
	default:
		return false
	}
	return true
}

func (u *menu) accept(e *editor) {
	line := u.choices[u.selected].Line
	if !strings.HasSuffix(line, "/") && !strings.HasSuffix(line, " ") {
		line += " "
	}
	e.replace(u.typed, line)
	u.update(e)
}

func (u *menu) rows(room int) (rows []string) {
	room = max(min(room, menuRows), 1)
	from := max(u.selected-room+1, 0)
	shown := u.choices[from:min(from+room, len(u.choices))]
	column := 0
	for _, c := range shown {
		column = max(column, ansi.StringWidth(c.Line))
	}
	for i, c := range shown {
		row := "  " + draw.Row(c.Line)
		if from+i == u.selected {
			row = draw.Yellow.Of(draw.Bold.Of("▸ " + draw.Row(c.Line)))
		}
		if c.Hint != "" {
			row += strings.Repeat(" ", column+2-ansi.StringWidth(c.Line)) + draw.Dim.Of(draw.Row(c.Hint))
		}
		rows = append(rows, row)
	}
	return rows
}

func (u *menu) hint() string {
	return fmt.Sprintf("Tab completes · ↑↓ %d of %d", u.selected+1, len(u.choices))
}
