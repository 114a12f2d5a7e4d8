// Code generated from tss/open.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Opens packets: finds the key that the TSS header and the source name, decrypts, and works out the tag.
// Nothing vouches for the plaintext until that has been compared with the ICV.
module uetnic_tss_open (
`ifndef SYNTHESIS
  output logic probe_1_o,
`endif
  input  logic                          clk_i,
  input  logic                          rst_i,
  input  logic                          store_valid_i,
  input  uetnic_pkg::store_t            store_i,
  input  logic                          request_valid_i,
  input  uetnic_pkg::open_request_bit_t request_i,
  output logic                          request_ready_o,
  input  logic                          beat_valid_i,
  input  uetnic_pkg::beat_t             beat_i,
  output logic                          beat_ready_o,
  input  uetnic_pkg::clock_t            clock_i,
  input  logic                          accepted_i,
  output logic                          text_valid_o,
  output uetnic_pkg::beat_t             text_o,
  output logic                          verdict_valid_o,
  output uetnic_pkg::verdict_bit_t      verdict_o,
  output logic                          miss_valid_o,
  output logic [95:0]                   miss_o,
  output logic                          rx_key_miss_o,
  output logic                          clearing_o,
  output logic                          loading_o,
  output logic                          busy_o
);

  logic                                           request_ready;
  logic                                           beat_ready;
  logic                                           key_store;
  logic [7:0]                                     key_domain;
  logic [23:0]                                    key_sdi;
  logic                                           key_an;
  logic [15:0]                                    key_epoch;
  logic [31:0]                                    key_source;
  logic                                           key_valid;
  logic [95:0]                                    key_iv_mask;
  logic [255:0]                                   key_key;
  logic [23:0]                                    long_header_sdi;
  logic                                           long_header_an;
  logic [15:0]                                    long_header_epoch;
  logic [31:0]                                    long_header_ssi;
  logic [23:0]                                    header_sdi;
  logic                                           header_an;
  logic [15:0]                                    header_epoch;
  logic                                           derived;
  logic                                           keys_request_ready;
  logic                                           keys_match_valid;
  uetnic_pkg::match_key_label_named_request_bit_t keys_match;
  logic                                           keys_match_ready;
  uetnic_pkg::key_name_t                          missed_q;
  logic                                           missed_valid_q;
  logic [95:0]                                    miss;
  logic [47:0]                                    nonce_counter;
  logic                                           gcm_job_ready;
  logic                                           gcm_beat_ready;
  logic                                           gcm_meta_valid;
  uetnic_pkg::pending_verdict_bit_t               gcm_meta;
  logic                                           gcm_text_valid;
  uetnic_pkg::beat_t                              gcm_text;
  logic                                           gcm_tag_valid;
  logic [127:0]                                   gcm_tag;
  logic                                           gcm_derived_valid;
  logic [10:0]                                    gcm_derived;
  logic                                           ends;
  // Of the packet that ended last; the next may start before its tag is known.
  uetnic_pkg::pending_verdict_bit_t               ended_q;
  logic                                           ends_0_q;
  logic [10:0]                                    renewed_q;
  logic                                           renewed_valid_q;
  logic                                           horizon_stale_valid;
  logic                                           horizon_stale;
  logic                                           keys_clearing;
  logic                                           keys_loading;
  logic                                           keys_busy;
  logic                                           gcm_busy;
  logic                                           gcm_clearing;
  logic                                           horizon_busy;
  logic                                           clearing_tap_q;
  logic                                           busy_tap_q;

