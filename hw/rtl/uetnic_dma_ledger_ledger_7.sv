// Code generated from dma/ledger.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Transfers in flight. Statuses come in any order, and transfers leave in the order of issue. A tag is an
// index and a lap bit; a status marks its index with its lap, so marks need no erasing.
module uetnic_dma_ledger_ledger_7 (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        opened_valid_i,
  input  uetnic_pkg::parcel_w365_t    opened_i,
  input  logic                        opened_empty_i,
  input  logic                        status_valid_i,
  input  uetnic_pkg::status_t         status_i,
  output logic                        room_o,
  output logic [5:0]                  tag_o,
  output logic                        ended_o,
  output logic                        done_valid_o,
  output uetnic_pkg::outcome_parcel_t done_o,
  input  logic                        done_ready_i,
  output logic                        clearing_o,
  output logic                        busy_o
);

  logic [5:0]               next_tag_q;
  logic [5:0]               oldest_tag_q;
  // An empty transfer ends itself, in a cycle without a status.
  logic                     owed_q;
  logic [5:0]               owed_tag_q;
  uetnic_pkg::status_w7_t   ending;
  logic [5:0]               sweep_q;
  uetnic_pkg::mark_parcel_t oldest_mark;
  logic                     ended_ready;
  logic                     failed_spare_valid_q;
  logic                     failed_spare_q;
  logic                     failed_oldest_ready;
  logic                     failed_valid_q;
  logic                     failed_q;
  logic                     failed_ready;
  logic                     metas_out_valid;
  uetnic_pkg::parcel_w365_t metas_out;
  logic                     metas_out_ready;
  logic                     metas_room;
  logic                     done_ready;
  logic [5:0]               held_q;
  logic                     metas_busy;
  logic                     clearing_tap_q;
  logic                     busy_tap_q;

  (* ram_style = "distributed" *) logic [1:0] marks [32];

  always_ff @(posedge clk_i) begin
    if (rst_i) next_tag_q <= 6'd0;
    else if (opened_valid_i) next_tag_q <= next_tag_q + 6'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) oldest_tag_q <= 6'd0;
    else if (!((oldest_mark.lap ^ oldest_tag_q[5]) || !sweep_q[5]) && ended_ready) oldest_tag_q <=
        oldest_tag_q + 6'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) owed_q <= 1'b0;
    else if (opened_valid_i && opened_empty_i) owed_q <= 1'b1;
    else if (!status_valid_i) owed_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (opened_valid_i) owed_tag_q <= next_tag_q;
  end

  assign ending.failed = status_valid_i && status_i.failed;
  assign ending.tag    = status_valid_i ? status_i.tag[5:0] : owed_tag_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 6'd0;
    else if (!sweep_q[5]) sweep_q <= sweep_q + 6'd1;
  end

  assign oldest_mark = marks[oldest_tag_q[4:0]];
  assign ended_ready = !failed_spare_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) failed_spare_valid_q <= 1'b0;
    else failed_spare_valid_q <= (failed_spare_valid_q || !((oldest_mark.lap ^ oldest_tag_q[5]) ||
        !sweep_q[5])) && !failed_oldest_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!((oldest_mark.lap ^ oldest_tag_q[5]) || !sweep_q[5]) && ended_ready && !failed_oldest_ready)
        failed_spare_q <= oldest_mark.failed;
  end

  assign failed_oldest_ready = !failed_valid_q || failed_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) failed_valid_q <= 1'b0;
    else if (failed_oldest_ready) failed_valid_q <= failed_spare_valid_q || !((oldest_mark.lap ^
        oldest_tag_q[5]) || !sweep_q[5]);
  end

  always_ff @(posedge clk_i) begin
    if ((failed_spare_valid_q || !((oldest_mark.lap ^ oldest_tag_q[5]) || !sweep_q[5])) &&
        failed_oldest_ready) failed_q <= failed_spare_valid_q ? failed_spare_q : oldest_mark.failed;
  end

  assign failed_ready    = done_ready && metas_out_valid;
  assign metas_out_ready = done_ready && failed_valid_q;
  assign done_ready      = done_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_q <= 6'd0;
    else held_q <= (opened_valid_i ^ (failed_valid_q && metas_out_valid && done_ready)) ? (opened_valid_i ?
        (held_q + 6'd1) : (held_q - 6'd1)) : held_q;
  end

  assign room_o        = !(held_q[5] || owed_q || !sweep_q[5]);
  assign tag_o         = next_tag_q;
  assign ended_o       = !((oldest_mark.lap ^ oldest_tag_q[5]) || !sweep_q[5]) && ended_ready;
  assign done_valid_o  = failed_valid_q && metas_out_valid;
  assign done_o.meta   = metas_out;
  assign done_o.failed = failed_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[5];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= failed_valid_q || metas_busy;
  end

  assign clearing_o = clearing_tap_q;
  assign busy_o     = busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[5] || status_valid_i || owed_q) marks[!sweep_q[5] ? sweep_q[4:0] : ending.tag[4:0]] <=
        {!sweep_q[5] || ending.tag[5], ending.failed};
  end

  uetnic_fifo_metas_8 u_metas (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (opened_valid_i),
    .in_i        (opened_i),
    .out_valid_o (metas_out_valid),
    .out_o       (metas_out),
    .out_ready_i (metas_out_ready),
    .room_o      (metas_room),
    .busy_o      (metas_busy)
  );

`ifndef SYNTHESIS
  logic done_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) done_waited_q <= 1'b0;
    else done_waited_q <= failed_valid_q && metas_out_valid && !done_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!done_waited_q || (failed_valid_q && metas_out_valid))
        else $error("%m: done was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{status_i, metas_room};

endmodule
