package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// complaint is an error body, in the shapes of all vendors at once.
type complaint struct {
	Error    json.RawMessage // another complaint, or just words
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

// parseComplaint digs out the innermost complaint. A body that is no JSON is its own message.
func parseComplaint(body []byte) complaint {
	body = bytes.TrimSpace(body)
	var c complaint
	var list []json.RawMessage
	switch {
	case bytes.HasPrefix(body, []byte("<")), tooDeep(body): // a proxy's page adds nothing to the status
	case json.Unmarshal(body, &c.Message) == nil:
	case json.Unmarshal(body, &list) == nil && len(list) > 0:
		return parseComplaint(list[0])
	case Decode(body, &c) != nil:
		c.Message = string(body)
	case present(c.Error) && (c.Error[0] == '{' || c.Message == ""):
		return parseComplaint(c.Error)
	case c.Message == "" && present(c.Detail):
		return parseComplaint(c.Detail)
	case c.Message == "":
		c.Message = string(body)
	}
	return c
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
	var c complaint
	if Decode(event, &c) == nil && (present(c.Error) || c.Type == "error" || c.Object == "error") {
		return Reported(event)
	}
	return nil
}

func (c complaint) text() string {
	if c.Metadata.Raw == "" {
		return c.Message
	}
	return c.Message + ": " + cmp.Or(parseComplaint([]byte(c.Metadata.Raw)).Message, "no reason given")
}

// words joins, in lower case, everything that says what kind of failure this is.
func (c complaint) words() string {
	code, _ := c.Code.(string)
	status, _ := c.Status.(string)
	words := []string{c.text(), c.Type, code, status}
	for _, detail := range c.Details {
		words = append(words, detail.Reason)
	}
	return strings.ToLower(strings.Join(words, " "))
}

// status is the HTTP status that the complaint names for itself, or 0.
func (c complaint) status() int {
	for _, field := range []any{c.Code, c.Status} {
		if n, ok := field.(float64); ok && n >= 400 && n < 600 {
			return int(n)
		}
	}
	return c.HTTPCode
}

func (c complaint) retryDelay() time.Duration {
	for _, detail := range c.Details {
		if wait, err := time.ParseDuration(detail.RetryDelay); err == nil {
			return max(wait, 0)
		}
	}
	return 0
}

// quota returns the size of the exceeded quota whose id holds name.
func (c complaint) quota(name string) (size int, exceeded bool) {
	for _, detail := range c.Details {
		for _, v := range detail.Violations {
			if strings.Contains(v.QuotaID, name) {
				size, _ = strconv.Atoi(v.QuotaValue) // 0 where the size is not told
				return size, true
			}
		}
	}
	return 0, false
}
