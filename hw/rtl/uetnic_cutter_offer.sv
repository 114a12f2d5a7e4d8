// Code generated from ses/cutter.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// A PDC's answer to its turn. Purely combinational.
module uetnic_cutter_offer (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  uetnic_pkg::send_queue_t state_i,
  input  uetnic_pkg::supply_t     supply_i,
  input  logic                    solvent_i,
  input  logic [1:0]              mtu_i,
  output uetnic_pkg::offer_w4_t   offer_o,
  output logic                    starved_o
);

  logic broke;

  assign broke           = state_i.credited && !solvent_i && !state_i.failed;
  assign offer_o.packet  = ((state_i.queued && !state_i.in_flight[8] && (state_i.failed || (!state_i.paused &&
      ((!(state_i.head.manner.read || state_i.head.manner.fetch || ((state_i.head.manner.mode == 2'd2) ||
      (state_i.head.manner.mode == 2'd3))) || !(|state_i.in_flight[8:6])) && (!state_i.head.manner.fetch ||
      !(|state_i.in_flight[8:4])) && (!supply_i.low || !(|state_i.in_flight[8:5])) && (!supply_i.scarce ||
      !(|state_i.in_flight[8:2])) && !(supply_i.meagre && (|state_i.in_flight)))))) || state_i.owes) &&
      !(broke || state_i.astray);
  assign offer_o.more    = state_i.owes ? (state_i.queued || (|state_i.owed[9:1])) : !((state_i.failed ||
      (mtu_i[1] ? (mtu_i[0] ? (!(|state_i.head.length[31:14]) && !(state_i.head.length[13] &&
      (|state_i.head.length[12:0]))) : (!(|state_i.head.length[31:13]) && !(state_i.head.length[12] &&
      (|state_i.head.length[11:0])))) : mtu_i[0] ? (!(|state_i.head.length[31:12]) &&
      !(state_i.head.length[11] && (|state_i.head.length[10:0]))) : (!(|state_i.head.length[31:11]) &&
      !(state_i.head.length[10] && (|state_i.head.length[9:0]))))) && (state_i.head.ticket.slot ==
      state_i.tail));
  assign offer_o.free    = state_i.failed;
  assign offer_o.blocked = supply_i.reserved && !(state_i.head.manner.response || state_i.failed ||
      state_i.owes);
  assign starved_o       = broke && (state_i.queued || state_i.owes) && !state_i.astray;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clk_i, rst_i, state_i};

endmodule
