// Code generated from target/access.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks a request's job, process, index and key, and the rights that its endpoint and region give.
module uetnic_ses_access (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  uetnic_pkg::steps_t          at_i,
  input  uetnic_pkg::claim_w765_t     claim_i,
  input  uetnic_pkg::intent_t         intent_i,
  input  uetnic_pkg::endpoint_entry_t endpoint_i,
  input  uetnic_pkg::region_entry_t   region_i,
  output uetnic_pkg::access_faults_t  faults_o
);

  // The request names the region that it found, in the way that the region allows.
  logic                       named_q;
  logic                       endpoint_exists;
  // It finds a region by its key.
  logic                       keyed;
  uetnic_pkg::access_faults_t faults_q;

  always_ff @(posedge clk_i) begin
    if (at_i.first) named_q <= ((claim_i.summary.opcode == uetnic_pkg::SesOpDeferrableSend) ||
        (claim_i.summary.opcode == uetnic_pkg::SesOpDeferrableTsend)) ? (region_i.restart &&
        (region_i.key[31:0] == claim_i.summary.buffer_offset[31:0])) : claim_i.keyless ? (!region_i.restart &&
        region_i.optimized && (region_i.key[11:0] == claim_i.index)) : (!region_i.restart && (({16'd0,
        region_i.key} | (region_i.idempotent ? 64'h8000000000000000 : 64'd0) | (region_i.optimized ?
        64'h4000000000000000 : 64'd0)) == claim_i.summary.match_bits));
  end

  assign endpoint_exists = endpoint_i.valid && !(|claim_i.pid[11:4]);
  assign keyed           = (intent_i.action.writes || intent_i.action.reads || intent_i.action.atomic) &&
      !intent_i.restart;

  always_ff @(posedge clk_i) begin
    if (at_i.second) begin
      faults_q.job        <= endpoint_exists && (endpoint_i.job_id != claim_i.summary.job_id) &&
          (claim_i.relative || !endpoint_i.service);
      faults_q.process_   <= !endpoint_exists || (claim_i.secure && ({8'd0, endpoint_i.domain} != {12'd0,
          claim_i.domain}));
      faults_q.index      <= (|claim_i.index) && !(keyed && (claim_i.keyless || ((|(claim_i.summary.match_bits
          & 64'h4000000000000000)) && (claim_i.summary.match_bits[11:0] == claim_i.index))));
      faults_q.generation <= |claim_i.generation;
      faults_q.key        <= (intent_i.action.writes || intent_i.action.reads || intent_i.action.atomic) &&
          !(region_i.valid && named_q && (region_i.endpoint == {4'd0, claim_i.pid}));
      faults_q.rights     <= (keyed && (((intent_i.action.writes || intent_i.action.atomic) &&
          !region_i.remote_write) || ((intent_i.action.reads || intent_i.action.fetches) &&
          !region_i.remote_read) || ((claim_i.mode == 2'd2) && (!region_i.idempotent || region_i.use_once))))
          || (claim_i.secure && ((claim_i.mode == 2'd2) || (claim_i.mode == 2'd3)) && !endpoint_i.replayable);
    end
  end

  assign faults_o = faults_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i, at_i, claim_i, intent_i, region_i};

endmodule
