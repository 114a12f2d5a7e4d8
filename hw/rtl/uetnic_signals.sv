// Code generated from sender/signals.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Joins each ACK or trim to what its packet's tracker knows, and tells NSCC and path selection. A packet that
// waits to be resent is out of the window meanwhile. Its turn pays for a full packet, and gets that back here
// as the packet returns to the window.
module uetnic_signals (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  uetnic_pkg::settings_t settings_i,
  input  logic                  finding_valid_i,
  input  uetnic_pkg::finding_t  finding_i,
  input  logic                  echo_valid_i,
  input  uetnic_pkg::echo_t     echo_i,
  output logic                  signal_valid_o,
  output uetnic_pkg::signal_t   signal_o,
  output logic                  feedback_valid_o,
  output uetnic_pkg::feedback_t feedback_o,
  output logic                  correction_valid_o,
  output uetnic_pkg::traffic_t  correction_o,
  input  logic                  correction_ready_i,
  output logic                  arrear_valid_o,
  output uetnic_pkg::arrear_t   arrear_o,
  input  logic                  arrear_ready_i,
  output logic                  room_o,
  output logic                  echo_room_o,
  output logic                  busy_o,
  output logic                  resends_deferred_o
);

  logic                  echoes_out_valid;
  uetnic_pkg::echo_t     echoes_out;
  logic                  echoes_out_ready;
  logic                  echoes_room;
  logic [13:0]           nominal_q;
  uetnic_pkg::finding_t  joined_q;
  logic                  joined_valid_q;
  uetnic_pkg::echo_t     heard_q;
  logic                  acked;
  logic                  trimmed;
  logic                  telling;
  logic                  plausible;
  logic                  timed;
  logic                  arrived;
  // The most that a packet counts for in a window.
  logic [13:0]           full_packet_q;
  logic                  corrections_out_valid;
  uetnic_pkg::traffic_t  corrections_out;
  logic                  corrections_out_ready;
  logic                  corrections_room;
  logic                  owed_out_valid;
  uetnic_pkg::arrear_t   owed_out;
  logic                  owed_out_ready;
  logic                  owed_room;
  uetnic_pkg::signal_t   signal_q;
  logic                  signal_valid_q;
  uetnic_pkg::feedback_t feedback_q;
  logic                  feedback_valid_q;
  logic                  echoes_busy;
  logic                  corrections_busy;
  logic                  owed_busy;
  logic                  busy_tap_q;
  logic                  resends_deferred_tap_q;

  assign echoes_out_ready = finding_valid_i && finding_i.echoes;

  always_ff @(posedge clk_i) begin
    if (finding_valid_i) nominal_q <= !((finding_i.manner.mode == 2'd2) || (finding_i.manner.mode == 2'd3)) ?
        (finding_i.payload + {8'd0, finding_i.manner.headroom} + ((settings_i.protection == 2'd1) ?
        (settings_i.ipv6 ? 14'd80 : 14'd76) : (settings_i.protection == 2'd2) ? 14'd48 : 14'd52)) : 14'd0;
  end

  always_ff @(posedge clk_i) begin
    if (finding_valid_i) begin
      joined_q.echoes    <= finding_i.echoes;
      joined_q.evident   <= finding_i.evident;
      joined_q.lost      <= finding_i.lost;
      joined_q.timed_out <= finding_i.timed_out;
      joined_q.defers    <= finding_i.defers;
      joined_q.resumes   <= finding_i.resumes;
      joined_q.takes     <= finding_i.takes;
      joined_q.owner     <= finding_i.owner;
      joined_q.manner    <= finding_i.manner;
      joined_q.payload   <= finding_i.payload;
      joined_q.offset    <= finding_i.offset;
      joined_q.age       <= finding_i.age - {11'd0, echoes_out.signs.service, 5'd0};
      joined_q.entropy   <= finding_i.entropy;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) joined_valid_q <= 1'b0;
    else joined_valid_q <= finding_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (echoes_out_valid && echoes_out_ready) heard_q <= echoes_out;
  end

  assign acked     = joined_q.echoes && !heard_q.signs.trimmed;
  assign trimmed   = joined_q.echoes && heard_q.signs.trimmed;
  assign telling   = (joined_q.payload >= (settings_i.mtu[1] ? (settings_i.mtu[0] ? 14'h2000 : 14'd4096) :
      settings_i.mtu[0] ? 14'd2048 : 14'd1024)) || (joined_q.age[23:0] >= settings_i.tuning.base_time);
  assign plausible = heard_q.signs.last_hop && (joined_q.age[23:0] >= (settings_i.tuning.base_time >> 2));
  assign timed     = (acked || (trimmed && plausible)) && heard_q.named && joined_q.evident && telling &&
      !(|joined_q.age[31:24]);
  assign arrived   = (acked && (heard_q.named || heard_q.probe)) || (trimmed && heard_q.signs.last_hop);

  always_ff @(posedge clk_i) begin
    if (rst_i) full_packet_q <= 14'd0;
    else full_packet_q <= (settings_i.mtu[1] ? (settings_i.mtu[0] ? 14'h2000 : 14'd4096) : settings_i.mtu[0] ?
        14'd2048 : 14'd1024) + 14'd140;
  end

  assign corrections_out_ready = correction_ready_i;
  assign owed_out_ready        = arrear_ready_i;

  always_ff @(posedge clk_i) begin
    if (joined_valid_q && ((acked && (heard_q.named || (|heard_q.bytes))) || ((trimmed || (joined_q.lost ||
        joined_q.timed_out)) && !((joined_q.manner.mode == 2'd2) || (joined_q.manner.mode == 2'd3))))) begin
      signal_q.context_   <= joined_q.owner.destination;
      signal_q.ack        <= acked;
      signal_q.trim       <= trimmed;
      signal_q.loss       <= joined_q.lost;
      signal_q.timeout    <= joined_q.timed_out;
      signal_q.marked     <= acked && heard_q.signs.marked;
      signal_q.last_hop   <= trimmed && heard_q.signs.last_hop;
      signal_q.timed      <= timed;
      signal_q.round_trip <= joined_q.age[23:0];
      signal_q.bytes      <= acked ? {heard_q.bytes, 8'd0} : {10'd0, nominal_q};
      signal_q.penalty    <= acked ? heard_q.signs.penalty : 7'd0;
      signal_q.restore    <= acked && heard_q.signs.restore;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) signal_valid_q <= 1'b0;
    else signal_valid_q <= joined_valid_q && ((acked && (heard_q.named || (|heard_q.bytes))) || ((trimmed ||
        (joined_q.lost || joined_q.timed_out)) && !((joined_q.manner.mode == 2'd2) || (joined_q.manner.mode ==
        2'd3))));
  end

  assign signal_valid_o = signal_valid_q;
  assign signal_o       = signal_q;

  always_ff @(posedge clk_i) begin
    if (joined_valid_q && (arrived || trimmed || (joined_q.lost || joined_q.timed_out)) &&
        (!(joined_q.manner.mode == 2'd1) || (acked && heard_q.probe))) begin
      feedback_q.context_   <= joined_q.owner.destination;
      feedback_q.value      <= (joined_q.lost || joined_q.timed_out) ? joined_q.entropy :
          heard_q.signs.entropy;
      feedback_q.good       <= arrived && !heard_q.signs.marked;
      feedback_q.marked     <= arrived && heard_q.signs.marked;
      feedback_q.trimmed    <= trimmed && !heard_q.signs.last_hop;
      feedback_q.lost       <= joined_q.lost || joined_q.timed_out;
      feedback_q.timed      <= timed && acked;
      feedback_q.round_trip <= joined_q.age[23:0];
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) feedback_valid_q <= 1'b0;
    else feedback_valid_q <= joined_valid_q && (arrived || trimmed || (joined_q.lost || joined_q.timed_out))
        && (!(joined_q.manner.mode == 2'd1) || (acked && heard_q.probe));
  end

  assign feedback_valid_o   = feedback_valid_q;
  assign feedback_o         = feedback_q;
  assign correction_valid_o = corrections_out_valid;
  assign correction_o       = corrections_out;
  assign arrear_valid_o     = owed_out_valid;
  assign arrear_o           = owed_out;
  assign room_o             = corrections_room && owed_room;
  assign echo_room_o        = echoes_room;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= joined_valid_q || echoes_busy || corrections_busy || owed_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_deferred_tap_q <= 1'b0;
    else resends_deferred_tap_q <= joined_valid_q && joined_q.defers;
  end

  assign busy_o             = busy_tap_q;
  assign resends_deferred_o = resends_deferred_tap_q;

  uetnic_fifo_echoes u_echoes (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (echo_valid_i),
    .in_i        (echo_i),
    .out_valid_o (echoes_out_valid),
    .out_o       (echoes_out),
    .out_ready_i (echoes_out_ready),
    .room_o      (echoes_room),
    .busy_o      (echoes_busy)
  );

  uetnic_fifo_corrections u_corrections (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (joined_valid_q && (joined_q.defers || joined_q.resumes || joined_q.takes)),
    .in_i        ({joined_q.owner, 14'd0, joined_q.takes ? full_packet_q : 14'd0, joined_q.defers,
        (joined_q.defers || joined_q.resumes) ? nominal_q : 14'd0}),
    .out_valid_o (corrections_out_valid),
    .out_o       (corrections_out),
    .out_ready_i (corrections_out_ready),
    .room_o      (corrections_room),
    .busy_o      (corrections_busy)
  );

  uetnic_fifo_owed u_owed (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (joined_valid_q && joined_q.defers),
    .in_i        ({2'd0, joined_q.owner, joined_q.offset}),
    .out_valid_o (owed_out_valid),
    .out_o       (owed_out),
    .out_ready_i (owed_out_ready),
    .room_o      (owed_room),
    .busy_o      (owed_busy)
  );

`ifndef SYNTHESIS
  logic correction_waited_q;
  logic arrear_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) correction_waited_q <= 1'b0;
    else correction_waited_q <= corrections_out_valid && !corrections_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) arrear_waited_q <= 1'b0;
    else arrear_waited_q <= owed_out_valid && !owed_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (echoes_out_valid || !echoes_out_ready)
        else $error("%m: a visit came without its echo");
      assert (!correction_waited_q || corrections_out_valid)
        else $error("%m: correction was withdrawn before it was taken");
      assert (!arrear_waited_q || owed_out_valid)
        else $error("%m: arrear was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, joined_q, heard_q};

endmodule
