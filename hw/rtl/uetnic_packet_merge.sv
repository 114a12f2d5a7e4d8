// Code generated from arch/merge.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Shares the port between two sources. Their departures take turns, and their beats follow in the same order.
module uetnic_packet_merge (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  logic                   a_departure_valid_i,
  input  uetnic_pkg::departure_t a_departure_i,
  output logic                   a_departure_ready_o,
  input  logic                   a_beat_valid_i,
  input  uetnic_pkg::beat_t      a_beat_i,
  output logic                   a_beat_ready_o,
  input  logic                   b_departure_valid_i,
  input  uetnic_pkg::departure_t b_departure_i,
  output logic                   b_departure_ready_o,
  input  logic                   b_beat_valid_i,
  input  uetnic_pkg::beat_t      b_beat_i,
  output logic                   b_beat_ready_o,
  output logic                   out_departure_valid_o,
  output uetnic_pkg::departure_t out_departure_o,
  input  logic                   out_departure_ready_i,
  output logic                   out_beat_valid_o,
  output uetnic_pkg::beat_t      out_beat_o,
  input  logic                   out_beat_ready_i,
  output logic                   busy_o
);

  logic                   a_departure_ready;
  logic                   a_beat_ready;
  logic                   b_departure_ready;
  logic                   b_beat_ready;
  // A bit for each packet whose beats have yet to pass, the oldest lowest.
  logic [3:0]             owed_q;
  // Which of those are b's.
  logic [3:0]             owners_q;
  logic                   chosen_second_q;
  logic                   chosen_first_ready;
  logic                   chosen_valid;
  uetnic_pkg::departure_t chosen;
  logic                   chosen_ready;
  logic                   listed_ready;
  logic                   departure_valid_q;
  uetnic_pkg::departure_t departure_q;
  logic                   departure_ready;
  logic                   passing_ready;
  logic                   ends;
  logic [3:0]             left;
  logic [3:0]             grown;
  logic                   busy_tap_q;

  assign a_departure_ready   = chosen_first_ready && !(chosen_second_q && b_departure_valid_i);
  assign a_departure_ready_o = a_departure_ready;
  assign a_beat_ready        = passing_ready && owed_q[0] && !owners_q[0];
  assign a_beat_ready_o      = a_beat_ready;
  assign b_departure_ready   = chosen_ready && !(a_departure_valid_i && !(chosen_second_q &&
      b_departure_valid_i));
  assign b_departure_ready_o = b_departure_ready;
  assign b_beat_ready        = passing_ready && owners_q[0];
  assign b_beat_ready_o      = b_beat_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) owed_q <= 4'd0;
    else owed_q <= (chosen_valid && !owed_q[3] && listed_ready) ? grown : left;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) owners_q <= 4'd0;
    else owners_q <= (ends ? (owners_q >> 1) : owners_q) | ((grown ^ left) & {4{b_departure_valid_i &&
        b_departure_ready}});
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) chosen_second_q <= 1'b0;
    else if (chosen_valid && chosen_ready) chosen_second_q <= a_departure_valid_i && a_departure_ready;
  end

  assign chosen_first_ready = chosen_ready;
  assign chosen_valid       = b_departure_valid_i || (a_departure_valid_i && !(chosen_second_q &&
      b_departure_valid_i));
  assign chosen             = (a_departure_valid_i && !(chosen_second_q && b_departure_valid_i)) ?
      a_departure_i : b_departure_i;
  assign chosen_ready       = listed_ready && !owed_q[3];
  assign listed_ready       = !departure_valid_q || departure_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) departure_valid_q <= 1'b0;
    else if (listed_ready) departure_valid_q <= chosen_valid && !owed_q[3];
  end

  always_ff @(posedge clk_i) begin
    if (chosen_valid && !owed_q[3] && listed_ready) departure_q <= chosen;
  end

  assign departure_ready       = out_departure_ready_i;
  assign passing_ready         = out_beat_ready_i;
  assign ends                  = owed_q[0] && (owners_q[0] ? b_beat_valid_i : a_beat_valid_i) && passing_ready
      && (owners_q[0] ? b_beat_i.last : a_beat_i.last);
  assign left                  = ends ? (owed_q >> 1) : owed_q;
  assign grown                 = {left[2:0], 1'b1};
  assign out_departure_valid_o = departure_valid_q;
  assign out_departure_o       = departure_q;
  assign out_beat_valid_o      = owed_q[0] && (owners_q[0] ? b_beat_valid_i : a_beat_valid_i);
  assign out_beat_o            = owners_q[0] ? b_beat_i : a_beat_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= owed_q[0] || departure_valid_q;
  end

  assign busy_o = busy_tap_q;

`ifndef SYNTHESIS
  logic out_departure_waited_q;
  logic out_beat_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) out_departure_waited_q <= 1'b0;
    else out_departure_waited_q <= departure_valid_q && !departure_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) out_beat_waited_q <= 1'b0;
    else out_beat_waited_q <= owed_q[0] && (owners_q[0] ? b_beat_valid_i : a_beat_valid_i) && !passing_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!out_departure_waited_q || departure_valid_q)
        else $error("%m: out_departure was withdrawn before it was taken");
      assert (!out_beat_waited_q || (owed_q[0] && (owners_q[0] ? b_beat_valid_i : a_beat_valid_i)))
        else $error("%m: out_beat was withdrawn before it was taken");
    end
  end
`endif

endmodule
