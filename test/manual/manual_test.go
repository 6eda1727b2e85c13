package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

const root = "../.."

func TestBashParsesEveryShellBlock(t *testing.T) {
	g := NewWithT(t)
	pages, err := Pages(root)
	g.Expect(pages, err).NotTo(BeEmpty())
	for _, page := range pages {
		for _, step := range page.Steps {
			if step.SaveAs != "" {
				continue
			}
			// A here-document with no end gives only a warning.
			if output, err := exec.Command("bash", "-n", "-c", step.Text).CombinedOutput(); err != nil || len(output) > 0 {
				t.Errorf("%s:%d: %v: %s", page.Path, step.Line, err, output)
			}
		}
	}
}

var (
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// anchors follows GitHub, which numbers the headings that repeat.
func anchors(page Page) (all []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(page.Prose, -1) {
		anchor := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		if seen[anchor]++; seen[anchor] > 1 {
			anchor = fmt.Sprint(anchor, "-", seen[anchor]-1)
		}
		all = append(all, anchor)
	}
	return all
}

func TestEveryLinkLeadsSomewhereAndTheReadmeLinksEveryPage(t *testing.T) {
	g := NewWithT(t)
	pages, err := Pages(root)
	g.Expect(pages, err).NotTo(BeEmpty())
	changelog, err := Read(root, "CHANGELOG.md")
	g.Expect(err).NotTo(HaveOccurred())
	headings := map[string][]string{changelog.Path: anchors(changelog)}
	for _, page := range pages {
		headings[page.Path] = anchors(page)
	}
	fromReadme := []string{"README.md"}
	for _, page := range append(pages, changelog) {
		for _, match := range link.FindAllStringSubmatch(page.Prose, -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page.Path
			if file != "" {
				target = filepath.Join(filepath.Dir(page.Path), file)
			}
			if _, err := os.Stat(filepath.Join(root, target)); err != nil || (anchor != "" && !slices.Contains(headings[target], anchor)) {
				t.Errorf("%s: the link %s leads nowhere", page.Path, match[1])
			}
			if page.Path == "README.md" {
				fromReadme = append(fromReadme, target)
			}
		}
	}
	for _, page := range pages {
		if !slices.Contains(fromReadme, page.Path) {
			t.Errorf("README.md has no link to %s", page.Path)
		}
	}
}

var table = regexp.MustCompile(`(?m)(?:^ *\|.*\n)+`)

func TestEveryRowOfATableHasAllItsCells(t *testing.T) {
	pages, err := Pages(root)
	NewWithT(t).Expect(pages, err).NotTo(BeEmpty())
	bars := func(row string) int { return strings.Count(row, "|") - strings.Count(row, `\|`) }
	for _, page := range pages {
		for _, text := range table.FindAllString(page.Prose, -1) {
			rows := slices.Collect(strings.Lines(text))
			for _, row := range rows {
				if bars(row) != bars(rows[0]) {
					t.Errorf("%s: this row does not match its table's heading: %s", page.Path, row)
				}
			}
		}
	}
}

// TestAPageFailsWhenItIsWrong writes ~~~ for a fence.
func TestAPageFailsWhenItIsWrong(t *testing.T) {
	for name, c := range map[string]struct{ page, fault string }{
		"a command fails":               {"text\n\n~~~sh\nfalse\ntrue\n~~~", "page.md:3: the exit code is 1, not 0"},
		"a pipe fails":                  {"~~~sh\nfalse | cat\n~~~", "the exit code is 1"},
		"a variable is not set":         {"~~~sh\necho $NOT_SET\n~~~", "NOT_SET"},
		"a block in a list":             {"1. Do:\n\n   ~~~sh\n   cat <<EOT\n   a\n   EOT\n   exit 3\n   ~~~", "the exit code is 3"},
		"the exit code is as marked":    {"<!-- test: exit 2 -->\n~~~sh\nexit 2\n~~~", ""},
		"the exit code is not":          {"<!-- test: exit 2 -->\n~~~sh\ntrue\n~~~", "the exit code is 0, not 2"},
		"a skip covers one block":       {"<!-- test: skip, it needs Azure -->\n~~~sh\nexit 4\n~~~\n~~~sh\nexit 5\n~~~", "the exit code is 5"},
		"a skip has no reason":          {"<!-- test: skip -->\n~~~sh\ntrue\n~~~", "skip, REASON"},
		"a mark is astray":              {"<!-- test: retry -->\ntext\n~~~sh\ntrue\n~~~", "must stand right above"},
		"another name for the shell":    {"~~~bash\nfalse\n~~~", "the language sh"},
		"exports and files last":        {"<!-- test: save f -->\n~~~yaml\na: 1\n~~~\n~~~sh\nexport F=f\n~~~\n~~~sh\ncat $F\n~~~\n~~~text\na: 1\n~~~", ""},
		"the output has gaps":           {"~~~sh\necho 'a   bc'; seq 5\n~~~\n\n~~~text\na b…\n…\n5\n~~~", ""},
		"the output differs":            {"~~~sh\necho abc\n~~~\n\n~~~text\na.c\n~~~", "not what the page shows"},
		"the output has a line more":    {"~~~sh\nseq 2\n~~~\n\n~~~text\n1…\n~~~", "not what the page shows"},
		"a hidden step never passes":    {"<!-- test: run\necho a | has b\n-->", "page.md:1: the exit code"},
		"a block passes when it is due": {"<!-- test: retry -->\n~~~sh\necho >>tries; test $(wc -l <tries) = 2\n~~~", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shell := Shell{Dir: t.TempDir(), Patience: time.Minute, Log: t.Logf}
			if strings.Contains(name, "never") {
				shell.Patience = 3 * time.Second
			}
			page, err := parse("page.md", strings.ReplaceAll(c.page, "~~~", "```"))
			if err == nil {
				err = shell.Run(t.Context(), page)
			}
			if g := NewWithT(t); c.fault == "" {
				g.Expect(err).NotTo(HaveOccurred())
			} else {
				g.Expect(err).To(MatchError(ContainSubstring(c.fault)))
			}
		})
	}
}
