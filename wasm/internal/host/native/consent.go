//go:build !js

package native

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"buttercup/wasm/internal/host/native/bash"
)

// consent is what the user has agreed to in one folder. It is kept in the home, where neither a file of the folder nor a command can change it.
type consent struct{ file, folder string }

// agreed is a consent's file.
type agreed struct {
	// Folder is for a person who reads the file.
	Folder   string        `json:"folder"`
	Trusted  bool          `json:"trusted,omitempty"`
	Prefixes []bash.Prefix `json:"prefixes,omitempty"`
}

// consent is shared by all sessions in a folder of the user's. That of any other session is deleted with it.
func (s Session) consent() consent {
	if s.Dir == "" {
		return consent{s.path("consent.json"), s.Folder()}
	}
	return consent{s.home.path("_folders", fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(s.Dir)))), s.Dir}
}

func (c consent) read() (a agreed, err error) {
	if err := readJSON(c.file, &a); err != nil {
		return agreed{}, fmt.Errorf("%w. Delete that file, and you are asked again", err)
	}
	return a, nil
}

func (c consent) change(change func(*agreed)) (err error) {
	unlock, err := lockFile(c.file + ".lock")
	if err != nil {
		return err
	}
	defer unlock(&err)
	a, err := c.read()
	if err != nil {
		return err
	}
	a.Folder = c.folder
	change(&a)
	return writeJSON(c.file, a)
}

// Prefixes implements bash.Allowed.
func (c consent) Prefixes() ([]bash.Prefix, error) {
	a, err := c.read()
	return a.Prefixes, err
}

// Allow implements bash.Allowed.
func (c consent) Allow(prefixes ...bash.Prefix) error {
	return c.change(func(a *agreed) {
		a.Prefixes = slices.Compact(slices.Sorted(slices.Values(append(a.Prefixes, prefixes...))))
	})
}

func (c consent) trusted() bool {
	a, _ := c.read() // a damaged file gives no trust, and /trust says why
	return a.Trusted
}

func (c consent) setTrusted(trusted bool) error {
	return c.change(func(a *agreed) { a.Trusted = trusted })
}
