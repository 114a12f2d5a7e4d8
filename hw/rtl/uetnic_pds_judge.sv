// Code generated from receiver/judge.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Decides a packet's fate. It gets all that it needs, or nothing.
//
// A response that an ACK's loss must not turn into the default is kept until CLEAR_PSN passes it: a refusal,
// a fetch's old value or a deferral.
module uetnic_pds_judge (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  plea_valid_i,
  input  uetnic_pkg::plea_t     plea_i,
  input  uetnic_pkg::findings_t findings_i,
  output uetnic_pkg::fate_w26_t fate_o,
  output logic                  requests_received_o,
  output logic                  requests_refused_o,
  output logic                  rx_stray_responses_o,
  output logic                  rx_duplicates_o,
  output logic                  rx_out_of_window_o,
  output logic                  rx_out_of_order_o,
  output logic                  rx_no_response_room_o,
  output logic                  rx_inbox_full_o
);

  logic                  numbered;
  logic                  unseen;
  logic                  duplicate;
  logic                  refused;
  logic                  sound;
  uetnic_pkg::action_t   does;
  logic                  stores;
  logic                  owes;
  logic                  tells;
  logic                  early;
  logic                  timely;
  logic                  no_store;
  logic                  no_slot;
  logic                  no_inbox;
  logic                  lacks;
  logic                  taken;
  logic                  marks;
  logic                  closes;
  logic                  resent;
  uetnic_pkg::fate_w26_t fate_q;
  logic                  requests_received_tap_q;
  logic                  requests_refused_tap_q;
  logic                  rx_stray_responses_tap_q;
  logic                  rx_duplicates_tap_q;
  logic                  rx_out_of_window_tap_q;
  logic                  rx_out_of_order_tap_q;
  logic                  rx_no_response_room_tap_q;
  logic                  rx_inbox_full_tap_q;

  assign numbered      = plea_i.numbered && plea_i.admitted;
  assign unseen        = numbered && findings_i.standing.in_window && !findings_i.standing.received;
  assign duplicate     = numbered && findings_i.standing.received;
  assign refused       = plea_i.refused || findings_i.spent;
  assign sound         = !(refused || plea_i.stray);
  assign does.writes   = sound && plea_i.action.writes;
  assign does.carries  = sound && plea_i.action.carries;
  assign does.posts    = sound && plea_i.action.posts;
  assign does.defers   = sound && plea_i.action.defers;
  assign does.reads    = sound && plea_i.action.reads;
  assign does.atomic   = sound && plea_i.action.atomic;
  assign does.fetches  = sound && plea_i.action.fetches;
  assign does.delivers = sound && plea_i.action.delivers;
  assign stores        = plea_i.numbered && (refused || does.fetches || does.defers);
  assign owes          = plea_i.numbered && does.reads;
  assign tells         = findings_i.sighting.watched && findings_i.vacancy.watcher_open && !(does.posts &&
      findings_i.sighting.own) && (refused || (findings_i.standing.next && (findings_i.standing.leaps ||
      findings_i.sighting.ends || plea_i.final_)));
  assign early         = unseen && !findings_i.standing.next && (plea_i.ordered || (refused && plea_i.follows)
      || (does.posts && findings_i.sighting.watched && !findings_i.sighting.own));
  assign timely        = (unseen && !early) || plea_i.loose;
  assign no_store      = stores && !findings_i.guarantee.fits;
  assign no_slot       = owes && !findings_i.slot;
  assign no_inbox      = (does.posts && !findings_i.vacancy.event_) || (does.carries &&
      !findings_i.vacancy.payload) || (tells && !findings_i.vacancy.watcher_event);
  assign lacks         = timely && (no_store || no_slot || no_inbox);
  assign taken         = timely && !lacks;
  assign marks         = taken && plea_i.numbered;
  assign closes        = plea_i.kind.close && findings_i.standing.in_window && findings_i.standing.highest;
  assign resent        = duplicate && plea_i.retx;

  always_ff @(posedge clk_i) begin
    if (plea_valid_i) begin
      fate_q.marks   <= marks;
      fate_q.acts    <= taken && sound;
      fate_q.refused <= taken && refused;
      fate_q.posts   <= taken && does.posts;
      fate_q.carries <= taken && does.carries;
      fate_q.tells   <= marks && tells;
      fate_q.owes    <= taken && owes;
      fate_q.stores  <= taken && stores;
      fate_q.replays <= resent && findings_i.guarantee.kept;
      fate_q.closes  <= closes;
      fate_q.urgent  <= (marks && (stores || plea_i.eager)) || resent || closes || plea_i.kind.probe ||
          (plea_i.kind.clear && findings_i.guarantee.uncovers);
      fate_q.echoes  <= taken && plea_i.answered && !does.reads;
      fate_q.early   <= early;
      fate_q.blocked <= plea_i.numbered && findings_i.standing.next && (lacks || !plea_i.admitted);
      fate_q.nack    <= (lacks && (plea_i.numbered || plea_i.answered)) || (early && plea_i.ordered &&
          findings_i.news);
      fate_q.code    <= early ? uetnic_pkg::NackRodOoo : no_store ? uetnic_pkg::NackNoGtdDelAvail : no_slot ?
          uetnic_pkg::NackNoResource : uetnic_pkg::NackNoSesMsgAvail;
      fate_q.missing <= findings_i.standing.in_window && !findings_i.standing.received;
      fate_q.next    <= findings_i.standing.next;
      fate_q.highest <= findings_i.standing.highest;
    end
  end

  assign fate_o = fate_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) requests_received_tap_q <= 1'b0;
    else requests_received_tap_q <= plea_valid_i && (taken && sound);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) requests_refused_tap_q <= 1'b0;
    else requests_refused_tap_q <= plea_valid_i && (taken && refused);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_stray_responses_tap_q <= 1'b0;
    else rx_stray_responses_tap_q <= plea_valid_i && (taken && plea_i.stray);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_duplicates_tap_q <= 1'b0;
    else rx_duplicates_tap_q <= plea_valid_i && duplicate;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_out_of_window_tap_q <= 1'b0;
    else rx_out_of_window_tap_q <= plea_valid_i && (numbered && !(findings_i.standing.in_window ||
        findings_i.standing.received));
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_out_of_order_tap_q <= 1'b0;
    else rx_out_of_order_tap_q <= plea_valid_i && early;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_no_response_room_tap_q <= 1'b0;
    else rx_no_response_room_tap_q <= plea_valid_i && (lacks && (no_store || no_slot));
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_inbox_full_tap_q <= 1'b0;
    else rx_inbox_full_tap_q <= plea_valid_i && (lacks && !(no_store || no_slot));
  end

  assign requests_received_o   = requests_received_tap_q;
  assign requests_refused_o    = requests_refused_tap_q;
  assign rx_stray_responses_o  = rx_stray_responses_tap_q;
  assign rx_duplicates_o       = rx_duplicates_tap_q;
  assign rx_out_of_window_o    = rx_out_of_window_tap_q;
  assign rx_out_of_order_o     = rx_out_of_order_tap_q;
  assign rx_no_response_room_o = rx_no_response_room_tap_q;
  assign rx_inbox_full_o       = rx_inbox_full_tap_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{plea_i, findings_i, does};

endmodule
