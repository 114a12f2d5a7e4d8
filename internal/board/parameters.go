package board

import (
	"maps"
	"math/bits"
	"strings"

	"github.com/uetnic/uetnic/hw/abi"
)

// A parameter is one that the shell gives the application block.
type parameter struct {
	Name   string
	Value  int  // the default
	Needed bool // the core works with no other value
}

const (
	cycleNS        = 4
	segments       = 2
	ramAddressBits = 17
	// shellTagBits is what is left to an application beside one interface.
	shellTagBits = 14
)

// neededParameters gives the values that the core depends on.
func (b Board) neededParameters() []parameter {
	segmentBytes := b.Shell.SegmentBits / 8
	var needed []parameter
	for _, p := range []struct {
		names string
		value int
	}{
		{"APP_ID", abi.Magic},
		{"IF_COUNT PORTS_PER_IF PORT_COUNT APP_CTRL_ENABLE APP_DMA_ENABLE APP_AXIS_SYNC_ENABLE", 1},
		{"APP_AXIS_DIRECT_ENABLE APP_AXIS_IF_ENABLE", 0}, // frames would end in taps that lead nowhere
		{"CLK_PERIOD_NS_NUM", cycleNS}, {"CLK_PERIOD_NS_DENOM", 1},
		{"AXIL_APP_CTRL_ADDR_WIDTH", 24}, {"AXIL_APP_CTRL_DATA_WIDTH", 32}, {"AXIL_APP_CTRL_STRB_WIDTH", 4},
		{"DMA_ADDR_WIDTH", 64}, {"DMA_LEN_WIDTH", 16}, {"DMA_TAG_WIDTH", shellTagBits},
		{"RAM_SEL_WIDTH", 1}, {"RAM_ADDR_WIDTH", ramAddressBits}, {"RAM_SEG_COUNT", segments},
		{"RAM_SEG_DATA_WIDTH", b.Shell.SegmentBits}, {"RAM_SEG_BE_WIDTH", segmentBytes},
		{"RAM_SEG_ADDR_WIDTH", ramAddressBits - bits.TrailingZeros(uint(segments*segmentBytes))},
		{"AXIS_SYNC_DATA_WIDTH", b.Core.Width}, {"AXIS_SYNC_KEEP_WIDTH", b.Core.Width / 8},
	} {
		for name := range strings.FieldsSeq(p.names) {
			needed = append(needed, parameter{name, p.value, true})
		}
	}
	return needed
}

// parameters lists all that the shell sets. Those that the core does not need only size ports that lead nowhere.
func (b Board) parameters() []parameter {
	all := b.neededParameters()
	add := func(value int, prefix, names, suffix string) {
		for name := range strings.FieldsSeq(names) {
			all = append(all, parameter{Name: prefix + name + suffix, Value: value})
		}
	}
	add(0, "", "APP_STAT DMA_IMM STAT PTP_TS PTP_PEROUT", "_ENABLE")
	add(0, "", "SCHED_PER_IF MAX_TX_SIZE MAX_RX_SIZE RAM_PIPELINE AXIS_RX_USE_READY", "")
	add(0, "PTP_", "CLK_PERIOD_NS_NUM CLK_PERIOD_NS_DENOM PORT_CDC_PIPELINE", "")
	add(1, "PTP_", "PEROUT_COUNT TS_WIDTH", "")
	add(1, "", "TX_TAG DMA_IMM STAT_INC STAT_ID AXIL_CTRL_ADDR AXIL_CTRL_DATA AXIL_CTRL_STRB", "_WIDTH")
	add(1, "AXIS_", "DATA KEEP TX_USER RX_USER SYNC_TX_USER SYNC_RX_USER", "_WIDTH")
	add(1, "AXIS_IF_", "DATA KEEP TX_USER RX_USER TX_ID RX_ID TX_DEST RX_DEST", "_WIDTH")
	for _, memory := range []string{"DDR_", "HBM_"} {
		add(1, memory, "CH", "")
		add(0, memory, "ENABLE GROUP_SIZE", "")
		add(1, "AXI_"+memory, "DATA ADDR STRB ID AWUSER WUSER BUSER ARUSER RUSER", "_WIDTH")
		add(0, "AXI_"+memory, "AW W B AR R", "USER_ENABLE")
		add(0, "AXI_"+memory, "MAX_BURST_LEN NARROW_BURST FIXED_BURST WRAP_BURST", "")
	}
	return all
}

// settings gives the values that replace those of the target's config.tcl.
func (b Board) settings() map[string]int {
	s := map[string]int{
		"APP_ID": abi.Magic, "APP_ENABLE": 1, "APP_CTRL_ENABLE": 1, "APP_DMA_ENABLE": 1, "APP_AXIS_SYNC_ENABLE": 1,
		"APP_AXIS_DIRECT_ENABLE": 0, "APP_AXIS_IF_ENABLE": 0, "APP_STAT_ENABLE": 0,
		"IF_COUNT": 1, "PORTS_PER_IF": 1, "RAM_ADDR_WIDTH": ramAddressBits,
		"TX_QUEUE_INDEX_WIDTH": 5, "RX_QUEUE_INDEX_WIDTH": 5, // of the ordinary NIC, which is never used
	}
	maps.Copy(s, b.Shell.Parameters)
	return s
}
