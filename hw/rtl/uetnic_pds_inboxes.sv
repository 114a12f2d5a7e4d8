// Code generated from receiver/inboxes.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Reserves room in the endpoints' inboxes. Admission counts what it takes, and the host what it returns, each
// in a RAM of its own. A credit that goes back, or returns more than was taken, is ignored.
//
// An endpoint that is stored counts as closed until the packets that had looked at it have taken their room.
// Then its counts restart.
module uetnic_pds_inboxes (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic [3:0]            watcher_i,
  input  uetnic_pkg::fate_w26_t fate_i,
  input  logic                  parcel_valid_i,
  input  uetnic_pkg::parcel_t   parcel_i,
  input  logic                  store_valid_i,
  input  uetnic_pkg::store_t    store_i,
  input  logic                  credit_valid_i,
  input  uetnic_pkg::credit_t   credit_i,
  output uetnic_pkg::vacancy_t  vacancy_o,
  output logic [63:0]           address_o,
  output logic                  busy_o,
  output logic                  loading_o
);

  uetnic_pkg::parcel_t    held_q;
  // Bit i is set i+1 cycles after a packet comes.
  logic [4:0]             held_step_q;
  logic                   endpoint_store;
  logic                   endpoint_valid;
  logic [3:0]             endpoint_events_log2;
  logic [3:0]             endpoint_units_log2;
  logic [63:0]            endpoint_payloads;
  logic                   restock_valid_q;
  uetnic_pkg::restock_t   restock_q;
  logic                   restock_ready;
  logic [3:0]             settling_q;
  uetnic_pkg::inbox_t     own_inbox;
  logic [15:0]            own_units_taken;
  uetnic_pkg::allowance_t own_units_allowed;
  uetnic_pkg::berth_t     berth_q;
  logic [15:0]            own_events_taken;
  uetnic_pkg::allowance_t own_events_allowed;
  logic [15:0]            watcher_events_taken;
  uetnic_pkg::allowance_t watcher_events_allowed;
  uetnic_pkg::inbox_t     watcher_inbox;
  uetnic_pkg::vacancy_t   vacancy_q;
  logic [57:0]            unit_address_q;
  uetnic_pkg::credit_t    credit_q;
  logic                   credit_valid_q;
  uetnic_pkg::inbox_t     credited_inbox;
  logic [15:0]            credited_events_taken;
  uetnic_pkg::allowance_t credited_events_allowed;
  uetnic_pkg::offer_t     events_offer_q;
  logic [15:0]            credited_units_taken;
  uetnic_pkg::allowance_t credited_units_allowed;
  uetnic_pkg::offer_t     units_offer_q;
  logic [3:0]             offered_q;
  logic                   offered_valid_q;
  logic                   honest;
  logic                   posts;
  logic                   tells;
  logic                   restarts;
  logic [15:0]            own_events_q;
  logic [15:0]            watcher_events_q;
  logic [3:0]             credited;
  logic                   busy_tap_q;

  (* ram_style = "distributed" *) logic [66:0] entries [16];

  (* ram_style = "distributed" *) logic [15:0] events_taken [16];

  (* ram_style = "distributed" *) logic [31:0] events_allowed [16];

  (* ram_style = "distributed" *) logic [15:0] units_taken [16];

  (* ram_style = "distributed" *) logic [31:0] units_allowed [16];

  always_ff @(posedge clk_i) begin
    if (parcel_valid_i) held_q <= parcel_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) held_step_q <= 5'd0;
    else held_step_q <= {held_step_q[3:0], parcel_valid_i};
  end

  assign endpoint_store       = store_valid_i && (store_i.table_ == 4'd0);
  assign endpoint_valid       = store_i.entry[280];
  assign endpoint_events_log2 = store_i.entry[291:288];
  assign endpoint_units_log2  = store_i.entry[299:296];
  assign endpoint_payloads    = store_i.entry[447:384];

  always_ff @(posedge clk_i) begin
    if (rst_i) restock_valid_q <= 1'b0;
    else if (endpoint_store) restock_valid_q <= 1'b1;
    else if (restock_ready) restock_valid_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (endpoint_store) begin
      restock_q.endpoint          <= store_i.index[3:0];
      restock_q.inbox.open        <= endpoint_valid;
      restock_q.inbox.events_log2 <= endpoint_events_log2;
      restock_q.inbox.units_log2  <= endpoint_units_log2;
      restock_q.inbox.payloads    <= endpoint_payloads[63:6];
    end
  end

  assign restock_ready = !((|settling_q) || posts || tells || offered_valid_q);

  always_ff @(posedge clk_i) begin
    if (rst_i) settling_q <= 4'd0;
    else settling_q <= {settling_q[2:0], endpoint_store};
  end

  assign own_inbox         = entries[held_q.endpoint];
  assign own_units_taken   = units_taken[held_q.endpoint];
  assign own_units_allowed = units_allowed[held_q.endpoint];

  always_ff @(posedge clk_i) begin
    if (held_step_q[0]) begin
      berth_q.open       <= own_inbox.open && !(restock_valid_q && (restock_q.endpoint == held_q.endpoint));
      berth_q.taken      <= own_units_taken;
      berth_q.free       <= own_units_allowed.limit - own_units_taken;
      berth_q.wanted     <= ({2'd0, held_q.length} + 16'd63) >> 6;
      berth_q.units_log2 <= own_inbox.units_log2;
      berth_q.payloads   <= own_inbox.payloads;
    end
  end

  assign own_events_taken       = events_taken[held_q.endpoint];
  assign own_events_allowed     = events_allowed[held_q.endpoint];
  assign watcher_events_taken   = events_taken[watcher_i];
  assign watcher_events_allowed = events_allowed[watcher_i];
  assign watcher_inbox          = entries[watcher_i];

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) begin
      vacancy_q.event_        <= berth_q.open && (own_events_taken != own_events_allowed.limit);
      vacancy_q.payload       <= berth_q.wanted <= berth_q.free;
      vacancy_q.watcher_open  <= watcher_inbox.open && !(restock_valid_q && (restock_q.endpoint ==
          watcher_i));
      vacancy_q.watcher_event <= watcher_events_taken != watcher_events_allowed.limit;
    end
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[2]) unit_address_q <= berth_q.payloads + {42'd0, berth_q.taken & ~(16'hffff <<
        berth_q.units_log2)};
  end

  always_ff @(posedge clk_i) begin
    if (credit_valid_i) credit_q <= credit_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) credit_valid_q <= 1'b0;
    else credit_valid_q <= credit_valid_i;
  end

  assign credited_inbox          = entries[credit_q.endpoint];
  assign credited_events_taken   = events_taken[credit_q.endpoint];
  assign credited_events_allowed = events_allowed[credit_q.endpoint];

  always_ff @(posedge clk_i) begin
    if (credit_valid_q) begin
      events_offer_q.claimed            <= credit_q.events - credited_events_allowed.returned;
      events_offer_q.lent               <= credited_events_taken - credited_events_allowed.returned;
      events_offer_q.allowance.returned <= credit_q.events;
      events_offer_q.allowance.limit    <= credit_q.events + (16'd1 << credited_inbox.events_log2);
    end
  end

  assign credited_units_taken   = units_taken[credit_q.endpoint];
  assign credited_units_allowed = units_allowed[credit_q.endpoint];

  always_ff @(posedge clk_i) begin
    if (credit_valid_q) begin
      units_offer_q.claimed            <= credit_q.units - credited_units_allowed.returned;
      units_offer_q.lent               <= credited_units_taken - credited_units_allowed.returned;
      units_offer_q.allowance.returned <= credit_q.units;
      units_offer_q.allowance.limit    <= credit_q.units + (16'd1 << credited_inbox.units_log2);
    end
  end

  always_ff @(posedge clk_i) begin
    if (credit_valid_q && (credited_inbox.open && !(restock_valid_q && (restock_q.endpoint ==
        credit_q.endpoint)))) offered_q <= credit_q.endpoint;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) offered_valid_q <= 1'b0;
    else offered_valid_q <= credit_valid_q && (credited_inbox.open && !(restock_valid_q && (restock_q.endpoint
        == credit_q.endpoint)));
  end

  assign honest   = offered_valid_q && (events_offer_q.claimed <= events_offer_q.lent) &&
      (units_offer_q.claimed <= units_offer_q.lent);
  assign posts    = held_step_q[3] && fate_i.posts;
  assign tells    = held_step_q[4] && fate_i.tells;
  assign restarts = restock_valid_q && restock_ready;

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) own_events_q <= own_events_taken + 16'd1;
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) watcher_events_q <= watcher_events_taken + 16'd1;
  end

  assign credited  = offered_valid_q ? offered_q : restock_q.endpoint;
  assign vacancy_o = vacancy_q;
  assign address_o = {unit_address_q, 6'd0};

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|held_step_q) || restock_valid_q || credit_valid_q || offered_valid_q;
  end

  assign busy_o    = busy_tap_q;
  assign loading_o = restock_valid_q;

  always_ff @(posedge clk_i) begin
    if (restarts) entries[restock_q.endpoint] <= restock_q.inbox;
  end

  always_ff @(posedge clk_i) begin
    if (restarts || posts || tells) events_taken[posts ? held_q.endpoint : tells ? watcher_i :
        restock_q.endpoint] <= posts ? own_events_q : tells ? watcher_events_q : 16'd0;
  end

  always_ff @(posedge clk_i) begin
    if (restarts || honest) events_allowed[credited] <= {offered_valid_q ? events_offer_q.allowance.returned :
        16'd0, offered_valid_q ? events_offer_q.allowance.limit : (16'd1 << restock_q.inbox.events_log2)};
  end

  always_ff @(posedge clk_i) begin
    if (restarts || (posts && fate_i.carries)) units_taken[posts ? held_q.endpoint : restock_q.endpoint] <=
        posts ? (berth_q.taken + berth_q.wanted) : 16'd0;
  end

  always_ff @(posedge clk_i) begin
    if (restarts || honest) units_allowed[credited] <= {offered_valid_q ? units_offer_q.allowance.returned :
        16'd0, offered_valid_q ? units_offer_q.allowance.limit : (16'd1 << restock_q.inbox.units_log2)};
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(parcel_valid_i && (|held_step_q[2:0])))
        else $error("%m: packets came too close together");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{fate_i, store_i, endpoint_payloads, own_inbox, own_units_allowed, own_events_allowed,
      watcher_events_allowed, watcher_inbox, credited_inbox, credited_events_allowed, credited_units_allowed};

endmodule
