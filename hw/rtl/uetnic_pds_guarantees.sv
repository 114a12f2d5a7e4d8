// Code generated from receiver/guarantees.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Knows which responses each PDC keeps until CLEAR_PSN passes them. A CLEAR_PSN that goes back, or that
// covers a PSN not yet received, is ignored.
module uetnic_pds_guarantees (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  logic                   visit_valid_i,
  input  uetnic_pkg::visit_t     visit_i,
  input  uetnic_pkg::frontier_t  frontier_i,
  input  logic                   stores_i,
  output uetnic_pkg::guarantee_t guarantee_o,
  output uetnic_pkg::holding_t   holding_o,
  output logic                   busy_o,
  output logic                   clearing_o
);

  uetnic_pkg::visit_t     held_q;
  // Bit i is set i+1 cycles after a packet comes.
  logic [4:0]             held_step_q;
  logic                   dockets_write;
  logic [9:0]             dockets_write_index;
  uetnic_pkg::docket_t    dockets_next;
  logic                   dockets_index_valid;
  logic [9:0]             dockets_index;
  uetnic_pkg::docket_t    dockets_state;
  uetnic_pkg::docket_t    old;
  logic [31:0]            claimed_base_q;
  logic [31:0]            advance;
  uetnic_pkg::clearance_t clearance_q;
  uetnic_pkg::distance_t  from_old_q;
  uetnic_pkg::distance_t  from_claimed_q;
  logic                   heard;
  logic [15:0]            left;
  logic [15:0]            freed;
  uetnic_pkg::distance_t  own;
  uetnic_pkg::docket_t    next;
  uetnic_pkg::docket_t    settled_q;
  uetnic_pkg::holding_t   holding_q;
  logic                   dockets_clearing;
  logic                   dockets_busy;
  logic                   busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (visit_valid_i) held_q <= visit_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) held_step_q <= 5'd0;
    else held_step_q <= {held_step_q[3:0], visit_valid_i};
  end

  assign dockets_write       = held_step_q[3] && held_q.known;
  assign dockets_write_index = dockets_index;
  assign dockets_next        = next;
  assign old.base            = held_q.fresh ? held_q.start : dockets_state.base;
  assign old.mask            = held_q.fresh ? 16'd0 : dockets_state.mask;

  always_ff @(posedge clk_i) begin
    if (held_step_q[0]) claimed_base_q <= held_q.clear + 32'd1;
  end

  assign advance = claimed_base_q - old.base;

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) begin
      clearance_q.forward         <= held_q.clears && !held_q.fresh && !(|advance[31:30]);
      clearance_q.received        <= 1'((held_q.clear[31:6] - frontier_i.word) >> 25) || ((held_q.clear[31:6]
          == frontier_i.word) && (&(frontier_i.head | ((64'hffffffffffffffff << 1) << held_q.clear[5:0]))));
      clearance_q.more            <= 1'((claimed_base_q[31:6] - frontier_i.word) >> 25) ||
          ((claimed_base_q[31:6] == frontier_i.word) && (&(frontier_i.head | ((64'hffffffffffffffff << 1) <<
          claimed_base_q[5:0]))));
      clearance_q.advance.within_ <= !(|advance[31:4]);
      clearance_q.advance.low     <= advance[3:0];
    end
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) begin
      from_old_q.within_ <= !(|uetnic_pkg::bits_31_4_of_32(held_q.psn - old.base));
      from_old_q.low     <= 4'(held_q.psn - old.base);
    end
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) begin
      from_claimed_q.within_ <= !(|uetnic_pkg::bits_31_4_of_32(held_q.psn - claimed_base_q));
      from_claimed_q.low     <= 4'(held_q.psn - claimed_base_q);
    end
  end

  assign heard     = clearance_q.forward && clearance_q.received;
  assign left      = clearance_q.advance.within_ ? (old.mask >> clearance_q.advance.low) : 16'd0;
  assign freed     = old.mask & ~(clearance_q.advance.within_ ? (16'hffff << clearance_q.advance.low) :
      16'd0);
  assign own       = heard ? from_claimed_q : from_old_q;
  assign next.base = heard ? claimed_base_q : old.base;
  assign next.mask = (heard ? left : old.mask) | (stores_i ? (16'd1 << own.low) : 16'd0);

  always_ff @(posedge clk_i) begin
    if (held_step_q[3]) settled_q <= next;
  end

  assign guarantee_o.fits     = own.within_;
  assign guarantee_o.kept     = from_old_q.within_ && 1'(old.mask >> from_old_q.low);
  assign guarantee_o.uncovers = heard && (|freed) && clearance_q.more && !left[0];

  always_ff @(posedge clk_i) begin
    if (held_step_q[4]) begin
      holding_q.any <= |settled_q.mask;
      holding_q.psn <= settled_q.base + {28'd0, !(|settled_q.mask[7:0]), (|settled_q.mask[7:0]) ?
          {!(|settled_q.mask[3:0]), (|settled_q.mask[3:0]) ? {!(|settled_q.mask[1:0]), (|settled_q.mask[1:0])
          ? !settled_q.mask[0] : !settled_q.mask[2]} : {!(|settled_q.mask[5:4]), (|settled_q.mask[5:4]) ?
          !settled_q.mask[4] : !settled_q.mask[6]}} : {!(|settled_q.mask[11:8]), (|settled_q.mask[11:8]) ?
          {!(|settled_q.mask[9:8]), (|settled_q.mask[9:8]) ? !settled_q.mask[8] : !settled_q.mask[10]} :
          {!(|settled_q.mask[13:12]), (|settled_q.mask[13:12]) ? !settled_q.mask[12] : !settled_q.mask[14]}}};
    end
  end

  assign holding_o = holding_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|held_step_q) || dockets_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = dockets_clearing;

  uetnic_table_dockets u_dockets (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (visit_valid_i),
    .request_i       (visit_i.index),
    .write_valid_i   (dockets_write),
    .write_i         (dockets_write_index),
    .write_state_i   (dockets_next),
    .index_valid_o   (dockets_index_valid),
    .index_o         (dockets_index),
    .state_o         (dockets_state),
    .clearing_o      (dockets_clearing),
    .busy_o          (dockets_busy)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(visit_valid_i && (|held_step_q[2:0])))
        else $error("%m: packets came too close together");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{held_q, dockets_index_valid};

endmodule
