// Code generated from target/access.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks that all of a request's message lies in its region, and finds the address of this packet's part. No
// sum of the sender's numbers can wrap.
module uetnic_ses_bounds (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::steps_t        at_i,
  input  uetnic_pkg::claim_w765_t   claim_i,
  input  uetnic_pkg::intent_t       intent_i,
  input  uetnic_pkg::region_entry_t region_i,
  input  logic [13:0]               element_bytes_i,
  output uetnic_pkg::spot_t         spot_o
);

  // The buffer offset is past any region.
  logic              distant_q;
  // Of this packet, in the region.
  logic [48:0]       packet_start_q;
  // In the region.
  logic [48:0]       message_end_q;
  uetnic_pkg::spot_t spot_q;

  always_ff @(posedge clk_i) begin
    if (at_i.second) distant_q <= |(!intent_i.restart ? claim_i.summary.buffer_offset[63:48] : 16'd0);
  end

  always_ff @(posedge clk_i) begin
    if (at_i.second) packet_start_q <= {1'b0, !intent_i.restart ? claim_i.summary.buffer_offset[47:0] : 48'd0}
        + {17'd0, claim_i.offset};
  end

  always_ff @(posedge clk_i) begin
    if (at_i.second) message_end_q <= {1'b0, !intent_i.restart ? claim_i.summary.buffer_offset[47:0] : 48'd0}
        + {17'd0, intent_i.action.atomic ? {18'd0, element_bytes_i} : claim_i.summary.request_length};
  end

  always_ff @(posedge clk_i) begin
    if (at_i.third) begin
      spot_q.outside <= (intent_i.action.writes || intent_i.action.reads || intent_i.action.atomic) &&
          (distant_q || (message_end_q > {1'b0, region_i.length}));
      spot_q.address <= region_i.address + {15'd0, packet_start_q};
    end
  end

  assign spot_o = spot_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i, at_i, claim_i, intent_i, region_i};

endmodule
