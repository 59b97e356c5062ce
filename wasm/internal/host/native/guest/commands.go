//go:build !js

package guest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/host/native/peer"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/pattern"
)

// The commands that a guest may send, besides its own: view, refresh and hold. Any other is refused, so that a page
// can neither change where the terminal's keys are sent nor remove a session.
const (
	// inAnyTurn end soon, and ask no model.
	inAnyTurn = `unsubscribe stop answer set tools.switch draft.set queue.edit complete transcript.earlier prompt.show chat.rename
		files.list files.read files.bytes files.open files.save files.delete files.move files.revert files.plan files.import files.write
		review.show review.revert search buffer.keep buffer.drop tasks.control tasks.asleep trace.own trace.plan trace.open preview.close`
	// withPage need the page, or change what the turn's own client works in.
	withPage = `preview.open preview.reload preview.point preview.clearStorage export trace.export chat.new chat.delete`
	// startingWork make their chat the current one.
	startingWork = `continue queue.resume queue.steer preview.fix undo redo`
)

// ErrBusy refuses a command that NeedsOwnTurn.
var ErrBusy = errors.New("another process is at work in this session; try again when it has finished, or press STOP")

// NeedsOwnTurn reports whether a command can run only in a turn that was taken for a page. That of a terminal
// ends with its own line, and may allow what the page's user has not.
func NeedsOwnTurn(name string, in bridge.Payload) bool {
	var control protocol.ControlTask
	_ = json.Unmarshal(in.JSON, &control) // as the app will read it, which reports a fault
	return pattern.Among(withPage, name) || pattern.Among(startingWork, name) || name == control.Command() && control.Verb == protocol.RunTask
}

// Serve is a bridge.Handler. A command goes on if ctx ends, as it would if its tab were merely slow.
func (g *Guest) Serve(_ context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
	s, uses := g.set, 1
	if name == "preview.point" {
		uses = 0 // it waits for the user, and ends with the preview
	}
	end := s.begin(uses)
	if end == nil {
		return bridge.Payload{}, peer.ErrNotBegun
	}
	defer end()
	defer g.tellTasks()

	switch name {
	case "view":
		view, err := bridge.Unpack[View](in)
		if err == nil {
			g.view(view)
		}
		return bridge.Payload{}, err
	case "refresh":
		return bridge.Payload{}, s.refresh()
	case "hold":
		line, err := ReadLine(in)
		if err != nil {
			return bridge.Payload{}, err
		}
		done, err := g.take(line, func(c *chat.Chat) (protocol.Done, error) { return c.Hold(s.life, line.Send), nil })
		if err != nil {
			return bridge.Payload{}, err
		}
		return bridge.Pack(done)
	}
	in, err := g.prepare(name, in)
	if err != nil {
		return bridge.Payload{}, err
	}
	out, err := g.client.Serve(s.life, name, in)
	out.JSON = s.Rename(out.JSON)
	return out, err
}

// prepare checks a command, and gives it the ids that the app knows.
func (g *Guest) prepare(name string, in bridge.Payload) (bridge.Payload, error) {
	s := g.set
	args, err := bridge.Unpack[map[string]json.RawMessage](in)
	if err != nil || args == nil {
		return in, fmt.Errorf("%s takes an object of arguments", name)
	}
	set := func(key string, value any) { args[key], _ = json.Marshal(value) } // strings always can be
	switch {
	case !pattern.Among(inAnyTurn, name) && !pattern.Among(withPage, name) && !pattern.Among(startingWork, name):
		return in, fmt.Errorf("a terminal's session does not take the command %.40q from a page", name)
	case name == "set":
		options, _ := bridge.Unpack[protocol.SetOptions](in)
		mode, isText := options.Settings["mode"].(string)
		if !isText || len(options.Settings) > 1 {
			return in, errors.New("a page can set only the mode of a terminal's session; the rest is in settings.json")
		}
		clear(args)
		set("settings", map[string]string{"mode": mode})
	case name == "answer":
		id, ofThisTurn := strings.CutPrefix(gjson.GetBytes(in.JSON, "id").Str, s.turn)
		if !ofThisTurn {
			id = "" // it then does nothing, as any late answer
		}
		set("id", id)
	case name == "unsubscribe":
		g.chat.Store(nil)
	case pattern.Among(startingWork, name):
		c, err := g.find(gjson.GetBytes(in.JSON, "chat").Str)
		if err == nil {
			err = s.Choose(s.life, c)
		}
		if err != nil {
			return in, err
		}
	}
	set("workspace", s.session.Workspace.ID())
	set("byId", true)
	return bridge.Pack(args, in.Blobs...)
}

func (g *Guest) find(ref string) (*chat.Chat, error) {
	s := g.set
	log, err := g.client.Find(protocol.Where{Workspace: s.session.Workspace.ID(), ByID: true, Chat: ref})
	if err != nil {
		return nil, err
	}
	return s.app.Workspaces.Chat(s.life, log), nil
}

// refresh takes in what other programs have changed in the folder. A running request does so by itself.
func (s *Set) refresh() error {
	if s.Working() {
		return nil
	}
	return s.app.Workspaces.Chat(s.life, s.session.Workspace.LastShown()).LookOutside(s.life)
}
