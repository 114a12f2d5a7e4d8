// Code generated from receiver/useonce.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Binds each use-once region to the first message of which a packet is accepted. A binding names the region's
// edition, so it lapses when the host stores the region again.
module uetnic_pds_use_once (
  input  logic               clk_i,
  input  logic               rst_i,
  input  logic               visit_valid_i,
  input  uetnic_pkg::visit_t visit_i,
  input  uetnic_pkg::use_t   use_i,
  input  logic               acts_i,
  output logic               spent_o,
  output logic               busy_o,
  output logic               clearing_o
);

  // Bit i is set i+1 cycles after a packet comes.
  logic [3:0]           visit_step_q;
  logic                 once_q;
  uetnic_pkg::binding_t own_q;
  logic                 bindings_write;
  logic [9:0]           bindings_write_index;
  uetnic_pkg::binding_t bindings_next;
  logic                 bindings_index_valid;
  logic [9:0]           bindings_index;
  uetnic_pkg::binding_t bindings_state;
  logic                 spent_q;
  logic                 bindings_clearing;
  logic                 bindings_busy;
  logic                 busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) visit_step_q <= 4'd0;
    else visit_step_q <= {visit_step_q[2:0], visit_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (visit_valid_i) once_q <= use_i.once;
  end

  always_ff @(posedge clk_i) begin
    if (visit_valid_i) begin
      own_q.edition       <= use_i.permit.edition;
      own_q.message.pdc   <= visit_i.index;
      own_q.message.life  <= use_i.life;
      own_q.message.first <= visit_i.psn - {10'd0, use_i.before_};
    end
  end

  assign bindings_write       = visit_step_q[3] && once_q && acts_i;
  assign bindings_write_index = bindings_index;
  assign bindings_next        = own_q;

  always_ff @(posedge clk_i) begin
    if (visit_step_q[1]) spent_q <= once_q && ((bindings_state.edition == own_q.edition) &&
        (bindings_state.message != own_q.message));
  end

  assign spent_o = spent_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|visit_step_q) || bindings_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = bindings_clearing;

  uetnic_table_bindings u_bindings (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (visit_valid_i),
    .request_i       (use_i.permit.region),
    .write_valid_i   (bindings_write),
    .write_i         (bindings_write_index),
    .write_state_i   (bindings_next),
    .index_valid_o   (bindings_index_valid),
    .index_o         (bindings_index),
    .state_o         (bindings_state),
    .clearing_o      (bindings_clearing),
    .busy_o          (bindings_busy)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(visit_valid_i && (|visit_step_q[2:0])))
        else $error("%m: packets came too close together");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{visit_i, bindings_index_valid};

endmodule
