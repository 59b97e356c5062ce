package bundle

import (
	"github.com/evanw/esbuild/pkg/api"
)

// Warm runs a small build and drops it. A first build takes several times as long
// as the next: esbuild parses its own runtime, and the browser compiles what runs.
func Warm() {
	sources := map[string]string{
		"a.tsx": `import { useState } from "made:module.exports = {}"; import "workspace:b.css";
			export default function A({ a = 1 }: { a?: number }) {
				const [b, c] = useState<string[]>([]);
				for (const d of b) if (d) c([...b, ` + "`${a}`" + `]);
				return <p onClick={async () => await location.href}>{b.map((e) => e + 1)}</p>;
			}`,
		"b.css": `a:hover > .b { color: #123; margin: 0 1px } @media (width > 1px) { a { top: calc(1px + 2%) } }`,
	}
	options := api.BuildOptions{Format: api.FormatESModule, Sourcemap: api.SourceMapExternal, Define: defines()}
	build(options, module{inWorkspace, "a.tsx"},
		func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			result, _ := resolveGenerated(args)
			return result, nil
		},
		func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			code := sources[args.Path]
			return api.OnLoadResult{Contents: &code, Loader: loaderFor(args.Path)}, nil
		})
}
