//go:build !js

package native

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"buttercup/wasm/internal/host/native/folder"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/problem"
)

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// isMissing is false of a name that cannot be looked at, where !exists is true.
func isMissing(name string) bool {
	_, err := os.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}

func removeAll(names []string) (err error) {
	for _, name := range names {
		err = cmp.Or(err, os.RemoveAll(name))
	}
	return err
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// readJSON leaves v as it is if there is no such file.
func readJSON(name string, v any) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return unlessMissing(err)
	}
	text, err := vfs.Text(data)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return problem.JSON(name, text, v)
}

func writeJSON(name string, v any) error {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	return ReplaceFile(name, append(data, '\n'))
}

// ReplaceFile writes a file that only the user can read, whole or not at all.
func ReplaceFile(name string, data []byte) error {
	f, err := os.CreateTemp(filepath.Dir(name), folder.Unfinished+"*")
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", name, errors.Unwrap(err))
	}
	if err = fill(f, data); err == nil {
		err = os.Rename(f.Name(), name)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first error is the one to tell
	}
	return err
}

// fill writes to a file and closes it. The bytes are then on the disk.
func fill(f *os.File, data []byte) error {
	_, err := f.Write(data)
	return cmp.Or(err, f.Sync(), f.Close())
}

// lockFile waits for the lock of that name, in a folder that it makes. Defer unlock with the address of the caller's error.
func lockFile(name string) (unlock func(*error), err error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(name)
	return func(err *error) { *err = errors.Join(*err, lock.Unlock()) }, lock.Lock()
}
