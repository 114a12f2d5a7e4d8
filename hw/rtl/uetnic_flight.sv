// Code generated from cms/flight.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Counts each PDC's share of its window. A peer's report never releases more than that, and a PDC that drains
// or fails gives all of it back, so no miscount, ours or the peer's, outlasts the traffic.
module uetnic_flight (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  logic                 traffic_valid_i,
  input  uetnic_pkg::traffic_t traffic_i,
  input  logic                 correction_valid_i,
  input  uetnic_pkg::traffic_t correction_i,
  output logic                 correction_ready_o,
  output logic                 release_valid_o,
  output uetnic_pkg::release_t release_o,
  input  logic                 release_ready_i,
  output logic                 room_o,
  output logic                 busy_o,
  output logic                 clearing_o
);

  logic                       has_room;
  logic                       correction_ready;
  logic                       admitted_ready;
  uetnic_pkg::traffic_t       request;
  logic                       shares_write;
  logic [9:0]                 shares_write_index;
  uetnic_pkg::share_t         shares_next;
  logic                       shares_index_valid;
  logic [9:0]                 shares_index;
  uetnic_pkg::share_t         shares_state;
  uetnic_pkg::traffic_t       event_early_q;
  logic                       event_early_valid_q;
  uetnic_pkg::traffic_t       event_q;
  uetnic_pkg::flight_change_t change_q;
  logic                       change_valid_q;
  logic [24:0]                held_q;
  uetnic_pkg::release_t       counted_q;
  logic                       counted_valid_q;
  logic                       releases_out_valid;
  uetnic_pkg::release_t       releases_out;
  logic                       releases_out_ready;
  logic                       releases_room;
  logic                       shares_clearing;
  logic                       shares_busy;
  logic                       releases_busy;
  logic                       busy_tap_q;

  assign has_room            = releases_room;
  assign correction_ready    = admitted_ready && has_room;
  assign correction_ready_o  = correction_ready;
  assign admitted_ready      = !traffic_valid_i;
  assign request             = traffic_valid_i ? traffic_i : correction_i;
  assign shares_write        = shares_index_valid;
  assign shares_write_index  = shares_index;
  assign shares_next.unheard = !event_q.drained ? (event_q.stalled ? shares_state.waiting : event_q.sent ?
      (shares_state.unheard + event_q.bytes) : (event_q.bytes < shares_state.unheard) ? (shares_state.unheard
      - event_q.bytes) : 25'd0) : 25'd0;
  assign shares_next.waiting = !event_q.drained ? (event_q.defers ? (shares_state.waiting + {11'd0,
      event_q.size}) : ({11'd0, event_q.size} < shares_state.waiting) ? (shares_state.waiting - {11'd0,
      event_q.size}) : 25'd0) : 25'd0;

  always_ff @(posedge clk_i) begin
    if (traffic_valid_i || (correction_valid_i && has_room)) event_early_q <= request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_early_valid_q <= 1'b0;
    else event_early_valid_q <= traffic_valid_i || (correction_valid_i && has_room);
  end

  always_ff @(posedge clk_i) begin
    if (event_early_valid_q) event_q <= event_early_q;
  end

  always_ff @(posedge clk_i) begin
    if (shares_index_valid) begin
      change_q.destination <= event_q.owner.destination;
      change_q.charged     <= event_q.sent ? event_q.bytes : 25'd0;
      change_q.before_     <= shares_state;
      change_q.after       <= shares_next;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) change_valid_q <= 1'b0;
    else change_valid_q <= shares_index_valid;
  end

  always_ff @(posedge clk_i) begin
    if (change_valid_q) held_q <= (change_q.after.waiting < change_q.after.unheard) ? (change_q.after.unheard
        - change_q.after.waiting) : 25'd0;
  end

  always_ff @(posedge clk_i) begin
    if (change_valid_q) begin
      counted_q.destination <= change_q.destination;
      counted_q.bytes       <= ((change_q.before_.waiting < change_q.before_.unheard) ?
          (change_q.before_.unheard - change_q.before_.waiting) : 25'd0) + change_q.charged;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) counted_valid_q <= 1'b0;
    else counted_valid_q <= change_valid_q;
  end

  assign releases_out_ready = release_ready_i;
  assign release_valid_o    = releases_out_valid;
  assign release_o          = releases_out;
  assign room_o             = has_room;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= counted_valid_q || shares_busy || releases_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = shares_clearing;

  uetnic_table_shares u_shares (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (traffic_valid_i || (correction_valid_i && has_room)),
    .request_i       (request.owner.pdc),
    .write_valid_i   (shares_write),
    .write_i         (shares_write_index),
    .write_state_i   (shares_next),
    .index_valid_o   (shares_index_valid),
    .index_o         (shares_index),
    .state_o         (shares_state),
    .clearing_o      (shares_clearing),
    .busy_o          (shares_busy)
  );

  uetnic_fifo_releases u_releases (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (counted_valid_q && (counted_q.bytes != held_q)),
    .in_i        ({counted_q.destination, counted_q.bytes - held_q}),
    .out_valid_o (releases_out_valid),
    .out_o       (releases_out),
    .out_ready_i (releases_out_ready),
    .room_o      (releases_room),
    .busy_o      (releases_busy)
  );

`ifndef SYNTHESIS
  logic release_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) release_waited_q <= 1'b0;
    else release_waited_q <= releases_out_valid && !releases_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!release_waited_q || releases_out_valid)
        else $error("%m: release was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{event_q};

endmodule
