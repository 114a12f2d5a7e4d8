// Code generated from spray/spray.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Chooses each packet's entropy value. A context uses its slots in turn, sends once more on a path that was
// quick, and gives up one that was slow, trimmed or lost a packet.
module uetnic_spray (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  uetnic_pkg::settings_t settings_i,
  input  logic                  pick_valid_i,
  input  logic [10:0]           pick_i,
  input  logic                  feedback_valid_i,
  input  uetnic_pkg::feedback_t feedback_i,
  input  logic                  resend_i,
  input  logic                  safe_i,
  output logic [13:0]           value_o,
  output logic                  moved_o,
  output logic                  busy_o,
  output logic                  clearing_o
);

  logic                    recycles;
  logic                    visited;
  logic [63:0]             random_q;
  logic [31:0]             dice;
  // Sets this card's values apart from those of others.
  logic [13:0]             salt_q;
  logic [13:0]             unkeyed;
  uetnic_pkg::report_w49_t sifted_q;
  logic                    sifted_valid_q;
  logic                    backlog_fits;
  logic                    backlog_out_valid;
  uetnic_pkg::report_w49_t backlog_out;
  logic                    backlog_out_ready;
  logic                    backlog_room;
  logic                    judge_report_ready;
  logic                    judge_spare_valid;
  uetnic_pkg::path_t       judge_spare;
  logic                    judge_move_valid;
  uetnic_pkg::route_w21_t  judge_move;
  logic                    judge_reported;
  logic                    slots_route_valid;
  uetnic_pkg::route_w21_t  slots_route;
  uetnic_pkg::path_t       chosen;
  logic [13:0]             value_q;
  logic                    backlog_busy;
  logic                    judge_busy;
  logic                    judge_clearing;
  logic                    slots_clearing;
  logic                    busy_tap_q;
  logic                    clearing_tap_q;

  // One step of xorshift64.
  function automatic logic [63:0] random_shuffle(input logic [63:0] x0);
    logic [63:0] x1;
    logic [63:0] x2;
    x1             = x0 ^ (x0 << 13);
    x2             = x1 ^ (x1 >> 7);
    random_shuffle = x2 ^ (x2 << 17);
  endfunction

  assign recycles = settings_i.spraying == 2'd0;
  assign visited  = judge_reported;

  always_ff @(posedge clk_i) begin
    if (!settings_i.enable) random_q <= random_shuffle(settings_i.seed ^ 64'hd6e8feb86659fd93);
    else if (pick_valid_i || visited) random_q <= random_shuffle(random_q);
  end

  assign dice = random_q[31:0] ^ random_q[63:32];

  always_ff @(posedge clk_i) begin
    if (!settings_i.enable) salt_q <= dice[13:0];
  end

  assign unkeyed = feedback_i.value ^ (salt_q ^ {3'd0, feedback_i.context_} ^ ({3'd0, feedback_i.context_} <<
      3) ^ ({3'd0, feedback_i.context_} << 10));

  always_ff @(posedge clk_i) begin
    if (feedback_valid_i && recycles && !(|unkeyed[13:10]) && (feedback_i.good || feedback_i.marked ||
        feedback_i.trimmed || feedback_i.lost)) begin
      sifted_q.route.context_        <= feedback_i.context_;
      sifted_q.route.path.generation <= unkeyed[9:6];
      sifted_q.route.path.slot       <= unkeyed[5:0] ^ {2'd0, unkeyed[9:6]};
      sifted_q.marked                <= feedback_i.marked;
      sifted_q.trimmed               <= feedback_i.trimmed;
      sifted_q.lost                  <= feedback_i.lost;
      sifted_q.timed                 <= feedback_i.timed;
      sifted_q.round_trip            <= feedback_i.round_trip;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) sifted_valid_q <= 1'b0;
    else sifted_valid_q <= feedback_valid_i && recycles && !(|unkeyed[13:10]) && (feedback_i.good ||
        feedback_i.marked || feedback_i.trimmed || feedback_i.lost);
  end

  assign backlog_fits      = backlog_room;
  assign backlog_out_ready = judge_report_ready;
  assign chosen            = judge_spare_valid ? judge_spare : slots_route.path;

  always_ff @(posedge clk_i) begin
    if (rst_i) value_q <= 14'd0;
    else if (slots_route_valid) value_q <= recycles ? ({4'd0, chosen.generation, chosen.slot ^ {2'd0,
        chosen.generation}} ^ (salt_q ^ {3'd0, slots_route.context_} ^ ({3'd0, slots_route.context_} << 3) ^
        ({3'd0, slots_route.context_} << 10))) : dice[13:0];
  end

  assign value_o = value_q;
  assign moved_o = judge_move_valid;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= sifted_valid_q || backlog_busy || judge_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= judge_clearing || slots_clearing;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = clearing_tap_q;

  uetnic_fifo_backlog u_backlog (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (sifted_valid_q && backlog_fits),
    .in_i        (sifted_q),
    .out_valid_o (backlog_out_valid),
    .out_o       (backlog_out),
    .out_ready_i (backlog_out_ready),
    .room_o      (backlog_room),
    .busy_o      (backlog_busy)
  );

  uetnic_spray_judge u_judge (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .pick_valid_i   (pick_valid_i),
    .pick_i         (pick_i),
    .report_valid_i (backlog_out_valid),
    .report_i       (backlog_out),
    .report_ready_o (judge_report_ready),
    .margin_i       (settings_i.tuning.base_time >> 2),
    .dice_i         (dice[17:14]),
    .resend_i       (resend_i),
    .safe_i         (safe_i),
    .spare_valid_o  (judge_spare_valid),
    .spare_o        (judge_spare),
    .move_valid_o   (judge_move_valid),
    .move_o         (judge_move),
    .reported_o     (judge_reported),
    .busy_o         (judge_busy),
    .clearing_o     (judge_clearing)
  );

  uetnic_spray_slots u_slots (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .pick_valid_i  (pick_valid_i),
    .pick_i        (pick_i),
    .passed_i      (judge_spare_valid),
    .move_valid_i  (judge_move_valid),
    .move_i        (judge_move),
    .route_valid_o (slots_route_valid),
    .route_o       (slots_route),
    .clearing_o    (slots_clearing)
  );

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, dice};

endmodule
