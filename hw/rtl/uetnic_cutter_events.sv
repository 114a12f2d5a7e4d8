// Code generated from ses/events.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Merges all that touches a queue. Turns and their sequels keep fixed times; the rest fills in.
module uetnic_cutter_events (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  logic                      turn_valid_i,
  input  logic [9:0]                turn_i,
  input  logic                      posting_valid_i,
  input  uetnic_pkg::posting_w145_t posting_i,
  output logic                      posting_ready_o,
  input  logic                      retirement_valid_i,
  input  uetnic_pkg::retirement_t   retirement_i,
  output logic                      retirement_ready_o,
  input  logic                      hint_valid_i,
  input  uetnic_pkg::hint_t         hint_i,
  output logic                      hint_ready_o,
  input  logic                      sequel_valid_i,
  input  uetnic_pkg::sequel_t       sequel_i,
  input  logic                      room_i,
  output logic                      request_valid_o,
  output uetnic_pkg::queue_event_t  request_o
);

  logic                     posting_ready;
  logic                     retirement_ready;
  logic                     hint_ready;
  logic                     traffic_event_second_q;
  logic                     traffic_event_first_ready;
  logic                     traffic_event_valid;
  uetnic_pkg::queue_event_t traffic_event;
  logic                     traffic_event_ready;
  logic                     other_event_valid;
  uetnic_pkg::queue_event_t other_event;
  logic                     other_event_ready;
  logic                     admitted_ready;
  uetnic_pkg::queue_event_t request;

  assign posting_ready      = traffic_event_first_ready && !(traffic_event_second_q && retirement_valid_i);
  assign posting_ready_o    = posting_ready;
  assign retirement_ready   = traffic_event_ready && !(posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i));
  assign retirement_ready_o = retirement_ready;
  assign hint_ready         = other_event_ready;
  assign hint_ready_o       = hint_ready;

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
  assign traffic_event.pay                             = 1'b0;
  assign traffic_event.post                            = posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i);
  assign traffic_event.retire                          = (posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i)) ? 1'b0 : 1'b1;
  assign traffic_event.pause                           = 1'b0;
  assign traffic_event.owe                             = 1'b0;
  assign traffic_event.grant                           = 1'b0;
  assign traffic_event.failed                          = (posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i)) ? 1'b0 : retirement_i.failed;
  assign traffic_event.unwanted                        = (posting_valid_i && !(traffic_event_second_q &&
      retirement_valid_i)) ? 1'b0 : retirement_i.unwanted;
  assign traffic_event.wakes                           = 1'b0;
  assign traffic_event.number                          = hint_i.number;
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
  assign traffic_event_ready                           = other_event_ready && !hint_valid_i;
  assign other_event_valid                             = traffic_event_valid || hint_valid_i;
  assign other_event.turn                              = hint_valid_i ? 1'b0 : traffic_event.turn;
  assign other_event.advance                           = hint_valid_i ? 1'b0 : traffic_event.advance;
  assign other_event.pay                               = hint_valid_i ? 1'b0 : traffic_event.pay;
  assign other_event.post                              = hint_valid_i ? 1'b0 : traffic_event.post;
  assign other_event.retire                            = hint_valid_i ? 1'b0 : traffic_event.retire;
  assign other_event.pause                             = hint_valid_i ? hint_i.pause : traffic_event.pause;
  assign other_event.owe                               = hint_valid_i ? hint_i.owe : traffic_event.owe;
  assign other_event.grant                             = hint_valid_i ? hint_i.grant : traffic_event.grant;
  assign other_event.failed                            = hint_valid_i ? hint_i.failed : traffic_event.failed;
  assign other_event.unwanted                          = hint_valid_i ? 1'b0 : traffic_event.unwanted;
  assign other_event.wakes                             = hint_valid_i ? hint_i.wakes : traffic_event.wakes;
  assign other_event.number                            = hint_valid_i ? hint_i.number : traffic_event.number;
  assign other_event.posting.opens                     = hint_valid_i ? posting_i.opens :
      traffic_event.posting.opens;
  assign other_event.posting.owner.destination         = hint_valid_i ? posting_i.owner.destination :
      traffic_event.posting.owner.destination;
  assign other_event.posting.owner.pdc                 = hint_valid_i ? hint_i.pdc :
      traffic_event.posting.owner.pdc;
  assign other_event.posting.message                   = hint_valid_i ? posting_i.message :
      traffic_event.posting.message;
  assign other_event_ready                             = admitted_ready && room_i;
  assign admitted_ready                                = !(turn_valid_i || (sequel_valid_i &&
      sequel_i.advance) || (sequel_valid_i && sequel_i.pay));
  assign request.turn                                  = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? turn_valid_i : other_event.turn;
  assign request.advance                               = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? (sequel_valid_i && sequel_i.advance) : other_event.advance;
  assign request.pay                                   = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? (sequel_valid_i && sequel_i.pay) : other_event.pay;
  assign request.post                                  = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? 1'b0 : other_event.post;
  assign request.retire                                = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? 1'b0 : other_event.retire;
  assign request.pause                                 = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? 1'b0 : other_event.pause;
  assign request.owe                                   = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? 1'b0 : other_event.owe;
  assign request.grant                                 = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? 1'b0 : other_event.grant;
  assign request.failed                                = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? 1'b0 : other_event.failed;
  assign request.unwanted                              = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? 1'b0 : other_event.unwanted;
  assign request.wakes                                 = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? 1'b0 : other_event.wakes;
  assign request.number                                = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? hint_i.number : other_event.number;
  assign request.posting.opens                         = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? posting_i.opens : other_event.posting.opens;
  assign request.posting.owner.destination             = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? posting_i.owner.destination :
      other_event.posting.owner.destination;
  assign request.posting.owner.pdc                     = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? (turn_valid_i ? turn_i : sequel_i.pdc) :
      other_event.posting.owner.pdc;
  assign request.posting.message                       = (turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay)) ? posting_i.message : other_event.posting.message;
  assign request_valid_o                               = turn_valid_i || (sequel_valid_i && sequel_i.advance)
      || (sequel_valid_i && sequel_i.pay) || (other_event_valid && room_i);
  assign request_o                                     = request;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{retirement_i};

endmodule
