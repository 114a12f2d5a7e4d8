// Code generated from rccc/rccc.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Shares the port's rate among the PDCs whose senders ask for credit. One turn is under way at a time. It
// visits its PDC's account between two demands, which never wait.
module uetnic_rccc_granter (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic [55:0]              now_i,
  input  uetnic_pkg::settings_t    settings_i,
  input  logic                     demand_valid_i,
  input  uetnic_pkg::demand_w232_t demand_i,
  input  logic                     lapse_valid_i,
  input  logic [9:0]               lapse_i,
  output logic                     grant_valid_o,
  output uetnic_pkg::grant_t       grant_o,
  input  logic                     grant_ready_i,
  output logic                     alarm_valid_o,
  output logic [55:0]              alarm_o,
  output logic                     busy_o,
  output logic                     clearing_o
);

  uetnic_pkg::visit_w37_t told_q;
  logic                   told_valid_q;
  // A grant waits to leave.
  logic                   offered_q;
  uetnic_pkg::outcome_t   outcome;
  logic                   outcome_valid;
  logic                   starts;
  logic                   pacer_paid;
  logic                   pacer_due_valid;
  logic [55:0]            pacer_due;
  logic                   rota_starts;
  logic                   rota_turn_valid;
  logic [9:0]             rota_turn;
  logic                   rota_turn_ready;
  logic                   rota_waiting;
  // A demand's visit is less than two cycles away.
  logic                   just_told_q;
  logic                   crowded;
  logic [9:0]             lapsed_q;
  logic                   lapsed_valid_q;
  logic                   accounts_outcome_valid;
  uetnic_pkg::outcome_t   accounts_outcome;
  logic                   sends;
  // Goes through all values but 0, so that no dead path holds a PDC's credit for long.
  logic [13:0]            entropy_q;
  logic [23:0]            credit_q;
  uetnic_pkg::address_t   address_q;
  logic                   leaving_ready;
  logic                   pacer_busy;
  logic                   accounts_busy;
  logic                   accounts_clearing;
  logic                   busy_tap_q;

  (* ram_style = "block" *) logic [195:0] addresses [1024];

  always_ff @(posedge clk_i) begin
    if (demand_valid_i) begin
      told_q.turn    <= 1'b0;
      told_q.request <= demand_i.request;
      told_q.urgent  <= demand_i.urgent;
      told_q.pdc     <= demand_i.pdc;
      told_q.target  <= demand_i.target;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) told_valid_q <= 1'b0;
    else told_valid_q <= demand_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) offered_q <= 1'b0;
    else if (sends) offered_q <= 1'b1;
    else if (leaving_ready) offered_q <= 1'b0;
  end

  assign outcome         = accounts_outcome;
  assign outcome_valid   = accounts_outcome_valid;
  assign starts          = rota_starts;
  assign rota_turn_ready = !crowded;

  always_ff @(posedge clk_i) begin
    if (rst_i) just_told_q <= 1'b0;
    else just_told_q <= told_valid_q;
  end

  assign crowded = demand_valid_i || told_valid_q || just_told_q;

  always_ff @(posedge clk_i) begin
    if (lapse_valid_i) lapsed_q <= lapse_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) lapsed_valid_q <= 1'b0;
    else lapsed_valid_q <= lapse_valid_i;
  end

  assign sends = outcome_valid && outcome.sends;

  always_ff @(posedge clk_i) begin
    if (rst_i) entropy_q <= 14'd1;
    else if (sends) entropy_q <= {entropy_q[12:0], entropy_q[13] ^ entropy_q[12] ^ entropy_q[11] ^
        entropy_q[1]};
  end

  always_ff @(posedge clk_i) begin
    if (sends) credit_q <= outcome.credit;
  end

  always_ff @(posedge clk_i) begin
    if (rota_turn_valid && rota_turn_ready) address_q <= addresses[rota_turn];
  end

  assign leaving_ready   = grant_ready_i;
  assign grant_valid_o   = offered_q;
  assign grant_o.pdc     = rota_turn;
  assign grant_o.credit  = credit_q;
  assign grant_o.entropy = {2'd3, entropy_q};
  assign grant_o.to      = address_q;
  assign alarm_valid_o   = pacer_due_valid && rota_waiting;
  assign alarm_o         = pacer_due;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= offered_q || (rota_waiting && pacer_paid) || pacer_busy || accounts_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = accounts_clearing;

  always_ff @(posedge clk_i) begin
    if (demand_valid_i) addresses[demand_i.pdc] <= demand_i.from;
  end

  uetnic_rccc_pacer u_pacer (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .now_i         (now_i),
    .rate_i        (settings_i.credit_rate),
    .starts_i      (starts),
    .units_valid_i (outcome_valid && outcome.turn),
    .units_i       (outcome.units),
    .paid_o        (pacer_paid),
    .due_valid_o   (pacer_due_valid),
    .due_o         (pacer_due),
    .busy_o        (pacer_busy)
  );

  uetnic_rccc_rota u_rota (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .now_i           (now_i[23:0]),
    .free_i          (pacer_paid && !offered_q),
    .outcome_valid_i (outcome_valid),
    .outcome_i       (outcome),
    .starts_o        (rota_starts),
    .turn_valid_o    (rota_turn_valid),
    .turn_o          (rota_turn),
    .turn_ready_i    (rota_turn_ready),
    .waiting_o       (rota_waiting)
  );

  uetnic_rccc_accounts u_accounts (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .settings_i      (settings_i),
    .visit_valid_i   (told_valid_q || (rota_turn_valid && rota_turn_ready)),
    .visit_i         ({rota_turn_valid && rota_turn_ready, told_q.request, told_q.urgent, told_valid_q ?
        told_q.pdc : rota_turn, told_q.target}),
    .lapse_valid_i   (lapsed_valid_q),
    .lapse_i         (lapsed_q),
    .outcome_valid_o (accounts_outcome_valid),
    .outcome_o       (accounts_outcome),
    .busy_o          (accounts_busy),
    .clearing_o      (accounts_clearing)
  );

`ifndef SYNTHESIS
  logic grant_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) grant_waited_q <= 1'b0;
    else grant_waited_q <= offered_q && !leaving_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!grant_waited_q || offered_q)
        else $error("%m: grant was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{told_q};

endmodule
