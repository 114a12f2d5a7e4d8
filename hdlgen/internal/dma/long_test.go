//go:build long

package dma_test

func init() { widths = append(widths, 2048) }
