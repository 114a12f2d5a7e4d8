// Code generated from target/atomics.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Executes atomics on host memory. Each asks for its element at once, is executed in order when that has
// come, and ends after the status of its write.
module uetnic_atomics (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  logic                       read_valid_i,
  input  uetnic_pkg::record_bit_t    read_i,
  output logic                       read_ready_o,
  input  logic                       written_valid_i,
  input  uetnic_pkg::placed_bit_t    written_i,
  output logic                       written_ready_o,
  input  logic                       atomic_valid_i,
  input  uetnic_pkg::atomic_t        atomic_i,
  output logic                       atomic_ready_o,
  output logic                       outcome_valid_o,
  output uetnic_pkg::outcome_w65_t   outcome_o,
  input  logic                       outcome_ready_i,
  output logic                       fetch_valid_o,
  output uetnic_pkg::fetch_bit_t     fetch_o,
  input  logic                       fetch_ready_i,
  output logic                       note_valid_o,
  output uetnic_pkg::note_bit_w133_t note_o,
  input  logic                       note_ready_i,
  output logic                       busy_o,
  output logic                       atomics_done_o
);

  logic                       read_ready;
  logic                       written_ready;
  // Atomics that have asked for their read and have no outcome yet.
  logic [5:0]                 flying_q;
  logic                       atomic_ready;
  logic                       admitted_ready;
  logic                       held_valid_q;
  uetnic_pkg::atomic_t        held_q;
  logic                       held_ready;
  logic                       jobs_out_valid;
  uetnic_pkg::atomic_job_t    jobs_out;
  logic                       jobs_out_ready;
  logic                       jobs_room;
  logic                       room;
  logic [2:0]                 spaced_recent_q;
  logic                       spaced_ready;
  logic                       execute_result_valid;
  uetnic_pkg::atomic_result_t execute_result;
  uetnic_pkg::note_bit_w133_t execute_note;
  logic                       notes_out_valid;
  uetnic_pkg::note_bit_w133_t notes_out;
  logic                       notes_out_ready;
  logic                       notes_room;
  logic                       results_out_valid;
  uetnic_pkg::atomic_result_t results_out;
  logic                       results_out_ready;
  logic                       results_room;
  logic                       ended_ready;
  logic                       outcome_valid_q;
  uetnic_pkg::outcome_w65_t   outcome_q;
  logic                       outcome_ready;
  logic                       jobs_busy;
  logic                       notes_busy;
  logic                       results_busy;
  logic                       busy_tap_q;
  logic                       atomics_done_tap_q;

  assign read_ready      = spaced_ready && !spaced_recent_q[0];
  assign read_ready_o    = read_ready;
  assign written_ready   = results_out_valid && results_out.wrote && ended_ready;
  assign written_ready_o = written_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) flying_q <= 6'd0;
    else if ((held_valid_q && held_ready) || (results_out_valid && (!results_out.wrote || written_valid_i) &&
        ended_ready)) flying_q <= ((held_valid_q && held_ready) ^ (results_out_valid && (!results_out.wrote ||
        written_valid_i) && ended_ready)) ? ((held_valid_q && held_ready) ? (flying_q + 6'd1) : (flying_q -
        6'd1)) : flying_q;
  end

  assign atomic_ready   = admitted_ready && !flying_q[5];
  assign atomic_ready_o = atomic_ready;
  assign admitted_ready = !held_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_valid_q <= 1'b0;
    else held_valid_q <= held_valid_q ? !held_ready : (atomic_valid_i && !flying_q[5]);
  end

  always_ff @(posedge clk_i) begin
    if (atomic_valid_i && !flying_q[5] && admitted_ready) held_q <= atomic_i;
  end

  assign held_ready     = fetch_ready_i;
  assign jobs_out_ready = read_valid_i && !spaced_recent_q[0] && spaced_ready;
  assign room           = notes_room;

  always_ff @(posedge clk_i) begin
    if (rst_i) spaced_recent_q <= 3'd0;
    else if (read_valid_i && !spaced_recent_q[0] && spaced_ready) spaced_recent_q <= 3'd7;
    else spaced_recent_q <= spaced_recent_q >> 1;
  end

  assign spaced_ready      = jobs_out_valid && room;
  assign notes_out_ready   = note_ready_i;
  assign results_out_ready = ended_ready && (!results_out.wrote || written_valid_i);
  assign ended_ready       = !outcome_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) outcome_valid_q <= 1'b0;
    else outcome_valid_q <= outcome_valid_q ? !outcome_ready : (results_out_valid && (!results_out.wrote ||
        written_valid_i));
  end

  always_ff @(posedge clk_i) begin
    if (results_out_valid && (!results_out.wrote || written_valid_i) && ended_ready) begin
      outcome_q.failed <= results_out.outcome.failed || (results_out.wrote && written_i.failed);
      outcome_q.old    <= results_out.outcome.old;
    end
  end

  assign outcome_ready   = outcome_ready_i;
  assign outcome_valid_o = outcome_valid_q;
  assign outcome_o       = outcome_q;
  assign fetch_valid_o   = held_valid_q;
  assign fetch_o.meta    = 1'b0;
  assign fetch_o.length  = held_q.kind.wide ? 4'd8 : 4'd4;
  assign fetch_o.address = held_q.address;
  assign note_valid_o    = notes_out_valid;
  assign note_o          = notes_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|flying_q) || held_valid_q || outcome_valid_q || jobs_busy || notes_busy ||
        results_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) atomics_done_tap_q <= 1'b0;
    else atomics_done_tap_q <= outcome_valid_q && outcome_ready && !outcome_q.failed;
  end

  assign busy_o         = busy_tap_q;
  assign atomics_done_o = atomics_done_tap_q;

  uetnic_fifo_jobs u_jobs (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (held_valid_q && held_ready),
    .in_i        ({held_q, flying_q[4:0]}),
    .out_valid_o (jobs_out_valid),
    .out_o       (jobs_out),
    .out_ready_i (jobs_out_ready),
    .room_o      (jobs_room),
    .busy_o      (jobs_busy)
  );

  uetnic_atomic_execute u_execute (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .read_valid_i   (read_valid_i && !spaced_recent_q[0] && spaced_ready),
    .read_i         (read_i),
    .job_i          (jobs_out),
    .result_valid_o (execute_result_valid),
    .result_o       (execute_result),
    .note_o         (execute_note)
  );

  uetnic_fifo_notes u_notes (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (execute_result_valid && execute_result.wrote),
    .in_i        (execute_note),
    .out_valid_o (notes_out_valid),
    .out_o       (notes_out),
    .out_ready_i (notes_out_ready),
    .room_o      (notes_room),
    .busy_o      (notes_busy)
  );

  uetnic_fifo_results u_results (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (execute_result_valid),
    .in_i        (execute_result),
    .out_valid_o (results_out_valid),
    .out_o       (results_out),
    .out_ready_i (results_out_ready),
    .room_o      (results_room),
    .busy_o      (results_busy)
  );

`ifndef SYNTHESIS
  logic outcome_waited_q;
  logic fetch_waited_q;
  logic note_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) outcome_waited_q <= 1'b0;
    else outcome_waited_q <= outcome_valid_q && !outcome_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) fetch_waited_q <= 1'b0;
    else fetch_waited_q <= held_valid_q && !held_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) note_waited_q <= 1'b0;
    else note_waited_q <= notes_out_valid && !notes_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(held_valid_q && ((|held_q.address[1:0]) || (held_q.kind.wide && held_q.address[2]))))
        else $error("%m: an atomic is not aligned");
      assert (!outcome_waited_q || outcome_valid_q)
        else $error("%m: outcome was withdrawn before it was taken");
      assert (!fetch_waited_q || held_valid_q)
        else $error("%m: fetch was withdrawn before it was taken");
      assert (!note_waited_q || notes_out_valid)
        else $error("%m: note was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{written_i, jobs_room, results_room};

endmodule
