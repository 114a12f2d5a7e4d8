// Code generated from hdlgen/generate.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// An Ultra Ethernet NIC core, between a PCIe DMA engine and an Ethernet MAC. Generated with width=512
// tss=true atomics=true rccc=true push=true pdcs=1024 trackers=2048 pdc_window=256 keys=2048 regions=1024
// endpoints=16 work_slots=4096 routes=1024 destinations=1024 domains=16.
module uetnic_core (
  input  logic          clk_i,
  input  logic          rst_i,
  // The time in cycles. A simulator makes it jump while the core is idle.
  input  logic [55:0]   time_i,
  input  logic [23:0]   axil_awaddr_i,
  input  logic          axil_awvalid_i,
  output logic          axil_awready_o,
  input  logic [31:0]   axil_wdata_i,
  input  logic [3:0]    axil_wstrb_i,
  input  logic          axil_wvalid_i,
  output logic          axil_wready_o,
  output logic [1:0]    axil_bresp_o,
  output logic          axil_bvalid_o,
  input  logic          axil_bready_i,
  input  logic [23:0]   axil_araddr_i,
  input  logic          axil_arvalid_i,
  output logic          axil_arready_o,
  output logic [31:0]   axil_rdata_o,
  output logic [1:0]    axil_rresp_o,
  output logic          axil_rvalid_o,
  input  logic          axil_rready_i,
  input  logic [12:0]   ctrl_dma_read_status_tag_i,
  input  logic [3:0]    ctrl_dma_read_status_error_i,
  input  logic          ctrl_dma_read_status_valid_i,
  input  logic [12:0]   ctrl_dma_write_status_tag_i,
  input  logic [3:0]    ctrl_dma_write_status_error_i,
  input  logic          ctrl_dma_write_status_valid_i,
  input  logic [1:0]    ctrl_ram_wr_sel_i,
  input  logic [127:0]  ctrl_ram_wr_be_i,
  input  logic [19:0]   ctrl_ram_wr_addr_i,
  input  logic [1023:0] ctrl_ram_wr_data_i,
  input  logic [1:0]    ctrl_ram_wr_valid_i,
  output logic [1:0]    ctrl_ram_wr_ready_o,
  output logic [1:0]    ctrl_ram_wr_done_o,
  input  logic [1:0]    ctrl_ram_rd_sel_i,
  input  logic [19:0]   ctrl_ram_rd_addr_i,
  input  logic [1:0]    ctrl_ram_rd_valid_i,
  output logic [1:0]    ctrl_ram_rd_ready_o,
  input  logic [12:0]   data_dma_read_status_tag_i,
  input  logic [3:0]    data_dma_read_status_error_i,
  input  logic          data_dma_read_status_valid_i,
  input  logic [12:0]   data_dma_write_status_tag_i,
  input  logic [3:0]    data_dma_write_status_error_i,
  input  logic          data_dma_write_status_valid_i,
  input  logic [1:0]    data_ram_wr_sel_i,
  input  logic [127:0]  data_ram_wr_be_i,
  input  logic [19:0]   data_ram_wr_addr_i,
  input  logic [1023:0] data_ram_wr_data_i,
  input  logic [1:0]    data_ram_wr_valid_i,
  output logic [1:0]    data_ram_wr_ready_o,
  output logic [1:0]    data_ram_wr_done_o,
  input  logic [1:0]    data_ram_rd_sel_i,
  input  logic [19:0]   data_ram_rd_addr_i,
  input  logic [1:0]    data_ram_rd_valid_i,
  output logic [1:0]    data_ram_rd_ready_o,
  input  logic [511:0]  rx_data_i,
  input  logic [63:0]   rx_keep_i,
  input  logic          rx_last_i,
  input  logic          rx_bad_i,
  input  logic          rx_valid_i,
  output logic [511:0]  tx_data_o,
  output logic [63:0]   tx_keep_o,
  output logic          tx_last_o,
  output logic          tx_valid_o,
  input  logic          tx_ready_i,
  output logic [63:0]   ctrl_dma_read_desc_dma_addr_o,
  output logic          ctrl_dma_read_desc_ram_sel_o,
  output logic [16:0]   ctrl_dma_read_desc_ram_addr_o,
  output logic [15:0]   ctrl_dma_read_desc_len_o,
  output logic [12:0]   ctrl_dma_read_desc_tag_o,
  output logic          ctrl_dma_read_desc_valid_o,
  input  logic          ctrl_dma_read_desc_ready_i,
  output logic [63:0]   ctrl_dma_write_desc_dma_addr_o,
  output logic          ctrl_dma_write_desc_ram_sel_o,
  output logic [16:0]   ctrl_dma_write_desc_ram_addr_o,
  output logic [15:0]   ctrl_dma_write_desc_len_o,
  output logic [12:0]   ctrl_dma_write_desc_tag_o,
  output logic          ctrl_dma_write_desc_valid_o,
  input  logic          ctrl_dma_write_desc_ready_i,
  input  logic [1:0]    ctrl_ram_rd_resp_ready_i,
  output logic [1023:0] ctrl_ram_rd_resp_data_o,
  output logic [1:0]    ctrl_ram_rd_resp_valid_o,
  output logic [63:0]   data_dma_read_desc_dma_addr_o,
  output logic          data_dma_read_desc_ram_sel_o,
  output logic [16:0]   data_dma_read_desc_ram_addr_o,
  output logic [15:0]   data_dma_read_desc_len_o,
  output logic [12:0]   data_dma_read_desc_tag_o,
  output logic          data_dma_read_desc_valid_o,
  input  logic          data_dma_read_desc_ready_i,
  output logic [63:0]   data_dma_write_desc_dma_addr_o,
  output logic          data_dma_write_desc_ram_sel_o,
  output logic [16:0]   data_dma_write_desc_ram_addr_o,
  output logic [15:0]   data_dma_write_desc_len_o,
  output logic [12:0]   data_dma_write_desc_tag_o,
  output logic          data_dma_write_desc_valid_o,
  input  logic          data_dma_write_desc_ready_i,
  input  logic [1:0]    data_ram_rd_resp_ready_i,
  output logic [1023:0] data_ram_rd_resp_data_o,
  output logic [1:0]    data_ram_rd_resp_valid_o,
  // For simulators: nothing changes until an input arrives or time_i reaches deadline_o.
  output logic          idle_o,
  // Valid with idle_o; all ones for never.
  output logic [47:0]   deadline_o
);

  logic                         may_reset;
  logic                         tables_clearing;
  logic                         tables_loading;
  logic [31:0]                  register_value;
  uetnic_pkg::watched_t         watched;
  logic                         card_ready;
  logic                         axil_awready;
  logic                         axil_wready;
  logic [1:0]                   axil_bresp;
  logic                         axil_bvalid;
  logic                         axil_write_valid;
  uetnic_pkg::register_write_t  axil_write;
  logic                         axil_doorbell_valid;
  uetnic_pkg::doorbell_t        axil_doorbell;
  logic                         axil_credit_valid;
  uetnic_pkg::credit_t          axil_credit;
  logic                         axil_reset_asked;
  logic                         axil_refused;
  logic                         axil_push_valid;
  uetnic_pkg::push_word_t       axil_push;
  logic                         axil_arready;
  logic [31:0]                  axil_rdata;
  logic [1:0]                   axil_rresp;
  logic                         axil_rvalid;
  logic                         axil_read_valid;
  logic [23:0]                  axil_read;
  logic                         life_ready;
  logic                         life_halt;
  logic                         life_strike;
  logic                         any_reset;
  uetnic_pkg::settings_t        settings_values;
  logic [31:0]                  settings_answer;
  logic                         commands_store_valid;
  uetnic_pkg::store_t           commands_store;
  logic                         commands_loading;
  uetnic_pkg::watch_t           watch_watch;
  logic [31:0]                  watch_answer;
  logic                         ctrl_dma_read_status_valid;
  uetnic_pkg::status_w14_t      ctrl_dma_read_status;
  logic                         ctrl_dma_write_status_valid;
  uetnic_pkg::status_w14_t      ctrl_dma_write_status;
  logic                         ctrl_dma_ram_write0_valid;
  uetnic_pkg::ram_write_t       ctrl_dma_ram_write0;
  logic                         ctrl_dma_ram_write1_valid;
  uetnic_pkg::ram_write_t       ctrl_dma_ram_write1;
  logic                         ctrl_ram_read0_ready;
  logic                         ctrl_dma_ram_read0_pins_ready;
  logic                         ctrl_dma_ram_read0_valid;
  logic [10:0]                  ctrl_dma_ram_read0;
  logic                         ctrl_ram_read1_ready;
  logic                         ctrl_dma_ram_read1_pins_ready;
  logic                         ctrl_dma_ram_read1_valid;
  logic [10:0]                  ctrl_dma_ram_read1;
  logic                         data_dma_read_status_valid;
  uetnic_pkg::status_w14_t      data_dma_read_status;
  logic                         data_dma_write_status_valid;
  uetnic_pkg::status_w14_t      data_dma_write_status;
  logic                         data_dma_ram_write0_valid;
  uetnic_pkg::ram_write_t       data_dma_ram_write0;
  logic                         data_dma_ram_write1_valid;
  uetnic_pkg::ram_write_t       data_dma_ram_write1;
  logic                         data_ram_read0_ready;
  logic                         data_dma_ram_read0_pins_ready;
  logic                         data_dma_ram_read0_valid;
  logic [10:0]                  data_dma_ram_read0;
  logic                         data_ram_read1_ready;
  logic                         data_dma_ram_read1_pins_ready;
  logic                         data_dma_ram_read1_valid;
  logic [10:0]                  data_dma_ram_read1;
  logic                         trace_link_passed_q;
  uetnic_pkg::frame_t           rx_q;
  logic                         rx_valid_q;
  logic                         core_tx_valid;
  uetnic_pkg::frame_t           core_tx;
  logic                         core_tx_ready;
  logic                         tx_in_frame_q;
  logic                         tx_passing_ready;
  logic                         tx_spare_valid_q;
  uetnic_pkg::frame_t           tx_spare_q;
  logic                         tx_oldest_ready;
  logic                         tx_valid_q;
  uetnic_pkg::frame_t           tx_q;
  logic                         tx_ready;
  logic                         trace_seal_passed_q;
  logic                         core_ctrl_read_desc_valid;
  uetnic_pkg::descriptor_w110_t core_ctrl_read_desc;
  logic                         core_ctrl_read_desc_ready;
  logic                         core_ctrl_write_desc_valid;
  uetnic_pkg::descriptor_w110_t core_ctrl_write_desc;
  logic                         core_ctrl_write_desc_ready;
  logic [511:0]                 core_ctrl_ram_data0;
  logic                         core_ctrl_ram_data1;
  logic                         ctrl_dma_read_desc_ready;
  logic                         ctrl_dma_read_desc_pins_valid;
  uetnic_pkg::descriptor_w110_t ctrl_dma_read_desc_pins;
  logic                         ctrl_dma_read_desc_pins_ready;
  logic                         ctrl_dma_write_desc_ready;
  logic                         ctrl_dma_write_desc_pins_valid;
  uetnic_pkg::descriptor_w110_t ctrl_dma_write_desc_pins;
  logic                         ctrl_dma_write_desc_pins_ready;
  logic                         ctrl_dma_ram_data0_pins_valid;
  logic [511:0]                 ctrl_dma_ram_data0_pins;
  logic                         ctrl_dma_ram_data0_pins_ready;
  logic                         ctrl_dma_ram_data1_pins_valid;
  logic                         ctrl_dma_ram_data1_pins;
  logic                         ctrl_dma_ram_data1_pins_ready;
  logic                         ctrl_dma_quiet;
  logic                         core_data_read_desc_valid;
  uetnic_pkg::descriptor_w110_t core_data_read_desc;
  logic                         core_data_read_desc_ready;
  logic                         core_data_write_desc_valid;
  uetnic_pkg::descriptor_w110_t core_data_write_desc;
  logic                         core_data_write_desc_ready;
  logic [511:0]                 core_data_ram_data0;
  logic [511:0]                 core_data_ram_data1;
  logic                         data_dma_read_desc_ready;
  logic                         data_dma_read_desc_pins_valid;
  uetnic_pkg::descriptor_w110_t data_dma_read_desc_pins;
  logic                         data_dma_read_desc_pins_ready;
  logic                         data_dma_write_desc_ready;
  logic                         data_dma_write_desc_pins_valid;
  uetnic_pkg::descriptor_w110_t data_dma_write_desc_pins;
  logic                         data_dma_write_desc_pins_ready;
  logic                         data_dma_ram_data0_pins_valid;
  logic [511:0]                 data_dma_ram_data0_pins;
  logic                         data_dma_ram_data0_pins_ready;
  logic                         data_dma_ram_data1_pins_valid;
  logic [511:0]                 data_dma_ram_data1_pins;
  logic                         data_dma_ram_data1_pins_ready;
  logic                         data_dma_quiet;
  uetnic_pkg::watched_t         core_watched;
  logic [47:0]                  core_deadline;
  logic                         core_alarm_near;
  logic                         core_key_miss_valid;
  logic [95:0]                  core_key_miss;
  logic [31:0]                  status_answer;
  logic                         axil_busy;
  logic                         life_busy;
  logic                         commands_busy;
  logic                         commands_bad_commands;
  logic                         watch_busy;
  logic                         core_payload_stalls;
  logic                         core_headers_passed;
  logic                         core_seal_stalls;
  logic                         core_open_passed;
  logic                         core_admit_passed;
  logic                         core_place_stalls;
  logic                         core_place_passed;
  logic                         core_event_stalls;
  logic                         core_event_passed;
  logic                         core_open_stalls;
  logic                         core_busy;
  logic                         core_rx_frames;
  logic                         core_rx_bad_fcs;
  logic                         core_rx_foreign;
  logic                         core_rx_malformed;
  logic                         core_rx_overflow;
  logic                         core_rx_key_miss;
  logic                         core_clearing;
  logic                         core_loading;
  logic                         core_rx_stale;
  logic                         core_rx_bad_crc;
  logic                         core_rx_bad_icv;
  logic                         core_doorbell_passed;
  logic                         core_ring_stalls;
  logic                         core_descriptor_stalls;
  logic                         core_descriptor_passed;
  logic                         core_work_pushed;
  logic                         core_bad_doorbells;
  logic                         core_ring_passed;
  logic                         core_bad_slots;
  logic                         core_work_fetched;
  logic                         core_completions;
  logic                         core_error_completions;
  logic                         core_rx_trimmed;
  logic                         core_credit_requests_received;
  logic                         core_rx_unsupported;
  logic                         core_pdcs_accepted;
  logic                         core_rx_bad_pdc;
  logic                         core_rx_no_buffer;
  logic                         core_pdcs_released;
  logic                         core_pdcs_expired;
  logic                         core_requests_received;
  logic                         core_requests_refused;
  logic                         core_rx_stray_responses;
  logic                         core_rx_duplicates;
  logic                         core_rx_out_of_window;
  logic                         core_rx_out_of_order;
  logic                         core_rx_no_response_room;
  logic                         core_rx_inbox_full;
  logic                         core_answers_dropped;
  logic                         core_credits_sent;
  logic                         core_acks_sent;
  logic                         core_nacks_sent;
  logic                         core_closes_asked;
  logic                         core_events;
  logic                         core_atomics_done;
  logic                         core_route_stalls;
  logic                         core_route_passed;
  logic                         core_schedule_stalls;
  logic                         core_schedule_passed;
  logic                         core_payload_passed;
  logic                         core_pdcs_opened;
  logic                         core_work_waited;
  logic                         core_acks_received;
  logic                         core_nacks_received;
  logic                         core_credits_received;
  logic                         core_pdcs_reopened;
  logic                         core_replies_ignored;
  logic                         core_replies_overflow;
  logic                         core_pdcs_closed;
  logic                         core_pdcs_failed;
  logic                         core_timeouts;
  logic                         core_payloads_pushed;
  logic                         core_control_dropped;
  logic                         core_headers_stalls;
  logic                         core_link_stalls;
  logic                         core_paths_moved;
  logic                         core_requests_sent;
  logic                         core_responses_sent;
  logic                         core_responses_revoked;
  logic                         core_probes_sent;
  logic                         core_clears_sent;
  logic                         core_credit_requests_sent;
  logic                         core_closes_sent;
  logic                         core_resends;
  logic                         core_resends_loss;
  logic                         core_resends_nack;
  logic                         core_resends_timeout;
  logic                         core_resends_restart;
  logic                         core_resends_deferred;
  logic                         core_signals_dropped;
  logic                         core_window_decreases;
  logic                         core_quick_adapts;
  logic                         core_raw_bad_posts;
  logic                         core_raw_sent;
  logic                         core_raw_overflow;
  logic                         core_raw_ring_full;
  logic                         core_raw_received;
  logic                         core_tx_no_key;
  logic                         core_tx_looped;
  logic                         core_tx_frames;
  logic                         core_interrupts;
  logic                         core_dma_read_errors;
  logic                         core_dma_write_errors;
  logic                         ctrl_dma_busy;
  logic                         data_dma_busy;
  logic                         busy_tap_q;
  logic                         link_stalls_tap_q;
  logic [23:0]                  core_trace_time;
  logic [31:0]                  trace_answer;
  logic                         trace_counting;
  logic [31:0]                  counters_answer;
  logic                         counters_counting;
  logic                         idle_now;

  assign may_reset            = ctrl_dma_quiet && data_dma_quiet && !tx_in_frame_q;
  assign tables_clearing      = core_clearing;
  assign tables_loading       = core_loading;
  assign register_value       = status_answer | settings_answer | watch_answer | counters_answer |
      trace_answer;
  assign watched              = core_watched;
  assign card_ready           = life_ready;
  assign axil_awready_o       = axil_awready;
  assign axil_wready_o        = axil_wready;
  assign axil_bresp_o         = axil_bresp;
  assign axil_bvalid_o        = axil_bvalid;
  assign axil_arready_o       = axil_arready;
  assign axil_rdata_o         = axil_rdata;
  assign axil_rresp_o         = axil_rresp;
  assign axil_rvalid_o        = axil_rvalid;
  assign any_reset            = rst_i || life_strike;
  assign ctrl_ram_wr_ready_o  = 2'd3;
  assign ctrl_ram_wr_done_o   = {ctrl_dma_ram_write1_valid, ctrl_dma_ram_write0_valid};
  assign ctrl_ram_read0_ready = ctrl_dma_ram_read0_pins_ready;
  assign ctrl_ram_read1_ready = ctrl_dma_ram_read1_pins_ready;
  assign ctrl_ram_rd_ready_o  = {ctrl_ram_read1_ready, ctrl_ram_read0_ready};
  assign data_ram_wr_ready_o  = 2'd3;
  assign data_ram_wr_done_o   = {data_dma_ram_write1_valid, data_dma_ram_write0_valid};
  assign data_ram_read0_ready = data_dma_ram_read0_pins_ready;
  assign data_ram_read1_ready = data_dma_ram_read1_pins_ready;
  assign data_ram_rd_ready_o  = {data_ram_read1_ready, data_ram_read0_ready};

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_link_passed_q <= 1'b0;
    else trace_link_passed_q <= rx_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rx_valid_i) begin
      rx_q.bad  <= rx_bad_i;
      rx_q.last <= rx_last_i;
      rx_q.keep <= rx_keep_i;
      rx_q.data <= rx_data_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_valid_q <= 1'b0;
    else rx_valid_q <= rx_valid_i;
  end

  assign core_tx_ready = tx_passing_ready && (tx_in_frame_q || !life_halt);

  always_ff @(posedge clk_i) begin
    if (rst_i) tx_in_frame_q <= 1'b0;
    else if (core_tx_valid && (tx_in_frame_q || !life_halt) && tx_passing_ready) tx_in_frame_q <=
        !core_tx.last;
  end

  assign tx_passing_ready = !tx_spare_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) tx_spare_valid_q <= 1'b0;
    else tx_spare_valid_q <= (tx_spare_valid_q || (core_tx_valid && (tx_in_frame_q || !life_halt))) &&
        !tx_oldest_ready;
  end

  always_ff @(posedge clk_i) begin
    if (core_tx_valid && (tx_in_frame_q || !life_halt) && tx_passing_ready && !tx_oldest_ready) tx_spare_q <=
        core_tx;
  end

  assign tx_oldest_ready = !tx_valid_q || tx_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) tx_valid_q <= 1'b0;
    else if (tx_oldest_ready) tx_valid_q <= tx_spare_valid_q || (core_tx_valid && (tx_in_frame_q ||
        !life_halt));
  end

  always_ff @(posedge clk_i) begin
    if ((tx_spare_valid_q || (core_tx_valid && (tx_in_frame_q || !life_halt))) && tx_oldest_ready) tx_q <=
        tx_spare_valid_q ? tx_spare_q : core_tx;
  end

  assign tx_ready   = tx_ready_i;
  assign tx_data_o  = tx_q.data;
  assign tx_keep_o  = tx_q.keep;
  assign tx_last_o  = tx_q.last;
  assign tx_valid_o = tx_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_seal_passed_q <= 1'b0;
    else trace_seal_passed_q <= tx_valid_q;
  end

  assign core_ctrl_read_desc_ready      = ctrl_dma_read_desc_ready;
  assign core_ctrl_write_desc_ready     = ctrl_dma_write_desc_ready;
  assign ctrl_dma_read_desc_pins_ready  = ctrl_dma_read_desc_ready_i;
  assign ctrl_dma_read_desc_dma_addr_o  = ctrl_dma_read_desc_pins.host_address;
  assign ctrl_dma_read_desc_ram_sel_o   = ctrl_dma_read_desc_pins.tag[12];
  assign ctrl_dma_read_desc_ram_addr_o  = ctrl_dma_read_desc_pins.ram_address;
  assign ctrl_dma_read_desc_len_o       = ctrl_dma_read_desc_pins.length;
  assign ctrl_dma_read_desc_tag_o       = ctrl_dma_read_desc_pins.tag;
  assign ctrl_dma_read_desc_valid_o     = ctrl_dma_read_desc_pins_valid;
  assign ctrl_dma_write_desc_pins_ready = ctrl_dma_write_desc_ready_i;
  assign ctrl_dma_write_desc_dma_addr_o = ctrl_dma_write_desc_pins.host_address;
  assign ctrl_dma_write_desc_ram_sel_o  = ctrl_dma_write_desc_pins.tag[12];
  assign ctrl_dma_write_desc_ram_addr_o = ctrl_dma_write_desc_pins.ram_address;
  assign ctrl_dma_write_desc_len_o      = ctrl_dma_write_desc_pins.length;
  assign ctrl_dma_write_desc_tag_o      = ctrl_dma_write_desc_pins.tag;
  assign ctrl_dma_write_desc_valid_o    = ctrl_dma_write_desc_pins_valid;
  assign ctrl_dma_ram_data0_pins_ready  = ctrl_ram_rd_resp_ready_i[0];
  assign ctrl_dma_ram_data1_pins_ready  = ctrl_ram_rd_resp_ready_i[1];
  assign ctrl_ram_rd_resp_data_o        = {511'd0, ctrl_dma_ram_data1_pins, ctrl_dma_ram_data0_pins};
  assign ctrl_ram_rd_resp_valid_o       = {ctrl_dma_ram_data1_pins_valid, ctrl_dma_ram_data0_pins_valid};
  assign core_data_read_desc_ready      = data_dma_read_desc_ready;
  assign core_data_write_desc_ready     = data_dma_write_desc_ready;
  assign data_dma_read_desc_pins_ready  = data_dma_read_desc_ready_i;
  assign data_dma_read_desc_dma_addr_o  = data_dma_read_desc_pins.host_address;
  assign data_dma_read_desc_ram_sel_o   = data_dma_read_desc_pins.tag[12];
  assign data_dma_read_desc_ram_addr_o  = data_dma_read_desc_pins.ram_address;
  assign data_dma_read_desc_len_o       = data_dma_read_desc_pins.length;
  assign data_dma_read_desc_tag_o       = data_dma_read_desc_pins.tag;
  assign data_dma_read_desc_valid_o     = data_dma_read_desc_pins_valid;
  assign data_dma_write_desc_pins_ready = data_dma_write_desc_ready_i;
  assign data_dma_write_desc_dma_addr_o = data_dma_write_desc_pins.host_address;
  assign data_dma_write_desc_ram_sel_o  = data_dma_write_desc_pins.tag[12];
  assign data_dma_write_desc_ram_addr_o = data_dma_write_desc_pins.ram_address;
  assign data_dma_write_desc_len_o      = data_dma_write_desc_pins.length;
  assign data_dma_write_desc_tag_o      = data_dma_write_desc_pins.tag;
  assign data_dma_write_desc_valid_o    = data_dma_write_desc_pins_valid;
  assign data_dma_ram_data0_pins_ready  = data_ram_rd_resp_ready_i[0];
  assign data_dma_ram_data1_pins_ready  = data_ram_rd_resp_ready_i[1];
  assign data_ram_rd_resp_data_o        = {data_dma_ram_data1_pins, data_dma_ram_data0_pins};
  assign data_ram_rd_resp_valid_o       = {data_dma_ram_data1_pins_valid, data_dma_ram_data0_pins_valid};

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= tx_valid_q || axil_busy || life_busy || commands_busy || watch_busy || core_busy ||
        ctrl_dma_busy || data_dma_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) link_stalls_tap_q <= 1'b0;
    else link_stalls_tap_q <= (tx_valid_q && !tx_ready) || core_link_stalls;
  end

  assign idle_o     = idle_now;
  assign deadline_o = core_deadline;

  uetnic_register_port u_axil (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .ready_i          (card_ready),
    .awaddr_i         (axil_awaddr_i),
    .awvalid_i        (axil_awvalid_i),
    .awready_o        (axil_awready),
    .wdata_i          (axil_wdata_i),
    .wstrb_i          (axil_wstrb_i),
    .wvalid_i         (axil_wvalid_i),
    .wready_o         (axil_wready),
    .bresp_o          (axil_bresp),
    .bvalid_o         (axil_bvalid),
    .bready_i         (axil_bready_i),
    .write_valid_o    (axil_write_valid),
    .write_o          (axil_write),
    .doorbell_valid_o (axil_doorbell_valid),
    .doorbell_o       (axil_doorbell),
    .credit_valid_o   (axil_credit_valid),
    .credit_o         (axil_credit),
    .reset_asked_o    (axil_reset_asked),
    .refused_o        (axil_refused),
    .push_valid_o     (axil_push_valid),
    .push_o           (axil_push),
    .answer_i         (register_value),
    .araddr_i         (axil_araddr_i),
    .arvalid_i        (axil_arvalid_i),
    .arready_o        (axil_arready),
    .rdata_o          (axil_rdata),
    .rresp_o          (axil_rresp),
    .rvalid_o         (axil_rvalid),
    .rready_i         (axil_rready_i),
    .read_valid_o     (axil_read_valid),
    .read_o           (axil_read),
    .busy_o           (axil_busy)
  );

  uetnic_life_cycle u_life (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .reset_asked_i (axil_reset_asked),
    .quiet_i       (may_reset),
    .clearing_i    (tables_clearing),
    .ready_o       (life_ready),
    .halt_o        (life_halt),
    .strike_o      (life_strike),
    .busy_o        (life_busy)
  );

  uetnic_settings_registers u_settings (
    .clk_i         (clk_i),
    .rst_i         (any_reset),
    .write_valid_i (axil_write_valid),
    .write_i       (axil_write),
    .read_valid_i  (axil_read_valid),
    .read_i        (axil_read),
    .ready_i       (life_ready),
    .values_o      (settings_values),
    .answer_o      (settings_answer)
  );

  uetnic_table_commands u_commands (
    .clk_i            (clk_i),
    .rst_i            (any_reset),
    .write_valid_i    (axil_write_valid),
    .write_i          (axil_write),
    .tables_loading_i (tables_loading),
    .refused_i        (axil_refused),
    .store_valid_o    (commands_store_valid),
    .store_o          (commands_store),
    .loading_o        (commands_loading),
    .busy_o           (commands_busy),
    .bad_commands_o   (commands_bad_commands)
  );

  uetnic_watch_registers u_watch (
    .clk_i         (clk_i),
    .rst_i         (any_reset),
    .write_valid_i (axil_write_valid),
    .write_i       (axil_write),
    .read_valid_i  (axil_read_valid),
    .read_i        (axil_read),
    .shown_i       (watched),
    .watch_o       (watch_watch),
    .answer_o      (watch_answer),
    .busy_o        (watch_busy)
  );

  uetnic_transport u_core (
    .clk_i                      (clk_i),
    .rst_i                      (any_reset),
    .time_i                     (time_i),
    .settings_i                 (settings_values),
    .store_valid_i              (commands_store_valid),
    .store_i                    (commands_store),
    .doorbell_valid_i           (axil_doorbell_valid),
    .doorbell_i                 (axil_doorbell),
    .push_valid_i               (axil_push_valid),
    .push_i                     (axil_push),
    .credit_valid_i             (axil_credit_valid),
    .credit_i                   (axil_credit),
    .watch_i                    (watch_watch),
    .ctrl_read_status_valid_i   (ctrl_dma_read_status_valid),
    .ctrl_read_status_i         (ctrl_dma_read_status),
    .ctrl_write_status_valid_i  (ctrl_dma_write_status_valid),
    .ctrl_write_status_i        (ctrl_dma_write_status),
    .ctrl_ram_write0_valid_i    (ctrl_dma_ram_write0_valid),
    .ctrl_ram_write0_i          (ctrl_dma_ram_write0),
    .ctrl_ram_read0_valid_i     (ctrl_dma_ram_read0_valid),
    .ctrl_ram_read0_i           (ctrl_dma_ram_read0),
    .ctrl_ram_write1_valid_i    (ctrl_dma_ram_write1_valid),
    .ctrl_ram_write1_i          (ctrl_dma_ram_write1),
    .ctrl_ram_read1_valid_i     (ctrl_dma_ram_read1_valid),
    .ctrl_ram_read1_i           (ctrl_dma_ram_read1),
    .data_read_status_valid_i   (data_dma_read_status_valid),
    .data_read_status_i         (data_dma_read_status),
    .data_write_status_valid_i  (data_dma_write_status_valid),
    .data_write_status_i        (data_dma_write_status),
    .data_ram_write0_valid_i    (data_dma_ram_write0_valid),
    .data_ram_write0_i          (data_dma_ram_write0),
    .data_ram_read0_valid_i     (data_dma_ram_read0_valid),
    .data_ram_read0_i           (data_dma_ram_read0),
    .data_ram_write1_valid_i    (data_dma_ram_write1_valid),
    .data_ram_write1_i          (data_dma_ram_write1),
    .data_ram_read1_valid_i     (data_dma_ram_read1_valid),
    .data_ram_read1_i           (data_dma_ram_read1),
    .rx_valid_i                 (rx_valid_q),
    .rx_i                       (rx_q),
    .raw_post_valid_i           (axil_write_valid && (axil_write.address == uetnic_pkg::RawPostOffset)),
    .raw_post_i                 (axil_write.value),
    .raw_credit_valid_i         (axil_write_valid && (axil_write.address == uetnic_pkg::RawCreditOffset)),
    .raw_credit_i               (axil_write.value),
    .tx_valid_o                 (core_tx_valid),
    .tx_o                       (core_tx),
    .tx_ready_i                 (core_tx_ready),
    .interrupt_arm_valid_i      (axil_write_valid && (axil_write.address == uetnic_pkg::ArmOffset)),
    .interrupt_arm_i            (axil_write.value),
    .interrupt_word0_valid_i    (axil_write_valid && (axil_write.address ==
        uetnic_pkg::InterruptWord0Offset)),
    .interrupt_word0_i          (axil_write.value),
    .interrupt_word1_valid_i    (axil_write_valid && (axil_write.address ==
        uetnic_pkg::InterruptWord1Offset)),
    .interrupt_word1_i          (axil_write.value),
    .interrupt_word2_valid_i    (axil_write_valid && (axil_write.address ==
        uetnic_pkg::InterruptWord2Offset)),
    .interrupt_word2_i          (axil_write.value),
    .ctrl_read_desc_valid_o     (core_ctrl_read_desc_valid),
    .ctrl_read_desc_o           (core_ctrl_read_desc),
    .ctrl_read_desc_ready_i     (core_ctrl_read_desc_ready),
    .ctrl_write_desc_valid_o    (core_ctrl_write_desc_valid),
    .ctrl_write_desc_o          (core_ctrl_write_desc),
    .ctrl_write_desc_ready_i    (core_ctrl_write_desc_ready),
    .ctrl_ram_data0_o           (core_ctrl_ram_data0),
    .ctrl_ram_data1_o           (core_ctrl_ram_data1),
    .data_read_desc_valid_o     (core_data_read_desc_valid),
    .data_read_desc_o           (core_data_read_desc),
    .data_read_desc_ready_i     (core_data_read_desc_ready),
    .data_write_desc_valid_o    (core_data_write_desc_valid),
    .data_write_desc_o          (core_data_write_desc),
    .data_write_desc_ready_i    (core_data_write_desc_ready),
    .data_ram_data0_o           (core_data_ram_data0),
    .data_ram_data1_o           (core_data_ram_data1),
    .watched_o                  (core_watched),
    .deadline_o                 (core_deadline),
    .alarm_near_o               (core_alarm_near),
    .key_miss_valid_o           (core_key_miss_valid),
    .key_miss_o                 (core_key_miss),
    .payload_stalls_o           (core_payload_stalls),
    .headers_passed_o           (core_headers_passed),
    .seal_stalls_o              (core_seal_stalls),
    .open_passed_o              (core_open_passed),
    .admit_passed_o             (core_admit_passed),
    .place_stalls_o             (core_place_stalls),
    .place_passed_o             (core_place_passed),
    .event_stalls_o             (core_event_stalls),
    .event_passed_o             (core_event_passed),
    .open_stalls_o              (core_open_stalls),
    .busy_o                     (core_busy),
    .rx_frames_o                (core_rx_frames),
    .rx_bad_fcs_o               (core_rx_bad_fcs),
    .rx_foreign_o               (core_rx_foreign),
    .rx_malformed_o             (core_rx_malformed),
    .rx_overflow_o              (core_rx_overflow),
    .rx_key_miss_o              (core_rx_key_miss),
    .clearing_o                 (core_clearing),
    .loading_o                  (core_loading),
    .rx_stale_o                 (core_rx_stale),
    .rx_bad_crc_o               (core_rx_bad_crc),
    .rx_bad_icv_o               (core_rx_bad_icv),
    .doorbell_passed_o          (core_doorbell_passed),
    .ring_stalls_o              (core_ring_stalls),
    .descriptor_stalls_o        (core_descriptor_stalls),
    .descriptor_passed_o        (core_descriptor_passed),
    .work_pushed_o              (core_work_pushed),
    .bad_doorbells_o            (core_bad_doorbells),
    .ring_passed_o              (core_ring_passed),
    .bad_slots_o                (core_bad_slots),
    .work_fetched_o             (core_work_fetched),
    .completions_o              (core_completions),
    .error_completions_o        (core_error_completions),
    .rx_trimmed_o               (core_rx_trimmed),
    .credit_requests_received_o (core_credit_requests_received),
    .rx_unsupported_o           (core_rx_unsupported),
    .pdcs_accepted_o            (core_pdcs_accepted),
    .rx_bad_pdc_o               (core_rx_bad_pdc),
    .rx_no_buffer_o             (core_rx_no_buffer),
    .pdcs_released_o            (core_pdcs_released),
    .pdcs_expired_o             (core_pdcs_expired),
    .requests_received_o        (core_requests_received),
    .requests_refused_o         (core_requests_refused),
    .rx_stray_responses_o       (core_rx_stray_responses),
    .rx_duplicates_o            (core_rx_duplicates),
    .rx_out_of_window_o         (core_rx_out_of_window),
    .rx_out_of_order_o          (core_rx_out_of_order),
    .rx_no_response_room_o      (core_rx_no_response_room),
    .rx_inbox_full_o            (core_rx_inbox_full),
    .answers_dropped_o          (core_answers_dropped),
    .credits_sent_o             (core_credits_sent),
    .acks_sent_o                (core_acks_sent),
    .nacks_sent_o               (core_nacks_sent),
    .closes_asked_o             (core_closes_asked),
    .events_o                   (core_events),
    .atomics_done_o             (core_atomics_done),
    .route_stalls_o             (core_route_stalls),
    .route_passed_o             (core_route_passed),
    .schedule_stalls_o          (core_schedule_stalls),
    .schedule_passed_o          (core_schedule_passed),
    .payload_passed_o           (core_payload_passed),
    .pdcs_opened_o              (core_pdcs_opened),
    .work_waited_o              (core_work_waited),
    .acks_received_o            (core_acks_received),
    .nacks_received_o           (core_nacks_received),
    .credits_received_o         (core_credits_received),
    .pdcs_reopened_o            (core_pdcs_reopened),
    .replies_ignored_o          (core_replies_ignored),
    .replies_overflow_o         (core_replies_overflow),
    .pdcs_closed_o              (core_pdcs_closed),
    .pdcs_failed_o              (core_pdcs_failed),
    .timeouts_o                 (core_timeouts),
    .payloads_pushed_o          (core_payloads_pushed),
    .control_dropped_o          (core_control_dropped),
    .headers_stalls_o           (core_headers_stalls),
    .link_stalls_o              (core_link_stalls),
    .paths_moved_o              (core_paths_moved),
    .requests_sent_o            (core_requests_sent),
    .responses_sent_o           (core_responses_sent),
    .responses_revoked_o        (core_responses_revoked),
    .probes_sent_o              (core_probes_sent),
    .clears_sent_o              (core_clears_sent),
    .credit_requests_sent_o     (core_credit_requests_sent),
    .closes_sent_o              (core_closes_sent),
    .resends_o                  (core_resends),
    .resends_loss_o             (core_resends_loss),
    .resends_nack_o             (core_resends_nack),
    .resends_timeout_o          (core_resends_timeout),
    .resends_restart_o          (core_resends_restart),
    .resends_deferred_o         (core_resends_deferred),
    .signals_dropped_o          (core_signals_dropped),
    .window_decreases_o         (core_window_decreases),
    .quick_adapts_o             (core_quick_adapts),
    .raw_bad_posts_o            (core_raw_bad_posts),
    .raw_sent_o                 (core_raw_sent),
    .raw_overflow_o             (core_raw_overflow),
    .raw_ring_full_o            (core_raw_ring_full),
    .raw_received_o             (core_raw_received),
    .tx_no_key_o                (core_tx_no_key),
    .tx_looped_o                (core_tx_looped),
    .tx_frames_o                (core_tx_frames),
    .interrupts_o               (core_interrupts),
    .dma_read_errors_o          (core_dma_read_errors),
    .dma_write_errors_o         (core_dma_write_errors),
    .trace_time_o               (core_trace_time)
  );

  uetnic_dma_port u_ctrl_dma (
    .clk_i                   (clk_i),
    .rst_i                   (rst_i),
    .halt_i                  (life_halt),
    .read_status_valid_i     (ctrl_dma_read_status_valid_i),
    .read_status_i           ({|ctrl_dma_read_status_error_i, ctrl_dma_read_status_tag_i}),
    .read_status_valid_o     (ctrl_dma_read_status_valid),
    .read_status_o           (ctrl_dma_read_status),
    .write_status_valid_i    (ctrl_dma_write_status_valid_i),
    .write_status_i          ({|ctrl_dma_write_status_error_i, ctrl_dma_write_status_tag_i}),
    .write_status_valid_o    (ctrl_dma_write_status_valid),
    .write_status_o          (ctrl_dma_write_status),
    .ram_write0_valid_i      (ctrl_ram_wr_valid_i[0]),
    .ram_write0_row_i        ({ctrl_ram_wr_sel_i[0], ctrl_ram_wr_addr_i[9:0]}),
    .ram_write0_lanes_i      (ctrl_ram_wr_be_i[63:0]),
    .ram_write0_data_i       (ctrl_ram_wr_data_i[511:0]),
    .ram_write0_valid_o      (ctrl_dma_ram_write0_valid),
    .ram_write0_o            (ctrl_dma_ram_write0),
    .ram_write1_valid_i      (ctrl_ram_wr_valid_i[1]),
    .ram_write1_row_i        ({ctrl_ram_wr_sel_i[1], ctrl_ram_wr_addr_i[19:10]}),
    .ram_write1_lanes_i      (ctrl_ram_wr_be_i[127:64]),
    .ram_write1_data_i       (ctrl_ram_wr_data_i[1023:512]),
    .ram_write1_valid_o      (ctrl_dma_ram_write1_valid),
    .ram_write1_o            (ctrl_dma_ram_write1),
    .ram_read0_pins_valid_i  (ctrl_ram_rd_valid_i[0]),
    .ram_read0_pins_i        ({ctrl_ram_rd_sel_i[0], ctrl_ram_rd_addr_i[9:0]}),
    .ram_read0_pins_ready_o  (ctrl_dma_ram_read0_pins_ready),
    .ram_read0_valid_o       (ctrl_dma_ram_read0_valid),
    .ram_read0_o             (ctrl_dma_ram_read0),
    .ram_read1_pins_valid_i  (ctrl_ram_rd_valid_i[1]),
    .ram_read1_pins_i        ({ctrl_ram_rd_sel_i[1], ctrl_ram_rd_addr_i[19:10]}),
    .ram_read1_pins_ready_o  (ctrl_dma_ram_read1_pins_ready),
    .ram_read1_valid_o       (ctrl_dma_ram_read1_valid),
    .ram_read1_o             (ctrl_dma_ram_read1),
    .read_desc_valid_i       (core_ctrl_read_desc_valid),
    .read_desc_i             (core_ctrl_read_desc),
    .read_desc_ready_o       (ctrl_dma_read_desc_ready),
    .read_desc_pins_valid_o  (ctrl_dma_read_desc_pins_valid),
    .read_desc_pins_o        (ctrl_dma_read_desc_pins),
    .read_desc_pins_ready_i  (ctrl_dma_read_desc_pins_ready),
    .write_desc_valid_i      (core_ctrl_write_desc_valid),
    .write_desc_i            (core_ctrl_write_desc),
    .write_desc_ready_o      (ctrl_dma_write_desc_ready),
    .write_desc_pins_valid_o (ctrl_dma_write_desc_pins_valid),
    .write_desc_pins_o       (ctrl_dma_write_desc_pins),
    .write_desc_pins_ready_i (ctrl_dma_write_desc_pins_ready),
    .ram_data0_i             (core_ctrl_ram_data0),
    .ram_data0_pins_valid_o  (ctrl_dma_ram_data0_pins_valid),
    .ram_data0_pins_o        (ctrl_dma_ram_data0_pins),
    .ram_data0_pins_ready_i  (ctrl_dma_ram_data0_pins_ready),
    .ram_data1_i             (core_ctrl_ram_data1),
    .ram_data1_pins_valid_o  (ctrl_dma_ram_data1_pins_valid),
    .ram_data1_pins_o        (ctrl_dma_ram_data1_pins),
    .ram_data1_pins_ready_i  (ctrl_dma_ram_data1_pins_ready),
    .quiet_o                 (ctrl_dma_quiet),
    .busy_o                  (ctrl_dma_busy)
  );

  uetnic_dma_port_data_dma u_data_dma (
    .clk_i                   (clk_i),
    .rst_i                   (rst_i),
    .halt_i                  (life_halt),
    .read_status_valid_i     (data_dma_read_status_valid_i),
    .read_status_i           ({|data_dma_read_status_error_i, data_dma_read_status_tag_i}),
    .read_status_valid_o     (data_dma_read_status_valid),
    .read_status_o           (data_dma_read_status),
    .write_status_valid_i    (data_dma_write_status_valid_i),
    .write_status_i          ({|data_dma_write_status_error_i, data_dma_write_status_tag_i}),
    .write_status_valid_o    (data_dma_write_status_valid),
    .write_status_o          (data_dma_write_status),
    .ram_write0_valid_i      (data_ram_wr_valid_i[0]),
    .ram_write0_row_i        ({data_ram_wr_sel_i[0], data_ram_wr_addr_i[9:0]}),
    .ram_write0_lanes_i      (data_ram_wr_be_i[63:0]),
    .ram_write0_data_i       (data_ram_wr_data_i[511:0]),
    .ram_write0_valid_o      (data_dma_ram_write0_valid),
    .ram_write0_o            (data_dma_ram_write0),
    .ram_write1_valid_i      (data_ram_wr_valid_i[1]),
    .ram_write1_row_i        ({data_ram_wr_sel_i[1], data_ram_wr_addr_i[19:10]}),
    .ram_write1_lanes_i      (data_ram_wr_be_i[127:64]),
    .ram_write1_data_i       (data_ram_wr_data_i[1023:512]),
    .ram_write1_valid_o      (data_dma_ram_write1_valid),
    .ram_write1_o            (data_dma_ram_write1),
    .ram_read0_pins_valid_i  (data_ram_rd_valid_i[0]),
    .ram_read0_pins_i        ({data_ram_rd_sel_i[0], data_ram_rd_addr_i[9:0]}),
    .ram_read0_pins_ready_o  (data_dma_ram_read0_pins_ready),
    .ram_read0_valid_o       (data_dma_ram_read0_valid),
    .ram_read0_o             (data_dma_ram_read0),
    .ram_read1_pins_valid_i  (data_ram_rd_valid_i[1]),
    .ram_read1_pins_i        ({data_ram_rd_sel_i[1], data_ram_rd_addr_i[19:10]}),
    .ram_read1_pins_ready_o  (data_dma_ram_read1_pins_ready),
    .ram_read1_valid_o       (data_dma_ram_read1_valid),
    .ram_read1_o             (data_dma_ram_read1),
    .read_desc_valid_i       (core_data_read_desc_valid),
    .read_desc_i             (core_data_read_desc),
    .read_desc_ready_o       (data_dma_read_desc_ready),
    .read_desc_pins_valid_o  (data_dma_read_desc_pins_valid),
    .read_desc_pins_o        (data_dma_read_desc_pins),
    .read_desc_pins_ready_i  (data_dma_read_desc_pins_ready),
    .write_desc_valid_i      (core_data_write_desc_valid),
    .write_desc_i            (core_data_write_desc),
    .write_desc_ready_o      (data_dma_write_desc_ready),
    .write_desc_pins_valid_o (data_dma_write_desc_pins_valid),
    .write_desc_pins_o       (data_dma_write_desc_pins),
    .write_desc_pins_ready_i (data_dma_write_desc_pins_ready),
    .ram_data0_i             (core_data_ram_data0),
    .ram_data0_pins_valid_o  (data_dma_ram_data0_pins_valid),
    .ram_data0_pins_o        (data_dma_ram_data0_pins),
    .ram_data0_pins_ready_i  (data_dma_ram_data0_pins_ready),
    .ram_data1_i             (core_data_ram_data1),
    .ram_data1_pins_valid_o  (data_dma_ram_data1_pins_valid),
    .ram_data1_pins_o        (data_dma_ram_data1_pins),
    .ram_data1_pins_ready_i  (data_dma_ram_data1_pins_ready),
    .quiet_o                 (data_dma_quiet),
    .busy_o                  (data_dma_busy)
  );

  uetnic_status_registers u_status (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .read_valid_i     (axil_read_valid),
    .read_i           (axil_read),
    .key_miss_valid_i (core_key_miss_valid),
    .key_miss_i       (core_key_miss),
    .ready_i          (life_ready),
    .loading_i        (commands_loading),
    .answer_o         (status_answer)
  );

  uetnic_trace_registers u_trace (
    .clk_i               (clk_i),
    .rst_i               (any_reset),
    .write_valid_i       (axil_write_valid),
    .write_i             (axil_write),
    .read_valid_i        (axil_read_valid),
    .read_i              (axil_read),
    .now_i               (core_trace_time),
    .doorbell_passed_i   (core_doorbell_passed),
    .ring_passed_i       (core_ring_passed),
    .ring_stalls_i       (core_ring_stalls),
    .descriptor_passed_i (core_descriptor_passed),
    .descriptor_stalls_i (core_descriptor_stalls),
    .route_passed_i      (core_route_passed),
    .route_stalls_i      (core_route_stalls),
    .schedule_passed_i   (core_schedule_passed),
    .schedule_stalls_i   (core_schedule_stalls),
    .payload_passed_i    (core_payload_passed),
    .payload_stalls_i    (core_payload_stalls),
    .headers_passed_i    (core_headers_passed),
    .headers_stalls_i    (core_headers_stalls),
    .seal_passed_i       (trace_seal_passed_q),
    .seal_stalls_i       (core_seal_stalls),
    .link_passed_i       (trace_link_passed_q),
    .link_stalls_i       (link_stalls_tap_q),
    .open_passed_i       (core_open_passed),
    .open_stalls_i       (core_open_stalls),
    .admit_passed_i      (core_admit_passed),
    .place_passed_i      (core_place_passed),
    .place_stalls_i      (core_place_stalls),
    .event_passed_i      (core_event_passed),
    .event_stalls_i      (core_event_stalls),
    .answer_o            (trace_answer),
    .counting_o          (trace_counting)
  );

  uetnic_counters u_counters (
    .clk_i                      (clk_i),
    .rst_i                      (any_reset),
    .read_valid_i               (axil_read_valid),
    .read_i                     (axil_read),
    .tx_frames_i                (core_tx_frames),
    .tx_no_key_i                (core_tx_no_key),
    .tx_looped_i                (core_tx_looped),
    .rx_frames_i                (core_rx_frames),
    .rx_overflow_i              (core_rx_overflow),
    .rx_bad_fcs_i               (core_rx_bad_fcs),
    .rx_foreign_i               (core_rx_foreign),
    .rx_malformed_i             (core_rx_malformed),
    .rx_bad_crc_i               (core_rx_bad_crc),
    .rx_bad_icv_i               (core_rx_bad_icv),
    .rx_key_miss_i              (core_rx_key_miss),
    .rx_stale_i                 (core_rx_stale),
    .raw_sent_i                 (core_raw_sent),
    .raw_bad_posts_i            (core_raw_bad_posts),
    .raw_received_i             (core_raw_received),
    .raw_overflow_i             (core_raw_overflow),
    .raw_ring_full_i            (core_raw_ring_full),
    .work_fetched_i             (core_work_fetched),
    .bad_doorbells_i            (core_bad_doorbells),
    .bad_slots_i                (core_bad_slots),
    .bad_commands_i             (commands_bad_commands),
    .completions_i              (core_completions),
    .error_completions_i        (core_error_completions),
    .dma_read_errors_i          (core_dma_read_errors),
    .dma_write_errors_i         (core_dma_write_errors),
    .pdcs_opened_i              (core_pdcs_opened),
    .pdcs_failed_i              (core_pdcs_failed),
    .pdcs_reopened_i            (core_pdcs_reopened),
    .pdcs_closed_i              (core_pdcs_closed),
    .closes_sent_i              (core_closes_sent),
    .work_waited_i              (core_work_waited),
    .requests_sent_i            (core_requests_sent),
    .resends_i                  (core_resends),
    .resends_nack_i             (core_resends_nack),
    .resends_loss_i             (core_resends_loss),
    .resends_timeout_i          (core_resends_timeout),
    .resends_restart_i          (core_resends_restart),
    .resends_deferred_i         (core_resends_deferred),
    .responses_sent_i           (core_responses_sent),
    .responses_revoked_i        (core_responses_revoked),
    .timeouts_i                 (core_timeouts),
    .probes_sent_i              (core_probes_sent),
    .clears_sent_i              (core_clears_sent),
    .control_dropped_i          (core_control_dropped),
    .acks_received_i            (core_acks_received),
    .nacks_received_i           (core_nacks_received),
    .replies_ignored_i          (core_replies_ignored),
    .replies_overflow_i         (core_replies_overflow),
    .window_decreases_i         (core_window_decreases),
    .quick_adapts_i             (core_quick_adapts),
    .signals_dropped_i          (core_signals_dropped),
    .paths_moved_i              (core_paths_moved),
    .credits_received_i         (core_credits_received),
    .credit_requests_sent_i     (core_credit_requests_sent),
    .pdcs_accepted_i            (core_pdcs_accepted),
    .pdcs_released_i            (core_pdcs_released),
    .pdcs_expired_i             (core_pdcs_expired),
    .closes_asked_i             (core_closes_asked),
    .requests_received_i        (core_requests_received),
    .requests_refused_i         (core_requests_refused),
    .rx_duplicates_i            (core_rx_duplicates),
    .rx_out_of_window_i         (core_rx_out_of_window),
    .rx_trimmed_i               (core_rx_trimmed),
    .rx_no_buffer_i             (core_rx_no_buffer),
    .rx_bad_pdc_i               (core_rx_bad_pdc),
    .rx_unsupported_i           (core_rx_unsupported),
    .rx_out_of_order_i          (core_rx_out_of_order),
    .rx_inbox_full_i            (core_rx_inbox_full),
    .rx_no_response_room_i      (core_rx_no_response_room),
    .rx_stray_responses_i       (core_rx_stray_responses),
    .atomics_done_i             (core_atomics_done),
    .events_i                   (core_events),
    .acks_sent_i                (core_acks_sent),
    .nacks_sent_i               (core_nacks_sent),
    .credits_sent_i             (core_credits_sent),
    .credit_requests_received_i (core_credit_requests_received),
    .answers_dropped_i          (core_answers_dropped),
    .interrupts_i               (core_interrupts),
    .work_pushed_i              (core_work_pushed),
    .payloads_pushed_i          (core_payloads_pushed),
    .answer_o                   (counters_answer),
    .counting_o                 (counters_counting)
  );

  uetnic_idle u_idle (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .active_i (busy_tap_q || tables_clearing || tables_loading || counters_counting || trace_counting ||
        core_alarm_near),
    .now_o    (idle_now)
  );

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{tx_q};

endmodule
