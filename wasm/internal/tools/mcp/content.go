package mcp

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/text/phrase"
)

// maxPictures is the most that one result puts before a model.
const maxPictures = 4

// Content is what a server has sent, as a model can take it. What it cannot take is named in the text.
type Content struct {
	Text   string
	Images []llm.Image
	// Failed is true of a tool's own report of an error.
	Failed bool
}

// block is a piece of content, or the contents of a resource.
type block struct {
	Type, Text, Data, Blob, MimeType, URI, Name string
	Resource                                    *block
}

// ReadContent reads the result of tools/call, resources/read or prompts/get.
func ReadContent(ctx context.Context, raw json.RawMessage, fit picture.Fitter) (Content, error) {
	var result struct {
		Content, Contents []block
		Messages          []struct {
			Role    string
			Content block
		}
		StructuredContent json.RawMessage
		IsError           bool
	}
	if err := json.Unmarshal(raw, &result); err != nil {
		return Content{}, fmt.Errorf("its answer is not in the form of the protocol: %w", err)
	}
	c := Content{Failed: result.IsError}
	var texts []string
	structured := result.StructuredContent
	for _, b := range append(result.Content, result.Contents...) {
		if texts = append(texts, c.take(ctx, b, fit)); structured != nil && repeats(structured, b.Text) {
			structured = nil
		}
	}
	for _, m := range result.Messages {
		text := c.take(ctx, m.Content, fit)
		if m.Role != "user" {
			text = "[" + phrase.ClipBytes(m.Role, 20) + "] " + text
		}
		texts = append(texts, text)
	}
	if structured != nil && string(structured) != "null" {
		texts = append(texts, string(encode(structured)))
	}
	c.Text = strings.Join(texts, "\n")
	return c, nil
}

// repeats reports whether a structured result says no more than a text: it is that text's JSON, or only wraps it.
func repeats(structured json.RawMessage, text string) bool {
	if o := objectOf(structured); len(o.keys) == 1 && o.text(o.keys[0]) == text {
		return true
	}
	var a, b any
	return json.Unmarshal([]byte(text), &a) == nil && json.Unmarshal(structured, &b) == nil && reflect.DeepEqual(a, b)
}

// take returns a block's text, and keeps its picture.
func (c *Content) take(ctx context.Context, b block, fit picture.Fitter) string {
	switch {
	case b.Resource != nil:
		b.Resource.Resource = nil
		return "[" + b.Resource.URI + "]\n" + c.take(ctx, *b.Resource, fit)
	case b.Type == "resource_link":
		return "[A link to the resource " + strings.TrimSpace(b.URI+" "+b.Name) + "]"
	case b.Data+b.Blob == "":
		return b.Text
	}
	data, err := base64.StdEncoding.DecodeString(b.Data + b.Blob)
	switch isPicture := b.Type == "image" || picture.MediaType(data) != ""; {
	case err != nil:
		return "[Left out: data that is not valid base64]"
	case isPicture && len(c.Images) == maxPictures:
		return fmt.Sprintf("[Left out: a picture past the limit of %d]", maxPictures)
	case isPicture:
		fitted, err := fit(ctx, data)
		if err != nil {
			return fmt.Sprintf("[Left out: a picture: %v]", err)
		}
		c.Images = append(c.Images, fitted.Image)
		return fmt.Sprintf("[A picture, %d×%d]", fitted.Width, fitted.Height)
	case b.Type != "audio" && utf8.Valid(data) && !strings.Contains(string(data), "\x00"):
		return string(data)
	}
	return fmt.Sprintf("[Left out: %d bytes of %.80s, which cannot be shown]", len(data), b.MimeType)
}
