// Code generated from hdlgen/transport.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Deals free PDCs to the two halves, each of which keeps one ready. Neither may have them all, or two cards
// could each wait for the other to take a PDC.
module uetnic_pdc_dealer (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       freed_valid_i,
  input  logic [9:0] freed_i,
  input  logic       freed_lent_i,
  output logic       receiver_pdc_valid_o,
  output logic [9:0] receiver_pdc_o,
  input  logic       receiver_pdc_ready_i,
  input  logic       over_i,
  output logic       sender_pdc_valid_o,
  output logic [9:0] sender_pdc_o,
  input  logic       sender_pdc_ready_i
);

  logic        free_pdcs_free_valid;
  logic [9:0]  free_pdcs_free;
  logic        free_pdcs_free_ready;
  logic        sender_wants;
  logic        receiver_may;
  logic        free_pdc_yes_ready;
  logic        free_pdc_no_ready;
  logic        allowed_ready;
  logic        stocked_q;
  logic [9:0]  spare_pdc_q;
  logic        spare_pdc_ready;
  logic [9:0]  sender_holds_q;
  // PDCs in the receive half, whose queues of ends have a place for each, whatever the send half frees.
  logic [10:0] receiving_q;
  logic        over_q;
  logic [9:0]  receiver_holds_q;

  assign free_pdcs_free_ready = sender_wants ? free_pdc_yes_ready : free_pdc_no_ready;
  assign sender_wants         = !stocked_q && !(&sender_holds_q) && !(sender_holds_q[9] &&
      receiver_pdc_ready_i);
  assign receiver_may         = !((&receiver_holds_q) || receiving_q[10]);
  assign free_pdc_yes_ready   = 1'b1;
  assign free_pdc_no_ready    = allowed_ready && receiver_may;
  assign allowed_ready        = receiver_pdc_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) stocked_q <= 1'b0;
    else if (free_pdcs_free_valid && sender_wants) stocked_q <= 1'b1;
    else if (spare_pdc_ready) stocked_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (free_pdcs_free_valid && sender_wants && free_pdc_yes_ready) spare_pdc_q <= free_pdcs_free;
  end

  assign spare_pdc_ready      = sender_pdc_ready_i;
  assign receiver_pdc_valid_o = free_pdcs_free_valid && !sender_wants && receiver_may;
  assign receiver_pdc_o       = free_pdcs_free;

  always_ff @(posedge clk_i) begin
    if (rst_i) sender_holds_q <= 10'd0;
    else if ((free_pdcs_free_valid && sender_wants && free_pdc_yes_ready) || (freed_valid_i && !freed_lent_i))
        sender_holds_q <= ((free_pdcs_free_valid && sender_wants && free_pdc_yes_ready) ^ (freed_valid_i &&
        !freed_lent_i)) ? ((free_pdcs_free_valid && sender_wants && free_pdc_yes_ready) ? (sender_holds_q +
        10'd1) : (sender_holds_q - 10'd1)) : sender_holds_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) receiving_q <= 11'd0;
    else if ((free_pdcs_free_valid && !sender_wants && receiver_may && allowed_ready) ^ over_q) receiving_q <=
        receiving_q + (over_q ? 11'h7ff : 11'd1);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) over_q <= 1'b0;
    else over_q <= over_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) receiver_holds_q <= 10'd0;
    else if ((free_pdcs_free_valid && !sender_wants && receiver_may && allowed_ready) || (freed_valid_i &&
        freed_lent_i)) receiver_holds_q <= ((free_pdcs_free_valid && !sender_wants && receiver_may &&
        allowed_ready) ^ (freed_valid_i && freed_lent_i)) ? ((free_pdcs_free_valid && !sender_wants &&
        receiver_may && allowed_ready) ? (receiver_holds_q + 10'd1) : (receiver_holds_q - 10'd1)) :
        receiver_holds_q;
  end

  assign sender_pdc_valid_o = stocked_q;
  assign sender_pdc_o       = spare_pdc_q;

  uetnic_pool u_free_pdcs (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .returned_valid_i (freed_valid_i),
    .returned_i       (freed_i),
    .free_valid_o     (free_pdcs_free_valid),
    .free_o           (free_pdcs_free),
    .free_ready_i     (free_pdcs_free_ready)
  );

`ifndef SYNTHESIS
  logic sender_pdc_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) sender_pdc_waited_q <= 1'b0;
    else sender_pdc_waited_q <= stocked_q && !spare_pdc_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!sender_pdc_waited_q || stocked_q)
        else $error("%m: sender_pdc was withdrawn before it was taken");
    end
  end
`endif

endmodule
