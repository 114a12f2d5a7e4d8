// One LUT. Mapping cannot merge it with its neighbours, as the hierarchy is kept.
module gate (input logic a_i, b_i, output logic y_o);
  assign y_o = a_i ^ b_i;
endmodule

// Bit 0 passes all the gates, and bit 1 only a wire.
module chain (input logic [1:0] d_i, input logic k_i, output logic [1:0] d_o);
  logic [known_pkg::Stages:0] link;
  assign link[0] = d_i[0];
  for (genvar i = 0; i < known_pkg::Stages; i++) begin : g
    gate u (.a_i(link[i]), .b_i(k_i), .y_o(link[i+1]));
  end
  assign d_o = {d_i[1], link[known_pkg::Stages]};
endmodule

module adder #(parameter int W = 8) (input logic clk_i, input logic [W-1:0] a_i, output logic [W-1:0] sum_o);
  logic [W-1:0] sum_q;
  always_ff @(posedge clk_i) sum_q <= sum_q + a_i;
  assign sum_o = sum_q;
endmodule

module tables (
  input  logic        clk_i, clear_i, we_i,
  input  logic [9:0]  wa_i, ra_i,
  input  logic [71:0] d_i,
  output logic [71:0] wide_o,
  output logic [17:0] half_o,
  output logic [13:0] small_o,
  output logic [3:0]  cleared_o,
  output logic [1:0]  pair_o,
  output logic        rom_o
);
  logic [71:0] wide [1024];
  logic [17:0] half [1024];
  logic [13:0] little [32];
  logic [3:0]  cleared [4];
  logic        pair [2];
  logic        rom [64];
  initial for (int i = 0; i < 64; i++) rom[i] = 1'(i * i / 7);
  always_ff @(posedge clk_i) begin
    if (we_i) wide[wa_i] <= d_i;
    if (we_i) half[wa_i] <= d_i[17:0];
    if (we_i) little[wa_i[4:0]] <= d_i[13:0];
    if (clear_i) for (int i = 0; i < 4; i++) cleared[i] <= 0;
    else cleared[wa_i[1:0]] <= d_i[3:0];
    pair[0] <= d_i[0];
    pair[1] <= d_i[1];
    wide_o <= wide[ra_i];
    half_o <= half[ra_i];
  end
  assign small_o   = little[ra_i[4:0]];
  assign cleared_o = cleared[ra_i[1:0]];
  assign pair_o    = {pair[1], pair[0]};
  assign rom_o     = rom[ra_i[5:0]];
endmodule

module known (
  input  logic        clk_i, clear_i, we_i,
  input  logic [9:0]  wa_i, ra_i,
  input  logic [71:0] d_i,
  output logic [71:0] wide_o,
  output logic [17:0] half_o,
  output logic [13:0] small_o,
  output logic [3:0]  cleared_o,
  output logic [1:0]  pair_o,
  output logic        rom_o,
  output logic [63:0] long_o,
  output logic [15:0] short_o,
  output logic [31:0] product_o,
  output logic [5:0]  state_o
);
  logic [1:0]  start_q, far;
  logic [15:0] delay_q;
  logic [31:0] product_q;
  logic        deep_q, wire_q, enabled_q, block_q, address_q;
  logic        from_block, address, lookup;
  logic        flags [32];

  chain u_chain (.d_i(start_q), .k_i(we_i), .d_o(far));
  adder #(.W(64)) u_long (.clk_i, .a_i(d_i[63:0]), .sum_o(long_o));
  adder #(.W(16)) u_short (.clk_i, .a_i(d_i[15:0]), .sum_o(short_o));
  tables u_tables (.clk_i, .clear_i, .we_i, .wa_i, .ra_i, .d_i, .wide_o, .half_o, .small_o, .cleared_o, .pair_o, .rom_o);
  gate u_block (.a_i(wide_o[0]), .b_i(we_i), .y_o(from_block));
  gate u_address (.a_i(far[0]), .b_i(we_i), .y_o(address));
  assign lookup = flags[{ra_i[3:0], address}];

  always_ff @(posedge clk_i) begin
    start_q   <= d_i[1:0];
    deep_q    <= far[0];
    wire_q    <= far[1];
    block_q   <= from_block;
    address_q <= lookup;
    delay_q   <= {delay_q[14:0], clear_i};
    product_q <= d_i[15:0] * d_i[31:16];
    if (far[0]) enabled_q <= we_i;
    if (we_i) flags[wa_i[4:0]] <= clear_i;
  end
  assign state_o   = {deep_q, wire_q, enabled_q, block_q, address_q, delay_q[15]};
  assign product_o = product_q;
endmodule
