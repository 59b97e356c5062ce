package toolchain

import (
	"context"
	"errors"

	"buttercup/wasm/internal/model/picture"
)

// RoutePicture takes an image file as its blob, and answers a picture.Fitted whose data is its blob.
const RoutePicture = "/picture"

// FitPicture implements picture.Fitter.
func (c Client) FitPicture(ctx context.Context, data []byte) (picture.Fitted, error) {
	reply, err := Call[picture.Fitted](ctx, c, Job{Route: RoutePicture, Blobs: [][]byte{data}})
	if err == nil && len(reply.Blobs) != 1 {
		err = errors.New("the toolchain sent no picture")
	}
	if err != nil {
		return picture.Fitted{}, err
	}
	reply.Value.Data = reply.Blobs[0]
	return reply.Value, nil
}
