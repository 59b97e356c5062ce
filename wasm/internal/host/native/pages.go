//go:build !js

package native

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/host/native/guest"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/platform/pause"
	"buttercup/wasm/internal/protocol"
)

// This file holds what a turn does for the pages of a server, which may run in another process.

// The locks by which processes tell each other of pages. Any number may share each but idleLock.
const (
	// pagesLock, in _server/, is held for each page that is connected.
	pagesLock = "pages.lock"
	// shownLock is held for each page that has the session on screen.
	shownLock = "shown.lock"
	// idleLock is held beside runLock while a turn that was taken for a page does no work. wantedLock ends such a turn.
	idleLock   = "idle.lock"
	wantedLock = "wanted.lock"
	tokenFile  = "token"
)

const (
	// idleTime is how long a page's turn outlasts its last command, if nobody else wants it, so that typing need not open the session anew.
	idleTime = 5 * time.Second
	// handOverTime is how long such a turn may take to end.
	handOverTime = 5 * time.Second
	// reloadTime is how long a question waits for a page that has gone.
	reloadTime = 5 * time.Second
)

// pages is what a turn keeps for them.
type pages struct {
	guests *guest.Set
	idle   *flock.Flock
	// lastLine is how a guest's line has ended, until status.json has it.
	lastLine atomic.Pointer[protocol.Done]
	// questions holds the ids of those that wait for a page.
	questions sync.Map
}

// share takes a lock that others may hold too.
func share(name string) (release func(), err error) {
	lock := flock.New(name)
	return func() { _ = lock.Unlock() }, lock.RLock() // closing the file frees it in any case
}

