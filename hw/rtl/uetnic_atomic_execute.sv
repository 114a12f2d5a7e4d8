// Code generated from target/atomics.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Executes one atomic at a time: looks for writes that its read may have missed, chooses the old value,
// computes the new one, and records it.
module uetnic_atomic_execute (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  logic                       read_valid_i,
  input  uetnic_pkg::record_bit_t    read_i,
  input  uetnic_pkg::atomic_job_t    job_i,
  output logic                       result_valid_o,
  output uetnic_pkg::atomic_result_t result_o,
  output uetnic_pkg::note_bit_w133_t note_o
);

  uetnic_pkg::atomic_job_t    job_q;
  uetnic_pkg::record_bit_t    record_q;
  logic                       looking_q;
  logic                       choosing_q;
  logic                       computing_q;
  logic                       recording_q;
  uetnic_pkg::atomic_effect_t effect;
  logic                       wrote;
  logic                       recent_low_missed_valid;
  logic [31:0]                recent_low_missed;
  logic                       recent_high_missed_valid;
  logic [31:0]                recent_high_missed;
  // Zero after a failed read, whose bytes may be another's.
  logic [63:0]                old_q;
  uetnic_pkg::atomic_effect_t computed_q;

  always_ff @(posedge clk_i) begin
    if (read_valid_i) job_q <= job_i;
  end

  always_ff @(posedge clk_i) begin
    if (read_valid_i) record_q <= read_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) looking_q <= 1'b0;
    else looking_q <= read_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) choosing_q <= 1'b0;
    else choosing_q <= looking_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) computing_q <= 1'b0;
    else computing_q <= choosing_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) recording_q <= 1'b0;
    else recording_q <= computing_q;
  end

  assign effect = computed_q;
  assign wrote  = effect.writes && !record_q.failed;

  always_ff @(posedge clk_i) begin
    if (choosing_q) old_q <= record_q.failed ? 64'd0 : {job_q.atomic.kind.wide ? (recent_high_missed_valid ?
        recent_high_missed : record_q.bytes[63:32]) : 32'd0, job_q.atomic.address[2] ?
        (recent_high_missed_valid ? recent_high_missed : record_q.bytes[31:0]) : recent_low_missed_valid ?
        recent_low_missed : record_q.bytes[31:0]};
  end

  always_ff @(posedge clk_i) begin
    if (computing_q) begin
      computed_q.writes <= (job_q.atomic.kind.opcode == uetnic_pkg::AtomicKindSum) ||
          (job_q.atomic.kind.opcode == uetnic_pkg::AtomicKindOr) || (job_q.atomic.kind.opcode ==
          uetnic_pkg::AtomicKindAnd) || (job_q.atomic.kind.opcode == uetnic_pkg::AtomicKindXor) ||
          (job_q.atomic.kind.opcode == uetnic_pkg::AtomicKindWrite) || ((job_q.atomic.kind.opcode ==
          uetnic_pkg::AtomicKindMin) && ((job_q.atomic.operand ^ {job_q.atomic.kind.signed_ &&
          job_q.atomic.kind.wide, 31'd0, job_q.atomic.kind.signed_ && !job_q.atomic.kind.wide, 31'd0}) <
          (old_q ^ {job_q.atomic.kind.signed_ && job_q.atomic.kind.wide, 31'd0, job_q.atomic.kind.signed_ &&
          !job_q.atomic.kind.wide, 31'd0}))) || ((job_q.atomic.kind.opcode == uetnic_pkg::AtomicKindMax) &&
          ((job_q.atomic.operand ^ {job_q.atomic.kind.signed_ && job_q.atomic.kind.wide, 31'd0,
          job_q.atomic.kind.signed_ && !job_q.atomic.kind.wide, 31'd0}) > (old_q ^ {job_q.atomic.kind.signed_
          && job_q.atomic.kind.wide, 31'd0, job_q.atomic.kind.signed_ && !job_q.atomic.kind.wide, 31'd0}))) ||
          ((job_q.atomic.kind.opcode == uetnic_pkg::AtomicKindCompareSwap) && (old_q ==
          job_q.atomic.compare));
      computed_q.value  <= (job_q.atomic.kind.opcode == uetnic_pkg::AtomicKindSum) ? (old_q +
          job_q.atomic.operand) : (job_q.atomic.kind.opcode == uetnic_pkg::AtomicKindOr) ? (old_q |
          job_q.atomic.operand) : (job_q.atomic.kind.opcode == uetnic_pkg::AtomicKindAnd) ? (old_q &
          job_q.atomic.operand) : (job_q.atomic.kind.opcode == uetnic_pkg::AtomicKindXor) ? (old_q ^
          job_q.atomic.operand) : job_q.atomic.operand;
    end
  end

  assign result_valid_o          = recording_q;
  assign result_o.outcome.failed = record_q.failed;
  assign result_o.outcome.old    = old_q;
  assign result_o.wrote          = wrote;
  assign note_o.meta             = 1'b0;
  assign note_o.length           = job_q.atomic.kind.wide ? 4'd8 : 4'd4;
  assign note_o.address          = job_q.atomic.address;
  assign note_o.bytes            = effect.value;

  uetnic_atomic_recent u_recent (
    .clk_i               (clk_i),
    .rst_i               (rst_i),
    .word_valid_i        (read_valid_i),
    .word_i              (job_i.atomic.address[63:3]),
    .recording_i         (recording_q),
    .own_word_i          (job_q.atomic.address[63:3]),
    .ahead_i             (job_q.ahead),
    .low_write_valid_i   (wrote && !job_q.atomic.address[2]),
    .low_write_i         (effect.value[31:0]),
    .low_missed_valid_o  (recent_low_missed_valid),
    .low_missed_o        (recent_low_missed),
    .high_write_valid_i  (wrote && (job_q.atomic.address[2] || job_q.atomic.kind.wide)),
    .high_write_i        (job_q.atomic.kind.wide ? effect.value[63:32] : effect.value[31:0]),
    .high_missed_valid_o (recent_high_missed_valid),
    .high_missed_o       (recent_high_missed)
  );

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{record_q};

endmodule
