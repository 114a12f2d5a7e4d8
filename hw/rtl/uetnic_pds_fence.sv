// Code generated from responder/fence.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// After a store to a region or an endpoint, reports loading until every packet then in the receive buffer has
// had its turn, and then until the event writes and RUDI reads of those turns have ended. Later packets are
// judged by the new entry, so traffic cannot prolong the wait.
module uetnic_pds_fence (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  logic                 store_table_valid_i,
  input  logic [3:0]           store_table_i,
  input  uetnic_pkg::passage_t packets_i,
  input  uetnic_pkg::passage_t events_i,
  input  uetnic_pkg::passage_t reads_i,
  output logic                 loading_o,
  output logic                 busy_o
);

  logic                 store;
  logic [7:0]           heeding_q;
  uetnic_pkg::passage_t packets_q;
  // Those that have entered and not left.
  logic [15:0]          packets_backlog_q;
  logic [15:0]          packets_next;
  // Those of them that the store waits for.
  logic [15:0]          packets_older_q;
  logic                 packets_waiting;
  logic [2:0]           placing_q;
  uetnic_pkg::passage_t events_q;
  // Those that have entered and not left.
  logic [15:0]          events_backlog_q;
  logic [15:0]          events_next;
  // Those of them that the store waits for.
  logic [15:0]          events_older_q;
  logic                 events_waiting;
  uetnic_pkg::passage_t reads_q;
  // Those that have entered and not left.
  logic [15:0]          reads_backlog_q;
  logic [15:0]          reads_next;
  // Those of them that the store waits for.
  logic [15:0]          reads_older_q;
  logic                 reads_waiting;
  logic                 loading_tap_q;
  logic                 busy_tap_q;

  assign store = store_table_valid_i && ((store_table_i == 4'd3) || (store_table_i == 4'd0));

  always_ff @(posedge clk_i) begin
    if (rst_i) heeding_q <= 8'd0;
    else if (store) heeding_q <= 8'hff;
    else heeding_q <= heeding_q >> 1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packets_q <= 2'd0;
    else packets_q <= packets_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packets_backlog_q <= 16'd0;
    else if (packets_q.in || packets_q.out) packets_backlog_q <= packets_next;
  end

  assign packets_next = (packets_q.in ^ packets_q.out) ? (packets_q.in ? (packets_backlog_q + 16'd1) :
      (packets_backlog_q - 16'd1)) : packets_backlog_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) packets_older_q <= 16'd0;
    else if (heeding_q[0]) packets_older_q <= packets_next;
    else if (packets_q.out && packets_waiting) packets_older_q <= packets_older_q - 16'd1;
  end

  assign packets_waiting = |packets_older_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) placing_q <= 3'd0;
    else if (heeding_q[0] || packets_waiting) placing_q <= 3'd7;
    else placing_q <= placing_q >> 1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) events_q <= 2'd0;
    else events_q <= events_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) events_backlog_q <= 16'd0;
    else if (events_q.in || events_q.out) events_backlog_q <= events_next;
  end

  assign events_next = (events_q.in ^ events_q.out) ? (events_q.in ? (events_backlog_q + 16'd1) :
      (events_backlog_q - 16'd1)) : events_backlog_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) events_older_q <= 16'd0;
    else if (placing_q[0]) events_older_q <= events_next;
    else if (events_q.out && events_waiting) events_older_q <= events_older_q - 16'd1;
  end

  assign events_waiting = |events_older_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) reads_q <= 2'd0;
    else reads_q <= reads_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) reads_backlog_q <= 16'd0;
    else if (reads_q.in || reads_q.out) reads_backlog_q <= reads_next;
  end

  assign reads_next = (reads_q.in ^ reads_q.out) ? (reads_q.in ? (reads_backlog_q + 16'd1) : (reads_backlog_q
      - 16'd1)) : reads_backlog_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) reads_older_q <= 16'd0;
    else if (placing_q[0]) reads_older_q <= reads_next;
    else if (reads_q.out && reads_waiting) reads_older_q <= reads_older_q - 16'd1;
  end

  assign reads_waiting = |reads_older_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_tap_q <= 1'b0;
    else loading_tap_q <= store || heeding_q[0] || placing_q[0] || events_waiting || reads_waiting;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= store || heeding_q[0] || placing_q[0] || events_waiting || reads_waiting;
  end

  assign loading_o = loading_tap_q;
  assign busy_o    = busy_tap_q;

endmodule
