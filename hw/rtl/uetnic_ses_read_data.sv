// Code generated from target/readdata.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks that read data answers one request of a read that is open on its PDC, with exactly the bytes asked
// for, and finds their address.
module uetnic_ses_read_data (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  uetnic_pkg::steps_t      at_i,
  input  uetnic_pkg::claim_w765_t claim_i,
  input  uetnic_pkg::read_entry_t read_i,
  input  uetnic_pkg::extent_t     extent_i,
  output uetnic_pkg::answer_t     answer_o
);

  // Under RUDI, which of the read's requests the pkt_id names.
  logic [15:0]         nth_q;
  uetnic_pkg::answer_t answer_q;

  always_ff @(posedge clk_i) begin
    if (at_i.second) nth_q <= claim_i.reply.id - read_i.first_id;
  end

  always_ff @(posedge clk_i) begin
    if (at_i.third && !claim_i.request) begin
      answer_q.expected <= claim_i.legible && !(|claim_i.reply.slot[15:12]) && read_i.open && (read_i.pdc ==
          claim_i.reply.pdc) && !(claim_i.mode == 2'd3) && extent_i.inside_ && (!(claim_i.mode == 2'd2) ||
          (nth_q == extent_i.before_[15:0]));
      answer_q.code     <= ((claim_i.reply.code == uetnic_pkg::RcOk) || (claim_i.reply.code ==
          uetnic_pkg::RcNull)) ? (!((claim_i.payload == extent_i.bytes) && (claim_i.announced ==
          extent_i.bytes)) ? uetnic_pkg::RcUnsupportedSize : 6'd0) : claim_i.reply.code;
      answer_q.request  <= read_i.first + extent_i.before_[15:0];
      answer_q.address  <= read_i.address + {32'd0, claim_i.offset};
    end
  end

  assign answer_o = answer_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i, at_i, claim_i, read_i, extent_i};

endmodule
