// Code generated from csr/card.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The card-wide settings. Reserved bits read as zero. Enable falls when a soft reset is asked for; the rest
// stay until it strikes.
module uetnic_settings_registers (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        write_valid_i,
  input  uetnic_pkg::register_write_t write_i,
  input  logic                        read_valid_i,
  input  logic [23:0]                 read_i,
  input  logic                        ready_i,
  output uetnic_pkg::settings_t       values_o,
  output logic [31:0]                 answer_o
);

  logic         writing;
  // Take frames from the port and work from the rings.
  logic         enable_q;
  // 0 CRC-32C, 1 TSS, 2 none. A card without TSS sends and accepts nothing under 1.
  logic [1:0]   protection_q;
  // A full packet has 1,024 << n bytes of payload. Change it only while no work is in flight, and then store
  // the destinations again.
  logic [1:0]   mtu_q;
  // Frames are IPv6, and TSS headers have an SSI.
  logic         ipv6_q;
  // The card's Ethernet address.
  logic [31:0]  mac_0_q;
  logic [15:0]  mac_1_q;
  // UET's UDP port.
  logic [15:0]  udp_port_q;
  // The VLAN that frames are tagged with, and must arrive with; 0 for no tag.
  logic [11:0]  vlan_q;
  // The priority in the tags sent.
  logic [2:0]   priority_q;
  // The class of data.
  logic [5:0]   dscp_data_q;
  // The class of resent data.
  logic [5:0]   dscp_resend_q;
  // The class of ACKs, NACKs and control packets.
  logic [5:0]   dscp_control_q;
  // The class that marks a trimmed packet.
  logic [5:0]   dscp_trimmed_q;
  // The class that marks a packet trimmed at the last hop.
  logic [5:0]   dscp_trimmed_last_q;
  // Bytes received between ACKs that the sender did not ask for.
  logic [15:0]  ack_bytes_q;
  // Under TSS, a period of 256 << n cycles. A packet is dropped as stale if it, or a later one under its key,
  // arrived before the last period. No packet may stay in the network for a whole one.
  logic [4:0]   replay_period_q;
  // Trimmed packets earn no NACK. Nothing authenticates them.
  logic         ignore_trimmed_q;
  // Seeds the start PSNs while Enable is clear. Write fresh random bits after every reset.
  logic [31:0]  seed_0_q;
  logic [31:0]  seed_1_q;
  // Bytes that the link carries in 256 cycles. The card holds packets back to this rate, so that urgent ones
  // can overtake.
  logic [19:0]  link_rate_q;
  // A packet is lost once one sent this much later is acknowledged.
  logic [23:0]  reorder_time_q;
  // How long a PDC waits without progress before each of its three probes.
  logic [23:0]  probe_time_q;
  // The wait after the first timeout. It doubles with each retry, up to 64 times.
  logic [23:0]  retry_time_q;
  // The wait after a NACK for lack of room.
  logic [23:0]  shortage_time_q;
  // Timeouts in a row, without progress, after which a PDC fails.
  logic [7:0]   max_retries_q;
  // Patrols without work after which the card closes a PDC that it opened.
  logic [15:0]  idle_patrols_q;
  // The pause between patrols, which age all PDCs. No packet may stay in the network longer.
  logic [31:0]  patrol_time_q;
  // Patrols after which a silent peer's PDC is freed, and work that waits for a PDC fails. They must outlast
  // every peer's retries.
  logic [23:0]  stale_patrols_q;
  // The card's address. An IPv4 address is followed by zeros.
  logic [31:0]  ip_0_q;
  logic [31:0]  ip_1_q;
  logic [31:0]  ip_2_q;
  logic [31:0]  ip_3_q;
  // Nominal bytes of read data in flight on each PDC that a peer opened. One packet may always fly.
  logic [23:0]  response_window_q;
  // Windows follow delay, marks and trims, up to their configured size. Under RCCC alone they ignore marks,
  // and with neither they are fixed.
  logic         nscc_q;
  // RUD and ROD packets need their receiver's credit. Change it only while no PDC is open. A card without
  // RCCC ignores it.
  logic         rccc_q;
  // 0 recycle the paths that come back soonest, 1 oblivious, 2 one path for each PDC.
  logic [1:0]   spraying_q;
  // What the two cards add to the round trip that they measure. A window covers both.
  logic [15:0]  card_time_q;
  // The unloaded round trip on the longest path, as the card measures it: the first base, and the period of
  // adjustment.
  logic [23:0]  base_time_q;
  // The queueing delay that NSCC aims for.
  logic [23:0]  target_time_q;
  // The queueing delay above which quick adapt fires without a trim.
  logic [23:0]  quick_time_q;
  // Quick adapt fires only after a period that delivered less than the greatest window >> n.
  logic [1:0]   quick_gate_q;
  // Queueing delay below this counts as none, and allows fast increase.
  logic [15:0]  calm_time_q;
  // The greatest window, in sixteenths of a byte for each cycle of base and CardTime.
  logic [15:0]  window_gain_q;
  // Proportional increase: bytes a round trip for each cycle below the target, with 12 bits of fraction.
  logic [23:0]  alpha_q;
  // Fair increase: bytes a round trip.
  logic [23:0]  fair_gain_q;
  // Bytes added in each period, whatever the signals.
  logic [23:0]  eta_q;
  // Fast increase: bytes for each byte acknowledged, with 12 bits of fraction.
  logic [23:0]  fast_gain_q;
  // Nominal bytes of credit that the card grants in 256 cycles, over all its peers; 0 grants none.
  logic [19:0]  credit_rate_q;
  logic [991:0] words;
  logic         field_enable;
  logic [1:0]   field_protection;
  logic [47:0]  field_mac;
  logic [15:0]  field_udp_port;
  logic [127:0] field_ip;
  logic         field_ipv6;
  logic [1:0]   field_mtu;
  logic [11:0]  field_vlan;
  logic [2:0]   field_priority;
  logic [5:0]   field_dscp_data;
  logic [5:0]   field_dscp_resend;
  logic [5:0]   field_dscp_control;
  logic [5:0]   field_dscp_trimmed;
  logic [5:0]   field_dscp_trimmed_last;
  logic [15:0]  field_ack_bytes;
  logic [63:0]  field_seed;
  logic [19:0]  field_link_rate;
  logic [4:0]   field_replay_period;
  logic         field_ignore_trimmed;
  logic [23:0]  field_reorder_time;
  logic [23:0]  field_probe_time;
  logic [23:0]  field_retry_time;
  logic [23:0]  field_shortage_time;
  logic [7:0]   field_max_retries;
  logic [31:0]  field_patrol_time;
  logic [15:0]  field_idle_patrols;
  logic [23:0]  field_stale_patrols;
  logic [23:0]  field_response_window;
  logic         field_nscc;
  logic         field_rccc;
  logic [1:0]   field_spraying;
  logic [19:0]  field_credit_rate;
  logic [15:0]  field_card_time;
  logic [23:0]  field_base_time;
  logic [23:0]  field_target_time;
  logic [23:0]  field_quick_time;
  logic [15:0]  field_calm_time;
  logic [15:0]  field_window_gain;
  logic [23:0]  field_alpha;
  logic [23:0]  field_fair_gain;
  logic [23:0]  field_eta;
  logic [23:0]  field_fast_gain;
  logic [1:0]   field_quick_gate;
  // Zero unless the read was of a register here.
  logic [31:0]  answer_q;

  assign writing = write_valid_i && ({write_i.address[23:7], 7'd0} == uetnic_pkg::SettingsOffset);

  always_ff @(posedge clk_i) begin
    if (rst_i) enable_q <= 1'b0;
    else if (!ready_i) enable_q <= 1'b0;
    else if (writing && (write_i.address[6:2] == 5'd0)) enable_q <= write_i.value[0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) protection_q <= 2'd0;
    else if (writing && (write_i.address[6:2] == 5'd0)) protection_q <= write_i.value[9:8];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) mtu_q <= 2'd2;
    else if (writing && (write_i.address[6:2] == 5'd0)) mtu_q <= write_i.value[17:16];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ipv6_q <= 1'b0;
    else if (writing && (write_i.address[6:2] == 5'd0)) ipv6_q <= write_i.value[24];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) mac_0_q <= 32'd0;
    else if (writing && (write_i.address[6:2] == 5'd1)) mac_0_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) mac_1_q <= 16'd0;
    else if (writing && (write_i.address[6:2] == 5'd2)) mac_1_q <= write_i.value[15:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) udp_port_q <= 16'd4793;
    else if (writing && (write_i.address[6:2] == 5'd2)) udp_port_q <= write_i.value[31:16];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) vlan_q <= 12'd0;
    else if (writing && (write_i.address[6:2] == 5'd3)) vlan_q <= write_i.value[11:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) priority_q <= 3'd0;
    else if (writing && (write_i.address[6:2] == 5'd3)) priority_q <= write_i.value[18:16];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) dscp_data_q <= 6'd8;
    else if (writing && (write_i.address[6:2] == 5'd4)) dscp_data_q <= write_i.value[5:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) dscp_resend_q <= 6'd8;
    else if (writing && (write_i.address[6:2] == 5'd4)) dscp_resend_q <= write_i.value[13:8];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) dscp_control_q <= 6'd46;
    else if (writing && (write_i.address[6:2] == 5'd4)) dscp_control_q <= write_i.value[21:16];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) dscp_trimmed_q <= 6'd16;
    else if (writing && (write_i.address[6:2] == 5'd5)) dscp_trimmed_q <= write_i.value[5:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) dscp_trimmed_last_q <= 6'd32;
    else if (writing && (write_i.address[6:2] == 5'd5)) dscp_trimmed_last_q <= write_i.value[13:8];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ack_bytes_q <= 16'h4000;
    else if (writing && (write_i.address[6:2] == 5'd5)) ack_bytes_q <= write_i.value[31:16];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) replay_period_q <= 5'd7;
    else if (writing && (write_i.address[6:2] == 5'd4)) replay_period_q <= write_i.value[28:24];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ignore_trimmed_q <= 1'b0;
    else if (writing && (write_i.address[6:2] == 5'd4)) ignore_trimmed_q <= write_i.value[29];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) seed_0_q <= 32'h7f4a7c15;
    else if (writing && (write_i.address[6:2] == 5'd6)) seed_0_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) seed_1_q <= 32'h9e3779b9;
    else if (writing && (write_i.address[6:2] == 5'd7)) seed_1_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) link_rate_q <= 20'h3200;
    else if (writing && (write_i.address[6:2] == 5'd8)) link_rate_q <= write_i.value[19:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) reorder_time_q <= 24'd500;
    else if (writing && (write_i.address[6:2] == 5'd9)) reorder_time_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) probe_time_q <= 24'd1800;
    else if (writing && (write_i.address[6:2] == 5'd10)) probe_time_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) retry_time_q <= 24'd6300;
    else if (writing && (write_i.address[6:2] == 5'd11)) retry_time_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) shortage_time_q <= 24'd900;
    else if (writing && (write_i.address[6:2] == 5'd12)) shortage_time_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) max_retries_q <= 8'd12;
    else if (writing && (write_i.address[6:2] == 5'd13)) max_retries_q <= write_i.value[7:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) idle_patrols_q <= 16'd16;
    else if (writing && (write_i.address[6:2] == 5'd13)) idle_patrols_q <= write_i.value[31:16];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) patrol_time_q <= 32'h7080;
    else if (writing && (write_i.address[6:2] == 5'd14)) patrol_time_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) stale_patrols_q <= 24'd164;
    else if (writing && (write_i.address[6:2] == 5'd15)) stale_patrols_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ip_0_q <= 32'd0;
    else if (writing && (write_i.address[6:2] == 5'd16)) ip_0_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ip_1_q <= 32'd0;
    else if (writing && (write_i.address[6:2] == 5'd17)) ip_1_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ip_2_q <= 32'd0;
    else if (writing && (write_i.address[6:2] == 5'd18)) ip_2_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ip_3_q <= 32'd0;
    else if (writing && (write_i.address[6:2] == 5'd19)) ip_3_q <= write_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) response_window_q <= 24'h107ac;
    else if (writing && (write_i.address[6:2] == 5'd20)) response_window_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) nscc_q <= 1'b1;
    else if (writing && (write_i.address[6:2] == 5'd21)) nscc_q <= write_i.value[0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rccc_q <= 1'b0;
    else if (writing && (write_i.address[6:2] == 5'd21)) rccc_q <= write_i.value[1];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) spraying_q <= 2'd0;
    else if (writing && (write_i.address[6:2] == 5'd21)) spraying_q <= write_i.value[9:8];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) card_time_q <= 16'd600;
    else if (writing && (write_i.address[6:2] == 5'd21)) card_time_q <= write_i.value[31:16];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) base_time_q <= 24'd500;
    else if (writing && (write_i.address[6:2] == 5'd22)) base_time_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) target_time_q <= 24'd500;
    else if (writing && (write_i.address[6:2] == 5'd23)) target_time_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) quick_time_q <= 24'd2000;
    else if (writing && (write_i.address[6:2] == 5'd24)) quick_time_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) quick_gate_q <= 2'd2;
    else if (writing && (write_i.address[6:2] == 5'd24)) quick_gate_q <= write_i.value[25:24];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) calm_time_q <= 16'd250;
    else if (writing && (write_i.address[6:2] == 5'd25)) calm_time_q <= write_i.value[15:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) window_gain_q <= 16'd1200;
    else if (writing && (write_i.address[6:2] == 5'd25)) window_gain_q <= write_i.value[31:16];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) alpha_q <= 24'd6711;
    else if (writing && (write_i.address[6:2] == 5'd26)) alpha_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) fair_gain_q <= 24'd6144;
    else if (writing && (write_i.address[6:2] == 5'd27)) fair_gain_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) eta_q <= 24'd184;
    else if (writing && (write_i.address[6:2] == 5'd28)) eta_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) fast_gain_q <= 24'd307;
    else if (writing && (write_i.address[6:2] == 5'd29)) fast_gain_q <= write_i.value[23:0];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) credit_rate_q <= 20'h318a;
    else if (writing && (write_i.address[6:2] == 5'd30)) credit_rate_q <= write_i.value[19:0];
  end

  assign words                       = {12'd0, credit_rate_q, 8'd0, fast_gain_q, 8'd0, eta_q, 8'd0,
      fair_gain_q, 8'd0, alpha_q, window_gain_q, calm_time_q, 6'd0, quick_gate_q, quick_time_q, 8'd0,
      target_time_q, 8'd0, base_time_q, card_time_q, 6'd0, spraying_q, 6'd0, rccc_q, nscc_q, 8'd0,
      response_window_q, ip_3_q, ip_2_q, ip_1_q, ip_0_q, 8'd0, stale_patrols_q, patrol_time_q, idle_patrols_q,
      8'd0, max_retries_q, 8'd0, shortage_time_q, 8'd0, retry_time_q, 8'd0, probe_time_q, 8'd0,
      reorder_time_q, 12'd0, link_rate_q, seed_1_q, seed_0_q, ack_bytes_q, 2'd0, dscp_trimmed_last_q, 2'd0,
      dscp_trimmed_q, 2'd0, ignore_trimmed_q, replay_period_q, 2'd0, dscp_control_q, 2'd0, dscp_resend_q,
      2'd0, dscp_data_q, 13'd0, priority_q, 4'd0, vlan_q, udp_port_q, mac_1_q, mac_0_q, 7'd0, ipv6_q, 6'd0,
      mtu_q, 6'd0, protection_q, 7'd0, enable_q};
  assign field_enable                = words[0];
  assign field_protection            = words[9:8];
  assign field_mac                   = words[79:32];
  assign field_udp_port              = words[95:80];
  assign field_ip                    = words[639:512];
  assign field_ipv6                  = words[24];
  assign field_mtu                   = words[17:16];
  assign field_vlan                  = words[107:96];
  assign field_priority              = words[114:112];
  assign field_dscp_data             = words[133:128];
  assign field_dscp_resend           = words[141:136];
  assign field_dscp_control          = words[149:144];
  assign field_dscp_trimmed          = words[165:160];
  assign field_dscp_trimmed_last     = words[173:168];
  assign field_ack_bytes             = words[191:176];
  assign field_seed                  = words[255:192];
  assign field_link_rate             = words[275:256];
  assign field_replay_period         = words[156:152];
  assign field_ignore_trimmed        = words[157];
  assign field_reorder_time          = words[311:288];
  assign field_probe_time            = words[343:320];
  assign field_retry_time            = words[375:352];
  assign field_shortage_time         = words[407:384];
  assign field_max_retries           = words[423:416];
  assign field_patrol_time           = words[479:448];
  assign field_idle_patrols          = words[447:432];
  assign field_stale_patrols         = words[503:480];
  assign field_response_window       = words[663:640];
  assign field_nscc                  = words[672];
  assign field_rccc                  = words[673];
  assign field_spraying              = words[681:680];
  assign field_credit_rate           = words[979:960];
  assign field_card_time             = words[703:688];
  assign field_base_time             = words[727:704];
  assign field_target_time           = words[759:736];
  assign field_quick_time            = words[791:768];
  assign field_calm_time             = words[815:800];
  assign field_window_gain           = words[831:816];
  assign field_alpha                 = words[855:832];
  assign field_fair_gain             = words[887:864];
  assign field_eta                   = words[919:896];
  assign field_fast_gain             = words[951:928];
  assign field_quick_gate            = words[793:792];
  assign values_o.enable             = field_enable;
  assign values_o.ipv6               = field_ipv6;
  assign values_o.mtu                = field_mtu;
  assign values_o.vlan               = field_vlan;
  assign values_o.priority_          = field_priority;
  assign values_o.protection         = field_protection;
  assign values_o.mac                = field_mac;
  assign values_o.udp_port           = field_udp_port;
  assign values_o.dscp_data          = field_dscp_data;
  assign values_o.dscp_resend        = field_dscp_resend;
  assign values_o.dscp_control       = field_dscp_control;
  assign values_o.dscp_trimmed       = field_dscp_trimmed;
  assign values_o.dscp_trimmed_last  = field_dscp_trimmed_last;
  assign values_o.ack_bytes          = field_ack_bytes;
  assign values_o.seed               = field_seed;
  assign values_o.link_rate          = field_link_rate;
  assign values_o.replay_period      = field_replay_period;
  assign values_o.ignore_trimmed     = field_ignore_trimmed;
  assign values_o.reorder_time       = field_reorder_time;
  assign values_o.probe_time         = field_probe_time;
  assign values_o.retry_time         = field_retry_time;
  assign values_o.shortage_time      = field_shortage_time;
  assign values_o.max_retries        = field_max_retries;
  assign values_o.patrol_time        = field_patrol_time;
  assign values_o.idle_patrols       = field_idle_patrols;
  assign values_o.stale_patrols      = field_stale_patrols;
  assign values_o.ip                 = field_ip;
  assign values_o.response_window    = field_response_window;
  assign values_o.nscc               = field_nscc;
  assign values_o.rccc               = field_rccc;
  assign values_o.spraying           = field_spraying;
  assign values_o.credit_rate        = field_credit_rate;
  assign values_o.tuning.card_time   = field_card_time;
  assign values_o.tuning.base_time   = field_base_time;
  assign values_o.tuning.target_time = field_target_time;
  assign values_o.tuning.quick_time  = field_quick_time;
  assign values_o.tuning.calm_time   = field_calm_time;
  assign values_o.tuning.window_gain = field_window_gain;
  assign values_o.tuning.alpha       = field_alpha;
  assign values_o.tuning.fair_gain   = field_fair_gain;
  assign values_o.tuning.eta         = field_eta;
  assign values_o.tuning.fast_gain   = field_fast_gain;
  assign values_o.tuning.quick_gate  = field_quick_gate;

  always_ff @(posedge clk_i) begin
    if (read_valid_i) answer_q <= ({read_i[23:7], 7'd0} == uetnic_pkg::SettingsOffset) ? (read_i[6] ?
        (read_i[5] ? (read_i[4] ? (read_i[3] ? (read_i[2] ? 32'd0 : words[991:960]) : read_i[2] ?
        words[959:928] : words[927:896]) : read_i[3] ? (read_i[2] ? words[895:864] : words[863:832]) :
        read_i[2] ? words[831:800] : words[799:768]) : read_i[4] ? (read_i[3] ? (read_i[2] ? words[767:736] :
        words[735:704]) : read_i[2] ? words[703:672] : words[671:640]) : read_i[3] ? (read_i[2] ?
        words[639:608] : words[607:576]) : read_i[2] ? words[575:544] : words[543:512]) : read_i[5] ?
        (read_i[4] ? (read_i[3] ? (read_i[2] ? words[511:480] : words[479:448]) : read_i[2] ? words[447:416] :
        words[415:384]) : read_i[3] ? (read_i[2] ? words[383:352] : words[351:320]) : read_i[2] ?
        words[319:288] : words[287:256]) : read_i[4] ? (read_i[3] ? (read_i[2] ? words[255:224] :
        words[223:192]) : read_i[2] ? words[191:160] : words[159:128]) : read_i[3] ? (read_i[2] ?
        words[127:96] : words[95:64]) : read_i[2] ? words[63:32] : words[31:0]) : 32'd0;
  end

  assign answer_o = answer_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{write_i, read_i};

endmodule
