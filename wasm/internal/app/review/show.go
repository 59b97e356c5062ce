package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/patch"
)

// A page ends at the first of these that it reaches, so its cost does not grow with the request. No file shows more than mostRows.
const (
	pageFiles = 20
	pageBytes = 256 << 10
	mostRows  = 2000
)

// Show gives a page of a request's changes.
func Show(_ context.Context, c *chat.Chat, in protocol.ReviewChanges) (protocol.Review, error) {
	r, err := findRequest(c.Log, in.Step)
	if err != nil {
		return protocol.Review{}, err
	}
	all, now := r.changes(), c.Workspace.Tree()
	wanted := filtered(all, in.Filter)
	page := protocol.Review{Step: r[0].ID, Title: r[0].Label, Summary: summary(all, wanted, r.outside()), Files: []protocol.ReviewedFile{}}
	from := min(max(in.From, 0), len(wanted))
	next := wanted[from:min(from+pageFiles, len(wanted))]
	preload(next, func(c change) vfs.Tree { return c.before })
	preload(next, func(c change) vfs.Tree { return c.after })
	size := 0
	for _, change := range next {
		file := change.reviewed(contentAt(now, change.path))
		page.Files = append(page.Files, file)
		if size += len(file.Before) + len(file.After); size > pageBytes {
			break
		}
		if c.Host.Yield != nil {
			c.Host.Yield()
		}
	}
	if end := from + len(page.Files); end < len(wanted) {
		page.Next, page.Rest = end, len(wanted)-end
	}
	return page, nil
}

func filtered(all []change, filter string) []change {
	keep := func(wanted func(path string) bool) []change {
		return slices.DeleteFunc(slices.Clone(all), func(c change) bool { return !wanted(c.path) })
	}
	if named, ok := pathIn(all, filter); ok {
		return keep(func(path string) bool { return path == named })
	}
	words := strings.Fields(vfs.Fold(strings.TrimPrefix(filter, "@")))
	return keep(func(path string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(vfs.Fold(path), word) })
	})
}

func summary(all, wanted []change, outside []string) string {
	text := phrase.Count(len(pathsOf(all)), "file") + " changed."
	if len(wanted) < len(all) {
		text = fmt.Sprintf("%d of %s", len(pathsOf(wanted)), text)
	}
	if len(outside) > 0 {
		text += " Not shown, as another program has changed them since: " + phrase.Some(outside) + "."
	}
	return text
}

func stateOf(refusal error) protocol.ChangeState {
	switch {
	case refusal == nil:
		return ""
	case errors.Is(refusal, patch.ErrReverted):
		return protocol.Reverted
	}
	return protocol.ChangedSince
}

func (c change) reviewed(now content) protocol.ReviewedFile {
	before, after := contentAt(c.before, c.path), contentAt(c.after, c.path)
	_, refusal := c.takeBack(now, 0)
	file := protocol.ReviewedFile{Path: c.path, Kind: "changed", Version: after.version, State: stateOf(refusal)}
	if before.version == "" {
		file.Kind = "added"
	} else if after.version == "" {
		file.Kind = "removed"
	}
	was, oldEncoding, errBefore := before.text()
	left, newEncoding, errAfter := after.text()
	if err := cmp.Or(errBefore, errAfter); err != nil {
		file.Summary, file.Note = vfs.Size(before.size)+" → "+vfs.Size(after.size), phrase.Sentence(err)+"."
		return file
	}
	compared := patch.Compare(was, left)
	fill(&file, compared)
	if file.Kind == "changed" {
		file.Note = strings.TrimSpace(unseenChanges(was, left, oldEncoding != newEncoding) + file.Note)
	}
	hunkState := func(int) protocol.ChangeState { return file.State }
	if file.Kind == "changed" && now.version != "" && now.version != after.version {
		if text, _, err := now.text(); err == nil {
			later := compared.Since(text)
			hunkState = func(i int) protocol.ChangeState { return stateOf(later.Check(i)) }
		}
	}
	for i := range file.Hunks {
		file.Hunks[i].State = hunkState(i)
	}
	return file
}

