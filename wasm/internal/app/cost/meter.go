package cost

import (
	"context"
	"sync"
	"time"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/workspace"
)

// record names the Book among a library's records, and the chats' tallies among a workspace's.
const record = "cost"

// saveEvery is how long the counts of a running request may stay unsaved. Saving each would slow every quick step.
const saveEvery = 10 * time.Second

// Keeper returns the Book, after it has made and saved a change, unless that is nil.
type Keeper func(ctx context.Context, change func(*Book)) (Book, error)

// InLibrary is the Keeper of a host that has one store for all its workspaces.
func InLibrary(library *workspace.Library) Keeper {
	var mu sync.Mutex
	return func(ctx context.Context, change func(*Book)) (book Book, err error) {
		mu.Lock()
		defer mu.Unlock()
		if _, err = library.Record(record, &book); err != nil || change == nil {
			return book, err
		}
		change(&book)
		return book, library.SetRecord(ctx, record, book)
	}
}

// Meter counts the calls of one workspace. It is safe for concurrent use.
type Meter struct {
	Workspace *workspace.Workspace
	Keeper    Keeper
	// HasChat reports whether a chat is still there.
	HasChat func(id string) bool

	mu sync.Mutex
	// These are not saved yet, the oldest of them since a time.
	chats map[string]Tally
	day   Book
	since time.Time
}

func today() string { return time.Now().Format(time.DateOnly) }

// Wrap counts a model's calls, as those of a chat, in a Row that has only its first three fields set.
// If later is true, the caller will call Save.
func (m *Meter) Wrap(model llm.Model, chat string, row Row, later bool) llm.Model {
	return metered{model, m, chat, row, later}
}

type metered struct {
	llm.Model
	meter *Meter
	chat  string
	row   Row
	later bool
}

// Stream implements llm.Model.
func (m metered) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	reply, err := m.Model.Stream(ctx, req, emit)
	row := m.row
	switch row.Calls = 1; {
	case reply.Usage.Dollars > 0:
		row.Charged = reply.Usage
	case reply.Usage != llm.Usage{}:
		if row.Open = reply.Usage; row.Listed != nil && row.Listed.Below > 0 && reply.Usage.Input >= row.Listed.Below {
			row.Long = 1
		}
	case err != nil && len(reply.Parts) == 0: // it was refused, or never began
		return reply, err
	default:
		row.Uncounted = 1
	}
	if waited := m.meter.add(m.chat, row); !m.later || waited >= saveEvery {
		m.meter.Save(ctx)
	}
	return reply, err
}

func (m *Meter) add(chat string, row Row) (waited time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.chats == nil {
		m.chats, m.since = map[string]Tally{}, time.Now()
	}
	m.day.turnTo(today())
	m.chats[chat], m.day.Today = m.chats[chat].Plus(row), m.day.Today.Plus(row)
	return time.Since(m.since)
}

// Save keeps what it cannot save for the next time. The conversation's own saves tell the user of a store that fails.
func (m *Meter) Save(ctx context.Context) {
	m.mu.Lock()
	defer m.mu.Unlock()
	ctx = context.WithoutCancel(ctx)
	if m.chats != nil {
		if all, err := m.allChats(); err == nil && m.Workspace.SetRecord(ctx, record, all) == nil {
			m.chats = nil
		}
	}
	if len(m.day.Today) > 0 {
		if _, err := m.Keeper(ctx, m.addToday); err == nil {
			m.day.Today = nil
		}
	}
}

// allChats and addToday need the lock.
func (m *Meter) allChats() (map[string]Tally, error) {
	all := map[string]Tally{}
	_, err := m.Workspace.Record(record, &all)
	for id, unsaved := range m.chats {
		all[id] = all[id].Plus(unsaved...)
	}
	for id := range all {
		if !m.HasChat(id) {
			delete(all, id)
		}
	}
	return all, err
}

func (m *Meter) addToday(book *Book) {
	if book.turnTo(today()); book.Day == m.day.Day {
		book.Today = book.Today.Plus(m.day.Today...)
	}
}

// Read returns a chat's tally and the Book, with what is not saved yet.
func (m *Meter) Read(ctx context.Context, chat string) (Tally, Book, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	all, err := m.allChats()
	if err != nil {
		return nil, Book{}, err
	}
	book, err := m.Keeper(ctx, nil)
	m.addToday(&book)
	return all[chat], book, err
}

// SetPrice keeps the user's price for a model or, given nil, forgets it.
func (m *Meter) SetPrice(ctx context.Context, model string, price *llm.Price) error {
	_, err := m.Keeper(ctx, func(book *Book) {
		if book.Prices == nil {
			book.Prices = map[string]llm.Price{}
		}
		if delete(book.Prices, model); price != nil {
			book.Prices[model] = *price
		}
	})
	return err
}
