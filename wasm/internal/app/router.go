package app

import (
	"context"
	"fmt"
	"reflect"

	"buttercup/wasm/internal/app/broadcast"
	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/app/workspaces"
	"buttercup/wasm/internal/protocol"
)

// route answers one command.
type route struct {
	command reflect.Type
	handle  func(ctx context.Context, client *broadcast.Client, cmd protocol.Command) (any, error)
}

// routes are by the command's name.
type routes map[string]route

func (r routes) find(name string) (route, error) {
	found, ok := r[name]
	if !ok {
		return found, fmt.Errorf("there is no command %q", name)
	}
	return found, nil
}

// router collects routes. The compiler holds each handler to the answer that its command declares.
type router struct {
	routes
	all *workspaces.Set
}

// call is a command's client, and the chat that it names.
type call struct {
	*chat.Chat
	client *broadcast.Client
}

// raw routes a command that opens no chat.
func raw[C protocol.Query[T], T any](r router, handle func(context.Context, *broadcast.Client, C) (T, error)) {
	var example C
	r.routes[example.Command()] = route{reflect.TypeOf(example), func(ctx context.Context, client *broadcast.Client, cmd protocol.Command) (any, error) {
		return handle(ctx, client, cmd.(C))
	}}
}

// withClient routes a command that acts on a chat, and may turn its client.
func withClient[C protocol.Query[T], T any](r router, handle func(context.Context, call, C) (T, error)) {
	var example C
	r.inChat(example, func(ctx context.Context, c call, cmd protocol.Command) (any, error) { return handle(ctx, c, cmd.(C)) })
}

// query routes a command that acts on a chat.
func query[C protocol.Query[T], T any](r router, handle func(context.Context, *chat.Chat, C) (T, error)) {
	var example C
	r.inChat(example, func(ctx context.Context, c call, cmd protocol.Command) (any, error) {
		return handle(ctx, c.Chat, cmd.(C))
	})
}

// action is query for a command that has nothing to answer.
func action[C protocol.Query[protocol.Nothing]](r router, handle func(context.Context, *chat.Chat, C) error) {
	var example C
	r.inChat(example, func(ctx context.Context, c call, cmd protocol.Command) (any, error) {
		return nil, handle(ctx, c.Chat, cmd.(C))
	})
}

func (r router) inChat(example protocol.Command, handle func(context.Context, call, protocol.Command) (any, error)) {
	r.routes[example.Command()] = route{reflect.TypeOf(example), func(ctx context.Context, client *broadcast.Client, cmd protocol.Command) (any, error) {
		log, err := r.all.Find(client, cmd.Target())
		if err != nil {
			return nil, err
		}
		return handle(ctx, call{r.all.Chat(ctx, log), client}, cmd)
	}}
}
