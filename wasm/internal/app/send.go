package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/protocol"
)

const maxPictures = 6

// Input is what the user sends from the prompt.
type Input struct {
	Line string `json:"line"`
	// Steer sends the line into the running request at its next step, if there is one.
	Steer    bool     `json:"steer"`
	Pictures [][]byte `json:"-"`
}

// Send takes a line as typed and returns when it is done.
func (a *App) Send(ctx context.Context, in Input) protocol.Done {
	l := &line{Line: protocol.Line{Text: strings.TrimSpace(in.Line), Steer: in.Steer}}
	if l.Text == "" && len(in.Pictures) == 0 {
		return protocol.Done{Text: "There is nothing to send."}
	}
	a.queue.mu.Lock()
	a.remember(l.Text)
	a.queue.mu.Unlock()

	var err error
	if l.pictures, err = a.active().fitPictures(ctx, in.Pictures); err != nil {
		return a.finish("", err)
	}
	if isCommand(l.Text) {
		if c, _, err := findCommand(l.Text); err != nil || c.atOnce {
			return a.finish(a.active().command(ctx, l.Text))
		}
	}
	return a.enqueue(ctx, l)
}

func (s *session) fitPictures(ctx context.Context, files [][]byte) ([]llm.Image, error) {
	if len(files) > maxPictures {
		return nil, fmt.Errorf("a message takes at most %d pictures, not %d; nothing was sent", maxPictures, len(files))
	}
	var images []llm.Image
	for i, data := range files {
		fitted, err := s.fitPicture(ctx, data)
		if err != nil {
			return nil, fmt.Errorf("picture %d: %w; nothing was sent", i+1, err)
		}
		images = append(images, fitted.Image)
	}
	return images, nil
}

// fitPicture implements picture.Fitter.
func (s *session) fitPicture(ctx context.Context, data []byte) (picture.Fitted, error) {
	return s.toolchain().FitPicture(ctx, data)
}

// perform runs a line whose turn has come.
func (a *App) perform(ctx context.Context, l *line) protocol.Done {
	if isCommand(l.Text) && l.session.beating.Load() {
		if c, _, _ := findCommand(l.Text); c.aside {
			return a.finish(l.session.command(ctx, l.Text))
		}
	}
	text, err := l.session.exclusively(ctx, func(ctx context.Context) (string, error) {
		if isCommand(l.Text) {
			return l.session.command(ctx, l.Text)
		}
		return l.session.run(ctx, l.message())
	})
	a.saveHistory(ctx)
	return a.finish(text, err)
}

// finish tells the user how a line ended, and what they can do about it.
func (a *App) finish(text string, err error) protocol.Done {
	s, done := a.active(), protocol.Done{OK: err == nil, Text: text}
	switch {
	case err == nil:
	case errors.Is(err, errStopped):
		done.Text = "Stopped."
		s.notify(done.Text)
	case errors.Is(err, agent.ErrMaxSteps):
		done.Text = fmt.Sprintf("Paused at the limit of %s (max steps). Continue?", count(s.maxSteps(), "step"))
		s.notify(done.Text, goOn())
	case errors.Is(err, agent.ErrStuck):
		done.Text = "Stopped, because " + err.Error() + ". Give it a hint, or try another model."
		s.notify(done.Text)
	case llm.FaultOf(err) != "" || errors.Is(err, agent.ErrEmpty):
		done.Text = sentence(err)
		s.fail(err, goOn())
	default:
		done.Text = sentence(err)
		s.fail(err)
	}
	a.host.Emit(done)
	return done
}

// excerpt is the start of a text, on one line.
func excerpt(text string) string {
	const most = 40
	characters := []rune(strings.Join(strings.Fields(text[:min(len(text), 8*most)]), " "))
	if len(characters) > most {
		return string(characters[:most]) + "…"
	}
	return string(characters)
}
