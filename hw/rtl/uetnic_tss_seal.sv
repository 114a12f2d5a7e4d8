// Code generated from tss/seal.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Seals packets: finds the domain's key, takes the next nonce, writes the TSS header and encrypts.
module uetnic_tss_seal (
  input  logic                               clk_i,
  input  logic                               rst_i,
  input  logic                               store_valid_i,
  input  uetnic_pkg::store_t                 store_i,
  input  logic                               request_valid_i,
  input  uetnic_pkg::seal_request_envelope_t request_i,
  output logic                               request_ready_o,
  input  logic                               beat_valid_i,
  input  uetnic_pkg::beat_t                  beat_i,
  output logic                               beat_ready_o,
  input  logic [7:0]                         watched_i,
  output logic                               header_valid_o,
  output uetnic_pkg::header_envelope_t       header_o,
  output logic                               text_valid_o,
  output uetnic_pkg::beat_t                  text_o,
  output logic                               tag_valid_o,
  output logic [127:0]                       tag_o,
  output logic [31:0]                        left_o,
  output logic                               clearing_o,
  output logic                               loading_o,
  output logic                               busy_o,
  output logic                               tx_no_key_o
);

  logic                                                request_ready;
  logic                                                beat_ready;
  logic                                                domain_store;
  logic                                                derived;
  logic [23:0]                                         domain_sdi;
  logic                                                domain_an;
  logic [15:0]                                         domain_epoch;
  logic [31:0]                                         domain_ssi;
  logic                                                domain_valid;
  logic [95:0]                                         domain_iv_mask;
  logic [255:0]                                        domain_key;
  logic                                                keys_request_ready;
  logic                                                keys_match_valid;
  uetnic_pkg::match_seal_label_seal_request_envelope_t keys_match;
  logic                                                keys_match_ready;
  logic [31:0]                                         domain_limit;
  logic [47:0]                                         domain_first_nonce;
  uetnic_pkg::grant_w49_t                              ration_grant;
  logic [31:0]                                         ration_left;
  logic                                                keyed;
  logic [95:0]                                         header;
  logic [127:0]                                        long_header;
  logic                                                gcm_job_ready;
  logic                                                gcm_beat_ready;
  logic                                                gcm_meta_valid;
  uetnic_pkg::header_envelope_t                        gcm_meta;
  logic                                                gcm_text_valid;
  uetnic_pkg::beat_t                                   gcm_text;
  logic                                                gcm_tag_valid;
  logic [127:0]                                        gcm_tag;
  logic                                                gcm_derived_valid;
  logic [3:0]                                          gcm_derived;
  logic                                                keys_clearing;
  logic                                                keys_loading;
  logic                                                keys_busy;
  logic                                                ration_clearing;
  logic                                                ration_tx_no_key;
  logic                                                gcm_busy;
  logic                                                gcm_clearing;
  logic                                                clearing_tap_q;
  logic                                                busy_tap_q;

