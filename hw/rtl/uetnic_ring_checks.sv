// Code generated from dma/checks.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks each work slot, and adds who sends it from the endpoint's entry. A slot that fails gets an error
// completion.
module uetnic_ring_checks (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  logic                      store_valid_i,
  input  uetnic_pkg::store_t        store_i,
  input  logic                      slot_valid_i,
  input  uetnic_pkg::record_claim_t slot_i,
  output logic                      slot_ready_o,
  output logic                      work_valid_o,
  output uetnic_pkg::work_t         work_o,
  input  logic                      work_ready_i,
  output logic                      refusal_valid_o,
  output uetnic_pkg::completion_t   refusal_o,
  input  logic                      refusal_ready_i,
  output logic                      work_fetched_o,
  output logic                      busy_o,
  output logic                      clearing_o
);

  logic                         stored_store;
  logic                         slot_ready;
  logic [7:0]                   slot_op;
  logic [1:0]                   slot_form;
  logic [31:0]                  slot_length;
  logic                         slot_inline;
  logic                         bad_op;
  logic [15:0]                  slot_route;
  logic                         slot_has_data;
  logic [31:0]                  slot_request_length;
  logic [63:0]                  slot_address;
  logic [63:0]                  slot_remote_offset;
  logic [63:0]                  slot_remote_key;
  logic [63:0]                  slot_header_data;
  logic                         checked_valid_q;
  uetnic_pkg::checked_slot_t    checked_q;
  logic                         checked_ready;
  logic [23:0]                  stored_job_id;
  logic [31:0]                  stored_initiator;
  logic [7:0]                   stored_domain;
  logic [4:0]                   sweep_q;
  logic                         stored_valid;
  uetnic_pkg::endpoint_origin_t endpoint_q;
  logic                         good;
  logic                         good_yes_ready;
  logic                         good_no_ready;
  logic                         work_fetched_tap_q;
  logic                         clearing_tap_q;

  (* ram_style = "distributed" *) logic [60:0] endpoints [16];

  assign stored_store        = store_valid_i && (store_i.table_ == 4'd0);
  assign slot_ready          = !checked_valid_q;
  assign slot_ready_o        = slot_ready;
  assign slot_op             = slot_i.bytes[7:0];
  assign slot_form           = slot_i.bytes[11:10];
  assign slot_length         = slot_i.bytes[63:32];
  assign slot_inline         = slot_i.bytes[8];
  assign bad_op              = !(((|slot_op) && (slot_op <= uetnic_pkg::WorkOpTaggedFetchAtomic)) || (slot_op
      == uetnic_pkg::WorkOpNone)) || (slot_form > 2'd2) || (slot_inline && ((slot_length > 32'd64) || (slot_op
      == uetnic_pkg::WorkOpRead)));
  assign slot_route          = slot_i.bytes[31:16];
  assign slot_has_data       = slot_i.bytes[9];
  assign slot_request_length = slot_i.bytes[351:320];
  assign slot_address        = slot_i.bytes[127:64];
  assign slot_remote_offset  = slot_i.bytes[191:128];
  assign slot_remote_key     = slot_i.bytes[255:192];
  assign slot_header_data    = slot_i.bytes[319:256];

  always_ff @(posedge clk_i) begin
    if (rst_i) checked_valid_q <= 1'b0;
    else checked_valid_q <= checked_valid_q ? !checked_ready : slot_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (slot_valid_i && slot_ready) begin
      checked_q.outcome             <= slot_i.failed ? uetnic_pkg::OutcomeDma : bad_op ?
          uetnic_pkg::OutcomeBadOp : (|slot_route[15:10]) ? uetnic_pkg::OutcomeBadRoute : 4'd0;
      checked_q.work.ticket         <= slot_i.meta.ticket;
      checked_q.work.origin         <= 60'd0;
      checked_q.work.route          <= slot_route[9:0];
      checked_q.work.opcode         <= slot_op[3:0];
      checked_q.work.form           <= slot_form;
      checked_q.work.has_data       <= slot_has_data;
      checked_q.work.length         <= slot_length;
      checked_q.work.request_length <= slot_request_length;
      checked_q.work.address        <= slot_inline ? {slot_i.meta.base, 7'd64} : slot_address;
      checked_q.work.remote_offset  <= slot_remote_offset;
      checked_q.work.remote_key     <= slot_remote_key;
      checked_q.work.header_data    <= slot_header_data;
    end
  end

  assign checked_ready    = good ? good_yes_ready : good_no_ready;
  assign stored_job_id    = store_i.entry[215:192];
  assign stored_initiator = store_i.entry[255:224];
  assign stored_domain    = store_i.entry[223:216];

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 5'd0;
    else if (!sweep_q[4]) sweep_q <= sweep_q + 5'd1;
  end

  assign stored_valid = store_i.entry[280];

  always_ff @(posedge clk_i) begin
    if (slot_valid_i && slot_ready) endpoint_q <= endpoints[slot_i.meta.ticket.endpoint];
  end

  assign good                     = endpoint_q.valid && !(|checked_q.outcome);
  assign good_yes_ready           = work_ready_i;
  assign good_no_ready            = refusal_ready_i;
  assign work_valid_o             = checked_valid_q && good;
  assign work_o.ticket            = checked_q.work.ticket;
  assign work_o.origin            = endpoint_q.entry;
  assign work_o.route             = checked_q.work.route;
  assign work_o.opcode            = checked_q.work.opcode;
  assign work_o.form              = checked_q.work.form;
  assign work_o.has_data          = checked_q.work.has_data;
  assign work_o.length            = checked_q.work.length;
  assign work_o.request_length    = checked_q.work.request_length;
  assign work_o.address           = checked_q.work.address;
  assign work_o.remote_offset     = checked_q.work.remote_offset;
  assign work_o.remote_key        = checked_q.work.remote_key;
  assign work_o.header_data       = checked_q.work.header_data;
  assign refusal_valid_o          = checked_valid_q && !good;
  assign refusal_o.ticket         = checked_q.work.ticket;
  assign refusal_o.result.outcome = endpoint_q.valid ? checked_q.outcome : uetnic_pkg::OutcomeBadRoute;
  assign refusal_o.result.code    = 8'd0;
  assign refusal_o.value          = 64'd0;

  always_ff @(posedge clk_i) begin
    if (rst_i) work_fetched_tap_q <= 1'b0;
    else work_fetched_tap_q <= slot_valid_i && slot_ready && !slot_i.failed;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[4];
  end

  assign work_fetched_o = work_fetched_tap_q;
  assign busy_o         = checked_valid_q;
  assign clearing_o     = clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[4] || stored_store) endpoints[!sweep_q[4] ? sweep_q[3:0] : store_i.index[3:0]] <=
        {stored_valid && !(|stored_domain[7:4]) && sweep_q[4], stored_job_id, stored_initiator,
        stored_domain[3:0]};
  end

`ifndef SYNTHESIS
  logic work_waited_q;
  logic refusal_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) work_waited_q <= 1'b0;
    else work_waited_q <= checked_valid_q && good && !good_yes_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) refusal_waited_q <= 1'b0;
    else refusal_waited_q <= checked_valid_q && !good && !good_no_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!work_waited_q || (checked_valid_q && good))
        else $error("%m: work was withdrawn before it was taken");
      assert (!refusal_waited_q || (checked_valid_q && !good))
        else $error("%m: refusal was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{store_i, slot_i, checked_q};

endmodule
