// Code generated from raw/receive.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Gives each received frame the next units of the host's ring, or drops it if the host has not returned
// enough.
module uetnic_raw_placer (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  uetnic_pkg::entry_w238_t     entry_i,
  input  logic                        credit_valid_i,
  input  logic [31:0]                 credit_i,
  input  logic                        kept_valid_i,
  input  logic                        kept_i,
  input  logic                        placed_valid_i,
  input  uetnic_pkg::placed_uint_t    placed_i,
  output logic                        placed_ready_o,
  input  logic                        frame_end_valid_i,
  input  logic [13:0]                 frame_end_i,
  output logic                        placement_valid_o,
  output uetnic_pkg::placement_uint_t placement_o,
  input  logic                        placement_ready_i,
  output logic                        report_valid_o,
  output uetnic_pkg::report_w16_t     report_o,
  input  logic                        report_ready_i,
  output logic                        pending_o,
  output logic                        raw_overflow_o,
  output logic                        busy_o,
  output logic                        raw_ring_full_o,
  output logic                        raw_received_o
);

  logic                    placed_ready;
  logic [13:0]             length_q;
  logic                    lengths_out_valid;
  logic [13:0]             lengths_out;
  logic                    lengths_out_ready;
  logic                    lengths_room;
  logic                    frame_valid_q;
  uetnic_pkg::sized_t      frame_q;
  logic                    frame_ready;
  logic [15:0]             taken_q;
  logic [15:0]             returned_q;
  logic [15:0]             credit_units;
  // Units, with a sign: the host may return more than it had.
  logic [16:0]             free_q;
  logic                    fits;
  logic                    wanted;
  logic [13:0]             bytes;
  logic                    writes;
  logic                    written_yes_ready;
  logic                    written_no_ready;
  logic                    report_valid_q;
  uetnic_pkg::report_w16_t report_q;
  logic                    report_ready;
  logic [8:0]              unreported_q;
  logic                    lengths_busy;
  logic                    raw_overflow_tap_q;
  logic                    busy_tap_q;
  logic                    raw_ring_full_tap_q;
  logic                    raw_received_tap_q;

  assign placed_ready   = (|placed_i.meta) ? written_yes_ready : written_no_ready;
  assign placed_ready_o = placed_ready;

  always_ff @(posedge clk_i) begin
    if (frame_end_valid_i) length_q <= frame_end_i;
  end

  assign lengths_out_ready = !frame_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) frame_valid_q <= 1'b0;
    else frame_valid_q <= frame_valid_q ? !frame_ready : lengths_out_valid;
  end

  always_ff @(posedge clk_i) begin
    if (lengths_out_valid && lengths_out_ready) begin
      frame_q.length <= lengths_out;
      frame_q.units  <= 8'((lengths_out + 14'd63) >> 6);
    end
  end

  assign frame_ready = placement_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) taken_q <= 16'd0;
    else if (entry_i.restarts) taken_q <= 16'd0;
    else if (writes) taken_q <= taken_q + {8'd0, frame_q.units};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) returned_q <= 16'd0;
    else if (entry_i.restarts) returned_q <= 16'd0;
    else if (credit_valid_i) returned_q <= credit_units;
  end

  assign credit_units = credit_i[15:0];

  always_ff @(posedge clk_i) begin
    if (lengths_out_valid || frame_valid_q) free_q <= (17'd1 << entry_i.units_log2) - {1'b0, taken_q -
        returned_q};
  end

  assign fits              = !free_q[16] && (free_q >= {9'd0, frame_q.units});
  assign wanted            = entry_i.open && (|frame_q.length);
  assign bytes             = (entry_i.open && fits) ? frame_q.length : 14'd0;
  assign writes            = frame_valid_q && frame_ready && wanted && fits;
  assign written_yes_ready = !report_valid_q;
  assign written_no_ready  = 1'b1;

  always_ff @(posedge clk_i) begin
    if (rst_i) report_valid_q <= 1'b0;
    else report_valid_q <= report_valid_q ? !report_ready : (placed_valid_i && (|placed_i.meta));
  end

  always_ff @(posedge clk_i) begin
    if (placed_valid_i && (|placed_i.meta) && written_yes_ready) begin
      report_q.length  <= placed_i.meta;
      report_q.failed  <= placed_i.failed;
      report_q.refused <= 1'b0;
    end
  end

  assign report_ready = report_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) unreported_q <= 9'd0;
    else if (writes || (report_valid_q && report_ready)) unreported_q <= (writes ^ (report_valid_q &&
        report_ready)) ? (writes ? (unreported_q + 9'd1) : (unreported_q - 9'd1)) : unreported_q;
  end

  assign placement_valid_o   = frame_valid_q;
  assign placement_o.meta    = bytes;
  assign placement_o.skip    = 6'd0;
  assign placement_o.length  = bytes;
  assign placement_o.address = {entry_i.receives + {42'd0, taken_q & ~(16'hffff << entry_i.units_log2)},
      6'd0};
  assign report_valid_o      = report_valid_q;
  assign report_o            = report_q;
  assign pending_o           = |unreported_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_overflow_tap_q <= 1'b0;
    else raw_overflow_tap_q <= kept_valid_i && !kept_i && (|length_q);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= frame_valid_q || report_valid_q || lengths_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_ring_full_tap_q <= 1'b0;
    else raw_ring_full_tap_q <= frame_valid_q && frame_ready && wanted && !fits;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_received_tap_q <= 1'b0;
    else raw_received_tap_q <= report_valid_q && report_ready && !report_q.failed;
  end

  assign raw_overflow_o  = raw_overflow_tap_q;
  assign busy_o          = busy_tap_q;
  assign raw_ring_full_o = raw_ring_full_tap_q;
  assign raw_received_o  = raw_received_tap_q;

  uetnic_fifo_metas_9 u_lengths (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (kept_valid_i && kept_i),
    .in_i        (length_q),
    .out_valid_o (lengths_out_valid),
    .out_o       (lengths_out),
    .out_ready_i (lengths_out_ready),
    .room_o      (lengths_room),
    .busy_o      (lengths_busy)
  );

`ifndef SYNTHESIS
  logic placement_waited_q;
  logic report_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) placement_waited_q <= 1'b0;
    else placement_waited_q <= frame_valid_q && !frame_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) report_waited_q <= 1'b0;
    else report_waited_q <= report_valid_q && !report_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!placement_waited_q || frame_valid_q)
        else $error("%m: placement was withdrawn before it was taken");
      assert (!report_waited_q || report_valid_q)
        else $error("%m: report was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{entry_i, credit_i, lengths_room};

endmodule