`ifndef SYNTHESIS
  logic        gcm_probe_1;
  logic [63:0] gcm_probe_2;
`endif

  assign request_ready      = keys_request_ready;
  assign request_ready_o    = request_ready;
  assign beat_ready         = gcm_beat_ready;
  assign beat_ready_o       = beat_ready;
  assign domain_store       = store_valid_i && (store_i.table_ == 4'd4);
  assign derived            = gcm_derived_valid;
  assign domain_sdi         = store_i.entry[375:352];
  assign domain_an          = store_i.entry[376];
  assign domain_epoch       = store_i.entry[399:384];
  assign domain_ssi         = store_i.entry[479:448];
  assign domain_valid       = store_i.entry[377];
  assign domain_iv_mask     = store_i.entry[351:256];
  assign domain_key         = store_i.entry[255:0];
  assign keys_match_ready   = gcm_job_ready;
  assign domain_limit       = store_i.entry[511:480];
  assign domain_first_nonce = store_i.entry[447:400];
  assign keyed              = keys_match.derive || ration_grant.granted;
  assign header             = {uetnic_pkg::TypeTSS, 2'd0, keys_match.entry.label.domain.an,
      keys_match.entry.label.domain.sdi, keys_match.entry.label.domain.epoch, ration_grant.nonce};
  assign long_header        = {uetnic_pkg::TypeTSS, 2'd2, keys_match.entry.label.domain.an,
      keys_match.entry.label.domain.sdi, keys_match.entry.label.ssi, keys_match.entry.label.domain.epoch,
      ration_grant.nonce};
  assign header_valid_o     = gcm_meta_valid;
  assign header_o           = gcm_meta;
  assign text_valid_o       = gcm_text_valid;
  assign text_o             = gcm_text;
  assign tag_valid_o        = gcm_tag_valid;
  assign tag_o              = gcm_tag;
  assign left_o             = ration_left;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= keys_clearing || ration_clearing || gcm_clearing;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= keys_busy || gcm_busy;
  end

  assign clearing_o  = clearing_tap_q;
  assign loading_o   = keys_loading;
  assign busy_o      = busy_tap_q;
  assign tx_no_key_o = ration_tx_no_key;

  uetnic_tss_domains u_keys (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .store_valid_i   (domain_store),
    .store_i         (store_i.index[3:0]),
    .entry_i         ({domain_valid, domain_sdi, domain_an, domain_epoch, domain_ssi[7:0], domain_ssi[15:8],
        domain_ssi[23:16], domain_ssi[31:24], domain_iv_mask, domain_key}),
    .derived_i       (derived),
    .request_valid_i (request_valid_i),
    .request_i       (request_i),
    .request_ready_o (keys_request_ready),
    .match_valid_o   (keys_match_valid),
    .match_o         (keys_match),
    .match_ready_i   (keys_match_ready),
    .clearing_o      (keys_clearing),
    .loading_o       (keys_loading),
    .busy_o          (keys_busy)
  );

  uetnic_tss_ration u_ration (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .stored_valid_i (domain_store),
    .stored_i       ({domain_valid, domain_limit, domain_first_nonce}),
    .claim_valid_i  (keys_match_valid && keys_match_ready),
    .claim_i        ({keys_match.derive, keys_match.keyed, keys_match.index}),
    .watched_i      (watched_i),
    .grant_o        (ration_grant),
    .left_o         (ration_left),
    .clearing_o     (ration_clearing),
    .tx_no_key_o    (ration_tx_no_key)
  );

  uetnic_gcm_encrypt u_gcm (
`ifndef SYNTHESIS
    .probe_1_o (gcm_probe_1),
    .probe_2_o (gcm_probe_2),
`endif
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .meta_i          ({keys_match.request.meta, keyed, keys_match.request.ipv6 ? {long_header[7:0],
        long_header[15:8], long_header[23:16], long_header[31:24], long_header[39:32], long_header[47:40],
        long_header[55:48], long_header[63:56], long_header[71:64], long_header[79:72], long_header[87:80],
        long_header[95:88], long_header[103:96], long_header[111:104], long_header[119:112],
        long_header[127:120]} : {32'd0, header[7:0], header[15:8], header[23:16], header[31:24],
        header[39:32], header[47:40], header[55:48], header[63:56], header[71:64], header[79:72],
        header[87:80], header[95:88]}}),
    .job_valid_i     (keys_match_valid),
    .job_i           ({keys_match.derive, keyed, keys_match.index, keys_match.request.length,
        keys_match.request.ipv6 ? 6'd56 : 6'd28, long_header[7:0], long_header[15:8], long_header[23:16],
        long_header[31:24], long_header[39:32], long_header[47:40], long_header[55:48], long_header[63:56],
        long_header[71:64], long_header[79:72], long_header[87:80], long_header[95:88], long_header[103:96],
        long_header[111:104], long_header[119:112], long_header[127:120], keys_match.request.outer[319:224],
        keys_match.request.ipv6 ? keys_match.request.outer[223:128] : {header[7:0], header[15:8],
        header[23:16], header[31:24], header[39:32], header[47:40], header[55:48], header[63:56],
        header[71:64], header[79:72], header[87:80], header[95:88]}, keys_match.request.outer[127:0],
        (keys_match.request.ipv6 ? {long_header[7:0], long_header[15:8], long_header[23:16],
        long_header[31:24], long_header[39:32], long_header[47:40], long_header[55:48], long_header[63:56],
        long_header[71:64], long_header[79:72], long_header[87:80], long_header[95:88]} :
        {keys_match.request.ipv6 ? keys_match.request.outer[223:160] : {header[7:0], header[15:8],
        header[23:16], header[31:24], header[39:32], header[47:40], header[55:48], header[63:56]},
        keys_match.request.outer[31:0]}) ^ keys_match.entry.iv_mask, keys_match.entry.key}),
    .job_ready_o     (gcm_job_ready),
    .beat_valid_i    (beat_valid_i),
    .beat_i          (beat_i),
    .beat_ready_o    (gcm_beat_ready),
    .meta_valid_o    (gcm_meta_valid),
    .meta_o          (gcm_meta),
    .text_valid_o    (gcm_text_valid),
    .text_o          (gcm_text),
    .tag_valid_o     (gcm_tag_valid),
    .tag_o           (gcm_tag),
    .derived_valid_o (gcm_derived_valid),
    .derived_o       (gcm_derived),
    .busy_o          (gcm_busy),
    .clearing_o      (gcm_clearing)
  );

`ifndef SYNTHESIS
  logic               sent;
  logic               sent_header_sp;
  uetnic_pkg::level_t sent_counter;
  uetnic_pkg::level_t last_sent_q;
  logic               sealing_q;
  logic               taken_header_sp;
  logic [63:0]        masked_tsc_q;
  logic               encrypts;
  logic [3:0]         audited_choice;
  logic [3:0]         audited_q;
  // The last request is for the audited domain's present key.
  logic               counts_q;
  logic [31:0]        unspent_q;
  logic               entitled_q;

  assign sent                 = gcm_meta_valid && gcm_meta.keyed;
  assign sent_header_sp       = gcm_meta.tss[2];
  assign sent_counter.some    = 1'b1;
  assign sent_counter.counter = {sent_header_sp ? gcm_meta.tss[87:80] : gcm_meta.tss[55:48], sent_header_sp ?
      gcm_meta.tss[95:88] : gcm_meta.tss[63:56], sent_header_sp ? gcm_meta.tss[103:96] : gcm_meta.tss[71:64],
      sent_header_sp ? gcm_meta.tss[111:104] : gcm_meta.tss[79:72], sent_header_sp ? gcm_meta.tss[119:112] :
      gcm_meta.tss[87:80], sent_header_sp ? gcm_meta.tss[127:120] : gcm_meta.tss[95:88]};

  always_ff @(posedge clk_i) begin
    if (rst_i) last_sent_q <= 49'd0;
    else if (sent) last_sent_q <= sent_counter;
  end

  always_ff @(posedge clk_i) begin
    if (keys_match_valid && keys_match_ready) sealing_q <= !keys_match.derive;
  end

  assign taken_header_sp = keys_match.request.ipv6 ? long_header[122] : header[90];

  always_ff @(posedge clk_i) begin
    if (keys_match_valid && keys_match_ready) masked_tsc_q <= (taken_header_sp ? (keys_match.request.ipv6 ?
        {long_header[7:0], long_header[15:8], long_header[23:16], long_header[31:24], long_header[39:32],
        long_header[47:40], long_header[55:48], long_header[63:56]} : {32'd0, header[7:0], header[15:8],
        header[23:16], header[31:24]}) : keys_match.request.ipv6 ? {long_header[39:32], long_header[47:40],
        long_header[55:48], long_header[63:56], long_header[71:64], long_header[79:72], long_header[87:80],
        long_header[95:88]} : {header[7:0], header[15:8], header[23:16], header[31:24], header[39:32],
        header[47:40], header[55:48], header[63:56]}) ^ keys_match.entry.iv_mask[95:32];
  end

  assign encrypts       = gcm_probe_1 && sealing_q;
  assign audited_choice = 4'd0;

  always_ff @(posedge clk_i) begin
    if (rst_i) audited_q <= audited_choice;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) counts_q <= 1'b0;
    else if (domain_store && (store_i.index[3:0] == audited_q)) counts_q <= 1'b0;
    else if (request_valid_i && request_ready) counts_q <= request_i.domain == audited_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) unspent_q <= 32'd0;
    else if (domain_store && (store_i.index[3:0] == audited_q)) unspent_q <= domain_valid ? domain_limit :
        32'd0;
    else if (keys_match_valid && keys_match_ready && !keys_match.derive && keyed && counts_q) unspent_q <=
        unspent_q - 32'd1;
  end

  always_ff @(posedge clk_i) begin
    if (request_valid_i && request_ready) entitled_q <= !(request_i.domain == audited_q) || (|unspent_q);
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!sent || (sent_counter > last_sent_q))
        else $error("%m: a sealed packet's counter did not rise");
      assert (!encrypts || (gcm_probe_2 == masked_tsc_q))
        else $error("%m: the cipher's nonce is not the header's");
      assert (!(keys_match_valid && keys_match_ready && !keys_match.derive && keyed) || entitled_q)
        else $error("%m: a key sealed more than its limit");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{store_i, keys_match, gcm_derived};

endmodule
