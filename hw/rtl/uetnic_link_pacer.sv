// Code generated from cms/link.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Follows the link's backlog. Data waits before this point, not behind the cipher, so a resend or an ACK
// overtakes all but the frame on the wire.
module uetnic_link_pacer (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  uetnic_pkg::settings_t settings_i,
  input  logic                  first_valid_i,
  input  logic [13:0]           first_i,
  input  logic                  second_valid_i,
  input  logic [13:0]           second_i,
  output logic                  open_o,
  output logic                  busy_o
);

  // What a packet takes on the link beyond its own bytes.
  logic [13:0] overhead_q;
  logic [13:0] first_cost_q;
  logic [13:0] second_cost_q;
  logic [24:0] change_q;
  // Bytes not yet on the wire, in 1/256ths. It saturates if ACKs alone outrun the rate.
  logic [23:0] backlog_q;
  logic [25:0] sum;
  logic        full_q;
  logic        busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) overhead_q <= 14'd0;
    else overhead_q <= (settings_i.ipv6 ? ((|settings_i.vlan) ? 14'd42 : 14'd38) : (|settings_i.vlan) ? 14'd22
        : 14'd18) + ((settings_i.protection == 2'd1) ? (settings_i.ipv6 ? 14'd80 : 14'd76) :
        (settings_i.protection == 2'd2) ? 14'd48 : 14'd52);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) first_cost_q <= 14'd0;
    else first_cost_q <= first_valid_i ? (first_i + overhead_q) : 14'd0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) second_cost_q <= 14'd0;
    else second_cost_q <= second_valid_i ? (second_i + overhead_q) : 14'd0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) change_q <= 25'd0;
    else change_q <= {1'b0, {2'd0, first_cost_q} + {2'd0, second_cost_q}, 8'd0} - {5'd0,
        (|settings_i.link_rate) ? settings_i.link_rate : 20'hfffff};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) backlog_q <= 24'd0;
    else backlog_q <= sum[25] ? 24'd0 : sum[24] ? 24'hffffff : sum[23:0];
  end

  assign sum = {2'd0, backlog_q} + {change_q[24], change_q};

  always_ff @(posedge clk_i) begin
    if (rst_i) full_q <= 1'b0;
    else full_q <= !sum[25] && (|sum[25:17]);
  end

  assign open_o = !full_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= |backlog_q;
  end

  assign busy_o = busy_tap_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i};

endmodule
