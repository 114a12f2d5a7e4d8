// Code generated from eth/heads.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Writes the Ethernet, IPv4 and UDP headers of each packet. It takes as long as a trailer does, so a frame
// that starts on its head never waits for its trailer.
module uetnic_port_headers (
  input  logic                         clk_i,
  input  logic                         rst_i,
  input  uetnic_pkg::protection_t      mode_i,
  input  uetnic_pkg::station_t         self_i,
  input  logic                         in_valid_i,
  input  uetnic_pkg::header_envelope_t in_i,
  output logic                         out_valid_o,
  output uetnic_pkg::head_t            out_o,
  output logic                         busy_o
);

  uetnic_pkg::header_envelope_t added_q;
  logic                         added_valid_q;
  uetnic_pkg::half_sums_t       halves_q;
  logic [19:0]                  total;
  uetnic_pkg::header_envelope_t folded_q;
  logic                         folded_valid_q;
  logic [16:0]                  sum_q;
  logic [15:0]                  ip_checksum;
  logic [13:0]                  trailer;
  logic [15:0]                  last_byte;
  uetnic_pkg::head_t            head_0_q;
  logic                         head_0_valid_q;
  logic                         busy_tap_q;

  // The bytes of the IPv4 header.
  function automatic logic [159:0] ip_header(input logic [133:0] envelope, input logic [31:0] source, input
      logic [15:0] checksum);
    logic [159:0] ip;
    logic         unused_locals;
    ip            = {8'd69, envelope[37:30], envelope[15:0], 40'h400040, uetnic_pkg::ProtocolUdp, checksum,
        source[7:0], source[15:8], source[23:16], source[31:24], envelope[61:54], envelope[69:62],
        envelope[77:70], envelope[85:78]};
    ip_header     = {ip[7:0], ip[15:8], ip[23:16], ip[31:24], ip[39:32], ip[47:40], ip[55:48], ip[63:56],
        ip[71:64], ip[79:72], ip[87:80], ip[95:88], ip[103:96], ip[111:104], ip[119:112], ip[127:120],
        ip[135:128], ip[143:136], ip[151:144], ip[159:152]};
    unused_locals = ^{envelope};
  endfunction

  // Adds up the IPv4 header's words, in two halves.
  function automatic logic [39:0] ip_sums(input logic [159:0] header);
    ip_sums = {{4'd0, header[7:0], header[15:8]} + {4'd0, header[39:32], header[47:40]} + {4'd0,
        header[71:64], header[79:72]} + {4'd0, header[103:96], header[111:104]} + {4'd0, header[135:128],
        header[143:136]}, {4'd0, header[23:16], header[31:24]} + {4'd0, header[55:48], header[63:56]} + {4'd0,
        header[87:80], header[95:88]} + {4'd0, header[119:112], header[127:120]} + {4'd0, header[151:144],
        header[159:152]}};
  endfunction

  // The bytes of the Ethernet, IPv4 and UDP headers.
  function automatic logic [335:0] plain_headers(input logic [133:0] envelope, input logic [95:0] own, input
      logic [15:0] checksum);
    logic [63:0]  udp;
    logic [111:0] ethernet;
    udp           = {envelope[53:38], own[15:0], envelope[15:0] - 16'd20, 16'd0};
    ethernet      = {envelope[93:86], envelope[101:94], envelope[109:102], envelope[117:110],
        envelope[125:118], envelope[133:126], own[55:48], own[63:56], own[71:64], own[79:72], own[87:80],
        own[95:88], uetnic_pkg::EtherTypeIpv4};
    plain_headers = {udp[7:0], udp[15:8], udp[23:16], udp[31:24], udp[39:32], udp[47:40], udp[55:48],
        udp[63:56], ip_header(envelope, own[47:16], checksum), ethernet[7:0], ethernet[15:8], ethernet[23:16],
        ethernet[31:24], ethernet[39:32], ethernet[47:40], ethernet[55:48], ethernet[63:56], ethernet[71:64],
        ethernet[79:72], ethernet[87:80], ethernet[95:88], ethernet[103:96], ethernet[111:104]};
  endfunction

  always_ff @(posedge clk_i) begin
    if (in_valid_i) added_q <= in_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) added_valid_q <= 1'b0;
    else added_valid_q <= in_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i) halves_q <= ip_sums(ip_header(in_i.meta, self_i.ip, 16'd0));
  end

  assign total = halves_q.first + halves_q.second;

  always_ff @(posedge clk_i) begin
    if (added_valid_q) folded_q <= added_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) folded_valid_q <= 1'b0;
    else folded_valid_q <= added_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (added_valid_q) sum_q <= {1'b0, total[15:0]} + {13'd0, total[19:16]};
  end

  assign ip_checksum = ~(sum_q[15:0] + {15'd0, sum_q[16]});
  assign trailer     = folded_q.meta.length + (mode_i.sealed ? 14'd54 : 14'd42);
  assign last_byte   = (folded_q.meta.ip_length < 16'd46) ? 16'd59 : (folded_q.meta.ip_length + 16'd13);

  always_ff @(posedge clk_i) begin
    if (folded_valid_q) begin
      head_0_q.keyed   <= folded_q.keyed;
      head_0_q.trailer <= trailer;
      head_0_q.final_  <= last_byte[13:0];
      head_0_q.bytes   <= {folded_q.tss, plain_headers(folded_q.meta, self_i, ip_checksum)};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) head_0_valid_q <= 1'b0;
    else head_0_valid_q <= folded_valid_q;
  end

  assign out_valid_o = head_0_valid_q;
  assign out_o       = head_0_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= added_valid_q || folded_valid_q || head_0_valid_q;
  end

  assign busy_o = busy_tap_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{mode_i, last_byte};

endmodule
