// Code generated from ses/cutter.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// A queue with or without a packet cut from it. Purely combinational.
module uetnic_cutter_choice (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    turn_i,
  input  logic                    granted_i,
  input  uetnic_pkg::send_queue_t cut_i,
  input  uetnic_pkg::send_queue_t uncut_i,
  output uetnic_pkg::send_queue_t next_o
);

  assign next_o.destination  = uncut_i.destination;
  assign next_o.queued       = (turn_i && granted_i) ? cut_i.queued : uncut_i.queued;
  assign next_o.listed       = (turn_i && granted_i) ? cut_i.listed : uncut_i.listed;
  assign next_o.astray       = uncut_i.astray;
  assign next_o.credited     = uncut_i.credited;
  assign next_o.owes         = (turn_i && granted_i) ? cut_i.owes : uncut_i.owes;
  assign next_o.owed         = (turn_i && granted_i) ? cut_i.owed : uncut_i.owed;
  assign next_o.failed       = uncut_i.failed;
  assign next_o.paused       = uncut_i.paused;
  assign next_o.in_flight    = (turn_i && granted_i) ? cut_i.in_flight : uncut_i.in_flight;
  assign next_o.tail         = uncut_i.tail;
  assign next_o.position     = (turn_i && granted_i) ? cut_i.position : uncut_i.position;
  assign next_o.head.ticket  = uncut_i.head.ticket;
  assign next_o.head.manner  = uncut_i.head.manner;
  assign next_o.head.length  = (turn_i && granted_i) ? cut_i.head.length : uncut_i.head.length;
  assign next_o.head.address = uncut_i.head.address;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clk_i, rst_i, cut_i};

endmodule
