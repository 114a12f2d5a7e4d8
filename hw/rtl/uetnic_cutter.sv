// Code generated from ses/cutter.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Keeps each PDC's messages in a linked list, and cuts a packet from the oldest on each granted turn. When
// that ends the message, a second event three cycles later moves the next one up, just in time for the next
// turn.
module uetnic_cutter (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  uetnic_pkg::settings_t      settings_i,
  input  logic                       granted_i,
  input  uetnic_pkg::supply_t        supply_i,
  input  logic                       posting_valid_i,
  input  uetnic_pkg::posting_w145_t  posting_i,
  output logic                       posting_ready_o,
  input  logic                       retirement_valid_i,
  input  uetnic_pkg::retirement_t    retirement_i,
  output logic                       retirement_ready_o,
  input  logic                       turn_valid_i,
  input  logic [9:0]                 turn_i,
  input  logic                       halt_valid_i,
  input  uetnic_pkg::halt_t          halt_i,
  output logic                       halt_ready_o,
  input  uetnic_pkg::advice_t        advice_i,
  output logic                       candidate_valid_o,
  output uetnic_pkg::candidate_w21_t candidate_o,
  input  logic                       candidate_ready_i,
  output uetnic_pkg::offer_w4_t      offer_o,
  output uetnic_pkg::cost_t          cost_o,
  output logic                       cut_valid_o,
  output uetnic_pkg::cut_t           cut_o,
  output logic                       busy_o,
  output logic                       clearing_o
);

  uetnic_pkg::cutting_t       cut;
  logic                       cut_valid;
  uetnic_pkg::candidate_w21_t listing;
  logic                       listing_valid;
  logic                       candidates_out_valid;
  uetnic_pkg::candidate_w21_t candidates_out;
  logic                       candidates_out_ready;
  logic                       candidates_room;
  logic                       posting_ready;
  logic                       retirement_ready;
  logic                       halt_ready;
  logic                       traffic_event_second_q;
  logic                       traffic_event_first_ready;
  logic                       traffic_event_valid;
  uetnic_pkg::queue_event_t   traffic_event;
  logic                       traffic_event_ready;
  logic                       other_event_valid;
  uetnic_pkg::queue_event_t   other_event;
  logic                       other_event_ready;
  logic                       admitted_ready;
  uetnic_pkg::queue_event_t   request;
  logic                       queues_write;
  logic [9:0]                 queues_write_index;
  uetnic_pkg::send_queue_t    queues_next;
  logic                       queues_index_valid;
  logic [9:0]                 queues_index;
  uetnic_pkg::send_queue_t    queues_state;
  uetnic_pkg::queue_event_t   event_early_q;
  logic                       event_early_valid_q;
  uetnic_pkg::queue_event_t   event_q;
  uetnic_pkg::message_link_t  linked_q;
  logic                       linked_valid_q;
  logic                       link_read_q;
  logic                       link_read_valid_q;
  uetnic_pkg::message_w123_t  behind_response_q;
  uetnic_pkg::message_w123_t  behind_work_q;
  uetnic_pkg::message_w123_t  next_message_q;
  logic [13:0]                full_payload_q;
  logic                       fits;
  logic                       last;
  logic                       only_message;
  uetnic_pkg::offer_w4_t      offering_offer;
  logic                       starts;
  logic                       lists;
  logic                       shortens;
  uetnic_pkg::send_queue_t    choice_next;
  uetnic_pkg::candidate_w21_t listed_q;
  logic                       listed_valid_q;
  uetnic_pkg::cutting_t       turned_q;
  logic                       turned_valid_q;
  logic [13:0]                overhead_q;
  uetnic_pkg::cost_t          cost;
  logic                       asking_ack_now;
  logic                       candidate_waited_q;
  uetnic_pkg::cut_t           packet_q;
  logic                       packet_valid_q;
  logic                       candidates_busy;
  logic                       queues_clearing;
  logic                       queues_busy;
  logic                       busy_tap_q;

  // For a queued message's slot, the message behind it.
  (* ram_style = "block" *) logic [122:0] response_links [2048];

  // For a queued message's slot, the message behind it.
  (* ram_style = "block" *) logic [122:0] work_links [4096];

  assign cut                  = turned_q;
  assign cut_valid            = turned_valid_q;
  assign listing              = listed_q;
  assign listing_valid        = listed_valid_q;
  assign candidates_out_ready = candidate_ready_i;
  assign posting_ready        = traffic_event_first_ready && !(traffic_event_second_q && retirement_valid_i);
  assign posting_ready_o      = posting_ready;
  assign retirement_ready     = traffic_event_ready && !(posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i));
  assign retirement_ready_o   = retirement_ready;
  assign halt_ready           = other_event_ready;
  assign halt_ready_o         = halt_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) traffic_event_second_q <= 1'b0;
    else if (traffic_event_valid && traffic_event_ready) traffic_event_second_q <= posting_valid_i &&
        posting_ready;
  end

  assign traffic_event_first_ready                     = traffic_event_ready;
  assign traffic_event_valid                           = retirement_valid_i || (posting_valid_i &&
      !(traffic_event_second_q && retirement_valid_i));
  assign traffic_event.turn                            = 1'b0;
  assign traffic_event.advance                         = 1'b0;
  assign traffic_event.post                            = posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i);
  assign traffic_event.retire                          = (posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i)) ? 1'b0 : 1'b1;
  assign traffic_event.pause                           = 1'b0;
  assign traffic_event.failed                          = (posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i)) ? 1'b0 : retirement_i.failed;
  assign traffic_event.unwanted                        = (posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i)) ? 1'b0 : retirement_i.unwanted;
  assign traffic_event.posting.opens                   = posting_i.opens;
  assign traffic_event.posting.owner.destination       = posting_i.owner.destination;
  assign traffic_event.posting.owner.pdc               = (posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i)) ? posting_i.owner.pdc : retirement_i.pdc;
  assign traffic_event.posting.message.ticket.endpoint = posting_i.message.ticket.endpoint;
  assign traffic_event.posting.message.ticket.slot     = (posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i)) ? posting_i.message.ticket.slot : retirement_i.slot;
  assign traffic_event.posting.message.manner          = posting_i.message.manner;
  assign traffic_event.posting.message.length          = posting_i.message.length;
  assign traffic_event.posting.message.address         = posting_i.message.address;
  assign traffic_event_ready                           = other_event_ready && !halt_valid_i;
  assign other_event_valid                             = traffic_event_valid || halt_valid_i;
  assign other_event.turn                              = halt_valid_i ? 1'b0 : traffic_event.turn;
  assign other_event.advance                           = halt_valid_i ? 1'b0 : traffic_event.advance;
  assign other_event.post                              = halt_valid_i ? 1'b0 : traffic_event.post;
  assign other_event.retire                            = halt_valid_i ? 1'b0 : traffic_event.retire;
  assign other_event.pause                             = halt_valid_i || traffic_event.pause;
  assign other_event.failed                            = halt_valid_i ? halt_i.failed : traffic_event.failed;
  assign other_event.unwanted                          = halt_valid_i ? 1'b0 : traffic_event.unwanted;
  assign other_event.posting.opens                     = halt_valid_i ? posting_i.opens :
      traffic_event.posting.opens;
  assign other_event.posting.owner.destination         = halt_valid_i ? posting_i.owner.destination :
      traffic_event.posting.owner.destination;
  assign other_event.posting.owner.pdc                 = halt_valid_i ? halt_i.pdc :
      traffic_event.posting.owner.pdc;
  assign other_event.posting.message                   = halt_valid_i ? posting_i.message :
      traffic_event.posting.message;
  assign other_event_ready                             = admitted_ready && candidates_room;
  assign admitted_ready                                = !(turn_valid_i || (cut_valid && cut.advance));
  assign request.turn                                  = (turn_valid_i || (cut_valid && cut.advance)) ?
      turn_valid_i : other_event.turn;
  assign request.advance                               = (turn_valid_i || (cut_valid && cut.advance)) ?
      (cut_valid && cut.advance) : other_event.advance;
  assign request.post                                  = (turn_valid_i || (cut_valid && cut.advance)) ? 1'b0 :
      other_event.post;
  assign request.retire                                = (turn_valid_i || (cut_valid && cut.advance)) ? 1'b0 :
      other_event.retire;
  assign request.pause                                 = (turn_valid_i || (cut_valid && cut.advance)) ? 1'b0 :
      other_event.pause;
  assign request.failed                                = (turn_valid_i || (cut_valid && cut.advance)) ? 1'b0 :
      other_event.failed;
  assign request.unwanted                              = (turn_valid_i || (cut_valid && cut.advance)) ? 1'b0 :
      other_event.unwanted;
  assign request.posting.opens                         = (turn_valid_i || (cut_valid && cut.advance)) ?
      posting_i.opens : other_event.posting.opens;
  assign request.posting.owner.destination             = (turn_valid_i || (cut_valid && cut.advance)) ?
      posting_i.owner.destination : other_event.posting.owner.destination;
  assign request.posting.owner.pdc                     = (turn_valid_i || (cut_valid && cut.advance)) ?
      (turn_valid_i ? turn_i : cut.pdc) : other_event.posting.owner.pdc;
  assign request.posting.message                       = (turn_valid_i || (cut_valid && cut.advance)) ?
      posting_i.message : other_event.posting.message;
  assign queues_write                                  = queues_index_valid;
  assign queues_write_index                            = queues_index;
  assign queues_next                                   = choice_next;

  always_ff @(posedge clk_i) begin
    if (turn_valid_i || (cut_valid && cut.advance) || (other_event_valid && candidates_room)) event_early_q <=
        request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_early_valid_q <= 1'b0;
    else event_early_valid_q <= turn_valid_i || (cut_valid && cut.advance) || (other_event_valid &&
        candidates_room);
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
  assign starts       = (event_q.post && !queues_state.queued) || event_q.advance;
  assign lists        = !queues_state.listed && (event_q.post || (event_q.retire && queues_state.queued));
  assign shortens     = event_q.retire && event_q.unwanted && (queues_state.head.ticket.slot ==
      event_q.posting.message.ticket.slot);

  always_ff @(posedge clk_i) begin
    if (queues_index_valid && lists) begin
      listed_q.destination <= queues_next.destination;
      listed_q.pdc         <= queues_index;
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
      turned_q.advance <= granted_i && last && !only_message;
      turned_q.length  <= fits ? queues_state.head.length[13:0] : full_payload_q;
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

  assign cost.payload      = cut.before_.failed ? 14'd0 : cut.length;
  assign cost.nominal      = (cut.before_.failed || ((cut.before_.head.manner.mode == 2'd2) ||
      (cut.before_.head.manner.mode == 2'd3))) ? 14'd0 : ((cut.before_.head.manner.read ? 14'd0 : cut.length)
      + overhead_q);
  assign candidate_valid_o = candidates_out_valid;
  assign candidate_o       = candidates_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) candidate_waited_q <= 1'b0;
    else candidate_waited_q <= candidates_out_valid && !candidates_out_ready;
  end

  assign offer_o = offering_offer;
  assign cost_o  = cost;

  always_ff @(posedge clk_i) begin
    if (cut_valid && cut.granted) begin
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
    else packet_valid_q <= cut_valid && cut.granted;
  end

  assign cut_valid_o = packet_valid_q;
  assign cut_o       = packet_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= turned_valid_q || candidates_busy || queues_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = queues_clearing;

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

  uetnic_table_queues u_queues (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (turn_valid_i || (cut_valid && cut.advance) || (other_event_valid && candidates_room)),
    .request_i       (request.posting.owner.pdc),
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
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .state_i  (queues_state),
    .supply_i (supply_i),
    .mtu_i    (settings_i.mtu),
    .offer_o  (offering_offer)
  );

  uetnic_cutter_choice u_choice (
    .clk_i     (clk_i),
    .rst_i     (rst_i),
    .turn_i    (event_q.turn),
    .granted_i (granted_i),
    .cut_i     ({event_q.post ? event_q.posting.owner.destination : queues_state.destination,
        offering_offer.more, offering_offer.more, (queues_state.failed && !(event_q.post &&
        event_q.posting.opens)) || event_q.failed, !event_q.retire && (queues_state.paused || (event_q.pause
        && (|queues_state.in_flight))), queues_state.in_flight + 9'd1, event_q.post ?
        event_q.posting.message.ticket.slot : queues_state.tail, queues_state.position + {18'd0,
        full_payload_q[13:10]}, event_q.advance ? {next_message_q.ticket, next_message_q.manner} : starts ?
        {event_q.posting.message.ticket, event_q.posting.message.manner} : {queues_state.head.ticket,
        queues_state.head.manner}, queues_state.head.length[31:10] - {18'd0, full_payload_q[13:10]},
        queues_state.head.length[9:0], event_q.advance ? next_message_q.address : starts ?
        event_q.posting.message.address : queues_state.head.address}),
    .uncut_i   ({event_q.post ? event_q.posting.owner.destination : queues_state.destination, event_q.post ||
        queues_state.queued, lists || (queues_state.listed && !(event_q.turn && !offering_offer.packet)),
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

  uetnic_cutter_asking u_asking (
    .clk_i     (clk_i),
    .rst_i     (rst_i),
    .advice_i  (advice_i),
    .few_i     (!(|cut.before_.in_flight[8:2])),
    .asks_i    ((cut.last && !(cut.before_.head.manner.response && cut.advance)) ||
        (!cut.before_.head.manner.read && (supply_i.scarce || (cut.before_.in_flight == 9'd255)))),
    .carries_i (!cut.before_.head.manner.read),
    .ack_now_o (asking_ack_now)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!candidate_waited_q || candidates_out_valid)
        else $error("%m: candidate was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, cut, retirement_i, event_q};

endmodule
