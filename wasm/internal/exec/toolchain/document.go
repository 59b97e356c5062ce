package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"buttercup/wasm/internal/platform/bridge"
)

// RouteDocument takes an Excel or Word file as its blob, and answers its text as a blob.
const RouteDocument = "/document"

// CallPDF takes a PDF as its blob, and answers a PDF. The page serves it with PDF.js, and the terminal program with PDFium.
const CallPDF = "pdf"

const documentTime = 2 * time.Minute

// PDF is what a host found in a PDF.
type PDF struct {
	Pages []PDFPage
	// Locked is set if it needs a password, and Damage if it does not open for another reason.
	Locked bool
	Damage string
	// LacksTables is set if a font needs one of Adobe's tables for Chinese, Japanese or Korean, which the host has not.
	LacksTables bool
}

// PDFPage is a page's text, or why it has none.
type PDFPage struct {
	Text, Damage string
	// Fields are those of a form. What is filled in is no part of the page's text.
	Fields []PDFField
}

// PDFField is a form's field, whose Value is "" unless it is filled in.
type PDFField struct{ Name, Value string }

// IsPDF reports whether data begins as a PDF does. Readers allow a little before the header.
func IsPDF(data []byte) bool {
	return !bytes.HasPrefix(data, []byte("PK")) && bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-"))
}

// ReadDocument gives the text of a PDF, an Excel workbook or a Word document.
func (c Client) ReadDocument(ctx context.Context, data []byte) (text string, err error) {
	limited, cancel := context.WithTimeout(ctx, documentTime)
	defer cancel()
	if IsPDF(data) {
		text, err = c.readPDF(limited, data)
	} else {
		var reply Reply[any]
		reply, err = Call[any](limited, c, Job{Route: RouteDocument, Blobs: [][]byte{data}})
		text = string(bytes.Join(reply.Blobs, nil))
	}
	if err != nil && ctx.Err() == nil && limited.Err() != nil {
		err = errors.New("reading it took over two minutes; split it into smaller files")
	}
	return text, err
}

func (c Client) readPDF(ctx context.Context, data []byte) (string, error) {
	host, ok := c.Transport.(OnPage)
	if !ok || host.Page == nil {
		return "", errors.New("there is no PDF reader here")
	}
	pdf, err := bridge.Ask[PDF](ctx, host.Page, CallPDF, nil, data)
	if err != nil {
		return "", err
	}
	return pdf.Text()
}

// Text gives the pages under their numbers, and says what is missing from them.
func (p PDF) Text() (string, error) {
	const tables = "its Chinese, Japanese or Korean text needs character tables that only the terminal program has"
	var out strings.Builder
	if p.LacksTables {
		out.WriteString("[Some is left out: " + tables + ".]\n")
	}
	found, damage := false, p.Damage
	for i, page := range p.Pages {
		text := strings.TrimSpace(page.Text)
		for _, field := range page.Fields {
			if field.Value != "" {
				text = strings.TrimSpace(text + "\n[Field " + field.Name + "]: " + field.Value)
			}
		}
		if page.Damage != "" {
			text, damage = "[This page is damaged.]", page.Damage
		} else if text == "" {
			text = "[No text: the page is blank, or a picture.]"
		} else {
			found = true
		}
		out.WriteString("## Page " + strconv.Itoa(i+1) + "\n" + text + "\n")
	}
	switch {
	case found:
		return out.String(), nil
	case p.Locked:
		return "", errors.New("it is protected by a password; save a copy without one")
	case damage != "":
		return "", fmt.Errorf("it is damaged (%s)", strings.TrimSuffix(damage, "."))
	case p.LacksTables:
		return "", errors.New(tables)
	}
	return "", errors.New("it holds no text, so it is a scan or blank; ask for its pages as pictures, or for a copy made with OCR")
}
