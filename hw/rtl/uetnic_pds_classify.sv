// Code generated from receiver/classify.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Reads the PDS header. Answers go to the sender at once. Every packet also goes on down the pipeline, if
// only to be discarded from the receive buffer in its turn.
module uetnic_pds_classify (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  uetnic_pkg::settings_t    settings_i,
  input  logic [23:0]              now_i,
  input  logic                     room_i,
  input  logic                     header_valid_i,
  input  uetnic_pkg::header_t      header_i,
  output logic                     packet_valid_o,
  output uetnic_pkg::packet_t      packet_o,
  output logic                     semantic_valid_o,
  output uetnic_pkg::packet_w693_t semantic_o,
  output logic                     reply_valid_o,
  output uetnic_pkg::reply_t       reply_o,
  output logic                     rx_trimmed_o,
  output logic                     credit_requests_received_o,
  output logic                     rx_unsupported_o,
  output logic                     busy_o
);

  logic [31:0]              rudi_pkt_id;
  // Bit i: the packet has more than i whole words of 4 bytes.
  logic [15:0]              words;
  logic                     whole;
  logic                     trimmed;
  // PDC number 0 is reserved.
  logic [15:0]              req_spdcid;
  logic                     named;
  logic [4:0]               req_type;
  logic                     is_cc;
  logic                     is_rod;
  logic                     is_uud;
  logic                     is_rudi;
  logic                     reliable;
  logic                     is_control;
  logic                     req_syn;
  logic [3:0]               req_next_hdr;
  logic [3:0]               ctl_ctl_type;
  uetnic_pkg::kind_t        kind;
  logic                     is_semantic;
  logic [13:0]              ack_data_payload_length;
  logic [13:0]              ack_data_small_payload_length;
  logic [13:0]              ack_cc_data_payload_length;
  logic [13:0]              ack_cc_data_small_payload_length;
  logic                     is_reply;
  uetnic_pkg::peer_t        peer;
  logic                     has_pdc;
  logic                     returns;
  logic [15:0]              req_dpdcid;
  logic [9:0]               index;
  logic [1:0]               mode;
  // The words of its PDS header, less one.
  logic [1:0]               form;
  logic [31:0]              req_psn;
  logic [15:0]              req_clear_psn_offset;
  logic                     req_ar;
  logic [11:0]              req_psn_offset;
  logic [31:0]              ctl_payload;
  logic [23:0]              cc_credit_target;
  logic                     req_retx;
  logic [15:0]              ctl_probe_opaque;
  uetnic_pkg::packet_t      packet_q;
  logic                     packet_valid_q;
  uetnic_pkg::packet_w693_t semantic_q;
  logic                     semantic_valid_q;
  uetnic_pkg::reply_t       reply_q;
  logic                     reply_valid_q;
  logic                     rx_trimmed_tap_q;
  logic                     credit_requests_received_tap_q;
  logic                     rx_unsupported_tap_q;

  assign rudi_pkt_id                      = {header_i.bytes[39:32], header_i.bytes[47:40],
      header_i.bytes[55:48], header_i.bytes[63:56]};
  assign words                            = !(|header_i.arrival.length[13:6]) ? ~(16'hffff <<
      header_i.arrival.length[5:2]) : 16'hffff;
  assign whole                            = header_i.arrival.good && !header_i.arrival.trimmed;
  assign trimmed                          = header_i.arrival.good && header_i.arrival.trimmed;
  assign req_spdcid                       = {header_i.bytes[71:64], header_i.bytes[79:72]};
  assign named                            = |req_spdcid;
  assign req_type                         = header_i.bytes[7:3];
  assign is_cc                            = (req_type == uetnic_pkg::PdsTypeRodCcReq) || (req_type ==
      uetnic_pkg::PdsTypeRudCcReq);
  assign is_rod                           = (req_type == uetnic_pkg::PdsTypeRodCcReq) || (req_type ==
      uetnic_pkg::PdsTypeRodReq);
  assign is_uud                           = req_type == uetnic_pkg::PdsTypeUudReq;
  assign is_rudi                          = (req_type == uetnic_pkg::PdsTypeRudiReq) || (req_type ==
      uetnic_pkg::PdsTypeRudiResp);
  assign reliable                         = named && (is_rod || is_cc || (req_type ==
      uetnic_pkg::PdsTypeRudReq));
  assign is_control                       = req_type == uetnic_pkg::PdsTypeControl;
  assign req_syn                          = header_i.bytes[10];
  assign req_next_hdr                     = {header_i.bytes[2:0], header_i.bytes[15]};
  assign ctl_ctl_type                     = {header_i.bytes[2:0], header_i.bytes[15]};
  assign kind.request                     = whole && reliable && (is_cc ? (((req_next_hdr ==
      uetnic_pkg::PdsNextSmallRequest) && words[8]) || ((req_next_hdr == uetnic_pkg::PdsNextMediumRequest) &&
      words[11]) || ((req_next_hdr == uetnic_pkg::PdsNextStandardRequest) && words[14])) : (((req_next_hdr ==
      uetnic_pkg::PdsNextSmallRequest) && words[7]) || ((req_next_hdr == uetnic_pkg::PdsNextMediumRequest) &&
      words[10]) || ((req_next_hdr == uetnic_pkg::PdsNextStandardRequest) && words[13])));
  assign kind.data                        = whole && ((reliable && (is_cc ? (((req_next_hdr ==
      uetnic_pkg::PdsNextResponseWithData) && words[8]) || ((req_next_hdr ==
      uetnic_pkg::PdsNextSmallResponseWithData) && words[6])) : (((req_next_hdr ==
      uetnic_pkg::PdsNextResponseWithData) && words[7]) || ((req_next_hdr ==
      uetnic_pkg::PdsNextSmallResponseWithData) && words[5])))) || ((req_type == uetnic_pkg::PdsTypeRudiResp)
      && (req_next_hdr == uetnic_pkg::PdsNextResponseWithData) && (((req_next_hdr ==
      uetnic_pkg::PdsNextResponseWithData) && words[6]) || ((req_next_hdr ==
      uetnic_pkg::PdsNextSmallResponseWithData) && words[4]))));
  assign kind.loose                       = whole && (((req_type == uetnic_pkg::PdsTypeRudiReq) &&
      (((req_next_hdr == uetnic_pkg::PdsNextSmallRequest) && words[6]) || ((req_next_hdr ==
      uetnic_pkg::PdsNextMediumRequest) && words[9]) || ((req_next_hdr == uetnic_pkg::PdsNextStandardRequest)
      && words[12]))) || (is_uud && (((req_next_hdr == uetnic_pkg::PdsNextSmallRequest) && words[5]) ||
      ((req_next_hdr == uetnic_pkg::PdsNextMediumRequest) && words[8]) || ((req_next_hdr ==
      uetnic_pkg::PdsNextStandardRequest) && words[11]))));
  assign kind.trimmed                     = trimmed && (reliable || (req_type == uetnic_pkg::PdsTypeRudiReq))
      && !settings_i.ignore_trimmed;
  assign kind.probe                       = whole && named && is_control && words[3] && (ctl_ctl_type ==
      uetnic_pkg::PdsCtlProbe);
  assign kind.clear                       = whole && named && is_control && words[3] && (ctl_ctl_type ==
      uetnic_pkg::PdsCtlClearCommand);
  assign kind.close                       = whole && named && is_control && words[3] && (ctl_ctl_type ==
      uetnic_pkg::PdsCtlCloseCommand) && !req_syn;
  assign kind.credit                      = whole && named && is_control && words[3] && (ctl_ctl_type ==
      uetnic_pkg::PdsCtlCreditRequest) && !req_syn;
  assign is_semantic                      = kind.request || kind.data || kind.loose;
  assign ack_data_payload_length          = {header_i.bytes[181:176], header_i.bytes[191:184]};
  assign ack_data_small_payload_length    = {header_i.bytes[117:112], header_i.bytes[127:120]};
  assign ack_cc_data_payload_length       = {header_i.bytes[341:336], header_i.bytes[351:344]};
  assign ack_cc_data_small_payload_length = {header_i.bytes[277:272], header_i.bytes[287:280]};
  assign is_reply                         = (whole && (((req_type == uetnic_pkg::PdsTypeAck) &&
      (((req_next_hdr == uetnic_pkg::PdsNextNone) && words[2]) || ((req_next_hdr ==
      uetnic_pkg::PdsNextResponse) && words[5]) || ((req_next_hdr == uetnic_pkg::PdsNextResponseWithData) &&
      (words[9] || (words[8] && (ack_data_payload_length == 14'd4)) || (words[7] && (ack_data_payload_length
      == 14'd0)))) || ((req_next_hdr == uetnic_pkg::PdsNextSmallResponseWithData) && (words[7] || (words[6] &&
      (ack_data_small_payload_length == 14'd4)) || (words[5] && (ack_data_small_payload_length == 14'd0))))))
      || ((req_type == uetnic_pkg::PdsTypeAckCc) && (((req_next_hdr == uetnic_pkg::PdsNextNone) && words[7])
      || ((req_next_hdr == uetnic_pkg::PdsNextResponse) && words[10]) || ((req_next_hdr ==
      uetnic_pkg::PdsNextResponseWithData) && (words[14] || (words[13] && (ack_cc_data_payload_length ==
      14'd4)) || (words[12] && (ack_cc_data_payload_length == 14'd0)))) || ((req_next_hdr ==
      uetnic_pkg::PdsNextSmallResponseWithData) && (words[12] || (words[11] &&
      (ack_cc_data_small_payload_length == 14'd4)) || (words[10] && (ack_cc_data_small_payload_length ==
      14'd0)))))) || ((req_type == uetnic_pkg::PdsTypeNack) && (((req_next_hdr == uetnic_pkg::PdsNextNone) &&
      words[3]) || ((req_next_hdr == uetnic_pkg::PdsNextResponse) && words[6]))) || ((req_type ==
      uetnic_pkg::PdsTypeRudiResp) && ((req_next_hdr == uetnic_pkg::PdsNextResponse) && words[4])))) || (whole
      && named && is_control && words[3] && (ctl_ctl_type == uetnic_pkg::PdsCtlCredit) && !req_syn);
  assign peer.mac                         = header_i.arrival.from.mac;
  assign peer.ip                          = header_i.arrival.from.ip;
  assign peer.domain                      = (settings_i.protection == 2'd1) ? header_i.arrival.from.domain :
      4'd0;
  assign has_pdc                          = !(is_rudi || is_uud);
  assign returns                          = !is_control && ((req_next_hdr ==
      uetnic_pkg::PdsNextResponseWithData) || (req_next_hdr == uetnic_pkg::PdsNextSmallResponseWithData));
  assign req_dpdcid                       = {header_i.bytes[87:80], header_i.bytes[95:88]};
  assign index                            = is_rudi ? rudi_pkt_id[25:16] : (req_dpdcid[9:0] - 10'd1);
  assign mode                             = is_rudi ? 2'd2 : is_uud ? 2'd3 : is_rod ? 2'd1 : 2'd0;
  assign form                             = {has_pdc, is_rudi || is_cc};
  assign req_psn                          = {header_i.bytes[39:32], header_i.bytes[47:40],
      header_i.bytes[55:48], header_i.bytes[63:56]};
  assign req_clear_psn_offset             = {header_i.bytes[23:16], header_i.bytes[31:24]};
  assign req_ar                           = header_i.bytes[11];
  assign req_psn_offset                   = {header_i.bytes[83:80], header_i.bytes[95:88]};
  assign ctl_payload                      = {header_i.bytes[103:96], header_i.bytes[111:104],
      header_i.bytes[119:112], header_i.bytes[127:120]};
  assign cc_credit_target                 = {header_i.bytes[111:104], header_i.bytes[119:112],
      header_i.bytes[127:120]};
  assign req_retx                         = header_i.bytes[12];
  assign ctl_probe_opaque                 = {header_i.bytes[23:16], header_i.bytes[31:24]};

  always_ff @(posedge clk_i) begin
    if (header_valid_i) begin
      packet_q.kind              <= kind;
      packet_q.kept              <= header_i.kept;
      packet_q.admitted          <= header_i.kept && room_i;
      packet_q.sealed            <= settings_i.protection == 2'd1;
      packet_q.last_hop          <= header_i.arrival.trimmed_last_hop;
      packet_q.ar                <= req_ar;
      packet_q.syn               <= req_syn && has_pdc && !returns;
      packet_q.returns           <= returns;
      packet_q.names             <= has_pdc ? (!req_syn && ((|req_dpdcid) && (req_dpdcid <= 16'd1024))) :
          ((req_type == uetnic_pkg::PdsTypeRudiResp) && !(|rudi_pkt_id[31:26]));
      packet_q.index             <= index;
      packet_q.offset            <= req_psn_offset;
      packet_q.clears            <= kind.clear || (kind.request && req_clear_psn_offset[15]);
      packet_q.clear             <= is_control ? ctl_payload : (req_psn + {{16{req_clear_psn_offset[15]}},
          req_clear_psn_offset});
      packet_q.demands           <= is_cc && is_semantic;
      packet_q.target            <= cc_credit_target;
      packet_q.skip              <= form[1] ? (form[0] ? 6'd16 : 6'd12) : form[0] ? 6'd8 : 6'd4;
      packet_q.nominal           <= header_i.arrival.length + ((settings_i.protection == 2'd1) ?
          (settings_i.ipv6 ? 14'd80 : 14'd76) : (settings_i.protection == 2'd2) ? 14'd48 : 14'd52);
      packet_q.envelope.from     <= peer;
      packet_q.envelope.mode     <= mode;
      packet_q.envelope.entropy  <= header_i.arrival.entropy;
      packet_q.envelope.peer_pdc <= has_pdc ? req_spdcid : 16'd0;
      packet_q.envelope.marked   <= header_i.arrival.marked;
      packet_q.envelope.retx     <= req_retx && !is_uud;
      packet_q.envelope.arrived  <= now_i;
      packet_q.envelope.psn      <= kind.probe ? {16'd0, ctl_probe_opaque} : kind.clear ? ctl_payload :
          is_rudi ? rudi_pkt_id : !is_uud ? req_psn : 32'd0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_valid_q <= 1'b0;
    else packet_valid_q <= header_valid_i;
  end

  assign packet_valid_o = packet_valid_q;
  assign packet_o       = packet_q;

  always_ff @(posedge clk_i) begin
    if (header_valid_i && is_semantic) begin
      semantic_q.secure   <= settings_i.protection == 2'd1;
      semantic_q.domain   <= peer.domain;
      semantic_q.mtu      <= settings_i.mtu;
      semantic_q.mode     <= mode;
      semantic_q.next_hdr <= req_next_hdr;
      semantic_q.pdc      <= index;
      semantic_q.id       <= rudi_pkt_id[15:0];
      semantic_q.length   <= form[1] ? (form[0] ? (header_i.arrival.length - 14'd16) :
          (header_i.arrival.length - 14'd12)) : form[0] ? (header_i.arrival.length - 14'd8) :
          (header_i.arrival.length - 14'd4);
      semantic_q.header   <= form[1] ? (form[0] ? header_i.bytes[767:128] : header_i.bytes[735:96]) : form[0]
          ? header_i.bytes[703:64] : header_i.bytes[671:32];
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) semantic_valid_q <= 1'b0;
    else semantic_valid_q <= header_valid_i && is_semantic;
  end

  assign semantic_valid_o = semantic_valid_q;
  assign semantic_o       = semantic_q;

  always_ff @(posedge clk_i) begin
    if (header_valid_i && is_reply) begin
      reply_q.from    <= peer;
      reply_q.entropy <= header_i.arrival.entropy;
      reply_q.bytes   <= header_i.bytes[479:0];
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) reply_valid_q <= 1'b0;
    else reply_valid_q <= header_valid_i && is_reply;
  end

  assign reply_valid_o = reply_valid_q;
  assign reply_o       = reply_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_trimmed_tap_q <= 1'b0;
    else rx_trimmed_tap_q <= header_valid_i && trimmed;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) credit_requests_received_tap_q <= 1'b0;
    else credit_requests_received_tap_q <= header_valid_i && kind.credit;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_unsupported_tap_q <= 1'b0;
    else rx_unsupported_tap_q <= header_valid_i && whole && !(is_semantic || (kind.probe || kind.clear ||
        kind.close || kind.credit) || is_reply);
  end

  assign rx_trimmed_o               = rx_trimmed_tap_q;
  assign credit_requests_received_o = credit_requests_received_tap_q;
  assign rx_unsupported_o           = rx_unsupported_tap_q;
  assign busy_o                     = packet_valid_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, words};

endmodule
