//go:build !js

package native

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/app"
	"buttercup/wasm/internal/host/native/folder"
	"buttercup/wasm/internal/host/native/mcpclient"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/provider"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/platform/pause"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

// ErrStopped is why work ends when its session is interrupted.
var ErrStopped = errors.New("stopped by buttercup stop")

// RepairNotice is the ID of the item which says that the conversation was written again from the store.
const RepairNotice = "repaired"

// Client is whoever runs a session: a command or the server. Any field may be left out.
type Client struct {
	Choice Choice
	// Chooses marks a user's line. Choice is then filled in by Session.Choose, and remembered once the model answers.
	Chooses bool
	// Access is nil for work that no user has asked for just now, which gets no bash.
	Access *Access
	// Emit is given one event at a time.
	Emit protocol.Sink
	// Watch is Emit for a client that needs to know which chat an event is about.
	Watch func(protocol.Envelope)
	// Ask returns one of a question's choices, and perhaps a reason.
	Ask      func(protocol.Question) protocol.Answer
	Commands map[string]func(ctx context.Context, args string) (string, error)
	// Page shows the previews of a turn that a server has taken for its pages.
	Page bridge.Page
	// Editor may hold unsaved changes to the files.
	Editor Editor
}

// Running is a session with its app open.
type Running struct {
	app     *app.App
	core    protocol.Core
	session Session
	client  Client
	status  Status
	pages   pages

	emitting sync.Mutex
	events   *os.File // nil once the session is closed
	answered bool
	// unsaved is why the model that answered could not be remembered.
	unsaved error
}

// Run opens the session, does some work in it, closes it and ends the turn. Interrupt ends the work's context.
func (t *Turn) Run(ctx context.Context, client Client, work func(context.Context, *Running) error) (err error) {
	idle := flock.New(t.path(idleLock))
	defer func() { err = cmp.Or(err, t.lock.Unlock(), idle.Unlock()) }()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for pause.For(ctx, pollTime) == nil {
			if held(t.path(stopLock)) {
				cancel(ErrStopped)
			}
		}
	}()

	r := &Running{session: t.Session, client: client, status: t.Status(), pages: pages{idle: idle}}
	if r.events, err = openEvents(t.path(eventsFile)); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, r.closeEvents(), r.unsaved) }()
	notices := 0
	f, err := t.openFolder(func(text string) {
		notices++
		r.emit(ctx, protocol.Envelope{Event: protocol.Item{ID: fmt.Sprint("skipped", notices), Kind: protocol.NoticeItem, Text: text}})
	})
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, f.Close()) }()
	disk, err := openBackend(t.path(storeFile), t.home.path("cache"))
	if err != nil {
		return t.unreadable(err)
	}
	defer func() { err = cmp.Or(err, disk.db.Close()) }()

	defer r.leaveServers()
	if err := r.open(ctx, disk, f); err != nil {
		return err
	}
	guests := r.admitGuests(ctx)
	defer func() { guests.End(t.Stamp()) }()
	err = work(ctx, r)
	guests.Close()
	return cmp.Or(err, r.noteStatus(), writeJSON(t.path(knownFile), f.AllKnown()))
}

// Refresh brings Status up to date with the folder, unless the session is busy, and so will be when its turn ends.
func (s Session) Refresh(ctx context.Context, emit protocol.Sink) error {
	turn, err := s.TryTurn()
	if turn == nil {
		return err
	}
	return turn.Run(ctx, Client{Emit: emit}, func(context.Context, *Running) error { return nil })
}

func (s Session) unreadable(err error) error {
	if errors.Is(err, store.ErrNewer) || errors.Is(err, os.ErrPermission) {
		return err
	}
	if errors.Is(err, store.ErrBadRoot) { // its advice is for a browser
		err = store.ErrDamaged
	}
	return fmt.Errorf("%s cannot be read (%w). Delete it: the files and the chats stay, and undo starts afresh", s.path(storeFile), err)
}

