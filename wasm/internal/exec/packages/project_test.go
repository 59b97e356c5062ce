package packages_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/exec/packages"
	"buttercup/wasm/internal/platform/download/downloadtest"
	"buttercup/wasm/internal/storage/vfs"
)

// registry has a (which needs b 1, and c as a peer), b and c. It resolves ranges to the newest that fits.
func registry(t *testing.T) *host {
	const needs = `"dependencies": {"b": "^1.0.0"}, "peerDependencies": {"@s/c": "*"},`
	files := map[string]string{}
	for id, also := range map[string][]string{
		"a@1.0.0": nil, "a@1.1.0": {"a@%5E1.0.0", "a"}, "b@1.0.0": nil, "b@1.1.0": {"b@%5E1.0.0"},
		"b@2.0.0": nil, "b@2.1.0": {"b@%5E2.0.0", "b"}, "@s/c@1.0.0": nil, "@s/c@1.1.0": {"@s/c@%5E1.0.0"}, "@s/c@2.0.0": {"@s/c"},
	} {
		fields := map[bool]string{true: needs}[id[0] == 'a']
		for _, name := range append(also, id) {
			files[cdn+"/"+name+"/package.json"] = fmt.Sprintf(`{%s "version": %q}`, fields, id[strings.LastIndex(id, "@")+1:])
		}
	}
	return newHost(t, files)
}

const manifest = `{"dependencies": {"a": "^1.0.0", "b": "^2.0.0"}, "devDependencies": {"@s/c": "^1.0.0", "old": "npm:b@^1.0.0"}}`

// lookups follows each chain of names, such as "a b" for b from inside a.
func lookups(t *testing.T, files map[string]string, folder string) string {
	project, err := packages.OpenProject(vfs.Memory(files), registry(t).source(), folder)
	require.NoError(t, err)
	var ids []string
	for _, chain := range []string{"a", "b", "old", "a b", "a @s/c"} {
		var pkg *packages.Package
		for name := range strings.FieldsSeq(chain) {
			pkg, err = project.Lookup(pkg, name)
			require.NoError(t, err, chain)
		}
		ids = append(ids, pkg.ID())
	}
	_, err = project.Lookup(nil, "stranger")
	require.ErrorIs(t, err, packages.ErrNotInstalled)
	return strings.Join(ids, " ")
}

var lockFiles = map[string]string{
	"1 package-lock.json": `{"lockfileVersion": 1, "dependencies": {"b": {"version": "2.0.0"}, "@s/c": {"version": "1.0.0"},
		"old": {"version": "npm:b@1.0.0"}, "a": {"version": "1.0.0", "requires": {"b": "^1.0.0"}, "dependencies": {"b": {"version": "1.0.0"}}}}}`,
	"3 package-lock.json": `{"lockfileVersion": 3, "packages": {"": {}, "node_modules/b": {"version": "2.0.0"},
		"node_modules/@s/c": {"version": "1.0.0"}, "node_modules/old": {"name": "b", "version": "1.0.0"},
		"node_modules/a": {"version": "1.0.0", "dependencies": {"b": "^1.0.0"}}, "node_modules/a/node_modules/b": {"version": "1.0.0"}}}`,
	"6 pnpm-lock.yaml": `
dependencies: {a: {version: 1.0.0(@s/c@1.0.0)}, b: {version: 2.0.0}}
devDependencies: {'@s/c': {version: 1.0.0}, old: {version: /b@1.0.0}}
packages: {/a@1.0.0(@s/c@1.0.0): {dependencies: {b: 1.0.0, '@s/c': 1.0.0}}}`,
	"9 pnpm-lock.yaml": `
importers:
  .:
    dependencies: {a: {version: 1.0.0(@s/c@1.0.0)}, b: {version: 2.0.0}}
    devDependencies: {'@s/c': {version: 1.0.0}, old: {version: b@1.0.0}}
snapshots: {a@1.0.0(@s/c@1.0.0): {dependencies: {b: 1.0.0, '@s/c': 1.0.0}}}`,
	"1 yarn.lock": `# yarn lockfile v1
"@s/c@^1.0.0":
  version "1.0.0"
a@^1.0.0:
  version "1.0.0"
b@^1.0.0, "old@npm:b@^1.0.0":
  version "1.0.0"
b@^2.0.0:
  version "2.0.0"`,
	"4 yarn.lock": `"@s/c@npm:^1.0.0":
  version: 1.0.0
"a@npm:^1.0.0":
  version: 1.0.0
"b@npm:^1.0.0, old@npm:b@^1.0.0":
  version: 1.0.0
"b@npm:^2.0.0":
  version: 2.0.0`,
}

