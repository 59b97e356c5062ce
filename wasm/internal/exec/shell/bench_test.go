package shell

import "testing"

// BenchmarkProgram is the native side of e2e/bench/shell.mjs.
func BenchmarkProgram(b *testing.B) {
	before := files{"p.wasm": buildProgram(b)}
	for b.Loop() {
		result, _ := run(b, before, "time -p ./p.wasm hash 0; ./p.wasm hash 64")
		b.Log(result.Output)
	}
}
