// Code generated from receiver/classify.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Reads the PDS header. ACKs and NACKs go to the sender at once. Every packet also goes on down the pipeline,
// if only to be discarded from the receive buffer in its turn.
module uetnic_pds_classify (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  uetnic_pkg::settings_t       settings_i,
  input  logic [23:0]                 now_i,
  input  logic                        room_i,
  input  logic                        header_valid_i,
  input  uetnic_pkg::header_t         header_i,
  output logic                        packet_valid_o,
  output uetnic_pkg::packet_t         packet_o,
  output logic                        request_valid_o,
  output uetnic_pkg::target_request_t request_o,
  output logic                        reply_valid_o,
  output uetnic_pkg::reply_t          reply_o,
  output logic                        rx_trimmed_o,
  output logic                        rx_unsupported_o
);

  logic [4:0]         req_type;
  logic               whole;
  logic               trimmed;
  // PDC number 0 is reserved.
  logic [15:0]        req_spdcid;
  logic               named;
  logic               rud;
  logic               is_control;
  logic               command;
  logic [3:0]         req_next_hdr;
  logic [3:0]         ctl_ctl_type;
  logic               req_syn;
  uetnic_pkg::kind_t  kind;
  logic               is_reply;
  uetnic_pkg::peer_t  peer;
  logic [31:0]        req_psn;
  logic [15:0]        req_clear_psn_offset;
  logic               req_ar;
  logic [15:0]        req_dpdcid;
  logic [11:0]        req_psn_offset;
  logic [31:0]        ctl_payload;
  logic               req_retx;
  logic [15:0]        ctl_probe_opaque;
  uetnic_pkg::reply_t reply_q;
  logic               reply_valid_q;
  logic               rx_trimmed_tap_q;
  logic               rx_unsupported_tap_q;

  assign req_type                   = header_i.bytes[7:3];
  assign whole                      = header_i.arrival.good && !header_i.arrival.trimmed;
  assign trimmed                    = header_i.arrival.good && header_i.arrival.trimmed;
  assign req_spdcid                 = {header_i.bytes[71:64], header_i.bytes[79:72]};
  assign named                      = |req_spdcid;
  assign rud                        = named && (req_type == uetnic_pkg::PdsTypeRudReq);
  assign is_control                 = req_type == uetnic_pkg::PdsTypeControl;
  assign command                    = whole && named && is_control && (header_i.arrival.length >= 14'd16);
  assign req_next_hdr               = {header_i.bytes[2:0], header_i.bytes[15]};
  assign ctl_ctl_type               = {header_i.bytes[2:0], header_i.bytes[15]};
  assign req_syn                    = header_i.bytes[10];
  assign kind.request               = whole && rud && (req_next_hdr == uetnic_pkg::PdsNextStandardRequest) &&
      (header_i.arrival.length >= 14'd56);
  assign kind.trimmed               = trimmed && rud;
  assign kind.ordered               = whole && named && (req_type == uetnic_pkg::PdsTypeRodReq) &&
      (header_i.arrival.length >= 14'd12);
  assign kind.probe                 = command && (ctl_ctl_type == uetnic_pkg::PdsCtlProbe);
  assign kind.clear                 = command && (ctl_ctl_type == uetnic_pkg::PdsCtlClearCommand);
  assign kind.close                 = command && !req_syn && (ctl_ctl_type == uetnic_pkg::PdsCtlCloseCommand);
  assign is_reply                   = whole && (((req_type == uetnic_pkg::PdsTypeAck) && (((req_next_hdr ==
      uetnic_pkg::PdsNextNone) && (header_i.arrival.length >= 14'd12)) || ((req_next_hdr ==
      uetnic_pkg::PdsNextResponse) && (header_i.arrival.length >= 14'd24)))) || ((req_type ==
      uetnic_pkg::PdsTypeAckCc) && (((req_next_hdr == uetnic_pkg::PdsNextNone) && (header_i.arrival.length >=
      14'd32)) || ((req_next_hdr == uetnic_pkg::PdsNextResponse) && (header_i.arrival.length >= 14'd44)))) ||
      ((req_type == uetnic_pkg::PdsTypeNack) && (((req_next_hdr == uetnic_pkg::PdsNextNone) &&
      (header_i.arrival.length >= 14'd16)) || ((req_next_hdr == uetnic_pkg::PdsNextResponse) &&
      (header_i.arrival.length >= 14'd28)))));
  assign peer.mac                   = header_i.arrival.from.mac;
  assign peer.ip                    = header_i.arrival.from.ip;
  assign peer.domain                = (settings_i.protection == 2'd1) ? header_i.arrival.from.domain : 4'd0;
  assign req_psn                    = {header_i.bytes[39:32], header_i.bytes[47:40], header_i.bytes[55:48],
      header_i.bytes[63:56]};
  assign req_clear_psn_offset       = {header_i.bytes[23:16], header_i.bytes[31:24]};
  assign req_ar                     = header_i.bytes[11];
  assign req_dpdcid                 = {header_i.bytes[87:80], header_i.bytes[95:88]};
  assign req_psn_offset             = {header_i.bytes[83:80], header_i.bytes[95:88]};
  assign ctl_payload                = {header_i.bytes[103:96], header_i.bytes[111:104],
      header_i.bytes[119:112], header_i.bytes[127:120]};
  assign req_retx                   = header_i.bytes[12];
  assign ctl_probe_opaque           = {header_i.bytes[23:16], header_i.bytes[31:24]};
  assign packet_valid_o             = header_valid_i;
  assign packet_o.kind              = kind;
  assign packet_o.kept              = header_i.kept;
  assign packet_o.admitted          = header_i.kept && room_i;
  assign packet_o.last_hop          = header_i.arrival.trimmed_last_hop;
  assign packet_o.ar                = req_ar;
  assign packet_o.syn               = req_syn;
  assign packet_o.target            = req_dpdcid;
  assign packet_o.offset            = req_psn_offset;
  assign packet_o.clears            = kind.clear || (kind.request && req_clear_psn_offset[15]);
  assign packet_o.cleared           = (is_control ? ctl_payload : (req_psn + {{16{req_clear_psn_offset[15]}},
      req_clear_psn_offset})) + 32'd1;
  assign packet_o.nominal           = header_i.arrival.length + ((settings_i.protection == 2'd1) ?
      (settings_i.ipv6 ? 14'd80 : 14'd76) : (settings_i.protection == 2'd2) ? 14'd48 : 14'd52);
  assign packet_o.envelope.from     = peer;
  assign packet_o.envelope.entropy  = header_i.arrival.entropy;
  assign packet_o.envelope.peer_pdc = req_spdcid;
  assign packet_o.envelope.marked   = header_i.arrival.marked;
  assign packet_o.envelope.retx     = req_retx;
  assign packet_o.envelope.arrived  = now_i;
  assign packet_o.envelope.psn      = kind.probe ? {16'd0, ctl_probe_opaque} : req_psn;
  assign request_valid_o            = header_valid_i && kind.request;
  assign request_o.secure           = settings_i.protection == 2'd1;
  assign request_o.domain           = peer.domain;
  assign request_o.mtu              = settings_i.mtu;
  assign request_o.payload          = header_i.arrival.length - 14'd56;
  assign request_o.header           = header_i.bytes[447:96];

  always_ff @(posedge clk_i) begin
    if (header_valid_i && is_reply) begin
      reply_q.from  <= peer;
      reply_q.bytes <= header_i.bytes[351:0];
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
    if (rst_i) rx_unsupported_tap_q <= 1'b0;
    else rx_unsupported_tap_q <= header_valid_i && whole && !(kind.request || kind.probe || kind.clear ||
        kind.close || is_reply);
  end

  assign rx_trimmed_o     = rx_trimmed_tap_q;
  assign rx_unsupported_o = rx_unsupported_tap_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i};

endmodule
