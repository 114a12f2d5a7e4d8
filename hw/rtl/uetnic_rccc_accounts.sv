// Code generated from rccc/accounts.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Keeps each PDC's demand and grant, which start at 0.
//
// A sender may begin a PDC afresh while its own counts run on. So a first demand beyond the default window,
// or any that is further ahead than the largest, is not paid out: the grant moves to one turn below it.
module uetnic_rccc_accounts (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  uetnic_pkg::settings_t  settings_i,
  input  logic                   visit_valid_i,
  input  uetnic_pkg::visit_w37_t visit_i,
  input  logic                   lapse_valid_i,
  input  logic [9:0]             lapse_i,
  output logic                   outcome_valid_o,
  output uetnic_pkg::outcome_t   outcome_o,
  output logic                   busy_o,
  output logic                   clearing_o
);

  // The most that a turn grants.
  logic [6:0]             turn_units_q;
  logic [16:0]            window_units_q;
  logic                   accounts_write;
  logic [9:0]             accounts_write_index;
  uetnic_pkg::account_t   accounts_next;
  logic                   accounts_index_valid;
  logic [9:0]             accounts_index;
  uetnic_pkg::account_t   accounts_state;
  uetnic_pkg::visit_w37_t visit_early_q;
  logic                   visit_early_valid_q;
  uetnic_pkg::visit_w37_t visit_q;
  logic                   lapses_lapsed;
  logic                   lapsed_early_q;
  logic                   lapsed_early_valid_q;
  logic                   lapsed_q;
  logic                   open;
  logic                   counts;
  uetnic_pkg::review_t    review_q;
  logic                   review_valid_q;
  logic                   ripe;
  logic                   beyond;
  logic                   due;
  logic [23:0]            grant;
  uetnic_pkg::outcome_t   outcome_q;
  logic                   outcome_valid_q;
  logic                   accounts_clearing;
  logic                   accounts_busy;
  logic                   lapses_clearing;
  logic                   busy_tap_q;
  logic                   clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) turn_units_q <= 7'd0;
    else turn_units_q <= settings_i.mtu[1] ? 7'd64 : settings_i.mtu[0] ? 7'd32 : 7'd16;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) window_units_q <= 17'd0;
    else window_units_q <= 17'(({1'b0, settings_i.response_window} + 25'd255) >> 8);
  end

  assign accounts_write       = review_valid_q;
  assign accounts_write_index = accounts_index;
  assign accounts_next.listed = review_q.within_.listed || due;
  assign accounts_next.open   = review_q.within_.open;
  assign accounts_next.due    = due;
  assign accounts_next.demand = review_q.within_.demand;
  assign accounts_next.grant  = grant;

  always_ff @(posedge clk_i) begin
    if (visit_valid_i) visit_early_q <= visit_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) visit_early_valid_q <= 1'b0;
    else visit_early_valid_q <= visit_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (visit_early_valid_q) visit_q <= visit_early_q;
  end

  always_ff @(posedge clk_i) begin
    if (visit_valid_i) lapsed_early_q <= lapses_lapsed;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) lapsed_early_valid_q <= 1'b0;
    else lapsed_early_valid_q <= visit_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (lapsed_early_valid_q) lapsed_q <= lapsed_early_q;
  end

  assign open   = accounts_state.open && !lapsed_q;
  assign counts = visit_q.turn || !open || !(1'((visit_q.target - accounts_state.demand) >> 23));

  always_ff @(posedge clk_i) begin
    if (accounts_index_valid) begin
      review_q.turn           <= visit_q.turn;
      review_q.request        <= visit_q.request;
      review_q.urgent         <= visit_q.urgent || visit_q.request || !open;
      review_q.counts         <= counts;
      review_q.unmet          <= (visit_q.turn ? (open ? accounts_state.demand : 24'd0) : visit_q.target) -
          (open ? accounts_state.grant : 24'd0);
      review_q.limit          <= visit_q.turn ? {10'd0, turn_units_q} : open ? 17'h10000 : window_units_q;
      review_q.within_.listed <= accounts_state.listed && !visit_q.turn;
      review_q.within_.open   <= open || !visit_q.turn;
      review_q.within_.due    <= open && accounts_state.due;
      review_q.within_.demand <= counts ? (visit_q.turn ? (open ? accounts_state.demand : 24'd0) :
          visit_q.target) : open ? accounts_state.demand : 24'd0;
      review_q.within_.grant  <= visit_q.turn ? (open ? accounts_state.demand : 24'd0) : open ?
          accounts_state.grant : 24'd0;
      review_q.beyond         <= (visit_q.turn ? (open ? accounts_state.grant : 24'd0) : visit_q.target) +
          (visit_q.turn ? {17'd0, turn_units_q} : (24'd0 - {17'd0, turn_units_q}));
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) review_valid_q <= 1'b0;
    else review_valid_q <= accounts_index_valid;
  end

  assign ripe   = review_q.counts && (review_q.unmet >= {17'd0, turn_units_q});
  assign beyond = ripe && (review_q.unmet > {7'd0, review_q.limit});
  assign due    = review_q.turn ? beyond : (review_q.within_.due || review_q.request || (review_q.counts &&
      (|review_q.unmet)));
  assign grant  = beyond ? review_q.beyond : review_q.within_.grant;

  always_ff @(posedge clk_i) begin
    if (review_valid_q) begin
      outcome_q.pdc    <= accounts_index;
      outcome_q.turn   <= review_q.turn;
      outcome_q.sends  <= review_q.turn && review_q.within_.due;
      outcome_q.lists  <= due && !review_q.within_.listed;
      outcome_q.ripe   <= due && ripe;
      outcome_q.urgent <= due && !review_q.turn && review_q.urgent;
      outcome_q.units  <= ripe ? turn_units_q : review_q.unmet[6:0];
      outcome_q.credit <= grant;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) outcome_valid_q <= 1'b0;
    else outcome_valid_q <= review_valid_q;
  end

  assign outcome_valid_o = outcome_valid_q;
  assign outcome_o       = outcome_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= review_valid_q || accounts_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= accounts_clearing || lapses_clearing;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = clearing_tap_q;

  uetnic_table_accounts u_accounts (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (visit_valid_i),
    .request_i       (visit_i.pdc),
    .write_valid_i   (accounts_write),
    .write_i         (accounts_write_index),
    .write_state_i   (accounts_next),
    .index_valid_o   (accounts_index_valid),
    .index_o         (accounts_index),
    .state_o         (accounts_state),
    .clearing_o      (accounts_clearing),
    .busy_o          (accounts_busy)
  );

  uetnic_rccc_lapses u_lapses (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .visit_valid_i (visit_valid_i),
    .visit_i       (visit_i.pdc),
    .lapse_valid_i (lapse_valid_i),
    .lapse_i       (lapse_i),
    .lapsed_o      (lapses_lapsed),
    .clearing_o    (lapses_clearing)
  );

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, visit_q};

endmodule
