// Code generated from target/extent.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Finds which part of its message a packet must cover. Messages are cut at multiples of the MTU, and an empty
// one is one empty packet.
module uetnic_ses_extent (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  uetnic_pkg::steps_t      at_i,
  input  uetnic_pkg::claim_w765_t claim_i,
  input  logic [31:0]             read_length_i,
  output uetnic_pkg::extent_t     extent_o
);

  logic [31:0]         rendezvous_eager_length;
  logic [31:0]         total;
  // From the offset to the message's end; the top bit is the sign.
  logic [32:0]         rest_q;
  logic [31:0]         last_byte_q;
  logic                last;
  uetnic_pkg::extent_t extent_q;

  assign rendezvous_eager_length = {claim_i.tail[7:0], claim_i.tail[15:8], claim_i.tail[23:16],
      claim_i.tail[31:24]};
  assign total                   = !claim_i.request ? read_length_i : ((claim_i.summary.opcode ==
      uetnic_pkg::SesOpRendezvousSend) || (claim_i.summary.opcode == uetnic_pkg::SesOpRendezvousTsend)) ?
      rendezvous_eager_length : claim_i.summary.request_length;

  always_ff @(posedge clk_i) begin
    if (at_i.first) rest_q <= {1'b0, total} - {1'b0, claim_i.offset};
  end

  always_ff @(posedge clk_i) begin
    if (at_i.first) last_byte_q <= total - 32'd1;
  end

  assign last = !(claim_i.mtu[1] ? (claim_i.mtu[0] ? ((|rest_q[32:14]) || (rest_q[13] && (|rest_q[12:0]))) :
      ((|rest_q[32:13]) || (rest_q[12] && (|rest_q[11:0])))) : claim_i.mtu[0] ? ((|rest_q[32:12]) ||
      (rest_q[11] && (|rest_q[10:0]))) : ((|rest_q[32:11]) || (rest_q[10] && (|rest_q[9:0]))));

  always_ff @(posedge clk_i) begin
    if (at_i.second) begin
      extent_q.inside_ <= !(|claim_i.offset) || ((claim_i.mtu[1] ? (claim_i.mtu[0] ? !(|claim_i.offset[12:0])
          : !(|claim_i.offset[11:0])) : claim_i.mtu[0] ? !(|claim_i.offset[10:0]) : !(|claim_i.offset[9:0]))
          && !rest_q[32] && (|rest_q));
      extent_q.last    <= last;
      extent_q.bytes   <= last ? rest_q[13:0] : claim_i.mtu[1] ? (claim_i.mtu[0] ? 14'h2000 : 14'd4096) :
          claim_i.mtu[0] ? 14'd2048 : 14'd1024;
      extent_q.before_ <= claim_i.mtu[1] ? (claim_i.mtu[0] ? {3'd0, claim_i.offset[31:13]} : {2'd0,
          claim_i.offset[31:12]}) : claim_i.mtu[0] ? {1'b0, claim_i.offset[31:11]} : claim_i.offset[31:10];
      extent_q.others  <= claim_i.mtu[1] ? (claim_i.mtu[0] ? {3'd0, last_byte_q[31:13]} : {2'd0,
          last_byte_q[31:12]}) : claim_i.mtu[0] ? {1'b0, last_byte_q[31:11]} : last_byte_q[31:10];
    end
  end

  assign extent_o = extent_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i, at_i, claim_i, last_byte_q};

endmodule
