// Code generated from receiver/homes.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Says who may send read data on each PDC of this card's own, and which packet is the first to do so. Homings
// and packets write a RAM each, so neither waits: a Homing sets its turn against the PDC's mark, and a packet
// sets the mark to the turn, unless another Homing has come since it looked.
module uetnic_pds_homes (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    homing_valid_i,
  input  uetnic_pkg::homing_t     homing_i,
  input  logic                    packet_valid_i,
  input  uetnic_pkg::packet_t     packet_i,
  output uetnic_pkg::homecoming_t found_o,
  output logic                    busy_o,
  output logic                    clearing_o
);

  uetnic_pkg::homing_t homing_q;
  logic                homing_valid_q;
  // Bit i is set i+1 cycles after a packet comes.
  logic [1:0]          packet_step_q;
  logic [10:0]         sweep_q;
  logic                old_mark;
  uetnic_pkg::home_t   stored_q;
  logic                suits;
  logic                known_q;
  logic                mark;
  logic                fresh_q;
  logic                rehomed;
  // It was rehomed in one of the last two cycles.
  logic [1:0]          lately_q;
  logic                uses;
  logic                busy_tap_q;
  logic                clearing_tap_q;

  (* ram_style = "distributed" *) logic [0:0] marks [1024];

  (* ram_style = "block" *) logic [167:0] entries [1024];

  always_ff @(posedge clk_i) begin
    if (homing_valid_i) homing_q <= homing_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) homing_valid_q <= 1'b0;
    else homing_valid_q <= homing_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_step_q <= 2'd0;
    else packet_step_q <= {packet_step_q[0], packet_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 11'd0;
    else if (!sweep_q[10]) sweep_q <= sweep_q + 11'd1;
  end

  assign old_mark = marks[homing_q.pdc];

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) stored_q <= entries[packet_i.index];
  end

  assign suits = ((packet_i.kind.data || (packet_i.kind.trimmed && packet_i.returns)) && (stored_q.mode ==
      packet_i.envelope.mode)) || ((packet_i.kind.probe || packet_i.kind.clear || packet_i.kind.credit) &&
      ((stored_q.mode == 2'd0) || (stored_q.mode == 2'd1)));

  always_ff @(posedge clk_i) begin
    if (packet_step_q[0]) known_q <= packet_i.names && stored_q.open && suits && (stored_q.ip ==
        packet_i.envelope.from.ip) && ((stored_q.domain == packet_i.envelope.from.domain) ||
        !packet_i.sealed);
  end

  assign mark = marks[packet_i.index];

  always_ff @(posedge clk_i) begin
    if (packet_step_q[0]) fresh_q <= stored_q.turn ^ mark;
  end

  assign rehomed = homing_valid_q && (homing_q.pdc == packet_i.index);

  always_ff @(posedge clk_i) begin
    if (rst_i) lately_q <= 2'd0;
    else lately_q <= {lately_q[0], rehomed};
  end

  assign uses          = packet_step_q[1] && known_q && packet_i.admitted && !packet_i.kind.trimmed &&
      !rehomed && !(|lately_q);
  assign found_o.known = known_q;
  assign found_o.fresh = fresh_q;
  assign found_o.start = stored_q.start;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= homing_valid_q || (|packet_step_q);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[10];
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || uses) marks[!sweep_q[10] ? sweep_q[9:0] : packet_i.index] <= stored_q.turn &&
        sweep_q[10];
  end

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || homing_valid_q) entries[!sweep_q[10] ? sweep_q[9:0] : homing_q.pdc] <= {homing_q.open
        && sweep_q[10], !old_mark, homing_q.mode, homing_q.ip, homing_q.domain, homing_q.start};
  end

`ifndef SYNTHESIS
  // For assertions: a PDC is followed.
  logic       followed_q;
  // No packet has named it since its Homing.
  logic       news_q;
  logic [9:0] followed_pdc_q;
  logic       audits_home;
  logic       watched_q;
  // No packet that has seen the Homing has been admitted.
  logic       unused_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) followed_q <= 1'b0;
    else if (homing_valid_q && ((homing_q.pdc == followed_pdc_q) || audits_home)) followed_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) news_q <= 1'b0;
    else if (homing_valid_q && ((homing_q.pdc == followed_pdc_q) || audits_home)) news_q <= 1'b1;
    else if (packet_valid_i && followed_q && (packet_i.index == followed_pdc_q)) news_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (homing_valid_q && ((homing_q.pdc == followed_pdc_q) || audits_home)) followed_pdc_q <= homing_q.pdc;
  end

  assign audits_home = homing_q.open;

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) watched_q <= packet_valid_i && followed_q && (packet_i.index == followed_pdc_q);
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_i && followed_q && (packet_i.index == followed_pdc_q) && news_q) unused_q <= 1'b1;
    else if (packet_step_q[1] && known_q && watched_q && packet_i.admitted && !packet_i.kind.trimmed) unused_q
        <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(packet_valid_i && packet_step_q[0]))
        else $error("%m: packets came too close together");
      assert (!(homing_valid_q || packet_valid_i) || sweep_q[10])
        else $error("%m: work came while the tables were being cleared");
      assert (!(packet_step_q[1] && known_q && watched_q) || (fresh_q == unused_q))
        else $error("%m: a PDC of the card's own began afresh at the wrong packet");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{packet_i};

endmodule
