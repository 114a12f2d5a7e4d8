// Code generated from receiver/headers.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Keeps the first bytes of each packet in a ring until the port has judged it.
module uetnic_pds_headers (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  logic                 beat_valid_i,
  input  uetnic_pkg::beat_t    beat_i,
  input  logic                 arrival_valid_i,
  input  uetnic_pkg::arrival_t arrival_i,
  input  logic                 kept_valid_i,
  input  logic                 kept_i,
  output logic                 header_valid_o,
  output uetnic_pkg::header_t  header_o
);

  logic [3:0]           write_q;
  logic [3:0]           read_q;
  // Bit i is set while beat i of a packet is next.
  logic [1:0]           position_q;
  logic [511:0]         part_0_q;
  logic [255:0]         part_1_q;
  logic [3:0]           kept_write_q;
  uetnic_pkg::arrival_t arrived_q;
  logic                 arrived_valid_q;
  logic [3:0]           kept_read_q;
  logic                 was_kept;

  (* ram_style = "distributed" *) logic [511:0] ring_0 [16];

  (* ram_style = "distributed" *) logic [255:0] ring_1 [16];

  (* ram_style = "distributed" *) logic [0:0] kept_ring [16];

  always_ff @(posedge clk_i) begin
    if (rst_i) write_q <= 4'd0;
    else if (beat_valid_i && beat_i.last) write_q <= write_q + 4'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) read_q <= 4'd0;
    else if (arrival_valid_i) read_q <= read_q + 4'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) position_q <= 2'd1;
    else if (beat_valid_i) position_q <= beat_i.last ? 2'd1 : (position_q << 1);
  end

  always_ff @(posedge clk_i) begin
    if (arrival_valid_i) part_0_q <= ring_0[read_q];
  end

  always_ff @(posedge clk_i) begin
    if (arrival_valid_i) part_1_q <= ring_1[read_q];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) kept_write_q <= 4'd0;
    else if (kept_valid_i) kept_write_q <= kept_write_q + 4'd1;
  end

  always_ff @(posedge clk_i) begin
    if (arrival_valid_i) arrived_q <= arrival_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) arrived_valid_q <= 1'b0;
    else arrived_valid_q <= arrival_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) kept_read_q <= 4'd0;
    else if (arrived_valid_q) kept_read_q <= kept_read_q + 4'd1;
  end

  assign was_kept         = kept_ring[kept_read_q];
  assign header_valid_o   = arrived_valid_q;
  assign header_o.kept    = was_kept;
  assign header_o.arrival = arrived_q;
  assign header_o.bytes   = {part_1_q, part_0_q};

  always_ff @(posedge clk_i) begin
    if (beat_valid_i && position_q[0]) ring_0[write_q] <= beat_i.data;
  end

  always_ff @(posedge clk_i) begin
    if (beat_valid_i && position_q[1]) ring_1[write_q] <= beat_i.data[255:0];
  end

  always_ff @(posedge clk_i) begin
    if (kept_valid_i) kept_ring[kept_write_q] <= kept_i;
  end

`ifndef SYNTHESIS
  logic [4:0] headers_level_q;
  logic [4:0] verdicts_level_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) headers_level_q <= 5'd0;
    else if ((beat_valid_i && position_q[0]) ^ arrival_valid_i) headers_level_q <= ((beat_valid_i &&
        position_q[0]) ^ arrival_valid_i) ? ((beat_valid_i && position_q[0]) ? (headers_level_q + 5'd1) :
        (headers_level_q - 5'd1)) : headers_level_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) verdicts_level_q <= 5'd0;
    else if (kept_valid_i ^ arrived_valid_q) verdicts_level_q <= (kept_valid_i ^ arrived_valid_q) ?
        (kept_valid_i ? (verdicts_level_q + 5'd1) : (verdicts_level_q - 5'd1)) : verdicts_level_q;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(beat_valid_i && position_q[0] && !arrival_valid_i && (headers_level_q >= 5'd16)))
        else $error("%m: the ring of headers overflowed");
      assert (!(kept_valid_i && !arrived_valid_q && (verdicts_level_q >= 5'd16)))
        else $error("%m: the ring of verdicts overflowed");
    end
  end
`endif

endmodule
