package chat

import (
	"cmp"
	"slices"

	"buttercup/wasm/internal/app/broadcast"
	"buttercup/wasm/internal/app/transcript"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/toolbox"
)

// keptUnseen bounds the notices that wait for a client.
const keptUnseen = 50

// Publish sends an event to the clients that subscribe to this chat.
func (c *Chat) Publish(e protocol.Event) { c.topic.Publish(e) }

// Post shows an item that is no part of the conversation. If no client is there, it waits for the next.
func (c *Chat) Post(item protocol.Item) {
	item.ID = cmp.Or(item.ID, c.Clients.NewItemID())
	after := c.Log.Len()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.topic.Publish(item) {
		c.unseen = append(c.unseen[max(len(c.unseen)+1-keptUnseen, 0):], transcript.Placed{Item: item, After: after})
	}
}

// Notify tells the user something that the model need not know.
func (c *Chat) Notify(text string, actions ...protocol.Action) {
	c.Post(protocol.Item{Kind: protocol.NoticeItem, Text: text, Actions: actions})
}

// Fail shows an error.
func (c *Chat) Fail(err error, actions ...protocol.Action) {
	c.Post(protocol.Item{Kind: protocol.ErrorItem, Text: phrase.Sentence(err), Actions: actions})
}

// Report puts the outcome of a control in the transcript, where a slash command's would be.
func (c *Chat) Report(answer string, err error, actions ...protocol.Action) protocol.Done {
	if err != nil {
		c.Fail(err)
		return protocol.Done{Text: phrase.Sentence(err)}
	}
	c.Post(protocol.Item{Kind: protocol.CommandItem, Text: answer, Actions: actions})
	return protocol.Done{OK: true, Text: answer}
}

// Follow has a client sent the chat's events from now on, without its state.
func (c *Chat) Follow(client *broadcast.Client) {
	send := c.topic.Join(client)
	for _, notice := range c.takeUnseen() {
		send(notice.Item)
	}
}

// Show sends a client the chat's state, and its events from then on.
func (c *Chat) Show(client *broadcast.Client) {
	var send protocol.Sink
	c.drawConversation(func() protocol.Sink {
		send = c.topic.Join(client)
		return send
	})
	c.locked(func() { send(c.queue.event()) })
	send(protocol.Draft{Text: c.draft()})
	c.ShowTools()
	c.showLamp()
}

// Redraw draws the conversation afresh, after it was cleared or rewound.
func (c *Chat) Redraw() {
	c.locked(func() { c.unseen, c.continued = nil, false })
	c.drawConversation(func() protocol.Sink { return c.Publish })
}

func (c *Chat) drawConversation(begin func() protocol.Sink) {
	var err error
	var send protocol.Sink
	var late []transcript.Placed
	c.live.Redraw(func() {
		var page protocol.Transcript
		page, err = transcript.Page(c.Log, c.Log.Len(), transcript.PageSize, append(c.endingItems(), c.takeUnseen()...))
		send = begin()
		send(page)
		late = c.takeUnseen()
	})
	for _, notice := range late {
		send(notice.Item)
	}
	if err != nil {
		c.Fail(err)
	}
	send(protocol.Todos{Items: c.plan()})
	c.Measure()
}

func (c *Chat) takeUnseen() (notices []transcript.Placed) {
	c.locked(func() { notices, c.unseen = c.unseen, nil })
	return notices
}

// Earlier draws the messages that come before an index.
func (c *Chat) Earlier(before int) (protocol.Transcript, error) {
	return transcript.Page(c.Log, before, transcript.PageSize, c.endingItems())
}

// Latest draws the newest messages, without the notices that are only on screen.
func (c *Chat) Latest(messages int) (protocol.Transcript, error) {
	return transcript.Page(c.Log, c.Log.Len(), messages, c.endingItems())
}

// plan is the newest in the conversation. One that came from elsewhere is searched for it once.
func (c *Chat) plan() []protocol.Todo {
	index, known := c.Log.Plan()
	from, end := index, index+1
	if !known {
		from, end = 0, c.Log.Len()
	}
	for ; from >= 0 && end > from; end -= transcript.PageSize {
		start := max(end-transcript.PageSize, from)
		messages, err := c.Log.Messages(start, end)
		if err != nil {
			return []protocol.Todo{} // the transcript reports it
		}
		for i, m := range slices.Backward(messages) {
			if plan, ok := toolbox.PlanOf(m); ok {
				c.notePlan(!known, start+i)
				return plan
			}
		}
	}
	c.notePlan(!known, -1)
	return []protocol.Todo{}
}

func (c *Chat) notePlan(searched bool, index int) {
	if _, known := c.Log.Plan(); searched && !known { // or else a request has set a newer one meanwhile
		c.Log.SetPlan(index)
	}
}
