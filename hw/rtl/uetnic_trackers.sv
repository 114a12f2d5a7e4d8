// Code generated from sender/trackers.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Keeps each packet in flight, and decides its resends. A hole in a SACK bitmap is a loss once a packet or
// probe sent more than the reorder time after it is acknowledged. A lost packet goes again at once if its
// window and credit allow, and otherwise waits for a turn. A timeout never waits.
module uetnic_trackers (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  logic [55:0]                now_i,
  input  uetnic_pkg::settings_t      settings_i,
  input  logic                       numbered_valid_i,
  input  uetnic_pkg::numbered_t      numbered_i,
  input  logic                       stamp_valid_i,
  input  uetnic_pkg::stamp_t         stamp_i,
  input  logic                       visit_valid_i,
  input  uetnic_pkg::visit_w168_t    visit_i,
  output logic                       visit_ready_o,
  input  logic                       express_i,
  input  logic                       may_find_i,
  output logic                       fresh_valid_o,
  output uetnic_pkg::located_w194_t  fresh_o,
  input  logic                       fresh_ready_i,
  output logic                       resent_valid_o,
  output uetnic_pkg::located_w194_t  resent_o,
  input  logic                       resent_ready_i,
  output logic                       ended_valid_o,
  output uetnic_pkg::ending_w64_t    ended_o,
  input  logic                       ended_ready_i,
  output logic                       finding_valid_o,
  output uetnic_pkg::finding_t       finding_o,
  output logic                       room_o,
  output logic                       rewinding_o,
  output logic                       value_valid_o,
  output uetnic_pkg::tracked_value_t value_o,
  output logic                       busy_o,
  output logic                       resends_o,
  output logic                       resends_loss_o,
  output logic                       resends_nack_o,
  output logic                       resends_timeout_o,
  output logic                       resends_restart_o,
  output logic                       clearing_o
);

  logic                       visit_room;
  logic                       visit_ready;
  logic                       admitted_ready;
  logic                       stamp_offered_ready;
  logic                       stamping_valid_q;
  uetnic_pkg::stamp_t         stamping_q;
  logic                       stamping_ready;
  logic                       other_event_valid;
  uetnic_pkg::tracker_event_t other_event;
  logic                       other_event_ready;
  uetnic_pkg::tracker_event_t request;
  uetnic_pkg::numbered_t      born_q;
  logic                       entries_write;
  logic [10:0]                entries_write_index;
  uetnic_pkg::tracker_t       entries_next;
  logic                       entries_index_valid;
  logic [10:0]                entries_index;
  uetnic_pkg::tracker_t       entries_state;
  uetnic_pkg::tracker_event_t event_early_q;
  logic                       event_early_valid_q;
  uetnic_pkg::tracker_event_t event_q;
  logic                       certain;
  logic                       evident_q;
  // A hole sent by this time is lost.
  logic [31:0]                cutoff_q;
  logic                       in_run;
  logic                       resendable;
  logic                       may_resend;
  logic                       lost;
  // A NACK of the first copy is stale once a second has left.
  logic                       nacked;
  logic                       rewound;
  // The tracker may have passed to another packet while the turn came.
  logic                       called;
  logic                       wanted;
  logic                       resends;
  logic                       defers;
  logic                       resumes;
  logic                       settles;
  uetnic_pkg::located_w194_t  again_q;
  logic                       again_valid_q;
  uetnic_pkg::finding_t       finding_q;
  logic                       finding_valid_q;
  logic                       fresh_out_valid;
  uetnic_pkg::located_w194_t  fresh_out;
  logic                       fresh_out_ready;
  logic                       fresh_room;
  logic                       resent_out_valid;
  uetnic_pkg::located_w194_t  resent_out;
  logic                       resent_out_ready;
  logic                       resent_room;
  uetnic_pkg::ending_w64_t    over_q;
  logic                       over_valid_q;
  logic                       ended_out_valid;
  uetnic_pkg::ending_w64_t    ended_out;
  logic                       ended_out_ready;
  logic                       ended_room;
  logic                       has_room_q;
  logic                       fencing_q;
  logic                       fence_starts;
  logic [11:0]                fresh_inside_q;
  logic [11:0]                fresh_ahead_q;
  logic [11:0]                fresh_level;
  logic [11:0]                resent_inside_q;
  logic [11:0]                resent_ahead_q;
  logic [11:0]                resent_level;
  logic [11:0]                express_inside_q;
  logic [11:0]                express_ahead_q;
  logic [11:0]                express_level;
  logic                       fence_passed_q;
  logic                       fenced_ready;
  // ROD packets in the lane of resends.
  logic [11:0]                ordered_inside_q;
  logic                       rewinding_q;
  logic                       entries_clearing;
  logic                       entries_busy;
  logic                       fresh_busy;
  logic                       resent_busy;
  logic                       ended_busy;
  logic                       busy_tap_q;
  logic                       resends_tap_q;
  logic                       resends_loss_tap_q;
  logic                       resends_nack_tap_q;
  logic                       resends_timeout_tap_q;
  logic                       resends_restart_tap_q;

  assign visit_room          = has_room_q;
  assign visit_ready         = admitted_ready && visit_room;
  assign visit_ready_o       = visit_ready;
  assign admitted_ready      = other_event_ready && !stamping_valid_q;
  assign stamp_offered_ready = !stamping_valid_q || stamping_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) stamping_valid_q <= 1'b0;
    else if (stamp_offered_ready) stamping_valid_q <= stamp_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (stamp_valid_i && stamp_offered_ready) stamping_q <= stamp_i;
  end

  assign stamping_ready              = other_event_ready;
  assign other_event_valid           = (visit_valid_i && visit_room) || stamping_valid_q;
  assign other_event.create          = 1'b0;
  assign other_event.stamp           = stamping_valid_q;
  assign other_event.visit           = stamping_valid_q ? 1'b0 : 1'b1;
  assign other_event.stamped         = stamping_q;
  assign other_event.step.sample     = visit_i.sample;
  assign other_event.step.hole       = visit_i.hole;
  assign other_event.step.cause      = visit_i.cause;
  assign other_event.step.terms      = visit_i.terms;
  assign other_event.step.probe      = visit_i.probe;
  assign other_event.step.retx       = visit_i.retx;
  assign other_event.step.doubts     = visit_i.doubts;
  assign other_event.step.failure    = visit_i.failure;
  assign other_event.step.note       = visit_i.note;
  assign other_event.step.pdc        = visit_i.pdc;
  assign other_event.step.tracker    = stamping_valid_q ? stamping_q.tracker : visit_i.tracker;
  assign other_event.step.probe_sent = visit_i.probe_sent;
  assign other_event_ready           = !numbered_valid_i;
  assign request.create              = numbered_valid_i || other_event.create;
  assign request.stamp               = numbered_valid_i ? 1'b0 : other_event.stamp;
  assign request.visit               = numbered_valid_i ? 1'b0 : other_event.visit;
  assign request.stamped             = numbered_valid_i ? stamping_q : other_event.stamped;
  assign request.step.sample         = numbered_valid_i ? visit_i.sample : other_event.step.sample;
  assign request.step.hole           = numbered_valid_i ? visit_i.hole : other_event.step.hole;
  assign request.step.cause          = numbered_valid_i ? visit_i.cause : other_event.step.cause;
  assign request.step.terms          = numbered_valid_i ? visit_i.terms : other_event.step.terms;
  assign request.step.probe          = numbered_valid_i ? visit_i.probe : other_event.step.probe;
  assign request.step.retx           = numbered_valid_i ? visit_i.retx : other_event.step.retx;
  assign request.step.doubts         = numbered_valid_i ? visit_i.doubts : other_event.step.doubts;
  assign request.step.failure        = numbered_valid_i ? visit_i.failure : other_event.step.failure;
  assign request.step.note           = numbered_valid_i ? visit_i.note : other_event.step.note;
  assign request.step.pdc            = numbered_valid_i ? visit_i.pdc : other_event.step.pdc;
  assign request.step.tracker        = numbered_valid_i ? numbered_i.packet.tracker :
      other_event.step.tracker;
  assign request.step.probe_sent     = numbered_valid_i ? visit_i.probe_sent : other_event.step.probe_sent;

  always_ff @(posedge clk_i) begin
    if (numbered_valid_i) born_q <= numbered_i;
  end

  assign entries_write           = entries_index_valid;
  assign entries_write_index     = entries_index;
  assign entries_next.pending    = event_q.create ? !born_q.void_ : (resends || (entries_state.pending &&
      !event_q.stamp));
  assign entries_next.due        = event_q.create ? 1'b0 : (defers || (entries_state.due && !resumes));
  assign entries_next.inferred   = event_q.create ? 1'b0 : entries_state.due ? entries_state.inferred :
      event_q.step.hole;
  assign entries_next.resends    = event_q.create ? 2'd0 : (event_q.stamp && event_q.stamped.resent &&
      !entries_state.resends[1]) ? (entries_state.resends + 2'd1) : entries_state.resends;
  assign entries_next.unreadable = event_q.create ? 1'b0 : (entries_state.unreadable || (event_q.stamp &&
      event_q.stamped.unreadable));
  assign entries_next.settled    = event_q.create ? 1'b0 : (entries_state.settled || settles);
  assign entries_next.result     = event_q.create ? 12'd0 : settles ? ((((entries_state.piece.manner.read &&
      !event_q.step.note.delivered) || (entries_state.piece.manner.fetch && !event_q.step.note.has_value)) &&
      !(event_q.step.note.result.outcome == 4'd1)) ? 12'd263 : event_q.step.note.result) :
      entries_state.result;
  assign entries_next.sent       = event_q.create ? now_i[31:0] : event_q.stamp ? now_i[31:0] :
      entries_state.sent;
  assign entries_next.entropy    = event_q.create ? 14'd0 : event_q.stamp ? event_q.stamped.entropy :
      entries_state.entropy;
  assign entries_next.pdc        = event_q.create ? born_q.packet.pdc : entries_state.pdc;
  assign entries_next.offset     = event_q.create ? born_q.packet.offset : entries_state.offset;
  assign entries_next.piece      = event_q.create ? born_q.packet.piece : entries_state.piece;
  assign entries_next.address    = event_q.create ? born_q.address : entries_state.address;

  always_ff @(posedge clk_i) begin
    if (numbered_valid_i || other_event_valid) event_early_q <= request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_early_valid_q <= 1'b0;
    else event_early_valid_q <= numbered_valid_i || other_event_valid;
  end

  always_ff @(posedge clk_i) begin
    if (event_early_valid_q) event_q <= event_early_q;
  end

  assign certain = !entries_state.pending && (entries_state.resends == {1'b0, event_q.step.retx});

  always_ff @(posedge clk_i) begin
    if (entries_index_valid && event_q.visit && event_q.step.sample) evident_q <= event_q.step.probe ||
        certain;
  end

  always_ff @(posedge clk_i) begin
    if (entries_index_valid && event_q.visit && event_q.step.sample) cutoff_q <= (event_q.step.probe ?
        event_q.step.probe_sent : entries_state.sent) - {8'd0, settings_i.reorder_time};
  end

  assign in_run     = entries_index_valid && event_q.visit && !(event_q.step.sample || event_q.step.hole);
  assign resendable = !(entries_state.pending || entries_state.settled || (entries_state.piece.manner.mode ==
      2'd3));
  assign may_resend = in_run && resendable;
  assign lost       = entries_index_valid && event_q.visit && event_q.step.hole && resendable &&
      !entries_state.due && (!event_q.step.doubts || entries_state.piece.manner.fetch ||
      (entries_state.piece.manner.mode == 2'd2)) && evident_q && !(1'((cutoff_q - entries_state.sent) >> 31));
  assign nacked     = may_resend && event_q.step.cause.nack && !entries_state.due && (event_q.step.retx ||
      (entries_state.resends == 2'd0));
  assign rewound    = in_run && event_q.step.cause.rewind && !entries_state.settled &&
      !(event_q.step.terms.prompt ? entries_state.pending : entries_state.due);
  assign called     = in_run && event_q.step.cause.turn && entries_state.due && (entries_state.pdc ==
      event_q.step.pdc);
  assign wanted     = lost || nacked || rewound;
  assign resends    = (wanted && event_q.step.terms.prompt) || (may_resend && event_q.step.cause.timeout) ||
      (may_resend && event_q.step.cause.restart) || (called && resendable);
  assign defers     = wanted && !event_q.step.terms.prompt;
  assign resumes    = entries_state.due && (rewound || (may_resend && event_q.step.cause.timeout) ||
      (may_resend && event_q.step.cause.restart) || called || (in_run && !(event_q.step.cause.nack ||
      event_q.step.cause.rewind || event_q.step.cause.timeout || event_q.step.cause.restart ||
      event_q.step.cause.turn)));
  assign settles    = entries_index_valid && event_q.visit && event_q.step.sample &&
      event_q.step.note.settles;

  always_ff @(posedge clk_i) begin
    if (resends) begin
      again_q.packet.pdc      <= event_q.step.pdc;
      again_q.packet.context_ <= event_q.step.terms.context_;
      again_q.packet.tracker  <= entries_index;
      again_q.packet.offset   <= entries_state.offset;
      again_q.packet.ack_now  <= 1'b1;
      again_q.packet.revoked  <= 1'b0;
      again_q.packet.piece    <= entries_state.piece;
      again_q.address         <= entries_state.address;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) again_valid_q <= 1'b0;
    else again_valid_q <= resends;
  end

  always_ff @(posedge clk_i) begin
    if (entries_index_valid && event_q.visit && (event_q.step.terms.echoes || event_q.step.hole ||
        (event_q.step.cause.nack || event_q.step.cause.rewind || event_q.step.cause.timeout ||
        event_q.step.cause.restart || event_q.step.cause.turn) || entries_state.due)) begin
      finding_q.echoes            <= event_q.step.terms.echoes;
      finding_q.evident           <= certain;
      finding_q.lost              <= lost;
      finding_q.timed_out         <= may_resend && event_q.step.cause.timeout && event_q.step.terms.silence &&
          !entries_state.due;
      finding_q.defers            <= defers;
      finding_q.resumes           <= resumes;
      finding_q.takes             <= event_q.step.cause.turn;
      finding_q.owner.destination <= event_q.step.terms.context_;
      finding_q.owner.pdc         <= event_q.step.pdc;
      finding_q.manner            <= entries_state.piece.manner;
      finding_q.payload           <= entries_state.piece.manner.read ? 14'd0 : entries_state.piece.length;
      finding_q.offset            <= entries_state.offset[7:0];
      finding_q.age               <= now_i[31:0] - entries_state.sent;
      finding_q.entropy           <= entries_state.entropy;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) finding_valid_q <= 1'b0;
    else finding_valid_q <= entries_index_valid && event_q.visit && (event_q.step.terms.echoes ||
        event_q.step.hole || (event_q.step.cause.nack || event_q.step.cause.rewind ||
        event_q.step.cause.timeout || event_q.step.cause.restart || event_q.step.cause.turn) ||
        entries_state.due);
  end

  assign fresh_out_ready  = fresh_ready_i;
  assign resent_out_ready = resent_ready_i;

  always_ff @(posedge clk_i) begin
    if (in_run && !(event_q.step.cause.nack || event_q.step.cause.rewind || event_q.step.cause.timeout ||
        event_q.step.cause.restart || event_q.step.cause.turn)) begin
      over_q.pdc      <= event_q.step.pdc;
      over_q.tracker  <= entries_index;
      over_q.ticket   <= entries_state.piece.ticket;
      over_q.manner   <= entries_state.piece.manner;
      over_q.last     <= entries_state.piece.last;
      over_q.unwanted <= (|entries_state.result.outcome) && !entries_state.piece.last;
      over_q.pending  <= entries_state.pending;
      over_q.failed   <= |event_q.step.failure.outcome;
      over_q.result   <= entries_state.unreadable ? 12'd1024 : entries_state.settled ? entries_state.result :
          event_q.step.failure;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) over_valid_q <= 1'b0;
    else over_valid_q <= in_run && !(event_q.step.cause.nack || event_q.step.cause.rewind ||
        event_q.step.cause.timeout || event_q.step.cause.restart || event_q.step.cause.turn);
  end

  assign ended_out_ready = fenced_ready && (!ended_out.pending || fence_passed_q);

  always_ff @(posedge clk_i) begin
    if (rst_i) has_room_q <= 1'b0;
    else has_room_q <= resent_room && ended_room && may_find_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) fencing_q <= 1'b0;
    else if (fence_starts) fencing_q <= 1'b1;
    else if (ended_out_valid && (!ended_out.pending || fence_passed_q) && fenced_ready) fencing_q <= 1'b0;
  end

  assign fence_starts = ended_out_valid && ended_out.pending && !fencing_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) fresh_inside_q <= 12'd0;
    else fresh_inside_q <= fresh_level;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) fresh_ahead_q <= 12'd0;
    else if (fence_starts) fresh_ahead_q <= fresh_level;
    else if (entries_index_valid && event_q.stamp && !(event_q.stamped.resent || event_q.stamped.express) &&
        (|fresh_ahead_q)) fresh_ahead_q <= fresh_ahead_q - 12'd1;
  end

  assign fresh_level = ((numbered_valid_i && !(numbered_i.void_ || express_i)) ^ (entries_index_valid &&
      event_q.stamp && !(event_q.stamped.resent || event_q.stamped.express))) ? ((numbered_valid_i &&
      !(numbered_i.void_ || express_i)) ? (fresh_inside_q + 12'd1) : (fresh_inside_q - 12'd1)) :
      fresh_inside_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) resent_inside_q <= 12'd0;
    else resent_inside_q <= resent_level;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resent_ahead_q <= 12'd0;
    else if (fence_starts) resent_ahead_q <= resent_level;
    else if (entries_index_valid && event_q.stamp && event_q.stamped.resent && (|resent_ahead_q))
        resent_ahead_q <= resent_ahead_q - 12'd1;
  end

  assign resent_level = (again_valid_q ^ (entries_index_valid && event_q.stamp && event_q.stamped.resent)) ?
      (again_valid_q ? (resent_inside_q + 12'd1) : (resent_inside_q - 12'd1)) : resent_inside_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) express_inside_q <= 12'd0;
    else express_inside_q <= express_level;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) express_ahead_q <= 12'd0;
    else if (fence_starts) express_ahead_q <= express_level;
    else if (entries_index_valid && event_q.stamp && event_q.stamped.express && (|express_ahead_q))
        express_ahead_q <= express_ahead_q - 12'd1;
  end

  assign express_level = (express_i ^ (entries_index_valid && event_q.stamp && event_q.stamped.express)) ?
      (express_i ? (express_inside_q + 12'd1) : (express_inside_q - 12'd1)) : express_inside_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) fence_passed_q <= 1'b0;
    else if (ended_out_valid && (!ended_out.pending || fence_passed_q) && fenced_ready) fence_passed_q <=
        1'b0;
    else if (fencing_q && (!(|fresh_ahead_q) && !(|resent_ahead_q) && !(|express_ahead_q))) fence_passed_q <=
        1'b1;
  end

  assign fenced_ready = ended_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) ordered_inside_q <= 12'd0;
    else ordered_inside_q <= ((again_valid_q && (again_q.packet.piece.manner.mode == 2'd1)) ^
        (entries_index_valid && event_q.stamp && event_q.stamped.resent && event_q.stamped.ordered)) ?
        ((again_valid_q && (again_q.packet.piece.manner.mode == 2'd1)) ? (ordered_inside_q + 12'd1) :
        (ordered_inside_q - 12'd1)) : ordered_inside_q;
  end

  assign fresh_valid_o   = fresh_out_valid;
  assign fresh_o         = fresh_out;
  assign resent_valid_o  = resent_out_valid;
  assign resent_o        = resent_out;
  assign ended_valid_o   = ended_out_valid && (!ended_out.pending || fence_passed_q);
  assign ended_o         = ended_out;
  assign finding_valid_o = finding_valid_q;
  assign finding_o       = finding_q;
  assign room_o          = fresh_room;

  always_ff @(posedge clk_i) begin
    if (rst_i) rewinding_q <= 1'b0;
    else rewinding_q <= |ordered_inside_q;
  end

  assign rewinding_o     = rewinding_q;
  assign value_valid_o   = settles && event_q.step.note.has_value;
  assign value_o.tracker = entries_index;
  assign value_o.value   = event_q.step.note.value;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= stamping_valid_q || entries_busy || fresh_busy || resent_busy || ended_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_tap_q <= 1'b0;
    else resends_tap_q <= resends;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_loss_tap_q <= 1'b0;
    else resends_loss_tap_q <= resends && (called ? entries_state.inferred : event_q.step.hole);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_nack_tap_q <= 1'b0;
    else resends_nack_tap_q <= resends && !((called ? entries_state.inferred : event_q.step.hole) ||
        (may_resend && event_q.step.cause.timeout) || (may_resend && event_q.step.cause.restart));
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_timeout_tap_q <= 1'b0;
    else resends_timeout_tap_q <= may_resend && event_q.step.cause.timeout;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_restart_tap_q <= 1'b0;
    else resends_restart_tap_q <= may_resend && event_q.step.cause.restart;
  end

  assign busy_o            = busy_tap_q;
  assign resends_o         = resends_tap_q;
  assign resends_loss_o    = resends_loss_tap_q;
  assign resends_nack_o    = resends_nack_tap_q;
  assign resends_timeout_o = resends_timeout_tap_q;
  assign resends_restart_o = resends_restart_tap_q;
  assign clearing_o        = entries_clearing;

  uetnic_table_entries u_entries (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (numbered_valid_i || other_event_valid),
    .request_i       (request.step.tracker),
    .write_valid_i   (entries_write),
    .write_i         (entries_write_index),
    .write_state_i   (entries_next),
    .index_valid_o   (entries_index_valid),
    .index_o         (entries_index),
    .state_o         (entries_state),
    .clearing_o      (entries_clearing),
    .busy_o          (entries_busy)
  );

  uetnic_fifo_fresh u_fresh (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (numbered_valid_i && !(numbered_i.void_ || express_i)),
    .in_i        ({numbered_i.packet, numbered_i.address}),
    .out_valid_o (fresh_out_valid),
    .out_o       (fresh_out),
    .out_ready_i (fresh_out_ready),
    .room_o      (fresh_room),
    .busy_o      (fresh_busy)
  );

  uetnic_fifo_resent u_resent (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (again_valid_q),
    .in_i        (again_q),
    .out_valid_o (resent_out_valid),
    .out_o       (resent_out),
    .out_ready_i (resent_out_ready),
    .room_o      (resent_room),
    .busy_o      (resent_busy)
  );

  uetnic_fifo_ended u_ended (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (over_valid_q),
    .in_i        (over_q),
    .out_valid_o (ended_out_valid),
    .out_o       (ended_out),
    .out_ready_i (ended_out_ready),
    .room_o      (ended_room),
    .busy_o      (ended_busy)
  );

`ifndef SYNTHESIS
  logic fresh_waited_q;
  logic resent_waited_q;
  logic ended_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) fresh_waited_q <= 1'b0;
    else fresh_waited_q <= fresh_out_valid && !fresh_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resent_waited_q <= 1'b0;
    else resent_waited_q <= resent_out_valid && !resent_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ended_waited_q <= 1'b0;
    else ended_waited_q <= ended_out_valid && (!ended_out.pending || fence_passed_q) && !fenced_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!stamp_valid_i || stamp_offered_ready)
        else $error("%m: a stamp was lost");
      assert (!fresh_waited_q || fresh_out_valid)
        else $error("%m: fresh was withdrawn before it was taken");
      assert (!resent_waited_q || resent_out_valid)
        else $error("%m: resent was withdrawn before it was taken");
      assert (!ended_waited_q || (ended_out_valid && (!ended_out.pending || fence_passed_q)))
        else $error("%m: ended was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{now_i, settings_i, born_q, event_q};

endmodule
