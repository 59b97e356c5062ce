package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net/url"
	"path"
	"strings"

	"buttercup/wasm/internal/bridge"
	"buttercup/wasm/internal/vfs"
)

// Root is the address under which sandboxed code finds the workspace. The host can never exist.
const Root = "https://workspace.buttercup.invalid/"

// mediaTypes adds to the few that package mime knows where there is no system table.
var mediaTypes = map[string]string{
	".csv": "text/csv", ".tsv": "text/tab-separated-values", ".txt": "text/plain", ".md": "text/markdown",
	".ico": "image/x-icon", ".bmp": "image/bmp", ".geojson": "application/json", ".gltf": "model/gltf+json",
	".glb": "model/gltf-binary", ".mp3": "audio/mpeg", ".wav": "audio/wav", ".ogg": "audio/ogg",
	".m4a": "audio/mp4", ".flac": "audio/flac", ".mp4": "video/mp4", ".webm": "video/webm", ".vtt": "text/vtt",
	".woff": "font/woff", ".woff2": "font/woff2", ".ttf": "font/ttf", ".otf": "font/otf",
}

func mediaType(name string) string {
	ext := strings.ToLower(path.Ext(name))
	return cmp.Or(mediaTypes[ext], mime.TypeByExtension(ext), "application/octet-stream")
}

// addressOf gives the URL of a workspace path.
func addressOf(name string) string { return Root + (&url.URL{Path: name}).EscapedPath() }

// pathOf gives the workspace file that a URL names; as on a server, a folder means its index.html.
func pathOf(files fs.FS, address string) (string, error) {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(address, Root) {
		return "", fmt.Errorf("%s is not in the workspace", clip(address, 200))
	}
	name := cmp.Or(path.Clean(u.Path)[1:], ".")
	if info, err := fs.Stat(files, name); name == "." || (err == nil && info.IsDir()) {
		name = path.Join(name, "index.html")
	}
	return name, nil
}

// listFiles gives the path of every file.
func listFiles(files fs.FS) ([]string, error) {
	names := []string{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// server answers what one frame may ask.
type server struct {
	files   fs.FS
	witness *witness
	model   *modelLine
}

// newServer serves a frame that lives as long as ctx. hold stops its clock while the user is asked.
func newServer(ctx context.Context, files fs.FS, w *witness, calls *allowance, hold func() func()) server {
	return server{files: files, witness: w, model: newModelLine(ctx, calls, hold, w)}
}

type fileRequest struct{ Path string }

func (s server) routes() bridge.Routes {
	return bridge.Routes{
		"read": bridge.Query(s.text),
		"bytes": func(_ context.Context, in bridge.Payload) (bridge.Payload, error) {
			request, err := bridge.Unpack[fileRequest](in)
			if err != nil {
				return bridge.Payload{}, err
			}
			data, err := s.bytes(request.Path)
			return bridge.Payload{Blobs: [][]byte{data}}, err
		},
		"list":  bridge.Query(func(context.Context, any) ([]string, error) { return listFiles(s.files) }),
		"fetch": s.fetch,
		"pull":  s.model.pull,
	}
}

func (s server) bytes(name string) ([]byte, error) {
	name, err := vfs.Clean(name)
	if err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(s.files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New(noSuchFile(s.files, name))
	}
	return data, err
}

func (s server) text(_ context.Context, request fileRequest) (string, error) {
	data, err := s.bytes(request.Path)
	if err != nil {
		return "", err
	}
	text, err := vfs.Text(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w; files.bytes reads any file", request.Path, err)
	}
	return text, nil
}

// response is the head of an answer to a relayed fetch.
type response struct {
	Status int    `json:"status"`
	Type   string `json:"type"`
	// Stream, unless 0, is what to pull the body from.
	Stream int `json:"stream,omitempty"`
}

func (s server) fetch(_ context.Context, in bridge.Payload) (bridge.Payload, error) {
	request, err := bridge.Unpack[struct{ URL, Method string }](in)
	if err != nil {
		return bridge.Payload{}, err
	}
	if strings.HasPrefix(request.URL, modelRoot) {
		return s.model.answer(request.URL, append(in.Blobs, nil)[0])
	}
	name, err := pathOf(s.files, request.URL)
	if err != nil {
		return bridge.Payload{}, err
	}
	if request.Method != "GET" && request.Method != "HEAD" {
		return s.refuse(405, Error, fmt.Sprintf("%s %s: there is no server; files can only be read", clip(request.Method, 10), name))
	}
	data, err := s.bytes(name)
	if err != nil {
		return s.refuse(404, Missing, err.Error())
	}
	return bridge.Pack(response{Status: 200, Type: mediaType(name)}, data)
}

func (s server) refuse(status int, kind Kind, why string) (bridge.Payload, error) {
	s.witness.add(Line{Kind: kind, Text: why})
	return bridge.Pack(response{Status: status, Type: "text/plain"}, []byte(why))
}

// noSuchFile points to a file of the same name elsewhere, since the usual slip is in the folder or the case.
func noSuchFile(files fs.FS, name string) string {
	names, _ := listFiles(files)
	for _, other := range names {
		if strings.EqualFold(path.Base(other), path.Base(name)) {
			return fmt.Sprintf("%s: no such file (there is %s)", name, other)
		}
	}
	return name + ": no such file"
}
