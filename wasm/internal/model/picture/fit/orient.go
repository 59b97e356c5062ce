package fit

import (
	"bytes"
	"encoding/binary"
	"image"
)

// upright is the Exif orientation of a picture that needs no turning; the others are 2 to 8.
const upright = 1

// orientation reads a JPEG's Exif orientation. Phones store photographs
// sideways and rely on it, and encoding again would lose it.
func orientation(data []byte) int {
	const tag, entrySize = 0x0112, 12
	_, tiff, _ := bytes.Cut(data[:min(len(data), 1<<16)], []byte("Exif\x00\x00"))
	if !bytes.HasPrefix(data, []byte("\xff\xd8")) || len(tiff) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(uint64(order.Uint32(tiff[4:])), uint64(len(tiff)-2)):]
	entries := directory[2:]
	for left := order.Uint16(directory); left > 0 && len(entries) >= entrySize; left-- {
		if value := order.Uint16(entries[8:]); order.Uint16(entries) == tag && value >= upright && value <= 8 {
			return int(value)
		}
		entries = entries[entrySize:]
	}
	return upright
}

// orient undoes an Exif orientation: each is some of a mirror, a flip and a transposition.
func orient(source *image.RGBA, turn int) *image.RGBA {
	if turn == upright {
		return source
	}
	mirror, flip := turn == 2 || turn == 3 || turn >= 7, turn == 3 || turn == 4 || turn == 6 || turn == 7
	transpose := turn >= 5
	size := source.Bounds().Size()
	bounds := image.Rect(0, 0, size.X, size.Y)
	if transpose {
		bounds = image.Rect(0, 0, size.Y, size.X)
	}
	out := image.NewRGBA(bounds)
	for y := range size.Y {
		for x := range size.X {
			toX, toY := x, y
			if mirror {
				toX = size.X - 1 - x
			}
			if flip {
				toY = size.Y - 1 - y
			}
			if transpose {
				toX, toY = toY, toX
			}
			out.SetRGBA(toX, toY, source.RGBAAt(x, y))
		}
	}
	return out
}
