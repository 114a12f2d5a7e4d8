// Code generated from eth/classify.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Reads the headers of frames, which may follow one another in every cycle, and holds their beats back
// meanwhile.
module uetnic_port_classify (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::format_t       mode_i,
  input  uetnic_pkg::station_t      self_i,
  input  uetnic_pkg::trim_classes_t trim_i,
  input  logic                      in_valid_i,
  input  uetnic_pkg::frame_t        in_i,
  output logic                      out_valid_o,
  output uetnic_pkg::segment_t      out_o,
  output uetnic_pkg::reading_t      reading_o,
  output logic                      busy_o
);

  logic [7:0]           index_q;
  uetnic_pkg::segment_t numbered_q;
  logic                 numbered_valid_q;
  logic                 complete;
  logic [143:0]         ethernet_from_0_q;
  logic [319:0]         ip_from_0_q;
  logic [47:0]          udp_from_0_q;
  logic [15:0]          inner_from_0_q;
  logic [111:0]         inner_from_2_q;
  logic [3:0]           ipv6_version;
  logic [7:0]           ipv6_next_header;
  logic [127:0]         ipv6_dst;
  logic [5:0]           ipv6_dscp;
  logic [1:0]           ipv6_ecn;
  logic [15:0]          ipv6_payload_length;
  logic [127:0]         ipv6_src;
  logic [3:0]           ipv4_version;
  logic [3:0]           ipv4_ihl;
  logic                 ipv4_mf;
  logic [12:0]          ipv4_fragment_offset;
  logic [7:0]           ipv4_protocol;
  logic [31:0]          ipv4_dst;
  logic [5:0]           ipv4_dscp;
  logic [1:0]           ipv4_ecn;
  logic [15:0]          ipv4_total_length;
  logic [31:0]          ipv4_src;
  logic [15:0]          ethernet_ether_type;
  logic [11:0]          tag_vid;
  logic [15:0]          tag_ether_type;
  logic [4:0]           tss_type;
  logic                 sealed;
  logic                 trimmed_on_the_way;
  logic                 trimmed;
  logic [15:0]          ip_length;
  logic [15:0]          length;
  logic [15:0]          udp_src_port;
  logic [15:0]          udp_dst_port;
  logic [15:0]          udp_length;
  logic [63:0]          udp;
  logic [47:0]          ethernet_dst;
  logic                 tss_sp;
  logic [47:0]          ethernet_src;
  uetnic_pkg::glance_t  glance_q;
  logic                 glance_valid_q;
  logic [19:0]          total;
  // An IPv4 header's sum folds to all ones.
  logic                 intact;
  logic                 fits;
  logic [13:0]          last_start;
  logic [13:0]          last_byte;
  uetnic_pkg::reading_t reading_q;
  uetnic_pkg::segment_t seen_q;
  logic                 seen_valid_q;
  uetnic_pkg::segment_t read_q;
  logic                 read_valid_q;
  logic                 busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) index_q <= 8'd0;
    else if (in_valid_i && in_i.last) index_q <= 8'd0;
    else if (in_valid_i && !(&index_q)) index_q <= index_q + 8'd1;
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i) begin
      numbered_q.bad    <= in_i.bad;
      numbered_q.last   <= in_i.last;
      numbered_q.index  <= index_q;
      numbered_q.filled <= (in_i.last && !(&in_i.keep)) ? {1'b0, !(|uetnic_pkg::bits_31_0_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_31_0_of_64(~in_i.keep)) ? {!(|uetnic_pkg::bits_15_0_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_15_0_of_64(~in_i.keep)) ? {!(|uetnic_pkg::bits_7_0_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_7_0_of_64(~in_i.keep)) ? {!(|uetnic_pkg::bits_3_0_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_3_0_of_64(~in_i.keep)) ? {!(|uetnic_pkg::bits_1_0_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_1_0_of_64(~in_i.keep)) ? !(1'(~in_i.keep)) : !(1'(~in_i.keep >> 2))} :
          {!(|uetnic_pkg::bits_5_4_of_64(~in_i.keep)), (|uetnic_pkg::bits_5_4_of_64(~in_i.keep)) ?
          !(1'(~in_i.keep >> 4)) : !(1'(~in_i.keep >> 6))}} : {!(|uetnic_pkg::bits_11_8_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_11_8_of_64(~in_i.keep)) ? {!(|uetnic_pkg::bits_9_8_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_9_8_of_64(~in_i.keep)) ? !(1'(~in_i.keep >> 8)) : !(1'(~in_i.keep >> 10))} :
          {!(|uetnic_pkg::bits_13_12_of_64(~in_i.keep)), (|uetnic_pkg::bits_13_12_of_64(~in_i.keep)) ?
          !(1'(~in_i.keep >> 12)) : !(1'(~in_i.keep >> 14))}}} :
          {!(|uetnic_pkg::bits_23_16_of_64(~in_i.keep)), (|uetnic_pkg::bits_23_16_of_64(~in_i.keep)) ?
          {!(|uetnic_pkg::bits_19_16_of_64(~in_i.keep)), (|uetnic_pkg::bits_19_16_of_64(~in_i.keep)) ?
          {!(|uetnic_pkg::bits_17_16_of_64(~in_i.keep)), (|uetnic_pkg::bits_17_16_of_64(~in_i.keep)) ?
          !(1'(~in_i.keep >> 16)) : !(1'(~in_i.keep >> 18))} : {!(|uetnic_pkg::bits_21_20_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_21_20_of_64(~in_i.keep)) ? !(1'(~in_i.keep >> 20)) : !(1'(~in_i.keep >> 22))}} :
          {!(|uetnic_pkg::bits_27_24_of_64(~in_i.keep)), (|uetnic_pkg::bits_27_24_of_64(~in_i.keep)) ?
          {!(|uetnic_pkg::bits_25_24_of_64(~in_i.keep)), (|uetnic_pkg::bits_25_24_of_64(~in_i.keep)) ?
          !(1'(~in_i.keep >> 24)) : !(1'(~in_i.keep >> 26))} : {!(|uetnic_pkg::bits_29_28_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_29_28_of_64(~in_i.keep)) ? !(1'(~in_i.keep >> 28)) : !(1'(~in_i.keep >> 30))}}}}
          : {!(|uetnic_pkg::bits_47_32_of_64(~in_i.keep)), (|uetnic_pkg::bits_47_32_of_64(~in_i.keep)) ?
          {!(|uetnic_pkg::bits_39_32_of_64(~in_i.keep)), (|uetnic_pkg::bits_39_32_of_64(~in_i.keep)) ?
          {!(|uetnic_pkg::bits_35_32_of_64(~in_i.keep)), (|uetnic_pkg::bits_35_32_of_64(~in_i.keep)) ?
          {!(|uetnic_pkg::bits_33_32_of_64(~in_i.keep)), (|uetnic_pkg::bits_33_32_of_64(~in_i.keep)) ?
          !(1'(~in_i.keep >> 32)) : !(1'(~in_i.keep >> 34))} : {!(|uetnic_pkg::bits_37_36_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_37_36_of_64(~in_i.keep)) ? !(1'(~in_i.keep >> 36)) : !(1'(~in_i.keep >> 38))}} :
          {!(|uetnic_pkg::bits_43_40_of_64(~in_i.keep)), (|uetnic_pkg::bits_43_40_of_64(~in_i.keep)) ?
          {!(|uetnic_pkg::bits_41_40_of_64(~in_i.keep)), (|uetnic_pkg::bits_41_40_of_64(~in_i.keep)) ?
          !(1'(~in_i.keep >> 40)) : !(1'(~in_i.keep >> 42))} : {!(|uetnic_pkg::bits_45_44_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_45_44_of_64(~in_i.keep)) ? !(1'(~in_i.keep >> 44)) : !(1'(~in_i.keep >> 46))}}} :
          {!(|uetnic_pkg::bits_55_48_of_64(~in_i.keep)), (|uetnic_pkg::bits_55_48_of_64(~in_i.keep)) ?
          {!(|uetnic_pkg::bits_51_48_of_64(~in_i.keep)), (|uetnic_pkg::bits_51_48_of_64(~in_i.keep)) ?
          {!(|uetnic_pkg::bits_49_48_of_64(~in_i.keep)), (|uetnic_pkg::bits_49_48_of_64(~in_i.keep)) ?
          !(1'(~in_i.keep >> 48)) : !(1'(~in_i.keep >> 50))} : {!(|uetnic_pkg::bits_53_52_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_53_52_of_64(~in_i.keep)) ? !(1'(~in_i.keep >> 52)) : !(1'(~in_i.keep >> 54))}} :
          {!(|uetnic_pkg::bits_59_56_of_64(~in_i.keep)), (|uetnic_pkg::bits_59_56_of_64(~in_i.keep)) ?
          {!(|uetnic_pkg::bits_57_56_of_64(~in_i.keep)), (|uetnic_pkg::bits_57_56_of_64(~in_i.keep)) ?
          !(1'(~in_i.keep >> 56)) : !(1'(~in_i.keep >> 58))} : {!(|uetnic_pkg::bits_61_60_of_64(~in_i.keep)),
          (|uetnic_pkg::bits_61_60_of_64(~in_i.keep)) ? !(1'(~in_i.keep >> 60)) : !(1'(~in_i.keep >> 62))}}}}}
          : 7'd64;
      numbered_q.data   <= in_i.data;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) numbered_valid_q <= 1'b0;
    else numbered_valid_q <= in_valid_i;
  end

  assign complete = numbered_valid_q && (numbered_q.index == (mode_i.ipv6 ? (mode_i.sealed ? 8'd1 :
      mode_i.tagged_ ? 8'd1 : 8'd0) : 8'd0));

  always_ff @(posedge clk_i) begin
    if (in_valid_i && (index_q == 8'd0)) ethernet_from_0_q <= in_i.data[143:0];
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i && (index_q == 8'd0)) ip_from_0_q <= mode_i.tagged_ ? in_i.data[463:144] :
        in_i.data[431:112];
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i && (index_q == 8'd0)) udp_from_0_q <= mode_i.ipv6 ? (mode_i.tagged_ ? in_i.data[511:464] :
        in_i.data[479:432]) : mode_i.tagged_ ? in_i.data[351:304] : in_i.data[319:272];
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i && (index_q == (mode_i.ipv6 ? (mode_i.tagged_ ? 8'd1 : 8'd0) : 8'd0))) inner_from_0_q <=
        mode_i.ipv6 ? (mode_i.tagged_ ? in_i.data[31:16] : in_i.data[511:496]) : mode_i.tagged_ ?
        in_i.data[383:368] : in_i.data[351:336];
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i && (index_q == (mode_i.ipv6 ? 8'd1 : 8'd0))) inner_from_2_q <= mode_i.ipv6 ?
        (mode_i.tagged_ ? in_i.data[143:32] : in_i.data[111:0]) : mode_i.tagged_ ? in_i.data[495:384] :
        in_i.data[463:352];
  end

  assign ipv6_version         = ip_from_0_q[7:4];
  assign ipv6_next_header     = ip_from_0_q[55:48];
  assign ipv6_dst             = ip_from_0_q[319:192];
  assign ipv6_dscp            = {ip_from_0_q[3:0], ip_from_0_q[15:14]};
  assign ipv6_ecn             = ip_from_0_q[13:12];
  assign ipv6_payload_length  = {ip_from_0_q[39:32], ip_from_0_q[47:40]};
  assign ipv6_src             = ip_from_0_q[191:64];
  assign ipv4_version         = ip_from_0_q[7:4];
  assign ipv4_ihl             = ip_from_0_q[3:0];
  assign ipv4_mf              = ip_from_0_q[53];
  assign ipv4_fragment_offset = {ip_from_0_q[52:48], ip_from_0_q[63:56]};
  assign ipv4_protocol        = ip_from_0_q[79:72];
  assign ipv4_dst             = ip_from_0_q[159:128];
  assign ipv4_dscp            = ip_from_0_q[15:10];
  assign ipv4_ecn             = ip_from_0_q[9:8];
  assign ipv4_total_length    = {ip_from_0_q[23:16], ip_from_0_q[31:24]};
  assign ipv4_src             = ip_from_0_q[127:96];
  assign ethernet_ether_type  = {ethernet_from_0_q[103:96], ethernet_from_0_q[111:104]};
  assign tag_vid              = {ethernet_from_0_q[115:112], ethernet_from_0_q[127:120]};
  assign tag_ether_type       = {ethernet_from_0_q[135:128], ethernet_from_0_q[143:136]};
  assign tss_type             = inner_from_0_q[7:3];
  assign sealed               = tss_type == uetnic_pkg::TypeTss;
  assign trimmed_on_the_way   = (mode_i.ipv6 ? ipv6_dscp : ipv4_dscp) == trim_i.trimmed;
  assign trimmed              = trimmed_on_the_way || ((mode_i.ipv6 ? ipv6_dscp : ipv4_dscp) ==
      trim_i.last_hop);
  assign ip_length            = mode_i.ipv6 ? ipv6_payload_length : ipv4_total_length;
  assign length               = ip_length - (trimmed ? (mode_i.ipv6 ? (mode_i.sealed ? 16'd24 : 16'd8) :
      mode_i.sealed ? 16'd40 : 16'd28) : mode_i.ipv6 ? (mode_i.sealed ? (mode_i.sealed ? 16'd40 :
      mode_i.checked ? 16'd28 : 16'd24) : mode_i.sealed ? 16'd24 : mode_i.checked ? 16'd12 : 16'd8) :
      mode_i.sealed ? (mode_i.sealed ? 16'd56 : mode_i.checked ? 16'd44 : 16'd40) : mode_i.sealed ? 16'd44 :
      mode_i.checked ? 16'd32 : 16'd28);
  assign udp_src_port         = {udp_from_0_q[7:0], udp_from_0_q[15:8]};
  assign udp_dst_port         = {udp_from_0_q[23:16], udp_from_0_q[31:24]};
  assign udp_length           = {udp_from_0_q[39:32], udp_from_0_q[47:40]};
  assign udp                  = {udp_src_port, udp_dst_port, udp_length, 16'd0};
  assign ethernet_dst         = ethernet_from_0_q[47:0];
  assign tss_sp               = inner_from_0_q[2];
  assign ethernet_src         = ethernet_from_0_q[95:48];

  always_ff @(posedge clk_i) begin
    if (complete) begin
      glance_q.ours                     <= (ethernet_dst == self_i.mac) && (mode_i.tagged_ ?
          ((ethernet_ether_type == uetnic_pkg::EtherTypeVlan) && (tag_vid == self_i.vlan) && (tag_ether_type
          == (mode_i.ipv6 ? uetnic_pkg::EtherTypeIpv6 : uetnic_pkg::EtherTypeIpv4))) : (ethernet_ether_type ==
          (mode_i.ipv6 ? uetnic_pkg::EtherTypeIpv6 : uetnic_pkg::EtherTypeIpv4))) && (mode_i.ipv6 ?
          ((ipv6_version == 4'd6) && (ipv6_next_header == uetnic_pkg::ProtocolUdp) && (ipv6_dst == self_i.ip))
          : ((ipv4_version == 4'd4) && (ipv4_ihl == 4'd5) && !ipv4_mf && (ipv4_fragment_offset == 13'd0) &&
          (ipv4_protocol == uetnic_pkg::ProtocolUdp) && (ipv4_dst == self_i.ip[31:0]))) && (udp_dst_port ==
          self_i.udp_port);
      glance_q.protected_               <= mode_i.sealed ? (sealed && !(tss_sp ^ mode_i.ipv6)) : !sealed;
      glance_q.lengths_agree            <= trimmed || ((udp_length + (mode_i.ipv6 ? 16'd0 : 16'd20)) ==
          ip_length);
      glance_q.sums.first               <= {4'd0, ip_from_0_q[7:0], ip_from_0_q[15:8]} + {4'd0,
          ip_from_0_q[39:32], ip_from_0_q[47:40]} + {4'd0, ip_from_0_q[71:64], ip_from_0_q[79:72]} + {4'd0,
          ip_from_0_q[103:96], ip_from_0_q[111:104]} + {4'd0, ip_from_0_q[135:128], ip_from_0_q[143:136]};
      glance_q.sums.second              <= {4'd0, ip_from_0_q[23:16], ip_from_0_q[31:24]} + {4'd0,
          ip_from_0_q[55:48], ip_from_0_q[63:56]} + {4'd0, ip_from_0_q[87:80], ip_from_0_q[95:88]} + {4'd0,
          ip_from_0_q[119:112], ip_from_0_q[127:120]} + {4'd0, ip_from_0_q[151:144], ip_from_0_q[159:152]};
      glance_q.ip_length                <= ip_length[13:0];
      glance_q.length                   <= length;
      glance_q.arrival.good             <= 1'b0;
      glance_q.arrival.trimmed          <= trimmed;
      glance_q.arrival.trimmed_last_hop <= trimmed && !trimmed_on_the_way;
      glance_q.arrival.marked           <= (mode_i.ipv6 ? ipv6_ecn : ipv4_ecn) == uetnic_pkg::EcnCongested;
      glance_q.arrival.from.mac         <= ethernet_src;
      glance_q.arrival.from.ip          <= mode_i.ipv6 ? ipv6_src : {96'd0, ipv4_src};
      glance_q.arrival.from.domain      <= 4'd0;
      glance_q.arrival.entropy          <= udp_src_port;
      glance_q.arrival.length           <= length[13:0];
      glance_q.covered                  <= {inner_from_2_q, inner_from_0_q, udp[7:0], udp[15:8], udp[23:16],
          udp[31:24], udp[39:32], udp[47:40], udp[55:48], udp[63:56], mode_i.ipv6 ? {self_i.ip, mode_i.ipv6 ?
          ipv6_src : {96'd0, ipv4_src}} : {inner_from_2_q, inner_from_0_q, udp[7:0], udp[15:8], udp[23:16],
          udp[31:24], udp[39:32], udp[47:40], udp[55:48], udp[63:56], self_i.ip[31:0], mode_i.ipv6 ?
          ipv6_src[31:0] : ipv4_src}};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) glance_valid_q <= 1'b0;
    else glance_valid_q <= complete;
  end

  assign total      = glance_q.sums.first + glance_q.sums.second;
  assign intact     = mode_i.ipv6 || (total[15:0] == ~{12'd0, total[19:16]});
  assign fits       = (glance_q.arrival.trimmed ? (glance_q.length >= 16'd12) : (|glance_q.length)) &&
      (glance_q.length <= 16'h2054);
  assign last_start = glance_q.arrival.length + (mode_i.ipv6 ? (mode_i.sealed ? 14'd63 : mode_i.tagged_ ?
      14'd63 : 14'h3fff) : 14'h3fff);
  assign last_byte  = glance_q.ip_length + (mode_i.ipv6 ? (mode_i.tagged_ ? 14'd57 : 14'd53) : mode_i.tagged_
      ? 14'd17 : 14'd13);

  always_ff @(posedge clk_i) begin
    if (glance_valid_q) begin
      reading_q.objection.foreign   <= !glance_q.ours;
      reading_q.objection.malformed <= !(intact && fits && glance_q.lengths_agree && glance_q.protected_);
      reading_q.objection.keyless   <= 1'b0;
      reading_q.last_beat           <= last_start[13:6];
      reading_q.final_              <= last_byte;
      reading_q.arrival             <= glance_q.arrival;
      reading_q.covered             <= glance_q.covered;
    end
  end

  always_ff @(posedge clk_i) begin
    if (numbered_valid_q) seen_q <= numbered_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) seen_valid_q <= 1'b0;
    else seen_valid_q <= numbered_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (seen_valid_q) read_q <= seen_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) read_valid_q <= 1'b0;
    else read_valid_q <= seen_valid_q;
  end

  assign out_valid_o = read_valid_q;
  assign out_o       = read_q;
  assign reading_o   = reading_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= numbered_valid_q || seen_valid_q || read_valid_q;
  end

  assign busy_o = busy_tap_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{self_i, ethernet_from_0_q, last_start};

endmodule
