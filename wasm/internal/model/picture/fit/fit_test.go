package fit

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/picture"
)

// corner is black, with its top left quarter white.
func corner(width, height int) image.Image {
	img := image.NewGray(image.Rect(0, 0, width, height))
	draw.Draw(img, image.Rect(0, 0, width/2, height/2), image.White, image.Point{}, draw.Src)
	return img
}

func asPNG(t *testing.T, img image.Image) []byte {
	var out bytes.Buffer
	require.NoError(t, png.Encode(&out, img))
	return out.Bytes()
}

func fitted(t *testing.T, data []byte) (image.Image, string) {
	fit, err := Fit(data)
	require.NoError(t, err)
	img, format, err := image.Decode(bytes.NewReader(fit.Data))
	require.NoError(t, err)
	require.Equal(t, "image/"+format, fit.MediaType)
	return img, format
}

func bright(img image.Image, at image.Point) bool {
	red, _, _, _ := img.At(at.X, at.Y).RGBA()
	return red > 0x8000
}

func TestSmallPictureIsUntouched(t *testing.T) {
	data := asPNG(t, corner(40, 20))
	fit, err := Fit(data)
	require.NoError(t, err)
	assert.Equal(t, data, fit.Data)
}

func TestLargePictureKeepsItsShape(t *testing.T) {
	img, _ := fitted(t, asPNG(t, corner(200, 6272)))
	assert.Equal(t, image.Pt(50, picture.MaxEdge), img.Bounds().Size())
	assert.True(t, bright(img, image.Pt(20, 700)))
	assert.False(t, bright(img, image.Pt(30, 700)))

	sliver, _ := fitted(t, asPNG(t, corner(9000, 1)))
	assert.Equal(t, image.Pt(picture.MaxEdge, 1), sliver.Bounds().Size())
}

func TestGIFAndWebPBecomePNG(t *testing.T) {
	var asGIF bytes.Buffer
	require.NoError(t, gif.Encode(&asGIF, corner(8, 8), nil))
	asWebP, err := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	require.NoError(t, err)
	for kind, data := range map[string][]byte{"image/gif": asGIF.Bytes(), "image/webp": asWebP} {
		assert.Equal(t, kind, picture.MediaType(data))
		_, format := fitted(t, data)
		assert.Equal(t, "png", format)
	}
}

func TestPhotographIsTurnedUpright(t *testing.T) {
	var photo bytes.Buffer
	require.NoError(t, jpeg.Encode(&photo, corner(64, 32), nil))
	for turn, white := range map[byte]image.Point{
		1: {4, 4}, 2: {60, 4}, 3: {60, 28}, 4: {4, 28}, 5: {4, 4}, 6: {28, 4}, 7: {28, 60}, 8: {4, 60},
	} {
		exif := []byte("\xff\xe1\x00\x1eExif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00")
		img, _ := fitted(t, slices.Concat(photo.Bytes()[:2], exif, []byte{turn, 0, 0}, photo.Bytes()[2:]))
		assert.True(t, bright(img, white), turn)
		assert.Equal(t, turn >= 5, img.Bounds().Dy() == 64, turn)
	}
}

func TestRefusals(t *testing.T) {
	whole := asPNG(t, corner(40, 20))
	for want, data := range map[string][]byte{
		"not a PNG":     []byte("<svg/>"),
		"damaged":       whole[:len(whole)-20],
		"65535 × 65535": []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"),
	} {
		_, err := Fit(data)
		assert.ErrorContains(t, err, want)
	}
	assert.Empty(t, picture.MediaType([]byte("GIF is a format")))
}
