// Code generated from sender/identity.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks that an ACK or NACK comes from its PDC's peer, and turns its PSNs into offsets from the start. The
// first one ends SYN, or under TSS gives a new start. Entries are written back a cycle late, which is safe
// because replies come four cycles apart, and errands keep two cycles from them.
module uetnic_identity (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::settings_t     settings_i,
  input  logic                      opening_valid_i,
  input  uetnic_pkg::opening_w310_t opening_i,
  input  logic                      reply_valid_i,
  input  uetnic_pkg::reply_t        reply_i,
  input  logic                      reopen_valid_i,
  input  uetnic_pkg::pdc_head_t     reopen_i,
  input  logic                      freeing_valid_i,
  input  uetnic_pkg::farewell_t     freeing_i,
  output logic                      freeing_ready_o,
  output logic                      report_valid_o,
  output uetnic_pkg::report_w270_t  report_o,
  input  logic                      report_ready_i,
  output logic                      naming_valid_o,
  output uetnic_pkg::pdc_naming_t   naming_o,
  output logic                      homing_valid_o,
  output uetnic_pkg::homing_t       homing_o,
  output logic                      acks_received_o,
  output logic                      nacks_received_o,
  output logic                      credits_received_o,
  output logic                      busy_o,
  output logic                      pdcs_reopened_o,
  output logic                      replies_ignored_o,
  output logic                      replies_overflow_o,
  output logic                      clearing_o
);

  logic [4:0]               ack_type;
  logic                     is_nack;
  logic                     is_ack_cc;
  logic                     is_rudi;
  logic [3:0]               ack_next_hdr;
  logic [223:0]             response_bytes;
  logic                     has_value;
  logic [63:0]              value_bytes;
  logic [13:0]              small_data_payload_length;
  logic [13:0]              data_payload_length;
  logic [5:0]               response_opcode;
  logic [5:0]               response_return_code;
  logic [31:0]              response_modified_length;
  logic [7:0]               nack_nack_code;
  logic                     is_credit;
  logic                     ack_p;
  logic                     ack_retx;
  logic [1:0]               ack_req;
  logic [3:0]               ack_cc_type;
  logic                     nack_nt;
  logic                     answered;
  logic [15:0]              ack_dpdcid;
  logic [31:0]              ack_cack_psn;
  logic [15:0]              ack_ack_psn_offset;
  logic [31:0]              nack_payload;
  logic [15:0]              ack_sack_psn_offset;
  logic [23:0]              ack_rcvd_bytes;
  logic                     ack_m;
  logic                     ack_restore_cwnd;
  logic [6:0]               ack_rcv_cwnd_pend;
  logic [15:0]              ack_service_time;
  logic [63:0]              ack_sack_bitmap;
  logic [15:0]              ack_spdcid;
  uetnic_pkg::claim_w450_t  arrived_q;
  logic                     arrived_valid_q;
  logic                     possible_q;
  logic [9:0]               late_opening_q;
  logic                     late_opening_valid_q;
  logic                     reading_reply_q;
  logic                     room;
  logic                     reopens_fits;
  logic                     reopens_out_valid;
  uetnic_pkg::pdc_head_t    reopens_out;
  logic                     reopens_out_ready;
  logic                     reopens_room;
  logic                     freeing_ready;
  logic                     oldest_errand_valid;
  uetnic_pkg::errand_t      oldest_errand;
  logic                     oldest_errand_ready;
  logic                     next_errand_valid_q;
  uetnic_pkg::errand_t      next_errand_q;
  logic                     next_errand_ready;
  logic [2:0]               errand_recent_q;
  logic                     errand_ready;
  logic [63:0]              starts_q;
  uetnic_pkg::errand_t      chore_q;
  logic [31:0]              restart_q;
  uetnic_pkg::identity_t    opened_q;
  logic                     identities_write;
  logic [9:0]               identities_write_index;
  uetnic_pkg::identity_t    identities_next;
  logic                     identities_index_valid;
  logic [9:0]               identities_index;
  uetnic_pkg::identity_t    identities_state;
  logic                     reading_errand_q;
  uetnic_pkg::purpose_t     purpose_q;
  uetnic_pkg::comparison_t  compared_q;
  logic                     compared_valid_q;
  logic                     first_reply;
  logic                     restarts;
  logic                     establishes;
  logic                     releases;
  logic                     reopens;
  uetnic_pkg::naming_t      renamed;
  logic                     changes;
  logic                     heeded;
  logic                     reports_out_valid;
  uetnic_pkg::report_w270_t reports_out;
  logic                     reports_out_ready;
  logic                     reports_room;
  uetnic_pkg::pdc_naming_t  naming_q;
  logic                     naming_valid_q;
  uetnic_pkg::homing_t      homing_q;
  logic                     homing_valid_q;
  logic                     reopens_busy;
  logic                     identities_clearing;
  logic                     identities_busy;
  logic                     reports_busy;
  logic                     acks_received_tap_q;
  logic                     nacks_received_tap_q;
  logic                     credits_received_tap_q;
  logic                     busy_tap_q;
  logic                     pdcs_reopened_tap_q;
  logic                     replies_ignored_tap_q;
  logic                     replies_overflow_tap_q;

  // One step of xorshift64.
  function automatic logic [63:0] starts_shuffle(input logic [63:0] x0);
    logic [63:0] x1;
    logic [63:0] x2;
    x1             = x0 ^ (x0 << 13);
    x2             = x1 ^ (x1 >> 7);
    starts_shuffle = x2 ^ (x2 << 17);
  endfunction

  assign ack_type                  = reply_i.bytes[7:3];
  assign is_nack                   = ack_type == uetnic_pkg::PdsTypeNack;
  assign is_ack_cc                 = ack_type == uetnic_pkg::PdsTypeAckCc;
  assign is_rudi                   = ack_type == uetnic_pkg::PdsTypeRudiResp;
  assign ack_next_hdr              = {reply_i.bytes[2:0], reply_i.bytes[15]};
  assign response_bytes            = is_ack_cc ? reply_i.bytes[479:256] : is_rudi ? reply_i.bytes[287:64] :
      reply_i.bytes[319:96];
  assign has_value                 = (ack_next_hdr == 4'd6) || (ack_next_hdr == 4'd5);
  assign value_bytes               = (ack_next_hdr == 4'd6) ? response_bytes[159:96] :
      response_bytes[223:160];
  assign small_data_payload_length = {response_bytes[21:16], response_bytes[31:24]};
  assign data_payload_length       = {response_bytes[85:80], response_bytes[95:88]};
  assign response_opcode           = response_bytes[5:0];
  assign response_return_code      = response_bytes[13:8];
  assign response_modified_length  = {response_bytes[71:64], response_bytes[79:72], response_bytes[87:80],
      response_bytes[95:88]};
  assign nack_nack_code            = reply_i.bytes[23:16];
  assign is_credit                 = ack_type == uetnic_pkg::PdsTypeControl;
  assign ack_p                     = reply_i.bytes[11];
  assign ack_retx                  = reply_i.bytes[12];
  assign ack_req                   = reply_i.bytes[10:9];
  assign ack_cc_type               = reply_i.bytes[103:100];
  assign nack_nt                   = reply_i.bytes[11];
  assign answered                  = !(is_nack || is_rudi || is_credit) && !(!(is_nack || is_rudi ||
      is_credit) && ack_p) && (has_value || ((ack_next_hdr == 4'd4) && !(response_opcode == 6'd3)));
  assign ack_dpdcid                = {reply_i.bytes[87:80], reply_i.bytes[95:88]};
  assign ack_cack_psn              = {reply_i.bytes[39:32], reply_i.bytes[47:40], reply_i.bytes[55:48],
      reply_i.bytes[63:56]};
  assign ack_ack_psn_offset        = {reply_i.bytes[23:16], reply_i.bytes[31:24]};
  assign nack_payload              = {reply_i.bytes[103:96], reply_i.bytes[111:104], reply_i.bytes[119:112],
      reply_i.bytes[127:120]};
  assign ack_sack_psn_offset       = {reply_i.bytes[119:112], reply_i.bytes[127:120]};
  assign ack_rcvd_bytes            = {reply_i.bytes[223:216], reply_i.bytes[231:224], reply_i.bytes[239:232]};
  assign ack_m                     = reply_i.bytes[13];
  assign ack_restore_cwnd          = reply_i.bytes[215];
  assign ack_rcv_cwnd_pend         = reply_i.bytes[214:208];
  assign ack_service_time          = {reply_i.bytes[199:192], reply_i.bytes[207:200]};
  assign ack_sack_bitmap           = {reply_i.bytes[135:128], reply_i.bytes[143:136], reply_i.bytes[151:144],
      reply_i.bytes[159:152], reply_i.bytes[167:160], reply_i.bytes[175:168], reply_i.bytes[183:176],
      reply_i.bytes[191:184]};
  assign ack_spdcid                = {reply_i.bytes[71:64], reply_i.bytes[79:72]};

  always_ff @(posedge clk_i) begin
    if (reply_valid_i) begin
      arrived_q.ip                            <= reply_i.from.ip;
      arrived_q.domain                        <= reply_i.from.domain;
      arrived_q.remote                        <= (is_rudi || (is_nack && nack_nt)) ? 16'd0 : ack_spdcid;
      arrived_q.new_start                     <= nack_payload;
      arrived_q.report.pdc                    <= (is_rudi || (is_nack && nack_nt)) ? ack_cack_psn[25:16] :
          (ack_dpdcid[9:0] - 10'd1);
      arrived_q.report.verdict.ack            <= !(is_nack || is_rudi || is_credit);
      arrived_q.report.verdict.probe          <= !(is_nack || is_rudi || is_credit) && ack_p;
      arrived_q.report.verdict.answered       <= answered;
      arrived_q.report.verdict.settles        <= is_rudi ? (has_value || ((ack_next_hdr == 4'd4) &&
          !(response_opcode == 6'd3))) : (answered && (has_value || (|((response_return_code > 6'd1) ? 4'd1 :
          ((ack_next_hdr == 4'd4) && (response_opcode == 6'd1) && !(|response_modified_length)) ? 4'd9 :
          4'd0))));
      arrived_q.report.verdict.direct         <= is_rudi || (is_nack && nack_nt);
      arrived_q.report.verdict.delivered      <= 1'b0;
      arrived_q.report.verdict.has_value      <= answered && has_value;
      arrived_q.report.verdict.wants_clear    <= !(is_nack || is_rudi || is_credit) && (ack_req == 2'd1);
      arrived_q.report.verdict.has_sack       <= is_ack_cc;
      arrived_q.report.verdict.has_bytes      <= is_ack_cc && (ack_cc_type == 4'd0);
      arrived_q.report.verdict.retx           <= ack_retx;
      arrived_q.report.verdict.resend         <= is_nack && ((nack_nack_code == 8'd1) || (nack_nack_code ==
          8'd2) || (nack_nack_code == 8'd3) || (nack_nack_code == 8'd11) || (nack_nack_code == 8'd18) ||
          (nack_nack_code == 8'd20) || (nack_nack_code == 8'd26) || (nack_nack_code == 8'd253) ||
          (nack_nack_code == 8'd254));
      arrived_q.report.verdict.rewind         <= is_nack && (nack_nack_code == 8'd13);
      arrived_q.report.verdict.shortage       <= (is_nack && ((nack_nack_code == 8'd4) || (nack_nack_code ==
          8'd5) || (nack_nack_code == 8'd6))) || (is_nack && ((nack_nack_code == 8'd7) || (nack_nack_code ==
          8'd8) || (nack_nack_code == 8'd9) || (nack_nack_code == 8'd10)));
      arrived_q.report.verdict.no_pdc         <= is_nack && ((nack_nack_code == 8'd4) || (nack_nack_code ==
          8'd5) || (nack_nack_code == 8'd6));
      arrived_q.report.verdict.restart        <= is_nack && (nack_nack_code == 8'd23);
      arrived_q.report.verdict.fatal          <= (is_nack && ((nack_nack_code == 8'd16) || (nack_nack_code ==
          8'd17) || (nack_nack_code == 8'd19) || (nack_nack_code == 8'd21) || (nack_nack_code == 8'd22) ||
          (nack_nack_code == 8'd25) || (nack_nack_code == 8'hff))) || (is_nack && ((nack_nack_code == 8'd14)
          || (nack_nack_code == 8'd15)) && ack_retx);
      arrived_q.report.verdict.gone           <= is_nack && ((nack_nack_code == 8'd14) || (nack_nack_code ==
          8'd15));
      arrived_q.report.verdict.wants_close    <= !(is_nack || is_rudi || is_credit) && (ack_req == 2'd2);
      arrived_q.report.verdict.grant          <= is_credit;
      arrived_q.report.verdict.trimmed        <= is_nack && ((nack_nack_code == 8'd1) || (nack_nack_code ==
          8'd2));
      arrived_q.report.verdict.frees          <= 1'b0;
      arrived_q.report.verdict.lent           <= 1'b0;
      arrived_q.report.verdict.result.outcome <= is_nack ? 4'd3 : (response_return_code > 6'd1) ? 4'd1 :
          ((ack_next_hdr == 4'd4) && (response_opcode == 6'd1) && !(|response_modified_length)) ? 4'd9 : 4'd0;
      arrived_q.report.verdict.result.code    <= is_nack ? nack_nack_code : (response_return_code > 6'd1) ?
          {2'd0, response_return_code} : 8'd0;
      arrived_q.report.named                  <= !(is_nack || is_rudi || is_credit) ? (ack_cack_psn +
          {{16{ack_ack_psn_offset[15]}}, ack_ack_psn_offset}) : ack_cack_psn;
      arrived_q.report.covered                <= is_nack ? nack_payload : (ack_cack_psn + 32'd1);
      arrived_q.report.sack_base              <= ack_cack_psn[15:0] + ack_sack_psn_offset;
      arrived_q.report.opaque                 <= ack_ack_psn_offset;
      arrived_q.report.received               <= is_credit ? nack_payload[31:8] : ack_rcvd_bytes;
      arrived_q.report.sack                   <= has_value ? ((((ack_next_hdr == 4'd6) ?
          small_data_payload_length : data_payload_length) == 14'd8) ? {value_bytes[7:0], value_bytes[15:8],
          value_bytes[23:16], value_bytes[31:24], value_bytes[39:32], value_bytes[47:40], value_bytes[55:48],
          value_bytes[63:56]} : {32'd0, value_bytes[7:0], value_bytes[15:8], value_bytes[23:16],
          value_bytes[31:24]}) : ack_sack_bitmap;
      arrived_q.report.signs.marked           <= ack_m;
      arrived_q.report.signs.trimmed          <= is_nack && ((nack_nack_code == 8'd1) || (nack_nack_code ==
          8'd2));
      arrived_q.report.signs.last_hop         <= nack_nack_code == 8'd2;
      arrived_q.report.signs.restore          <= is_ack_cc && (ack_cc_type == 4'd0) && ack_restore_cwnd;
      arrived_q.report.signs.penalty          <= (is_ack_cc && (ack_cc_type == 4'd0)) ? ack_rcv_cwnd_pend :
          7'd0;
      arrived_q.report.signs.service          <= (is_ack_cc && (ack_cc_type == 4'd0)) ? ack_service_time :
          16'd0;
      arrived_q.report.signs.entropy          <= reply_i.entropy[13:0];
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) arrived_valid_q <= 1'b0;
    else arrived_valid_q <= reply_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (reply_valid_i) possible_q <= (is_rudi || (is_nack && nack_nt)) ? !(|ack_cack_psn[31:26]) :
        ((|ack_dpdcid) && (ack_dpdcid <= 16'd1024));
  end

  always_ff @(posedge clk_i) begin
    if (opening_valid_i && arrived_valid_q) late_opening_q <= opening_i.pdc;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) late_opening_valid_q <= 1'b0;
    else late_opening_valid_q <= opening_valid_i && arrived_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) reading_reply_q <= 1'b0;
    else reading_reply_q <= arrived_valid_q;
  end

  assign room                = reports_room;
  assign reopens_fits        = reopens_room;
  assign reopens_out_ready   = oldest_errand_ready;
  assign freeing_ready       = oldest_errand_ready && !reopens_out_valid;
  assign freeing_ready_o     = freeing_ready;
  assign oldest_errand_valid = freeing_valid_i || reopens_out_valid;
  assign oldest_errand.frees = reopens_out_valid ? 1'b0 : 1'b1;
  assign oldest_errand.lent  = reopens_out_valid ? 1'b0 : freeing_i.lent;
  assign oldest_errand.pdc   = reopens_out_valid ? reopens_out.pdc : freeing_i.pdc;
  assign oldest_errand.head  = reopens_out.head;
  assign oldest_errand_ready = !next_errand_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) next_errand_valid_q <= 1'b0;
    else next_errand_valid_q <= next_errand_valid_q ? !next_errand_ready : oldest_errand_valid;
  end

  always_ff @(posedge clk_i) begin
    if (oldest_errand_valid && oldest_errand_ready) next_errand_q <= oldest_errand;
  end

  assign next_errand_ready = errand_ready && !errand_recent_q[0];

  always_ff @(posedge clk_i) begin
    if (rst_i) errand_recent_q <= 3'd0;
    else if (next_errand_valid_q && !errand_recent_q[0] && errand_ready) errand_recent_q <= 3'd7;
    else errand_recent_q <= errand_recent_q >> 1;
  end

  assign errand_ready = room && !(reply_valid_i || arrived_valid_q || reading_reply_q || opening_valid_i);

  always_ff @(posedge clk_i) begin
    if (!settings_i.enable) starts_q <= starts_shuffle(settings_i.seed);
    else if (opening_valid_i || (next_errand_valid_q && !errand_recent_q[0] && errand_ready)) starts_q <=
        starts_shuffle(starts_q);
  end

  always_ff @(posedge clk_i) begin
    if (next_errand_valid_q && !errand_recent_q[0] && errand_ready) chore_q <= next_errand_q;
  end

  always_ff @(posedge clk_i) begin
    if (next_errand_valid_q && !errand_recent_q[0] && errand_ready) restart_q <= starts_q[31:0] ^
        starts_q[63:32];
  end

  always_ff @(posedge clk_i) begin
    if (opening_valid_i) begin
      opened_q.open               <= 1'b1;
      opened_q.lent               <= opening_i.parties.lent;
      opened_q.mode               <= opening_i.parties.mode;
      opened_q.ip                 <= opening_i.parties.ip;
      opened_q.domain             <= opening_i.parties.to.origin.domain;
      opened_q.first              <= opening_i.parties.lent ? opening_i.start : (starts_q[31:0] ^
          starts_q[63:32]);
      opened_q.naming.established <= opening_i.parties.lent || ((opening_i.parties.mode == 2'd2) ||
          (opening_i.parties.mode == 2'd3));
      opened_q.naming.remote      <= opening_i.parties.lent ? opening_i.remote : 16'd0;
      opened_q.naming.start       <= opening_i.parties.lent ? opening_i.start : (starts_q[31:0] ^
          starts_q[63:32]);
      opened_q.naming.base        <= 32'd0;
    end
  end

  assign identities_write       = changes;
  assign identities_write_index = compared_q.claim.report.pdc;
  assign identities_next.open   = compared_q.identity.open && !releases;
  assign identities_next.lent   = compared_q.identity.lent;
  assign identities_next.mode   = compared_q.identity.mode;
  assign identities_next.ip     = compared_q.identity.ip;
  assign identities_next.domain = compared_q.identity.domain;
  assign identities_next.first  = (compared_q.purpose.errand || (compared_q.purpose.reply &&
      compared_q.claim.report.verdict.restart)) ? compared_q.claim.new_start : compared_q.identity.first;
  assign identities_next.naming = renamed;

  always_ff @(posedge clk_i) begin
    if (rst_i) reading_errand_q <= 1'b0;
    else reading_errand_q <= next_errand_valid_q && !errand_recent_q[0] && errand_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) purpose_q <= 2'd0;
    else begin
      purpose_q.reply  <= reading_reply_q;
      purpose_q.errand <= reading_errand_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (identities_index_valid) begin
      compared_q.purpose                <= purpose_q;
      compared_q.genuine                <= purpose_q.reply && (possible_q && identities_state.open &&
          (arrived_q.report.verdict.direct ? (identities_state.mode == 2'd2) : !((identities_state.mode ==
          2'd2) || (identities_state.mode == 2'd3))) && (arrived_q.ip == identities_state.ip) &&
          (!(settings_i.protection == 2'd1) || (arrived_q.domain == identities_state.domain)) &&
          (identities_state.naming.established ? ((arrived_q.remote == identities_state.naming.remote) ||
          (!arrived_q.report.verdict.ack && (arrived_q.remote == 16'd0))) : !arrived_q.report.verdict.probe));
      compared_q.early                  <= !(|uetnic_pkg::bits_31_10_of_32(arrived_q.report.named -
          identities_state.first));
      compared_q.start                  <= (purpose_q.errand ? restart_q : arrived_q.new_start) -
          (purpose_q.errand ? chore_q.head : identities_state.naming.base);
      compared_q.claim.ip               <= arrived_q.ip;
      compared_q.claim.domain           <= arrived_q.domain;
      compared_q.claim.remote           <= arrived_q.remote;
      compared_q.claim.new_start        <= purpose_q.errand ? restart_q : arrived_q.new_start;
      compared_q.claim.report.pdc       <= identities_index;
      compared_q.claim.report.verdict   <= arrived_q.report.verdict;
      compared_q.claim.report.named     <= arrived_q.report.named - identities_state.naming.start;
      compared_q.claim.report.covered   <= arrived_q.report.covered - identities_state.naming.start;
      compared_q.claim.report.sack_base <= arrived_q.report.sack_base - identities_state.naming.start[15:0];
      compared_q.claim.report.opaque    <= arrived_q.report.opaque;
      compared_q.claim.report.received  <= arrived_q.report.received;
      compared_q.claim.report.sack      <= arrived_q.report.sack;
      compared_q.claim.report.signs     <= arrived_q.report.signs;
      compared_q.identity               <= (purpose_q.reply || purpose_q.errand) ? identities_state :
          opened_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) compared_valid_q <= 1'b0;
    else compared_valid_q <= identities_index_valid;
  end

  assign first_reply         = compared_q.genuine && !compared_q.identity.naming.established &&
      compared_q.early && !compared_q.claim.report.verdict.grant;
  assign restarts            = first_reply && compared_q.claim.report.verdict.restart;
  assign establishes         = first_reply && (|compared_q.claim.remote) &&
      !(compared_q.claim.report.verdict.restart || compared_q.claim.report.verdict.fatal ||
      compared_q.claim.report.verdict.gone);
  assign releases            = compared_q.purpose.errand && chore_q.frees;
  assign reopens             = compared_q.purpose.errand && !chore_q.frees &&
      compared_q.identity.naming.established && (chore_q.head != compared_q.identity.naming.base);
  assign renamed.established = compared_q.purpose.errand ? 1'b0 : !compared_q.purpose.reply ?
      compared_q.identity.naming.established : compared_q.claim.report.verdict.restart ? 1'b0 : 1'b1;
  assign renamed.remote      = compared_q.purpose.errand ? 16'd0 : !compared_q.purpose.reply ?
      compared_q.identity.naming.remote : compared_q.claim.report.verdict.restart ?
      compared_q.identity.naming.remote : compared_q.claim.remote;
  assign renamed.start       = compared_q.purpose.errand ? compared_q.start : !compared_q.purpose.reply ?
      compared_q.identity.naming.start : compared_q.claim.report.verdict.restart ? compared_q.start :
      compared_q.identity.naming.start;
  assign renamed.base        = compared_q.purpose.errand ? chore_q.head : compared_q.identity.naming.base;
  assign changes             = compared_valid_q && (!(compared_q.purpose.reply || compared_q.purpose.errand)
      || restarts || establishes || releases || reopens);
  assign heeded              = compared_q.genuine && (compared_q.identity.naming.established || first_reply);
  assign reports_out_ready   = report_ready_i;
  assign report_valid_o      = reports_out_valid;
  assign report_o            = reports_out;

  always_ff @(posedge clk_i) begin
    if (changes) begin
      naming_q.pdc    <= compared_q.claim.report.pdc;
      naming_q.naming <= renamed;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) naming_valid_q <= 1'b0;
    else naming_valid_q <= changes;
  end

  assign naming_valid_o = naming_valid_q;
  assign naming_o       = naming_q;

  always_ff @(posedge clk_i) begin
    if (changes && !(establishes || compared_q.identity.lent)) begin
      homing_q.pdc    <= compared_q.claim.report.pdc;
      homing_q.open   <= compared_q.identity.open && !releases;
      homing_q.mode   <= compared_q.identity.mode;
      homing_q.ip     <= compared_q.identity.ip;
      homing_q.domain <= compared_q.identity.domain;
      homing_q.start  <= (compared_q.purpose.errand || (compared_q.purpose.reply &&
          compared_q.claim.report.verdict.restart)) ? compared_q.claim.new_start : compared_q.identity.first;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) homing_valid_q <= 1'b0;
    else homing_valid_q <= changes && !(establishes || compared_q.identity.lent);
  end

  assign homing_valid_o = homing_valid_q;
  assign homing_o       = homing_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) acks_received_tap_q <= 1'b0;
    else acks_received_tap_q <= reply_valid_i && (!(is_nack || is_rudi || is_credit) || (is_rudi ? (has_value
        || ((ack_next_hdr == 4'd4) && !(response_opcode == 6'd3))) : (answered && (has_value ||
        (|((response_return_code > 6'd1) ? 4'd1 : ((ack_next_hdr == 4'd4) && (response_opcode == 6'd1) &&
        !(|response_modified_length)) ? 4'd9 : 4'd0))))));
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) nacks_received_tap_q <= 1'b0;
    else nacks_received_tap_q <= reply_valid_i && !(!(is_nack || is_rudi || is_credit) || (is_rudi ?
        (has_value || ((ack_next_hdr == 4'd4) && !(response_opcode == 6'd3))) : (answered && (has_value ||
        (|((response_return_code > 6'd1) ? 4'd1 : ((ack_next_hdr == 4'd4) && (response_opcode == 6'd1) &&
        !(|response_modified_length)) ? 4'd9 : 4'd0))))) || is_credit);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) credits_received_tap_q <= 1'b0;
    else credits_received_tap_q <= reply_valid_i && is_credit;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= next_errand_valid_q || compared_valid_q || reopens_busy || identities_busy ||
        reports_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_reopened_tap_q <= 1'b0;
    else pdcs_reopened_tap_q <= compared_valid_q && reopens;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) replies_ignored_tap_q <= 1'b0;
    else replies_ignored_tap_q <= compared_valid_q && compared_q.purpose.reply && !heeded;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) replies_overflow_tap_q <= 1'b0;
    else replies_overflow_tap_q <= compared_valid_q && heeded && !room;
  end

  assign acks_received_o    = acks_received_tap_q;
  assign nacks_received_o   = nacks_received_tap_q;
  assign credits_received_o = credits_received_tap_q;
  assign busy_o             = busy_tap_q;
  assign pdcs_reopened_o    = pdcs_reopened_tap_q;
  assign replies_ignored_o  = replies_ignored_tap_q;
  assign replies_overflow_o = replies_overflow_tap_q;
  assign clearing_o         = identities_clearing;

  uetnic_fifo_reopens u_reopens (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (reopen_valid_i && reopens_fits),
    .in_i        (reopen_i),
    .out_valid_o (reopens_out_valid),
    .out_o       (reopens_out),
    .out_ready_i (reopens_out_ready),
    .room_o      (reopens_room),
    .busy_o      (reopens_busy)
  );

  uetnic_table_identities u_identities (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (arrived_valid_q || opening_valid_i || late_opening_valid_q || (next_errand_valid_q &&
        !errand_recent_q[0] && errand_ready)),
    .request_i       (arrived_valid_q ? arrived_q.report.pdc : late_opening_valid_q ? late_opening_q :
        opening_valid_i ? opening_i.pdc : next_errand_q.pdc),
    .write_valid_i   (identities_write),
    .write_i         (identities_write_index),
    .write_state_i   (identities_next),
    .index_valid_o   (identities_index_valid),
    .index_o         (identities_index),
    .state_o         (identities_state),
    .clearing_o      (identities_clearing),
    .busy_o          (identities_busy)
  );

  uetnic_fifo_reports_2 u_reports (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (compared_valid_q && ((heeded && room) || releases || reopens)),
    .in_i        ({compared_q.claim.report.pdc, compared_q.purpose.errand ? 15'd0 :
        {compared_q.claim.report.verdict.ack, compared_q.claim.report.verdict.probe,
        compared_q.claim.report.verdict.answered, compared_q.claim.report.verdict.settles,
        compared_q.claim.report.verdict.direct, compared_q.claim.report.verdict.delivered,
        compared_q.claim.report.verdict.has_value, compared_q.claim.report.verdict.wants_clear,
        compared_q.claim.report.verdict.has_sack, compared_q.claim.report.verdict.has_bytes,
        compared_q.claim.report.verdict.retx, compared_q.claim.report.verdict.resend,
        compared_q.claim.report.verdict.rewind, compared_q.claim.report.verdict.shortage,
        compared_q.claim.report.verdict.no_pdc}, compared_q.purpose.errand ? !chore_q.frees :
        (compared_q.claim.report.verdict.restart && !compared_q.identity.naming.established),
        compared_q.purpose.errand ? 1'b0 : (compared_q.claim.report.verdict.fatal ||
        (compared_q.claim.report.verdict.gone && (!compared_q.identity.naming.established ||
        compared_q.identity.lent))), compared_q.purpose.errand ? 4'd0 : {compared_q.claim.report.verdict.gone,
        compared_q.claim.report.verdict.wants_close, compared_q.claim.report.verdict.grant,
        compared_q.claim.report.verdict.trimmed}, compared_q.purpose.errand ? {chore_q.frees, chore_q.lent} :
        {compared_q.claim.report.verdict.frees, compared_q.claim.report.verdict.lent},
        compared_q.purpose.errand ? 12'd0 : compared_q.claim.report.verdict.result, compared_q.purpose.errand
        ? chore_q.head : compared_q.claim.report.named, compared_q.claim.report.covered,
        compared_q.claim.report.sack_base, compared_q.claim.report.opaque, compared_q.claim.report.received,
        compared_q.claim.report.sack, compared_q.claim.report.signs}),
    .out_valid_o (reports_out_valid),
    .out_o       (reports_out),
    .out_ready_i (reports_out_ready),
    .room_o      (reports_room),
    .busy_o      (reports_busy)
  );

`ifndef SYNTHESIS
  logic report_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) report_waited_q <= 1'b0;
    else report_waited_q <= reports_out_valid && !reports_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!report_waited_q || reports_out_valid)
        else $error("%m: report was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, opening_i, reply_i, response_bytes, freeing_i, chore_q, compared_q};

endmodule
