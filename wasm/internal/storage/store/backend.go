package store

import (
	"context"
	"errors"
)

// Errors that callers tell apart. Each reads as a sentence for the user.
var (
	ErrFull = errors.New("the browser's storage is full, so this was not saved. " +
		"Export a backup, delete files or a workspace, then run /storage free")
	ErrDamaged = errors.New("its stored data is missing or damaged")
	ErrNewer   = errors.New("the saved data was written by a newer ButterCup and has been left untouched; open it with that version")
)

// Backend keeps bytes, in one place or in several. It knows nothing of what they mean.
type Backend interface {
	// Roots returns the root in each place, "" where there is none.
	Roots(ctx context.Context) ([]string, error)
	// Read returns each object's stored form in one of those places, empty where it is missing.
	Read(ctx context.Context, place int, ids []ID) ([][]byte, error)
	// Save writes the objects, then the root. After an error the old root stands.
	Save(ctx context.Context, save Save) error
	// Sweep removes every object but those to keep, and copies these to each place that lacks them.
	Sweep(ctx context.Context, keep []ID) error
	// Erase removes everything.
	Erase(ctx context.Context) error
	Usage(ctx context.Context) (Usage, error)

	// Secrets and SetSecrets keep one text that is never copied to a second place.
	Secrets(ctx context.Context) (string, error)
	SetSecrets(ctx context.Context, text string) error

	// CacheGet and CachePut keep bytes that can be had again. A miss is nil.
	CacheGet(ctx context.Context, key string) ([]byte, error)
	CachePut(ctx context.Context, key string, data []byte) error
}

// Save is one write to a Backend.
type Save struct {
	Root   string
	IDs    []ID
	Packed [][]byte
	// Frees allows the use of reserved space.
	Frees bool
}

func (s Save) size() (bytes int) {
	for _, packed := range s.Packed {
		bytes += len(packed)
	}
	return bytes
}

// Usage says how full each place is, in bytes. A place that is absent has no capacity.
type Usage struct {
	Local    Space `json:"local"`
	Database Space `json:"database"`
	// Persistent is set if the browser has promised not to evict the data.
	Persistent bool `json:"persistent"`
}

// Space is one place's use and capacity.
type Space struct {
	Used     int64 `json:"used"`
	Capacity int64 `json:"capacity"`
}
