package board

import (
	"slices"
	"strings"
)

// The names by which Corundum connects its application block. Braces expand as in a shell.
var (
	shellParameterNames = expand(`IF_COUNT PORTS_PER_IF SCHED_PER_IF PORT_COUNT CLK_PERIOD_NS_{NUM,DENOM} TX_TAG_WIDTH MAX_{TX,RX}_SIZE
		PTP_{CLK_PERIOD_NS_NUM,CLK_PERIOD_NS_DENOM,TS_WIDTH,TS_ENABLE,PORT_CDC_PIPELINE,PEROUT_ENABLE,PEROUT_COUNT}
		{DDR,HBM}_{CH,ENABLE,GROUP_SIZE} AXI_{DDR,HBM}_{DATA,ADDR,STRB,ID}_WIDTH AXI_{DDR,HBM}_MAX_BURST_LEN
		AXI_{DDR,HBM}_{AW,W,B,AR,R}USER_{ENABLE,WIDTH} AXI_{DDR,HBM}_{NARROW,FIXED,WRAP}_BURST
		APP_ID APP_{CTRL,DMA,AXIS_DIRECT,AXIS_SYNC,AXIS_IF,STAT}_ENABLE
		DMA_{ADDR,IMM,LEN,TAG}_WIDTH DMA_IMM_ENABLE RAM_{SEL,ADDR}_WIDTH RAM_SEG_COUNT RAM_SEG_{DATA,BE,ADDR}_WIDTH
		RAM_PIPELINE AXIL_{APP_CTRL,CTRL}_{DATA,ADDR,STRB}_WIDTH AXIS_RX_USE_READY
		AXIS_{,SYNC_,IF_}{DATA,KEEP,TX_USER,RX_USER}_WIDTH AXIS_IF_{TX,RX}_{ID,DEST}_WIDTH STAT_{ENABLE,INC_WIDTH,ID_WIDTH}`)

	shellInputNames = expand(`clk rst
		s_axil_app_ctrl_{awaddr,awprot,awvalid,wdata,wstrb,wvalid,bready,araddr,arprot,arvalid,rready}
		m_axil_ctrl_{awready,wready,bresp,bvalid,arready,rdata,rresp,rvalid}
		m_axis_{ctrl,data}_dma_{read,write}_desc_ready s_axis_{ctrl,data}_dma_{read,write}_desc_status_{tag,error,valid}
		{ctrl,data}_dma_ram_{wr_cmd_sel,wr_cmd_be,wr_cmd_addr,wr_cmd_data,wr_cmd_valid,rd_cmd_sel,rd_cmd_addr,rd_cmd_valid,rd_resp_ready}
		s_axis_{direct,sync,if}_{tx,rx}_{tdata,tkeep,tvalid,tlast,tuser} m_axis_{direct,sync,if}_{tx,rx}_tready s_axis_if_{tx,rx}_{tid,tdest}
		s_axis_{direct,sync,if}_tx_cpl_{ts,tag,valid} m_axis_{direct,sync,if}_tx_cpl_ready direct_{tx,rx}_{clk,rst}
		ptp_{clk,rst,sample_clk,td_sd,pps,pps_str} ptp_perout_{locked,error,pulse}
		ptp_sync_{locked,ts_rel,ts_rel_step,ts_tod,ts_tod_step,pps,pps_str}
		{ddr,hbm}_{clk,rst,status} m_axi_{ddr,hbm}_{aw,ar,w}ready m_axi_{ddr,hbm}_b{id,resp,user,valid}
		m_axi_{ddr,hbm}_r{id,data,resp,last,user,valid} m_axis_stat_tready gpio_in jtag_{tdi,tms,tck}`)

	shellOutputNames = expand(`m_axil_ctrl_{awaddr,awprot,awvalid,wdata,wstrb,wvalid,bready,araddr,arprot,arvalid,rready}
		s_axil_app_ctrl_{awready,wready,bresp,bvalid,arready,rdata,rresp,rvalid}
		m_axis_{ctrl,data}_dma_{read,write}_desc_{dma_addr,ram_sel,ram_addr,len,tag,valid} m_axis_{ctrl,data}_dma_write_desc_{imm,imm_en}
		{ctrl,data}_dma_ram_{wr_cmd_ready,wr_done,rd_cmd_ready,rd_resp_data,rd_resp_valid}
		m_axis_{direct,sync,if}_{tx,rx}_{tdata,tkeep,tvalid,tlast,tuser} s_axis_{direct,sync,if}_{tx,rx}_tready m_axis_if_{tx,rx}_{tid,tdest}
		m_axis_{direct,sync,if}_tx_cpl_{ts,tag,valid} s_axis_{direct,sync,if}_tx_cpl_ready
		m_axi_{ddr,hbm}_{aw,ar}{id,addr,len,size,burst,lock,cache,prot,qos,user,valid}
		m_axi_{ddr,hbm}_w{data,strb,last,user,valid} m_axi_{ddr,hbm}_{b,r}ready m_axis_stat_{tdata,tid,tvalid} gpio_out jtag_tdo`)
)

// shellValues are parameters that Corundum gives the block on each board, with one interface.
var shellValues = map[string]string{
	"u50":   sharedValues + "AXIS_SYNC_DATA_WIDTH=512 RAM_SEG_DATA_WIDTH=512 RAM_SEG_ADDR_WIDTH=10",
	"k3p-s": sharedValues + "AXIS_SYNC_DATA_WIDTH=128 RAM_SEG_DATA_WIDTH=256 RAM_SEG_ADDR_WIDTH=11",
}

const sharedValues = "RAM_SEG_COUNT=2 RAM_ADDR_WIDTH=17 DMA_ADDR_WIDTH=64 DMA_LEN_WIDTH=16 DMA_TAG_WIDTH=14 RAM_SEL_WIDTH=1 " +
	"TX_TAG_WIDTH=16 PTP_TS_WIDTH=96 AXIL_APP_CTRL_ADDR_WIDTH=24 AXIL_APP_CTRL_DATA_WIDTH=32 AXIL_CTRL_ADDR_WIDTH=24 " +
	"AXIL_CTRL_DATA_WIDTH=32 AXIS_SYNC_TX_USER_WIDTH=17 AXIS_SYNC_RX_USER_WIDTH=97 MAX_TX_SIZE=9214 MAX_RX_SIZE=9214 "

// expand returns the names, sorted.
func expand(patterns string) (names []string) {
	for pattern := range strings.FieldsSeq(patterns) {
		before, rest, found := strings.Cut(pattern, "{")
		if !found {
			names = append(names, pattern)
			continue
		}
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			names = append(names, expand(before+choice+after)...)
		}
	}
	slices.Sort(names)
	return names
}
