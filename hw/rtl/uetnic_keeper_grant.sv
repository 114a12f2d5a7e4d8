// Code generated from sender/keeper.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Whether a PDC takes another message of a route. Purely combinational.
module uetnic_keeper_grant (
  input  logic              clk_i,
  input  logic              rst_i,
  input  uetnic_pkg::life_t life_i,
  input  logic              leases_i,
  input  logic [9:0]        route_i,
  output logic              granted_o
);

  assign granted_o = leases_i && life_i.open && !life_i.spent[30] && (life_i.route == route_i);

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clk_i, rst_i, life_i};

endmodule
