// Code generated from csr/card.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Shows the host the window of the destination that it names, and what is left of a domain's key.
module uetnic_watch_registers (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        write_valid_i,
  input  uetnic_pkg::register_write_t write_i,
  input  logic                        read_valid_i,
  input  logic [23:0]                 read_i,
  input  uetnic_pkg::watched_t        shown_i,
  output uetnic_pkg::watch_t          watch_o,
  output logic [31:0]                 answer_o,
  output logic                        busy_o
);

  logic               named;
  logic [15:0]        wanted_destination;
  logic [7:0]         wanted_domain;
  uetnic_pkg::watch_t watch_q;
  // Covers the time that the new values take to come here.
  logic [3:0]         settle_q;
  logic               stale;
  logic [31:0]        watched;
  logic [31:0]        key_use;
  // Zero unless the read was of a register here.
  logic [31:0]        answer_q;
  logic               busy_tap_q;

  assign named              = write_valid_i && (write_i.address == uetnic_pkg::WatchOffset);
  assign wanted_destination = write_i.value[15:0];
  assign wanted_domain      = write_i.value[23:16];

  always_ff @(posedge clk_i) begin
    if (rst_i) watch_q <= 24'd0;
    else if (named) begin
      watch_q.destination <= wanted_destination;
      watch_q.domain      <= wanted_domain;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) settle_q <= 4'd0;
    else if (named) settle_q <= 4'd8;
    else if (stale) settle_q <= settle_q - 4'd1;
  end

  assign stale   = |settle_q;
  assign watched = {7'd0, stale, shown_i.window};
  assign key_use = shown_i.key_left;
  assign watch_o = watch_q;

  always_ff @(posedge clk_i) begin
    if (read_valid_i) answer_q <= ((read_i == uetnic_pkg::WatchedOffset) ? watched : 32'd0) | ((read_i ==
        uetnic_pkg::KeyUseOffset) ? key_use : 32'd0);
  end

  assign answer_o = answer_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= stale;
  end

  assign busy_o = busy_tap_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{write_i};

endmodule
