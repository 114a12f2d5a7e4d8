// Code generated from eth/classify.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Reads the headers of frames, which may follow one another in every cycle, and holds their beats back
// meanwhile.
module uetnic_port_classify (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::protection_t   mode_i,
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
  logic [4:0]           tss_type;
  logic                 sealed;
  logic [5:0]           ip_dscp;
  logic                 trimmed_on_the_way;
  logic                 trimmed;
  logic [15:0]          ip_total_length;
  logic [15:0]          length;
  logic [31:0]          ip_src;
  logic [31:0]          ip_dst;
  logic [15:0]          udp_src_port;
  logic [15:0]          udp_dst_port;
  logic [15:0]          udp_length;
  logic [63:0]          udp;
  logic [47:0]          ethernet_dst;
  logic [15:0]          ethernet_ether_type;
  logic [3:0]           ip_version;
  logic [3:0]           ip_ihl;
  logic                 ip_mf;
  logic [12:0]          ip_fragment_offset;
  logic [7:0]           ip_protocol;
  logic                 tss_sp;
  logic [1:0]           ip_ecn;
  logic [47:0]          ethernet_src;
  uetnic_pkg::glance_t  glance_q;
  logic                 glance_valid_q;
  logic [19:0]          total;
  // The sum folds to all ones.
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

  assign complete            = numbered_valid_q && (numbered_q.index == 8'd0);
  assign tss_type            = numbered_q.data[343:339];
  assign sealed              = tss_type == uetnic_pkg::TypeTss;
  assign ip_dscp             = numbered_q.data[127:122];
  assign trimmed_on_the_way  = ip_dscp == trim_i.trimmed;
  assign trimmed             = trimmed_on_the_way || (ip_dscp == trim_i.last_hop);
  assign ip_total_length     = {numbered_q.data[135:128], numbered_q.data[143:136]};
  assign length              = ip_total_length - (trimmed ? (mode_i.sealed ? 16'd40 : 16'd28) : mode_i.sealed
      ? 16'd56 : mode_i.checked ? 16'd32 : 16'd28);
  assign ip_src              = numbered_q.data[239:208];
  assign ip_dst              = numbered_q.data[271:240];
  assign udp_src_port        = {numbered_q.data[279:272], numbered_q.data[287:280]};
  assign udp_dst_port        = {numbered_q.data[295:288], numbered_q.data[303:296]};
  assign udp_length          = {numbered_q.data[311:304], numbered_q.data[319:312]};
  assign udp                 = {udp_src_port, udp_dst_port, udp_length, 16'd0};
  assign ethernet_dst        = numbered_q.data[47:0];
  assign ethernet_ether_type = {numbered_q.data[103:96], numbered_q.data[111:104]};
  assign ip_version          = numbered_q.data[119:116];
  assign ip_ihl              = numbered_q.data[115:112];
  assign ip_mf               = numbered_q.data[165];
  assign ip_fragment_offset  = {numbered_q.data[164:160], numbered_q.data[175:168]};
  assign ip_protocol         = numbered_q.data[191:184];
  assign tss_sp              = numbered_q.data[338];
  assign ip_ecn              = numbered_q.data[121:120];
  assign ethernet_src        = numbered_q.data[95:48];

  always_ff @(posedge clk_i) begin
    if (complete) begin
      glance_q.ours                     <= (ethernet_dst == self_i.mac) && (ethernet_ether_type ==
          uetnic_pkg::EtherTypeIpv4) && (ip_version == 4'd4) && (ip_ihl == 4'd5) && !ip_mf &&
          (ip_fragment_offset == 13'd0) && (ip_protocol == uetnic_pkg::ProtocolUdp) && (ip_dst == self_i.ip)
          && (udp_dst_port == self_i.udp_port);
      glance_q.protected_               <= mode_i.sealed ? (sealed && !tss_sp) : !sealed;
      glance_q.lengths_agree            <= trimmed || ((udp_length + 16'd20) == ip_total_length);
      glance_q.sums.first               <= {4'd0, numbered_q.data[119:112], numbered_q.data[127:120]} + {4'd0,
          numbered_q.data[151:144], numbered_q.data[159:152]} + {4'd0, numbered_q.data[183:176],
          numbered_q.data[191:184]} + {4'd0, numbered_q.data[215:208], numbered_q.data[223:216]} + {4'd0,
          numbered_q.data[247:240], numbered_q.data[255:248]};
      glance_q.sums.second              <= {4'd0, numbered_q.data[135:128], numbered_q.data[143:136]} + {4'd0,
          numbered_q.data[167:160], numbered_q.data[175:168]} + {4'd0, numbered_q.data[199:192],
          numbered_q.data[207:200]} + {4'd0, numbered_q.data[231:224], numbered_q.data[239:232]} + {4'd0,
          numbered_q.data[263:256], numbered_q.data[271:264]};
      glance_q.ip_length                <= ip_total_length[13:0];
      glance_q.length                   <= length;
      glance_q.arrival.good             <= 1'b0;
      glance_q.arrival.trimmed          <= trimmed;
      glance_q.arrival.trimmed_last_hop <= trimmed && !trimmed_on_the_way;
      glance_q.arrival.marked           <= ip_ecn == uetnic_pkg::EcnCongested;
      glance_q.arrival.from.mac         <= ethernet_src;
      glance_q.arrival.from.ip          <= ip_src;
      glance_q.arrival.from.domain      <= 4'd0;
      glance_q.arrival.entropy          <= udp_src_port;
      glance_q.arrival.length           <= length[13:0];
      glance_q.covered                  <= {numbered_q.data[431:336], udp[7:0], udp[15:8], udp[23:16],
          udp[31:24], udp[39:32], udp[47:40], udp[55:48], udp[63:56], ip_dst, ip_src};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) glance_valid_q <= 1'b0;
    else glance_valid_q <= complete;
  end

  assign total      = glance_q.sums.first + glance_q.sums.second;
  assign intact     = total[15:0] == ~{12'd0, total[19:16]};
  assign fits       = (glance_q.arrival.trimmed ? (glance_q.length >= 16'd12) : (|glance_q.length)) &&
      (glance_q.length <= 16'd4152);
  assign last_start = mode_i.sealed ? (glance_q.arrival.length - 14'd1) : (glance_q.arrival.length - 14'd1);
  assign last_byte  = glance_q.ip_length + 14'd13;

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
  assign unused_bits = ^{last_start};

endmodule
