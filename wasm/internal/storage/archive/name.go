package archive

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// Filename makes a name that any system can save, with the given extension, of one that a user or a model chose.
func Filename(wanted, extension string) string {
	if cut := len(wanted) - len(extension); cut >= 0 && strings.EqualFold(wanted[cut:], extension) {
		wanted = wanted[:cut]
	}
	unsafe := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && r != '_' && r != '.' && r != '-'
	}
	stem := strings.Trim(strings.Join(strings.FieldsFunc(wanted, unsafe), "-"), ".-")
	return fmt.Sprintf("%.60s%s", cmp.Or(stem, "workspace"), extension)
}
