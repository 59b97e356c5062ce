package toolchain

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/platform/download"
)

// Cache keeps bytes across page loads. It may forget them.
type Cache interface {
	CacheGet(ctx context.Context, key string) ([]byte, bool)
	CachePut(ctx context.Context, key string, data []byte)
}

// The questions that an instance may ask. Each takes one string: a path, a key, or lookups or URLs, one to a line.
const (
	askStat      = "stat"
	askOpen      = "open"
	askDownload  = "download"
	askDownloads = "downloads"
	askCompile   = "compile"
	askRecall    = "recall"
	askRemember  = "remember"
	askMany      = "many"
	askStarted   = "started"
)

// downloaded is the JSON of a download's answer; the bytes go beside it.
type downloaded struct {
	Status  int
	Refusal string
}

// host answers the questions of the instance that runs job.
func (c Client) host(ctx context.Context, job Job) bridge.Routes {
	routes := bridge.Routes{}
	maps.Copy(routes, job.questions)
	if job.Files != nil {
		routes[askStat] = bridge.Query(func(_ context.Context, name string) (*entry, error) { return stat(job.Files, name) })
		routes[askOpen] = withBytes(func(_ context.Context, name string) (any, []byte, error) { return open(job.Files, name) })
		routes[askMany] = withBytes(func(_ context.Context, list string) (any, []byte, error) { return findMany(job.Files, list) })
	}
	if job.Started != nil {
		routes[askStarted] = bridge.Action(func(context.Context, string) error {
			job.Started()
			return nil
		})
	}
	if job.Online {
		relayRoutes(ctx, c.Engine, routes)
		routes[askDownload] = withBytes(c.download)
		routes[askCompile] = c.compile
		routes[askDownloads] = c.downloadAll
		routes[askRecall] = withBytes(func(ctx context.Context, key string) (any, []byte, error) {
			data, ok := c.Cache.CacheGet(ctx, key)
			return ok, data, nil
		})
		routes[askRemember] = bridge.Upload(func(ctx context.Context, key string, blobs [][]byte) (any, error) {
			c.Cache.CachePut(ctx, key, bridge.Payload{Blobs: blobs}.Blob())
			return nil, nil
		})
	}
	return routes
}

func (c Client) download(ctx context.Context, url string) (any, []byte, error) {
	c.meter.add(0, 1)
	file, err := c.get(ctx, url)
	if errors.Is(err, download.ErrNotPermitted) {
		return downloaded{Refusal: err.Error()}, nil, nil
	}
	return downloaded{Status: file.Status}, file.Data, err
}

// sideBySide is how many downloads of a batch run at once.
const sideBySide = 48

// downloadAll answers with each URL's status and bytes. Each failure ends one of the workers, so a host that is down is soon left alone.
func (c Client) downloadAll(ctx context.Context, in bridge.Payload) (bridge.Payload, error) {
	list, err := bridge.Unpack[string](in)
	if err != nil {
		return bridge.Payload{}, err
	}
	urls := strings.Split(list, "\n")
	statuses, bodies := make([]int, len(urls)), make([][]byte, len(urls))
	c.meter.add(0, len(urls))
	var next atomic.Int32
	var group sync.WaitGroup
	for range min(sideBySide, len(urls)) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(urls); i = int(next.Add(1)) - 1 {
				file, err := c.get(ctx, urls[i])
				if err != nil {
					return
				}
				statuses[i], bodies[i] = file.Status, file.Data
			}
		})
	}
	group.Wait()
	return bridge.Pack(statuses, bodies...)
}

func withBytes(fn func(context.Context, string) (any, []byte, error)) bridge.Route {
	return func(ctx context.Context, in bridge.Payload) (bridge.Payload, error) {
		arg, err := bridge.Unpack[string](in)
		if err != nil {
			return bridge.Payload{}, err
		}
		value, data, err := fn(ctx, arg)
		if err != nil {
			return bridge.Payload{}, err
		}
		return bridge.Pack(value, data)
	}
}

// Host is the core as an instance sees it, for the length of one request.
// It is an fs.FS of the job's files.
type Host struct {
	ctx   context.Context
	ask   bridge.Handler
	needs *Needs // see Like
}

// NewHost reaches the core through ask until ctx ends.
func NewHost(ctx context.Context, ask bridge.Handler) Host { return Host{ctx: ctx, ask: ask} }

func ask[Out any](h Host, name, arg string, blobs ...[]byte) (out Out, data []byte, err error) {
	in, err := bridge.Pack(arg, blobs...)
	if err != nil {
		return out, nil, err
	}
	answer, err := h.ask(h.ctx, name, in)
	if err != nil {
		return out, nil, err
	}
	out, err = bridge.Unpack[Out](answer)
	return out, answer.Blob(), err
}

// Started tells the core that the instance is up, and that the job's own time now runs.
func (h Host) Started() error {
	_, _, err := ask[any](h, askStarted, "")
	return err
}

// refusal is download.ErrNotPermitted after the crossing, with the core's words.
type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return download.ErrNotPermitted }

// Download is download.Client.Get, run by the core.
func (h Host) Download(url string) (download.File, error) {
	answer, data, err := ask[downloaded](h, askDownload, url)
	if answer.Refusal != "" {
		err = refusal(answer.Refusal)
	}
	return download.File{Status: answer.Status, Data: data}, err
}

// DownloadAll is Download for many URLs in one question. One that failed has no status.
func (h Host) DownloadAll(urls []string) []download.File {
	files := make([]download.File, len(urls))
	question, _ := bridge.Pack(strings.Join(urls, "\n"))
	answer, _ := h.ask(h.ctx, askDownloads, question)
	if statuses, _ := bridge.Unpack[[]int](answer); len(statuses) == len(urls) && len(answer.Blobs) == len(urls) {
		for i, status := range statuses {
			files[i] = download.File{Status: status, Data: slices.Clip(answer.Blobs[i])}
		}
	}
	return files
}

// Recall reads the cache.
func (h Host) Recall(key string) ([]byte, bool) {
	data, ok := h.needs.recall(key)
	if !ok {
		ok, data, _ = ask[bool](h, askRecall, key)
	}
	if ok {
		h.needs.keep(key, data)
	}
	return data, ok
}

// Remember writes the cache. A full cache only costs a later download, so it is no error.
func (h Host) Remember(key string, data []byte) {
	if _, _, err := ask[any](h, askRemember, key, data); err == nil {
		h.needs.keep(key, data)
	}
}
