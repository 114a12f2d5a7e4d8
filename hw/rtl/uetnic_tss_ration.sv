// Code generated from tss/limit.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Gives out nonces, and no more to a key than its limit. One counter serves all domains. It starts where the
// first domain after reset says, and never wraps; only reset restarts it, and that wipes the keys.
module uetnic_tss_ration (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  logic                   stored_valid_i,
  input  uetnic_pkg::terms_w81_t stored_i,
  input  logic                   claim_valid_i,
  input  uetnic_pkg::claim_w6_t  claim_i,
  input  logic [7:0]             watched_i,
  output uetnic_pkg::grant_w49_t grant_o,
  output logic [31:0]            left_o,
  output logic                   clearing_o,
  output logic                   tx_no_key_o
);

  // The next nonce. The top bit says that there is none.
  logic [48:0] counter_q;
  logic        started_q;
  logic        starts;
  // Of the key on its way to the cipher.
  logic [31:0] limit_q;
  logic [4:0]  sweep_q;
  logic [3:0]  domain;
  logic [31:0] allowance;
  logic        granted;
  logic        used;
  logic        renews;
  logic [31:0] watched_allowance;
  logic [31:0] left_q;
  logic        clearing_tap_q;
  logic        tx_no_key_tap_q;

  // The packets that each domain's key may still seal.
  (* ram_style = "distributed" *) logic [31:0] allowances [16];

  always_ff @(posedge clk_i) begin
    if (rst_i) counter_q <= 49'h1000000000000;
    else if (starts) counter_q <= {1'b0, stored_i.first_nonce};
    else if (used) counter_q <= counter_q + 49'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) started_q <= 1'b0;
    else if (starts) started_q <= 1'b1;
  end

  assign starts = stored_valid_i && stored_i.valid && !started_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) limit_q <= 32'd0;
    else if (stored_valid_i) limit_q <= stored_i.valid ? stored_i.limit : 32'd0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 5'd0;
    else if (!sweep_q[4]) sweep_q <= sweep_q + 5'd1;
  end

  assign domain            = !sweep_q[4] ? sweep_q[3:0] : claim_i.domain;
  assign allowance         = allowances[domain];
  assign granted           = claim_i.keyed && (|allowance) && !counter_q[48];
  assign used              = claim_valid_i && !claim_i.renews && granted;
  assign renews            = !sweep_q[4] || (claim_valid_i && claim_i.renews);
  assign watched_allowance = allowances[watched_i[3:0]];

  always_ff @(posedge clk_i) begin
    if (rst_i) left_q <= 32'd0;
    else left_q <= (!(|watched_i[7:4]) && !counter_q[48]) ? watched_allowance : 32'd0;
  end

  assign grant_o.granted = granted;
  assign grant_o.nonce   = counter_q[47:0];
  assign left_o          = left_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[4];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) tx_no_key_tap_q <= 1'b0;
    else tx_no_key_tap_q <= claim_valid_i && !claim_i.renews && !granted;
  end

  assign clearing_o  = clearing_tap_q;
  assign tx_no_key_o = tx_no_key_tap_q;

  always_ff @(posedge clk_i) begin
    if (renews || used) allowances[domain] <= renews ? limit_q : (allowance - 32'd1);
  end

endmodule
