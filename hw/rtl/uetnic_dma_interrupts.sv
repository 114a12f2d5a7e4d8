// Code generated from dma/interrupt.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Writes the interrupt's message once the host has asked and another write has ended. That write has left the
// card by then, so the message cannot overtake it.
module uetnic_dma_interrupts (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    wrote_i,
  input  logic                    message0_valid_i,
  input  logic [31:0]             message0_i,
  input  logic                    message1_valid_i,
  input  logic [31:0]             message1_i,
  input  logic                    message2_valid_i,
  input  logic [31:0]             message2_i,
  input  logic                    arm_valid_i,
  input  logic [31:0]             arm_i,
  input  logic                    dma_status_valid_i,
  input  uetnic_pkg::status_t     dma_status_i,
  output logic                    dma_desc_valid_o,
  output uetnic_pkg::descriptor_t dma_desc_o,
  input  logic                    dma_desc_ready_i,
  input  logic                    dma_ram_read0_valid_i,
  input  logic [10:0]             dma_ram_read0_i,
  output logic [31:0]             dma_ram_data0_o,
  output logic                    busy_o,
  output logic                    interrupts_o,
  output logic                    clearing_o
);

  logic [31:0]             message0_q;
  logic [31:0]             message1_q;
  logic [31:0]             message2_q;
  logic                    armed_q;
  logic                    news_q;
  logic                    due_q;
  logic                    firing;
  logic                    asked_armed;
  logic                    asked_now;
  logic [63:0]             message_address;
  logic [61:0]             address_q;
  logic [31:0]             message_data;
  logic [31:0]             data_q;
  logic                    note_ready;
  uetnic_pkg::descriptor_t dma_desc;
  logic                    dma_desc_valid;
  logic                    dma_desc_ready;
  logic [31:0]             dma_ram_data0;
  logic                    scribe_dma_desc_valid;
  uetnic_pkg::descriptor_t scribe_dma_desc;
  logic                    scribe_dma_desc_ready;
  logic [31:0]             scribe_dma_ram_data0;
  logic                    scribe_note_ready;
  logic                    scribe_done_valid;
  uetnic_pkg::placed_bit_t scribe_done;
  logic                    scribe_done_ready;
  logic                    scribe_busy;
  logic                    scribe_clearing;
  logic                    busy_tap_q;
  logic                    interrupts_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) message0_q <= 32'd0;
    else if (message0_valid_i) message0_q <= message0_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) message1_q <= 32'd0;
    else if (message1_valid_i) message1_q <= message1_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) message2_q <= 32'd0;
    else if (message2_valid_i) message2_q <= message2_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) armed_q <= 1'b0;
    else if (arm_valid_i) armed_q <= asked_armed;
    else if (firing) armed_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) news_q <= 1'b0;
    else if (wrote_i || (arm_valid_i && asked_armed && asked_now)) news_q <= 1'b1;
    else if (firing) news_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) due_q <= 1'b0;
    else if (firing) due_q <= 1'b1;
    else if (note_ready) due_q <= 1'b0;
  end

  assign firing          = armed_q && news_q && !due_q;
  assign asked_armed     = arm_i[0];
  assign asked_now       = arm_i[1];
  assign message_address = {message1_q, message0_q};

  always_ff @(posedge clk_i) begin
    if (firing) address_q <= message_address[63:2];
  end

  assign message_data = message2_q;

  always_ff @(posedge clk_i) begin
    if (firing) data_q <= message_data;
  end

  assign note_ready            = scribe_note_ready;
  assign dma_desc              = scribe_dma_desc;
  assign dma_desc_valid        = scribe_dma_desc_valid;
  assign dma_desc_ready        = dma_desc_ready_i;
  assign dma_desc_valid_o      = dma_desc_valid;
  assign dma_desc_o            = dma_desc;
  assign dma_ram_data0         = scribe_dma_ram_data0;
  assign dma_ram_data0_o       = dma_ram_data0;
  assign scribe_dma_desc_ready = dma_desc_ready;
  assign scribe_done_ready     = 1'b1;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= firing || scribe_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) interrupts_tap_q <= 1'b0;
    else interrupts_tap_q <= scribe_done_valid && scribe_done_ready && !scribe_done.failed;
  end

  assign busy_o       = busy_tap_q;
  assign interrupts_o = interrupts_tap_q;
  assign clearing_o   = scribe_clearing;

  uetnic_dma_scribe_scribe u_scribe (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .dma_status_valid_i    (dma_status_valid_i),
    .dma_status_i          (dma_status_i),
    .dma_desc_valid_o      (scribe_dma_desc_valid),
    .dma_desc_o            (scribe_dma_desc),
    .dma_desc_ready_i      (scribe_dma_desc_ready),
    .dma_ram_read0_valid_i (dma_ram_read0_valid_i),
    .dma_ram_read0_i       (dma_ram_read0_i),
    .dma_ram_data0_o       (scribe_dma_ram_data0),
    .note_valid_i          (due_q),
    .note_i                ({4'd4, address_q, 2'd0, data_q}),
    .note_ready_o          (scribe_note_ready),
    .done_valid_o          (scribe_done_valid),
    .done_o                (scribe_done),
    .done_ready_i          (scribe_done_ready),
    .busy_o                (scribe_busy),
    .clearing_o            (scribe_clearing)
  );

`ifndef SYNTHESIS
  logic dma_desc_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) dma_desc_waited_q <= 1'b0;
    else dma_desc_waited_q <= dma_desc_valid && !dma_desc_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!dma_desc_waited_q || dma_desc_valid)
        else $error("%m: dma_desc was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{arm_i, message_address, scribe_done};

endmodule
