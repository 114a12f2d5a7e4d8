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
  input  logic                       posting_valid_i,
  input  uetnic_pkg::posting_t       posting_i,
  output logic                       posting_ready_o,
  input  logic                       retirement_valid_i,
  input  uetnic_pkg::retirement_t    retirement_i,
  output logic                       retirement_ready_o,
  input  logic                       turn_valid_i,
  input  logic [9:0]                 turn_i,
  output logic                       candidate_valid_o,
  output uetnic_pkg::candidate_w20_t candidate_o,
  input  logic                       candidate_ready_i,
  output uetnic_pkg::offer_t         offer_o,
  output uetnic_pkg::cost_t          cost_o,
  input  uetnic_pkg::advice_t        advice_i,
  output logic                       cut_valid_o,
  output uetnic_pkg::cut_t           cut_o,
  output logic                       busy_o,
  output logic                       clearing_o
);

  uetnic_pkg::cutting_t       cut;
  logic                       cut_valid;
  uetnic_pkg::candidate_w20_t listing;
  logic                       listing_valid;
  logic                       candidates_out_valid;
  uetnic_pkg::candidate_w20_t candidates_out;
  logic                       candidates_out_ready;
  logic                       candidates_room;
  logic                       posting_ready;
  logic                       retirement_ready;
  logic                       other_event_second_q;
  logic                       other_event_first_ready;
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
  logic                       link_read_q;
  uetnic_pkg::message_t       behind_head_q;
  uetnic_pkg::message_t       next_message_q;
  logic [13:0]                full_payload_q;
  logic                       fits;
  logic                       last;
  logic                       only_message;
  uetnic_pkg::offer_t         offer;
  logic                       cuts;
  logic                       starts;
  logic                       lists;
  uetnic_pkg::message_link_t  linked_q;
  logic                       linked_valid_q;
  uetnic_pkg::candidate_w20_t listed_q;
  logic                       listed_valid_q;
  uetnic_pkg::cutting_t       turned_q;
  logic                       turned_valid_q;
  uetnic_pkg::cost_t          cost;
  logic                       candidate_waited_q;
  uetnic_pkg::cut_t           packet_q;
  logic                       packet_valid_q;
  logic                       candidates_busy;
  logic                       queues_clearing;
  logic                       queues_busy;
  logic                       busy_tap_q;

  // For a queued message's slot, the message behind it.
  (* ram_style = "block" *) logic [111:0] links [4096];

  assign cut                  = turned_q;
  assign cut_valid            = turned_valid_q;
  assign listing              = listed_q;
  assign listing_valid        = listed_valid_q;
  assign candidates_out_ready = candidate_ready_i;
  assign posting_ready        = other_event_first_ready && !(other_event_second_q && retirement_valid_i);
  assign posting_ready_o      = posting_ready;
  assign retirement_ready     = other_event_ready && !(posting_valid_i && !(other_event_second_q &&
      retirement_valid_i));
  assign retirement_ready_o   = retirement_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) other_event_second_q <= 1'b0;
    else if (other_event_valid && other_event_ready) other_event_second_q <= posting_valid_i && posting_ready;
  end

  assign other_event_first_ready               = other_event_ready;
  assign other_event_valid                     = retirement_valid_i || (posting_valid_i &&
      !(other_event_second_q && retirement_valid_i));
  assign other_event.turn                      = 1'b0;
  assign other_event.advance                   = 1'b0;
  assign other_event.post                      = posting_valid_i && !(other_event_second_q &&
      retirement_valid_i);
  assign other_event.retire                    = (posting_valid_i && !(other_event_second_q &&
      retirement_valid_i)) ? 1'b0 : 1'b1;
  assign other_event.failed                    = (posting_valid_i && !(other_event_second_q &&
      retirement_valid_i)) ? 1'b0 : retirement_i.failed;
  assign other_event.posting.opens             = posting_i.opens;
  assign other_event.posting.owner.destination = posting_i.owner.destination;
  assign other_event.posting.owner.pdc         = (posting_valid_i && !(other_event_second_q &&
      retirement_valid_i)) ? posting_i.owner.pdc : retirement_i.pdc;
  assign other_event.posting.message           = posting_i.message;
  assign other_event_ready                     = admitted_ready && candidates_room;
  assign admitted_ready                        = !(turn_valid_i || (cut_valid && cut.advance));
  assign request.turn                          = (turn_valid_i || (cut_valid && cut.advance)) ? turn_valid_i :
      other_event.turn;
  assign request.advance                       = (turn_valid_i || (cut_valid && cut.advance)) ? (cut_valid &&
      cut.advance) : other_event.advance;
  assign request.post                          = (turn_valid_i || (cut_valid && cut.advance)) ? 1'b0 :
      other_event.post;
  assign request.retire                        = (turn_valid_i || (cut_valid && cut.advance)) ? 1'b0 :
      other_event.retire;
  assign request.failed                        = (turn_valid_i || (cut_valid && cut.advance)) ? 1'b0 :
      other_event.failed;
  assign request.posting.opens                 = (turn_valid_i || (cut_valid && cut.advance)) ?
      posting_i.opens : other_event.posting.opens;
  assign request.posting.owner.destination     = (turn_valid_i || (cut_valid && cut.advance)) ?
      posting_i.owner.destination : other_event.posting.owner.destination;
  assign request.posting.owner.pdc             = (turn_valid_i || (cut_valid && cut.advance)) ? (turn_valid_i
      ? turn_i : cut.pdc) : other_event.posting.owner.pdc;
  assign request.posting.message               = (turn_valid_i || (cut_valid && cut.advance)) ?
      posting_i.message : other_event.posting.message;
  assign queues_write                          = queues_index_valid;
  assign queues_write_index                    = queues_index;
  assign queues_next.destination               = event_q.post ? event_q.posting.owner.destination :
      queues_state.destination;
  assign queues_next.queued                    = event_q.post || (queues_state.queued && !(cuts &&
      !offer.more));
  assign queues_next.listed                    = lists || (queues_state.listed && !(event_q.turn &&
      (!offer.packet || (granted_i && !offer.more))));
  assign queues_next.failed                    = (queues_state.failed && !(event_q.post &&
      event_q.posting.opens)) || (event_q.retire && event_q.failed);
  assign queues_next.in_flight                 = cuts ? (queues_state.in_flight + 9'd1) : event_q.retire ?
      (queues_state.in_flight - 9'd1) : queues_state.in_flight;
  assign queues_next.tail                      = event_q.post ? event_q.posting.message.ticket.slot :
      queues_state.tail;
  assign queues_next.position                  = cuts ? (queues_state.position + {18'd0,
      full_payload_q[13:10]}) : starts ? 22'd0 : queues_state.position;
  assign queues_next.head.ticket               = event_q.advance ? next_message_q.ticket : starts ?
      event_q.posting.message.ticket : queues_state.head.ticket;
  assign queues_next.head.length               = cuts ? {queues_state.head.length[31:10] - {18'd0,
      full_payload_q[13:10]}, queues_state.head.length[9:0]} : event_q.advance ? next_message_q.length :
      starts ? event_q.posting.message.length : queues_state.head.length;
  assign queues_next.head.address              = event_q.advance ? next_message_q.address : starts ?
      event_q.posting.message.address : queues_state.head.address;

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
    if (rst_i) link_read_q <= 1'b0;
    else link_read_q <= cut_valid;
  end

  always_ff @(posedge clk_i) begin
    if (cut_valid) behind_head_q <= links[cut.before_.head.ticket.slot];
  end

  always_ff @(posedge clk_i) begin
    if (link_read_q) next_message_q <= behind_head_q;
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
  assign offer.packet = queues_state.queued && !queues_state.in_flight[8];
  assign offer.more   = !(last && only_message);
  assign offer.free   = queues_state.failed;
  assign cuts         = event_q.turn && granted_i;
  assign starts       = (event_q.post && !queues_state.queued) || event_q.advance;
  assign lists        = !queues_state.listed && (event_q.post || (event_q.retire && queues_state.queued));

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
      turned_q.pdc          <= queues_index;
      turned_q.granted      <= granted_i;
      turned_q.last         <= last;
      turned_q.advance      <= granted_i && last && !only_message;
      turned_q.cost.payload <= fits ? queues_state.head.length[13:0] : full_payload_q;
      turned_q.cost.nominal <= (fits ? queues_state.head.length[13:0] : full_payload_q) + 14'd56;
      turned_q.before_      <= queues_state;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) turned_valid_q <= 1'b0;
    else turned_valid_q <= queues_index_valid && event_q.turn;
  end

  assign cost.payload      = cut.before_.failed ? 14'd0 : cut.cost.payload;
  assign cost.nominal      = cut.before_.failed ? 14'd0 : (cut.cost.nominal + ((settings_i.protection == 2'd1)
      ? (settings_i.ipv6 ? 14'd80 : 14'd76) : (settings_i.protection == 2'd2) ? 14'd48 : 14'd52));
  assign candidate_valid_o = candidates_out_valid;
  assign candidate_o       = candidates_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) candidate_waited_q <= 1'b0;
    else candidate_waited_q <= candidates_out_valid && !candidates_out_ready;
  end

  assign offer_o = offer;
  assign cost_o  = cost;

  always_ff @(posedge clk_i) begin
    if (cut_valid && cut.granted) begin
      packet_q.owner.destination <= cut.before_.destination;
      packet_q.owner.pdc         <= cut.pdc;
      packet_q.void_             <= cut.before_.failed;
      packet_q.ack_now           <= cut.last || advice_i.stalls || (advice_i.waiting && (cut.before_.in_flight
          < 9'd4)) || (cut.before_.in_flight == 9'd255);
      packet_q.nominal           <= cost.nominal;
      packet_q.piece.ticket      <= cut.before_.head.ticket;
      packet_q.piece.position    <= cut.before_.position;
      packet_q.piece.last        <= cut.last;
      packet_q.piece.length      <= cost.payload;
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
    if (linked_valid_q) links[linked_q.from] <= linked_q.to;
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
