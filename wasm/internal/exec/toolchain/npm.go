package toolchain

import (
	"context"

	"buttercup/wasm/internal/platform/bridge"
)

// These routes take a PackageQuery, and answer a PackageAnswer whose file is its blob.
const (
	RoutePackageInfo = "/package/info"
	RoutePackageFile = "/package/file"
)

// PackageQuery names an npm package, and perhaps a path in it, as a model wrote them.
type PackageQuery struct {
	Name, Version, Path string
	// CDN and Data are the settings cdnUrl and cdnDataUrl.
	CDN, Data string
}

// PackageAnswer is what was found. Text describes the package, or names the file.
type PackageAnswer struct {
	Version, Text string
	File          []byte `json:"-"`
}

// AskPackage looks up a package by one of the two routes.
func (c Client) AskPackage(ctx context.Context, route string, query PackageQuery) (PackageAnswer, error) {
	reply, err := Call[PackageAnswer](ctx, c, Job{Route: route, Args: query, Online: true})
	reply.Value.File = bridge.Payload{Blobs: reply.Blobs}.Blob()
	return reply.Value, err
}
