package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"
)

const header = `// Generated from wasm/internal/protocol by "make declarations". Do not edit.

/** All that passes between the core and the page. Go's nil slices and maps arrive as null. */
declare namespace Core {
  /** What every event has beside its own fields. One that is about no workspace has neither id. */
  interface Envelope<K> extends Where {
    type: K;
    /** Counts the client's events from 1. */
    seq: number;
  }
  type Event<K extends keyof Events = keyof Events> = { [T in K]: Envelope<T> & Events[T] }[K];
`

var folders = []string{"wasm/internal/protocol", "wasm/internal/eval/trace", "wasm/internal/eval/flow"}

// rawFields gives the types of the fields that the core passes on as raw JSON, so as not to link their packages.
var rawFields = map[string]ast.Expr{
	"Trace.View":   ast.NewIdent("trace.View"),
	"Trace.Checks": &ast.ArrayType{Elt: ast.NewIdent("flow.Check")},
}

var basicTypes = map[string]string{
	"string": "string", "bool": "boolean", "any": "unknown", "int": "number", "int64": "number", "float64": "number",
}

// generator declares each type that an event or a command leads to.
type generator struct {
	source   source
	declared map[string]string // by TypeScript name
	errs     []error
}

// generate returns the declarations for the repository at root.
func generate(root fs.FS) (string, error) {
	g := generator{source: source{}, declared: map[string]string{}}
	for _, folder := range folders {
		if err := g.source.read(root, folder); err != nil {
			return "", err
		}
	}
	g.refer("protocol", ast.NewIdent("Where"))
	var events, commands string
	for _, key := range slices.Sorted(maps.Keys(g.source)) {
		t := g.source[key]
		if name := t.returns["Type"]; name != "" && t.pkg == "protocol" {
			events += fmt.Sprintf("    %s: %s;\n", name, g.declare(t))
		}
		if name := t.returns["Command"]; name != "" && t.pkg == "protocol" {
			commands += fmt.Sprintf("    %s: { args: %s; answer: %s };\n", name, g.declare(t), g.answer(t))
		}
	}
	text := header + "\n  interface Events {\n" + events + "  }\n\n  interface Commands {\n" + commands + "  }\n"
	for _, name := range slices.Sorted(maps.Keys(g.declared)) {
		text += "\n" + g.declared[name]
	}
	return text + "}\n", errors.Join(g.errs...)
}

func (g *generator) fail(format string, args ...any) string {
	g.errs = append(g.errs, fmt.Errorf(format, args...))
	return "never"
}

// answer is the T of the Returns[T] that a command embeds.
func (g *generator) answer(command *goType) string {
	if body, ok := command.expr.(*ast.StructType); ok {
		for _, field := range body.Fields.List {
			if returns, ok := field.Type.(*ast.IndexExpr); ok {
				return g.nullable(command.pkg, returns.Index)
			}
		}
	}
	return g.fail("the command %s embeds no Returns", command.name)
}

// declare writes a type's declaration, once, and returns its name.
func (g *generator) declare(t *goType) string {
	name := t.name
	if t.pkg != "protocol" {
		name = strings.ToUpper(t.pkg[:1]) + t.pkg[1:] + name
	}
	if _, begun := g.declared[name]; begun {
		return name
	}
	g.declared[name] = "" // a type may lead back to itself
	text := comment("  ", t.doc)
	if body, ok := t.expr.(*ast.StructType); ok {
		text += fmt.Sprintf("  interface %s {\n%s  }\n", name, g.fields(t, body))
	} else {
		text += fmt.Sprintf("  type %s = %s;\n", name, cmp.Or(strings.Join(t.constants, " | "), g.refer(t.pkg, t.expr)))
	}
	g.declared[name] = text
	return name
}

// fields lists a struct's members as encoding/json writes them.
func (g *generator) fields(t *goType, body *ast.StructType) (text string) {
	for _, field := range body.Fields.List {
		if len(field.Names) == 0 {
			text += g.embedded(t, field.Type)
		}
		var tag string
		if field.Tag != nil {
			tag = reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json")
		}
		name, options, _ := strings.Cut(tag, ",")
		for _, ident := range field.Names {
			if !ident.IsExported() || tag == "-" {
				continue
			}
			expr := cmp.Or(rawFields[t.name+"."+ident.Name], field.Type)
			text += comment("    ", cmp.Or(field.Doc, field.Comment)) + "    " + cmp.Or(name, ident.Name)
			if strings.Contains(options, "omit") {
				text += "?: " + g.refer(t.pkg, expr) + ";\n"
			} else {
				text += ": " + g.nullable(t.pkg, expr) + ";\n"
			}
		}
	}
	return text
}

// embedded lists the members that an embedded struct adds. Every command has a Where, so none repeats it.
func (g *generator) embedded(outer *goType, expr ast.Expr) string {
	name := types.ExprString(expr)
	if name == "Where" || strings.HasPrefix(name, "Returns[") {
		return ""
	}
	t := g.source.named(outer.pkg, name)
	if body, ok := t.expr.(*ast.StructType); ok {
		return g.fields(t, body)
	}
	return g.fail("%s embeds %s, which is not a struct of its package", outer.name, name)
}

// nullable is refer for a value that is written even when it is nil.
func (g *generator) nullable(pkg string, expr ast.Expr) string {
	switch expr.(type) {
	case *ast.ArrayType, *ast.MapType, *ast.StarExpr:
		return g.refer(pkg, expr) + " | null"
	}
	return g.refer(pkg, expr)
}

// refer translates a type as a package spells it.
func (g *generator) refer(pkg string, expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return g.refer(pkg, expr.X)
	case *ast.ArrayType:
		return g.refer(pkg, expr.Elt) + "[]"
	case *ast.MapType:
		return "Record<string, " + g.refer(pkg, expr.Value) + ">"
	}
	name := types.ExprString(expr)
	if basic, ok := basicTypes[name]; ok {
		return basic
	}
	if t := cmp.Or(g.source[pkg+"."+name], g.source[name]); t != nil && t.expr != nil {
		return g.declare(t)
	}
	return g.fail("%s uses %s, whose JSON form is not known", pkg, name)
}

func comment(indent string, group *ast.CommentGroup) string {
	text := strings.TrimSpace(strings.ReplaceAll(group.Text(), "*/", `*\/`))
	switch {
	case text == "":
		return ""
	case strings.Contains(text, "\n"):
		return indent + "/**" + strings.ReplaceAll("\n"+text, "\n", "\n"+indent+" * ") + "\n" + indent + " */\n"
	}
	return indent + "/** " + text + " */\n"
}
