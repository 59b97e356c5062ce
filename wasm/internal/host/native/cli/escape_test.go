//go:build !js

package cli

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPlainKeepsRightToLeftTextAndNoControl(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b[2J\u009b2J\x9b\u009d\x7f\r\n\tb": "a�[2J�2J���\n\tb",
		"safe\u202etxt.exe\u202d":               "safe�txt.exe�",
		"\u202bשלום\u202c \u2067مرحبا\u2069":    "שלום مرحبا",
		"שלום\u200f! می\u200cخواهم\u061c 👩‍💻":   "שלום\u200f! می\u200cخواهم\u061c 👩‍💻",
	} {
		assert.Equal(t, want, plain(text))
	}
}

func TestJSONHoldsNoControlAndKeepsItsValues(t *testing.T) {
	const text = "a\u009b2J\u202e\u2066\x7f\\\u009b שלום"
	var out bytes.Buffer
	require.NoError(t, jsonLines(&out, text))
	assert.Equal(t, `"a\u009b2J\u202e\u2066\u007f\\\u009b שלום"`+"\n", out.String())
	var back string
	require.NoError(t, json.Unmarshal(out.Bytes(), &back))
	assert.Equal(t, text, back)
}