func TestALockFileDecidesEveryVersion(t *testing.T) {
	for kind, text := range lockFiles {
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			files := map[string]string{"app/package.json": manifest, "app/" + kind[2:]: saved}
			assert.Equal(t, "a@1.0.0 b@2.0.0 b@1.0.0 b@1.0.0 @s/c@1.0.0", lookups(t, files, "app/src"), kind)

			files["app/package.json"] = strings.Replace(manifest, "^2.0.0", "2.1.0", 1)
			assert.Equal(t, "a@1.0.0 b@2.1.0 b@1.0.0 b@1.0.0 @s/c@1.0.0", lookups(t, files, "app"), "%s, behind package.json", kind)
		}
	}
}

func TestWithoutALockFilePackageJSONDecides(t *testing.T) {
	assert.Equal(t, "a@1.1.0 b@2.1.0 b@1.1.0 b@1.1.0 @s/c@1.1.0", lookups(t, map[string]string{"package.json": manifest}, "."))
	overridden := `{"overrides": {"b": "$b"}, ` + manifest[1:]
	assert.Equal(t, "a@1.1.0 b@2.1.0 b@1.1.0 b@2.1.0 @s/c@1.1.0", lookups(t, map[string]string{"package.json": overridden}, "."))
}

func TestADamagedLockFileIsNamed(t *testing.T) {
	for _, name := range []string{"package-lock.json", "pnpm-lock.yaml"} {
		_, err := packages.OpenProject(vfs.Memory(map[string]string{"package.json": manifest, name: "{\n<<<<<<< HEAD\n"}), registry(t).source(), ".")
		assert.ErrorContains(t, err, name+": ")
	}
}

func TestPrefetchedFilesAreOneEntryOfTheCache(t *testing.T) {
	h := registry(t)
	names := []string{"/absent.js"}
	for i := range 40 {
		names = append(names, fmt.Sprintf("/%d.js", i))
		h.Files[cdn+"/b@1.0.0"+names[i+1]] = strings.Repeat("x", i)
	}
	for _, h.Offline = range []bool{false, true} {
		pkg, err := h.source().Find("b", "1.0.0")
		require.NoError(t, err)
		h.recalls.Store(0)
		pkg.Prefetch(names)
		h.Requests()
		for i, name := range names[1:] {
			data, err := pkg.Read(name)
			require.NoError(t, err)
			assert.Len(t, data, i)
		}
		_, err = pkg.Read(names[0])
		require.ErrorIs(t, err, packages.ErrNotFound)
		assert.Empty(t, h.Requests())
		assert.LessOrEqual(t, h.recalls.Load(), int32(2))
	}
}

func TestARefusalIsGivenInTheServersWords(t *testing.T) {
	const words = "Package size exceeded the configured limit of 150 MB."
	h := registry(t)
	h.Files[cdn+"/b@3.0.0/package.json"] = downloadtest.Forbidden + words + "\n"
	h.Files["https://data.test/packages/npm/b@1.0.0?structure=flat"] = downloadtest.Forbidden + `{"status": 403, "message": "` + words + `"}`
	source := h.source()
	_, err := source.Find("b", "3.0.0")
	require.ErrorContains(t, err, `status 403: "`+words)

	source.Data = "https://data.test"
	pkg, err := source.Find("b", "1.0.0")
	require.NoError(t, err)
	_, err = pkg.Files()
	require.ErrorIs(t, err, packages.ErrNoListing)
	require.ErrorContains(t, err, `status 403: "`+words)
}
