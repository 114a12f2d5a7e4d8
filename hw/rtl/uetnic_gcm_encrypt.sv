// Code generated from tss/gcm.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// AES-256-GCM at a beat in every cycle. Nothing stalls once it has been scheduled. New keys pass through in
// order with the packets, so each packet meets its own key's powers of H.
module uetnic_gcm_encrypt (
`ifndef SYNTHESIS
  output logic        probe_1_o,
  output logic [63:0] probe_2_o,
`endif
  input  logic                         clk_i,
  input  logic                         rst_i,
  input  uetnic_pkg::header_envelope_t meta_i,
  input  logic                         job_valid_i,
  input  uetnic_pkg::job_w826_t        job_i,
  output logic                         job_ready_o,
  input  logic                         beat_valid_i,
  input  uetnic_pkg::beat_t            beat_i,
  output logic                         beat_ready_o,
  output logic                         meta_valid_o,
  output uetnic_pkg::header_envelope_t meta_o,
  output logic                         text_valid_o,
  output uetnic_pkg::beat_t            text_o,
  output logic                         tag_valid_o,
  output logic [127:0]                 tag_o,
  output logic                         derived_valid_o,
  output logic [3:0]                   derived_o,
  output logic                         busy_o,
  output logic                         clearing_o
);

  logic                         job_ready;
  logic                         beat_ready;
  logic                         schedule_job_ready;
  logic                         schedule_beat_ready;
  logic                         schedule_slot_valid;
  uetnic_pkg::slot_w19_t        schedule_slot;
  logic [511:0]                 schedule_data;
  logic                         schedule_key_valid;
  logic [255:0]                 schedule_key;
  logic                         schedule_run_valid;
  uetnic_pkg::run_t             schedule_run;
  logic [511:0]                 aes_keystream;
  logic                         data_out_valid;
  logic [511:0]                 data_out;
  logic                         slots_out_valid;
  uetnic_pkg::slot_w19_t        slots_out;
  uetnic_pkg::slot_w19_t        mixing_q;
  logic                         mixing_valid_q;
  logic                         mix_text_valid;
  uetnic_pkg::beat_t            mix_text;
  logic [511:0]                 mix_blocks;
  uetnic_pkg::new_power_w134_t  power;
  logic                         power_valid;
  logic                         derived;
  // Reading once more leaves none of the old key's powers at the table's outputs.
  logic                         replaced_q;
  logic [127:0]                 powers_h1;
  logic [127:0]                 powers_h2;
  logic [127:0]                 powers_h3;
  logic [127:0]                 powers_h4;
  logic [127:0]                 ghash_y;
  uetnic_pkg::slot_w19_t        hashing0_q;
  logic                         hashing0_valid_q;
  uetnic_pkg::slot_w19_t        hashing1_q;
  logic                         hashing1_valid_q;
  uetnic_pkg::slot_w19_t        hashing2_q;
  logic                         hashing2_valid_q;
  logic                         starts;
  logic [3:0]                   metas_write_q;
  logic [3:0]                   metas_read_q;
  uetnic_pkg::header_envelope_t metas_oldest_q;
  logic                         started_q;
  logic                         schedule_busy;
  logic                         data_busy;
  logic                         slots_busy;
  logic                         mix_busy;
  logic                         powers_clearing;
  logic                         busy_tap_q;

  (* ram_style = "distributed" *) logic [358:0] metas [16];

  // Reverses the bits of each byte, since GCM puts x^0 in the top bit of the first.
  function automatic logic [63:0] reflect(input logic [63:0] word);
    logic [63:0] swapped1;
    logic [63:0] swapped2;
    logic [63:0] swapped4;
    swapped1 = ((word & 64'h5555555555555555) << 1) | ((word >> 1) & 64'h5555555555555555);
    swapped2 = ((swapped1 & 64'h3333333333333333) << 2) | ((swapped1 >> 2) & 64'h3333333333333333);
    swapped4 = ((swapped2 & 64'hf0f0f0f0f0f0f0f) << 4) | ((swapped2 >> 4) & 64'hf0f0f0f0f0f0f0f);
    reflect  = swapped4;
  endfunction

  assign job_ready    = schedule_job_ready;
  assign job_ready_o  = job_ready;
  assign beat_ready   = schedule_beat_ready;
  assign beat_ready_o = beat_ready;

  always_ff @(posedge clk_i) begin
    if (slots_out_valid) mixing_q <= slots_out;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) mixing_valid_q <= 1'b0;
    else mixing_valid_q <= slots_out_valid;
  end

  assign power.power = hashing2_q.power;
  assign power.index = hashing2_q.index;
  assign power.value = ghash_y;
  assign power_valid = hashing2_valid_q && hashing2_q.derive;
  assign derived     = power_valid && (power.power == 2'd3);

  always_ff @(posedge clk_i) begin
    if (rst_i) replaced_q <= 1'b0;
    else replaced_q <= derived;
  end

  always_ff @(posedge clk_i) begin
    if (mixing_valid_q && (mixing_q.pad || mixing_q.derive)) hashing0_q <= mixing_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) hashing0_valid_q <= 1'b0;
    else hashing0_valid_q <= mixing_valid_q && (mixing_q.pad || mixing_q.derive);
  end

  always_ff @(posedge clk_i) begin
    if (hashing0_valid_q) hashing1_q <= hashing0_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) hashing1_valid_q <= 1'b0;
    else hashing1_valid_q <= hashing0_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (hashing1_valid_q) hashing2_q <= hashing1_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) hashing2_valid_q <= 1'b0;
    else hashing2_valid_q <= hashing1_valid_q;
  end

  assign starts = mixing_valid_q && mixing_q.text && mixing_q.first;

  always_ff @(posedge clk_i) begin
    if (rst_i) metas_write_q <= 4'd0;
    else if (job_valid_i && job_ready && !job_i.derive) metas_write_q <= metas_write_q + 4'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) metas_read_q <= 4'd0;
    else if (starts) metas_read_q <= metas_read_q + 4'd1;
  end

  always_ff @(posedge clk_i) begin
    if (starts) metas_oldest_q <= metas[metas_read_q];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) started_q <= 1'b0;
    else started_q <= starts;
  end

  assign meta_valid_o    = started_q;
  assign meta_o          = metas_oldest_q;
  assign text_valid_o    = mix_text_valid;
  assign text_o          = mix_text;
  assign tag_valid_o     = hashing2_valid_q && !hashing2_q.derive;
  assign tag_o           = {reflect(ghash_y[127:64]), reflect(ghash_y[63:0])};
  assign derived_valid_o = derived;
  assign derived_o       = power.index;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= mixing_valid_q || hashing0_valid_q || hashing1_valid_q || hashing2_valid_q ||
        schedule_busy || data_busy || slots_busy || mix_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = powers_clearing;

  always_ff @(posedge clk_i) begin
    if (job_valid_i && job_ready && !job_i.derive) metas[metas_write_q] <= meta_i;
  end

  uetnic_gcm_encrypt_schedule u_schedule (
    .clk_i        (clk_i),
    .rst_i        (rst_i),
    .job_valid_i  (job_valid_i),
    .job_i        (job_i),
    .job_ready_o  (schedule_job_ready),
    .beat_valid_i (beat_valid_i),
    .beat_i       (beat_i),
    .beat_ready_o (schedule_beat_ready),
    .slot_valid_o (schedule_slot_valid),
    .slot_o       (schedule_slot),
    .data_o       (schedule_data),
    .key_valid_o  (schedule_key_valid),
    .key_o        (schedule_key),
    .run_valid_o  (schedule_run_valid),
    .run_o        (schedule_run),
    .busy_o       (schedule_busy)
  );

  uetnic_aes u_aes (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .key_valid_i (schedule_key_valid),
    .key_i       (schedule_key),
    .run_valid_i (schedule_run_valid),
    .run_i       (schedule_run),
    .keystream_o (aes_keystream)
  );

  uetnic_gcm_data_delay u_data (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (schedule_slot_valid),
    .in_i        (schedule_data),
    .out_valid_o (data_out_valid),
    .out_o       (data_out),
    .busy_o      (data_busy)
  );

  uetnic_gcm_encrypt_slot_delay u_slots (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (schedule_slot_valid),
    .in_i        (schedule_slot),
    .out_valid_o (slots_out_valid),
    .out_o       (slots_out),
    .busy_o      (slots_busy)
  );

  uetnic_gcm_encrypt_mix u_mix (
    .clk_i        (clk_i),
    .rst_i        (rst_i),
    .slot_valid_i (mixing_valid_q),
    .slot_i       (mixing_q),
    .data_i       (data_out),
    .keystream_i  (aes_keystream),
    .text_valid_o (mix_text_valid),
    .text_o       (mix_text),
    .blocks_o     (mix_blocks),
    .busy_o       (mix_busy)
  );

  uetnic_gcm_encrypt_powers u_powers (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .read_valid_i  ((slots_out_valid && (slots_out.restart || slots_out.derive)) || replaced_q),
    .read_i        (slots_out.index),
    .write_valid_i (power_valid),
    .write_i       (power),
    .h1_o          (powers_h1),
    .h2_o          (powers_h2),
    .h3_o          (powers_h3),
    .h4_o          (powers_h4),
    .clearing_o    (powers_clearing)
  );

  uetnic_ghash u_ghash (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .batch_valid_i (mixing_valid_q),
    .first_i       (mixing_q.restart),
    .count_i       (uetnic_pkg::bits_6_4_of_7(mixing_q.bytes + 7'd15)),
    .blocks_i      (mix_blocks),
    .h1_i          (powers_h1),
    .h2_i          (powers_h2),
    .h3_i          (powers_h3),
    .h4_i          (powers_h4),
    .y_o           (ghash_y)
  );

`ifndef SYNTHESIS
  logic [4:0]                   metas_level_q;
  uetnic_pkg::header_envelope_t owner_q;
  // Where the beat is that an assertion follows.
  logic [15:0]                  followed_q;
  logic                         picked;
  logic                         follows;
  uetnic_pkg::header_envelope_t followed_owner_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) metas_level_q <= 5'd0;
    else if ((job_valid_i && job_ready && !job_i.derive) ^ starts) metas_level_q <= ((job_valid_i && job_ready
        && !job_i.derive) ^ starts) ? ((job_valid_i && job_ready && !job_i.derive) ? (metas_level_q + 5'd1) :
        (metas_level_q - 5'd1)) : metas_level_q;
  end

  always_ff @(posedge clk_i) begin
    if (job_valid_i && job_ready && !job_i.derive) owner_q <= meta_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) followed_q <= 16'd0;
    else followed_q <= {followed_q[14:0], follows};
  end

  assign picked  = 1'b1;
  assign follows = beat_valid_i && beat_ready && !(|followed_q) && picked;

  always_ff @(posedge clk_i) begin
    if (follows) followed_owner_q <= owner_q;
  end

  assign probe_1_o = schedule_run_valid;
  assign probe_2_o = schedule_run.iv[95:32];

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(job_valid_i && job_ready && !job_i.derive && !starts && (metas_level_q >= 5'd16)))
        else $error("%m: the ring of metas overflowed");
      assert (!followed_q[15] || (mix_text_valid && (metas_oldest_q == followed_owner_q)))
        else $error("%m: a beat left the cipher under another packet's name");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{data_out_valid, hashing2_q};

endmodule
