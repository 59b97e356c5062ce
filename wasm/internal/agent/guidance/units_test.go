package guidance_test

import (
	"fmt"
	"testing"
)

func TestANumberKeepsTheUnitOfTheOneThatItReplaces(t *testing.T) {
	for _, c := range []struct{ request, old, written, want string }{
		{"From 50 to 40 dollars.", "5000", "40", "4000"},
		{"Wait 3 seconds, not 2.", "2000", "3", "3000"},
		{"The rate is 19 percent, not 20.", "0.2", "19", "0.19"},
		{"From 50 to 40.", "50", "40", "40"},
		{"From 50 to 40 dollars.", "5000", "4000", "4000"},
		{"Wait 500 ms instead of 2 seconds.", "2000", "500", "500"},
		{"Show 20 on each page, from page 1.", "100", "20", "20"},
		{"From 50 to 1234567.89 dollars.", "5000", "1234567.89", "123456789"},
		{"The rate is 7 percent, not 20.", "0.2", "7", "0.07"},
		{"Make it 40.", "5000", "40", "40"},
	} {
		text := func(value string) string { return fmt.Sprintf("export const limit = %s;\n", value) }
		expect(t, c.request, writing("a.js", text(c.written)), files{"a.js": text(c.old)}, files{"a.js": text(c.want)}, "Changed")
	}
}
