// Package picture is what the core knows of image files. Decoding them is the
// work of package fit, which is large, and so lives in the toolchain.
package picture

import (
	"context"
	"strings"

	"buttercup/wasm/internal/model/llm"
)

// MaxEdge is the longest side, in pixels, that a model is sent.
const MaxEdge = 1568

// Fitted is a picture as a model is sent it, with the size that its file has.
type Fitted struct {
	llm.Image
	Width, Height int
}

// Fitter makes an image file fit to send to a model, or says why it is not.
type Fitter func(ctx context.Context, data []byte) (Fitted, error)

// MediaType names the kind of picture that data starts as: PNG, JPEG, GIF or WebP. It is empty for anything else.
func MediaType(data []byte) string {
	switch head := string(data[:min(len(data), 15)]); {
	case strings.HasPrefix(head, "\x89PNG\r\n\x1a\n"):
		return "image/png"
	case strings.HasPrefix(head, "\xff\xd8\xff"):
		return "image/jpeg"
	case strings.HasPrefix(head, "GIF87a"), strings.HasPrefix(head, "GIF89a"):
		return "image/gif"
	case strings.HasPrefix(head, "RIFF") && strings.HasSuffix(head, "WEBPVP8"):
		return "image/webp"
	}
	return ""
}
