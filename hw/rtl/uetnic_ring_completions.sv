// Code generated from dma/completions.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Writes each completion to the next entry of its endpoint's queue, which has as many entries as the endpoint
// has slots. The slot is released first. A closed endpoint's completions are dropped.
module uetnic_ring_completions (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    dma_status_valid_i,
  input  uetnic_pkg::status_t     dma_status_i,
  output logic                    dma_desc_valid_o,
  output uetnic_pkg::descriptor_t dma_desc_o,
  input  logic                    dma_desc_ready_i,
  input  logic                    dma_ram_read0_valid_i,
  input  logic [10:0]             dma_ram_read0_i,
  output logic [127:0]            dma_ram_data0_o,
  input  logic                    store_valid_i,
  input  uetnic_pkg::store_t      store_i,
  input  logic                    completion_valid_i,
  input  uetnic_pkg::completion_t completion_i,
  output logic                    completion_ready_o,
  input  logic                    refusal_valid_i,
  input  uetnic_pkg::completion_t refusal_i,
  output logic                    refusal_ready_o,
  output logic                    released_valid_o,
  output logic [11:0]             released_o,
  output logic                    busy_o,
  output logic                    loading_o,
  output logic                    clearing_o,
  output logic                    completions_o,
  output logic                    error_completions_o
);

  uetnic_pkg::descriptor_t           dma_desc;
  logic                              dma_desc_valid;
  logic                              dma_desc_ready;
  logic [127:0]                      dma_ram_data0;
  logic                              stored_store;
  logic                              room;
  logic                              completion_ready;
  logic                              held_completion_valid_q;
  uetnic_pkg::completion_t           held_completion_q;
  logic                              held_completion_ready;
  logic                              refusal_ready;
  logic                              held_refusal_valid_q;
  uetnic_pkg::completion_t           held_refusal_q;
  logic                              held_refusal_ready;
  logic                              merged_second_q;
  logic                              merged_first_ready;
  logic                              merged_valid;
  uetnic_pkg::completion_t           merged;
  logic                              merged_ready;
  logic                              admitted_ready;
  logic                              restart_valid_q;
  logic [3:0]                        restart_q;
  logic                              restart_ready;
  logic                              request_valid;
  uetnic_pkg::queue_visit_t          request;
  logic                              request_ready;
  logic                              written_write;
  logic [3:0]                        written_write_index;
  logic [15:0]                       written_next;
  logic                              written_index_valid;
  logic [3:0]                        written_index;
  logic [15:0]                       written_state;
  uetnic_pkg::queue_visit_t          early_q;
  logic                              early_valid_q;
  logic [3:0]                        stored_depth_log2;
  logic [15:0]                       stored_first_slot;
  logic [63:0]                       stored_completions;
  logic [4:0]                        sweep_q;
  logic                              stored_valid;
  logic [7:0]                        stored_domain;
  uetnic_pkg::endpoint_queue_entry_t endpoint_q;
  uetnic_pkg::queue_visit_t          visit_q;
  logic [15:0]                       position;
  logic                              reports_out_valid;
  uetnic_pkg::addressed_report_t     reports_out;
  logic                              reports_out_ready;
  logic                              reports_room;
  logic [127:0]                      entry;
  logic                              scribe_dma_desc_valid;
  uetnic_pkg::descriptor_t           scribe_dma_desc;
  logic                              scribe_dma_desc_ready;
  logic [127:0]                      scribe_dma_ram_data0;
  logic                              scribe_note_ready;
  logic                              scribe_done_valid;
  uetnic_pkg::placed_bit_t           scribe_done;
  logic                              scribe_done_ready;
  logic                              written_clearing;
  logic                              written_busy;
  logic                              reports_busy;
  logic                              scribe_busy;
  logic                              scribe_clearing;
  logic                              busy_tap_q;
  logic                              clearing_tap_q;
  logic                              completions_tap_q;
  logic                              error_completions_tap_q;

  (* ram_style = "distributed" *) logic [78:0] endpoints [16];

  assign dma_desc           = scribe_dma_desc;
  assign dma_desc_valid     = scribe_dma_desc_valid;
  assign dma_desc_ready     = dma_desc_ready_i;
  assign dma_desc_valid_o   = dma_desc_valid;
  assign dma_desc_o         = dma_desc;
  assign dma_ram_data0      = scribe_dma_ram_data0;
  assign dma_ram_data0_o    = dma_ram_data0;
  assign stored_store       = store_valid_i && (store_i.table_ == 4'd0);
  assign room               = reports_room;
  assign completion_ready   = !held_completion_valid_q;
  assign completion_ready_o = completion_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_completion_valid_q <= 1'b0;
    else held_completion_valid_q <= held_completion_valid_q ? !held_completion_ready : completion_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (completion_valid_i && completion_ready) held_completion_q <= completion_i;
  end

  assign held_completion_ready = merged_first_ready && !(merged_second_q && held_refusal_valid_q);
  assign refusal_ready         = !held_refusal_valid_q;
  assign refusal_ready_o       = refusal_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_refusal_valid_q <= 1'b0;
    else held_refusal_valid_q <= held_refusal_valid_q ? !held_refusal_ready : refusal_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (refusal_valid_i && refusal_ready) held_refusal_q <= refusal_i;
  end

  assign held_refusal_ready = merged_ready && !(held_completion_valid_q && !(merged_second_q &&
      held_refusal_valid_q));

  always_ff @(posedge clk_i) begin
    if (rst_i) merged_second_q <= 1'b0;
    else if (merged_valid && merged_ready) merged_second_q <= held_completion_valid_q &&
        held_completion_ready;
  end

  assign merged_first_ready = merged_ready;
  assign merged_valid       = held_refusal_valid_q || (held_completion_valid_q && !(merged_second_q &&
      held_refusal_valid_q));
  assign merged             = (held_completion_valid_q && !(merged_second_q && held_refusal_valid_q)) ?
      held_completion_q : held_refusal_q;
  assign merged_ready       = admitted_ready && room;
  assign admitted_ready     = request_ready && !restart_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) restart_valid_q <= 1'b0;
    else if (stored_store) restart_valid_q <= 1'b1;
    else if (restart_ready) restart_valid_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (stored_store) restart_q <= store_i.index[3:0];
  end

  assign restart_ready                      = request_ready;
  assign request_valid                      = (merged_valid && room) || restart_valid_q;
  assign request.restarting                 = restart_valid_q;
  assign request.completion.ticket.endpoint = restart_valid_q ? restart_q : merged.ticket.endpoint;
  assign request.completion.ticket.slot     = merged.ticket.slot;
  assign request.completion.result          = merged.result;
  assign request.completion.value           = merged.value;
  assign request_ready                      = 1'b1;
  assign written_write                      = written_index_valid;
  assign written_write_index                = written_index;
  assign written_next                       = visit_q.restarting ? 16'd0 : (written_state + 16'd1);

  always_ff @(posedge clk_i) begin
    if (request_valid && request_ready) early_q <= request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) early_valid_q <= 1'b0;
    else early_valid_q <= request_valid && request_ready;
  end

  assign stored_depth_log2  = store_i.entry[275:272];
  assign stored_first_slot  = store_i.entry[271:256];
  assign stored_completions = store_i.entry[191:128];

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 5'd0;
    else if (!sweep_q[4]) sweep_q <= sweep_q + 5'd1;
  end

  assign stored_valid  = store_i.entry[280];
  assign stored_domain = store_i.entry[223:216];

  always_ff @(posedge clk_i) begin
    if (early_valid_q) endpoint_q <= endpoints[early_q.completion.ticket.endpoint];
  end

  always_ff @(posedge clk_i) begin
    if (early_valid_q) visit_q <= early_q;
  end

  assign position              = written_state & ~(16'hffff << endpoint_q.entry.depth_log2);
  assign reports_out_ready     = scribe_note_ready;
  assign entry                 = {reports_out.report.phase, 31'd0, reports_out.report.value,
      reports_out.report.result.code, 4'd0, reports_out.report.result.outcome, reports_out.report.slot};
  assign scribe_dma_desc_ready = dma_desc_ready;
  assign scribe_done_ready     = 1'b1;
  assign released_valid_o      = early_valid_q && !early_q.restarting;
  assign released_o            = early_q.completion.ticket.slot;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= held_completion_valid_q || held_refusal_valid_q || restart_valid_q || written_busy ||
        reports_busy || scribe_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[4] || written_clearing || scribe_clearing;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) completions_tap_q <= 1'b0;
    else completions_tap_q <= scribe_done_valid && scribe_done_ready && !scribe_done.failed;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) error_completions_tap_q <= 1'b0;
    else error_completions_tap_q <= scribe_done_valid && scribe_done_ready && !scribe_done.failed &&
        scribe_done.meta;
  end

  assign busy_o              = busy_tap_q;
  assign loading_o           = restart_valid_q;
  assign clearing_o          = clearing_tap_q;
  assign completions_o       = completions_tap_q;
  assign error_completions_o = error_completions_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[4] || stored_store) endpoints[!sweep_q[4] ? sweep_q[3:0] : store_i.index[3:0]] <=
        {stored_valid && !(|stored_domain[7:4]) && sweep_q[4], stored_depth_log2, stored_first_slot,
        stored_completions[63:6]};
  end

  uetnic_table_written u_written (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (request_valid && request_ready),
    .request_i       (request.completion.ticket.endpoint),
    .write_valid_i   (written_write),
    .write_i         (written_write_index),
    .write_state_i   (written_next),
    .index_valid_o   (written_index_valid),
    .index_o         (written_index),
    .state_o         (written_state),
    .clearing_o      (written_clearing),
    .busy_o          (written_busy)
  );

  uetnic_fifo_reports u_reports (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (written_index_valid && !visit_q.restarting && endpoint_q.valid),
    .in_i        ({!(1'(written_state >> endpoint_q.entry.depth_log2)), {4'd0, visit_q.completion.ticket.slot}
        - endpoint_q.entry.first_slot, visit_q.completion.result, visit_q.completion.value,
        {endpoint_q.entry.base, 2'd0} + {44'd0, position}, 4'd0}),
    .out_valid_o (reports_out_valid),
    .out_o       (reports_out),
    .out_ready_i (reports_out_ready),
    .room_o      (reports_room),
    .busy_o      (reports_busy)
  );

  uetnic_dma_scribe u_scribe (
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
    .note_valid_i          (reports_out_valid),
    .note_i                ({(|reports_out.report.result.outcome) && (reports_out.report.result.outcome !=
        uetnic_pkg::OutcomeDeferred), 5'd16, reports_out.address, entry}),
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
  assign unused_bits = ^{store_i, stored_completions, stored_domain, visit_q};

endmodule
