// Code generated from cms/windows.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Starts NSCC afresh when the host stores a destination or a PDC begins to carry read data, and keeps a copy
// of each destination's window for the host to read.
module uetnic_windows (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  uetnic_pkg::settings_t settings_i,
  input  logic                  lent_valid_i,
  input  logic [9:0]            lent_i,
  input  logic                  gauge_valid_i,
  input  uetnic_pkg::gauge_t    gauge_i,
  input  logic                  store_valid_i,
  input  uetnic_pkg::store_t    store_i,
  input  logic                  signal_valid_i,
  input  uetnic_pkg::signal_t   signal_i,
  input  logic [55:0]           now_i,
  output logic                  window_valid_o,
  output uetnic_pkg::window_t   window_o,
  input  logic                  window_ready_i,
  output logic                  restarting_valid_o,
  output logic [10:0]           restarting_o,
  input  logic [15:0]           watched_i,
  output logic [23:0]           watched_window_o,
  output logic                  loading_o,
  output logic                  busy_o,
  output logic                  signals_dropped_o,
  output logic                  window_decreases_o,
  output logic                  quick_adapts_o,
  output logic                  clearing_o
);

  logic                destination_store;
  logic [23:0]         destination_window;
  logic                stored_valid_q;
  uetnic_pkg::window_t stored_q;
  logic                stored_ready;
  logic                room;
  logic                admitted_ready;
  uetnic_pkg::window_t start;
  logic                starts_out_valid;
  uetnic_pkg::window_t starts_out;
  logic                starts_out_ready;
  logic                starts_room;
  logic [2:0]          spaced_recent_q;
  logic                spaced_ready;
  uetnic_pkg::window_t starting_q;
  logic                starting_valid_q;
  logic                restarting_q;
  logic                restarted_q;
  // The most that a packet counts for in a window.
  logic [13:0]         full_packet_q;
  logic                nscc_window_valid;
  uetnic_pkg::window_t nscc_window;
  logic                nscc_window_ready;
  logic                nscc_dropped;
  logic                nscc_decreased;
  logic                nscc_adapted;
  logic [10:0]         sweep_q;
  logic [23:0]         copy_q;
  logic                starts_busy;
  logic                nscc_busy;
  logic                nscc_clearing;
  logic                busy_tap_q;
  logic                clearing_tap_q;

  (* ram_style = "block" *) logic [23:0] copies [1024];

  assign destination_store  = store_valid_i && (store_i.table_ == 4'd2);
  assign destination_window = store_i.entry[23:0];

  always_ff @(posedge clk_i) begin
    if (rst_i) stored_valid_q <= 1'b0;
    else if (destination_store) stored_valid_q <= 1'b1;
    else if (stored_ready) stored_valid_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (destination_store) begin
      stored_q.context_ <= {1'b0, store_i.index[9:0]};
      stored_q.bytes    <= destination_window;
    end
  end

  assign stored_ready     = admitted_ready && room;
  assign room             = starts_room;
  assign admitted_ready   = !lent_valid_i;
  assign start.context_   = lent_valid_i ? {1'b1, lent_i} : stored_q.context_;
  assign start.bytes      = lent_valid_i ? settings_i.response_window : stored_q.bytes;
  assign starts_out_ready = spaced_ready && !spaced_recent_q[0];

  always_ff @(posedge clk_i) begin
    if (rst_i) spaced_recent_q <= 3'd0;
    else if (starts_out_valid && !spaced_recent_q[0] && spaced_ready) spaced_recent_q <= 3'd7;
    else spaced_recent_q <= spaced_recent_q >> 1;
  end

  assign spaced_ready = 1'b1;

  always_ff @(posedge clk_i) begin
    if (starts_out_valid && !spaced_recent_q[0] && spaced_ready) starting_q <= starts_out;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) starting_valid_q <= 1'b0;
    else starting_valid_q <= starts_out_valid && !spaced_recent_q[0] && spaced_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) restarting_q <= 1'b0;
    else if (destination_store) restarting_q <= 1'b1;
    else if (restarted_q) restarting_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) restarted_q <= 1'b0;
    else restarted_q <= starting_valid_q && !starting_q.context_[10];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) full_packet_q <= 14'd0;
    else full_packet_q <= (settings_i.mtu[1] ? (settings_i.mtu[0] ? 14'h2000 : 14'd4096) : settings_i.mtu[0] ?
        14'd2048 : 14'd1024) + 14'd140;
  end

  assign nscc_window_ready = window_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 11'd0;
    else if (!sweep_q[10]) sweep_q <= sweep_q + 11'd1;
  end

  assign window_valid_o     = nscc_window_valid;
  assign window_o           = nscc_window;
  assign restarting_valid_o = restarting_q;
  assign restarting_o       = stored_q.context_;

  always_ff @(posedge clk_i) begin
    copy_q <= copies[watched_i[9:0]];
  end

  assign watched_window_o = copy_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= stored_valid_q || starts_busy || nscc_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[10] || nscc_clearing;
  end

  assign loading_o          = stored_valid_q;
  assign busy_o             = busy_tap_q;
  assign signals_dropped_o  = nscc_dropped;
  assign window_decreases_o = nscc_decreased;
  assign quick_adapts_o     = nscc_adapted;
  assign clearing_o         = clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || (gauge_valid_i && !gauge_i.destination[10])) copies[!sweep_q[10] ? sweep_q[9:0] :
        gauge_i.destination[9:0]] <= sweep_q[10] ? gauge_i.window : 24'd0;
  end

  uetnic_fifo_starts u_starts (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (lent_valid_i || (stored_valid_q && room)),
    .in_i        (start),
    .out_valid_o (starts_out_valid),
    .out_o       (starts_out),
    .out_ready_i (starts_out_ready),
    .room_o      (starts_room),
    .busy_o      (starts_busy)
  );

  uetnic_nscc u_nscc (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .now_i          (now_i),
    .start_valid_i  (starting_valid_q),
    .start_i        (starting_q),
    .flight_valid_i (gauge_valid_i),
    .flight_i       ({gauge_i.destination, gauge_i.in_flight[24] ? 24'hffffff : gauge_i.in_flight[23:0]}),
    .signal_valid_i (signal_valid_i),
    .signal_i       ({signal_i.context_, signal_i.ack, signal_i.trim, signal_i.loss, signal_i.timeout,
        signal_i.marked && settings_i.nscc, signal_i.last_hop, signal_i.timed, signal_i.round_trip,
        signal_i.bytes, signal_i.penalty, signal_i.restore}),
    .enabled_i      (settings_i.nscc || settings_i.rccc),
    .credited_i     (settings_i.rccc),
    .tuning_i       (settings_i.tuning),
    .full_packet_i  (full_packet_q),
    .window_valid_o (nscc_window_valid),
    .window_o       (nscc_window),
    .window_ready_i (nscc_window_ready),
    .dropped_o      (nscc_dropped),
    .decreased_o    (nscc_decreased),
    .adapted_o      (nscc_adapted),
    .busy_o         (nscc_busy),
    .clearing_o     (nscc_clearing)
  );

`ifndef SYNTHESIS
  logic window_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) window_waited_q <= 1'b0;
    else window_waited_q <= nscc_window_valid && !nscc_window_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!window_waited_q || nscc_window_valid)
        else $error("%m: window was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, gauge_i, store_i, watched_i};

endmodule
