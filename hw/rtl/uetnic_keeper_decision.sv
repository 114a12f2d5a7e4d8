// Code generated from sender/keeper.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// What one event makes of a PDC's life. Purely combinational.
module uetnic_keeper_decision (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  uetnic_pkg::permission_t    answer_i,
  input  uetnic_pkg::life_event_t    event_i,
  input  uetnic_pkg::life_t          life_i,
  input  logic [15:0]                idle_patrols_i,
  input  logic                       scarce_i,
  input  logic                       room_i,
  input  logic                       established_i,
  output uetnic_pkg::life_decision_t decision_o
);

  logic opens;
  logic ends;
  logic cancels;
  logic empty;
  logic idle;
  logic answered;
  logic forsaken;
  logic over;
  logic releases;
  logic retires;
  logic closes;

  assign opens                    = event_i.leases && event_i.lease.opens;
  assign ends                     = event_i.leases && event_i.lease.ends;
  assign cancels                  = event_i.leases && event_i.lease.cancels && answer_i.held &&
      !life_i.failed;
  assign empty                    = !(|life_i.messages);
  assign idle                     = event_i.visits && life_i.used && empty;
  assign answered                 = event_i.notice.closed && life_i.used && (|life_i.closes);
  assign forsaken                 = life_i.failed && (life_i.mute || !established_i || (life_i.closes ==
      4'd2));
  assign over                     = life_i.over || forsaken || (life_i.closes == 4'd8);
  assign releases                 = room_i && (answered || (ends && empty) || (idle && over &&
      (|life_i.age)));
  assign retires                  = room_i && idle && !(over || life_i.lent) && (|life_i.age) && (scarce_i ||
      !life_i.open || (life_i.age >= idle_patrols_i));
  assign closes                   = retires && !life_i.mute;
  assign decision_o.closes        = closes;
  assign decision_o.releases      = releases;
  assign decision_o.cancels       = cancels;
  assign decision_o.next.used     = (opens || ends || life_i.used) && !releases;
  assign decision_o.next.open     = opens ? !event_i.lease.lent : (life_i.open && !(retires ||
      event_i.notice.failed || event_i.notice.asked || cancels || (answer_i.granted && event_i.lease.last)));
  assign decision_o.next.failed   = !(opens || ends) && (life_i.failed || (event_i.notice.failed &&
      !life_i.lent) || cancels);
  assign decision_o.next.over     = !opens && (life_i.over || answered || ends || (retires && life_i.mute));
  assign decision_o.next.lent     = (opens || ends) ? event_i.lease.lent : life_i.lent;
  assign decision_o.next.mute     = opens ? event_i.lease.mute : life_i.mute;
  assign decision_o.next.closes   = (opens || ends) ? 4'd0 : closes ? (life_i.closes + 4'd1) : life_i.closes;
  assign decision_o.next.age      = (opens || event_i.notice.ended) ? 16'd0 : (idle && !(&life_i.age)) ?
      (life_i.age + 16'd1) : life_i.age;
  assign decision_o.next.messages = (opens || answer_i.granted) ? (life_i.messages + 13'd1) :
      event_i.notice.ended ? (life_i.messages - 13'd1) : life_i.messages;
  assign decision_o.next.route    = opens ? event_i.lease.route : life_i.route;
  assign decision_o.next.spent    = opens ? {9'd0, event_i.lease.psns} : answer_i.granted ? (life_i.spent +
      {9'd0, event_i.lease.psns} + 31'd1) : life_i.spent;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clk_i, rst_i, event_i};

endmodule
