// Code generated from sender/expect.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Closes the buffer of a read that has ended, and holds its completion until every packet that had arrived by
// then has been placed. So no late or repeated data lands after the completion, whatever the peer sends.
module uetnic_expect (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     opened_valid_i,
  input  uetnic_pkg::expectation_t opened_i,
  input  logic                     read_valid_i,
  input  uetnic_pkg::completion_t  read_i,
  output logic                     read_ready_o,
  input  logic                     kept_i,
  input  logic                     settled_i,
  output logic                     expectation_valid_o,
  output uetnic_pkg::expectation_t expectation_o,
  output logic                     completion_valid_o,
  output uetnic_pkg::completion_t  completion_o,
  input  logic                     completion_ready_i,
  output logic                     busy_o
);

  logic                     read_ready;
  logic                     room;
  logic                     roomy_ready;
  uetnic_pkg::expectation_t change;
  uetnic_pkg::expectation_t told_q;
  logic                     told_valid_q;
  uetnic_pkg::completion_t  closing_0_q;
  logic                     closing_0_valid_q;
  uetnic_pkg::completion_t  closing_1_q;
  logic                     closing_1_valid_q;
  uetnic_pkg::completion_t  closing_2_q;
  logic                     closing_2_valid_q;
  uetnic_pkg::completion_t  closing_3_q;
  logic                     closing_3_valid_q;
  logic [15:0]              kept_count_q;
  logic                     waiting_out_valid;
  uetnic_pkg::closed_read_t waiting_out;
  logic                     waiting_out_ready;
  logic                     waiting_room;
  logic [15:0]              settled_count_q;
  logic                     placed_ready;
  logic                     completion_valid_q;
  uetnic_pkg::completion_t  completion_q;
  logic                     completion_ready;
  logic                     waiting_busy;
  logic                     busy_tap_q;

  assign read_ready      = roomy_ready && room;
  assign read_ready_o    = read_ready;
  assign room            = waiting_room;
  assign roomy_ready     = !opened_valid_i;
  assign change.slot     = opened_valid_i ? opened_i.slot : read_i.ticket.slot;
  assign change.open     = opened_valid_i && opened_i.open;
  assign change.pdc      = opened_i.pdc;
  assign change.first    = opened_i.first;
  assign change.first_id = opened_i.first_id;
  assign change.length   = opened_i.length;
  assign change.address  = opened_i.address;

  always_ff @(posedge clk_i) begin
    if (opened_valid_i || (read_valid_i && room)) told_q <= change;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) told_valid_q <= 1'b0;
    else told_valid_q <= opened_valid_i || (read_valid_i && room);
  end

  always_ff @(posedge clk_i) begin
    if (read_valid_i && read_ready) closing_0_q <= read_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) closing_0_valid_q <= 1'b0;
    else closing_0_valid_q <= read_valid_i && read_ready;
  end

  always_ff @(posedge clk_i) begin
    if (closing_0_valid_q) closing_1_q <= closing_0_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) closing_1_valid_q <= 1'b0;
    else closing_1_valid_q <= closing_0_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (closing_1_valid_q) closing_2_q <= closing_1_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) closing_2_valid_q <= 1'b0;
    else closing_2_valid_q <= closing_1_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (closing_2_valid_q) closing_3_q <= closing_2_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) closing_3_valid_q <= 1'b0;
    else closing_3_valid_q <= closing_2_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) kept_count_q <= 16'd0;
    else if (kept_i) kept_count_q <= kept_count_q + 16'd1;
  end

  assign waiting_out_ready = placed_ready && !(1'((settled_count_q - waiting_out.kept) >> 15));

  always_ff @(posedge clk_i) begin
    if (rst_i) settled_count_q <= 16'd0;
    else if (settled_i) settled_count_q <= settled_count_q + 16'd1;
  end

  assign placed_ready        = !completion_valid_q;
  assign expectation_valid_o = told_valid_q;
  assign expectation_o       = told_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) completion_valid_q <= 1'b0;
    else completion_valid_q <= completion_valid_q ? !completion_ready : (waiting_out_valid &&
        !(1'((settled_count_q - waiting_out.kept) >> 15)));
  end

  always_ff @(posedge clk_i) begin
    if (waiting_out_valid && !(1'((settled_count_q - waiting_out.kept) >> 15)) && placed_ready) completion_q
        <= waiting_out.completion;
  end

  assign completion_ready   = completion_ready_i;
  assign completion_valid_o = completion_valid_q;
  assign completion_o       = completion_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= closing_0_valid_q || closing_1_valid_q || closing_2_valid_q || closing_3_valid_q ||
        completion_valid_q || waiting_busy;
  end

  assign busy_o = busy_tap_q;

  uetnic_fifo_waiting_4 u_waiting (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (closing_3_valid_q),
    .in_i        ({kept_count_q, closing_3_q}),
    .out_valid_o (waiting_out_valid),
    .out_o       (waiting_out),
    .out_ready_i (waiting_out_ready),
    .room_o      (waiting_room),
    .busy_o      (waiting_busy)
  );

`ifndef SYNTHESIS
  logic completion_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) completion_waited_q <= 1'b0;
    else completion_waited_q <= completion_valid_q && !completion_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!completion_waited_q || completion_valid_q)
        else $error("%m: completion was withdrawn before it was taken");
    end
  end
`endif

endmodule
