// Package hosts tests `uetnic perf` between two processes, whose cards `uetnic sim serve` runs in a third.
package hosts
