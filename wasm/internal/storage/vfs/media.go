package vfs

import (
	"path"
	"strings"
)

// MediaType is what a static web server would call a file. Package mime knows
// few of these in a browser, and on a desktop its answers depend on the machine.
func MediaType(name string) string {
	switch ending := strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")); ending {
	case "html", "htm":
		return "text/html; charset=utf-8"
	case "js", "mjs":
		return "text/javascript; charset=utf-8"
	case "css", "xml":
		return "text/" + ending + "; charset=utf-8"
	case "csv", "vtt":
		return "text/" + ending
	case "tsv":
		return "text/tab-separated-values"
	case "txt":
		return "text/plain"
	case "md":
		return "text/markdown"
	case "json", "geojson":
		return "application/json"
	case "pdf", "wasm":
		return "application/" + ending
	case "png", "gif", "webp", "avif", "bmp":
		return "image/" + ending
	case "jpg", "jpeg":
		return "image/jpeg"
	case "svg":
		return "image/svg+xml"
	case "ico":
		return "image/x-icon"
	case "woff", "woff2", "ttf", "otf":
		return "font/" + ending
	case "wav", "ogg", "flac", "aac":
		return "audio/" + ending
	case "mp3":
		return "audio/mpeg"
	case "m4a":
		return "audio/mp4"
	case "mp4", "webm":
		return "video/" + ending
	case "gltf":
		return "model/gltf+json"
	case "glb":
		return "model/gltf-binary"
	}
	return "application/octet-stream"
}
