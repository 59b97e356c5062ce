package toolchain

import (
	"encoding/binary"
	"errors"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/vfs"
)

var errCutOff = errors.New("a message of the toolchain was cut off")

// Frame lays a payload out as one run of bytes: the JSON, then each blob, each after its length.
func Frame(p bridge.Payload) []byte {
	var out []byte
	for _, part := range append([][]byte{p.JSON}, p.Blobs...) {
		out = append(binary.AppendUvarint(out, uint64(len(part))), part...)
	}
	return out
}

// Unframe undoes Frame. The payload shares data's memory.
func Unframe(data []byte) (bridge.Payload, error) {
	var parts [][]byte
	for len(data) > 0 || parts == nil {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			return bridge.Payload{}, errCutOff
		}
		end := n + int(size)
		parts, data = append(parts, data[n:end:end]), data[end:]
	}
	return bridge.Payload{JSON: parts[0], Blobs: parts[1:]}, nil
}

// replyHead is a Reply without its bytes. Those follow as blobs: one for each change, then the reply's own.
type replyHead[T any] struct {
	Value   T
	Changes []vfs.Change
	Blobs   int
}

// Encode makes the body of a response.
func (r Reply[T]) Encode() ([]byte, error) {
	head := replyHead[T]{Value: r.Value, Blobs: len(r.Blobs)}
	var blobs [][]byte
	for _, change := range r.Changes {
		blobs, change.Data = append(blobs, change.Data), nil
		head.Changes = append(head.Changes, change)
	}
	p, err := bridge.Pack(head, append(blobs, r.Blobs...)...)
	return Frame(p), err
}

func decodeReply[T any](body []byte) (Reply[T], error) {
	p, err := Unframe(body)
	if err != nil {
		return Reply[T]{}, err
	}
	head, err := bridge.Unpack[replyHead[T]](p)
	if err != nil {
		return Reply[T]{}, err
	}
	if len(p.Blobs) != len(head.Changes)+head.Blobs {
		return Reply[T]{}, errCutOff
	}
	for i := range head.Changes {
		head.Changes[i].Data = p.Blobs[i]
	}
	return Reply[T]{Value: head.Value, Blobs: p.Blobs[len(head.Changes):], Changes: head.Changes}, nil
}
