package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// errorBody is the body of an error, in the shapes of all vendors at once.
type errorBody struct {
	Error    json.RawMessage // another errorBody, or just words
	Detail   json.RawMessage
	Message  string
	Type     string
	Object   string
	Status   any                  // a word for Google, a number for others
	Code     any                  // a word, a number or null
	HTTPCode int                  `json:"status_code"`
	Metadata struct{ Raw string } // OpenRouter: what the vendor behind it said
	Details  []struct {           // Google
		Reason     string
		RetryDelay string
		Violations []struct{ QuotaID, QuotaValue string }
	}
}

// parseErrorBody returns the innermost error. A body that is no JSON is its own message.
func parseErrorBody(body []byte) errorBody {
	body = bytes.TrimSpace(body)
	var b errorBody
	var list []json.RawMessage
	switch {
	case bytes.HasPrefix(body, []byte("<")), tooDeep(body): // a proxy's page adds nothing to the status
	case json.Unmarshal(body, &b.Message) == nil:
	case json.Unmarshal(body, &list) == nil && len(list) > 0:
		return parseErrorBody(list[0])
	case Decode(body, &b) != nil:
		b.Message = string(body)
	case present(b.Error) && (b.Error[0] == '{' || b.Message == ""):
		return parseErrorBody(b.Error)
	case b.Message == "" && present(b.Detail):
		return parseErrorBody(b.Detail)
	case b.Message == "":
		b.Message = string(body)
	}
	return b
}

func present(value json.RawMessage) bool {
	switch string(value) {
	case "", "null", "false", `""`, "{}":
		return false
	}
	return true
}

// reportedIn returns the error that an event carries, if any: status 200 only
// means that the stream began.
func reportedIn(event []byte) error {
	if !bytes.Contains(event, []byte(`"error"`)) {
		return nil
	}
	var b errorBody
	if Decode(event, &b) == nil && (present(b.Error) || b.Type == "error" || b.Object == "error") {
		return Reported(event)
	}
	return nil
}

func (b errorBody) text() string {
	if b.Metadata.Raw == "" {
		return b.Message
	}
	return b.Message + ": " + cmp.Or(parseErrorBody([]byte(b.Metadata.Raw)).Message, "no reason given")
}

// words joins, in lower case, everything that says what kind of failure this is.
func (b errorBody) words() string {
	code, _ := b.Code.(string)
	status, _ := b.Status.(string)
	words := []string{b.text(), b.Type, code, status}
	for _, detail := range b.Details {
		words = append(words, detail.Reason)
	}
	return strings.ToLower(strings.Join(words, " "))
}

// status is the HTTP status that the body names for itself, or 0.
func (b errorBody) status() int {
	for _, field := range []any{b.Code, b.Status} {
		if n, ok := field.(float64); ok && n >= 400 && n < 600 {
			return int(n)
		}
	}
	return b.HTTPCode
}

func (b errorBody) retryDelay() time.Duration {
	for _, detail := range b.Details {
		if wait, err := time.ParseDuration(detail.RetryDelay); err == nil {
			return max(wait, 0)
		}
	}
	// OpenAI and Groq write "try again in 1m2.5s", and hide their headers from a page.
	wait, _ := time.ParseDuration(wordAfter(b.words(), "try again in ")) // 0 for any other word
	return max(wait, 0)
}

// pictureLimit is the number of pictures that the body says a request may hold, or 0.
func (b errorBody) pictureLimit() int {
	limit, _ := strconv.Atoi(wordAfter(b.words(), "up to ", "at most ", "allowed of ", "maximum of ", "images > "))
	return limit
}

// wordAfter returns the word that follows the first of these phrases to occur, without its punctuation.
func wordAfter(text string, phrases ...string) string {
	for _, phrase := range phrases {
		if _, rest, found := strings.Cut(text, phrase); found {
			word, _, _ := strings.Cut(rest, " ")
			return strings.TrimRight(word, ".,;)\n")
		}
	}
	return ""
}

// quota returns the size of the exceeded quota whose id holds name.
func (b errorBody) quota(name string) (size int, exceeded bool) {
	for _, detail := range b.Details {
		for _, v := range detail.Violations {
			if strings.Contains(v.QuotaID, name) {
				size, _ = strconv.Atoi(v.QuotaValue) // 0 where the size is not told
				return size, true
			}
		}
	}
	return 0, false
}
