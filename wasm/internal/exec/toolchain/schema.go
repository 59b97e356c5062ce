package toolchain

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"buttercup/wasm/internal/tools/tool"
)

// RouteSchema takes a JSON Schema, and answers a SchemaReading. RouteValidate takes a Validation, and fails if it does.
const (
	RouteSchema   = "/schema"
	RouteValidate = "/validate"
)

// SchemaReading carries a tool.Schema, which would otherwise be encoded as its Full alone.
type SchemaReading struct {
	Part *tool.Schema
	Full json.RawMessage
}

// Validation is a call's arguments, and the schema that they should fit.
type Validation struct{ Schema, Arguments json.RawMessage }

// ReadSchema reads the schema of a tool's arguments. Only one that is not plain starts
// the toolchain, and its reading is cached, so that the next start need not wait for that.
func (c Client) ReadSchema(ctx context.Context, raw json.RawMessage) (*tool.Schema, error) {
	if schema, ok := tool.PlainSchema(raw); ok {
		return schema, nil
	}
	key := fmt.Sprintf("schema-1:%x", sha256.Sum256(raw))
	var read SchemaReading
	if cached, _ := c.Cache.CacheGet(ctx, key); json.Unmarshal(cached, &read) != nil || read.Part == nil {
		reply, err := Call[json.RawMessage](ctx, c, Job{Route: RouteSchema, Args: raw})
		if err == nil {
			err = json.Unmarshal(reply.Value, &read)
		}
		if err != nil {
			return nil, err
		}
		c.Cache.CachePut(ctx, key, reply.Value)
	}
	read.Part.Full = read.Full
	return read.Part, nil
}

// Validate applies the keywords that tool.Check leaves alone, such as minimum and pattern.
func (c Client) Validate(ctx context.Context, schema *tool.Schema, args json.RawMessage) error {
	if schema.Full == nil {
		return nil
	}
	_, err := Call[json.RawMessage](ctx, c, Job{Route: RouteValidate, Args: Validation{schema.Full, args}})
	return err
}
