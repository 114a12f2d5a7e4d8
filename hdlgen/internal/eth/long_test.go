//go:build long

package eth_test

func init() { widths = append(widths, 2048) }
