// Code generated from ses/target.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks each packet of a write against the endpoint and the memory region that it names, and finds the
// address of its payload. Any packet of a message may come first, so each is checked in full and nothing is
// remembered. Every sum is wide enough not to wrap.
module uetnic_ses_target (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        store_valid_i,
  input  uetnic_pkg::store_t          store_i,
  input  logic                        request_valid_i,
  input  uetnic_pkg::target_request_t request_i,
  output logic                        verdict_valid_o,
  output uetnic_pkg::target_verdict_t verdict_o,
  output logic                        clearing_o,
  output logic                        busy_o
);

  logic [11:0]                  ses_pid_on_fep;
  logic                         endpoint_store;
  logic                         endpoint_valid;
  logic [7:0]                   endpoint_domain;
  logic [23:0]                  endpoint_job_id;
  logic [4:0]                   endpoint_sweep_q;
  uetnic_pkg::target_endpoint_t endpoint_q;
  logic [63:0]                  ses_match_bits;
  logic                         region_store;
  logic                         region_valid;
  logic                         region_remote_write;
  logic [15:0]                  region_endpoint;
  logic [47:0]                  region_key;
  logic [47:0]                  region_length;
  logic [63:0]                  region_address;
  logic [10:0]                  region_sweep_q;
  uetnic_pkg::target_region_t   region_q;
  logic                         ses_som;
  logic [31:0]                  ses_request_length;
  logic [63:0]                  ses_buffer_offset;
  logic [31:0]                  ses_message_offset;
  logic [31:0]                  offset;
  logic [13:0]                  full_payload;
  logic [13:0]                  ses_payload_length;
  logic [13:0]                  announced;
  logic [5:0]                   ses_opcode;
  logic [1:0]                   ses_ver;
  logic                         ses_hd;
  logic                         ses_ie;
  logic [11:0]                  ses_resource_index;
  logic [7:0]                   ses_ri_generation;
  logic                         ses_eom;
  logic [15:0]                  ses_message_id;
  logic [23:0]                  ses_job_id;
  uetnic_pkg::target_claim_t    claim_q;
  logic                         claim_valid_q;
  logic                         endpoint_exists;
  uetnic_pkg::target_faults_t   faults_q;
  uetnic_pkg::target_verdict_t  checked_q;
  logic                         checked_valid_q;
  uetnic_pkg::target_verdict_t  verdict_q;
  logic                         verdict_valid_q;
  logic                         clearing_tap_q;

  (* ram_style = "distributed" *) logic [32:0] endpoints [16];

  (* ram_style = "block" *) logic [177:0] regions [1024];

  assign ses_pid_on_fep  = {request_i.header[67:64], request_i.header[79:72]};
  assign endpoint_store  = store_valid_i && (store_i.table_ == 4'd0);
  assign endpoint_valid  = store_i.entry[280];
  assign endpoint_domain = store_i.entry[223:216];
  assign endpoint_job_id = store_i.entry[215:192];

  always_ff @(posedge clk_i) begin
    if (rst_i) endpoint_sweep_q <= 5'd0;
    else if (!endpoint_sweep_q[4]) endpoint_sweep_q <= endpoint_sweep_q + 5'd1;
  end

  always_ff @(posedge clk_i) begin
    if (request_valid_i) endpoint_q <= endpoints[ses_pid_on_fep[3:0]];
  end

  assign ses_match_bits      = {request_i.header[199:192], request_i.header[207:200],
      request_i.header[215:208], request_i.header[223:216], request_i.header[231:224],
      request_i.header[239:232], request_i.header[247:240], request_i.header[255:248]};
  assign region_store        = store_valid_i && (store_i.table_ == 4'd3);
  assign region_valid        = store_i.entry[216];
  assign region_remote_write = store_i.entry[208];
  assign region_endpoint     = store_i.entry[207:192];
  assign region_key          = store_i.entry[175:128];
  assign region_length       = store_i.entry[111:64];
  assign region_address      = store_i.entry[63:0];

  always_ff @(posedge clk_i) begin
    if (rst_i) region_sweep_q <= 11'd0;
    else if (!region_sweep_q[10]) region_sweep_q <= region_sweep_q + 11'd1;
  end

  always_ff @(posedge clk_i) begin
    if (request_valid_i) region_q <= regions[ses_match_bits[9:0]];
  end

  assign ses_som            = request_i.header[8];
  assign ses_request_length = {request_i.header[327:320], request_i.header[335:328],
      request_i.header[343:336], request_i.header[351:344]};
  assign ses_buffer_offset  = {request_i.header[103:96], request_i.header[111:104], request_i.header[119:112],
      request_i.header[127:120], request_i.header[135:128], request_i.header[143:136],
      request_i.header[151:144], request_i.header[159:152]};
  assign ses_message_offset = {request_i.header[295:288], request_i.header[303:296],
      request_i.header[311:304], request_i.header[319:312]};
  assign offset             = ses_som ? 32'd0 : ses_message_offset;
  assign full_payload       = request_i.mtu[1] ? (request_i.mtu[0] ? 14'h2000 : 14'd4096) : request_i.mtu[0] ?
      14'd2048 : 14'd1024;
  assign ses_payload_length = {request_i.header[277:272], request_i.header[287:280]};
  assign announced          = !ses_som ? ses_payload_length : (request_i.mtu[1] ? (request_i.mtu[0] ?
      !(|ses_request_length[31:13]) : !(|ses_request_length[31:12])) : request_i.mtu[0] ?
      !(|ses_request_length[31:11]) : !(|ses_request_length[31:10])) ? ses_request_length[13:0] :
      full_payload;
  assign ses_opcode         = request_i.header[5:0];
  assign ses_ver            = request_i.header[15:14];
  assign ses_hd             = request_i.header[10];
  assign ses_ie             = request_i.header[12];
  assign ses_resource_index = {request_i.header[83:80], request_i.header[95:88]};
  assign ses_ri_generation  = request_i.header[39:32];
  assign ses_eom            = request_i.header[9];
  assign ses_message_id     = {request_i.header[23:16], request_i.header[31:24]};
  assign ses_job_id         = {request_i.header[47:40], request_i.header[55:48], request_i.header[63:56]};

  always_ff @(posedge clk_i) begin
    if (request_valid_i) begin
      claim_q.served           <= (ses_opcode == uetnic_pkg::SesOpWrite) && (ses_ver == 2'd0) && !ses_hd;
      claim_q.aborted          <= ses_ie;
      claim_q.secure           <= request_i.secure;
      claim_q.domain           <= request_i.domain;
      claim_q.pid              <= ses_pid_on_fep;
      claim_q.other_index      <= |ses_resource_index;
      claim_q.other_generation <= |ses_ri_generation;
      claim_q.key              <= ses_match_bits;
      claim_q.distant          <= |ses_buffer_offset[63:48];
      claim_q.other_mtu        <= ses_eom ? (request_i.payload > full_payload) : (request_i.payload !=
          full_payload);
      claim_q.wrong_length     <= request_i.payload != announced;
      claim_q.start            <= {1'b0, ses_buffer_offset[47:0]} + {17'd0, offset};
      claim_q.message_end      <= {1'b0, ses_buffer_offset[47:0]} + {17'd0, ses_request_length};
      claim_q.packet_end       <= {1'b0, offset} + {19'd0, request_i.payload};
      claim_q.payload          <= request_i.payload;
      claim_q.message_id       <= ses_message_id;
      claim_q.job_id           <= ses_job_id;
      claim_q.request_length   <= ses_request_length;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) claim_valid_q <= 1'b0;
    else claim_valid_q <= request_valid_i;
  end

  assign endpoint_exists = endpoint_q.valid && !(|claim_q.pid[11:4]);

  always_ff @(posedge clk_i) begin
    if (claim_valid_q) begin
      faults_q.operation  <= !claim_q.served;
      faults_q.initiator  <= claim_q.aborted;
      faults_q.job        <= endpoint_exists && (endpoint_q.job_id != claim_q.job_id);
      faults_q.process_   <= !endpoint_exists || (claim_q.secure && ({8'd0, endpoint_q.domain} != {12'd0,
          claim_q.domain}));
      faults_q.index      <= claim_q.other_index;
      faults_q.generation <= claim_q.other_generation;
      faults_q.key        <= !region_q.valid || ({16'd0, region_q.key} != claim_q.key) || (region_q.endpoint
          != {4'd0, claim_q.pid});
      faults_q.rights     <= !region_q.remote_write;
      faults_q.size       <= claim_q.other_mtu;
      faults_q.bounds     <= claim_q.distant || claim_q.wrong_length || (claim_q.message_end > {1'b0,
          region_q.length}) || (claim_q.packet_end > {1'b0, claim_q.request_length});
    end
  end

  always_ff @(posedge clk_i) begin
    if (claim_valid_q) begin
      checked_q.response.refused    <= 1'b0;
      checked_q.response.code       <= 6'd0;
      checked_q.response.message_id <= claim_q.message_id;
      checked_q.response.job_id     <= claim_q.job_id;
      checked_q.response.length     <= claim_q.request_length;
      checked_q.length              <= claim_q.payload;
      checked_q.address             <= region_q.address + {15'd0, claim_q.start};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) checked_valid_q <= 1'b0;
    else checked_valid_q <= claim_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (checked_valid_q) begin
      verdict_q.response.refused    <= |faults_q;
      verdict_q.response.code       <= faults_q.operation ? uetnic_pkg::RcUnsupportedOp : faults_q.initiator ?
          uetnic_pkg::RcInitiatorError : faults_q.job ? uetnic_pkg::RcBadJobId : faults_q.process_ ?
          uetnic_pkg::RcBadPid : faults_q.index ? uetnic_pkg::RcBadIndex : faults_q.generation ?
          uetnic_pkg::RcBadGeneration : faults_q.key ? uetnic_pkg::RcBadMkey : faults_q.rights ?
          uetnic_pkg::RcPermViolation : faults_q.size ? uetnic_pkg::RcUnsupportedSize : uetnic_pkg::RcBadAddr;
      verdict_q.response.message_id <= checked_q.response.message_id;
      verdict_q.response.job_id     <= checked_q.response.job_id;
      verdict_q.response.length     <= checked_q.response.length;
      verdict_q.length              <= checked_q.length;
      verdict_q.address             <= checked_q.address;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) verdict_valid_q <= 1'b0;
    else verdict_valid_q <= checked_valid_q;
  end

  assign verdict_valid_o = verdict_valid_q;
  assign verdict_o       = verdict_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !endpoint_sweep_q[4] || !region_sweep_q[10];
  end

  assign clearing_o = clearing_tap_q;
  assign busy_o     = checked_valid_q;

  always_ff @(posedge clk_i) begin
    if (!endpoint_sweep_q[4] || endpoint_store) endpoints[!endpoint_sweep_q[4] ? endpoint_sweep_q[3:0] :
        store_i.index[3:0]] <= {!endpoint_sweep_q[4] ? 1'b0 : endpoint_valid, !endpoint_sweep_q[4] ? 8'd0 :
        endpoint_domain, !endpoint_sweep_q[4] ? 24'd0 : endpoint_job_id};
  end

  always_ff @(posedge clk_i) begin
    if (!region_sweep_q[10] || region_store) regions[!region_sweep_q[10] ? region_sweep_q[9:0] :
        store_i.index[9:0]] <= {!region_sweep_q[10] ? 1'b0 : region_valid, !region_sweep_q[10] ? 1'b0 :
        region_remote_write, !region_sweep_q[10] ? 16'd0 : region_endpoint, !region_sweep_q[10] ? 48'd0 :
        region_key, !region_sweep_q[10] ? 48'd0 : region_length, !region_sweep_q[10] ? 64'd0 :
        region_address};
  end

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{store_i, request_i, checked_q};

endmodule
