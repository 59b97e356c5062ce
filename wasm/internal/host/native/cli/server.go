//go:build !js

package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"os"

	"github.com/spf13/cobra"

	"buttercup/wasm/internal/host/native"
	"buttercup/wasm/internal/host/native/safetext"
	"buttercup/wasm/internal/host/native/web"
	"buttercup/wasm/internal/platform/pause"
	"buttercup/wasm/internal/protocol"
)

// logTail is how much of the server's log is shown before it is followed.
const logTail = 4 << 10

var errNoServer = errors.New("no server is running; buttercup with no arguments runs one")

// serveCommand is the program without arguments.
func (p *program) serveCommand() *cobra.Command {
	var port uint16
	cmd := &cobra.Command{
		Use:   "buttercup",
		Short: "A coding agent, in a terminal",
		Long: `ButterCup is a coding agent. With no command, it serves its page on this computer, with
the sessions in it, and runs their task cards, until Ctrl+C.

  BUTTERCUP_HOME       where sessions and agents are kept
  BUTTERCUP_PROVIDER   ollama (default), vllm, llamacpp, anthropic, google, openai, ...
  BUTTERCUP_MODEL      the model's name
  BUTTERCUP_BASE_URL   the provider's address, if not the usual one

Keys come from each vendor's usual variable, such as ANTHROPIC_API_KEY.`,
		RunE: func(cmd *cobra.Command, _ []string) error { return p.serve(cmd.Context(), port) },
	}
	cmd.Flags().Uint16Var(&port, "port", 7250, "serve the page on port `N`; 0 takes a free one")
	return cmd
}

func (p *program) serve(ctx context.Context, port uint16) error {
	if _, _, err := p.scratch(ctx); err != nil {
		return err
	}
	return p.withServer(false, func(server *native.Server) error {
		pages, err := web.Listen(web.Options{Home: p.home, Page: p.page, Choice: p.choice, Client: func(s native.Session) native.Client {
			client := server.Client(s)
			client.Access = &p.access
			return client
		}}, port)
		if err != nil {
			return err
		}
		say(os.Stdout, "ButterCup is at %s (Ctrl+C stops it)", pages.Address())
		if p.home.ServerRuns() {
			say(os.Stderr, "Another server is running the task cards; this one takes over when that ends.")
		}
		return cmp.Or(server.Run(ctx, false), pages.Close())
	})
}

// withServer makes a server that logs to its file and, unless it is in the background, to standard error.
func (p *program) withServer(background bool, run func(*native.Server) error) error {
	file, err := p.home.OpenServerLog()
	if err != nil {
		return err
	}
	logger := log.New(io.MultiWriter(file, os.Stderr), "", log.LstdFlags)
	if background {
		logger.SetOutput(file)
	}
	tell := func(id, text string) { logger.Print(safetext.Plain(id + ": " + text)) }
	server := &native.Server{Home: p.home, Choice: p.choice, Log: tell, Client: func(s native.Session) native.Client {
		return native.Client{Commands: p.slashCommands(s), Emit: func(e protocol.Event) {
			if text := logLine(e); text != "" {
				tell(s.ID, text)
			}
		}}
	}}
	return cmp.Or(run(server), file.Close())
}

// logLine words an event for the server's log, or is "". The server itself tells of failures.
func logLine(e protocol.Event) string {
	switch e := e.(type) {
	case protocol.Question:
		return declined(e)
	case protocol.Item:
		if who := map[protocol.ItemKind]string{protocol.UserItem: "you", protocol.AssistantItem: "agent", protocol.CommandItem: "answer"}[e.Kind]; who != "" && !e.Streaming {
			return who + ": " + excerpt(e.Text)
		}
	}
	return progress(e)
}

func (p *program) serverCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "server", Short: "Follow the running server's log",
		RunE: func(cmd *cobra.Command, _ []string) error { return p.followServer(cmd.Context()) },
	}
	cmd.AddCommand(&cobra.Command{
		Use: "stop", Short: "End the running server", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !p.home.ServerRuns() {
				say(os.Stderr, "No server is running.")
				return nil
			}
			return p.home.StopServer(cmd.Context())
		},
	}, &cobra.Command{
		Use: "background", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.withServer(true, func(server *native.Server) error { return server.Run(cmd.Context(), true) })
		},
	})
	return cmd
}

func (p *program) followServer(ctx context.Context) error {
	if !p.home.ServerRuns() {
		return errNoServer
	}
	file, err := os.Open(p.home.ServerLog())
	if err != nil {
		return err
	}
	past, err := io.ReadAll(file)
	if len(past) > logTail {
		_, past, _ = bytes.Cut(past[len(past)-logTail:], []byte("\n"))
	}
	say(os.Stderr, "Following %s (Ctrl+C leaves the server running)", file.Name())
	past = showLines(past)
	for running := true; running && err == nil && pause.For(ctx, followTime) == nil; {
		running = p.home.ServerRuns()
		var added []byte
		added, err = io.ReadAll(file)
		if past = showLines(append(past, added...)); !running {
			say(os.Stderr, "The server has ended.")
		}
	}
	return cmp.Or(err, file.Close())
}

// showLines prints the whole lines of a log, which an older version or a crash may have written, and returns the rest.
func showLines(log []byte) (rest []byte) {
	end := bytes.LastIndexByte(log, '\n')
	if end >= 0 {
		say(os.Stdout, "%s", log[:end])
	}
	return log[end+1:]
}

// needServer starts the background server unless one runs. With keep, it stays when its work is done.
func (p *program) needServer(ctx context.Context, keep bool) error {
	started, err := p.home.StartServer(ctx, keep, "server", "background")
	if started {
		say(os.Stderr, "Started the background server: buttercup server follows it, and buttercup server stop ends it.")
	}
	return err
}

func (p *program) hintAtServer(s native.Session) {
	if !s.Status().NextDue.IsZero() && !p.home.ServerRuns() {
		say(os.Stderr, "A task is scheduled, but no server runs: buttercup start %s starts one.", s.ID)
	}
}
