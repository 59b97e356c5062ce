//go:build !js

package cli

import (
	"context"
	"errors"
	"os"
	"strings"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/host/native"
	"buttercup/wasm/internal/protocol"
)

// atOnce answers the slash commands that would be of no use if they waited for a busy session's turn.
func (p *program) atOnce(ctx context.Context, s native.Session, line string) (answered bool, err error) {
	switch words := strings.Fields(strings.ToLower(line)); {
	case words[0] == "/help":
		return true, p.help(ctx, line)
	case words[0] == "/queue":
		return true, queue(s, strings.Join(words[1:], " "))
	case words[0] == "/stop" && len(words) > 1:
		return true, errors.New("usage: /stop")
	case words[0] == "/stop":
		return true, stop(ctx, s)
	}
	return false, nil
}

// help is the same for every session, so it opens none.
func (p *program) help(ctx context.Context, line string) error {
	_, core, err := p.scratch(ctx)
	if err != nil {
		return err
	}
	done, err := protocol.Do(ctx, core, protocol.Send{Line: line, Once: true})
	if err != nil {
		return err
	}
	if !done.OK {
		return errors.New(done.Text)
	}
	say(os.Stdout, "%s", done.Text)
	return nil
}

func queue(s native.Session, args string) error {
	if args != "" && args != "clear" {
		return errors.New("usage: /queue [clear]")
	}
	if args == "clear" {
		say(os.Stdout, "Took %s off the queue.", trace.Count(len(s.DropLetters()), "line"))
	}
	lines := s.Queue()
	if len(lines) > 0 {
		say(os.Stdout, "%s waiting:", trace.Count(len(lines), "line"))
	} else if args == "" {
		say(os.Stdout, "The queue is empty.")
	}
	for _, line := range lines {
		say(os.Stdout, "  %s", brief(line))
	}
	return nil
}

// stop ends what a session is doing, and puts its cards to sleep.
func stop(ctx context.Context, s native.Session) error {
	turn, dropped, err := s.Interrupt(ctx)
	if err != nil {
		return err
	}
	for _, line := range dropped {
		say(os.Stderr, "Took off the queue: %s", line)
	}
	return turn.Run(ctx, native.Client{Emit: tellRepair}, func(ctx context.Context, r *native.Running) error {
		_, err := r.Say(ctx, "/stop")
		if err == nil {
			say(os.Stdout, "%s is asleep: none of its tasks runs until buttercup start.", s.ID)
		}
		return err
	})
}
