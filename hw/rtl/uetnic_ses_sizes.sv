// Code generated from target/extent.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks a request's payload, offset and flags against the part of its message that it must cover. A packet
// that causes nothing may have any size.
module uetnic_ses_sizes (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  uetnic_pkg::steps_t       at_i,
  input  uetnic_pkg::claim_w765_t  claim_i,
  input  uetnic_pkg::intent_t      intent_i,
  input  uetnic_pkg::extent_t      extent_i,
  output uetnic_pkg::size_faults_t faults_o
);

  uetnic_pkg::size_faults_t faults_q;

  always_ff @(posedge clk_i) begin
    if (at_i.third) begin
      faults_q.other_mtu    <= ((intent_i.action.writes || intent_i.action.carries || intent_i.action.defers)
          && (claim_i.summary.last ? (claim_i.mtu[1] ? (claim_i.mtu[0] ? (intent_i.data[13] &&
          (|intent_i.data[12:0])) : (intent_i.data[13] || (intent_i.data[12] && (|intent_i.data[11:0])))) :
          claim_i.mtu[0] ? ((|intent_i.data[13:12]) || (intent_i.data[11] && (|intent_i.data[10:0]))) :
          ((|intent_i.data[13:11]) || (intent_i.data[10] && (|intent_i.data[9:0])))) : (intent_i.data !=
          (claim_i.mtu[1] ? (claim_i.mtu[0] ? 14'h2000 : 14'd4096) : claim_i.mtu[0] ? 14'd2048 : 14'd1024))))
          || (intent_i.action.reads && ((|claim_i.payload) || (extent_i.inside_ && (claim_i.summary.last ^
          extent_i.last))));
      faults_q.inconsistent <= ((intent_i.action.writes || intent_i.action.carries || intent_i.action.defers
          || intent_i.action.reads) && (!extent_i.inside_ || (!claim_i.summary.first && !(|claim_i.offset))))
          || ((intent_i.action.writes || intent_i.action.carries || intent_i.action.defers) && (intent_i.loose
          ? (!claim_i.summary.last && extent_i.last) : ((claim_i.summary.last ^ extent_i.last) ||
          (intent_i.data != extent_i.bytes) || (!claim_i.summary.first && (intent_i.data !=
          claim_i.announced)))));
    end
  end

  assign faults_o = faults_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i, at_i, claim_i, intent_i, extent_i};

endmodule
