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
  input  logic                  homing_valid_i,
  input  uetnic_pkg::homing_t   homing_i,
  input  logic [55:0]           now_i,
  input  logic                  closed_valid_i,
  input  logic [9:0]            closed_i,
  output logic                  lapse_valid_o,
  output logic [9:0]            lapse_o,
  output logic                  located_valid_o,
  output uetnic_pkg::located_t  located_o,
  output logic                  freed_valid_o,
  output logic [9:0]            freed_o,
  output logic                  refused_o,
  output logic                  alarm_valid_o,
  output logic [55:0]           alarm_o,
  output logic                  busy_o,
  output logic                  pdcs_accepted_o,
  output logic                  rx_bad_pdc_o,
  output logic                  rx_no_buffer_o,
  output logic                  clearing_o,
  output logic                  pdcs_released_o,
  output logic                  pdcs_expired_o
);

  logic                    free_pdc_ready;
  // Bit i is set i+1 cycles after a packet comes.
  logic [3:0]              held_step_q;
  uetnic_pkg::packet_t     held_q;
  uetnic_pkg::homecoming_t homes_found;
  uetnic_pkg::removal_t    removal;
  logic                    removal_valid;
  logic                    removal_ready;
  logic                    directory_free_pdc_ready;
  logic                    directory_removal_ready;
  uetnic_pkg::match_t      directory_match;
  logic                    directory_freed_valid;
  logic [9:0]              directory_freed;
  logic [9:0]              index;
  uetnic_pkg::match_t      named_q;
  // The start PSN, if this is a SYN.
  logic [31:0]             claimed_q;
  // The PDCs that peers have opened.
  logic [15:0]             opened_q;
  uetnic_pkg::context_t    stored_q;
  uetnic_pkg::evidence_t   evidence_q;
  uetnic_pkg::sign_t       sign;
  logic                    reaper_alive;
  logic                    reaper_removal_valid;
  uetnic_pkg::removal_t    reaper_removal;
  logic                    reaper_removal_ready;
  logic                    reaper_alarm_valid;
  logic [55:0]             reaper_alarm;
  logic                    unopposed_ready;
  logic [9:0]              rehomed_q;
  logic                    rehomed_valid_q;
  logic                    request;
  logic                    control;
  logic                    right_start;
  logic                    challenges;
  logic                    opens;
  logic                    owned;
  // It belongs to a PDC that its sender opened.
  logic                    theirs;
  logic                    known;
  logic                    wants_pdc;
  logic                    pends;
  logic                    rival;
  logic                    restart;
  // It has a PSN of a PDC's.
  logic                    numbered;
  logic                    stray;
  logic [63:0]             random_q;
  logic [31:0]             start;
  logic                    rewrites;
  logic                    refused_q;
  uetnic_pkg::located_t    located_q;
  logic                    located_valid_q;
  logic                    homes_busy;
  logic                    homes_clearing;
  logic                    directory_busy;
  logic                    directory_clearing;
  logic                    reaper_busy;
  logic                    reaper_pdcs_released;
  logic                    reaper_pdcs_expired;
  logic                    reaper_clearing;
  logic                    busy_tap_q;
  logic                    pdcs_accepted_tap_q;
  logic                    rx_bad_pdc_tap_q;
  logic                    rx_no_buffer_tap_q;
  logic                    clearing_tap_q;

  (* ram_style = "block" *) logic [197:0] contexts [1024];

