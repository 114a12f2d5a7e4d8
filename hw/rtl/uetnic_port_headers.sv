// Code generated from eth/heads.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Writes the headers of each packet. It takes as long as a trailer does, so a frame that starts on its head
// never waits for its trailer.
module uetnic_port_headers (
  input  logic                         clk_i,
  input  logic                         rst_i,
  input  uetnic_pkg::format_t          mode_i,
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
  logic                         own_q;
  uetnic_pkg::head_t            head_0_q;
  logic                         head_0_valid_q;
  logic                         busy_tap_q;

  // The bytes of the IPv4 header.
  function automatic logic [159:0] ipv4_header(input logic [229:0] envelope, input logic [31:0] source, input
      logic [15:0] checksum);
    logic [159:0] ip;
    logic         unused_locals;
    ip            = {8'd69, envelope[165:158], envelope[143:128], 40'h400040, uetnic_pkg::ProtocolUdp,
        checksum, source[7:0], source[15:8], source[23:16], source[31:24], envelope[7:0], envelope[15:8],
        envelope[23:16], envelope[31:24]};
    ipv4_header   = {ip[7:0], ip[15:8], ip[23:16], ip[31:24], ip[39:32], ip[47:40], ip[55:48], ip[63:56],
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

  // The bytes of all headers, and zeros above.
  function automatic logic [655:0] all_headers(input logic [3:0] format, input logic [358:0] header, input
      logic [206:0] own, input logic [15:0] checksum);
    logic [63:0]  udp;
    logic [319:0] ipv6;
    logic [511:0] from_ip;
    logic [31:0]  tag;
    logic [111:0] ethernet;
    logic         unused_locals;
    udp           = {header[310:295], own[143:128], format[3] ? header[272:257] : (header[272:257] - 16'd20),
        16'd0};
    ipv6          = {4'd6, header[294:287], 20'd0, header[272:257], uetnic_pkg::ProtocolUdp, 8'd64, own[7:0],
        own[15:8], own[23:16], own[31:24], own[39:32], own[47:40], own[55:48], own[63:56], own[71:64],
        own[79:72], own[87:80], own[95:88], own[103:96], own[111:104], own[119:112], own[127:120],
        header[136:129], header[144:137], header[152:145], header[160:153], header[168:161], header[176:169],
        header[184:177], header[192:185], header[200:193], header[208:201], header[216:209], header[224:217],
        header[232:225], header[240:233], header[248:241], header[256:249]};
    from_ip       = format[3] ? {format[1] ? header[127:0] : 128'd0, udp[7:0], udp[15:8], udp[23:16],
        udp[31:24], udp[39:32], udp[47:40], udp[55:48], udp[63:56], ipv6[7:0], ipv6[15:8], ipv6[23:16],
        ipv6[31:24], ipv6[39:32], ipv6[47:40], ipv6[55:48], ipv6[63:56], ipv6[71:64], ipv6[79:72],
        ipv6[87:80], ipv6[95:88], ipv6[103:96], ipv6[111:104], ipv6[119:112], ipv6[127:120], ipv6[135:128],
        ipv6[143:136], ipv6[151:144], ipv6[159:152], ipv6[167:160], ipv6[175:168], ipv6[183:176],
        ipv6[191:184], ipv6[199:192], ipv6[207:200], ipv6[215:208], ipv6[223:216], ipv6[231:224],
        ipv6[239:232], ipv6[247:240], ipv6[255:248], ipv6[263:256], ipv6[271:264], ipv6[279:272],
        ipv6[287:280], ipv6[295:288], ipv6[303:296], ipv6[311:304], ipv6[319:312]} : {160'd0, format[1] ?
        header[127:0] : 128'd0, udp[7:0], udp[15:8], udp[23:16], udp[31:24], udp[39:32], udp[47:40],
        udp[55:48], udp[63:56], ipv4_header(header[358:129], own[31:0], checksum)};
    tag           = {own[194:192], 1'b0, own[206:195], format[3] ? uetnic_pkg::EtherTypeIpv6 :
        uetnic_pkg::EtherTypeIpv4};
    ethernet      = {header[318:311], header[326:319], header[334:327], header[342:335], header[350:343],
        header[358:351], own[151:144], own[159:152], own[167:160], own[175:168], own[183:176], own[191:184],
        format[2] ? uetnic_pkg::EtherTypeVlan : format[3] ? uetnic_pkg::EtherTypeIpv6 :
        uetnic_pkg::EtherTypeIpv4};
    all_headers   = {format[2] ? {from_ip, tag[7:0], tag[15:8], tag[23:16], tag[31:24]} : {32'd0, from_ip},
        ethernet[7:0], ethernet[15:8], ethernet[23:16], ethernet[31:24], ethernet[39:32], ethernet[47:40],
        ethernet[55:48], ethernet[63:56], ethernet[71:64], ethernet[79:72], ethernet[87:80], ethernet[95:88],
        ethernet[103:96], ethernet[111:104]};
    unused_locals = ^{format, header};
  endfunction

  always_ff @(posedge clk_i) begin
    if (in_valid_i) added_q <= in_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) added_valid_q <= 1'b0;
    else added_valid_q <= in_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i) halves_q <= ip_sums(ipv4_header(in_i.meta, self_i.ip[31:0], 16'd0));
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
  assign trailer     = folded_q.meta.length + (mode_i.ipv6 ? (mode_i.sealed ? (mode_i.tagged_ ? 14'd82 :
      14'd78) : mode_i.tagged_ ? 14'd66 : 14'd62) : mode_i.sealed ? (mode_i.tagged_ ? 14'd58 : 14'd54) :
      mode_i.tagged_ ? 14'd46 : 14'd42);
  assign last_byte   = ((folded_q.meta.ip_length + (mode_i.ipv6 ? (mode_i.tagged_ ? 16'd57 : 16'd53) :
      mode_i.tagged_ ? 16'd17 : 16'd13)) > 16'd59) ? (folded_q.meta.ip_length + (mode_i.ipv6 ? (mode_i.tagged_
      ? 16'd57 : 16'd53) : mode_i.tagged_ ? 16'd17 : 16'd13)) : 16'd59;

  always_ff @(posedge clk_i) begin
    if (added_valid_q) own_q <= (added_q.meta.ip[31:0] == self_i.ip[31:0]) && (!mode_i.ipv6 ||
        (added_q.meta.ip[127:32] == self_i.ip[127:32]));
  end

  always_ff @(posedge clk_i) begin
    if (folded_valid_q) begin
      head_0_q.keyed   <= folded_q.keyed;
      head_0_q.looped  <= own_q && folded_q.keyed;
      head_0_q.trailer <= trailer;
      head_0_q.final_  <= last_byte[13:0];
      head_0_q.bytes   <= all_headers(mode_i, folded_q, self_i, ip_checksum);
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
  assign unused_bits = ^{last_byte};

endmodule
