// Code generated from responder/duties.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Passes reads on PDCs to the send half, even on a broken PDC, since each holds a credit. The end of a PDC
// follows them, once every packet that was kept before it has had its turn.
module uetnic_pds_duties (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     turn_starts_i,
  input  logic                     turn_ends_i,
  input  uetnic_pkg::pending_t     packet_i,
  input  uetnic_pkg::outcome_w65_t result_i,
  input  uetnic_pkg::fate_w3_t     fate_i,
  input  logic                     ended_valid_i,
  input  logic [9:0]               ended_i,
  input  logic                     kept_i,
  output logic                     duty_valid_o,
  output uetnic_pkg::duty_t        duty_o,
  input  logic                     duty_ready_i,
  output logic                     fits_o,
  output logic                     over_valid_o,
  output logic [9:0]               over_o,
  output logic                     busy_o
);

  logic [9:0]              ending_q;
  logic                    ending_valid_q;
  logic [23:0]             kept_q;
  logic                    endings_out_valid;
  uetnic_pkg::ending_w34_t endings_out;
  logic                    endings_out_ready;
  logic                    endings_room;
  // The oldest ending has no packets before it.
  logic                    ripe_q;
  logic [23:0]             handled_q;
  logic                    room;
  logic                    reads;
  logic                    queue_out_valid;
  uetnic_pkg::duty_t       queue_out;
  logic                    queue_out_ready;
  logic                    queue_room;
  logic                    endings_busy;
  logic                    queue_busy;
  logic                    busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (ended_valid_i) ending_q <= ended_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ending_valid_q <= 1'b0;
    else ending_valid_q <= ended_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) kept_q <= 24'd0;
    else if (kept_i) kept_q <= kept_q + 24'd1;
  end

  assign endings_out_ready = ripe_q && room && !turn_ends_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) ripe_q <= 1'b0;
    else ripe_q <= endings_out_valid && !endings_out_ready && !(1'((handled_q - endings_out.after) >> 23));
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) handled_q <= 24'd0;
    else if (turn_ends_i) handled_q <= handled_q + 24'd1;
  end

  assign room            = queue_room;
  assign reads           = turn_ends_i && packet_i.live && packet_i.action.reads &&
      !(packet_i.from.envelope.mode == 2'd2);
  assign queue_out_ready = duty_ready_i;
  assign duty_valid_o    = queue_out_valid;
  assign duty_o          = queue_out;
  assign fits_o          = queue_room;
  assign over_valid_o    = endings_out_ready;
  assign over_o          = endings_out.index;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= ending_valid_q || endings_busy || queue_busy;
  end

  assign busy_o = busy_tap_q;

  uetnic_fifo_endings_2 u_endings (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (ending_valid_q),
    .in_i        ({ending_q, kept_q}),
    .out_valid_o (endings_out_valid),
    .out_o       (endings_out),
    .out_ready_i (endings_out_ready),
    .room_o      (endings_room),
    .busy_o      (endings_busy)
  );

  uetnic_fifo_queue u_queue (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (reads || endings_out_ready),
    .in_i        ({!turn_ends_i, turn_ends_i ? packet_i.from.index : endings_out.index,
        packet_i.from.envelope.mode == 2'd1, packet_i.from.envelope.from, packet_i.from.envelope.peer_pdc,
        packet_i.start, packet_i.length, packet_i.address, packet_i.permit, packet_i.summary.small_,
        packet_i.summary.job_id, packet_i.summary.small_ ? packet_i.from.envelope.psn : {16'd0,
        packet_i.summary.message_id}, packet_i.summary.header_data[31:0], packet_i.summary.request_length}),
    .out_valid_o (queue_out_valid),
    .out_o       (queue_out),
    .out_ready_i (queue_out_ready),
    .room_o      (queue_room),
    .busy_o      (queue_busy)
  );

`ifndef SYNTHESIS
  logic duty_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) duty_waited_q <= 1'b0;
    else duty_waited_q <= queue_out_valid && !queue_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!duty_waited_q || queue_out_valid)
        else $error("%m: duty was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{turn_starts_i, packet_i, result_i, fate_i, endings_room};

endmodule
