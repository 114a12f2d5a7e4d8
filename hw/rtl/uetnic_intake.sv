// Code generated from sender/intake.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks the route of each work, opens a PDC for a route's first, and passes the message to that PDC's queue.
module uetnic_intake (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::settings_t     settings_i,
  input  logic                      work_valid_i,
  input  uetnic_pkg::work_t         work_i,
  output logic                      work_ready_o,
  input  logic                      free_pdc_valid_i,
  input  logic [9:0]                free_pdc_i,
  output logic                      free_pdc_ready_o,
  input  logic                      store_valid_i,
  input  uetnic_pkg::store_t        store_i,
  output logic                      posting_valid_o,
  output uetnic_pkg::posting_t      posting_o,
  input  logic                      posting_ready_i,
  output logic                      opening_valid_o,
  output uetnic_pkg::opening_w290_t opening_o,
  output logic                      goal_valid_o,
  output uetnic_pkg::slot_goal_t    goal_o,
  output logic                      refusal_valid_o,
  output uetnic_pkg::completion_t   refusal_o,
  input  logic                      refusal_ready_i,
  output logic                      loading_o,
  output logic                      busy_o,
  output logic                      pdcs_opened_o,
  output logic                      clearing_o
);

  logic                      work_ready;
  logic                      free_pdc_ready;
  logic                      route_store;
  logic [15:0]               route_endpoint;
  logic [15:0]               route_destination;
  logic                      route_valid;
  logic [47:0]               route_mac;
  logic [127:0]              route_ip;
  logic [11:0]               route_pid;
  uetnic_pkg::route_t        stored_q;
  logic                      room;
  logic [2:0]                admitted_recent_q;
  logic                      admitted_ready;
  uetnic_pkg::work_t         current_q;
  logic                      storing_valid_q;
  uetnic_pkg::route_event_t  storing_q;
  logic                      storing_ready;
  uetnic_pkg::route_event_t  request;
  logic                      routes_write;
  logic [9:0]                routes_write_index;
  uetnic_pkg::route_t        routes_next;
  logic                      routes_index_valid;
  logic [9:0]                routes_index;
  uetnic_pkg::route_t        routes_state;
  uetnic_pkg::route_event_t  event_early_q;
  logic                      event_early_valid_q;
  uetnic_pkg::route_event_t  event_q;
  logic                      is_work;
  logic                      usable;
  logic                      accepted;
  logic                      postings_out_valid;
  uetnic_pkg::posting_t      postings_out;
  logic                      postings_out_ready;
  logic                      postings_room;
  logic                      refusals_out_valid;
  uetnic_pkg::completion_t   refusals_out;
  logic                      refusals_out_ready;
  logic                      refusals_room;
  logic [63:0]               starts_q;
  logic                      posting_waited_q;
  uetnic_pkg::opening_w290_t opening_q;
  logic                      opening_valid_q;
  logic                      refusal_waited_q;
  logic                      routes_clearing;
  logic                      routes_busy;
  logic                      postings_busy;
  logic                      refusals_busy;
  logic                      busy_tap_q;
  logic                      pdcs_opened_tap_q;

  // One step of xorshift64.
  function automatic logic [63:0] starts_shuffle(input logic [63:0] x0);
    logic [63:0] x1;
    logic [63:0] x2;
    x1             = x0 ^ (x0 << 13);
    x2             = x1 ^ (x1 >> 7);
    starts_shuffle = x2 ^ (x2 << 17);
  endfunction

  assign work_ready        = admitted_ready && !admitted_recent_q[0];
  assign work_ready_o      = work_ready;
  assign free_pdc_ready    = is_work && usable && !routes_state.bound;
  assign free_pdc_ready_o  = free_pdc_ready;
  assign route_store       = store_valid_i && (store_i.table_ == 4'd1);
  assign route_endpoint    = store_i.entry[207:192];
  assign route_destination = store_i.entry[223:208];
  assign route_valid       = store_i.entry[224];
  assign route_mac         = store_i.entry[175:128];
  assign route_ip          = store_i.entry[127:0];
  assign route_pid         = store_i.entry[187:176];

  always_ff @(posedge clk_i) begin
    if (route_store) begin
      stored_q.valid       <= route_valid && !(|route_endpoint[15:4]) && !(|route_destination[15:10]);
      stored_q.bound       <= 1'b0;
      stored_q.pdc         <= 10'd0;
      stored_q.endpoint    <= route_endpoint[3:0];
      stored_q.destination <= route_destination[9:0];
      stored_q.mac         <= route_mac;
      stored_q.ip          <= route_ip;
      stored_q.pid         <= route_pid;
    end
  end

  assign room = postings_room && refusals_room;

  always_ff @(posedge clk_i) begin
    if (rst_i) admitted_recent_q <= 3'd0;
    else if (work_valid_i && !admitted_recent_q[0] && admitted_ready) admitted_recent_q <= 3'd7;
    else admitted_recent_q <= admitted_recent_q >> 1;
  end

  assign admitted_ready = room;

  always_ff @(posedge clk_i) begin
    if (work_valid_i && !admitted_recent_q[0] && admitted_ready) current_q <= work_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) storing_valid_q <= 1'b0;
    else if (route_store) storing_valid_q <= 1'b1;
    else if (storing_ready) storing_valid_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (route_store) begin
      storing_q.store <= 1'b1;
      storing_q.index <= store_i.index[9:0];
    end
  end

  assign storing_ready           = !(work_valid_i && !admitted_recent_q[0] && admitted_ready);
  assign request.store           = (work_valid_i && !admitted_recent_q[0] && admitted_ready) ? 1'b0 :
      storing_q.store;
  assign request.index           = (work_valid_i && !admitted_recent_q[0] && admitted_ready) ? work_i.route :
      storing_q.index;
  assign routes_write            = routes_index_valid;
  assign routes_write_index      = routes_index;
  assign routes_next.valid       = event_q.store ? stored_q.valid : routes_state.valid;
  assign routes_next.bound       = event_q.store ? stored_q.bound : (routes_state.bound || (free_pdc_valid_i
      && free_pdc_ready));
  assign routes_next.pdc         = event_q.store ? stored_q.pdc : routes_state.bound ? routes_state.pdc :
      free_pdc_i;
  assign routes_next.endpoint    = event_q.store ? stored_q.endpoint : routes_state.endpoint;
  assign routes_next.destination = event_q.store ? stored_q.destination : routes_state.destination;
  assign routes_next.mac         = event_q.store ? stored_q.mac : routes_state.mac;
  assign routes_next.ip          = event_q.store ? stored_q.ip : routes_state.ip;
  assign routes_next.pid         = event_q.store ? stored_q.pid : routes_state.pid;

  always_ff @(posedge clk_i) begin
    if ((work_valid_i && !admitted_recent_q[0] && admitted_ready) || storing_valid_q) event_early_q <=
        request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_early_valid_q <= 1'b0;
    else event_early_valid_q <= (work_valid_i && !admitted_recent_q[0] && admitted_ready) || storing_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (event_early_valid_q) event_q <= event_early_q;
  end

  assign is_work            = routes_index_valid && !event_q.store;
  assign usable             = routes_state.valid && (routes_state.endpoint == current_q.ticket.endpoint);
  assign accepted           = usable && (routes_state.bound || free_pdc_valid_i);
  assign postings_out_ready = posting_ready_i;
  assign refusals_out_ready = refusal_ready_i;

  always_ff @(posedge clk_i) begin
    if (!settings_i.enable) starts_q <= starts_shuffle(settings_i.seed);
    else if (free_pdc_valid_i && free_pdc_ready) starts_q <= starts_shuffle(starts_q);
  end

  assign posting_valid_o = postings_out_valid;
  assign posting_o       = postings_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) posting_waited_q <= 1'b0;
    else posting_waited_q <= postings_out_valid && !postings_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (free_pdc_valid_i && free_pdc_ready) begin
      opening_q.pdc            <= free_pdc_i;
      opening_q.start          <= starts_q[31:0] ^ starts_q[63:32];
      opening_q.parties.origin <= current_q.origin;
      opening_q.parties.mac    <= routes_state.mac;
      opening_q.parties.ip     <= routes_state.ip;
      opening_q.parties.pid    <= routes_state.pid;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) opening_valid_q <= 1'b0;
    else opening_valid_q <= free_pdc_valid_i && free_pdc_ready;
  end

  assign opening_valid_o           = opening_valid_q;
  assign opening_o                 = opening_q;
  assign goal_valid_o              = is_work;
  assign goal_o.slot               = current_q.ticket.slot;
  assign goal_o.goal.length        = current_q.length;
  assign goal_o.goal.remote_offset = current_q.remote_offset;
  assign goal_o.goal.remote_key    = current_q.remote_key;
  assign refusal_valid_o           = refusals_out_valid;
  assign refusal_o                 = refusals_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) refusal_waited_q <= 1'b0;
    else refusal_waited_q <= refusals_out_valid && !refusals_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= storing_valid_q || routes_busy || postings_busy || refusals_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_opened_tap_q <= 1'b0;
    else pdcs_opened_tap_q <= free_pdc_valid_i && free_pdc_ready;
  end

  assign loading_o     = storing_valid_q;
  assign busy_o        = busy_tap_q;
  assign pdcs_opened_o = pdcs_opened_tap_q;
  assign clearing_o    = routes_clearing;

  uetnic_table_routes u_routes (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i ((work_valid_i && !admitted_recent_q[0] && admitted_ready) || storing_valid_q),
    .request_i       (request.index),
    .write_valid_i   (routes_write),
    .write_i         (routes_write_index),
    .write_state_i   (routes_next),
    .index_valid_o   (routes_index_valid),
    .index_o         (routes_index),
    .state_o         (routes_state),
    .clearing_o      (routes_clearing),
    .busy_o          (routes_busy)
  );

  uetnic_fifo_postings u_postings (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (is_work && accepted),
    .in_i        ({routes_state.destination, routes_state.bound ? routes_state.pdc : free_pdc_i,
        current_q.ticket, current_q.length, current_q.address}),
    .out_valid_o (postings_out_valid),
    .out_o       (postings_out),
    .out_ready_i (postings_out_ready),
    .room_o      (postings_room),
    .busy_o      (postings_busy)
  );

  uetnic_fifo_refusals u_refusals (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (is_work && !accepted),
    .in_i        ({current_q.ticket, usable ? 4'd7 : 4'd6, 8'd0}),
    .out_valid_o (refusals_out_valid),
    .out_o       (refusals_out),
    .out_ready_i (refusals_out_ready),
    .room_o      (refusals_room),
    .busy_o      (refusals_busy)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!posting_waited_q || postings_out_valid)
        else $error("%m: posting was withdrawn before it was taken");
      assert (!refusal_waited_q || refusals_out_valid)
        else $error("%m: refusal was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, store_i, current_q, event_q};

endmodule
