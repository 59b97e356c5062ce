package handler

import (
	"cmp"
	"context"
	"net/http"
	"path"
	"strings"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/platform/bridge"
)

func servePackages(mux *http.ServeMux, core bridge.Handler) {
	mux.Handle("POST "+toolchain.RoutePackageInfo, route(core, packageInfo))
	mux.Handle("POST "+toolchain.RoutePackageFile, route(core, packageFile))
}

func catalogFor(req request[toolchain.PackageQuery]) packages.Catalog {
	return packages.Catalog{Download: req.Host.Download, CDN: req.Args.CDN, Data: req.Args.Data}
}

func packageInfo(_ context.Context, req request[toolchain.PackageQuery]) (reply toolchain.Reply[toolchain.PackageAnswer], err error) {
	catalog := catalogFor(req)
	pkg, _, err := catalog.Named(req.Args.Name, req.Args.Version)
	if err != nil {
		return reply, err
	}
	reply.Value.Version = pkg.Version
	reply.Value.Text, err = catalog.Describe(pkg)
	return reply, err
}

func packageFile(_ context.Context, req request[toolchain.PackageQuery]) (reply toolchain.Reply[toolchain.PackageAnswer], err error) {
	catalog := catalogFor(req)
	pkg, entry, err := catalog.Named(req.Args.Name, req.Args.Version)
	if err != nil {
		return reply, err
	}
	name := path.Join("/", cmp.Or(strings.TrimSpace(req.Args.Path), entry))
	data, err := catalog.ReadOrList(pkg, name)
	reply.Value, reply.Blobs = toolchain.PackageAnswer{Version: pkg.Version, Text: pkg.ID() + name}, [][]byte{data}
	return reply, err
}
