// Code generated from cells/alarm.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Keeps items in a ring, each until its time. When the earliest time comes, one lap lets out those that are
// due and puts the others back.
module uetnic_alarm (
  input  logic                           clk_i,
  input  logic                           rst_i,
  input  logic [55:0]                    now_i,
  input  logic                           in_valid_i,
  input  uetnic_pkg::sleeper_candidate_t in_i,
  output logic                           due_valid_o,
  output uetnic_pkg::candidate_w21_t     due_o,
  input  logic                           due_ready_i,
  output logic                           earliest_valid_o,
  output logic [55:0]                    earliest_o,
  output logic                           busy_o
);

  logic [11:0]                    write_q;
  logic [11:0]                    read_q;
  logic [11:0]                    lap_end_q;
  logic                           lapping;
  logic                           lap_ready;
  logic                           reading_valid_q;
  logic                           reading_ready;
  uetnic_pkg::sleeper_candidate_t stored_q;
  logic                           visited_valid_q;
  uetnic_pkg::sleeper_candidate_t visited_q;
  logic                           visited_ready;
  logic                           is_due_q;
  logic                           visited_yes_ready;
  logic                           visited_no_ready;
  uetnic_pkg::sleeper_candidate_t adding;
  uetnic_pkg::sleeper_candidate_t added_q;
  logic                           added_valid_q;
  logic                           armed_q;
  logic [55:0]                    earliest_q;
  logic                           start;
  logic                           due_valid_q;
  uetnic_pkg::candidate_w21_t     due_q;
  logic                           due_ready;
  logic                           busy_tap_q;

  (* ram_style = "block" *) logic [76:0] ring [2048];

  always_ff @(posedge clk_i) begin
    if (rst_i) write_q <= 12'd0;
    else if (added_valid_q) write_q <= write_q + 12'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) read_q <= 12'd0;
    else if (lapping && lap_ready) read_q <= read_q + 12'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) lap_end_q <= 12'd0;
    else if (start) lap_end_q <= write_q;
  end

  assign lapping   = read_q != lap_end_q;
  assign lap_ready = !reading_valid_q || reading_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) reading_valid_q <= 1'b0;
    else if (lap_ready) reading_valid_q <= lapping;
  end

  assign reading_ready = !visited_valid_q || visited_ready;

  always_ff @(posedge clk_i) begin
    if (lapping && lap_ready) stored_q <= ring[read_q[10:0]];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) visited_valid_q <= 1'b0;
    else if (reading_ready) visited_valid_q <= reading_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (reading_valid_q && reading_ready) visited_q <= stored_q;
  end

  assign visited_ready = is_due_q ? visited_yes_ready : visited_no_ready;

  always_ff @(posedge clk_i) begin
    if (reading_valid_q && reading_ready) is_due_q <= now_i >= stored_q.at;
  end

  assign visited_yes_ready = !due_valid_q;
  assign visited_no_ready  = !in_valid_i;
  assign adding            = in_valid_i ? in_i : visited_q;

  always_ff @(posedge clk_i) begin
    if (in_valid_i || (visited_valid_q && !is_due_q)) added_q <= adding;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) added_valid_q <= 1'b0;
    else added_valid_q <= in_valid_i || (visited_valid_q && !is_due_q);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) armed_q <= 1'b0;
    else if (added_valid_q) armed_q <= 1'b1;
    else if (start) armed_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (added_valid_q && (start || !armed_q || (added_q.at < earliest_q))) earliest_q <= added_q.at;
  end

  assign start = armed_q && (now_i >= earliest_q) && !(lapping || reading_valid_q || visited_valid_q);

  always_ff @(posedge clk_i) begin
    if (rst_i) due_valid_q <= 1'b0;
    else due_valid_q <= due_valid_q ? !due_ready : (visited_valid_q && is_due_q);
  end

  always_ff @(posedge clk_i) begin
    if (visited_valid_q && is_due_q && visited_yes_ready) due_q <= visited_q.item;
  end

  assign due_ready        = due_ready_i;
  assign due_valid_o      = due_valid_q;
  assign due_o            = due_q;
  assign earliest_valid_o = armed_q;
  assign earliest_o       = earliest_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= reading_valid_q || visited_valid_q || added_valid_q || due_valid_q;
  end

  assign busy_o = busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (added_valid_q) ring[write_q[10:0]] <= added_q;
  end

`ifndef SYNTHESIS
  logic [11:0] sleepers_level_q;
  logic        due_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) sleepers_level_q <= 12'd0;
    else if (added_valid_q ^ (lapping && lap_ready)) sleepers_level_q <= (added_valid_q ^ (lapping &&
        lap_ready)) ? (added_valid_q ? (sleepers_level_q + 12'd1) : (sleepers_level_q - 12'd1)) :
        sleepers_level_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) due_waited_q <= 1'b0;
    else due_waited_q <= due_valid_q && !due_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(added_valid_q && !(lapping && lap_ready) && (sleepers_level_q >= 12'd2048)))
        else $error("%m: the ring of sleepers overflowed");
      assert (!due_waited_q || due_valid_q)
        else $error("%m: due was withdrawn before it was taken");
    end
  end
`endif

endmodule
