// Code generated from sender/lobby.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Holds work that found no PDC, and its route's later work. It has a place for every work slot, so it never
// holds up a ring. Whenever some of it may be able to go, and on each patrol, all of it tries again.
module uetnic_lobby (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     parked_valid_i,
  input  uetnic_pkg::task_t        parked_i,
  input  uetnic_pkg::lobby_signs_t signs_i,
  input  logic                     pdc_free_i,
  input  logic                     patrols_i,
  output logic                     retry_valid_o,
  output uetnic_pkg::task_t        retry_o,
  input  logic                     retry_ready_i,
  output logic                     occupied_o,
  output logic [23:0]              clock_o,
  output logic                     busy_o,
  output logic                     work_waited_o
);

  logic [23:0]       clock_q;
  logic [12:0]       write_q;
  logic [12:0]       read_q;
  logic [12:0]       lap_end_q;
  logic              lapping;
  logic              lap_ready;
  logic              reading_valid_q;
  logic              reading_ready;
  uetnic_pkg::task_t oldest_q;
  logic              arrives;
  // Tasks in the ring or on a retry.
  logic [12:0]       count_q;
  logic              occupied_q;
  logic              due_q;
  logic              wanting_q;
  logic              starts;
  logic [7:0]        changed_q;
  logic              retry_valid_q;
  uetnic_pkg::task_t retry_q;
  logic              retry_ready;
  logic              busy_tap_q;
  logic              work_waited_tap_q;

  (* ram_style = "block" *) logic [233:0] tasks [4096];

  always_ff @(posedge clk_i) begin
    if (rst_i) clock_q <= 24'd0;
    else if (patrols_i) clock_q <= clock_q + 24'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) write_q <= 13'd0;
    else if (parked_valid_i) write_q <= write_q + 13'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) read_q <= 13'd0;
    else if (lapping && lap_ready) read_q <= read_q + 13'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) lap_end_q <= 13'd0;
    else if (starts) lap_end_q <= write_q;
  end

  assign lapping   = read_q != lap_end_q;
  assign lap_ready = !reading_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) reading_valid_q <= 1'b0;
    else reading_valid_q <= reading_valid_q ? !reading_ready : lapping;
  end

  assign reading_ready = !retry_valid_q;

  always_ff @(posedge clk_i) begin
    if (lapping && lap_ready) oldest_q <= tasks[read_q[11:0]];
  end

  assign arrives = parked_valid_i && !parked_i.waited;

  always_ff @(posedge clk_i) begin
    if (rst_i) count_q <= 13'd0;
    else if (arrives || signs_i.settled) count_q <= (arrives ^ signs_i.settled) ? (arrives ? (count_q + 13'd1)
        : (count_q - 13'd1)) : count_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) occupied_q <= 1'b0;
    else occupied_q <= |count_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) due_q <= 1'b0;
    else if (patrols_i || changed_q[7]) due_q <= 1'b1;
    else if (starts) due_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) wanting_q <= 1'b0;
    else if (signs_i.needy) wanting_q <= 1'b1;
    else if (starts) wanting_q <= 1'b0;
  end

  assign starts = !lapping && (due_q || (pdc_free_i && wanting_q));

  always_ff @(posedge clk_i) begin
    if (rst_i) changed_q <= 8'd0;
    else changed_q <= {changed_q[6:0], signs_i.settled || signs_i.stirred};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) retry_valid_q <= 1'b0;
    else retry_valid_q <= retry_valid_q ? !retry_ready : reading_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (reading_valid_q && reading_ready) begin
      retry_q.waited  <= 1'b1;
      retry_q.since   <= oldest_q.since;
      retry_q.number  <= oldest_q.number;
      retry_q.route   <= oldest_q.route;
      retry_q.suits   <= oldest_q.suits;
      retry_q.origin  <= oldest_q.origin;
      retry_q.message <= oldest_q.message;
    end
  end

  assign retry_ready   = retry_ready_i;
  assign retry_valid_o = retry_valid_q;
  assign retry_o       = retry_q;
  assign occupied_o    = occupied_q;
  assign clock_o       = clock_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= reading_valid_q || (lapping || starts || (|changed_q)) || retry_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) work_waited_tap_q <= 1'b0;
    else work_waited_tap_q <= arrives;
  end

  assign busy_o        = busy_tap_q;
  assign work_waited_o = work_waited_tap_q;

  always_ff @(posedge clk_i) begin
    if (parked_valid_i) tasks[write_q[11:0]] <= parked_i;
  end

`ifndef SYNTHESIS
  logic [12:0] tasks_level_q;
  logic        retry_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) tasks_level_q <= 13'd0;
    else if (parked_valid_i ^ (lapping && lap_ready)) tasks_level_q <= (parked_valid_i ^ (lapping &&
        lap_ready)) ? (parked_valid_i ? (tasks_level_q + 13'd1) : (tasks_level_q - 13'd1)) : tasks_level_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) retry_waited_q <= 1'b0;
    else retry_waited_q <= retry_valid_q && !retry_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(parked_valid_i && !(lapping && lap_ready) && (tasks_level_q >= 13'd4096)))
        else $error("%m: the ring of tasks overflowed");
      assert (!retry_waited_q || retry_valid_q)
        else $error("%m: retry was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{oldest_q};

endmodule
