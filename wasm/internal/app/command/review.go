package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/finder"
	"buttercup/wasm/internal/app/review"
	"buttercup/wasm/internal/app/transcript"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/phrase"
)

// listedMessages is how many of the user's messages /edit lists.
const listedMessages = 20

func reviewCommands() []command {
	return []command{
		{name: "review", usage: "[PATH] [--request N]", help: "show what the last request changed", timing: chat.AtOnce, quiet: true, run: (*call).review},
		{name: "revert", usage: "PATH [--hunk N] [--request N]", help: "take back one file or one hunk of the last request", run: (*call).revert},
		{name: "edit", usage: "[N [--keep-files] [TEXT]]", help: "change an earlier message and run from there, in a new chat", timing: chat.AtOnce, quiet: true, run: (*call).edit},
		{name: "search", usage: "TEXT [--regex]", help: "search the files and the chats", timing: chat.AtOnce, quiet: true, run: (*call).search},
	}
}

// typed is a message with which the user began a request.
type typed struct {
	llm.Message
	index int
}

func (c *call) typedMessages() (all []typed, err error) {
	messages, err := c.Log.Messages(0, c.Log.Len())
	for i, m := range messages {
		if m.OpensRequest() && m.Task == "" {
			all = append(all, typed{m, i})
		}
	}
	return all, err
}

// findTyped takes a number from the list of /edit, "last", or the id of the message's item.
func (c *call) findTyped(ref string) (typed, error) {
	all, err := c.typedMessages()
	for i, m := range all {
		if ref == strconv.Itoa(i+1) || ref == transcript.ItemID(m.index) || is(ref, "last") && i == len(all)-1 {
			return m, nil
		}
	}
	return typed{}, cmp.Or(err, fmt.Errorf("no request of this chat began with a message %q; /edit lists them", phrase.Excerpt(ref)))
}

// cutRequest takes --request off the arguments, and gives its step of undo, or 0.
func (c *call) cutRequest(args string) (rest string, step int, err error) {
	rest, value, found := cutFlag(args, "request")
	if !found {
		return rest, 0, nil
	}
	ref, more := firstWord(value)
	m, err := c.findTyped(ref)
	if err == nil {
		step, err = review.StepOf(c.Log, m.index)
	}
	return strings.TrimSpace(rest + " " + more), step, err
}

func (c *call) review(ctx context.Context, args string) (string, error) {
	filter, step, err := c.cutRequest(args)
	if err != nil {
		return "", err
	}
	page, err := review.Show(ctx, c.Chat, protocol.ReviewChanges{Step: step, Filter: filter})
	if err != nil {
		return "", err
	}
	open := protocol.Button("REVIEW", protocol.ReviewChanges{Where: c.Where, Step: page.Step, Filter: filter})
	c.Post(protocol.Item{Kind: protocol.CommandItem, Text: review.Text(page), Review: &page, Actions: []protocol.Action{open}})
	return review.Text(page), nil
}

func (c *call) revert(ctx context.Context, args string) (string, error) {
	args, step, err := c.cutRequest(args)
	if err != nil {
		return "", err
	}
	path, number, found := cutFlag(args, "hunk")
	hunk, _ := strconv.Atoi(number)
	if path == "" || found && hunk < 1 {
		return "", errUsage
	}
	done, err := review.Revert(ctx, c.Chat, protocol.RevertChange{Step: step, Path: path, Hunk: hunk})
	return done.Text + " /undo brings it back.", err
}

func (c *call) search(ctx context.Context, args string) (string, error) {
	text, rest, regex := cutFlag(args, "regex")
	if text = strings.TrimSpace(text + " " + rest); text == "" {
		return "", errUsage
	}
	found, err := finder.Find(ctx, c.all.Library, c.Chat, protocol.Search{Text: text, Regex: regex})
	if err != nil {
		return "", err
	}
	c.Post(protocol.Item{Kind: protocol.CommandItem, Text: finder.Text(found), Found: &found})
	return finder.Text(found), nil
}

func (c *call) edit(ctx context.Context, args string) (string, error) {
	ref, text := firstWord(args)
	if ref == "" {
		return c.listTyped()
	}
	m, err := c.findTyped(ref)
	if err != nil {
		return "", err
	}
	flag, rest := firstWord(text)
	keepFiles := flag != "keep-files" && is(strings.TrimLeft(flag, "-—–"), "keep-files")
	if keepFiles {
		text = rest
	}
	if text == "" {
		line := c.Text + " " + m.Text()
		c.Post(protocol.Item{Kind: protocol.CommandItem, Text: "To run from there, change this and send it:\n" + line, Draft: line})
		return line, nil
	}
	return "", c.runFrom(ctx, m, text, !keepFiles)
}

func (c *call) listTyped() (string, error) {
	all, err := c.typedMessages()
	if err != nil {
		return "", err
	}
	var rows []string
	for i := max(len(all)-listedMessages, 0); i < len(all); i++ {
		rows = append(rows, fmt.Sprintf("%d. %s", i+1, phrase.Excerpt(strings.Join(strings.Fields(all[i].Text()), " "))))
	}
	answer := "There is no message to edit."
	if len(rows) > 0 {
		answer = strings.Join(rows, "\n") + "\n/edit N puts one in the prompt."
	}
	return c.Report(answer, nil).Text, nil
}

// runFrom ends in a chat.Handover if all goes well. It does not wait for the turn, as no queue would hold its text meanwhile.
func (c *call) runFrom(ctx context.Context, m typed, text string, files bool) error {
	if slices.ContainsFunc(c.all.OpenChats(c.Workspace), (*chat.Chat).Working) {
		return errors.New("a request is running in this workspace, so nothing was changed. Stop it or wait for its end, and send this again")
	}
	next := &chat.Handover{Line: text}
	for _, part := range m.Parts {
		if part.Image != nil {
			next.Pictures = append(next.Pictures, part.Image.Data)
		}
	}
	err := c.Exclusively(ctx, func(ctx context.Context) error {
		c.Folders.Sync(ctx, c.Workspace)
		made, report, err := review.Branch(ctx, c.Chat, m.index, phrase.Excerpt(strings.Join(strings.Fields(text), " ")), files)
		if err != nil {
			return err
		}
		next.To = c.all.Subscribe(ctx, c.Client, made)
		next.To.Notify("This is a new chat; “" + c.Log.Title() + "” keeps the earlier replies. " + report)
		return next.To.SetPlanning(ctx, c.Planning())
	})
	if err != nil {
		return err
	}
	return next
}
