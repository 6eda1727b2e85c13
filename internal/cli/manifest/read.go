// Package manifest reads Kubernetes objects from files as people keep them, and remembers the line of every field.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

const maxFileBytes = 8 << 20

// Read returns the objects in files, in the YAML and JSON files at any depth of folders, and on standard input.
func Read(paths []string, stdin io.Reader) ([]*Document, error) {
	var documents []*Document
	var faults []error
	for _, path := range paths {
		files, err := filesAt(path)
		faults = append(faults, err)
		for _, file := range files {
			text, err := ReadText(file, stdin, maxFileBytes)
			if err == nil {
				var found []*Document
				found, err = Parse(DisplayName(file), text)
				documents = append(documents, found...)
			}
			faults = append(faults, err)
		}
	}
	return documents, errors.Join(faults...)
}

func DisplayName(path string) string {
	if path == Stdin {
		return "<stdin>"
	}
	return path
}

func filesAt(path string) (files []string, err error) {
	if info, err := os.Stat(path); path == Stdin || err != nil || !info.IsDir() {
		return []string{path}, nil
	}
	// The separator makes the walk follow a link to a folder.
	root := path + string(filepath.Separator)
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == root:
			return err
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return filepath.SkipDir
		case !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file))):
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

// ReadText returns a file, or standard input, as UTF-8. It reads no more than limit bytes.
func ReadText(path string, stdin io.Reader, limit int64) ([]byte, error) {
	if path != Stdin {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		stdin = file
	}
	data, err := io.ReadAll(io.LimitReader(stdin, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB; split it", DisplayName(path), limit>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarked(data)), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", DisplayName(path), err)
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("%s:%d: not UTF-8 or UTF-16 text; save the file as UTF-8", DisplayName(path), number)
		} else if bytes.HasPrefix(line, []byte("\uFEFF")) {
			return nil, fmt.Errorf("%s:%d: a byte order mark inside the file; remove it, or save the parts without one before joining them", DisplayName(path), number)
		}
	}
	return text, nil
}

// unmarked decodes text that has no byte order mark. UTF-16 gives a first character in ASCII a zero byte.
func unmarked(data []byte) transform.Transformer {
	if zero := bytes.IndexByte(data[:min(2, len(data))], 0); zero >= 0 {
		return unicode.UTF16(unicode.Endianness(zero == 1), unicode.IgnoreBOM).NewDecoder()
	}
	return transform.Nop
}