`ifndef SYNTHESIS
  logic [10:0] reaper_probe_1;
  logic [37:0] reaper_probe_2;
  logic [37:0] reaper_probe_3;
`endif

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

  always_ff @(posedge clk_i) begin
    if (rst_i) held_step_q <= 4'd0;
    else held_step_q <= {held_step_q[2:0], packet_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) held_q <= packet_i;
  end

  assign removal       = reaper_removal;
  assign removal_valid = reaper_removal_valid && !homing_valid_i;
  assign removal_ready = directory_removal_ready;
  assign index         = held_q.syn ? directory_match.index : held_q.index;

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) begin
      named_q.listed  <= held_q.syn ? directory_match.listed : (held_q.names && !held_q.returns);
      named_q.created <= directory_match.created;
      named_q.index   <= index;
      named_q.seat    <= directory_match.seat;
    end
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) claimed_q <= held_q.envelope.psn - {20'd0, held_q.offset};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) opened_q <= 16'd0;
    else if (held_step_q[3] && opens) opened_q <= opened_q + 16'd1;
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) stored_q <= contexts[index];
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[2]) begin
      evidence_q.open       <= named_q.listed && stored_q.open;
      evidence_q.pending    <= named_q.listed && !stored_q.open;
      evidence_q.owned      <= stored_q.owner == {held_q.envelope.from.ip, held_q.envelope.from.domain,
          held_q.envelope.peer_pdc};
      evidence_q.same_start <= stored_q.start == claimed_q;
      evidence_q.same_mode  <= held_q.kind.probe || held_q.kind.clear || held_q.kind.close ||
          held_q.kind.credit || !(stored_q.ordered ^ (held_q.envelope.mode == 2'd1));
      evidence_q.proven     <= (stored_q.start ^ 32'h80000000) == claimed_q;
      evidence_q.apart      <= |uetnic_pkg::bits_31_10_of_32(held_q.envelope.psn - stored_q.start);
    end
  end

  assign sign.created         = named_q.created;
  assign sign.renews          = (theirs && (held_q.kind.request || control)) || pends;
  assign sign.pending         = pends;
  assign sign.rival           = rival && !held_q.sealed;
  assign sign.ousts           = rival && held_q.sealed && evidence_q.proven;
  assign sign.seat            = named_q.seat;
  assign reaper_removal_ready = unopposed_ready && !homing_valid_i;
  assign unopposed_ready      = removal_ready;

  always_ff @(posedge clk_i) begin
    if (homing_valid_i) rehomed_q <= homing_i.pdc;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rehomed_valid_q <= 1'b0;
    else rehomed_valid_q <= homing_valid_i;
  end

  assign lapse_valid_o = rehomed_valid_q || directory_freed_valid;
  assign lapse_o       = rehomed_valid_q ? rehomed_q : directory_freed;
  assign request       = held_q.kind.request && held_q.admitted;
  assign control       = held_q.kind.probe || held_q.kind.clear || held_q.kind.close || held_q.kind.credit;
  assign right_start   = evidence_q.same_start && !(|held_q.offset[11:10]);
  assign challenges    = named_q.created && held_q.sealed;
  assign opens         = (named_q.created && !held_q.sealed) || (request && held_q.syn && (evidence_q.pending
      && reaper_alive) && right_start);
  assign owned         = evidence_q.open && reaper_alive && evidence_q.owned && (!held_q.syn || control ||
      right_start);
  assign theirs        = opens || (owned && evidence_q.same_mode);
  assign known         = theirs || homes_found.known;
  assign wants_pdc     = request && held_q.syn && !(|held_q.offset[11:10]);
  assign pends         = wants_pdc && (challenges || (evidence_q.pending && reaper_alive &&
      !evidence_q.same_start));
  assign rival         = wants_pdc && (evidence_q.open && reaper_alive) && !evidence_q.same_start;
  assign restart       = pends || (rival && held_q.sealed && evidence_q.apart && !evidence_q.proven);
  assign numbered      = held_q.kind.request || (held_q.kind.data && !(held_q.envelope.mode == 2'd2));
  assign stray         = held_q.admitted && (numbered || control) && !known && !restart;

  always_ff @(posedge clk_i) begin
    if (!settings_i.enable) random_q <= random_shuffle(settings_i.seed ^ 64'hd1b54a32d192ed03);
    else if (held_step_q[3] && challenges) random_q <= random_shuffle(random_q);
  end

  assign start    = challenges ? (random_q[31:0] ^ random_q[63:32]) : named_q.created ? claimed_q :
      stored_q.start;
  assign rewrites = held_step_q[3] && (opens || challenges);

  always_ff @(posedge clk_i) begin
    if (rst_i) refused_q <= 1'b0;
    else refused_q <= held_step_q[3] && wants_pdc && !(named_q.listed || named_q.created);
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[3]) begin
      located_q.known    <= known;
      located_q.fresh    <= opens || (homes_found.known && homes_found.fresh);
      located_q.homeward <= homes_found.known;
      located_q.index    <= named_q.index;
      located_q.start    <= homes_found.known ? homes_found.start : rival ? (start ^ 32'h80000000) : start;
      located_q.life     <= opens ? opened_q : stored_q.life;
      located_q.restart  <= restart;
      located_q.nack     <= (numbered && (!held_q.admitted || !known)) || (held_q.kind.loose &&
          (held_q.envelope.mode == 2'd2) && !held_q.admitted) || ((held_q.kind.probe || held_q.kind.close ||
          held_q.kind.credit) && stray && !held_q.syn) || (held_q.kind.trimmed && (known || !held_q.sealed));
      located_q.unsure   <= held_q.kind.trimmed && held_q.sealed;
      located_q.code     <= held_q.kind.trimmed ? (held_q.last_hop ? uetnic_pkg::NackTrimmedLastHop :
          uetnic_pkg::NackTrimmed) : !held_q.admitted ? uetnic_pkg::NackNoPktBuffer : restart ?
          uetnic_pkg::NackNewStartPsn : owned ? uetnic_pkg::NackPdcModeMismatch : (held_q.syn &&
          (|held_q.offset[11:10])) ? uetnic_pkg::NackInvalidSyn : held_q.syn ? uetnic_pkg::NackNoPdcAvail :
          (evidence_q.open && reaper_alive) ? uetnic_pkg::NackPdcHdrMismatch : uetnic_pkg::NackInvDpdcid;
      located_q.packet   <= held_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) located_valid_q <= 1'b0;
    else located_valid_q <= held_step_q[3];
  end

  assign located_valid_o = located_valid_q;
  assign located_o       = located_q;
  assign freed_valid_o   = directory_freed_valid;
  assign freed_o         = directory_freed;
  assign refused_o       = refused_q;
  assign alarm_valid_o   = reaper_alarm_valid;
  assign alarm_o         = reaper_alarm;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|held_step_q) || homes_busy || directory_busy || reaper_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_accepted_tap_q <= 1'b0;
    else pdcs_accepted_tap_q <= held_step_q[3] && named_q.created;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_bad_pdc_tap_q <= 1'b0;
    else rx_bad_pdc_tap_q <= held_step_q[3] && stray;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_no_buffer_tap_q <= 1'b0;
    else rx_no_buffer_tap_q <= held_step_q[3] && (held_q.kind.request || held_q.kind.data || held_q.kind.loose
        || control) && !held_q.admitted;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= homes_clearing || directory_clearing || reaper_clearing;
  end

  assign busy_o          = busy_tap_q;
  assign pdcs_accepted_o = pdcs_accepted_tap_q;
  assign rx_bad_pdc_o    = rx_bad_pdc_tap_q;
  assign rx_no_buffer_o  = rx_no_buffer_tap_q;
  assign clearing_o      = clearing_tap_q;
  assign pdcs_released_o = reaper_pdcs_released;
  assign pdcs_expired_o  = reaper_pdcs_expired;

  always_ff @(posedge clk_i) begin
    if (rewrites) contexts[named_q.index] <= {opens, held_q.envelope.mode == 2'd1, held_q.envelope.from.ip,
        held_q.envelope.from.domain, held_q.envelope.peer_pdc, start, opened_q};
  end

  uetnic_pds_homes u_homes (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .homing_valid_i (homing_valid_i),
    .homing_i       (homing_i),
    .packet_valid_i (packet_valid_i),
    .packet_i       (packet_i),
    .found_o        (homes_found),
    .busy_o         (homes_busy),
    .clearing_o     (homes_clearing)
  );

  uetnic_pds_directory u_directory (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .search_valid_i   (packet_valid_i && packet_i.syn),
    .search_i         ({packet_i.kind.request && packet_i.admitted && !(|packet_i.offset[11:10]),
        packet_i.envelope.from.ip, packet_i.envelope.from.domain, packet_i.envelope.peer_pdc}),
    .free_pdc_valid_i (free_pdc_valid_i),
    .free_pdc_i       (free_pdc_i),
    .free_pdc_ready_o (directory_free_pdc_ready),
    .removal_valid_i  (removal_valid),
    .removal_i        (removal),
    .removal_ready_o  (directory_removal_ready),
    .match_o          (directory_match),
    .freed_valid_o    (directory_freed_valid),
    .freed_o          (directory_freed),
    .busy_o           (directory_busy),
    .clearing_o       (directory_clearing)
  );

  uetnic_pds_reaper u_reaper (
`ifndef SYNTHESIS
    .probe_1_o (reaper_probe_1),
    .probe_2_o (reaper_probe_2),
    .probe_3_o (reaper_probe_3),
`endif
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .now_i           (now_i),
    .settings_i      (settings_i),
    .named_valid_i   (held_step_q[1]),
    .named_i         (index),
    .sign_i          (sign),
    .closed_valid_i  (closed_valid_i),
    .closed_i        (closed_i),
    .alive_o         (reaper_alive),
    .removal_valid_o (reaper_removal_valid),
    .removal_o       (reaper_removal),
    .removal_ready_i (reaper_removal_ready),
    .alarm_valid_o   (reaper_alarm_valid),
    .alarm_o         (reaper_alarm),
    .busy_o          (reaper_busy),
    .pdcs_released_o (reaper_pdcs_released),
    .pdcs_expired_o  (reaper_pdcs_expired),
    .clearing_o      (reaper_clearing)
  );

`ifndef SYNTHESIS
  uetnic_pkg::pact_t pact;

  // For assertions.
  (* ram_style = "distributed" *) logic [32:0] pacts [1024];

  assign pact = pacts[named_q.index];

  always_ff @(posedge clk_i) begin
    if (held_step_q[3] && (named_q.created || (!homes_found.known && (opens || (homes_found.known &&
        homes_found.fresh))))) pacts[named_q.index] <= {!homes_found.known && (opens || (homes_found.known &&
        homes_found.fresh)), (!homes_found.known && (opens || (homes_found.known && homes_found.fresh))) ?
        (held_q.envelope.psn - {20'd0, held_q.offset}) : (random_q[31:0] ^ random_q[63:32])};
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(packet_valid_i && (|held_step_q[2:0])))
        else $error("%m: packets came too close together");
      assert (!packet_valid_i || !((|(packet_i.kind & (packet_i.kind - 8'd1))) || (packet_i.kind.loose &&
          ((packet_i.envelope.mode == 2'd0) || (packet_i.envelope.mode == 2'd1))) || (packet_i.kind.clear &&
          (packet_i.clear != packet_i.envelope.psn)) || (packet_i.syn && packet_i.names)))
        else $error("%m: a packet was classified inconsistently");
      assert (!packet_valid_i || reaper_probe_1[10])
        else $error("%m: work came while the tables were being cleared");
      assert (!(held_step_q[3] && held_q.sealed && (!homes_found.known && (opens || (homes_found.known &&
          homes_found.fresh)))) || (held_q.syn && held_q.kind.request && held_q.admitted && !named_q.created
          && reaper_probe_2[37] && !pact.open && ((held_q.envelope.psn - {20'd0, held_q.offset}) ==
          pact.start) && ((homes_found.known ? homes_found.start : rival ? (start ^ 32'h80000000) : start) ==
          (held_q.envelope.psn - {20'd0, held_q.offset}))))
        else $error("%m: a secure PDC opened without the start that was drawn for it");
      assert (!(held_step_q[3] && (!homes_found.known && known && !(opens || (homes_found.known &&
          homes_found.fresh)))) || (reaper_probe_2[37] && pact.open && (((held_q.envelope.psn - {20'd0,
          held_q.offset}) == pact.start) || !held_q.syn || (held_q.kind.probe || held_q.kind.clear ||
          held_q.kind.close || held_q.kind.credit))))
        else $error("%m: a packet joined a PDC that is not open, or that has another start");
      assert (!((held_step_q[3] && held_q.sealed && reaper_probe_2[37] && pact.open && !named_q.created &&
          !reaper_probe_3[37]) || (held_step_q[3] && held_q.sealed && reaper_probe_2[37] && pact.open &&
          !named_q.created && held_q.syn && held_q.kind.request && !((held_q.envelope.psn - {20'd0,
          held_q.offset}) == pact.start) && !((reaper_probe_2 == reaper_probe_3) && !(named_q.created ||
          rewrites || (!homes_found.known && (opens || (homes_found.known && homes_found.fresh))))))) ||
          (held_q.syn && held_q.kind.request && held_q.admitted && ((held_q.envelope.psn - {20'd0,
          held_q.offset} - pact.start) == 32'h80000000)))
        else $error("%m: a packet without the challenge ended or disturbed a secure PDC");
      assert (!held_step_q[3] || (held_q.kind.request || held_q.kind.data || held_q.kind.loose ||
          (held_q.kind.probe || held_q.kind.clear || held_q.kind.close || held_q.kind.credit)) ||
          ((reaper_probe_2 == reaper_probe_3) && !(named_q.created || rewrites || (!homes_found.known &&
          (opens || (homes_found.known && homes_found.fresh)))) && !restart))
        else $error("%m: a packet that is not whole changed a PDC");
    end
  end

  // Read only in part, or not at all.
  logic unused_by_assertions;
  assign unused_by_assertions = ^{reaper_probe_1};
`endif

endmodule