func (r *Running) open(ctx context.Context, disk *backend, f *folder.Folder) error {
	s := r.session
	saved, err := store.Open(ctx, disk)
	if err != nil {
		return s.unreadable(err)
	}
	vfs.Attach(saved, f)
	host := s.home.host(saved)
	host.Name, host.Visitor, host.MCP = s.ID, r.client.Page, mcpclient.Dialer{Folder: s.Folder()}
	warning := r.client.Access.grant(&host, s, r.client.Choice)
	given := r.client.Choice
	host.KeepModel = func(e provider.Endpoint) error { return r.keepModel(given, e) }
	edits := r.lendEditor(ctx, &host)
	if r.app, err = app.Open(ctx, host); err != nil {
		return s.unreadable(err)
	}
	r.app.Commands.Host, r.core = r.client.Commands, r.app.Follow(func(e protocol.Envelope) { r.emit(ctx, e) })
	if r.client.Chooses {
		if r.client.Choice, err = s.Choose(r.client.Access.standing(s, given)); err != nil {
			return err
		}
	}
	if err := s.home.configure(r.app, r.client.Choice, r.client.Ask != nil || r.client.Page != nil, given); err != nil {
		return err
	}
	r.status.Stamp = s.cardsStamp() // before the cards are read, so that no later change goes unseen
	m := &mirror{Folder: f, session: s, ws: r.workspace(), editing: edits, tell: func(text string) {
		r.emit(ctx, protocol.Envelope{Event: protocol.Item{ID: RepairNotice, Kind: protocol.NoticeItem, Text: text}})
	}}
	if err := m.reconcile(ctx, saved); err != nil {
		return err
	}
	if _, err := protocol.Do(ctx, r.core, protocol.Start{}); err != nil {
		return err
	}
	if err := r.lookOutside(ctx); err != nil {
		return err
	}
	if warning != "" {
		r.emit(ctx, protocol.Envelope{Event: protocol.Item{ID: "access", Kind: protocol.NoticeItem, Text: warning}})
	}
	edits.begin(m.ws.Tree())
	r.status.State = protocol.SessionWorking
	return writeJSON(s.path(statusFile), r.status)
}

// ArmAll lets every card run.
func (r *Running) ArmAll(ctx context.Context) error {
	r.updateStatus()
	for _, card := range r.status.Cards {
		if _, err := protocol.Do(ctx, r.core, protocol.ControlTask{Name: card.Name, Verb: protocol.ArmTask}); err != nil {
			return err
		}
	}
	return nil
}

func (r *Running) emit(ctx context.Context, envelope protocol.Envelope) {
	e := envelope.Event
	r.emitting.Lock()
	defer r.emitting.Unlock()
	if r.events == nil {
		return
	}
	logEvent(r.events, envelope)
	if status, ok := e.(protocol.Status); ok && r.client.Chooses && !r.answered && (status.Phase == protocol.Streaming || status.Output > 0) {
		r.answered, r.unsaved = true, r.session.answeredBy(r.client.Choice)
	}
	if r.client.Watch != nil {
		r.client.Watch(envelope)
	}
	if r.leftToPage(ctx, e) {
		return
	}
	if r.client.Emit != nil {
		r.client.Emit(e)
	}
	if q, ok := e.(protocol.Question); ok {
		go answer(ctx, r.core, q, r.client.Ask)
	}
}

func (r *Running) closeEvents() error {
	r.emitting.Lock()
	defer r.emitting.Unlock()
	events := r.events
	r.events = nil
	return events.Close()
}

// Core takes the protocol's commands, for as long as the work lasts.
func (r *Running) Core() protocol.Core { return r.core }

// Say sends a line as the prompt of the tab would. Ending ctx is STOP, and its cause is then the error.
func (r *Running) Say(ctx context.Context, line string, pictures ...[]byte) (string, error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	finished := make(chan protocol.Done, 1)
	go func() {
		done, err := protocol.Do(ctx, r.core, protocol.Send{Line: line, Once: true, Blobs: protocol.Blobs{Data: pictures}})
		if err != nil {
			done.Text = err.Error()
		}
		finished <- done
	}()
	for stop := ctx.Done(); ; {
		select {
		case done := <-finished:
			return done.Text, r.noteEnd(r.failure(ctx, done))
		case <-stop:
			stop = nil
		case <-time.After(pollTime):
		}
		if stop == nil { // again and again, as the line may not have begun the first time
			_, _ = r.core.Handle(ctx, protocol.Stop{}) // it fails only where the line does too
		}
	}
}

func (r *Running) failure(ctx context.Context, done protocol.Done) error {
	switch {
	case done.OK:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case done.Fault == string(llm.BadKey):
		done.Text += r.session.home.keyHint(r.client.Choice)
	case done.Fault == string(llm.Rejected) && strings.Contains(strings.ToLower(done.Text), "pick one"):
		done.Text += modelsHint(r.app)
	}
	return errors.New(done.Text)
}

// noteEnd keeps how a line ended for status.json.
func (r *Running) noteEnd(err error) error {
	if r.status.Error = ""; err != nil {
		r.status.Error = err.Error()
	}
	return err
}

func (r *Running) noteStatus() error {
	r.updateStatus()
	return writeJSON(r.session.path(statusFile), r.status)
}

// cardsStamp changes with any file that the schedule depends on, so that the server need not open a session to watch it.
func (s Session) cardsStamp() string {
	cards := filepath.Join(s.AgentFolder(), task.Folder)
	names := []string{s.home.path(settingsFile), s.consent().file, filepath.Join(s.AgentFolder(), profile.Folder, "config.yaml")}
	entries, _ := os.ReadDir(cards) // a folder that is not there has no cards
	for _, entry := range entries {
		names = append(names, filepath.Join(cards, entry.Name()))
	}
	sum := sha256.New()
	for _, name := range names {
		if info, err := os.Lstat(name); err == nil {
			_, _ = fmt.Fprintln(sum, info.Name(), stampOf(info)) // a hash takes any bytes
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}
