// Code generated from receiver/lookup.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Finds each packet's PDC, opens new ones, and chooses the NACK for a packet that can go no further.
//
// Under TSS a first SYN only makes a pending PDC with a random start PSN, and a SYN with that start opens it.
// So a recorded packet is never executed in a later PDC.
module uetnic_pds_lookup (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  uetnic_pkg::settings_t settings_i,
  input  logic                  packet_valid_i,
  input  uetnic_pkg::packet_t   packet_i,
  input  logic                  free_pdc_valid_i,
  input  logic [9:0]            free_pdc_i,
  output logic                  free_pdc_ready_o,
  output logic                  located_valid_o,
  output uetnic_pkg::located_t  located_o,
  output logic                  busy_o,
  output logic                  clearing_o,
  output logic                  pdcs_accepted_o,
  output logic                  rx_bad_pdc_o,
  output logic                  rx_no_buffer_o
);

  logic                  free_pdc_ready;
  logic                  secure;
  // Bit i is set i+1 cycles after held_q loads.
  logic [3:0]            held_step_q;
  uetnic_pkg::packet_t   held_q;
  logic                  directory_free_pdc_ready;
  uetnic_pkg::match_t    directory_match;
  logic [9:0]            index;
  uetnic_pkg::match_t    named_q;
  // The start PSN, if this is a SYN.
  logic [31:0]           claimed_q;
  uetnic_pkg::context_t  stored_q;
  uetnic_pkg::evidence_t evidence_q;
  logic                  request;
  logic                  control;
  logic                  right_start;
  logic                  challenges;
  logic                  opens;
  logic                  known;
  logic                  restart;
  logic                  stray;
  logic [63:0]           random_q;
  logic [31:0]           start;
  logic [10:0]           sweep_q;
  uetnic_pkg::located_t  located_q;
  logic                  located_valid_q;
  logic                  directory_busy;
  logic                  directory_clearing;
  logic                  busy_tap_q;
  logic                  clearing_tap_q;
  logic                  pdcs_accepted_tap_q;
  logic                  rx_bad_pdc_tap_q;
  logic                  rx_no_buffer_tap_q;

  (* ram_style = "block" *) logic [181:0] contexts [1024];

  // One step of xorshift64.
  function automatic logic [63:0] random_shuffle(input logic [63:0] x0);
    logic [63:0] x1;
    logic [63:0] x2;
    x1             = x0 ^ (x0 << 13);
    x2             = x1 ^ (x1 >> 7);
    random_shuffle = x2 ^ (x2 << 17);
  endfunction

  assign free_pdc_ready   = directory_free_pdc_ready;
  assign free_pdc_ready_o = free_pdc_ready;
  assign secure           = settings_i.protection == 2'd1;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_step_q <= 4'd0;
    else held_step_q <= {held_step_q[2:0], packet_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) held_q <= packet_i;
  end

  assign index = held_q.syn ? directory_match.index : (held_q.target[9:0] - 10'd1);

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) begin
      named_q.listed  <= held_q.syn ? directory_match.listed : ((|held_q.target) && (held_q.target <=
          16'd1024));
      named_q.created <= directory_match.created;
      named_q.index   <= index;
    end
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) claimed_q <= held_q.envelope.psn - {20'd0, held_q.offset};
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) stored_q <= contexts[index];
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[2]) begin
      evidence_q.open       <= named_q.listed && stored_q.open;
      evidence_q.pending    <= named_q.listed && stored_q.pending;
      evidence_q.owned      <= stored_q.owner == {held_q.envelope.from.ip, held_q.envelope.from.domain,
          held_q.envelope.peer_pdc};
      evidence_q.same_start <= stored_q.start == claimed_q;
    end
  end

  assign request     = held_q.kind.request && held_q.admitted;
  assign control     = held_q.kind.probe || held_q.kind.clear;
  assign right_start = evidence_q.same_start && !(|held_q.offset[11:10]);
  assign challenges  = named_q.created && secure;
  assign opens       = (named_q.created && !secure) || (request && held_q.syn && evidence_q.pending &&
      right_start);
  assign known       = opens || (evidence_q.open && evidence_q.owned && !held_q.kind.ordered && (!held_q.syn
      || control || right_start));
  assign restart     = request && held_q.syn && !(|held_q.offset[11:10]) && (challenges || (evidence_q.pending
      && !evidence_q.same_start));
  assign stray       = held_q.admitted && (held_q.kind.request || control) && !known && !restart;

  always_ff @(posedge clk_i) begin
    if (!settings_i.enable) random_q <= random_shuffle(settings_i.seed ^ 64'hd1b54a32d192ed03);
    else if (held_step_q[3] && challenges) random_q <= random_shuffle(random_q);
  end

  assign start = challenges ? (random_q[31:0] ^ random_q[63:32]) : named_q.created ? claimed_q :
      stored_q.start;

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 11'd0;
    else if (!sweep_q[10]) sweep_q <= sweep_q + 11'd1;
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[3]) begin
      located_q.known  <= known;
      located_q.opens  <= opens;
      located_q.index  <= named_q.index;
      located_q.start  <= (opens || restart) ? start : 32'd0;
      located_q.nack   <= (held_q.kind.request && (!held_q.admitted || !known)) || held_q.kind.ordered ||
          (held_q.kind.probe && stray && !held_q.syn) || (held_q.kind.trimmed && (known || !secure));
      located_q.unsure <= held_q.kind.trimmed && secure;
      located_q.code   <= held_q.kind.trimmed ? (held_q.last_hop ? uetnic_pkg::NackTrimmedLastHop :
          uetnic_pkg::NackTrimmed) : held_q.kind.ordered ? uetnic_pkg::NackPdcModeMismatch : !held_q.admitted
          ? uetnic_pkg::NackNoPktBuffer : restart ? uetnic_pkg::NackNewStartPsn : (held_q.syn &&
          (evidence_q.open || (|held_q.offset[11:10]))) ? uetnic_pkg::NackInvalidSyn : held_q.syn ?
          uetnic_pkg::NackNoPdcAvail : evidence_q.open ? uetnic_pkg::NackPdcHdrMismatch :
          uetnic_pkg::NackInvDpdcid;
      located_q.packet <= held_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) located_valid_q <= 1'b0;
    else located_valid_q <= held_step_q[3];
  end

  assign located_valid_o = located_valid_q;
  assign located_o       = located_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|held_step_q) || directory_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[10] || directory_clearing;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_accepted_tap_q <= 1'b0;
    else pdcs_accepted_tap_q <= held_step_q[3] && opens;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_bad_pdc_tap_q <= 1'b0;
    else rx_bad_pdc_tap_q <= held_step_q[3] && stray;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_no_buffer_tap_q <= 1'b0;
    else rx_no_buffer_tap_q <= held_step_q[3] && (held_q.kind.request || control) && !held_q.admitted;
  end

  assign busy_o          = busy_tap_q;
  assign clearing_o      = clearing_tap_q;
  assign pdcs_accepted_o = pdcs_accepted_tap_q;
  assign rx_bad_pdc_o    = rx_bad_pdc_tap_q;
  assign rx_no_buffer_o  = rx_no_buffer_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || (held_step_q[3] && (opens || challenges))) contexts[!sweep_q[10] ? sweep_q[9:0] :
        named_q.index] <= {opens && sweep_q[10], challenges && sweep_q[10], held_q.envelope.from.ip,
        held_q.envelope.from.domain, held_q.envelope.peer_pdc, start};
  end

  uetnic_pds_directory u_directory (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .search_valid_i   (packet_valid_i && packet_i.syn),
    .search_i         ({packet_i.kind.request && packet_i.admitted && !(|packet_i.offset[11:10]),
        packet_i.envelope.from.ip, packet_i.envelope.from.domain, packet_i.envelope.peer_pdc}),
    .free_pdc_valid_i (free_pdc_valid_i),
    .free_pdc_i       (free_pdc_i),
    .free_pdc_ready_o (directory_free_pdc_ready),
    .match_o          (directory_match),
    .busy_o           (directory_busy),
    .clearing_o       (directory_clearing)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(packet_valid_i && (|held_step_q[2:0])))
        else $error("%m: packets came too close together");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i};

endmodule
