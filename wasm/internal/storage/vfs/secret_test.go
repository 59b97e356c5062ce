package vfs_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/storage/vfs"
)

func TestSecretsFilesAreKnownByTheirPaths(t *testing.T) {
	for name := range strings.FieldsSeq(`.env app/.env.local .ENV .env.production.local prod.env .envrc .npmrc tls/server.key id_ed25519
		.ssh/work .aws/credentials .docker/config.json .dev.vars`) {
		assert.True(t, vfs.IsSecret(name), name)
	}
	for name := range strings.FieldsSeq(`.env.example .env.local.sample example.env env.js vite-env.d.ts id_rsa.pub keys.js
		src/credentials/form.tsx .env/lib/site.py .docker/Dockerfile`) {
		assert.False(t, vfs.IsSecret(name), name)
	}
}
