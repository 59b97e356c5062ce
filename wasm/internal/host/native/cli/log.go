//go:build !js

package cli

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/host/native"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/pause"
)

// followTime is how often a file that is followed is looked at.
const followTime = 200 * time.Millisecond

type logFlags struct {
	requests int
	since    string
	chat     string
	watch    bool
}

func (p *program) logCommand() *cobra.Command {
	var f logFlags
	var cmd *cobra.Command
	cmd = p.onSession("log [ID]", "Show a session's last requests", func(ctx context.Context, s native.Session) error {
		if f.requests < 0 {
			return fmt.Errorf("-n is a number from 0, not %d", f.requests)
		}
		if f.since != "" && !cmd.Flags().Changed("number") {
			f.requests = -1
		}
		if err := repair(ctx, s); err != nil {
			return err
		}
		return showLog(ctx, s, f)
	})
	cmd.Flags().IntVarP(&f.requests, "number", "n", 5, "show the last `N` requests")
	cmd.Flags().StringVar(&f.since, "since", "", "show all from a time on: `ISO|EPOCH|now`")
	cmd.Flags().StringVar(&f.chat, "chat", "", "show the chat `REF` (a title, an id or a position), not the current one")
	cmd.Flags().BoolVar(&f.watch, "watch", false, "go on showing what is added, until Ctrl+C")
	return cmd
}

func parseSince(text string) (since time.Time, err error) {
	if strings.EqualFold(text, "now") {
		return time.Now(), nil
	}
	if text != "" {
		since, err = task.ParseTime(text)
	}
	if err != nil {
		err = fmt.Errorf("--since: %w", err)
	}
	return since, err
}

func showLog(ctx context.Context, s native.Session, f logFlags) error {
	since, err := parseSince(f.since)
	if err != nil {
		return err
	}
	changed := s.Active()
	chat, count, err := readChat(s, f.chat)
	if err != nil {
		return err
	}
	if count > 1 {
		say(os.Stderr, "The chat “%s”, one of %d; --chat REF shows another.", chat.Title, count)
	}
	showMessages(lastRequests(chat.Messages, f.requests), since)
	if status := s.Status(); status.Error != "" && !s.Busy() && chat.Current {
		say(os.Stderr, "The last line failed: %s", status.Error)
	}
	if f.chat != "" {
		f.chat = chat.ID // its title and its position may change
	}
	for f.watch && pause.For(ctx, followTime) == nil {
		if s.Active().Equal(changed) && time.Since(changed) > 2*time.Second { // two writes can have one time
			continue
		}
		before := chat
		changed = s.Active()
		if chat, _, err = readChat(s, f.chat); err != nil {
			return err
		}
		if before.ID != "" && before.ID != chat.ID {
			say(os.Stdout, "(now in the chat “%s”)", chat.Title)
			showMessages(lastRequests(chat.Messages, f.requests), since)
		} else {
			showAdded(before.Messages, chat.Messages, since)
		}
	}
	return nil
}

// readChat reads the chat that ref names, or else the current one, and counts the session's chats.
func readChat(s native.Session, ref string) (native.Chat, int, error) {
	chats, err := s.Chats()
	if err != nil {
		return native.Chat{}, 0, err
	}
	i, err := s.FindChat(chats, ref)
	return chats[i], len(chats), err
}

func showAdded(before, after []llm.Message, since time.Time) {
	same := 0
	for same < min(len(before), len(after)) && reflect.DeepEqual(before[same], after[same]) {
		same++
	}
	if same < len(before) {
		say(os.Stdout, "(the last %d of these messages were taken back)", len(before)-same)
	}
	showMessages(after[same:], since)
}

// lastRequests gives all the messages if n is negative.
func lastRequests(messages []llm.Message, n int) []llm.Message {
	from := len(messages)
	for from > 0 && n != 0 {
		if from--; messages[from].OpensRequest() {
			n--
		}
	}
	return messages[from:]
}

func showMessages(messages []llm.Message, since time.Time) {
	for _, m := range messages {
		if !since.IsZero() && m.Time < since.UnixMilli() {
			continue
		}
		if who, text := describeMessage(m); strings.TrimSpace(text) != "" {
			say(os.Stdout, "%-19s  %-5s  %s", whenMilli(m.Time), who, strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+strings.Repeat(" ", 28)))
		}
	}
}

func describeMessage(m llm.Message) (who, text string) {
	switch {
	case m.Role == llm.Assistant:
		return "agent", m.Text()
	case m.Role == llm.Tool:
		for _, p := range m.Parts {
			if r := p.Result; r != nil && r.IsError {
				text += toolLine(false, r.Name, r.Display.Title, r.Text) + "\n"
			} else if r != nil {
				text += toolLine(true, r.Name, r.Display.Title, r.Display.Summary) + "\n"
			}
		}
		return "tool", text
	case m.Task != "":
		return "task", m.Task
	case m.Kind == llm.Note || m.Kind == llm.Summary:
		return "note", excerpt(m.Text())
	}
	return "you", m.Text()
}
