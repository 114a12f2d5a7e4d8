// Code generated from target/atomics_recent.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The addresses and writes of the latest atomics, in a ring that is searched all at once. Each half of a word
// is tracked apart, so that elements of both sizes may overlap.
module uetnic_atomic_recent (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        word_valid_i,
  input  logic [60:0] word_i,
  input  logic        recording_i,
  input  logic [60:0] own_word_i,
  input  logic [4:0]  ahead_i,
  input  logic        low_write_valid_i,
  input  logic [31:0] low_write_i,
  output logic        low_missed_valid_o,
  output logic [31:0] low_missed_o,
  input  logic        high_write_valid_i,
  input  logic [31:0] high_write_i,
  output logic        high_missed_valid_o,
  output logic [31:0] high_missed_o
);

  logic        looking_q;
  // The job's, and until then the oldest's.
  logic [4:0]  slot_q;
  logic [60:0] word0_q;
  logic [60:0] word1_q;
  logic [60:0] word2_q;
  logic [60:0] word3_q;
  logic [60:0] word4_q;
  logic [60:0] word5_q;
  logic [60:0] word6_q;
  logic [60:0] word7_q;
  logic [60:0] word8_q;
  logic [60:0] word9_q;
  logic [60:0] word10_q;
  logic [60:0] word11_q;
  logic [60:0] word12_q;
  logic [60:0] word13_q;
  logic [60:0] word14_q;
  logic [60:0] word15_q;
  logic [60:0] word16_q;
  logic [60:0] word17_q;
  logic [60:0] word18_q;
  logic [60:0] word19_q;
  logic [60:0] word20_q;
  logic [60:0] word21_q;
  logic [60:0] word22_q;
  logic [60:0] word23_q;
  logic [60:0] word24_q;
  logic [60:0] word25_q;
  logic [60:0] word26_q;
  logic [60:0] word27_q;
  logic [60:0] word28_q;
  logic [60:0] word29_q;
  logic [60:0] word30_q;
  logic [60:0] word31_q;
  // The slots of the job's word.
  logic [31:0] same_q;
  // The slots that hold the last write to this half of their word.
  logic [31:0] low_latest_q;
  logic        low_found_q;
  logic [4:0]  low_source_q;
  // The atomics after that write and before the job.
  logic [4:0]  low_between;
  logic [31:0] low_value;
  // The slots that hold the last write to this half of their word.
  logic [31:0] high_latest_q;
  logic        high_found_q;
  logic [4:0]  high_source_q;
  // The atomics after that write and before the job.
  logic [4:0]  high_between;
  logic [31:0] high_value;

  (* ram_style = "distributed" *) logic [31:0] low_values [32];

  (* ram_style = "distributed" *) logic [31:0] high_values [32];

  always_ff @(posedge clk_i) begin
    if (rst_i) looking_q <= 1'b0;
    else looking_q <= word_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) slot_q <= 5'd0;
    else if (recording_i) slot_q <= slot_q + 5'd1;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd0)) word0_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd1)) word1_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd2)) word2_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd3)) word3_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd4)) word4_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd5)) word5_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd6)) word6_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd7)) word7_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd8)) word8_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd9)) word9_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd10)) word10_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd11)) word11_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd12)) word12_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd13)) word13_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd14)) word14_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd15)) word15_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd16)) word16_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd17)) word17_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd18)) word18_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd19)) word19_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd20)) word20_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd21)) word21_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd22)) word22_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd23)) word23_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd24)) word24_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd25)) word25_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd26)) word26_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd27)) word27_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd28)) word28_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd29)) word29_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'd30)) word30_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q && (slot_q == 5'h1f)) word31_q <= own_word_i;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i) same_q <= {word31_q == word_i, word30_q == word_i, word29_q == word_i, word28_q ==
        word_i, word27_q == word_i, word26_q == word_i, word25_q == word_i, word24_q == word_i, word23_q ==
        word_i, word22_q == word_i, word21_q == word_i, word20_q == word_i, word19_q == word_i, word18_q ==
        word_i, word17_q == word_i, word16_q == word_i, word15_q == word_i, word14_q == word_i, word13_q ==
        word_i, word12_q == word_i, word11_q == word_i, word10_q == word_i, word9_q == word_i, word8_q ==
        word_i, word7_q == word_i, word6_q == word_i, word5_q == word_i, word4_q == word_i, word3_q == word_i,
        word2_q == word_i, word1_q == word_i, word0_q == word_i};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) low_latest_q <= 32'd0;
    else if (recording_i) low_latest_q <= low_write_valid_i ? ((low_latest_q & ~same_q) | (32'd1 << slot_q)) :
        (low_latest_q & ~(32'd1 << slot_q));
  end

  always_ff @(posedge clk_i) begin
    if (looking_q) low_found_q <= |(same_q & low_latest_q);
  end

  always_ff @(posedge clk_i) begin
    if (looking_q) low_source_q <= {|(same_q & low_latest_q & 32'hffff0000), |(same_q & low_latest_q &
        32'hff00ff00), |(same_q & low_latest_q & 32'hf0f0f0f0), |(same_q & low_latest_q & 32'hcccccccc),
        |(same_q & low_latest_q & 32'haaaaaaaa)};
  end

  assign low_between        = slot_q + ~low_source_q;
  assign low_value          = low_values[low_source_q];
  assign low_missed_valid_o = low_found_q && (low_between < ahead_i);
  assign low_missed_o       = low_value;

  always_ff @(posedge clk_i) begin
    if (rst_i) high_latest_q <= 32'd0;
    else if (recording_i) high_latest_q <= high_write_valid_i ? ((high_latest_q & ~same_q) | (32'd1 <<
        slot_q)) : (high_latest_q & ~(32'd1 << slot_q));
  end

  always_ff @(posedge clk_i) begin
    if (looking_q) high_found_q <= |(same_q & high_latest_q);
  end

  always_ff @(posedge clk_i) begin
    if (looking_q) high_source_q <= {|(same_q & high_latest_q & 32'hffff0000), |(same_q & high_latest_q &
        32'hff00ff00), |(same_q & high_latest_q & 32'hf0f0f0f0), |(same_q & high_latest_q & 32'hcccccccc),
        |(same_q & high_latest_q & 32'haaaaaaaa)};
  end

  assign high_between        = slot_q + ~high_source_q;
  assign high_value          = high_values[high_source_q];
  assign high_missed_valid_o = high_found_q && (high_between < ahead_i);
  assign high_missed_o       = high_value;

  always_ff @(posedge clk_i) begin
    if (recording_i) low_values[slot_q] <= low_write_i;
  end

  always_ff @(posedge clk_i) begin
    if (recording_i) high_values[slot_q] <= high_write_i;
  end

endmodule
