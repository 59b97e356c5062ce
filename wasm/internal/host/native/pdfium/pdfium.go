// Package pdfium reads PDFs for the terminal program. PDFium runs as WebAssembly, and sees no file of the host.
package pdfium

import (
	"context"
	"errors"
	"io"
	"math"
	"runtime"
	"strings"

	"github.com/klippa-app/go-pdfium"
	faults "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"buttercup/wasm/internal/exec/toolchain"
)

// maxMemoryPages is 1 GB.
const maxMemoryPages = 1 << 14

// interpretedPages is about as many as can be read in the seconds that it takes to compile PDFium.
const interpretedPages = 12

var errLong = errors.New("too many pages")

// cleaner also restores the hyphen at which PDFium has joined two lines.
var cleaner = strings.NewReplacer("\r\n", "\n", "\x02", "-\n", "\ufffe", "-\n", "\x00", "")

// Read gives the text of each page. It is stopped by ending its process.
func Read(ctx context.Context, data []byte) (toolchain.PDF, error) {
	pdf, err := read(ctx, data, wazero.NewRuntimeConfigInterpreter(), interpretedPages)
	if errors.Is(err, errLong) {
		return read(experimental.WithCompilationWorkers(ctx, runtime.NumCPU()), data, wazero.NewRuntimeConfig(), math.MaxInt)
	}
	return pdf, err
}

func read(ctx context.Context, data []byte, engine wazero.RuntimeConfig, mostPages int) (pdf toolchain.PDF, err error) {
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // left out, it is the host's whole disk
		RuntimeConfig: engine.WithMemoryLimitPages(maxMemoryPages).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	})
	if err != nil {
		return pdf, err
	}
	defer func() { _ = pool.Close() }() // it only frees memory
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return pdf, err
	}
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return toolchain.PDF{Locked: errors.Is(err, faults.ErrPassword) || errors.Is(err, faults.ErrSecurity), Damage: describe(err)}, nil
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return pdf, err
	}
	if count.PageCount > mostPages {
		return pdf, errLong
	}
	for i := range count.PageCount {
		pdf.Pages = append(pdf.Pages, readPage(reader, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}))
	}
	return pdf, nil
}

func readPage(reader pdfium.Pdfium, at requests.Page) toolchain.PDFPage {
	found, err := reader.GetPageText(&requests.GetPageText{Page: at})
	if err != nil {
		return toolchain.PDFPage{Damage: describe(err)}
	}
	page := toolchain.PDFPage{Text: cleaner.Replace(found.Text)}
	form, err := reader.GetForm(&requests.GetForm{Page: at})
	if err != nil {
		page.Text += "\n[A form on this page could not be read.]"
		return page
	}
	for _, field := range form.Fields {
		value := strings.Join(field.Values, ", ")
		switch {
		case field.IsChecked != nil && !*field.IsChecked:
		case field.Value != nil:
			value = *field.Value
		case field.IsChecked != nil:
			value = "ticked"
		}
		page.Fields = append(page.Fields, toolchain.PDFField{Name: field.Name, Value: value})
	}
	return page
}

// describe leaves out an error's number and stack.
func describe(err error) string {
	first, _, _ := strings.Cut(err.Error(), "\n")
	return strings.TrimLeft(first, "0123456789: ")
}
