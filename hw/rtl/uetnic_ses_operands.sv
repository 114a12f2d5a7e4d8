// Code generated from target/operands.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks the operation, type and size of an atomic on a region, and turns its operands into numbers. The card
// serves one integer of 32 or 64 bits.
module uetnic_ses_operands (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  uetnic_pkg::steps_t      at_i,
  input  uetnic_pkg::claim_w765_t claim_i,
  output uetnic_pkg::element_t    element_o
);

  logic [7:0]           extension_atomic_opcode;
  logic [7:0]           extension_atomic_datatype;
  logic                 wide;
  logic                 compares;
  logic                 only_reads;
  logic                 has_extension;
  uetnic_pkg::element_t element_q;

  assign extension_atomic_opcode   = claim_i.tail[7:0];
  assign extension_atomic_datatype = claim_i.tail[15:8];
  assign wide                      = (extension_atomic_datatype == uetnic_pkg::SesAmoTypeInt64) ||
      (extension_atomic_datatype == uetnic_pkg::SesAmoTypeUint64);
  assign compares                  = extension_atomic_opcode == uetnic_pkg::SesAmoOpCswap;
  assign only_reads                = extension_atomic_opcode == uetnic_pkg::SesAmoOpRead;
  assign has_extension             = |claim_i.payload[13:2];

  always_ff @(posedge clk_i) begin
    if (at_i.first && ((claim_i.summary.opcode == uetnic_pkg::SesOpAtomic) || (claim_i.summary.opcode ==
        uetnic_pkg::SesOpFetchingAtomic))) begin
      element_q.wrong_opcode <= has_extension && !(compares || only_reads || ((extension_atomic_opcode ==
          uetnic_pkg::SesAmoOpMin) || (extension_atomic_opcode == uetnic_pkg::SesAmoOpMax) ||
          (extension_atomic_opcode == uetnic_pkg::SesAmoOpSum) || (extension_atomic_opcode ==
          uetnic_pkg::SesAmoOpBor) || (extension_atomic_opcode == uetnic_pkg::SesAmoOpBand) ||
          (extension_atomic_opcode == uetnic_pkg::SesAmoOpBxor) || (extension_atomic_opcode ==
          uetnic_pkg::SesAmoOpWrite)));
      element_q.wrong_type   <= has_extension && !(wide || ((extension_atomic_datatype ==
          uetnic_pkg::SesAmoTypeInt32) || (extension_atomic_datatype == uetnic_pkg::SesAmoTypeUint32)));
      element_q.wrong_size   <= !((compares ? ((claim_i.summary.request_length == 32'd32) && (claim_i.payload
          == 14'd36)) : wide ? (((claim_i.summary.request_length == 32'd8) && (claim_i.payload == 14'd12)) ||
          (only_reads && (((claim_i.summary.request_length == 32'd8) && (claim_i.payload == 14'd4)) ||
          ((claim_i.summary.request_length == 32'd0) && (claim_i.payload == 14'd4))))) :
          (((claim_i.summary.request_length == 32'd4) && (claim_i.payload == 14'd8)) || (only_reads &&
          (((claim_i.summary.request_length == 32'd4) && (claim_i.payload == 14'd4)) ||
          ((claim_i.summary.request_length == 32'd0) && (claim_i.payload == 14'd4)))))) &&
          (claim_i.summary.first && claim_i.summary.last));
      element_q.kind.opcode  <= extension_atomic_opcode[4:0];
      element_q.kind.wide    <= wide;
      element_q.kind.signed_ <= (extension_atomic_datatype == uetnic_pkg::SesAmoTypeInt32) ||
          (extension_atomic_datatype == uetnic_pkg::SesAmoTypeInt64);
      element_q.compare      <= compares ? (wide ? {claim_i.tail[103:96], claim_i.tail[111:104],
          claim_i.tail[119:112], claim_i.tail[127:120], claim_i.tail[135:128], claim_i.tail[143:136],
          claim_i.tail[151:144], claim_i.tail[159:152]} : {32'd0, claim_i.tail[135:128],
          claim_i.tail[143:136], claim_i.tail[151:144], claim_i.tail[159:152]}) : 64'd0;
      element_q.operand      <= compares ? (wide ? {claim_i.tail[231:224], claim_i.tail[239:232],
          claim_i.tail[247:240], claim_i.tail[255:248], claim_i.tail[263:256], claim_i.tail[271:264],
          claim_i.tail[279:272], claim_i.tail[287:280]} : {32'd0, claim_i.tail[263:256],
          claim_i.tail[271:264], claim_i.tail[279:272], claim_i.tail[287:280]}) : !only_reads ? (wide ?
          {claim_i.tail[39:32], claim_i.tail[47:40], claim_i.tail[55:48], claim_i.tail[63:56],
          claim_i.tail[71:64], claim_i.tail[79:72], claim_i.tail[87:80], claim_i.tail[95:88]} : {32'd0,
          claim_i.tail[39:32], claim_i.tail[47:40], claim_i.tail[55:48], claim_i.tail[63:56]}) : 64'd0;
    end
  end

  assign element_o = element_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i, at_i, claim_i};

endmodule
