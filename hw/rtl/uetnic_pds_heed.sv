// Code generated from receiver/reaper.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// What a packet makes of its PDC's tenancy. Purely combinational.
module uetnic_pds_heed (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  uetnic_pkg::tenancy_t tenancy_i,
  input  logic                 packet_i,
  input  logic                 quiet_i,
  input  uetnic_pkg::sign_t    sign_i,
  output uetnic_pkg::tenancy_t next_o
);

  assign next_o.alive   = (packet_i && sign_i.created) || (tenancy_i.alive && !(packet_i && (sign_i.ousts ||
      (quiet_i && sign_i.rival))));
  assign next_o.pending = (packet_i && sign_i.renews) ? sign_i.pending : tenancy_i.pending;
  assign next_o.age     = !(packet_i && sign_i.renews) ? tenancy_i.age : 24'd0;
  assign next_o.seat    = (packet_i && sign_i.created) ? sign_i.seat : tenancy_i.seat;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clk_i, rst_i};

endmodule
