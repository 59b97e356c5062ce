package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/tools/tool"
)

// Prefix starts the name of every tool and prompt of a server.
const Prefix = "mcp__"

// MaxListed is the most that is read of one of a server's lists.
const MaxListed = 1000

// The lists that a server may offer.
const (
	Tools     = "tools"
	Prompts   = "prompts"
	Resources = "resources"
)

// Offer is what a server has. Its slices are replaced, never changed.
type Offer struct {
	Tools     []Tool
	Prompts   []Prompt
	Resources []Resource
}

// Tool is a server's tool, in the form that a model is given.
type Tool struct {
	// Name is the model's name for it, and OwnName the server's.
	Name, OwnName string
	Description   string
	Schema        *tool.Schema
	// Fit is false if a vendor may refuse its definition.
	Fit bool
	// ReadOnly is the server's own claim, and allows nothing.
	ReadOnly bool
	// Digest changes with its definition.
	Digest string
}

// Resource is something that a message can mention. The URI of a template has {parts} to fill in.
type Resource struct{ URI, Name string }

// Read fills in one list. Beside an error it has what came before that.
func (o *Offer) Read(ctx context.Context, conn Conn, server, list string) error {
	if capabilities := objectOf(conn.Info()).object("capabilities"); !capabilities.has(list) && (list != Tools || len(capabilities.keys) > 0) {
		return nil
	}
	items, err := readPages(ctx, conn, list+"/list", list)
	if err != nil && len(items) == 0 {
		return err
	}
	switch list {
	case Tools:
		o.Tools = toolsOf(server, items)
	case Prompts:
		o.Prompts = promptsOf(server, items)
	case Resources:
		templates, _ := readPages(ctx, conn, "resources/templates/list", "resourceTemplates") // many servers lack the method
		o.Resources = nil
		for _, item := range append(items, templates...) {
			o.Resources = append(o.Resources, Resource{cmp.Or(item.text("uri"), item.text("uriTemplate")), cmp.Or(item.text("title"), item.text("name"))})
		}
	}
	return err
}

func readPages(ctx context.Context, conn Conn, method, key string) (items []object, _ error) {
	params, seen := map[string]string{}, map[string]bool{"": true}
	for range MaxListed {
		raw, err := conn.Request(ctx, method, encode(params), nil)
		if err != nil {
			return items, fmt.Errorf("%s failed: %w", method, cmp.Or(context.Cause(ctx), err))
		}
		page := objectOf(raw)
		for _, item := range page.list(key) {
			if len(items) == MaxListed {
				return items, fmt.Errorf("only the first %d of its %s are listed", MaxListed, key)
			}
			items = append(items, objectOf(item))
		}
		if params["cursor"] = page.text("nextCursor"); seen[params["cursor"]] {
			return items, nil
		}
		seen[params["cursor"]] = true
	}
	return items, fmt.Errorf("its list of %s does not end", key)
}

// toolsOf sorts by name, so that a server which lists in any order leaves the model's cache alone.
func toolsOf(server string, items []object) (tools []Tool) {
	byName, names := map[string]object{}, map[string]bool{}
	var sorted []string
	for _, item := range items {
		if own := item.text("name"); own != "" && byName[own].values == nil {
			byName[own], sorted = item, append(sorted, own)
		}
	}
	slices.Sort(sorted)
	for _, own := range sorted {
		item := byName[own]
		t := Tool{Name: nameFor(server, own, names), OwnName: own, ReadOnly: item.object("annotations").text("readOnlyHint") == "true"}
		t.Description = phrase.ClipBytes(strings.TrimSpace(cmp.Or(item.text("description"), item.text("title"), own)), maxDescription)
		t.Schema, t.Fit = schemaOf(item.values["inputSchema"])
		var schema, annotations any // decoded, since the order of keys is no change
		_, _ = json.Unmarshal(item.values["inputSchema"], &schema), json.Unmarshal(item.values["annotations"], &annotations)
		t.Digest = Digest(own, item.text("description"), schema, annotations)
		tools = append(tools, t)
	}
	return tools
}

var notInNames = pattern.Lazy(`[^A-Za-z0-9_-]`)

// nameFor gives a name that every vendor takes, and that is not among those taken.
func nameFor(server, own string, taken map[string]bool) string {
	const longest = 64
	clean := notInNames().ReplaceAllString(own, "_")
	name := Prefix + server + "__" + clean
	if len(name) > longest || taken[name] {
		name = fmt.Sprintf("%.57s_%.6s", fmt.Sprintf("%s%.*s__%s", Prefix, max(12, 50-len(clean)), server, clean), Digest(server, own))
	}
	taken[name] = true
	return name
}
