//go:build !js

package codex

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"buttercup/wasm/internal/model/llm"
)

// tokens is the part of auth.json that a refresh replaces, and its account.
type tokens struct {
	ID      string `json:"id_token,omitempty"`
	Access  string `json:"access_token,omitempty"`
	Refresh string `json:"refresh_token,omitempty"`
	Account string `json:"account_id,omitempty"`
}

// expired reads the access token's own claim. One that makes none counts as good until the service refuses it.
func (t tokens) expired() bool {
	_, rest, _ := strings.Cut(t.Access, ".")
	payload, _, _ := strings.Cut(rest, ".")
	text, _ := base64.RawURLEncoding.DecodeString(payload)
	var claims struct{ Exp int64 }
	return json.Unmarshal(text, &claims) == nil && claims.Exp > 0 && time.Until(time.Unix(claims.Exp, 0)) < time.Minute
}

// signIn is auth.json as it was at one moment.
type signIn struct {
	path   string
	data   []byte
	tokens tokens
}

func readSignIn() (signIn, error) {
	home, _ := os.UserHomeDir() // without one, the message below names the path that was tried
	path := filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "auth.json")
	// The Codex program empties the file before it writes, so a broken one may be whole in a moment.
	for range 10 {
		data, err := os.ReadFile(path)
		var file struct{ Tokens tokens }
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return signIn{}, llm.Refuse("You are not signed in to Codex: there is no %s. "+signInAgain+
				` If Codex keeps its sign-in in a keyring, first set cli_auth_credentials_store = "file" in its config.toml.`, path)
		case err != nil:
			return signIn{}, llm.Refuse("The Codex sign-in cannot be read: %v.", err)
		case json.Unmarshal(data, &file) != nil:
			time.Sleep(20 * time.Millisecond)
		case file.Tokens.Access == "":
			return signIn{}, llm.Refuse("%s holds no ChatGPT sign-in. "+signInAgain+" For an API key, choose the provider openai.", path)
		default:
			return signIn{path, data, file.Tokens}, nil
		}
	}
	return signIn{}, llm.Refuse("%s is damaged. "+signInAgain, path)
}

// with returns the file's bytes with new tokens. Every other field stays, known to us or not.
func (s signIn) with(fresh tokens) []byte {
	var file, held map[string]json.RawMessage
	// All of this has been read as JSON before, or is plain text: no step can fail.
	_ = json.Unmarshal(s.data, &file)
	_ = json.Unmarshal(file["tokens"], &held)
	changed, _ := json.Marshal(fresh)
	_ = json.Unmarshal(changed, &held)
	file["tokens"], _ = json.Marshal(held)
	file["last_refresh"], _ = json.Marshal(time.Now().UTC())
	data, _ := json.MarshalIndent(file, "", "  ")
	return data
}

// replacement is the next auth.json, made beside it.
type replacement struct {
	file   *os.File
	target string
}

// prepare fails where the file could not be replaced, which must be known before the refresh token is spent.
func (s signIn) prepare() (replacement, error) {
	target, err := filepath.EvalSymlinks(s.path)
	if err != nil {
		return replacement{target: s.path}, err
	}
	r := replacement{target: target}
	r.clear()
	if err := os.Link(target, r.previous()); err != nil {
		return r, err
	}
	r.file, err = os.OpenFile(r.next(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return r, err
}

func (r replacement) next() string { return r.target + ".buttercup-next" }

// previous is a second name for the file that is replaced. Codex takes no lock and writes in place,
// so a write that began just before the rename ends up there.
func (r replacement) previous() string { return r.target + ".buttercup-previous" }

func (r replacement) clear() {
	_ = r.file.Close() // it may be nil, or closed
	_, _ = os.Remove(r.next()), os.Remove(r.previous())
}

// errChanged says that the file no longer held what was read, and is left as its other writer made it.
var errChanged = errors.New("the Codex program keeps rewriting it")

// commit puts data in the file, if that still holds old.
func (r replacement) commit(old, data []byte) error {
	_, err := r.file.Write(data)
	if err := errors.Join(err, r.file.Sync(), r.file.Close()); err != nil {
		return err
	}
	if !holds(r.target, old) {
		return errChanged
	}
	if err := os.Rename(r.next(), r.target); err != nil {
		return err
	}
	if !holds(r.previous(), old) && holds(r.target, data) {
		return cmp.Or(os.Rename(r.previous(), r.target), errChanged)
	}
	return nil
}

func holds(path string, data []byte) bool {
	now, err := os.ReadFile(path)
	return err == nil && bytes.Equal(now, data)
}