`ifndef SYNTHESIS
  logic horizon_probe_1;
`endif

  assign request_ready     = keys_request_ready;
  assign request_ready_o   = request_ready;
  assign beat_ready        = gcm_beat_ready;
  assign beat_ready_o      = beat_ready;
  assign key_store         = store_valid_i && (store_i.table_ == 4'd5);
  assign key_domain        = store_i.entry[407:400];
  assign key_sdi           = store_i.entry[375:352];
  assign key_an            = store_i.entry[376];
  assign key_epoch         = store_i.entry[399:384];
  assign key_source        = store_i.entry[447:416];
  assign key_valid         = store_i.entry[377];
  assign key_iv_mask       = store_i.entry[351:256];
  assign key_key           = store_i.entry[255:0];
  assign long_header_sdi   = {request_i.aad[335:328], request_i.aad[343:336], request_i.aad[351:344]};
  assign long_header_an    = request_i.aad[320];
  assign long_header_epoch = {request_i.aad[391:384], request_i.aad[399:392]};
  assign long_header_ssi   = {request_i.aad[359:352], request_i.aad[367:360], request_i.aad[375:368],
      request_i.aad[383:376]};
  assign header_sdi        = {request_i.aad[143:136], request_i.aad[151:144], request_i.aad[159:152]};
  assign header_an         = request_i.aad[128];
  assign header_epoch      = {request_i.aad[167:160], request_i.aad[175:168]};
  assign derived           = gcm_derived_valid;
  assign keys_match_ready  = gcm_job_ready;

  always_ff @(posedge clk_i) begin
    if (keys_match_valid && keys_match_ready && !keys_match.keyed) missed_q <= keys_match.request.name;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) missed_valid_q <= 1'b0;
    else missed_valid_q <= keys_match_valid && keys_match_ready && !keys_match.keyed;
  end

  assign miss          = {16'd0, missed_q.label.epoch, 7'd0, missed_q.label.an, missed_q.label.sdi,
      missed_q.source[7:0], missed_q.source[15:8], missed_q.source[23:16], missed_q.source[31:24]};
  assign nonce_counter = {keys_match.request.request.ipv6 ? keys_match.request.request.aad[407:400] :
      keys_match.request.request.aad[183:176], keys_match.request.request.ipv6 ?
      keys_match.request.request.aad[415:408] : keys_match.request.request.aad[191:184],
      keys_match.request.request.ipv6 ? keys_match.request.request.aad[423:416] :
      keys_match.request.request.aad[199:192], keys_match.request.request.ipv6 ?
      keys_match.request.request.aad[431:424] : keys_match.request.request.aad[207:200],
      keys_match.request.request.ipv6 ? keys_match.request.request.aad[439:432] :
      keys_match.request.request.aad[215:208], keys_match.request.request.ipv6 ?
      keys_match.request.request.aad[447:440] : keys_match.request.request.aad[223:216]};
  assign ends          = gcm_text_valid && gcm_text.last;

  always_ff @(posedge clk_i) begin
    if (ends) ended_q <= gcm_meta;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ends_0_q <= 1'b0;
    else ends_0_q <= ends;
  end

  always_ff @(posedge clk_i) begin
    if (gcm_derived_valid) renewed_q <= gcm_derived;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) renewed_valid_q <= 1'b0;
    else renewed_valid_q <= gcm_derived_valid;
  end

  assign text_valid_o     = gcm_text_valid;
  assign text_o           = gcm_text;
  assign verdict_valid_o  = gcm_tag_valid;
  assign verdict_o.meta   = ended_q.meta;
  assign verdict_o.keyed  = ended_q.keyed;
  assign verdict_o.stale  = ended_q.keyed && horizon_stale;
  assign verdict_o.domain = ended_q.domain;
  assign verdict_o.tag    = gcm_tag;
  assign miss_valid_o     = missed_valid_q;
  assign miss_o           = miss;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= keys_clearing || gcm_clearing;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= keys_busy || gcm_busy || horizon_busy;
  end

  assign rx_key_miss_o = missed_valid_q;
  assign clearing_o    = clearing_tap_q;
  assign loading_o     = keys_loading;
  assign busy_o        = busy_tap_q;

  uetnic_tss_keys u_keys (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .store_valid_i   (key_store),
    .store_i         (store_i.index[10:0]),
    .entry_i         ({key_valid && !(|key_domain[7:4]), key_domain[3:0], key_sdi, key_an, key_epoch,
        key_source[7:0], key_source[15:8], key_source[23:16], key_source[31:24], key_iv_mask, key_key}),
    .derived_i       (derived),
    .request_valid_i (request_valid_i),
    .request_i       ({request_i.ipv6 ? long_header_sdi : header_sdi, request_i.ipv6 ? long_header_an :
        header_an, request_i.ipv6 ? long_header_epoch : header_epoch, request_i.ipv6 ? long_header_ssi :
        {request_i.aad[7:0], request_i.aad[15:8], request_i.aad[23:16], request_i.aad[31:24]}, request_i}),
    .request_ready_o (keys_request_ready),
    .match_valid_o   (keys_match_valid),
    .match_o         (keys_match),
    .match_ready_i   (keys_match_ready),
    .clearing_o      (keys_clearing),
    .loading_o       (keys_loading),
    .busy_o          (keys_busy)
  );

  uetnic_gcm_decrypt u_gcm (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .meta_i          ({keys_match.request.request.meta, keys_match.keyed, keys_match.entry.label.domain,
        keys_match.index, nonce_counter}),
    .job_valid_i     (keys_match_valid),
    .job_i           ({keys_match.derive, keys_match.keyed, keys_match.index,
        keys_match.request.request.length, keys_match.request.request.ipv6 ? 6'd56 : 6'd28,
        keys_match.request.request.aad, (keys_match.request.request.ipv6 ?
        keys_match.request.request.aad[447:352] : {keys_match.request.request.aad[223:160],
        keys_match.request.request.aad[31:0]}) ^ keys_match.entry.iv_mask, keys_match.entry.key}),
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

  uetnic_tss_horizon u_horizon (
`ifndef SYNTHESIS
    .probe_1_o (horizon_probe_1),
`endif
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .clock_i         (clock_i),
    .packet_valid_i  (ends_0_q),
    .packet_i        (ended_q.sighting),
    .accepted_i      (accepted_i),
    .renewed_valid_i (renewed_valid_q),
    .renewed_i       (renewed_q),
    .stale_valid_o   (horizon_stale_valid),
    .stale_o         (horizon_stale),
    .busy_o          (horizon_busy)
  );

`ifndef SYNTHESIS
  logic found;

  assign found     = keys_match_valid && keys_match_ready && !keys_match.derive && keys_match.keyed;
  assign probe_1_o = horizon_probe_1;

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!found || (keys_match.entry.valid && (keys_match.entry.label.name == keys_match.request.name)))
        else $error("%m: a packet was given a key that it did not name");
      assert (!(horizon_stale_valid ^ gcm_tag_valid))
        else $error("%m: the horizon and the cipher are out of step");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{store_i, gcm_meta_valid};

endmodule
