package main

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"strings"
)

// goType is a named type, as its package's source declares it.
type goType struct {
	pkg, name string
	doc       *ast.CommentGroup
	expr      ast.Expr
	// constants are the literals of the string constants that have this type.
	constants []string
	// returns holds, for each method that only returns a string literal, that literal.
	returns map[string]string
}

// source holds types by "package.Name". It is parsed and not compiled, because the comments are wanted too.
type source map[string]*goType

func (s source) named(pkg, name string) *goType {
	key := pkg + "." + name
	if s[key] == nil {
		s[key] = &goType{pkg: pkg, name: name, returns: map[string]string{}}
	}
	return s[key]
}

// read adds the types of the package in a folder.
func (s source) read(root fs.FS, folder string) error {
	entries, err := fs.ReadDir(root, folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments)
		if err != nil {
			return err
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.GenDecl:
				s.addSpecs(file.Name.Name, decl)
			case *ast.FuncDecl:
				s.addMethod(file.Name.Name, decl)
			}
		}
	}
	return nil
}

func (s source) addSpecs(pkg string, decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			t := s.named(pkg, spec.Name.Name)
			t.doc, t.expr = cmp.Or(spec.Doc, decl.Doc), spec.Type
		case *ast.ValueSpec:
			if name, ok := spec.Type.(*ast.Ident); ok && decl.Tok == token.CONST {
				t := s.named(pkg, name.Name)
				t.constants = append(t.constants, stringLiterals(spec.Values)...)
			}
		}
	}
}

func (s source) addMethod(pkg string, decl *ast.FuncDecl) {
	if decl.Recv == nil || decl.Body == nil || len(decl.Body.List) != 1 {
		return
	}
	receiver, isValue := decl.Recv.List[0].Type.(*ast.Ident)
	statement, returns := decl.Body.List[0].(*ast.ReturnStmt)
	if !isValue || !returns {
		return
	}
	for _, literal := range stringLiterals(statement.Results) {
		s.named(pkg, receiver.Name).returns[decl.Name.Name] = literal
	}
}

func stringLiterals(exprs []ast.Expr) (literals []string) {
	for _, expr := range exprs {
		if literal, ok := expr.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			literals = append(literals, literal.Value)
		}
	}
	return literals
}