// shared reports whether any process shares a lock.
func shared(name string) bool {
	lock := flock.New(name, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryLock()
	_ = lock.Unlock() // as in share
	return err == nil && !free
}

// Token is the secret that a page needs to reach the sessions. It is kept, so that an open page outlasts a restart of the server.
func (h Home) Token() (_ string, err error) {
	unlock, err := lockFile(h.path("_server", tokenFile+".lock"))
	if err != nil {
		return "", err
	}
	defer unlock(&err)
	name, fresh := h.path("_server", tokenFile), rand.Text()
	data, err := os.ReadFile(name)
	token := strings.TrimSpace(string(data))
	if err = unlessMissing(err); err == nil && len(token) < len(fresh) {
		token, err = fresh, ReplaceFile(name, []byte(fresh+"\n"))
	}
	return token, err
}

// NotePage has every turn open its socket, until release is called.
func (h Home) NotePage() (release func(), err error) { return share(h.path("_server", pagesLock)) }

// NoteShown has a question that no terminal can ask wait for the page, until release is called.
func (s Session) NoteShown() (release func(), err error) { return share(s.path(shownLock)) }

// Records is the folder that holds all of the session but its workspace.
func (s Session) Records() string { return s.path() }

// Stamp changes with each turn.
func (s Session) Stamp() string {
	info, err := os.Stat(s.path(statusFile))
	if err != nil {
		return "none"
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}

// takeFromIdlePage takes a turn that a page holds and does not use.
func (s Session) takeFromIdlePage(lock *flock.Flock) (got bool, err error) {
	if !held(s.path(idleLock)) {
		return false, nil
	}
	release, err := share(s.path(wantedLock))
	defer release()
	for began := time.Now(); !got && err == nil && time.Since(began) < handOverTime; got, err = lock.TryLock() {
		if !held(s.path(idleLock)) { // it has begun to work, or has just ended
			return lock.TryLock()
		}
		time.Sleep(pollTime / 5)
	}
	return got, err
}

// ForPage is the client of a turn that a server takes for a page. As for cards, the session's own model goes before the server's.
func (s Session) ForPage(client Client, server Choice) (Client, error) {
	choice, err := s.remembered(server)
	choice.Network = server.Network
	client.Choice, client.Chooses = choice, true
	return client, err
}

// Guests is the pages in this turn.
func (r *Running) Guests() *guest.Set { return r.pages.guests }

// admitGuests opens the session's socket once a page is connected to any server of this home.
func (r *Running) admitGuests(ctx context.Context) *guest.Set {
	s := r.session
	r.app.Workspaces.Clients.CountItemsFrom(time.Now().UnixMicro()) // a page may still show the notices of the last turn
	r.pages.guests = guest.NewSet(r.app, guest.Options{Session: s.ID, Folder: s.path(), Choose: r.choose, Ended: r.noteGuestsLine})
	go func() {
		for !shared(s.home.path("_server", pagesLock)) {
			if pause.For(ctx, pollTime) != nil {
				return
			}
		}
		if err := r.pages.guests.Listen(); err != nil {
			r.notify(ctx, "socket", "The page cannot follow this session while it works: "+err.Error())
		}
	}()
	return r.pages.guests
}

func (r *Running) notify(ctx context.Context, id, text string) {
	r.emit(ctx, protocol.Envelope{Event: protocol.Item{ID: id, Kind: protocol.NoticeItem, Text: text}})
}

// choose makes a chat the current one, whose events are logged.
func (r *Running) choose(ctx context.Context, c *chat.Chat) error {
	_, err := protocol.Do(ctx, r.core, protocol.Subscribe{Where: c.Where})
	return err
}

func (r *Running) noteGuestsLine(c *chat.Chat, done protocol.Done) {
	if done.Fault == string(llm.BadKey) {
		c.Notify("A terminal's session has the keys that its server was started with, and not those of KEYS." + r.session.home.keyHint(r.client.Choice))
	}
	r.pages.lastLine.Store(&done)
}

// ServeGuests is the work of a turn that was taken for a page. It lasts while its guests work or keep a preview
// open, and a little longer; but whenever they do no work, it ends for whoever else wants the session.
func (r *Running) ServeGuests(ctx context.Context) error {
	s, idle := r.session, false
	for ended := false; !ended; {
		if pause.For(ctx, pollTime/2) != nil {
			r.pages.guests.Stop()
		}
		while := idleTime
		if shared(s.path(wantedLock)) || len(s.Waiting()) > 0 {
			while = 0
		}
		ended = r.pages.guests.CloseIfIdle(while)
		done := r.pages.lastLine.Swap(nil)
		if done != nil {
			if r.status.Error = ""; !done.OK {
				r.status.Error = done.Text
			}
		}
		if working := r.pages.guests.Working(); working == idle || done != nil {
			idle = !working
			if err := r.noteIdle(idle); err != nil {
				r.pages.guests.Stop()
				return err
			}
		}
	}
	return nil
}

// noteIdle tells other processes whether the turn is in use. The status comes first, or it would seem to be a killed one's.
func (r *Running) noteIdle(idle bool) error {
	if !idle {
		r.status.State = protocol.SessionWorking
		return errors.Join(r.pages.idle.Unlock(), writeJSON(r.session.path(statusFile), r.status))
	}
	if err := r.noteStatus(); err != nil {
		return err
	}
	return r.pages.idle.Lock()
}

// pageAnswers reports whether a question that no terminal can ask should wait for a page.
// One of the page's own waits even for a page that is closed, for as long as that holds up nobody.
func (r *Running) pageAnswers() bool {
	s := r.session
	if r.client.Page != nil {
		return shared(s.home.path("_server", pagesLock)) || len(s.Waiting()) == 0
	}
	return shared(s.path(shownLock))
}

// leftToPage reports whether an event is a question that waits for a page, and so is not the client's to decline.
func (r *Running) leftToPage(ctx context.Context, e protocol.Event) bool {
	if answered, ok := e.(protocol.Answered); ok {
		r.pages.questions.Delete(answered.ID)
	}
	q, ok := e.(protocol.Question)
	if !ok || r.client.Ask != nil || !r.pageAnswers() {
		return false
	}
	r.pages.questions.Store(q.ID, true)
	go r.awaitPage(ctx, q)
	return true
}

// awaitPage declines a question once no page is there to answer it. Only then is the client told of it.
func (r *Running) awaitPage(ctx context.Context, q protocol.Question) {
	open := func() bool { _, open := r.pages.questions.Load(q.ID); return open }
	r.notify(ctx, "page-"+q.ID, "Waiting for an answer in the page: "+q.Title)
	for seen := time.Now(); time.Since(seen) < reloadTime; {
		if pause.For(ctx, watchTime) != nil || !open() {
			return
		}
		if r.pageAnswers() {
			seen = time.Now()
		}
	}
	r.emitting.Lock()
	if r.events != nil && r.client.Emit != nil {
		r.client.Emit(q)
	}
	r.emitting.Unlock()
	answer(ctx, r.core, q, nil)
}
