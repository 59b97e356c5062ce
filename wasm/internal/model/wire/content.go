package wire

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"buttercup/wasm/internal/model/llm"
)

// Paragraphs joins the texts that are not blank, for formats that take one string.
func Paragraphs(texts []string) string {
	var kept []string
	for _, text := range texts {
		if strings.TrimSpace(text) != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}

// Flatten parts a User message into one text and its pictures.
func Flatten(m llm.Message) (text string, pictures []llm.Image) {
	var texts []string
	for _, p := range m.Parts {
		if p.Type == llm.ImagePart {
			pictures = append(pictures, *p.Image)
		}
		texts = append(texts, p.Text)
	}
	return Paragraphs(texts), pictures
}

// MovePicturesToUser serves formats whose results hold only text. It copies the
// pictures of each Tool message into the User message after it, adding one if
// there is none. It takes a repaired history.
func MovePicturesToUser(history []llm.Message) []llm.Message {
	moved := make([]llm.Message, 0, len(history))
	for _, m := range history {
		if last := len(moved) - 1; m.Role == llm.User && last >= 0 && moved[last].Role == llm.User {
			moved[last].Parts = append(moved[last].Parts, m.Parts...)
			continue
		}
		moved = append(moved, m)
		if parts := resultPictures(m); parts != nil {
			moved = append(moved, llm.Message{Role: llm.User, Parts: parts})
		}
	}
	return moved
}

func resultPictures(m llm.Message) []llm.Part {
	var parts []llm.Part
	for _, p := range m.Parts {
		if p.Result == nil {
			continue
		}
		for _, image := range p.Result.Images {
			caption := "The picture returned by " + p.Result.Name + ":"
			parts = append(parts, llm.Part{Type: llm.TextPart, Text: caption}, llm.Part{Type: llm.ImagePart, Image: &image})
		}
	}
	return parts
}

// DataURL spells a picture as a URL.
func DataURL(image llm.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

// Replayed reads back what a client stored in Block.Replay; the zero value if there is nothing.
func Replayed[T any](p llm.Part) T {
	var v T
	_ = json.Unmarshal(p.Replay, &v) // a part without it is sent plain
	return v
}
