// Code generated from sender/retirer.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Frees what an ended packet held, and completes a message with its last. A PDC's packets end in order and
// its messages do not interleave, so one result for each PDC keeps a message's first error.
module uetnic_retirer (
`ifndef SYNTHESIS
  output logic [9:0] probe_1_o,
`endif
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  logic                       ended_valid_i,
  input  uetnic_pkg::ending_w64_t    ended_i,
  output logic                       ended_ready_o,
  input  logic                       value_valid_i,
  input  uetnic_pkg::tracked_value_t value_i,
  output logic                       freed_valid_o,
  output logic [10:0]                freed_o,
  output logic                       served_valid_o,
  output logic [10:0]                served_o,
  output logic                       retirement_valid_o,
  output uetnic_pkg::retirement_t    retirement_o,
  input  logic                       retirement_ready_i,
  output logic                       completion_valid_o,
  output uetnic_pkg::completion_t    completion_o,
  input  logic                       completion_ready_i,
  output logic                       read_valid_o,
  output uetnic_pkg::completion_t    read_o,
  input  logic                       read_ready_i,
  output logic                       clearing_o,
  output logic                       busy_o
);

  logic                    room;
  logic                    ended_ready;
  logic                    errors_write;
  logic [9:0]              errors_write_index;
  uetnic_pkg::result_t     errors_next;
  logic                    errors_index_valid;
  logic [9:0]              errors_index;
  uetnic_pkg::result_t     errors_state;
  uetnic_pkg::ending_w64_t early_q;
  logic                    early_valid_q;
  uetnic_pkg::ending_w64_t event_q;
  logic                    event_valid_q;
  uetnic_pkg::result_t     result;
  logic [63:0]             values_entry_q;
  logic                    retirements_out_valid;
  uetnic_pkg::retirement_t retirements_out;
  logic                    retirements_out_ready;
  logic                    retirements_room;
  logic                    completions_out_valid;
  uetnic_pkg::finished_t   completions_out;
  logic                    completions_out_ready;
  logic                    completions_room;
  logic                    done_yes_ready;
  logic                    done_no_ready;
  logic                    errors_clearing;
  logic                    errors_busy;
  logic                    retirements_busy;
  logic                    completions_busy;
  logic                    busy_tap_q;

  (* ram_style = "block" *) logic [63:0] values [2048];

  assign room               = retirements_room && completions_room;
  assign ended_ready        = room;
  assign ended_ready_o      = ended_ready;
  assign errors_write       = errors_index_valid;
  assign errors_write_index = errors_index;
  assign errors_next        = event_q.last ? 12'd0 : result;

  always_ff @(posedge clk_i) begin
    if (ended_valid_i && ended_ready) early_q <= ended_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) early_valid_q <= 1'b0;
    else early_valid_q <= ended_valid_i && ended_ready;
  end

  always_ff @(posedge clk_i) begin
    if (early_valid_q) event_q <= early_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_valid_q <= 1'b0;
    else event_valid_q <= early_valid_q;
  end

  assign result = (|errors_state.outcome) ? errors_state : event_q.result;

  always_ff @(posedge clk_i) begin
    if (early_valid_q) values_entry_q <= values[early_q.tracker];
  end

  assign retirements_out_ready = retirement_ready_i;
  assign completions_out_ready = completions_out.read ? done_yes_ready : done_no_ready;
  assign done_yes_ready        = read_ready_i;
  assign done_no_ready         = completion_ready_i;
  assign freed_valid_o         = event_valid_q;
  assign freed_o               = event_q.tracker;
  assign served_valid_o        = event_valid_q && event_q.manner.response;
  assign served_o              = event_q.ticket.slot[10:0];
  assign retirement_valid_o    = retirements_out_valid;
  assign retirement_o          = retirements_out;
  assign completion_valid_o    = completions_out_valid && !completions_out.read;
  assign completion_o          = completions_out.completion;
  assign read_valid_o          = completions_out_valid && completions_out.read;
  assign read_o                = completions_out.completion;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= errors_busy || retirements_busy || completions_busy;
  end

  assign clearing_o = errors_clearing;
  assign busy_o     = busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (value_valid_i) values[value_i.tracker] <= value_i.value;
  end

  uetnic_table_errors u_errors (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (ended_valid_i && ended_ready),
    .request_i       (ended_i.pdc),
    .write_valid_i   (errors_write),
    .write_i         (errors_write_index),
    .write_state_i   (errors_next),
    .index_valid_o   (errors_index_valid),
    .index_o         (errors_index),
    .state_o         (errors_state),
    .clearing_o      (errors_clearing),
    .busy_o          (errors_busy)
  );

  uetnic_fifo_retirements u_retirements (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (event_valid_q),
    .in_i        ({event_q.pdc, event_q.failed, event_q.last, event_q.unwanted, event_q.ticket.slot}),
    .out_valid_o (retirements_out_valid),
    .out_o       (retirements_out),
    .out_ready_i (retirements_out_ready),
    .room_o      (retirements_room),
    .busy_o      (retirements_busy)
  );

  uetnic_fifo_completions u_completions (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (event_valid_q && event_q.last && !event_q.manner.response),
    .in_i        ({event_q.manner.read, event_q.ticket, result, (event_q.manner.fetch && !(|result.outcome)) ?
        values_entry_q : 64'd0}),
    .out_valid_o (completions_out_valid),
    .out_o       (completions_out),
    .out_ready_i (completions_out_ready),
    .room_o      (completions_room),
    .busy_o      (completions_busy)
  );

`ifndef SYNTHESIS
  logic [9:0] freed_from;
  logic       retirement_waited_q;
  logic       completion_waited_q;
  logic       read_waited_q;

  assign freed_from = event_q.pdc;
  assign probe_1_o  = freed_from;

  always_ff @(posedge clk_i) begin
    if (rst_i) retirement_waited_q <= 1'b0;
    else retirement_waited_q <= retirements_out_valid && !retirements_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) completion_waited_q <= 1'b0;
    else completion_waited_q <= completions_out_valid && !completions_out.read && !done_no_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) read_waited_q <= 1'b0;
    else read_waited_q <= completions_out_valid && completions_out.read && !done_yes_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!retirement_waited_q || retirements_out_valid)
        else $error("%m: retirement was withdrawn before it was taken");
      assert (!completion_waited_q || (completions_out_valid && !completions_out.read))
        else $error("%m: completion was withdrawn before it was taken");
      assert (!read_waited_q || (completions_out_valid && completions_out.read))
        else $error("%m: read was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{event_q};

endmodule
