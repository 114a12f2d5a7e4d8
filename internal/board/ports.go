package board

import (
	"cmp"
	"slices"
	"strings"
)

// A port is one of the application block's.
type port struct {
	Name  string
	Width string // in terms of the parameters; empty for one bit
	Input bool
}

// A portList collects ports. Its methods take each as "name" or "name:width".
type portList []port

// add declares ports behind a prefix, so many times side by side. A leading ~ turns a port around.
func (l *portList) add(prefix string, input bool, times string, ports ...string) {
	for _, p := range ports {
		p, against := strings.CutPrefix(p, "~")
		name, width, _ := strings.Cut(p, ":")
		if times != "" && width != "" {
			width = times + "*" + width
		}
		*l = append(*l, port{Name: prefix + name, Width: cmp.Or(width, times), Input: input != against})
	}
}

// through declares a stream that passes through the application.
func (l *portList) through(stream, times string, ports ...string) {
	l.add("s_axis_"+stream, true, times, ports...)
	l.add("m_axis_"+stream, false, times, ports...)
}

func (l *portList) axiLite(prefix string, input bool, widths string) {
	address, data := ":"+widths+"_ADDR_WIDTH", ":"+widths+"_DATA_WIDTH"
	l.add(prefix, input, "", "awaddr"+address, "awprot:3", "awvalid", "~awready",
		"wdata"+data, "wstrb:"+widths+"_STRB_WIDTH", "wvalid", "~wready", "~bresp:2", "~bvalid", "bready",
		"araddr"+address, "arprot:3", "arvalid", "~arready", "~rdata"+data, "~rresp:2", "~rvalid", "rready")
}

func (l *portList) dma(channel string) {
	const tag, segments = "tag:DMA_TAG_WIDTH", "RAM_SEG_COUNT"
	for _, direction := range []string{"read", "write"} {
		name := "_axis_" + channel + "_dma_" + direction + "_desc_"
		l.add("m"+name, false, "", "dma_addr:DMA_ADDR_WIDTH", "ram_sel:RAM_SEL_WIDTH", "ram_addr:RAM_ADDR_WIDTH",
			"len:DMA_LEN_WIDTH", tag, "valid", "~ready")
		if direction == "write" {
			l.add("m"+name, false, "", "imm:DMA_IMM_WIDTH", "imm_en")
		}
		l.add("s"+name+"status_", true, "", tag, "error:4", "valid")
	}
	ram, command := channel+"_dma_ram_", []string{"sel:RAM_SEL_WIDTH", "addr:RAM_SEG_ADDR_WIDTH", "valid", "~ready"}
	l.add(ram+"wr_cmd_", true, segments, append([]string{"be:RAM_SEG_BE_WIDTH", "data:RAM_SEG_DATA_WIDTH"}, command...)...)
	l.add(ram, false, segments, "wr_done")
	l.add(ram+"rd_cmd_", true, segments, command...)
	l.add(ram+"rd_resp_", false, segments, "data:RAM_SEG_DATA_WIDTH", "valid", "~ready")
}

// tap declares one of the places where an application may come between the ordinary NIC and the MAC.
func (l *portList) tap(name, times, widths string) {
	for _, way := range []string{"tx", "rx"} {
		own := widths + "_" + strings.ToUpper(way)
		ports := []string{"tdata:" + widths + "_DATA_WIDTH", "tkeep:" + widths + "_KEEP_WIDTH", "tvalid", "~tready", "tlast", "tuser:" + own + "_USER_WIDTH"}
		if name == "if" {
			ports = append(ports, "tid:"+own+"_ID_WIDTH", "tdest:"+own+"_DEST_WIDTH")
		}
		l.through(name+"_"+way+"_", times, ports...)
	}
	l.through(name+"_tx_cpl_", times, "ts:PTP_TS_WIDTH", "tag:TX_TAG_WIDTH", "valid", "~ready")
}

func (l *portList) memory(kind string) {
	upper := strings.ToUpper(kind)
	times, prefix := upper+"_CH", "m_axi_"+kind+"_"
	sized := func(name, width string) string { return name + ":AXI_" + upper + "_" + width + "_WIDTH" }
	l.add(kind+"_", true, times, "clk", "rst", "status")
	for _, way := range []string{"aw", "ar"} {
		l.add(prefix+way, false, times, sized("id", "ID"), sized("addr", "ADDR"), "len:8", "size:3", "burst:2", "lock", "cache:4",
			"prot:3", "qos:4", sized("user", strings.ToUpper(way)+"USER"), "valid", "~ready")
	}
	l.add(prefix+"w", false, times, sized("data", "DATA"), sized("strb", "STRB"), "last", sized("user", "WUSER"), "valid", "~ready")
	l.add(prefix+"b", true, times, sized("id", "ID"), "resp:2", sized("user", "BUSER"), "valid", "~ready")
	l.add(prefix+"r", true, times, sized("id", "ID"), sized("data", "DATA"), "resp:2", "last", sized("user", "RUSER"), "valid", "~ready")
}

// shellPorts lists all that the shell connects.
func shellPorts() portList {
	var l portList
	l.add("", true, "", "clk", "rst")
	l.axiLite("s_axil_app_ctrl_", true, "AXIL_APP_CTRL")
	l.axiLite("m_axil_ctrl_", false, "AXIL_CTRL")
	l.dma("ctrl")
	l.dma("data")
	l.add("direct_", true, "PORT_COUNT", "tx_clk", "tx_rst", "rx_clk", "rx_rst")
	l.tap("direct", "PORT_COUNT", "AXIS")
	l.tap("sync", "PORT_COUNT", "AXIS_SYNC")
	l.tap("if", "IF_COUNT", "AXIS_IF")
	l.add("ptp_", true, "", "clk", "rst", "sample_clk", "td_sd", "pps", "pps_str")
	l.add("ptp_sync_", true, "", "locked", "ts_rel:PTP_TS_WIDTH", "ts_rel_step", "ts_tod:PTP_TS_WIDTH", "ts_tod_step", "pps", "pps_str")
	l.add("ptp_perout_", true, "PTP_PEROUT_COUNT", "locked", "error", "pulse")
	l.memory("ddr")
	l.memory("hbm")
	l.add("m_axis_stat_", false, "", "tdata:STAT_INC_WIDTH", "tid:STAT_ID_WIDTH", "tvalid", "~tready")
	l.add("gpio_", true, "", "in:32", "~out:32")
	l.add("jtag_", true, "", "tdi", "~tdo", "tms", "tck")
	return l
}

func (l portList) named(name string) (port, bool) {
	if i := slices.IndexFunc(l, func(p port) bool { return p.Name == name }); i >= 0 {
		return l[i], true
	}
	return port{}, false
}
