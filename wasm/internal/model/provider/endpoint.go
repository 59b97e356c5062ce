package provider

import (
	"cmp"
	"context"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/wire"
	"buttercup/wasm/internal/platform/fetch"
)

// Endpoint is what a user has set for one provider, as typed.
type Endpoint struct {
	Provider string
	BaseURL  string // "" means the row's
	Key      string
	Model    string
	// Window is the user's choice of context window in tokens, or 0.
	Window int
	// WorkspaceID is the Anthropic workspace to act in, for a key that is not tied to one. No other provider is sent it.
	WorkspaceID string
}

// Env is where the requests come from. All but the first three serves only to explain a failure.
type Env struct {
	Fetch fetch.Client
	// SignedIn sends the requests of a SignIn row. It is nil in a page.
	SignedIn fetch.Client
	// Tab runs the models of an InTab row. It is nil in a terminal.
	Tab Runtime
	// PageOrigin is "null" for a page opened from disk, and "" in a terminal.
	PageOrigin string
	UserAgent  string
	// LocalNetwork is the browser's permission to reach local servers: "granted", "prompt", "denied", or "" if it has none.
	LocalNetwork string
}

// Runtime runs models itself, where other providers have a server.
type Runtime interface {
	// Check is the package's Check, for a model's name or "", and the user's choice of window or 0.
	Check(ctx context.Context, model string, window int) (Report, error)
	// Server answers the model's chat completions.
	Server(model string, window int) fetch.Client
}

const quotes = "\"'`“”‘’"

// CleanKey removes what comes along when a key is pasted: blanks, invisible
// characters, quotes and a leading "Bearer".
func CleanKey(key string) string {
	key = strings.Trim(visible(key), quotes)
	return strings.Trim(strings.TrimPrefix(key, "Bearer"), quotes)
}

// cleanWorkspaceID removes what comes along when an ID is pasted, and refuses what is no ID and
// so must not go into a header. Its error does not quote the text: it may be a key in the wrong field.
func cleanWorkspaceID(typed string) (string, error) {
	id := strings.Trim(visible(typed), quotes)
	foreign := func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	if strings.ContainsFunc(id, foreign) || len(strings.Fields(typed)) > 1 || strings.HasPrefix(id, "sk-") {
		return "", llm.Refuse("That is not an Anthropic workspace ID. An ID looks like wrkspc_01AbC…, and is not the workspace's name or a key.")
	}
	return id, nil
}

func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, text)
}

// Origin returns the scheme, host and port that a base URL leads to, or "" if it is no usable address.
func Origin(baseURL string) string {
	u, err := parseAddress(baseURL)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// parseAddress reads a URL as people type one. Its errors do not quote it: it may be a key in the wrong field.
func parseAddress(typed string) (*url.URL, error) {
	spaced := strings.Contains(strings.TrimSpace(typed), " ")
	typed = visible(typed)
	bare := !strings.Contains(typed, "://")
	if bare {
		typed = "https://" + typed
	}
	u, err := url.Parse(typed)
	switch {
	case err != nil || spaced || u.Hostname() == "" || strings.HasSuffix(u.Host, ":") || u.Scheme != "http" && u.Scheme != "https":
		return nil, llm.Refuse("The base URL is not an http:// or https:// address. Write it like http://localhost:11434.")
	case u.User != nil || u.RawQuery != "":
		return nil, llm.Refuse("The base URL cannot hold a user name, a password or a ?query. A key goes in the key field.")
	}
	u.Host = strings.ToLower(u.Host)
	if bare && u.Port() != "443" && (onLocalNetwork(u.Hostname()) || u.Port() != "" && !strings.Contains(u.Hostname(), ".")) {
		u.Scheme = "http"
	}
	u.Host = strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	return u, nil
}

func loopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || err == nil && ip.IsLoopback()
}

// onLocalNetwork reports whether a host is plainly this machine or on its network.
func onLocalNetwork(host string) bool {
	ip, err := netip.ParseAddr(host)
	private := err == nil && (ip.IsPrivate() || ip.IsLinkLocalUnicast() || ip.IsUnspecified())
	return private || loopback(host) || strings.HasSuffix(host, ".local")
}

// basePath gives the path under which the row's routes live, whether the user
// typed it with its version, without, or with a whole route pasted after it.
func (r Row) basePath(u *url.URL) string {
	path := strings.TrimRight(u.EscapedPath(), "/")
	for _, route := range []string{"/chat/completions", "/responses", "/messages", "/models", "/api/chat", "/api/tags"} {
		path = strings.TrimSuffix(path, route)
	}
	home, atHome := strings.CutPrefix(r.BaseURL, u.Scheme+"://"+u.Host+"/")
	switch {
	case r.version == "":
		return strings.TrimSuffix(strings.TrimSuffix(path, "/v1"), "/api")
	case path == "" && atHome:
		return "/" + home
	case slices.ContainsFunc(strings.Split(path, "/"), isVersion):
		return path
	}
	return path + r.version
}

func isVersion(segment string) bool {
	rest, ok := strings.CutPrefix(segment, "v")
	stage := strings.Trim(rest, "0123456789")
	return ok && stage != rest && (stage == "" || stage == "alpha" || stage == "beta")
}

// resolved is an Endpoint made ready for use.
type resolved struct {
	row    Row
	env    Env
	url    *url.URL
	server wire.Server
	model  string
}

func resolve(env Env, e Endpoint) (resolved, error) {
	row, ok := Find(e.Provider)
	if !ok {
		var ids []string
		for _, r := range Table() {
			ids = append(ids, r.ID)
		}
		return resolved{}, llm.Refuse("There is no provider %q. Choose one of: %s.", e.Provider, strings.Join(ids, ", "))
	}
	if row.InTab && env.Tab == nil {
		return resolved{}, llm.Refuse("The provider %s works only in the page. Here, run the same file with llama.cpp or Ollama.", row.ID)
	}
	if row.InTab {
		return resolved{row: row, env: env, model: strings.TrimSpace(e.Model)}, nil
	}
	u, err := parseAddress(cmp.Or(strings.TrimSpace(e.BaseURL), row.BaseURL))
	if err != nil {
		return resolved{}, err
	}
	base, key := u.Scheme+"://"+u.Host+row.basePath(u), CleanKey(e.Key)
	client := env.Fetch
	switch {
	case row.SignIn && env.SignedIn == nil:
		return resolved{}, llm.Refuse("%s works only in the terminal program, which can read its sign-in.", row.Label)
	case row.SignIn:
		client, key = env.SignedIn, ""
	case row.Local:
		key = ""
	case key == "" && (!row.KeyOptional || base == row.BaseURL):
		return resolved{}, &llm.Error{Fault: llm.BadKey, Message: row.Label + " needs an API key, and none is set."}
	case strings.ContainsFunc(key, func(r rune) bool { return r > unicode.MaxASCII }):
		return resolved{}, &llm.Error{Fault: llm.BadKey, Message: "The key holds a character that no key has, such as … or •. " +
			"It may be a shortened display of the key: copy the key itself."}
	}
	server := wire.Server{Fetch: client, BaseURL: base, Header: row.format.header(key), Key: key}
	if row.WorkspaceHeader != "" {
		id, err := cleanWorkspaceID(e.WorkspaceID)
		if err != nil {
			return resolved{}, err
		}
		if id != "" {
			server.Header[row.WorkspaceHeader] = id
		}
	}
	return resolved{row: row, env: env, url: u, server: server, model: strings.TrimSpace(e.Model)}, nil
}
