package graphfile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// row is a line of a table that has something in it, with its cells trimmed.
type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// networkx writes an edge's attributes as a Python dictionary.
var (
	attributes      = regexp.MustCompile(`^(.*?\S)(\s+|[,;|])(\{(?:'.*)?\})\s*$`)
	weightAttribute = regexp.MustCompile(`'weight': (?:np\.\w+\()?([^,})]+)`)
)

// table is the rows of a delimited text.
type table struct {
	*csv.Reader
	// hashLine is the first line that was skipped for starting with "#" and no space, or 0.
	hashLine int
}

// sampleLines is how far a table is read to find its delimiter and its header.
const sampleLines = 50

func newTable(text string) *table {
	t := &table{}
	var kept strings.Builder
	var sample []string
	number := 0
	for line := range strings.Lines(text) {
		line = strings.Trim(line, " \n\x1a")
		if number++; t.hashLine == 0 && len(line) > 1 && line[0] == '#' && line[1] != ' ' {
			t.hashLine = number
		}
		if isComment(line) {
			line = ""
		}
		if strings.HasSuffix(line, "}") {
			line = plainWeight(line)
		}
		if strings.TrimSpace(line) != "" && len(sample) < sampleLines {
			sample = append(sample, line)
		}
		kept.WriteString(line)
		kept.WriteByte('\n')
	}
	delimiter := findDelimiter(sample)
	if text = kept.String(); delimiter == ' ' {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	t.Reader = csv.NewReader(strings.NewReader(text))
	t.Comma, t.FieldsPerRecord, t.TrimLeadingSpace, t.LazyQuotes = delimiter, -1, delimiter != '\t', true
	return t
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "%") || strings.HasPrefix(line, "//") ||
		len(line) == len("sep=;") && strings.HasPrefix(line, "sep=")
}

func plainWeight(line string) string {
	parts := attributes.FindStringSubmatch(line)
	if parts == nil {
		return line
	}
	weight := "1"
	if found := weightAttribute.FindStringSubmatch(parts[3]); found != nil {
		weight = found[1]
	}
	return parts[1] + parts[2] + weight
}

var (
	quoted = regexp.MustCompile(`"[^"]*"`)
	// blankSeparated is a line that only blanks divide, though it may have a tab or a decimal comma.
	blankSeparated = regexp.MustCompile(`^\s*(\d+\s+\d+\s+[\d.eE+-]+|[^\s,;|]+ +[^\s,;|]+ +\d+,\d+)\s*$`)
)

// findDelimiter takes the one that most lines have. A comma loses a tie, as it may be a decimal comma.
func findDelimiter(sample []string) rune {
	const delimiters = "\t;|,"
	lines := map[rune]int{}
	for _, line := range sample {
		line = quoted.ReplaceAllString(line, "x")
		if blankSeparated.MatchString(line) || !strings.ContainsAny(line, delimiters) {
			lines[' ']++
			continue
		}
		for _, d := range delimiters {
			if strings.ContainsRune(line, d) {
				lines[d]++
			}
		}
	}
	return slices.MaxFunc([]rune(delimiters+" "), func(a, b rune) int { return cmp.Compare(lines[a], lines[b]) })
}

// next returns io.EOF after the last row.
func (t *table) next() (row, error) {
	for {
		cells, err := t.Read()
		if err != nil {
			return row{}, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if comment := slices.Index(cells, "#"); comment >= 0 && t.Comma == ' ' {
			cells = cells[:comment]
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			line, _ := t.FieldPos(0)
			return row{line, cells}, nil
		}
	}
}

// head reads the first rows.
func (t *table) head() (rows []row, err error) {
	for len(rows) < sampleLines {
		r, err := t.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}
