// Code generated from sender/keeper.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Whether a PDC takes another message. Purely combinational.
module uetnic_keeper_grant (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    leases_i,
  input  uetnic_pkg::lease_t      lease_i,
  input  uetnic_pkg::life_t       life_i,
  output uetnic_pkg::permission_t answer_o
);

  logic own;

  assign own              = life_i.route == lease_i.route;
  assign answer_o.granted = leases_i && (lease_i.lent ? life_i.used : (own && life_i.open &&
      !life_i.spent[30])) && !(lease_i.ends || lease_i.cancels);
  assign answer_o.held    = own && (|life_i.messages) && !life_i.lent;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clk_i, rst_i, lease_i, life_i};

endmodule
