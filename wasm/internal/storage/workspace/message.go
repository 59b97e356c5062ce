package workspace

import (
	"encoding/json"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/store"
)

// What stands where stored data is missing, for the user and the model alike.
const (
	lostMessage = "A message is lost here: its stored data is missing or damaged."
	lostPicture = "[A picture is lost here: its stored data is missing or damaged.]"
)

func hasLoss(m llm.Message) bool {
	return slices.ContainsFunc(m.Parts, func(p llm.Part) bool {
		return p.Text == lostMessage || p.Text == lostPicture || p.Result != nil && strings.HasSuffix(p.Result.Text, lostPicture)
	})
}

// A message is stored as its JSON, with its pictures as bulky objects of their own, linked in order.
type storedMessage struct {
	message  llm.Message
	pictures []store.ID
}

func putMessage(batch *store.Batch, m llm.Message) (store.ID, error) {
	var links []store.ID
	data, err := json.Marshal(mapPictures(m, func(picture []byte) ([]byte, bool) {
		links = append(links, batch.Put(store.Object{Data: picture, Bulky: true}))
		return nil, true
	}))
	return batch.Put(store.Object{Data: data, Links: links}), err
}

func decodeMessage(o *store.Object) *storedMessage {
	m := decodeJSON[llm.Message](o)
	if m == nil {
		return nil
	}
	return &storedMessage{message: *m, pictures: o.Links}
}

func getMessages(s *store.Store, ids []store.ID, messages []llm.Message) ([]llm.Message, error) {
	stored, err := store.Decode(s, decodeMessage, ids...)
	if err != nil {
		return nil, err
	}
	var links []store.ID
	for _, m := range stored {
		if m != nil {
			links = append(links, m.pictures...)
		}
	}
	pictures, err := s.Get(links...)
	if err != nil {
		return nil, err
	}
	next := func([]byte) ([]byte, bool) {
		picture := pictures[0]
		if pictures = pictures[1:]; picture == nil {
			return nil, false
		}
		return picture.Data, true
	}
	for _, m := range stored {
		switch {
		case m == nil:
			messages = append(messages, llm.NewNote(lostMessage))
		case len(m.pictures) == 0:
			messages = append(messages, m.message)
		default:
			messages = append(messages, mapPictures(m.message, next))
		}
	}
	return messages, nil
}

// mapPictures copies a message, with each picture's bytes as swap gives them. One that it cannot give is noted as lost.
func mapPictures(m llm.Message, swap func([]byte) ([]byte, bool)) llm.Message {
	m.Parts = slices.Clone(m.Parts)
	for i, p := range m.Parts {
		if p.Image != nil {
			if data, ok := swap(p.Image.Data); ok {
				m.Parts[i].Image = &llm.Image{MediaType: p.Image.MediaType, Data: data}
			} else {
				m.Parts[i] = llm.Part{Type: llm.TextPart, Text: lostPicture}
			}
		}
		if p.Result != nil {
			m.Parts[i].Result = mapResult(*p.Result, swap)
		}
	}
	return m
}

func mapResult(r llm.Result, swap func([]byte) ([]byte, bool)) *llm.Result {
	images, steps := r.Images, r.Display.Steps
	r.Images, r.Display.Steps = nil, nil
	for _, image := range images {
		if data, ok := swap(image.Data); ok {
			r.Images = append(r.Images, llm.Image{MediaType: image.MediaType, Data: data})
		} else {
			r.Text += "\n" + lostPicture
		}
	}
	for _, step := range steps {
		r.Display.Steps = append(r.Display.Steps, mapPictures(step, swap))
	}
	return &r
}
