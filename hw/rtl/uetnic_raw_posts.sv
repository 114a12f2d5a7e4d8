// Code generated from raw/send.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks the frames that the host posts, and asks for their bytes. One of a bad length keeps its place in the
// order, for the sake of its report, but causes no DMA.
module uetnic_raw_posts (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  uetnic_pkg::entry_w238_t entry_i,
  input  logic                    post_valid_i,
  input  logic [31:0]             post_i,
  input  logic                    reported_i,
  output logic                    fetch_valid_o,
  output uetnic_pkg::load_uint_t  fetch_o,
  input  logic                    fetch_ready_i,
  output logic                    pending_o,
  output logic                    raw_bad_posts_o,
  output logic                    busy_o
);

  logic [31:0]           word_q;
  logic                  word_valid_q;
  logic [15:0]           post_length;
  logic                  allowed;
  logic [8:0]            unreported_q;
  logic                  taken;
  logic [15:0]           post_unit;
  logic                  waiting_out_valid;
  uetnic_pkg::post_w30_t waiting_out;
  logic                  waiting_out_ready;
  logic                  waiting_room;
  logic                  waiting_busy;
  logic                  raw_bad_posts_tap_q;

  always_ff @(posedge clk_i) begin
    if (post_valid_i) word_q <= post_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) word_valid_q <= 1'b0;
    else word_valid_q <= post_valid_i;
  end

  assign post_length = word_q[31:16];
  assign allowed     = (post_length >= 16'd14) && (post_length <= 16'h23fe);

  always_ff @(posedge clk_i) begin
    if (rst_i) unreported_q <= 9'd0;
    else if (taken || reported_i) unreported_q <= (taken ^ reported_i) ? (taken ? (unreported_q + 9'd1) :
        (unreported_q - 9'd1)) : unreported_q;
  end

  assign taken             = word_valid_q && entry_i.open && !unreported_q[8];
  assign post_unit         = word_q[15:0];
  assign waiting_out_ready = fetch_ready_i;
  assign fetch_valid_o     = waiting_out_valid;
  assign fetch_o.meta      = waiting_out.length;
  assign fetch_o.headroom  = 6'd0;
  assign fetch_o.length    = waiting_out.length;
  assign fetch_o.address   = {entry_i.sends + {42'd0, waiting_out.unit}, 6'd0};
  assign pending_o         = |unreported_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_bad_posts_tap_q <= 1'b0;
    else raw_bad_posts_tap_q <= word_valid_q && !(taken && allowed);
  end

  assign raw_bad_posts_o = raw_bad_posts_tap_q;
  assign busy_o          = waiting_busy;

  uetnic_fifo_waiting_5 u_waiting (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (taken),
    .in_i        ({post_unit, allowed ? post_length[13:0] : 14'd0}),
    .out_valid_o (waiting_out_valid),
    .out_o       (waiting_out),
    .out_ready_i (waiting_out_ready),
    .room_o      (waiting_room),
    .busy_o      (waiting_busy)
  );

`ifndef SYNTHESIS
  logic fetch_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) fetch_waited_q <= 1'b0;
    else fetch_waited_q <= waiting_out_valid && !waiting_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!fetch_waited_q || waiting_out_valid)
        else $error("%m: fetch was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{entry_i, waiting_room};

endmodule
