// Code generated from ses/cutter.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Keeps each PDC's messages in a linked list, and cuts a packet from the oldest on each granted turn. When
// that ends the message, a second event three cycles later moves the next one up, just in time for the next
// turn; the same event pays for the packet under receiver credit. A turn goes to a resend first, if any
// waits.
module uetnic_cutter (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::settings_t     settings_i,
  input  logic                      granted_i,
  input  uetnic_pkg::supply_t       supply_i,
  input  logic                      halt_valid_i,
  input  uetnic_pkg::halt_t         halt_i,
  output logic                      halt_ready_o,
  input  logic                      arrear_valid_i,
  input  uetnic_pkg::arrear_t       arrear_i,
  output logic                      arrear_ready_o,
  input  logic                      grant_valid_i,
  input  uetnic_pkg::grant_w34_t    grant_i,
  output logic                      grant_ready_o,
  input  logic                      turn_valid_i,
  input  logic [9:0]                turn_i,
  input  logic                      posting_valid_i,
  input  uetnic_pkg::posting_w145_t posting_i,
  output logic                      posting_ready_o,
  input  logic                      retirement_valid_i,
  input  uetnic_pkg::retirement_t   retirement_i,
  output logic                      retirement_ready_o,
  input  uetnic_pkg::advice_t       advice_i,
  output logic                      candidate_valid_o,
  output uetnic_pkg::joining_t      candidate_o,
  input  logic                      candidate_ready_i,
  output logic                      room_o,
  output uetnic_pkg::offer_w4_t     offer_o,
  output uetnic_pkg::cost_t         cost_o,
  output logic                      cut_valid_o,
  output uetnic_pkg::cut_t          cut_o,
  output logic                      pass_valid_o,
  output uetnic_pkg::pass_t         pass_o,
  output logic                      owing_valid_o,
  output uetnic_pkg::arrear_t       owing_o,
  output logic                      target_valid_o,
  output uetnic_pkg::grant_w34_t    target_o,
  output logic                      busy_o,
  output logic                      clearing_o
);

  uetnic_pkg::cutting_t      cut;
  logic                      cut_valid;
  uetnic_pkg::joining_t      listing;
  logic                      listing_valid;
  logic                      candidates_out_valid;
  uetnic_pkg::joining_t      candidates_out;
  logic                      candidates_out_ready;
  logic                      candidates_room;
  logic                      halt_ready;
  logic                      arrear_ready;
  logic                      grant_ready;
  logic                      next_hint_valid;
  uetnic_pkg::hint_t         next_hint;
  logic                      next_hint_ready;
  logic                      posting_ready;
  logic                      retirement_ready;
  logic                      hint_valid_q;
  uetnic_pkg::hint_t         hint_q;
  logic                      hint_ready;
  logic                      events_posting_ready;
  logic                      events_retirement_ready;
  logic                      events_hint_ready;
  logic                      events_request_valid;
  uetnic_pkg::queue_event_t  events_request;
  logic                      queues_write;
  logic [9:0]                queues_write_index;
  uetnic_pkg::send_queue_t   queues_next;
  logic                      queues_index_valid;
  logic [9:0]                queues_index;
  uetnic_pkg::send_queue_t   queues_state;
  uetnic_pkg::queue_event_t  event_early_q;
  logic                      event_early_valid_q;
  uetnic_pkg::queue_event_t  event_q;
  uetnic_pkg::message_link_t linked_q;
  logic                      linked_valid_q;
  logic                      link_read_q;
  logic                      link_read_valid_q;
  uetnic_pkg::message_w123_t behind_response_q;
  uetnic_pkg::message_w123_t behind_work_q;
  uetnic_pkg::message_w123_t next_message_q;
  logic [13:0]               full_payload_q;
  logic                      fits;
  logic                      last;
  logic                      only_message;
  uetnic_pkg::means_t        means;
  uetnic_pkg::offer_w4_t     offering_offer;
  logic                      offering_starved;
  logic                      starts;
  logic                      owes;
  logic                      forgives;
  logic                      lists;
  logic                      shortens;
  uetnic_pkg::send_queue_t   choice_next;
  uetnic_pkg::joining_t      listed_q;
  logic                      listed_valid_q;
  uetnic_pkg::cutting_t      turned_q;
  logic                      turned_valid_q;
  logic [13:0]               overhead_q;
  // The most that a packet counts for in a window.
  logic [13:0]               full_packet_q;
  uetnic_pkg::cost_t         cost;
  logic [13:0]               price_q;
  uetnic_pkg::means_t        wallet_means;
  logic                      wallet_target_valid;
  uetnic_pkg::grant_w34_t    wallet_target;
  uetnic_pkg::arrear_t       owing_q;
  logic                      owing_valid_q;
  logic                      resends;
  logic                      asking_ack_now;
  uetnic_pkg::cut_t          packet_q;
  logic                      packet_valid_q;
  uetnic_pkg::pass_t         pass_q;
  logic                      pass_valid_q;
  logic                      candidates_busy;
  logic                      queues_clearing;
  logic                      queues_busy;
  logic                      wallet_busy;
  logic                      wallet_clearing;
  logic                      busy_tap_q;
  logic                      clearing_tap_q;

  // For a queued message's slot, the message behind it.
  (* ram_style = "block" *) logic [122:0] response_links [2048];

  // For a queued message's slot, the message behind it.
  (* ram_style = "block" *) logic [122:0] work_links [4096];

  assign cut                  = turned_q;
  assign cut_valid            = turned_valid_q;
  assign listing              = listed_q;
  assign listing_valid        = listed_valid_q;
  assign candidates_out_ready = candidate_ready_i;
  assign halt_ready           = next_hint_ready;
  assign halt_ready_o         = halt_ready;
  assign arrear_ready         = next_hint_ready && !halt_valid_i;
  assign arrear_ready_o       = arrear_ready;
  assign grant_ready          = next_hint_ready && !halt_valid_i && !arrear_valid_i;
  assign grant_ready_o        = grant_ready;
  assign next_hint_valid      = grant_valid_i || halt_valid_i || arrear_valid_i;
  assign next_hint.pause      = halt_valid_i;
  assign next_hint.failed     = halt_valid_i && halt_i.failed;
  assign next_hint.wakes      = halt_valid_i && halt_i.wakes;
  assign next_hint.owe        = halt_valid_i ? 1'b0 : arrear_valid_i;
  assign next_hint.grant      = halt_valid_i ? 1'b0 : arrear_valid_i ? 1'b0 : 1'b1;
  assign next_hint.pdc        = halt_valid_i ? halt_i.pdc : arrear_valid_i ? arrear_i.owner.pdc : grant_i.pdc;
  assign next_hint.number     = halt_valid_i ? grant_i.credit : arrear_valid_i ? {16'd0, arrear_i.offset} :
      grant_i.credit;
  assign next_hint_ready      = !hint_valid_q;
  assign posting_ready        = events_posting_ready;
  assign posting_ready_o      = posting_ready;
  assign retirement_ready     = events_retirement_ready;
  assign retirement_ready_o   = retirement_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) hint_valid_q <= 1'b0;
    else hint_valid_q <= hint_valid_q ? !hint_ready : next_hint_valid;
  end

  always_ff @(posedge clk_i) begin
    if (next_hint_valid && next_hint_ready) hint_q <= next_hint;
  end

  assign hint_ready         = events_hint_ready;
  assign queues_write       = queues_index_valid;
  assign queues_write_index = queues_index;
  assign queues_next        = choice_next;

  always_ff @(posedge clk_i) begin
    if (events_request_valid) event_early_q <= events_request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_early_valid_q <= 1'b0;
    else event_early_valid_q <= events_request_valid;
  end

  always_ff @(posedge clk_i) begin
    if (event_early_valid_q) event_q <= event_early_q;
  end

  always_ff @(posedge clk_i) begin
    if (queues_index_valid && event_q.post && queues_state.queued) begin
      linked_q.from <= queues_state.tail;
      linked_q.to   <= event_q.posting.message;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) linked_valid_q <= 1'b0;
    else linked_valid_q <= queues_index_valid && event_q.post && queues_state.queued;
  end

  always_ff @(posedge clk_i) begin
    if (cut_valid) link_read_q <= cut.before_.head.manner.response;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) link_read_valid_q <= 1'b0;
    else link_read_valid_q <= cut_valid;
  end

  always_ff @(posedge clk_i) begin
    if (cut_valid) behind_response_q <= response_links[cut.before_.head.ticket.slot[10:0]];
  end

  always_ff @(posedge clk_i) begin
    if (cut_valid) behind_work_q <= work_links[cut.before_.head.ticket.slot];
  end

  always_ff @(posedge clk_i) begin
    if (link_read_valid_q) next_message_q <= link_read_q ? behind_response_q : behind_work_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) full_payload_q <= 14'd0;
    else full_payload_q <= settings_i.mtu[1] ? (settings_i.mtu[0] ? 14'h2000 : 14'd4096) : settings_i.mtu[0] ?
        14'd2048 : 14'd1024;
  end

  assign fits         = settings_i.mtu[1] ? (settings_i.mtu[0] ? (!(|queues_state.head.length[31:14]) &&
      !(queues_state.head.length[13] && (|queues_state.head.length[12:0]))) :
      (!(|queues_state.head.length[31:13]) && !(queues_state.head.length[12] &&
      (|queues_state.head.length[11:0])))) : settings_i.mtu[0] ? (!(|queues_state.head.length[31:12]) &&
      !(queues_state.head.length[11] && (|queues_state.head.length[10:0]))) :
      (!(|queues_state.head.length[31:11]) && !(queues_state.head.length[10] &&
      (|queues_state.head.length[9:0])));
  assign last         = queues_state.failed || fits;
  assign only_message = queues_state.head.ticket.slot == queues_state.tail;
  assign means        = wallet_means;
  assign starts       = (event_q.post && !queues_state.queued) || event_q.advance;
  assign owes         = event_q.owe && (|queues_state.in_flight) && !queues_state.failed &&
      !queues_state.owed[9];
  assign forgives     = event_q.failed || (event_q.retire && (queues_state.in_flight == 9'd1));
  assign lists        = (!queues_state.listed && (event_q.post || (event_q.retire && queues_state.queued) ||
      owes || (queues_state.credited && (event_q.grant || event_q.failed || event_q.wakes)))) || (event_q.turn
      && queues_state.astray);
  assign shortens     = event_q.retire && event_q.unwanted && (queues_state.head.ticket.slot ==
      event_q.posting.message.ticket.slot);

  always_ff @(posedge clk_i) begin
    if (queues_index_valid && lists) begin
      listed_q.opens                 <= (event_q.post && event_q.posting.opens) || (event_q.turn &&
          queues_state.astray);
      listed_q.candidate.destination <= queues_next.destination;
      listed_q.candidate.pdc         <= queues_index;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) listed_valid_q <= 1'b0;
    else listed_valid_q <= queues_index_valid && lists;
  end

  always_ff @(posedge clk_i) begin
    if (queues_index_valid && event_q.turn) begin
      turned_q.pdc     <= queues_index;
      turned_q.granted <= granted_i;
      turned_q.last    <= last;
      turned_q.advance <= granted_i && last && !only_message && !queues_state.owes;
      turned_q.starved <= offering_starved;
      turned_q.asks    <= offering_starved && means.asks;
      turned_q.length  <= (fits && !queues_state.owes) ? queues_state.head.length[13:0] : full_payload_q;
      turned_q.before_ <= queues_state;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) turned_valid_q <= 1'b0;
    else turned_valid_q <= queues_index_valid && event_q.turn;
  end

  always_ff @(posedge clk_i) begin
    if (queues_index_valid && event_q.turn) overhead_q <= {8'd0, queues_state.head.manner.headroom} +
        ((settings_i.protection == 2'd1) ? (settings_i.ipv6 ? 14'd80 : 14'd76) : (settings_i.protection ==
        2'd2) ? 14'd48 : 14'd52);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) full_packet_q <= 14'd0;
    else full_packet_q <= (settings_i.mtu[1] ? (settings_i.mtu[0] ? 14'h2000 : 14'd4096) : settings_i.mtu[0] ?
        14'd2048 : 14'd1024) + 14'd140;
  end

  assign cost.payload = cut.before_.failed ? 14'd0 : cut.length;
  assign cost.nominal = cut.before_.owes ? full_packet_q : (cut.before_.failed ||
      ((cut.before_.head.manner.mode == 2'd2) || (cut.before_.head.manner.mode == 2'd3))) ? 14'd0 :
      ((cut.before_.head.manner.read ? 14'd0 : cut.length) + overhead_q);

  always_ff @(posedge clk_i) begin
    if (cut_valid) price_q <= cost.nominal;
  end

  always_ff @(posedge clk_i) begin
    if (queues_index_valid && (owes || (event_q.turn && queues_state.owes))) begin
      owing_q.takes             <= event_q.turn;
      owing_q.first             <= !queues_state.owes;
      owing_q.owner.destination <= queues_state.destination;
      owing_q.owner.pdc         <= queues_index;
      owing_q.offset            <= event_q.number[7:0];
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) owing_valid_q <= 1'b0;
    else owing_valid_q <= queues_index_valid && (owes || (event_q.turn && queues_state.owes));
  end

  assign resends           = cut.granted && cut.before_.owes;
  assign candidate_valid_o = candidates_out_valid;
  assign candidate_o       = candidates_out;
  assign room_o            = candidates_room;
  assign offer_o           = offering_offer;
  assign cost_o            = cost;

  always_ff @(posedge clk_i) begin
    if (cut_valid && cut.granted && !cut.before_.owes) begin
      packet_q.owner.destination <= cut.before_.destination;
      packet_q.owner.pdc         <= cut.pdc;
      packet_q.void_             <= cut.before_.failed;
      packet_q.ack_now           <= asking_ack_now;
      packet_q.nominal           <= cost.nominal;
      packet_q.piece.ticket      <= cut.before_.head.ticket;
      packet_q.piece.manner      <= cut.before_.head.manner;
      packet_q.piece.position    <= cut.before_.position;
      packet_q.piece.last        <= cut.last;
      packet_q.piece.length      <= cut.length;
      packet_q.address           <= cut.before_.head.address + {32'd0, cut.before_.position, 10'd0};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_valid_q <= 1'b0;
    else packet_valid_q <= cut_valid && cut.granted && !cut.before_.owes;
  end

  assign cut_valid_o = packet_valid_q;
  assign cut_o       = packet_q;

  always_ff @(posedge clk_i) begin
    if (cut_valid && (resends || (cut.before_.credited && !cut.granted))) begin
      pass_q.pdc     <= cut.pdc;
      pass_q.resends <= resends;
      pass_q.starved <= cut.starved;
      pass_q.asks    <= cut.asks;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pass_valid_q <= 1'b0;
    else pass_valid_q <= cut_valid && (resends || (cut.before_.credited && !cut.granted));
  end

  assign pass_valid_o   = pass_valid_q;
  assign pass_o         = pass_q;
  assign owing_valid_o  = owing_valid_q && (!owing_q.takes || cut.granted);
  assign owing_o        = owing_q;
  assign target_valid_o = wallet_target_valid;
  assign target_o       = wallet_target;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= hint_valid_q || turned_valid_q || candidates_busy || queues_busy || wallet_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= queues_clearing || wallet_clearing;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (linked_valid_q && linked_q.to.manner.response) response_links[linked_q.from[10:0]] <= linked_q.to;
  end

  always_ff @(posedge clk_i) begin
    if (linked_valid_q && !linked_q.to.manner.response) work_links[linked_q.from] <= linked_q.to;
  end

  uetnic_fifo_candidates u_candidates (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (listing_valid),
    .in_i        (listing),
    .out_valid_o (candidates_out_valid),
    .out_o       (candidates_out),
    .out_ready_i (candidates_out_ready),
    .room_o      (candidates_room),
    .busy_o      (candidates_busy)
  );

  uetnic_cutter_events u_events (
    .clk_i              (clk_i),
    .rst_i              (rst_i),
    .turn_valid_i       (turn_valid_i),
    .turn_i             (turn_i),
    .posting_valid_i    (posting_valid_i),
    .posting_i          (posting_i),
    .posting_ready_o    (events_posting_ready),
    .retirement_valid_i (retirement_valid_i),
    .retirement_i       (retirement_i),
    .retirement_ready_o (events_retirement_ready),
    .hint_valid_i       (hint_valid_q),
    .hint_i             (hint_q),
    .hint_ready_o       (events_hint_ready),
    .sequel_valid_i     (cut_valid),
    .sequel_i           ({cut.pdc, cut.advance, cut.granted && cut.before_.credited}),
    .room_i             (candidates_room),
    .request_valid_o    (events_request_valid),
    .request_o          (events_request)
  );

  uetnic_table_queues u_queues (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (events_request_valid),
    .request_i       (events_request.posting.owner.pdc),
    .write_valid_i   (queues_write),
    .write_i         (queues_write_index),
    .write_state_i   (queues_next),
    .index_valid_o   (queues_index_valid),
    .index_o         (queues_index),
    .state_o         (queues_state),
    .clearing_o      (queues_clearing),
    .busy_o          (queues_busy)
  );

  uetnic_cutter_offer u_offering (
    .clk_i     (clk_i),
    .rst_i     (rst_i),
    .state_i   (queues_state),
    .supply_i  (supply_i),
    .solvent_i (means.solvent),
    .mtu_i     (settings_i.mtu),
    .offer_o   (offering_offer),
    .starved_o (offering_starved)
  );

  uetnic_cutter_choice u_choice (
    .clk_i     (clk_i),
    .rst_i     (rst_i),
    .turn_i    (event_q.turn),
    .granted_i (granted_i),
    .cut_i     ({event_q.post ? event_q.posting.owner.destination : queues_state.destination,
        queues_state.owes ? (event_q.post || queues_state.queued) : offering_offer.more, offering_offer.more,
        (event_q.post && event_q.posting.opens) ? queues_state.listed : (queues_state.astray &&
        !event_q.turn), event_q.post ? (settings_i.rccc && !((event_q.posting.message.manner.mode == 2'd2) ||
        (event_q.posting.message.manner.mode == 2'd3))) : queues_state.credited, queues_state.owes ?
        (|queues_state.owed[9:1]) : (owes || (queues_state.owes && !forgives)), queues_state.owes ?
        (queues_state.owed - 10'd1) : !forgives ? (owes ? (queues_state.owed + 10'd1) : queues_state.owed) :
        10'd0, (queues_state.failed && !(event_q.post && event_q.posting.opens)) || event_q.failed,
        !event_q.retire && (queues_state.paused || (event_q.pause && (|queues_state.in_flight))),
        queues_state.owes ? (event_q.retire ? (queues_state.in_flight - 9'd1) : queues_state.in_flight) :
        (queues_state.in_flight + 9'd1), event_q.post ? event_q.posting.message.ticket.slot :
        queues_state.tail, queues_state.owes ? (starts ? 22'd0 : queues_state.position) :
        (queues_state.position + {18'd0, full_payload_q[13:10]}), event_q.advance ? {next_message_q.ticket,
        next_message_q.manner} : starts ? {event_q.posting.message.ticket, event_q.posting.message.manner} :
        {queues_state.head.ticket, queues_state.head.manner}, queues_state.owes ? (shortens ? 32'd0 :
        event_q.advance ? next_message_q.length : starts ? event_q.posting.message.length :
        queues_state.head.length) : {queues_state.head.length[31:10] - {18'd0, full_payload_q[13:10]},
        queues_state.head.length[9:0]}, event_q.advance ? next_message_q.address : starts ?
        event_q.posting.message.address : queues_state.head.address}),
    .uncut_i   ({event_q.post ? event_q.posting.owner.destination : queues_state.destination, event_q.post ||
        queues_state.queued, lists || (queues_state.listed && !(event_q.turn && !offering_offer.packet)),
        (event_q.post && event_q.posting.opens) ? queues_state.listed : (queues_state.astray &&
        !event_q.turn), event_q.post ? (settings_i.rccc && !((event_q.posting.message.manner.mode == 2'd2) ||
        (event_q.posting.message.manner.mode == 2'd3))) : queues_state.credited, owes || (queues_state.owes &&
        !forgives), !forgives ? (owes ? (queues_state.owed + 10'd1) : queues_state.owed) : 10'd0,
        (queues_state.failed && !(event_q.post && event_q.posting.opens)) || event_q.failed, !event_q.retire
        && (queues_state.paused || (event_q.pause && (|queues_state.in_flight))), event_q.retire ?
        (queues_state.in_flight - 9'd1) : queues_state.in_flight, event_q.post ?
        event_q.posting.message.ticket.slot : queues_state.tail, starts ? 22'd0 : queues_state.position,
        event_q.advance ? {next_message_q.ticket, next_message_q.manner} : starts ?
        {event_q.posting.message.ticket, event_q.posting.message.manner} : {queues_state.head.ticket,
        queues_state.head.manner}, shortens ? 32'd0 : event_q.advance ? next_message_q.length : starts ?
        event_q.posting.message.length : queues_state.head.length, event_q.advance ? next_message_q.address :
        starts ? event_q.posting.message.address : queues_state.head.address}),
    .next_o    (choice_next)
  );

  uetnic_wallet u_wallet (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .mtu_i           (settings_i.mtu),
    .dealing_i       ({event_q.post && event_q.posting.opens, (event_q.post && !queues_state.queued &&
        !(|queues_state.in_flight)) || event_q.wakes, event_q.post || owes, event_q.retire || owes,
        event_q.turn && offering_starved, event_q.pay, event_q.grant, price_q, event_q.number}),
    .need_valid_i    (cut_valid && cut.before_.credited),
    .need_i          ({cut.before_.queued && (cut.before_.head.ticket.slot != cut.before_.tail),
        cut.before_.queued ? (cut.before_.head.manner.read ? (cut.before_.head.length >> 4) :
        cut.before_.head.length) : 32'd0, cut.before_.owed, advice_i.window}),
    .request_valid_i (events_request_valid && settings_i.rccc),
    .request_i       (events_request.posting.owner.pdc),
    .means_o         (wallet_means),
    .target_valid_o  (wallet_target_valid),
    .target_o        (wallet_target),
    .busy_o          (wallet_busy),
    .clearing_o      (wallet_clearing)
  );

  uetnic_cutter_asking u_asking (
    .clk_i     (clk_i),
    .rst_i     (rst_i),
    .advice_i  (advice_i),
    .few_i     (!(|cut.before_.in_flight[8:2])),
    .asks_i    ((cut.last && !(cut.before_.head.manner.response && cut.advance &&
        (|cut.before_.in_flight[8:2]))) || (!cut.before_.head.manner.read && (supply_i.scarce ||
        (cut.before_.credited && means.scant) || (cut.before_.in_flight == 9'd255)))),
    .carries_i (!cut.before_.head.manner.read),
    .ack_now_o (asking_ack_now)
  );

`ifndef SYNTHESIS
  logic candidate_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) candidate_waited_q <= 1'b0;
    else candidate_waited_q <= candidates_out_valid && !candidates_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!candidate_waited_q || candidates_out_valid)
        else $error("%m: candidate was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, cut, arrear_i, event_q};

endmodule
