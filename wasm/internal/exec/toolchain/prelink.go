package toolchain

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"time"

	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

// prelinkAfter lets a burst of changes end first.
const prelinkAfter = 300 * time.Millisecond

// Prelinker links a page before it is asked for: a model that has changed a file
// thinks for seconds, and then nearly always looks at the page again. The zero value is ready.
type Prelinker struct {
	mu     sync.Mutex
	latest *prelink
}

// linkKey is all that a link depends on, besides downloads.
type linkKey struct {
	tree      store.ID
	path, cdn string
}

type prelink struct {
	key    linkKey
	timer  *time.Timer
	cancel context.CancelFunc
	done   chan struct{}
	linked *Linked // nil unless it is as good as a link made on demand
}

// Start links a page in the background, in place of any that it was linking.
func (p *Prelinker) Start(c Client, tree vfs.Tree, path string) {
	ctx, cancel := context.WithCancel(context.Background())
	// Nobody asked for this work, so it reaches no host and puts no question to the user.
	c.Downloads.Policy, c.Progress = giveUp(cancel), nil
	next := &prelink{key: linkKey{tree.ID(), path, c.CDN}, cancel: cancel, done: make(chan struct{})}
	next.timer = time.AfterFunc(prelinkAfter, func() {
		defer close(next.done)
		if linked, err := c.LinkPage(ctx, tree, path); err == nil && ctx.Err() == nil {
			next.linked = linked
		}
	})
	if last := p.swap(next); last != nil {
		last.timer.Stop()
		last.cancel()
	}
}

func (p *Prelinker) swap(next *prelink) (last *prelink) {
	p.mu.Lock()
	defer p.mu.Unlock()
	last, p.latest = p.latest, next
	return last
}

// take gives the page if it has been linked, or is being linked, from the same files; otherwise nil.
func (p *Prelinker) take(ctx context.Context, key linkKey) *Linked {
	last := p.swap(nil)
	if last == nil {
		return nil
	}
	defer last.cancel()
	if notBegun := last.timer.Stop(); notBegun || last.key != key {
		return nil
	}
	select {
	case <-last.done:
		return last.linked
	case <-ctx.Done():
		return nil
	}
}

// Prelinked is a Client that takes a page from a Prelinker where it can.
type Prelinked struct {
	Client
	From *Prelinker
}

// LinkPage is Client.LinkPage.
func (c Prelinked) LinkPage(ctx context.Context, files fs.FS, path string) (*Linked, error) {
	if tree, ok := files.(vfs.Tree); ok {
		if linked := c.From.take(ctx, linkKey{tree.ID(), path, c.CDN}); linked != nil {
			return linked, nil
		}
	}
	return c.Client.LinkPage(ctx, files, path)
}

// giveUp is the fetch.Policy that ends the work which needs a download.
type giveUp context.CancelFunc

func (g giveUp) Permit(context.Context, string) error {
	g()
	return errors.New("nothing is downloaded ahead of time")
}

func (giveUp) Permitted() (origins []string, all bool) { return nil, false }
