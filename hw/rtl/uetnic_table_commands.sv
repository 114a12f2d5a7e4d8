// Code generated from csr/card.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Stages an entry and stores it in a table. It refuses a Command for an entry that does not exist, or while
// the last is loading. Any Command clears the entry, which may be a key.
module uetnic_table_commands (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        write_valid_i,
  input  uetnic_pkg::register_write_t write_i,
  input  logic                        tables_loading_i,
  input  logic                        refused_i,
  output logic                        store_valid_o,
  output uetnic_pkg::store_t          store_o,
  output logic                        loading_o,
  output logic                        busy_o,
  output logic                        bad_commands_o
);

  logic        issued;
  logic [3:0]  command_table;
  logic [15:0] command_index;
  // Covers the time that a block's loading flag takes to come here.
  logic [4:0]  settle_q;
  logic        loading;
  logic        exists;
  logic        accepted;
  logic [3:0]  table_q;
  logic [15:0] index_q;
  logic        used_q;
  logic        staging;
  logic        wipe;
  logic [31:0] entry_0_q;
  logic [31:0] entry_1_q;
  logic [31:0] entry_2_q;
  logic [31:0] entry_3_q;
  logic [31:0] entry_4_q;
  logic [31:0] entry_5_q;
  logic [31:0] entry_6_q;
  logic [31:0] entry_7_q;
  logic [31:0] entry_8_q;
  logic [31:0] entry_9_q;
  logic [31:0] entry_10_q;
  logic [31:0] entry_11_q;
  logic [31:0] entry_12_q;
  logic [31:0] entry_13_q;
  logic [31:0] entry_14_q;
  logic [31:0] entry_15_q;
  logic        store_valid_q;
  logic        busy_tap_q;
  logic        bad_commands_tap_q;

  assign issued        = write_valid_i && (write_i.address == uetnic_pkg::CommandOffset);
  assign command_table = write_i.value[19:16];
  assign command_index = write_i.value[15:0];

  always_ff @(posedge clk_i) begin
    if (rst_i) settle_q <= 5'd0;
    else if (accepted || tables_loading_i) settle_q <= 5'd16;
    else if (loading) settle_q <= settle_q - 5'd1;
  end

  assign loading  = tables_loading_i || (|settle_q);
  assign exists   = ((command_table == uetnic_pkg::TableEndpoint) && !(|command_index[15:4])) ||
      ((command_table == uetnic_pkg::TableRoute) && !(|command_index[15:10])) || ((command_table ==
      uetnic_pkg::TableDestination) && !(|command_index[15:10])) || ((command_table ==
      uetnic_pkg::TableRegion) && !(|command_index[15:10])) || ((command_table == uetnic_pkg::TableRaw) &&
      (command_index == 16'd0)) || ((command_table == uetnic_pkg::TableDomain) && !(|command_index[15:4])) ||
      ((command_table == uetnic_pkg::TableKey) && !(|command_index[15:11]));
  assign accepted = issued && !loading && exists;

  always_ff @(posedge clk_i) begin
    if (accepted) table_q <= command_table;
  end

  always_ff @(posedge clk_i) begin
    if (accepted) index_q <= command_index;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) used_q <= 1'b0;
    else used_q <= issued;
  end

  assign staging = write_valid_i && ({write_i.address[23:6], 6'd0} == uetnic_pkg::EntryOffset);
  assign wipe    = rst_i || used_q;

  always_ff @(posedge clk_i) begin
    if (wipe) entry_0_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd0)) entry_0_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_1_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd1)) entry_1_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_2_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd2)) entry_2_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_3_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd3)) entry_3_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_4_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd4)) entry_4_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_5_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd5)) entry_5_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_6_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd6)) entry_6_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_7_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd7)) entry_7_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_8_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd8)) entry_8_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_9_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd9)) entry_9_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_10_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd10)) entry_10_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_11_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd11)) entry_11_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_12_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd12)) entry_12_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_13_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd13)) entry_13_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_14_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'd14)) entry_14_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (wipe) entry_15_q <= 32'd0;
    else if (staging && (write_i.address[5:2] == 4'hf)) entry_15_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) store_valid_q <= 1'b0;
    else store_valid_q <= accepted;
  end

  assign store_valid_o  = store_valid_q;
  assign store_o.table_ = table_q;
  assign store_o.index  = index_q;
  assign store_o.entry  = {entry_15_q, entry_14_q, entry_13_q, entry_12_q, entry_11_q, entry_10_q, entry_9_q,
      entry_8_q, entry_7_q, entry_6_q, entry_5_q, entry_4_q, entry_3_q, entry_2_q, entry_1_q, entry_0_q};
  assign loading_o      = loading;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= loading;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) bad_commands_tap_q <= 1'b0;
    else bad_commands_tap_q <= (issued && !accepted) || refused_i;
  end

  assign busy_o         = busy_tap_q;
  assign bad_commands_o = bad_commands_tap_q;

endmodule
