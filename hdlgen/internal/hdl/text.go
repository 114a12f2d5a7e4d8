package hdl

import "strings"

// lineWidth is where comments and statements wrap.
const lineWidth = 110

// fill breaks text at spaces. The first line starts with first, and the others with rest.
func fill(first, rest, text string) string {
	var out strings.Builder
	line, empty := first, true
	for _, word := range strings.Fields(text) {
		if !empty && len(line)+1+len(word) > lineWidth {
			out.WriteString(line + "\n")
			line, empty = rest, true
		}
		if !empty {
			line += " "
		}
		line, empty = line+word, false
	}
	return out.String() + line + "\n"
}

// comment sets text as line comments, keeping its paragraphs.
func comment(indent, text string) string {
	if text == "" {
		return ""
	}
	var paragraphs []string
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		paragraphs = append(paragraphs, fill(indent+"// ", indent+"// ", paragraph))
	}
	return strings.Join(paragraphs, indent+"//\n")
}

// columns aligns rows of cells. A row of one cell is a comment, which takes no part in the alignment.
func columns(indent string, rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], len(cell))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		if len(row) == 1 {
			out.WriteString(comment(indent, row[0]))
			continue
		}
		line := indent
		for i, cell := range row[:len(row)-1] {
			line += cell + strings.Repeat(" ", widths[i]-len(cell)+1)
		}
		last, rest := row[len(row)-1], indent+"    "
		if strings.HasPrefix(last, "//") {
			rest = strings.Repeat(" ", len(line)) + "// "
		}
		out.WriteString(fill(line, rest, last))
	}
	return out.String()
}
