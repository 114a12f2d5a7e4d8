// Code generated from eth/receive.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Gives each packet its verdict, by its CRC or ICV and the replay horizon. A trimmed packet has lost its
// trailer.
module uetnic_port_judge (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  uetnic_pkg::format_t  mode_i,
  input  logic                 proof_valid_i,
  input  uetnic_pkg::proof_t   proof_i,
  input  logic                 ending_valid_i,
  input  uetnic_pkg::ending_t  ending_i,
  output logic                 ending_ready_o,
  output logic                 arrival_valid_o,
  output uetnic_pkg::arrival_t arrival_o,
  output logic                 busy_o,
  output logic                 rx_stale_o,
  output logic                 rx_bad_crc_o,
  output logic                 rx_bad_icv_o
);

  logic                 ending_ready;
  uetnic_pkg::arrival_t arrival_q;
  logic                 arrival_valid_q;
  logic                 bad_crc_q;
  logic                 bad_icv_q;
  logic                 stale_q;
  logic                 rx_stale_tap_q;

  assign ending_ready   = proof_valid_i;
  assign ending_ready_o = ending_ready;

  always_ff @(posedge clk_i) begin
    if (proof_valid_i) begin
      arrival_q.good             <= ending_i.arrival.good && proof_i.keyed;
      arrival_q.trimmed          <= ending_i.arrival.trimmed;
      arrival_q.trimmed_last_hop <= ending_i.arrival.trimmed_last_hop;
      arrival_q.marked           <= ending_i.arrival.marked;
      arrival_q.from.mac         <= ending_i.arrival.from.mac;
      arrival_q.from.ip          <= ending_i.arrival.from.ip;
      arrival_q.from.domain      <= proof_i.domain;
      arrival_q.entropy          <= ending_i.arrival.entropy;
      arrival_q.length           <= ending_i.arrival.length;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) arrival_valid_q <= 1'b0;
    else arrival_valid_q <= proof_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) bad_crc_q <= 1'b0;
    else if (proof_valid_i) bad_crc_q <= ending_i.arrival.good && proof_i.keyed && !ending_i.arrival.trimmed
        && mode_i.checked && (proof_i.trailer[127:96] != ending_i.trailer[127:96]);
    else bad_crc_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) bad_icv_q <= 1'b0;
    else if (proof_valid_i) bad_icv_q <= ending_i.arrival.good && proof_i.keyed && !ending_i.arrival.trimmed
        && mode_i.sealed && (proof_i.trailer != ending_i.trailer);
    else bad_icv_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) stale_q <= 1'b0;
    else stale_q <= proof_valid_i && (ending_i.arrival.good && proof_i.keyed) && proof_i.stale;
  end

  assign arrival_valid_o            = arrival_valid_q;
  assign arrival_o.good             = arrival_q.good && !bad_crc_q && !bad_icv_q && !stale_q;
  assign arrival_o.trimmed          = arrival_q.trimmed;
  assign arrival_o.trimmed_last_hop = arrival_q.trimmed_last_hop;
  assign arrival_o.marked           = arrival_q.marked;
  assign arrival_o.from             = arrival_q.from;
  assign arrival_o.entropy          = arrival_q.entropy;
  assign arrival_o.length           = arrival_q.length;

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_stale_tap_q <= 1'b0;
    else rx_stale_tap_q <= stale_q && !bad_icv_q;
  end

  assign busy_o       = arrival_valid_q;
  assign rx_stale_o   = rx_stale_tap_q;
  assign rx_bad_crc_o = bad_crc_q;
  assign rx_bad_icv_o = bad_icv_q;

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!proof_valid_i || ending_valid_i)
        else $error("%m: a packet was checked before its frame ended");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{mode_i, ending_i};

endmodule
