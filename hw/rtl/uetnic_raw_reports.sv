// Code generated from raw/reports.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Gives each report the next entry of its ring. Neither ring can overflow: a frame posted holds an entry
// until its report, and a frame received takes at least one unit.
module uetnic_raw_reports (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  uetnic_pkg::entry_w238_t    entry_i,
  input  logic                       sent_valid_i,
  input  uetnic_pkg::report_w16_t    sent_i,
  output logic                       sent_ready_o,
  input  logic                       received_valid_i,
  input  uetnic_pkg::report_w16_t    received_i,
  output logic                       received_ready_o,
  input  logic                       written_i,
  output logic                       note_valid_o,
  output uetnic_pkg::note_bit_w100_t note_o,
  input  logic                       note_ready_i,
  output logic                       send_reported_o,
  output logic                       pending_o,
  output logic                       busy_o
);

  logic                     sent_ready;
  logic                     received_ready;
  logic [8:0]               sends_q;
  logic [15:0]              receipts_q;
  logic                     either_second_q;
  logic                     either_first_ready;
  logic                     either_valid;
  uetnic_pkg::ring_report_t either;
  logic                     either_ready;
  logic                     merged_valid_q;
  uetnic_pkg::ring_report_t merged_q;
  logic                     merged_ready;
  logic [6:0]               unwritten_q;
  logic                     enters;
  logic [31:0]              words;

  assign sent_ready       = either_first_ready && !(either_second_q && received_valid_i);
  assign sent_ready_o     = sent_ready;
  assign received_ready   = either_ready && !(sent_valid_i && !(either_second_q && received_valid_i));
  assign received_ready_o = received_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) sends_q <= 9'd0;
    else if (entry_i.restarts) sends_q <= 9'd0;
    else if (sent_valid_i && sent_ready) sends_q <= sends_q + 9'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) receipts_q <= 16'd0;
    else if (entry_i.restarts) receipts_q <= 16'd0;
    else if (received_valid_i && received_ready) receipts_q <= receipts_q + 16'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) either_second_q <= 1'b0;
    else if (either_valid && either_ready) either_second_q <= sent_valid_i && sent_ready;
  end

  assign either_first_ready = either_ready;
  assign either_valid       = received_valid_i || (sent_valid_i && !(either_second_q && received_valid_i));
  assign either.received    = (sent_valid_i && !(either_second_q && received_valid_i)) ? 1'b0 : 1'b1;
  assign either.phase       = (sent_valid_i && !(either_second_q && received_valid_i)) ? !sends_q[8] :
      !(1'(receipts_q >> entry_i.units_log2));
  assign either.position    = (sent_valid_i && !(either_second_q && received_valid_i)) ? {8'd0, sends_q[7:0]}
      : (receipts_q & ~(16'hffff << entry_i.units_log2));
  assign either.report      = (sent_valid_i && !(either_second_q && received_valid_i)) ? sent_i : received_i;
  assign either_ready       = !merged_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) merged_valid_q <= 1'b0;
    else merged_valid_q <= merged_valid_q ? !merged_ready : either_valid;
  end

  always_ff @(posedge clk_i) begin
    if (either_valid && either_ready) merged_q <= either;
  end

  assign merged_ready = note_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) unwritten_q <= 7'd0;
    else if (enters || written_i) unwritten_q <= (enters ^ written_i) ? (enters ? (unwritten_q + 7'd1) :
        (unwritten_q - 7'd1)) : unwritten_q;
  end

  assign enters          = (sent_valid_i && sent_ready) || (received_valid_i && received_ready);
  assign words           = {merged_q.phase, 13'd0, merged_q.report.refused, merged_q.report.failed, 2'd0,
      merged_q.report.length};
  assign note_valid_o    = merged_valid_q;
  assign note_o.meta     = 1'b0;
  assign note_o.length   = 3'd4;
  assign note_o.address  = {(merged_q.received ? entry_i.received_reports : entry_i.send_reports) + {46'd0,
      merged_q.position[15:4]}, merged_q.position[3:0], 2'd0};
  assign note_o.bytes    = words;
  assign send_reported_o = sent_valid_i && sent_ready;
  assign pending_o       = |unwritten_q;
  assign busy_o          = merged_valid_q;

`ifndef SYNTHESIS
  logic note_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) note_waited_q <= 1'b0;
    else note_waited_q <= merged_valid_q && !merged_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!note_waited_q || merged_valid_q)
        else $error("%m: note was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{entry_i};

endmodule
