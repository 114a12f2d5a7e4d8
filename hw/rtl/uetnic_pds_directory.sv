// Code generated from receiver/directory.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Finds a SYN's PDC by its owner, in a hash table of four ways, and lists new ones. An entry is written
// before the next search reads its set.
module uetnic_pds_directory (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  logic                 search_valid_i,
  input  uetnic_pkg::search_t  search_i,
  input  logic                 free_pdc_valid_i,
  input  logic [9:0]           free_pdc_i,
  output logic                 free_pdc_ready_o,
  input  logic                 removal_valid_i,
  input  uetnic_pkg::removal_t removal_i,
  output logic                 removal_ready_o,
  output uetnic_pkg::match_t   match_o,
  output logic                 freed_valid_o,
  output logic [9:0]           freed_o,
  output logic                 busy_o,
  output logic                 clearing_o
);

  logic                 free_pdc_ready;
  // Bit i is set i+1 cycles after a packet comes.
  logic [1:0]           wanted_step_q;
  uetnic_pkg::search_t  wanted_q;
  logic [9:0]           set;
  logic [9:0]           searched_q;
  // A free PDC is at hand.
  logic                 reserved_q;
  logic [9:0]           spare_q;
  logic [10:0]          sweep_q;
  logic                 removal_ready;
  logic [9:0]           written_set;
  uetnic_pkg::listing_t entry;
  // The way that takes the entry.
  logic [3:0]           fill;
  uetnic_pkg::listing_t listing_0_q;
  uetnic_pkg::listing_t listing_1_q;
  uetnic_pkg::listing_t listing_2_q;
  uetnic_pkg::listing_t listing_3_q;
  logic [3:0]           hit_q;
  logic [3:0]           vacancies_q;
  logic                 created;
  logic [1:0]           way;
  logic [9:0]           freed_q;
  logic                 freed_valid_q;
  logic                 busy_tap_q;
  logic                 clearing_tap_q;

  (* ram_style = "block" *) logic [158:0] way_0 [1024];

  (* ram_style = "block" *) logic [158:0] way_1 [1024];

  (* ram_style = "block" *) logic [158:0] way_2 [1024];

  (* ram_style = "block" *) logic [158:0] way_3 [1024];

  assign free_pdc_ready   = !reserved_q;
  assign free_pdc_ready_o = free_pdc_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) wanted_step_q <= 2'd0;
    else wanted_step_q <= {wanted_step_q[0], search_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (search_valid_i) wanted_q <= search_i;
  end

  assign set = search_i.owner.pdc[9:0] ^ {^({search_i.owner.domain,
      uetnic_pkg::bits_7_0_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64]
      ^ search_i.owner.ip[127:96]), uetnic_pkg::bits_15_8_of_32(search_i.owner.ip[31:0] ^
      search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_23_16_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_31_24_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96])} & 36'hf6bb44c01), ^({search_i.owner.domain,
      uetnic_pkg::bits_7_0_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64]
      ^ search_i.owner.ip[127:96]), uetnic_pkg::bits_15_8_of_32(search_i.owner.ip[31:0] ^
      search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_23_16_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_31_24_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96])} & 36'h1c115803), ^({search_i.owner.domain,
      uetnic_pkg::bits_7_0_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64]
      ^ search_i.owner.ip[127:96]), uetnic_pkg::bits_15_8_of_32(search_i.owner.ip[31:0] ^
      search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_23_16_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_31_24_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96])} & 36'h7d1b67c04), ^({search_i.owner.domain,
      uetnic_pkg::bits_7_0_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64]
      ^ search_i.owner.ip[127:96]), uetnic_pkg::bits_15_8_of_32(search_i.owner.ip[31:0] ^
      search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_23_16_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_31_24_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96])} & 36'h435477c0c), ^({search_i.owner.domain,
      uetnic_pkg::bits_7_0_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64]
      ^ search_i.owner.ip[127:96]), uetnic_pkg::bits_15_8_of_32(search_i.owner.ip[31:0] ^
      search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_23_16_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_31_24_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96])} & 36'haf8a50815), ^({search_i.owner.domain,
      uetnic_pkg::bits_7_0_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64]
      ^ search_i.owner.ip[127:96]), uetnic_pkg::bits_15_8_of_32(search_i.owner.ip[31:0] ^
      search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_23_16_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_31_24_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96])} & 36'h7935e9836), ^({search_i.owner.domain,
      uetnic_pkg::bits_7_0_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64]
      ^ search_i.owner.ip[127:96]), uetnic_pkg::bits_15_8_of_32(search_i.owner.ip[31:0] ^
      search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_23_16_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_31_24_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96])} & 36'h1aca98062), ^({search_i.owner.domain,
      uetnic_pkg::bits_7_0_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64]
      ^ search_i.owner.ip[127:96]), uetnic_pkg::bits_15_8_of_32(search_i.owner.ip[31:0] ^
      search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_23_16_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_31_24_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96])} & 36'ha87b120ed), ^({search_i.owner.domain,
      uetnic_pkg::bits_7_0_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64]
      ^ search_i.owner.ip[127:96]), uetnic_pkg::bits_15_8_of_32(search_i.owner.ip[31:0] ^
      search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_23_16_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_31_24_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96])} & 36'hc55b2a573), ^({search_i.owner.domain,
      uetnic_pkg::bits_7_0_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64]
      ^ search_i.owner.ip[127:96]), uetnic_pkg::bits_15_8_of_32(search_i.owner.ip[31:0] ^
      search_i.owner.ip[63:32] ^ search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_23_16_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96]),
      uetnic_pkg::bits_31_24_of_32(search_i.owner.ip[31:0] ^ search_i.owner.ip[63:32] ^
      search_i.owner.ip[95:64] ^ search_i.owner.ip[127:96])} & 36'h95646bf1c)};

  always_ff @(posedge clk_i) begin
    if (search_valid_i) searched_q <= set;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) reserved_q <= 1'b0;
    else if (free_pdc_valid_i && free_pdc_ready) reserved_q <= 1'b1;
    else if (created) reserved_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (free_pdc_valid_i && free_pdc_ready) spare_q <= free_pdc_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 11'd0;
    else if (!sweep_q[10]) sweep_q <= sweep_q + 11'd1;
  end

  assign removal_ready   = !wanted_step_q[1];
  assign removal_ready_o = removal_ready;
  assign written_set     = !sweep_q[10] ? sweep_q[9:0] : wanted_step_q[1] ? searched_q : removal_i.seat.row;
  assign entry.valid     = sweep_q[10] && wanted_step_q[1];
  assign entry.index     = spare_q;
  assign entry.owner     = wanted_q.owner;
  assign fill            = (created ? (4'd1 << way) : 4'd0) | ((removal_valid_i && removal_ready) ? (4'd1 <<
      removal_i.seat.way) : 4'd0);

  always_ff @(posedge clk_i) begin
    if (search_valid_i) listing_0_q <= way_0[set];
  end

  always_ff @(posedge clk_i) begin
    if (search_valid_i) listing_1_q <= way_1[set];
  end

  always_ff @(posedge clk_i) begin
    if (search_valid_i) listing_2_q <= way_2[set];
  end

  always_ff @(posedge clk_i) begin
    if (search_valid_i) listing_3_q <= way_3[set];
  end

  always_ff @(posedge clk_i) begin
    if (wanted_step_q[0]) hit_q <= {listing_3_q.valid && (listing_3_q.owner == wanted_q.owner),
        listing_2_q.valid && (listing_2_q.owner == wanted_q.owner), listing_1_q.valid && (listing_1_q.owner ==
        wanted_q.owner), listing_0_q.valid && (listing_0_q.owner == wanted_q.owner)};
  end

  always_ff @(posedge clk_i) begin
    if (wanted_step_q[0]) vacancies_q <= {!listing_3_q.valid, !listing_2_q.valid, !listing_1_q.valid,
        !listing_0_q.valid};
  end

  assign created          = wanted_step_q[1] && wanted_q.create && !(|hit_q) && (|vacancies_q) && reserved_q;
  assign way              = {!(|vacancies_q[1:0]), (|vacancies_q[1:0]) ? !vacancies_q[0] : !vacancies_q[2]};
  assign match_o.listed   = wanted_step_q[1] && (|hit_q);
  assign match_o.created  = created;
  assign match_o.index    = (|hit_q) ? (!(|hit_q[1:0]) ? (((|hit_q[1:0]) ? !hit_q[0] : !hit_q[2]) ?
      listing_3_q.index : listing_2_q.index) : ((|hit_q[1:0]) ? !hit_q[0] : !hit_q[2]) ? listing_1_q.index :
      listing_0_q.index) : spare_q;
  assign match_o.seat.row = searched_q;
  assign match_o.seat.way = way;

  always_ff @(posedge clk_i) begin
    if (removal_valid_i && removal_ready) freed_q <= removal_i.index;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) freed_valid_q <= 1'b0;
    else freed_valid_q <= removal_valid_i && removal_ready;
  end

  assign freed_valid_o = freed_valid_q;
  assign freed_o       = freed_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= |wanted_step_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[10];
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || fill[0]) way_0[written_set] <= entry;
  end

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || fill[1]) way_1[written_set] <= entry;
  end

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || fill[2]) way_2[written_set] <= entry;
  end

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || fill[3]) way_3[written_set] <= entry;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(search_valid_i && wanted_step_q[0]))
        else $error("%m: packets came too close together");
    end
  end
`endif

endmodule
