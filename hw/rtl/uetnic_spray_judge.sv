// Code generated from spray/judge.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Compares each round trip with its context's average, and so finds the paths to use again and those to give
// up.
module uetnic_spray_judge (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    pick_valid_i,
  input  logic [10:0]             pick_i,
  input  logic                    report_valid_i,
  input  uetnic_pkg::report_w49_t report_i,
  output logic                    report_ready_o,
  input  logic [23:0]             margin_i,
  input  logic [3:0]              dice_i,
  input  logic                    resend_i,
  input  logic                    safe_i,
  output logic                    spare_valid_o,
  output uetnic_pkg::path_t       spare_o,
  output logic                    move_valid_o,
  output uetnic_pkg::route_w21_t  move_o,
  output logic                    reported_o,
  output logic                    busy_o,
  output logic                    clearing_o
);

  logic                     report_ready;
  uetnic_pkg::visit_w52_t   visit;
  logic                     histories_write;
  logic [10:0]              histories_write_index;
  uetnic_pkg::history_w46_t histories_next;
  logic                     histories_index_valid;
  logic [10:0]              histories_index;
  uetnic_pkg::history_w46_t histories_state;
  uetnic_pkg::visit_w52_t   visitor_early_q;
  logic                     visitor_early_valid_q;
  uetnic_pkg::visit_w52_t   visitor_q;
  logic                     reported;
  logic                     works;
  // Marked packets are acknowledged four times as often as others, so only one in four counts.
  logic                     sampled;
  logic                     known;
  // Signed.
  logic [24:0]              lag;
  logic                     quick;
  logic                     wary;
  logic                     refuted;
  logic                     slow;
  // After a loss, a new path may well be dead, so congestion moves a slot only one time in four.
  logic                     dares;
  uetnic_pkg::route_w21_t   leaving_q;
  logic                     leaving_valid_q;
  logic                     histories_clearing;
  logic                     histories_busy;
  logic                     busy_tap_q;

  assign report_ready                = !pick_valid_i;
  assign report_ready_o              = report_ready;
  assign visit.pick                  = pick_valid_i;
  assign visit.resend                = pick_valid_i && resend_i;
  assign visit.safe                  = pick_valid_i && safe_i;
  assign visit.report.route.context_ = pick_valid_i ? pick_i : report_i.route.context_;
  assign visit.report.route.path     = report_i.route.path;
  assign visit.report.marked         = report_i.marked;
  assign visit.report.trimmed        = report_i.trimmed;
  assign visit.report.lost           = report_i.lost;
  assign visit.report.timed          = report_i.timed;
  assign visit.report.round_trip     = report_i.round_trip;
  assign histories_write             = histories_index_valid;
  assign histories_write_index       = histories_index;
  assign histories_next.average      = visitor_q.pick ? histories_state.average : sampled ? (known ?
      (histories_state.average + {{2{lag[24]}}, lag[24:3]}) : visitor_q.report.round_trip) :
      histories_state.average;
  assign histories_next.has_spare    = visitor_q.pick ? 1'b0 : ((histories_state.has_spare && !refuted) ||
      quick);
  assign histories_next.proven       = visitor_q.pick ? histories_state.proven : ((histories_state.proven &&
      !refuted) || works);
  assign histories_next.spare        = visitor_q.pick ? histories_state.spare : (quick || (works &&
      !histories_state.has_spare)) ? visitor_q.report.route.path : histories_state.spare;
  assign histories_next.wary         = visitor_q.pick ? (histories_state.wary - {9'd0, wary}) :
      (histories_state.wary | {10{visitor_q.report.lost}});

  always_ff @(posedge clk_i) begin
    if (pick_valid_i || report_valid_i) visitor_early_q <= visit;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) visitor_early_valid_q <= 1'b0;
    else visitor_early_valid_q <= pick_valid_i || report_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (visitor_early_valid_q) visitor_q <= visitor_early_q;
  end

  assign reported = histories_index_valid && !visitor_q.pick;
  assign works    = !(visitor_q.report.trimmed || visitor_q.report.lost);
  assign sampled  = works && visitor_q.report.timed && (!visitor_q.report.marked || (&dice_i[1:0]));
  assign known    = |histories_state.average;
  assign lag      = {1'b0, visitor_q.report.round_trip} - {1'b0, histories_state.average};
  assign quick    = sampled && lag[24];
  assign wary     = |histories_state.wary;
  assign refuted  = (visitor_q.report.lost || visitor_q.report.trimmed) && (visitor_q.report.route.path ==
      histories_state.spare);
  assign slow     = sampled && known && !lag[24] && (lag[23:0] > margin_i);
  assign dares    = !wary || (&dice_i[3:2]);

  always_ff @(posedge clk_i) begin
    if (reported && (visitor_q.report.lost || (dares && (slow || visitor_q.report.trimmed)))) leaving_q <=
        visitor_q.report.route;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) leaving_valid_q <= 1'b0;
    else leaving_valid_q <= reported && (visitor_q.report.lost || (dares && (slow ||
        visitor_q.report.trimmed)));
  end

  assign spare_valid_o = histories_state.has_spare || (((visitor_q.resend && wary) || visitor_q.safe) &&
      histories_state.proven);
  assign spare_o       = histories_state.spare;
  assign move_valid_o  = leaving_valid_q;
  assign move_o        = leaving_q;
  assign reported_o    = reported;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= leaving_valid_q || histories_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = histories_clearing;

  uetnic_table_histories u_histories (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (pick_valid_i || report_valid_i),
    .request_i       (visit.report.route.context_),
    .write_valid_i   (histories_write),
    .write_i         (histories_write_index),
    .write_state_i   (histories_next),
    .index_valid_o   (histories_index_valid),
    .index_o         (histories_index),
    .state_o         (histories_state),
    .clearing_o      (histories_clearing),
    .busy_o          (histories_busy)
  );

endmodule
