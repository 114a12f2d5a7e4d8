// Code generated from tss/horizon.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Turns away replays. A packet is stale unless its counter is above all that its key accepted before the
// previous period, so a recording soon becomes useless, while packets may still overtake one another. Storing
// a key clears its history, and a key must be stored to be found, so reset need not.
module uetnic_tss_horizon (
`ifndef SYNTHESIS
  output logic probe_1_o,
`endif
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  uetnic_pkg::clock_t    clock_i,
  input  logic                  packet_valid_i,
  input  uetnic_pkg::sighting_t packet_i,
  input  logic                  accepted_i,
  input  logic                  renewed_valid_i,
  input  logic [10:0]           renewed_i,
  output logic                  stale_valid_o,
  output logic                  stale_o,
  output logic                  busy_o
);

  uetnic_pkg::history_t  history_q;
  // Minus one period, and so also the mask of a period's start.
  logic [47:0]           back;
  logic [47:0]           period_q;
  logic [47:0]           previous_q;
  uetnic_pkg::sighting_t packet_q;
  logic                  packet_valid_q;
  logic                  same_period;
  uetnic_pkg::level_t    mark_q;
  uetnic_pkg::level_t    floor_q;
  logic                  judging_q;
  logic                  stale;
  logic                  rises_q;
  logic                  waiting_q;
  logic                  writes;

  (* ram_style = "block" *) logic [194:0] histories [2048];

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) history_q <= histories[packet_i.index];
  end

  assign back = 48'hffffffffffff << clock_i.period;

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) period_q <= clock_i.now[55:8] & back;
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) previous_q <= (clock_i.now[55:8] & back) + back;
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) packet_q <= packet_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_valid_q <= 1'b0;
    else packet_valid_q <= packet_valid_i;
  end

  assign same_period = history_q.period == period_q;

  always_ff @(posedge clk_i) begin
    if (packet_valid_q) mark_q <= same_period ? history_q.mark : history_q.highest;
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_q) floor_q <= same_period ? history_q.floor : (history_q.period == previous_q) ?
        history_q.mark : history_q.highest;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) judging_q <= 1'b0;
    else judging_q <= packet_valid_q;
  end

  assign stale = !({1'b1, packet_q.counter} > floor_q);

  always_ff @(posedge clk_i) begin
    if (judging_q) rises_q <= {1'b1, packet_q.counter} > history_q.highest;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) waiting_q <= 1'b0;
    else waiting_q <= judging_q;
  end

  assign writes        = (waiting_q && accepted_i) || renewed_valid_i;
  assign stale_valid_o = judging_q;
  assign stale_o       = stale;
  assign busy_o        = packet_valid_q;

  always_ff @(posedge clk_i) begin
    if (writes) histories[renewed_valid_i ? renewed_i : packet_q.index] <= {period_q, (rises_q ||
        history_q.highest.some) && !renewed_valid_i, rises_q ? packet_q.counter : history_q.highest.counter,
        mark_q.some && !renewed_valid_i, mark_q.counter, floor_q.some && !renewed_valid_i, floor_q.counter};
  end

`ifndef SYNTHESIS
  logic                 occupied;
  uetnic_pkg::witness_t arrived_q;
  logic                 witnessed_q;
  logic                 judged_q;
  logic                 picked;
  logic                 witnesses;
  uetnic_pkg::witness_t witness_q;
  logic                 replay;
  logic                 late;

  assign occupied = packet_valid_q || judging_q || waiting_q;

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) begin
      arrived_q.packet <= packet_i;
      arrived_q.shift  <= clock_i.period;
      arrived_q.period <= {8'd0, clock_i.now[55:8] >> clock_i.period};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) witnessed_q <= 1'b0;
    else if (witnesses) witnessed_q <= 1'b1;
    else if ((renewed_valid_i && (renewed_i == witness_q.packet.index)) || (clock_i.period !=
        witness_q.shift)) witnessed_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) judged_q <= 1'b0;
    else judged_q <= judging_q;
  end

  assign picked    = !witnessed_q;
  assign witnesses = judged_q && accepted_i && picked;

  always_ff @(posedge clk_i) begin
    if (witnesses) witness_q <= arrived_q;
  end

  assign replay    = judging_q && witnessed_q && (arrived_q.packet.index == witness_q.packet.index) &&
      (arrived_q.packet.counter <= witness_q.packet.counter);
  assign late      = arrived_q.period >= (witness_q.period + 56'd2);
  assign probe_1_o = writes && !renewed_valid_i;

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(packet_valid_i && occupied))
        else $error("%m: a packet came before the last had left the horizon");
      assert (!(renewed_valid_i && (packet_valid_i || occupied)))
        else $error("%m: a key was renewed while a packet was at the horizon");
      assert (!(replay && late) || stale)
        else $error("%m: a replay was fresh two periods later");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clock_i};

endmodule
