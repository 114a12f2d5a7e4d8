// Code generated from tss/gcm.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Adds the keystream to a beat, clears the bytes past the end, and picks the blocks to hash.
module uetnic_gcm_decrypt_mix (
  input  logic              clk_i,
  input  logic              rst_i,
  input  logic              slot_valid_i,
  input  uetnic_pkg::slot_t slot_i,
  input  logic [511:0]      data_i,
  input  logic [511:0]      keystream_i,
  output logic              text_valid_o,
  output uetnic_pkg::beat_t text_o,
  output logic [511:0]      blocks_o,
  output logic              busy_o
);

  logic [511:0]      blocks_q;
  uetnic_pkg::beat_t text_q;
  logic              text_valid_q;

  // Reverses the bits of each byte, since GCM puts x^0 in the top bit of the first.
  function automatic logic [63:0] reflect(input logic [63:0] word);
    logic [63:0] swapped1;
    logic [63:0] swapped2;
    logic [63:0] swapped4;
    swapped1 = ((word & 64'h5555555555555555) << 1) | ((word >> 1) & 64'h5555555555555555);
    swapped2 = ((swapped1 & 64'h3333333333333333) << 2) | ((swapped1 >> 2) & 64'h3333333333333333);
    swapped4 = ((swapped2 & 64'hf0f0f0f0f0f0f0f) << 4) | ((swapped2 >> 4) & 64'hf0f0f0f0f0f0f0f);
    reflect  = swapped4;
  endfunction

  // The first bytes of a vector, and zeros above.
  function automatic logic [511:0] keep(input logic [511:0] whole, input logic [6:0] bytes);
    keep = whole &
        ~(512'hffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff
        << {bytes, 3'd0});
  endfunction

  // Blocks as elements of the field.
  function automatic logic [511:0] elements(input logic [511:0] blocks);
    elements = {reflect(blocks[511:448]), reflect(blocks[447:384]), reflect(blocks[383:320]),
        reflect(blocks[319:256]), reflect(blocks[255:192]), reflect(blocks[191:128]), reflect(blocks[127:64]),
        reflect(blocks[63:0])};
  endfunction

  always_ff @(posedge clk_i) begin
    if (slot_valid_i) blocks_q <= elements(keep(data_i ^ (slot_i.pad ? {256'd0, keystream_i[127:0], 128'd0} :
        512'd0), slot_i.bytes));
  end

  always_ff @(posedge clk_i) begin
    if (slot_valid_i && slot_i.text) begin
      text_q.last <= slot_i.last;
      text_q.data <= keep(data_i ^ keystream_i, slot_i.bytes);
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) text_valid_q <= 1'b0;
    else text_valid_q <= slot_valid_i && slot_i.text;
  end

  assign text_valid_o = text_valid_q;
  assign text_o       = text_q;
  assign blocks_o     = blocks_q;
  assign busy_o       = text_valid_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{slot_i};

endmodule
