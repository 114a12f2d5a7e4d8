// Code generated from target/check.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Guards host memory. Checks each request against the endpoint and the region that it names, and read data
// against the read that it answers, and says what may be done with it and where. Any packet of a message may
// come first, so each is checked in full and nothing is remembered. Packets are four cycles apart, so all
// four steps work from one copy of the header and of the table entries.
module uetnic_ses_check (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     store_valid_i,
  input  uetnic_pkg::store_t       store_i,
  input  logic                     expected_valid_i,
  input  uetnic_pkg::expectation_t expected_i,
  input  logic                     packet_valid_i,
  input  uetnic_pkg::packet_w693_t packet_i,
  output logic                     verdict_valid_o,
  output uetnic_pkg::verdict_t     verdict_o,
  output logic                     busy_o,
  output logic                     clearing_o
);

  uetnic_pkg::steps_t          at_q;
  logic                        is_small;
  logic                        is_medium;
  logic                        is_standard;
  logic                        is_data;
  logic                        is_compact;
  logic                        is_request;
  logic                        ses_som;
  logic                        ses_hd;
  logic                        immediate;
  logic                        later;
  logic [5:0]                  skip;
  logic [1:0]                  ses_ver;
  logic                        ses_ie;
  logic                        ses_rel;
  logic [11:0]                 ses_pid_on_fep;
  logic [11:0]                 ses_resource_index;
  logic [7:0]                  ses_ri_generation;
  logic [13:0]                 reply_payload_length;
  logic [13:0]                 ses_payload_length;
  logic [31:0]                 reply_message_offset;
  logic [31:0]                 ses_message_offset;
  logic [5:0]                  ses_opcode;
  logic                        ses_eom;
  logic [15:0]                 ses_message_id;
  logic [23:0]                 ses_job_id;
  logic [31:0]                 ses_initiator;
  logic [31:0]                 ses_request_length;
  logic [13:0]                 compact_request_length;
  logic [63:0]                 ses_buffer_offset;
  logic [63:0]                 ses_match_bits;
  logic [63:0]                 ses_header_data;
  logic [63:0]                 compact_header_data;
  logic [15:0]                 reply_read_request_message_id;
  logic [5:0]                  reply_return_code;
  logic                        endpoint_store;
  logic                        endpoint_valid;
  logic                        endpoint_replayable;
  logic                        endpoint_service;
  logic [7:0]                  endpoint_domain;
  logic [23:0]                 endpoint_job_id;
  logic [4:0]                  endpoint_sweep_q;
  uetnic_pkg::endpoint_entry_t endpoint_q;
  logic                        region_store;
  logic                        region_valid;
  logic                        region_remote_write;
  logic                        region_remote_read;
  logic                        region_idempotent;
  logic                        region_optimized;
  logic                        region_use_once;
  logic                        region_restart;
  logic [31:0]                 edition_q;
  logic [15:0]                 region_endpoint;
  logic [47:0]                 region_key;
  logic [47:0]                 region_length;
  logic [63:0]                 region_address;
  logic [10:0]                 region_sweep_q;
  uetnic_pkg::region_entry_t   region_q;
  logic [12:0]                 read_sweep_q;
  uetnic_pkg::read_entry_t     read_q;
  uetnic_pkg::claim_w765_t     claim_q;
  uetnic_pkg::intent_t         intent_intent;
  uetnic_pkg::element_t        operands_element;
  uetnic_pkg::extent_t         extent_extent;
  uetnic_pkg::access_faults_t  access_faults;
  uetnic_pkg::size_faults_t    sizes_faults;
  uetnic_pkg::spot_t           bounds_spot;
  uetnic_pkg::answer_t         read_data_answer;
  logic                        refused;
  uetnic_pkg::action_t         granted;
  logic                        reaches_region;
  logic                        good_data;
  uetnic_pkg::verdict_t        verdict_q;
  logic                        verdict_valid_q;
  logic                        busy_tap_q;
  logic                        clearing_tap_q;

  (* ram_style = "distributed" *) logic [34:0] endpoints [16];

  (* ram_style = "block" *) logic [214:0] regions [1024];

  (* ram_style = "block" *) logic [138:0] reads [4096];

  always_ff @(posedge clk_i) begin
    if (rst_i) at_q <= 4'd0;
    else begin
      at_q.first  <= packet_valid_i;
      at_q.second <= at_q.first;
      at_q.third  <= at_q.second;
      at_q.fourth <= at_q.third;
    end
  end

  assign is_small                      = packet_i.next_hdr == uetnic_pkg::PdsNextSmallRequest;
  assign is_medium                     = packet_i.next_hdr == uetnic_pkg::PdsNextMediumRequest;
  assign is_standard                   = packet_i.next_hdr == uetnic_pkg::PdsNextStandardRequest;
  assign is_data                       = packet_i.next_hdr == uetnic_pkg::PdsNextResponseWithData;
  assign is_compact                    = is_small || is_medium;
  assign is_request                    = is_compact || is_standard;
  assign ses_som                       = packet_i.header[8];
  assign ses_hd                        = packet_i.header[10];
  assign immediate                     = ses_hd && !is_small;
  assign later                         = is_standard && !ses_som;
  assign skip                          = is_request ? (is_small ? 6'd20 : is_medium ? 6'd32 : 6'd44) : is_data
      ? 6'd20 : 6'd12;
  assign ses_ver                       = packet_i.header[15:14];
  assign ses_ie                        = packet_i.header[12];
  assign ses_rel                       = packet_i.header[11];
  assign ses_pid_on_fep                = {packet_i.header[67:64], packet_i.header[79:72]};
  assign ses_resource_index            = {packet_i.header[83:80], packet_i.header[95:88]};
  assign ses_ri_generation             = packet_i.header[39:32];
  assign reply_payload_length          = {packet_i.header[85:80], packet_i.header[95:88]};
  assign ses_payload_length            = {packet_i.header[277:272], packet_i.header[287:280]};
  assign reply_message_offset          = {packet_i.header[135:128], packet_i.header[143:136],
      packet_i.header[151:144], packet_i.header[159:152]};
  assign ses_message_offset            = {packet_i.header[295:288], packet_i.header[303:296],
      packet_i.header[311:304], packet_i.header[319:312]};
  assign ses_opcode                    = packet_i.header[5:0];
  assign ses_eom                       = packet_i.header[9];
  assign ses_message_id                = {packet_i.header[23:16], packet_i.header[31:24]};
  assign ses_job_id                    = {packet_i.header[47:40], packet_i.header[55:48],
      packet_i.header[63:56]};
  assign ses_initiator                 = {packet_i.header[167:160], packet_i.header[175:168],
      packet_i.header[183:176], packet_i.header[191:184]};
  assign ses_request_length            = {packet_i.header[327:320], packet_i.header[335:328],
      packet_i.header[343:336], packet_i.header[351:344]};
  assign compact_request_length        = {packet_i.header[21:16], packet_i.header[31:24]};
  assign ses_buffer_offset             = {packet_i.header[103:96], packet_i.header[111:104],
      packet_i.header[119:112], packet_i.header[127:120], packet_i.header[135:128], packet_i.header[143:136],
      packet_i.header[151:144], packet_i.header[159:152]};
  assign ses_match_bits                = {packet_i.header[199:192], packet_i.header[207:200],
      packet_i.header[215:208], packet_i.header[223:216], packet_i.header[231:224], packet_i.header[239:232],
      packet_i.header[247:240], packet_i.header[255:248]};
  assign ses_header_data               = {packet_i.header[263:256], packet_i.header[271:264],
      packet_i.header[279:272], packet_i.header[287:280], packet_i.header[295:288], packet_i.header[303:296],
      packet_i.header[311:304], packet_i.header[319:312]};
  assign compact_header_data           = {packet_i.header[103:96], packet_i.header[111:104],
      packet_i.header[119:112], packet_i.header[127:120], packet_i.header[135:128], packet_i.header[143:136],
      packet_i.header[151:144], packet_i.header[159:152]};
  assign reply_read_request_message_id = {packet_i.header[71:64], packet_i.header[79:72]};
  assign reply_return_code             = packet_i.header[13:8];
  assign endpoint_store                = store_valid_i && (store_i.table_ == 4'd0);
  assign endpoint_valid                = store_i.entry[280];
  assign endpoint_replayable           = store_i.entry[281];
  assign endpoint_service              = store_i.entry[282];
  assign endpoint_domain               = store_i.entry[223:216];
  assign endpoint_job_id               = store_i.entry[215:192];

  always_ff @(posedge clk_i) begin
    if (rst_i) endpoint_sweep_q <= 5'd0;
    else if (!endpoint_sweep_q[4]) endpoint_sweep_q <= endpoint_sweep_q + 5'd1;
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) endpoint_q <= endpoints[ses_pid_on_fep[3:0]];
  end

  assign region_store        = store_valid_i && (store_i.table_ == 4'd3);
  assign region_valid        = store_i.entry[216];
  assign region_remote_write = store_i.entry[208];
  assign region_remote_read  = store_i.entry[209];
  assign region_idempotent   = store_i.entry[210];
  assign region_optimized    = store_i.entry[211];
  assign region_use_once     = store_i.entry[212];
  assign region_restart      = store_i.entry[213];

  always_ff @(posedge clk_i) begin
    if (rst_i) edition_q <= 32'd1;
    else if (store_valid_i && (store_i.table_ == 4'd3)) edition_q <= edition_q + 32'd1;
  end

  assign region_endpoint = store_i.entry[207:192];
  assign region_key      = store_i.entry[175:128];
  assign region_length   = store_i.entry[111:64];
  assign region_address  = store_i.entry[63:0];

  always_ff @(posedge clk_i) begin
    if (rst_i) region_sweep_q <= 11'd0;
    else if (!region_sweep_q[10]) region_sweep_q <= region_sweep_q + 11'd1;
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) region_q <= regions[(((is_request ? ses_opcode : 6'd0) ==
        uetnic_pkg::SesOpDeferrableSend) || ((is_request ? ses_opcode : 6'd0) ==
        uetnic_pkg::SesOpDeferrableTsend)) ? (is_request ? (!(is_medium && immediate) ? ses_buffer_offset[9:0]
        : 10'd0) : 10'd0) : is_small ? ses_resource_index[9:0] : ses_match_bits[9:0]];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) read_sweep_q <= 13'd0;
    else if (!read_sweep_q[12]) read_sweep_q <= read_sweep_q + 13'd1;
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) read_q <= reads[uetnic_pkg::bits_11_0_of_16(reply_read_request_message_id - 16'd1)];
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_i) begin
      claim_q.secure                 <= packet_i.secure;
      claim_q.domain                 <= packet_i.domain;
      claim_q.mtu                    <= packet_i.mtu;
      claim_q.mode                   <= packet_i.mode;
      claim_q.request                <= is_request;
      claim_q.legible                <= (ses_ver == 2'd0) && (is_request || is_data);
      claim_q.keyless                <= is_small;
      claim_q.aborted                <= ses_ie;
      claim_q.relative               <= ses_rel;
      claim_q.immediate              <= immediate;
      claim_q.pid                    <= ses_pid_on_fep;
      claim_q.index                  <= ses_resource_index;
      claim_q.generation             <= ses_ri_generation;
      claim_q.region                 <= (((is_request ? ses_opcode : 6'd0) == uetnic_pkg::SesOpDeferrableSend)
          || ((is_request ? ses_opcode : 6'd0) == uetnic_pkg::SesOpDeferrableTsend)) ? (is_request ?
          (!(is_medium && immediate) ? ses_buffer_offset[9:0] : 10'd0) : 10'd0) : is_small ?
          ses_resource_index[9:0] : ses_match_bits[9:0];
      claim_q.skip                   <= skip;
      claim_q.payload                <= packet_i.length - {8'd0, skip};
      claim_q.announced              <= is_data ? reply_payload_length : later ? ses_payload_length : 14'd0;
      claim_q.offset                 <= is_data ? reply_message_offset : later ? ses_message_offset : 32'd0;
      claim_q.summary.opcode         <= is_request ? ses_opcode : 6'd0;
      claim_q.summary.first          <= is_request && ses_som;
      claim_q.summary.last           <= is_request && ses_eom;
      claim_q.summary.has_data       <= is_request && (immediate && ses_som);
      claim_q.summary.small_         <= is_request && is_compact;
      claim_q.summary.message_id     <= is_request ? (is_standard ? ses_message_id : 16'd0) : 16'd0;
      claim_q.summary.job_id         <= is_request ? ses_job_id : 24'd0;
      claim_q.summary.initiator      <= is_request ? (!is_small ? ses_initiator : 32'd0) : 32'd0;
      claim_q.summary.request_length <= is_request ? (is_standard ? ses_request_length : {18'd0,
          compact_request_length}) : 32'd0;
      claim_q.summary.buffer_offset  <= is_request ? (!(is_medium && immediate) ? ses_buffer_offset : 64'd0) :
          64'd0;
      claim_q.summary.match_bits     <= is_request ? (!is_small ? ses_match_bits : 64'd0) : 64'd0;
      claim_q.summary.header_data    <= is_request ? (later ? {32'd0, ses_message_offset} : immediate ?
          (is_standard ? ses_header_data : compact_header_data) : 64'd0) : 64'd0;
      claim_q.reply.pdc              <= packet_i.pdc;
      claim_q.reply.id               <= packet_i.id;
      claim_q.reply.slot             <= reply_read_request_message_id - 16'd1;
      claim_q.reply.code             <= reply_return_code;
      claim_q.tail                   <= is_small ? packet_i.header[447:160] : is_medium ?
          packet_i.header[543:256] : packet_i.header[639:352];
    end
  end

  assign refused          = intent_intent.unsupported || intent_intent.aborted || intent_intent.wrong_mode ||
      access_faults.job || access_faults.process_ || access_faults.index || access_faults.generation ||
      access_faults.key || access_faults.rights || (intent_intent.action.atomic &&
      operands_element.wrong_opcode) || (intent_intent.action.atomic && operands_element.wrong_type) ||
      (intent_intent.action.atomic && operands_element.wrong_size) || sizes_faults.other_mtu ||
      (sizes_faults.inconsistent || bounds_spot.outside) || (intent_intent.action.atomic &&
      ((|bounds_spot.address[1:0]) || (operands_element.kind.wide && bounds_spot.address[2])));
  assign granted.writes   = !refused && intent_intent.action.writes;
  assign granted.carries  = !refused && intent_intent.action.carries;
  assign granted.posts    = !refused && intent_intent.action.posts;
  assign granted.defers   = !refused && intent_intent.action.defers;
  assign granted.reads    = !refused && intent_intent.action.reads;
  assign granted.atomic   = !refused && intent_intent.action.atomic;
  assign granted.fetches  = !refused && intent_intent.action.fetches;
  assign granted.delivers = !refused && intent_intent.action.delivers;
  assign reaches_region   = !refused && (intent_intent.action.writes || intent_intent.action.reads ||
      intent_intent.action.atomic);
  assign good_data        = read_data_answer.expected && !(|read_data_answer.code);

  always_ff @(posedge clk_i) begin
    if (at_q.fourth) begin
      verdict_q.refused                <= claim_q.request && refused;
      verdict_q.stray                  <= claim_q.request ? 1'b0 : !read_data_answer.expected;
      verdict_q.code                   <= claim_q.request ? (intent_intent.unsupported ?
          uetnic_pkg::RcUnsupportedOp : intent_intent.aborted ? uetnic_pkg::RcInitiatorError :
          intent_intent.wrong_mode ? uetnic_pkg::RcOpViolation : access_faults.job ? uetnic_pkg::RcBadJobId :
          access_faults.process_ ? uetnic_pkg::RcBadPid : access_faults.index ? uetnic_pkg::RcBadIndex :
          access_faults.generation ? uetnic_pkg::RcBadGeneration : access_faults.key ? uetnic_pkg::RcBadMkey :
          access_faults.rights ? uetnic_pkg::RcPermViolation : (intent_intent.action.atomic &&
          operands_element.wrong_opcode) ? uetnic_pkg::RcAmoUnsupportedOp : (intent_intent.action.atomic &&
          operands_element.wrong_type) ? uetnic_pkg::RcAmoUnsupportedDt : (intent_intent.action.atomic &&
          operands_element.wrong_size) ? uetnic_pkg::RcAmoUnsupportedSize : sizes_faults.other_mtu ?
          uetnic_pkg::RcUnsupportedSize : (sizes_faults.inconsistent || bounds_spot.outside) ?
          uetnic_pkg::RcBadAddr : (intent_intent.action.atomic && ((|bounds_spot.address[1:0]) ||
          (operands_element.kind.wide && bounds_spot.address[2]))) ? uetnic_pkg::RcAmoUnaligned : 6'd0) :
          read_data_answer.expected ? read_data_answer.code : 6'd0;
      verdict_q.action.writes          <= claim_q.request ? granted.writes : good_data;
      verdict_q.action.carries         <= claim_q.request && granted.carries;
      verdict_q.action.posts           <= claim_q.request && granted.posts;
      verdict_q.action.defers          <= claim_q.request && granted.defers;
      verdict_q.action.reads           <= claim_q.request && granted.reads;
      verdict_q.action.atomic          <= claim_q.request && granted.atomic;
      verdict_q.action.fetches         <= claim_q.request && granted.fetches;
      verdict_q.action.delivers        <= claim_q.request ? granted.delivers : read_data_answer.expected;
      verdict_q.endpoint               <= claim_q.request ? claim_q.pid[3:0] : 4'd0;
      verdict_q.skip                   <= claim_q.skip;
      verdict_q.length                 <= claim_q.request ? (granted.reads ? extent_extent.bytes :
          granted.atomic ? (operands_element.kind.wide ? 14'd8 : 14'd4) : (granted.writes || granted.carries)
          ? claim_q.payload : 14'd0) : good_data ? extent_extent.bytes : 14'd0;
      verdict_q.address                <= claim_q.request ? (reaches_region ? bounds_spot.address : 64'd0) :
          good_data ? read_data_answer.address : 64'd0;
      verdict_q.permit.region          <= claim_q.request ? (reaches_region ? claim_q.region : 10'd0) : 10'd0;
      verdict_q.permit.edition         <= claim_q.request ? (reaches_region ? region_q.edition : 32'd0) :
          32'd0;
      verdict_q.use_once               <= claim_q.request && (reaches_region && region_q.use_once);
      verdict_q.before_                <= extent_extent.before_;
      verdict_q.after                  <= claim_q.request ? ((granted.posts && !granted.defers &&
          claim_q.summary.first && !claim_q.summary.last) ? extent_extent.others : 22'd0) : 22'd0;
      verdict_q.atomic.opcode          <= claim_q.request ? (granted.atomic ? operands_element.kind.opcode :
          5'd0) : 5'd0;
      verdict_q.atomic.wide            <= claim_q.request && (granted.atomic && operands_element.kind.wide);
      verdict_q.atomic.signed_         <= claim_q.request && (granted.atomic &&
          operands_element.kind.signed_);
      verdict_q.summary.opcode         <= claim_q.request ? claim_q.summary.opcode : 6'd0;
      verdict_q.summary.first          <= claim_q.request && claim_q.summary.first;
      verdict_q.summary.last           <= claim_q.request && claim_q.summary.last;
      verdict_q.summary.has_data       <= claim_q.request && claim_q.summary.has_data;
      verdict_q.summary.small_         <= claim_q.request && claim_q.summary.small_;
      verdict_q.summary.message_id     <= claim_q.request ? claim_q.summary.message_id :
          read_data_answer.expected ? read_data_answer.request : 16'd0;
      verdict_q.summary.job_id         <= claim_q.request ? claim_q.summary.job_id : 24'd0;
      verdict_q.summary.initiator      <= claim_q.request ? claim_q.summary.initiator : 32'd0;
      verdict_q.summary.request_length <= claim_q.request ? claim_q.summary.request_length : 32'd0;
      verdict_q.summary.buffer_offset  <= claim_q.request ? claim_q.summary.buffer_offset : 64'd0;
      verdict_q.summary.match_bits     <= claim_q.request ? (granted.atomic ? operands_element.compare :
          claim_q.summary.match_bits) : 64'd0;
      verdict_q.summary.header_data    <= claim_q.request ? (granted.atomic ? operands_element.operand :
          claim_q.summary.header_data) : 64'd0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) verdict_valid_q <= 1'b0;
    else verdict_valid_q <= at_q.fourth;
  end

  assign verdict_valid_o = verdict_valid_q;
  assign verdict_o       = verdict_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|at_q) || verdict_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !endpoint_sweep_q[4] || !region_sweep_q[10] || !read_sweep_q[12];
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (!endpoint_sweep_q[4] || endpoint_store) endpoints[!endpoint_sweep_q[4] ? endpoint_sweep_q[3:0] :
        store_i.index[3:0]] <= {endpoint_sweep_q[4] && endpoint_valid, endpoint_sweep_q[4] &&
        endpoint_replayable, endpoint_sweep_q[4] && endpoint_service, endpoint_sweep_q[4] ? endpoint_domain :
        8'd0, endpoint_sweep_q[4] ? endpoint_job_id : 24'd0};
  end

  always_ff @(posedge clk_i) begin
    if (!region_sweep_q[10] || region_store) regions[!region_sweep_q[10] ? region_sweep_q[9:0] :
        store_i.index[9:0]] <= {region_sweep_q[10] && region_valid, region_sweep_q[10] && region_remote_write,
        region_sweep_q[10] && region_remote_read, region_sweep_q[10] && region_idempotent, region_sweep_q[10]
        && region_optimized, region_sweep_q[10] && region_use_once, region_sweep_q[10] && region_restart,
        region_sweep_q[10] ? edition_q : 32'd0, region_sweep_q[10] ? region_endpoint : 16'd0,
        region_sweep_q[10] ? region_key : 48'd0, region_sweep_q[10] ? region_length : 48'd0,
        region_sweep_q[10] ? region_address : 64'd0};
  end

  always_ff @(posedge clk_i) begin
    if (!read_sweep_q[12] || expected_valid_i) reads[!read_sweep_q[12] ? read_sweep_q[11:0] : expected_i.slot]
        <= {read_sweep_q[12] && expected_i.open, read_sweep_q[12] ? {expected_i.pdc, expected_i.first,
        expected_i.first_id, expected_i.length, expected_i.address} : 138'd0};
  end

  uetnic_ses_intent u_intent (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .at_i     (at_q),
    .claim_i  (claim_q),
    .intent_o (intent_intent)
  );

  uetnic_ses_operands u_operands (
    .clk_i     (clk_i),
    .rst_i     (rst_i),
    .at_i      (at_q),
    .claim_i   (claim_q),
    .element_o (operands_element)
  );

  uetnic_ses_extent u_extent (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .at_i          (at_q),
    .claim_i       (claim_q),
    .read_length_i (read_q.length),
    .extent_o      (extent_extent)
  );

  uetnic_ses_access u_access (
    .clk_i      (clk_i),
    .rst_i      (rst_i),
    .at_i       (at_q),
    .claim_i    (claim_q),
    .intent_i   (intent_intent),
    .endpoint_i (endpoint_q),
    .region_i   (region_q),
    .faults_o   (access_faults)
  );

  uetnic_ses_sizes u_sizes (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .at_i     (at_q),
    .claim_i  (claim_q),
    .intent_i (intent_intent),
    .extent_i (extent_extent),
    .faults_o (sizes_faults)
  );

  uetnic_ses_bounds u_bounds (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .at_i            (at_q),
    .claim_i         (claim_q),
    .intent_i        (intent_intent),
    .region_i        (region_q),
    .element_bytes_i (operands_element.kind.wide ? 14'd8 : 14'd4),
    .spot_o          (bounds_spot)
  );

  uetnic_ses_read_data u_read_data (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .at_i     (at_q),
    .claim_i  (claim_q),
    .read_i   (read_q),
    .extent_i (extent_extent),
    .answer_o (read_data_answer)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(packet_valid_i && (at_q.first || at_q.second || at_q.third)))
        else $error("%m: packets came less than four cycles apart");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{store_i, packet_i};

endmodule
