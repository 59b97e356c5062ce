package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "buttercup/wasm/internal/app/apptest"
)

const (
	teaPage = "<form>\n  <select id=\"size\">\n    <option value=\"small\">Small</option>\n    <option value=\"large\">Large</option>\n  </select>\n</form>\n" +
		"<p id=\"cost\"></p>\n<script type=\"module\" src=\"main.js\"></script>\n"
	teaForm = "const COST = { small: 2, large: 3 };\n\nexport function start() {\n" +
		"  document.getElementById(\"cost\").textContent = COST[document.getElementById(\"size\").value];\n}\n"
	teaMain = "import { start } from \"./tea.js\";\n\nstart();\n"
)

func teaSite(page, form string) files {
	return files{"index.html": page, "tea.js": form, "main.js": teaMain}
}

func TestAReportedFaultIsPutDownToTheOneIdOrValueOnWhichPageAndScriptDiffer(t *testing.T) {
	expect(t, "The tea page shows no cost.", reporting, teaSite(teaPage, strings.Replace(teaForm, `"cost"`, `"sum"`, 1)), files{"tea.js": teaForm}, "Changed `tea.js`")
	broken := strings.Replace(teaPage, `"large"`, `"big"`, 1)
	expect(t, "A large tea has no cost.", reporting, teaSite(broken, teaForm), files{"index.html": teaPage}, "Changed `index.html`")
	expect(t, "The cost of tea is slow to show.", reporting, teaSite(broken, teaForm), files{}, "No file was changed")
	made := teaForm + "toast.setAttribute(\"id\", \"note\");\ndocument.getElementById(\"note\").remove();\n"
	expect(t, "The tea page shows no cost.", reporting, teaSite(strings.Replace(teaPage, "</form>", "<input id=\"milk\"></form>", 1), made), files{}, "No file was changed")
	twoLeft := strings.Replace(teaPage, "</form>", "<input id=\"milk\"></form>", 1)
	expect(t, "The tea page shows no cost.", reporting, teaSite(twoLeft, strings.Replace(teaForm, `"cost"`, `"sum"`, 1)), files{}, "No file was changed")
}

func TestANewKeyOfATableIsOfferedInThePagesList(t *testing.T) {
	form := strings.Replace(teaForm, "3 }", "3, pot: 5 }", 1)
	page := strings.Replace(teaPage, "  </select>", "    <option value=\"pot\">Pot</option>\n  </select>", 1)
	expect(t, "We now sell tea by the pot, for 5.", writing("tea.js", form, "has no option \"pot\"", "```\n"+page+"```"), teaSite(teaPage, teaForm), files{"tea.js": form, "index.html": page}, "Changed")
}

func TestANewControlLeavesThePageInOrderAndIsHandledBesideTheOthers(t *testing.T) {
	const box = "  <input type=\"checkbox\" id=\"milk\">\n"
	ticked := strings.Replace(box, ">", " checked>", 1)
	spoilt := strings.Replace(teaPage, "</form>\n", ticked, 1) + "</form>\n"
	for byDefault, want := range map[string]string{"No": box, "Yes": ticked} {
		guided(t, func(tab *Tab) {
			tab.Always(writing("index.html", spoilt, "on by default", byDefault))
			tab.Start("Add a checkbox with the id milk, which adds 1 to the cost.")()
			assert.Equal(t, strings.Replace(teaPage, "</form>", want+"</form>", 1), tab.File("index.html"))
			assert.Contains(t, strings.Join(questions(tab), "\n"), "must change in tea.js")
		}, "index.html", teaPage, "tea.js", teaForm, "main.js", teaMain)
	}
}

func questions(tab *Tab) (all []string) {
	for _, asked := range tab.Sent() {
		all = append(all, asked.Last())
	}
	return all
}