// unseenChanges words what differs between two texts and shows in no line.
func unseenChanges(was, left string, recoded bool) (note string) {
	names := map[string]string{"\n": "LF", "\r\n": "CRLF", "\r": "CR"}
	if old, now := patch.Newline(was), patch.Newline(left); old != now && strings.Contains(was, old) && strings.Contains(left, now) {
		note = "The line ends changed from " + names[old] + " to " + names[now] + ". "
	} else if was != left && patch.Plain(was) == patch.Plain(left) {
		note = "Only line ends changed. "
	}
	if ends := func(text string) bool { return text == "" || strings.ContainsAny(text[len(text)-1:], "\r\n") }; ends(was) != ends(left) {
		note += "The line break at the end of the file changed. "
	}
	if recoded {
		note += "The encoding or the BOM changed. "
	}
	return note
}

// fill gives a file its hunks, its counts and the texts to colour them by.
func fill(file *protocol.ReviewedFile, c patch.Comparison) {
	var added, removed, room, oldEnd, newEnd = 0, 0, mostRows, 0, 0
	for _, h := range c.Hunks {
		for _, e := range h.Splices {
			added, removed = added+e.ReplEnd-e.ReplStart, removed+e.End-e.Start
		}
		if room <= 0 {
			room = -1
			continue
		}
		rows := rowsOf(c, h)
		file.Hunks = append(file.Hunks, protocol.Hunk{Line: h.ReplStart + 1, Rows: rows[:min(len(rows), room)]})
		room, oldEnd, newEnd = room-len(rows), min(h.End+patch.Context, len(c.Before)), min(h.ReplEnd+patch.Context, len(c.After))
	}
	file.Summary = patch.Change{Added: added, Removed: removed}.Summary()
	file.Before, file.After = strings.Join(c.Before[:oldEnd], ""), strings.Join(c.After[:newEnd], "")
	if room < 0 {
		file.Note = "Only the first " + phrase.Thousands(mostRows) + " lines of the diff are shown."
	}
}

func rowsOf(c patch.Comparison, h patch.Hunk) (rows []protocol.HunkRow) {
	at := max(h.ReplStart-patch.Context, 0)
	unchanged := func(end int) {
		for ; at < end; at++ {
			rows = append(rows, protocol.HunkRow{Sign: " ", Line: at + 1, Parts: []string{strings.TrimSuffix(c.After[at], "\n")}})
		}
	}
	for _, e := range h.Splices {
		unchanged(e.ReplStart)
		was, now := patch.MarkWords(c.Before[e.Start:min(e.End, e.Start+mostRows+1)], c.After[e.ReplStart:min(e.ReplEnd, e.ReplStart+mostRows+1)])
		for i, parts := range was {
			rows = append(rows, protocol.HunkRow{Sign: "-", Line: e.Start + i + 1, Parts: parts})
		}
		for i, parts := range now {
			rows = append(rows, protocol.HunkRow{Sign: "+", Line: e.ReplStart + i + 1, Parts: parts})
		}
		at = e.ReplEnd
	}
	unchanged(min(h.ReplEnd+patch.Context, len(c.After)))
	return rows
}

// Text is a review for a script to read.
func Text(review protocol.Review) string {
	var b strings.Builder
	b.WriteString(review.Summary)
	for _, file := range review.Files {
		b.WriteString("\n\n" + strings.TrimSpace(fmt.Sprintf("%s %s %s %s %s", file.Kind, file.Path, file.Summary, file.State, file.Note)))
		for i, hunk := range file.Hunks {
			b.WriteString("\n" + strings.TrimSpace(fmt.Sprintf("@@ hunk %d, line %d %s", i+1, hunk.Line, hunk.State)))
			for _, row := range hunk.Rows {
				b.WriteString("\n" + row.Sign + strings.Join(row.Parts, ""))
			}
		}
	}
	if review.Rest > 0 {
		b.WriteString("\n\nAnd " + phrase.Count(review.Rest, "more file") + ".")
	}
	return b.String()
}
