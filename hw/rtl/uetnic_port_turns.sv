// Code generated from eth/admit.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Shares the CRC and the cipher between the wire, which cannot wait, and the loop, which can. The loop gets a
// turn when no packet from the wire is queued, and as long as both together stay within what the host's bus
// must take: the link's rate and an eighth. If it has waited long, it gets one packet through whenever the
// wire's queue can bear that, or is overflowing anyway.
module uetnic_port_turns (
  input  logic                clk_i,
  input  logic                rst_i,
  input  uetnic_pkg::demand_t demand_i,
  output uetnic_pkg::turn_t   turn_o,
  output logic                busy_o
);

  logic        next_q;
  logic        current_q;
  // Packets between the start of their check and its end.
  logic [5:0]  checking_q;
  // Beats from the wire that wait.
  logic [10:0] level_q;
  // Cycles since the loop's last packet, while another waits.
  logic [11:0] waited_q;
  logic        served;
  logic        bearable_q;
  // Bytes beyond the rate, in 1/256ths; negative for none.
  logic [24:0] backlog_q;
  logic        watching;
  logic [24:0] drain_q;
  logic [13:0] added_q;
  logic        added_valid_q;
  logic        caught_up_q;
  logic        lull;
  // The loop has not yet used its turn.
  logic        owed_q;
  logic        busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) next_q <= 1'b0;
    else if (!demand_i.offered || demand_i.opens) next_q <= demand_i.steady && (next_q ? ((owed_q && !served)
        || (lull && (demand_i.loop_waits || (|checking_q)))) : (demand_i.loop_waits && (lull || (waited_q[11]
        && bearable_q))));
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) current_q <= 1'b0;
    else if (!((|checking_q) || demand_i.opens)) current_q <= next_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) checking_q <= 6'd0;
    else if (demand_i.opens || demand_i.judged) checking_q <= (demand_i.opens ^ demand_i.judged) ?
        (demand_i.opens ? (checking_q + 6'd1) : (checking_q - 6'd1)) : checking_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) level_q <= 11'd0;
    else if (demand_i.stored || demand_i.fetched) level_q <= (demand_i.stored ^ demand_i.fetched) ?
        (demand_i.stored ? (level_q + 11'd1) : (level_q - 11'd1)) : level_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) waited_q <= 12'd0;
    else if (served || !demand_i.loop_waits) waited_q <= 12'd0;
    else if (!waited_q[11]) waited_q <= waited_q + 12'd1;
  end

  assign served = demand_i.opens && current_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) bearable_q <= 1'b0;
    else bearable_q <= (level_q < 11'd146) || demand_i.full;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) backlog_q <= 25'h1ffffff;
    else if (added_valid_q || !backlog_q[24]) backlog_q <= backlog_q + (added_valid_q ? {3'd0, added_q, 8'd0}
        : 25'd0) - (!backlog_q[24] ? drain_q : 25'd0);
  end

  assign watching = demand_i.loop_waits || !backlog_q[24];

  always_ff @(posedge clk_i) begin
    if (watching) drain_q <= {5'd0, (|demand_i.link_rate) ? demand_i.link_rate : 20'hfffff} + ({5'd0,
        (|demand_i.link_rate) ? demand_i.link_rate : 20'hfffff} >> 3);
  end

  always_ff @(posedge clk_i) begin
    if (demand_i.opens && watching && !(backlog_q[24:23] == 2'd1)) added_q <= demand_i.length;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) added_valid_q <= 1'b0;
    else added_valid_q <= demand_i.opens && watching && !(backlog_q[24:23] == 2'd1);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) caught_up_q <= 1'b0;
    else caught_up_q <= !(!backlog_q[24] && (|backlog_q[24:18]));
  end

  assign lull = !demand_i.wire_waits && caught_up_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) owed_q <= 1'b0;
    else if (!next_q) owed_q <= 1'b1;
    else if (served) owed_q <= 1'b0;
  end

  assign turn_o.next    = next_q;
  assign turn_o.current = current_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= !backlog_q[24] || (next_q || current_q);
  end

  assign busy_o = busy_tap_q;

endmodule
