// Code generated from eth/crc.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Runs the division backward over the zeros that filled a packet's last beat.
module uetnic_crc_rewind (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  logic                       in_valid_i,
  input  uetnic_pkg::crc_remainder_t in_i,
  output logic                       out_valid_o,
  output logic [31:0]                out_o,
  output logic                       busy_o
);

  uetnic_pkg::crc_remainder_t stage_0_q;
  logic                       stage_0_valid_q;
  uetnic_pkg::crc_remainder_t stage_1_q;
  logic                       stage_1_valid_q;
  logic                       busy_tap_q;

  // Undoes 8 bits of zero.
  function automatic logic [31:0] back_1(input logic [31:0] x);
    logic y0;
    logic y1;
    logic y2;
    logic y3;
    logic y4;
    logic y5;
    logic y6;
    logic y7;
    logic y8;
    logic y9;
    logic y10;
    logic y11;
    logic y12;
    logic y13;
    logic y14;
    logic y15;
    logic y16;
    logic y17;
    logic y18;
    logic y19;
    logic y20;
    logic y21;
    logic y22;
    logic y23;
    logic y24;
    logic y25;
    logic y26;
    logic y27;
    logic y28;
    logic y29;
    logic y30;
    logic y31;
    y0     = ^(x & 32'h41000000);
    y1     = ^(x & 32'h82000000);
    y2     = ^(x & 32'h4000000);
    y3     = ^(x & 32'h8000000);
    y4     = ^(x & 32'h51000000);
    y5     = ^(x & 32'he3000000);
    y6     = ^(x & 32'h87000000);
    y7     = ^(x & 32'h4f000000);
    y8     = ^(x & 32'h9e000001);
    y9     = ^(x & 32'h7d000002);
    y10    = ^(x & 32'hbb000004);
    y11    = ^(x & 32'h76000008);
    y12    = ^(x & 32'had000010);
    y13    = ^(x & 32'h1b000020);
    y14    = ^(x & 32'h77000040);
    y15    = ^(x & 32'hee000080);
    y16    = ^(x & 32'hdc000100);
    y17    = ^(x & 32'hb8000200);
    y18    = ^(x & 32'h31000400);
    y19    = ^(x & 32'h23000800);
    y20    = ^(x & 32'h46001000);
    y21    = ^(x & 32'hcd002000);
    y22    = ^(x & 32'hdb004000);
    y23    = ^(x & 32'hf7008000);
    y24    = ^(x & 32'haf010000);
    y25    = ^(x & 32'h5e020000);
    y26    = ^(x & 32'hfd040000);
    y27    = ^(x & 32'hfa080000);
    y28    = ^(x & 32'hf4100000);
    y29    = ^(x & 32'he8200000);
    y30    = ^(x & 32'hd0400000);
    y31    = ^(x & 32'ha0800000);
    back_1 = {y31, y30, y29, y28, y27, y26, y25, y24, y23, y22, y21, y20, y19, y18, y17, y16, y15, y14, y13,
        y12, y11, y10, y9, y8, y7, y6, y5, y4, y3, y2, y1, y0};
  endfunction

  // Undoes 32 bits of zero.
  function automatic logic [31:0] back_4(input logic [31:0] x);
    logic y0;
    logic y1;
    logic y2;
    logic y3;
    logic y4;
    logic y5;
    logic y6;
    logic y7;
    logic y8;
    logic y9;
    logic y10;
    logic y11;
    logic y12;
    logic y13;
    logic y14;
    logic y15;
    logic y16;
    logic y17;
    logic y18;
    logic y19;
    logic y20;
    logic y21;
    logic y22;
    logic y23;
    logic y24;
    logic y25;
    logic y26;
    logic y27;
    logic y28;
    logic y29;
    logic y30;
    logic y31;
    y0     = ^(x & 32'h7b3d7f41);
    y1     = ^(x & 32'hf67afe82);
    y2     = ^(x & 32'hecf5fd04);
    y3     = ^(x & 32'hd9ebfa08);
    y4     = ^(x & 32'hc8ea8b51);
    y5     = ^(x & 32'heae869e3);
    y6     = ^(x & 32'haeedac87);
    y7     = ^(x & 32'h26e6264f);
    y8     = ^(x & 32'h4dcc4c9e);
    y9     = ^(x & 32'he0a5e67d);
    y10    = ^(x & 32'hba76b3bb);
    y11    = ^(x & 32'h74ed6776);
    y12    = ^(x & 32'h92e7b1ad);
    y13    = ^(x & 32'h5ef21c1b);
    y14    = ^(x & 32'hc6d94777);
    y15    = ^(x & 32'h8db28eee);
    y16    = ^(x & 32'h1b651ddc);
    y17    = ^(x & 32'h36ca3bb8);
    y18    = ^(x & 32'h16a90831);
    y19    = ^(x & 32'h566f6f23);
    y20    = ^(x & 32'hacdede46);
    y21    = ^(x & 32'h2280c3cd);
    y22    = ^(x & 32'h3e3cf8db);
    y23    = ^(x & 32'h7448ef7);
    y24    = ^(x & 32'h75b462af);
    y25    = ^(x & 32'heb68c55e);
    y26    = ^(x & 32'hadecf5fd);
    y27    = ^(x & 32'h5bd9ebfa);
    y28    = ^(x & 32'hb7b3d7f4);
    y29    = ^(x & 32'h6f67afe8);
    y30    = ^(x & 32'hdecf5fd0);
    y31    = ^(x & 32'hbd9ebfa0);
    back_4 = {y31, y30, y29, y28, y27, y26, y25, y24, y23, y22, y21, y20, y19, y18, y17, y16, y15, y14, y13,
        y12, y11, y10, y9, y8, y7, y6, y5, y4, y3, y2, y1, y0};
  endfunction

  // Undoes 128 bits of zero.
  function automatic logic [31:0] back_16(input logic [31:0] x);
    logic y0;
    logic y1;
    logic y2;
    logic y3;
    logic y4;
    logic y5;
    logic y6;
    logic y7;
    logic y8;
    logic y9;
    logic y10;
    logic y11;
    logic y12;
    logic y13;
    logic y14;
    logic y15;
    logic y16;
    logic y17;
    logic y18;
    logic y19;
    logic y20;
    logic y21;
    logic y22;
    logic y23;
    logic y24;
    logic y25;
    logic y26;
    logic y27;
    logic y28;
    logic y29;
    logic y30;
    logic y31;
    y0      = ^(x & 32'h7cea1cdd);
    y1      = ^(x & 32'hf9d439bb);
    y2      = ^(x & 32'hf3a87376);
    y3      = ^(x & 32'he750e6ed);
    y4      = ^(x & 32'hb24bd106);
    y5      = ^(x & 32'h187dbed1);
    y6      = ^(x & 32'h4c11617f);
    y7      = ^(x & 32'he4c8de22);
    y8      = ^(x & 32'hc991bc45);
    y9      = ^(x & 32'hefc96456);
    y10     = ^(x & 32'ha378d470);
    y11     = ^(x & 32'h46f1a8e1);
    y12     = ^(x & 32'hf1094d1e);
    y13     = ^(x & 32'h9ef886e0);
    y14     = ^(x & 32'h411b111c);
    y15     = ^(x & 32'h82362238);
    y16     = ^(x & 32'h46c4471);
    y17     = ^(x & 32'h8d888e2);
    y18     = ^(x & 32'h6d5b0d19);
    y19     = ^(x & 32'ha65c06ee);
    y20     = ^(x & 32'h4cb80ddd);
    y21     = ^(x & 32'he59a0767);
    y22     = ^(x & 32'hb7de1213);
    y23     = ^(x & 32'h135638fb);
    y24     = ^(x & 32'h5a466d2b);
    y25     = ^(x & 32'hb48cda57);
    y26     = ^(x & 32'h15f3a873);
    y27     = ^(x & 32'h2be750e6);
    y28     = ^(x & 32'h57cea1cd);
    y29     = ^(x & 32'haf9d439b);
    y30     = ^(x & 32'h5f3a8737);
    y31     = ^(x & 32'hbe750e6e);
    back_16 = {y31, y30, y29, y28, y27, y26, y25, y24, y23, y22, y21, y20, y19, y18, y17, y16, y15, y14, y13,
        y12, y11, y10, y9, y8, y7, y6, y5, y4, y3, y2, y1, y0};
  endfunction

  // One cycle's share of the steps.
  function automatic logic [31:0] undo_0(input logic [5:0] excess, input logic [31:0] value_0);
    logic [31:0] value_1;
    logic [31:0] value_2;
    logic [31:0] value_3;
    logic        unused_locals;
    value_1       = excess[0] ? back_1(value_0) : value_0;
    value_2       = excess[2] ? back_4(value_1) : value_1;
    value_3       = excess[4] ? back_16(value_2) : value_2;
    undo_0        = value_3;
    unused_locals = ^{excess};
  endfunction

  // Undoes 16 bits of zero.
  function automatic logic [31:0] back_2(input logic [31:0] x);
    logic y0;
    logic y1;
    logic y2;
    logic y3;
    logic y4;
    logic y5;
    logic y6;
    logic y7;
    logic y8;
    logic y9;
    logic y10;
    logic y11;
    logic y12;
    logic y13;
    logic y14;
    logic y15;
    logic y16;
    logic y17;
    logic y18;
    logic y19;
    logic y20;
    logic y21;
    logic y22;
    logic y23;
    logic y24;
    logic y25;
    logic y26;
    logic y27;
    logic y28;
    logic y29;
    logic y30;
    logic y31;
    y0     = ^(x & 32'h7f410000);
    y1     = ^(x & 32'hfe820000);
    y2     = ^(x & 32'hfd040000);
    y3     = ^(x & 32'hfa080000);
    y4     = ^(x & 32'h8b510000);
    y5     = ^(x & 32'h69e30000);
    y6     = ^(x & 32'hac870000);
    y7     = ^(x & 32'h264f0000);
    y8     = ^(x & 32'h4c9e0000);
    y9     = ^(x & 32'he67d0000);
    y10    = ^(x & 32'hb3bb0000);
    y11    = ^(x & 32'h67760000);
    y12    = ^(x & 32'hb1ad0000);
    y13    = ^(x & 32'h1c1b0000);
    y14    = ^(x & 32'h47770000);
    y15    = ^(x & 32'h8eee0000);
    y16    = ^(x & 32'h1ddc0001);
    y17    = ^(x & 32'h3bb80002);
    y18    = ^(x & 32'h8310004);
    y19    = ^(x & 32'h6f230008);
    y20    = ^(x & 32'hde460010);
    y21    = ^(x & 32'hc3cd0020);
    y22    = ^(x & 32'hf8db0040);
    y23    = ^(x & 32'h8ef70080);
    y24    = ^(x & 32'h62af0100);
    y25    = ^(x & 32'hc55e0200);
    y26    = ^(x & 32'hf5fd0400);
    y27    = ^(x & 32'hebfa0800);
    y28    = ^(x & 32'hd7f41000);
    y29    = ^(x & 32'hafe82000);
    y30    = ^(x & 32'h5fd04000);
    y31    = ^(x & 32'hbfa08000);
    back_2 = {y31, y30, y29, y28, y27, y26, y25, y24, y23, y22, y21, y20, y19, y18, y17, y16, y15, y14, y13,
        y12, y11, y10, y9, y8, y7, y6, y5, y4, y3, y2, y1, y0};
  endfunction

  // Undoes 64 bits of zero.
  function automatic logic [31:0] back_8(input logic [31:0] x);
    logic y0;
    logic y1;
    logic y2;
    logic y3;
    logic y4;
    logic y5;
    logic y6;
    logic y7;
    logic y8;
    logic y9;
    logic y10;
    logic y11;
    logic y12;
    logic y13;
    logic y14;
    logic y15;
    logic y16;
    logic y17;
    logic y18;
    logic y19;
    logic y20;
    logic y21;
    logic y22;
    logic y23;
    logic y24;
    logic y25;
    logic y26;
    logic y27;
    logic y28;
    logic y29;
    logic y30;
    logic y31;
    y0     = ^(x & 32'haa0d4bab);
    y1     = ^(x & 32'h541a9756);
    y2     = ^(x & 32'ha8352ead);
    y3     = ^(x & 32'h506a5d5b);
    y4     = ^(x & 32'had9f11c);
    y5     = ^(x & 32'hbfbea992);
    y6     = ^(x & 32'hd570188e);
    y7     = ^(x & 32'hed7ab6);
    y8     = ^(x & 32'h1daf56c);
    y9     = ^(x & 32'ha9b8a173);
    y10    = ^(x & 32'hf97c094c);
    y11    = ^(x & 32'hf2f81299);
    y12    = ^(x & 32'h4ffd6e99);
    y13    = ^(x & 32'h35f79698);
    y14    = ^(x & 32'hc1e2669b);
    y15    = ^(x & 32'h83c4cd37);
    y16    = ^(x & 32'h7899a6f);
    y17    = ^(x & 32'hf1334de);
    y18    = ^(x & 32'hb42b2217);
    y19    = ^(x & 32'hc25b0f85);
    y20    = ^(x & 32'h84b61f0a);
    y21    = ^(x & 32'ha36175be);
    y22    = ^(x & 32'heccfa0d7);
    y23    = ^(x & 32'h73920a05);
    y24    = ^(x & 32'h4d295fa1);
    y25    = ^(x & 32'h9a52bf42);
    y26    = ^(x & 32'h9ea8352e);
    y27    = ^(x & 32'h3d506a5d);
    y28    = ^(x & 32'h7aa0d4ba);
    y29    = ^(x & 32'hf541a975);
    y30    = ^(x & 32'hea8352ea);
    y31    = ^(x & 32'hd506a5d5);
    back_8 = {y31, y30, y29, y28, y27, y26, y25, y24, y23, y22, y21, y20, y19, y18, y17, y16, y15, y14, y13,
        y12, y11, y10, y9, y8, y7, y6, y5, y4, y3, y2, y1, y0};
  endfunction

  // Undoes 256 bits of zero.
  function automatic logic [31:0] back_32(input logic [31:0] x);
    logic y0;
    logic y1;
    logic y2;
    logic y3;
    logic y4;
    logic y5;
    logic y6;
    logic y7;
    logic y8;
    logic y9;
    logic y10;
    logic y11;
    logic y12;
    logic y13;
    logic y14;
    logic y15;
    logic y16;
    logic y17;
    logic y18;
    logic y19;
    logic y20;
    logic y21;
    logic y22;
    logic y23;
    logic y24;
    logic y25;
    logic y26;
    logic y27;
    logic y28;
    logic y29;
    logic y30;
    logic y31;
    y0      = ^(x & 32'h10ebe8e5);
    y1      = ^(x & 32'h21d7d1ca);
    y2      = ^(x & 32'h43afa395);
    y3      = ^(x & 32'h875f472b);
    y4      = ^(x & 32'h1e5566b3);
    y5      = ^(x & 32'h2c412583);
    y6      = ^(x & 32'h4869a3e2);
    y7      = ^(x & 32'h8038af20);
    y8      = ^(x & 32'h715e40);
    y9      = ^(x & 32'h10095464);
    y10     = ^(x & 32'h30f9402c);
    y11     = ^(x & 32'h61f28058);
    y12     = ^(x & 32'hd30ee855);
    y13     = ^(x & 32'hb6f6384f);
    y14     = ^(x & 32'h7d07987a);
    y15     = ^(x & 32'hfa0f30f4);
    y16     = ^(x & 32'hf41e61e9);
    y17     = ^(x & 32'he83cc3d3);
    y18     = ^(x & 32'hc0926f43);
    y19     = ^(x & 32'h91cf3662);
    y20     = ^(x & 32'h239e6cc4);
    y21     = ^(x & 32'h57d7316d);
    y22     = ^(x & 32'hbf458a3f);
    y23     = ^(x & 32'h6e60fc9a);
    y24     = ^(x & 32'hcc2a11d1);
    y25     = ^(x & 32'h985423a3);
    y26     = ^(x & 32'h2043afa3);
    y27     = ^(x & 32'h40875f47);
    y28     = ^(x & 32'h810ebe8e);
    y29     = ^(x & 32'h21d7d1c);
    y30     = ^(x & 32'h43afa39);
    y31     = ^(x & 32'h875f472);
    back_32 = {y31, y30, y29, y28, y27, y26, y25, y24, y23, y22, y21, y20, y19, y18, y17, y16, y15, y14, y13,
        y12, y11, y10, y9, y8, y7, y6, y5, y4, y3, y2, y1, y0};
  endfunction

  // One cycle's share of the steps.
  function automatic logic [31:0] undo_1(input logic [5:0] excess, input logic [31:0] value_0);
    logic [31:0] value_1;
    logic [31:0] value_2;
    logic [31:0] value_3;
    logic        unused_locals;
    value_1       = excess[1] ? back_2(value_0) : value_0;
    value_2       = excess[3] ? back_8(value_1) : value_1;
    value_3       = excess[5] ? back_32(value_2) : value_2;
    undo_1        = value_3;
    unused_locals = ^{excess};
  endfunction

  always_ff @(posedge clk_i) begin
    if (in_valid_i) begin
      stage_0_q.excess <= in_i.excess;
      stage_0_q.value  <= undo_0(in_i.excess, in_i.value);
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) stage_0_valid_q <= 1'b0;
    else stage_0_valid_q <= in_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (stage_0_valid_q) begin
      stage_1_q.excess <= stage_0_q.excess;
      stage_1_q.value  <= undo_1(stage_0_q.excess, stage_0_q.value);
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) stage_1_valid_q <= 1'b0;
    else stage_1_valid_q <= stage_0_valid_q;
  end

  assign out_valid_o = stage_1_valid_q;
  assign out_o       = stage_1_q.value;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= stage_0_valid_q || stage_1_valid_q;
  end

  assign busy_o = busy_tap_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{stage_1_q};

endmodule
