// Code generated from eth/crc.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Works out the CRC-32C of packets, a beat in every cycle. The outer headers go first, at the top of a beat
// of zeros, which leave a zero remainder as it is. The last beat is filled with zeros too, and their effect
// is undone afterwards, so one network of XORs serves every length.
module uetnic_port_crc_crc (
  input  logic                              clk_i,
  input  logic                              rst_i,
  input  logic                              enabled_i,
  input  logic                              ipv6_i,
  input  logic                              request_valid_i,
  input  uetnic_pkg::crc_request_envelope_t request_i,
  output logic                              request_ready_o,
  input  logic                              in_valid_i,
  input  uetnic_pkg::beat_t                 in_i,
  output logic                              in_ready_o,
  output logic                              start_valid_o,
  output uetnic_pkg::envelope_w230_t        start_o,
  output logic                              out_valid_o,
  output uetnic_pkg::beat_t                 out_o,
  output logic                              trailer_valid_o,
  output logic [31:0]                       trailer_o,
  output logic                              busy_o
);

  logic                       request_ready;
  logic                       in_ready;
  // A request has been taken, and its last beat has not.
  logic                       in_packet_q;
  // The packet's bytes that are still to come.
  logic [13:0]                left_q;
  logic [5:0]                 excess_q;
  uetnic_pkg::envelope_w230_t meta_q;
  uetnic_pkg::crc_block_t     block_q;
  logic                       block_valid_q;
  logic                       first_q;
  logic [31:0]                divide_remainder;
  logic                       ended_q;
  logic [5:0]                 ended_excess_q;
  logic                       rewind_out_valid;
  logic [31:0]                rewind_out;
  logic                       rewind_busy;
  logic                       busy_tap_q;

  assign request_ready   = !in_packet_q;
  assign request_ready_o = request_ready;
  assign in_ready        = in_packet_q;
  assign in_ready_o      = in_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) in_packet_q <= 1'b0;
    else if (request_valid_i && request_ready) in_packet_q <= 1'b1;
    else if (in_valid_i && in_ready && in_i.last) in_packet_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (request_valid_i && request_ready) left_q <= request_i.length;
    else if (in_valid_i && in_ready) left_q <= left_q - 14'd64;
  end

  always_ff @(posedge clk_i) begin
    if (request_valid_i && request_ready) excess_q <= 6'd0 - request_i.length[5:0];
  end

  always_ff @(posedge clk_i) begin
    if (request_valid_i && request_ready) meta_q <= request_i.meta;
  end

  always_ff @(posedge clk_i) begin
    if ((request_valid_i && !in_packet_q) || (in_valid_i && in_ready)) begin
      block_q.outer <= in_packet_q ? 1'b0 : 1'b1;
      block_q.start <= in_packet_q ? 1'b0 : 1'b1;
      block_q.last  <= in_packet_q && in_i.last;
      block_q.data  <= in_packet_q ? ((|left_q[13:6]) ? in_i.data : (in_i.data &
          ~(512'hffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff
          << {left_q[5:0], 3'd0}))) : ipv6_i ? {request_i.outer[319:32], ~request_i.outer[31:0], 192'd0} :
          {request_i.outer[127:32], ~request_i.outer[31:0], 384'd0};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) block_valid_q <= 1'b0;
    else block_valid_q <= (request_valid_i && !in_packet_q) || (in_valid_i && in_ready);
  end

  always_ff @(posedge clk_i) begin
    if (block_valid_q) first_q <= block_q.outer;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ended_q <= 1'b0;
    else ended_q <= block_valid_q && block_q.last;
  end

  always_ff @(posedge clk_i) begin
    if (block_valid_q && block_q.last) ended_excess_q <= excess_q;
  end

  assign start_valid_o   = block_valid_q && !block_q.outer && first_q;
  assign start_o         = meta_q;
  assign out_valid_o     = block_valid_q && !block_q.outer;
  assign out_o           = {block_q.last, block_q.data};
  assign trailer_valid_o = rewind_out_valid;
  assign trailer_o       = enabled_i ? {uetnic_pkg::bits_7_0_of_32(~rewind_out),
      uetnic_pkg::bits_15_8_of_32(~rewind_out), uetnic_pkg::bits_23_16_of_32(~rewind_out),
      uetnic_pkg::bits_31_24_of_32(~rewind_out)} : 32'd0;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= block_valid_q || rewind_busy;
  end

  assign busy_o = busy_tap_q;

  uetnic_crc_divide u_divide (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .block_valid_i (block_valid_q && enabled_i),
    .block_i       (block_q),
    .remainder_o   (divide_remainder)
  );

  uetnic_crc_rewind u_rewind (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (ended_q),
    .in_i        ({ended_excess_q, divide_remainder}),
    .out_valid_o (rewind_out_valid),
    .out_o       (rewind_out),
    .busy_o      (rewind_busy)
  );

endmodule
