// Code generated from tss/schedule.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Cuts jobs into slots, one a cycle. A packet is its AAD, its beats, and then the lengths with the encrypted
// first counter block, the pad. A new key is a pad of counter block zero, which is H, and then zero blocks,
// each of which multiplies by H. Later packets wait just until those powers can be read.
module uetnic_gcm_encrypt_schedule (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  job_valid_i,
  input  uetnic_pkg::job_w826_t job_i,
  output logic                  job_ready_o,
  input  logic                  beat_valid_i,
  input  uetnic_pkg::beat_t     beat_i,
  output logic                  beat_ready_o,
  output logic                  slot_valid_o,
  output uetnic_pkg::slot_w19_t slot_o,
  output logic [511:0]          data_o,
  output logic                  key_valid_o,
  output logic [255:0]          key_o,
  output logic                  run_valid_o,
  output uetnic_pkg::run_t      run_o,
  output logic                  busy_o
);

  logic               job_ready;
  logic               beat_ready;
  uetnic_pkg::phase_t phase_q;
  logic               take;
  logic               derive_q;
  logic               keyed_q;
  logic [3:0]         index_q;
  logic [255:0]       key_q;
  logic [13:0]        length_q;
  logic [5:0]         aad_length_q;
  logic [95:0]        iv_q;
  logic [447:0]       aad_q;
  // Bytes of the AAD, and then of the text, still to come.
  logic [13:0]        left_q;
  logic [10:0]        counter_q;
  logic [1:0]         power_q;
  logic               restart_q;
  logic               first_q;
  // Bit 0: a power of H is on its way to the RAM.
  logic [3:0]         pause_q;
  // Bit 0: it is too soon for another last beat.
  logic [2:0]         recent_q;
  uetnic_pkg::phase_t does;
  logic               issue;
  logic               full;
  logic               text_ends;
  logic               derives;
  logic               last_power;
  logic [6:0]         byte_count;
  logic               lengths_due;
  logic               new_key_q;
  logic               busy_tap_q;

  assign job_ready    = !(|phase_q) || (phase_q.pad && !derive_q);
  assign job_ready_o  = job_ready;
  assign beat_ready   = phase_q.text && !(recent_q[0] && beat_i.last);
  assign beat_ready_o = beat_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) phase_q <= 5'd0;
    else if (take) begin
      phase_q.aad     <= !job_i.derive;
      phase_q.text    <= 1'b0;
      phase_q.lengths <= 1'b0;
      phase_q.pad     <= job_i.derive;
      phase_q.powers  <= 1'b0;
    end
    else if (does.aad) phase_q <= 5'd8;
    else if (text_ends) phase_q <= 5'd2;
    else if (does.lengths) phase_q <= 5'd2;
    else if (derives) begin
      phase_q.aad     <= 1'b0;
      phase_q.text    <= 1'b0;
      phase_q.lengths <= 1'b0;
      phase_q.pad     <= 1'b0;
      phase_q.powers  <= !last_power;
    end
    else if (does.pad) phase_q <= 5'd0;
  end

  assign take = job_valid_i && job_ready;

  always_ff @(posedge clk_i) begin
    if (take) derive_q <= job_i.derive;
  end

  always_ff @(posedge clk_i) begin
    if (take) keyed_q <= job_i.keyed;
  end

  always_ff @(posedge clk_i) begin
    if (take) index_q <= job_i.index;
  end

  always_ff @(posedge clk_i) begin
    if (take) key_q <= job_i.key;
  end

  always_ff @(posedge clk_i) begin
    if (take) length_q <= job_i.length;
  end

  always_ff @(posedge clk_i) begin
    if (take) aad_length_q <= job_i.aad_length;
  end

  always_ff @(posedge clk_i) begin
    if (take) iv_q <= job_i.derive ? 96'd0 : job_i.iv;
  end

  always_ff @(posedge clk_i) begin
    if (take) aad_q <= job_i.aad;
  end

  always_ff @(posedge clk_i) begin
    if (take) left_q <= {8'd0, job_i.aad_length};
    else if (does.aad) left_q <= length_q;
    else if (does.aad || does.text) left_q <= full ? (left_q - 14'd64) : 14'd0;
  end

  always_ff @(posedge clk_i) begin
    if (take) counter_q <= job_i.derive ? 11'd0 : 11'd2;
    else if (text_ends) counter_q <= 11'd1;
    else if (does.text) counter_q <= counter_q + 11'd4;
  end

  always_ff @(posedge clk_i) begin
    if (take) power_q <= 2'd0;
    else if (derives) power_q <= power_q + 2'd1;
  end

  always_ff @(posedge clk_i) begin
    if (take) restart_q <= 1'b1;
    else if (issue) restart_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (take) first_q <= 1'b1;
    else if (does.text) first_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pause_q <= 4'd0;
    else if (derives && (does.pad || last_power)) pause_q <= 4'hf;
    else pause_q <= pause_q >> 1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) recent_q <= 3'd0;
    else if (text_ends) recent_q <= 3'd7;
    else recent_q <= recent_q >> 1;
  end

  assign does.aad       = phase_q.aad && !pause_q[0];
  assign does.text      = beat_valid_i && beat_ready;
  assign does.lengths   = phase_q.lengths;
  assign does.pad       = phase_q.pad && !pause_q[0];
  assign does.powers    = phase_q.powers && !pause_q[0];
  assign issue          = |does;
  assign full           = |left_q[13:6];
  assign text_ends      = does.text && beat_i.last;
  assign derives        = (does.pad && derive_q) || does.powers;
  assign last_power     = power_q == 2'd3;
  assign byte_count     = !keyed_q ? 7'd0 : phase_q.pad ? 7'd32 : (phase_q.lengths || phase_q.powers) ? 7'd16
      : full ? 7'd64 : left_q[6:0];
  assign lengths_due    = (phase_q == 5'd2) && !derive_q;
  assign slot_valid_o   = issue;
  assign slot_o.restart = restart_q;
  assign slot_o.text    = phase_q.text;
  assign slot_o.first   = first_q;
  assign slot_o.last    = beat_i.last;
  assign slot_o.pad     = phase_q.pad;
  assign slot_o.derive  = derive_q;
  assign slot_o.power   = power_q;
  assign slot_o.index   = index_q;
  assign slot_o.bytes   = byte_count;
  assign data_o         = phase_q.text ? beat_i.data : phase_q.aad ? {64'd0, aad_q} : {384'd0, lengths_due ?
      {length_q[4:0], 3'd0, length_q[12:5], 7'd0, length_q[13], 40'd0, aad_length_q[4:0], 10'd0,
      aad_length_q[5], 48'd0} : 128'd0};

  always_ff @(posedge clk_i) begin
    if (rst_i) new_key_q <= 1'b0;
    else new_key_q <= take;
  end

  assign key_valid_o   = new_key_q;
  assign key_o         = key_q;
  assign run_valid_o   = does.text || does.pad;
  assign run_o.counter = counter_q;
  assign run_o.iv      = iv_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= phase_q.aad || phase_q.lengths || phase_q.pad || phase_q.powers;
  end

  assign busy_o = busy_tap_q;

endmodule
