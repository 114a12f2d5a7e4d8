// Code generated from cms/wallet.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Keeps each PDC's receiver credit, in step with its queue. An idle PDC that gets a message speculates: it
// sends within its window and pays nothing, until it first hears from its peer.
module uetnic_wallet (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  logic [1:0]             mtu_i,
  input  uetnic_pkg::dealing_t   dealing_i,
  input  logic                   need_valid_i,
  input  uetnic_pkg::need_t      need_i,
  input  logic                   request_valid_i,
  input  logic [9:0]             request_i,
  output uetnic_pkg::means_t     means_o,
  output logic                   target_valid_o,
  output uetnic_pkg::grant_w34_t target_o,
  output logic                   busy_o,
  output logic                   clearing_o
);

  logic                    wallets_write;
  logic [9:0]              wallets_write_index;
  uetnic_pkg::wallet_t     wallets_next;
  logic                    wallets_index_valid;
  logic [9:0]              wallets_index;
  uetnic_pkg::wallet_t     wallets_state;
  logic                    asks;
  logic                    scant_q;
  uetnic_pkg::grant_w34_t  seen_q;
  uetnic_pkg::demand_w83_t demand_q;
  logic                    demand_valid_q;
  uetnic_pkg::demand_w83_t gross_q;
  logic                    gross_valid_q;
  uetnic_pkg::grant_w34_t  targeted_q;
  logic                    targeted_valid_q;
  logic                    wallets_clearing;
  logic                    wallets_busy;
  logic                    busy_tap_q;

  assign wallets_write            = wallets_index_valid;
  assign wallets_write_index      = wallets_index;
  assign wallets_next.speculating = dealing_i.wakes || (wallets_state.speculating && !(dealing_i.hears ||
      dealing_i.granted));
  assign wallets_next.solvent     = !dealing_i.opens && ((dealing_i.granted && !(1'((dealing_i.credit -
      wallets_state.granted) >> 23))) ? !(1'(({dealing_i.credit, 8'd0} + ~wallets_state.spent) >> 31)) :
      (dealing_i.pays && !wallets_state.speculating) ? !(1'(({wallets_state.granted, 8'd0} +
      ~wallets_state.spent - {18'd0, dealing_i.cost}) >> 31)) : wallets_state.solvent);
  assign wallets_next.untold      = dealing_i.needs || (wallets_state.untold && !(dealing_i.pays ||
      (dealing_i.starves && asks)));
  assign wallets_next.asked       = (dealing_i.starves && asks) || (wallets_state.asked && !(dealing_i.granted
      || dealing_i.wakes));
  assign wallets_next.granted     = !dealing_i.opens ? ((dealing_i.granted && !(1'((dealing_i.credit -
      wallets_state.granted) >> 23))) ? dealing_i.credit : wallets_state.granted) : 24'd0;
  assign wallets_next.spent       = !dealing_i.opens ? ((dealing_i.pays && !wallets_state.speculating) ?
      (wallets_state.spent + {18'd0, dealing_i.cost}) : wallets_state.spent) : 32'd0;
  assign asks                     = wallets_state.untold && !wallets_state.asked;

  always_ff @(posedge clk_i) begin
    if (wallets_index_valid) scant_q <= !wallets_state.speculating && (({wallets_state.granted, 8'd0} +
        ~wallets_state.spent) < {18'd0, mtu_i[1] ? (mtu_i[0] ? 14'h2000 : 14'd4096) : mtu_i[0] ? 14'd2048 :
        14'd1024});
  end

  always_ff @(posedge clk_i) begin
    if (wallets_index_valid) begin
      seen_q.pdc    <= wallets_index;
      seen_q.credit <= wallets_state.spent[31:8];
    end
  end

  assign means_o.solvent = wallets_state.solvent || wallets_state.speculating;
  assign means_o.asks    = asks;
  assign means_o.scant   = scant_q;

  always_ff @(posedge clk_i) begin
    if (need_valid_i) begin
      demand_q.pdc    <= seen_q.pdc;
      demand_q.spent  <= seen_q.credit + (mtu_i[1] ? (mtu_i[0] ? 24'd64 : 24'd32) : mtu_i[0] ? 24'd16 :
          24'd8);
      demand_q.wanted <= {8'd0, need_i.bytes[23:8]} + (mtu_i[1] ? (mtu_i[0] ? {9'd0, need_i.resends, 5'd0} :
          {10'd0, need_i.resends, 4'd0}) : mtu_i[0] ? {11'd0, need_i.resends, 3'd0} : {12'd0, need_i.resends,
          2'd0});
      demand_q.most   <= {8'd0, need_i.window[23:8]};
      demand_q.plenty <= need_i.plenty || (|need_i.bytes[31:24]);
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) demand_valid_q <= 1'b0;
    else demand_valid_q <= need_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (demand_valid_q) begin
      gross_q.pdc    <= demand_q.pdc;
      gross_q.spent  <= demand_q.spent;
      gross_q.wanted <= demand_q.wanted + (demand_q.wanted >> 5);
      gross_q.most   <= demand_q.most;
      gross_q.plenty <= demand_q.plenty;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) gross_valid_q <= 1'b0;
    else gross_valid_q <= demand_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (gross_valid_q) begin
      targeted_q.pdc    <= gross_q.pdc;
      targeted_q.credit <= gross_q.spent + ((gross_q.plenty || (gross_q.wanted > gross_q.most)) ? gross_q.most
          : gross_q.wanted);
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) targeted_valid_q <= 1'b0;
    else targeted_valid_q <= gross_valid_q;
  end

  assign target_valid_o = targeted_valid_q;
  assign target_o       = targeted_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= targeted_valid_q || wallets_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = wallets_clearing;

  uetnic_table_wallets u_wallets (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (request_valid_i),
    .request_i       (request_i),
    .write_valid_i   (wallets_write),
    .write_i         (wallets_write_index),
    .write_state_i   (wallets_next),
    .index_valid_o   (wallets_index_valid),
    .index_o         (wallets_index),
    .state_o         (wallets_state),
    .clearing_o      (wallets_clearing),
    .busy_o          (wallets_busy)
  );

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{need_i};

endmodule
