// Code generated from tss/keys.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Keys in RAM, wiped after reset. All ways of a set are read at once, and the lowest that matches wins. A key
// that is stored goes to the cipher ahead of the next request, so no packet finds it half loaded.
module uetnic_tss_keys (
  input  logic                                           clk_i,
  input  logic                                           rst_i,
  input  logic                                           store_valid_i,
  input  logic [10:0]                                    store_i,
  input  uetnic_pkg::entry_key_label_t                   entry_i,
  input  logic                                           derived_i,
  input  logic                                           request_valid_i,
  input  uetnic_pkg::named_request_bit_t                 request_i,
  output logic                                           request_ready_o,
  output logic                                           match_valid_o,
  output uetnic_pkg::match_key_label_named_request_bit_t match_o,
  input  logic                                           match_ready_i,
  output logic                                           clearing_o,
  output logic                                           loading_o,
  output logic                                           busy_o
);

  logic                           request_ready;
  logic [9:0]                     sweep_q;
  // After the sweep, an empty entry goes to the cipher as a new key, which overwrites every register on its
  // way.
  logic                           rinsing_q;
  logic                           fresh_valid_q;
  logic [10:0]                    fresh_q;
  logic                           fresh_ready;
  logic                           loading_q;
  logic                           comparing_q;
  logic                           offered_q;
  logic                           free;
  logic                           read;
  logic [8:0]                     set;
  logic                           derive_q;
  logic [8:0]                     set_q;
  uetnic_pkg::named_request_bit_t request_q;
  logic [8:0]                     write_set;
  uetnic_pkg::entry_key_label_t   way0_q;
  uetnic_pkg::entry_key_label_t   way1_q;
  uetnic_pkg::entry_key_label_t   way2_q;
  uetnic_pkg::entry_key_label_t   way3_q;
  logic [3:0]                     hits_q;
  logic [1:0]                     way;
  logic                           match_ready;
  logic                           clearing_tap_q;
  logic                           loading_tap_q;
  logic                           busy_tap_q;

  (* ram_style = "block" *) logic [429:0] way0 [512];

  (* ram_style = "block" *) logic [429:0] way1 [512];

  (* ram_style = "block" *) logic [429:0] way2 [512];

  (* ram_style = "block" *) logic [429:0] way3 [512];

  assign request_ready   = free && !fresh_valid_q;
  assign request_ready_o = request_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 10'd0;
    else if (!sweep_q[9]) sweep_q <= sweep_q + 10'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rinsing_q <= 1'b1;
    else if (derived_i) rinsing_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) fresh_valid_q <= 1'b0;
    else if (store_valid_i || (!sweep_q[9] && (&sweep_q[8:0]))) fresh_valid_q <= 1'b1;
    else if (fresh_ready) fresh_valid_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (store_valid_i || (!sweep_q[9] && (&sweep_q[8:0]))) fresh_q <= sweep_q[9] ? store_i : 11'd0;
  end

  assign fresh_ready = free;

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_q <= 1'b0;
    else if (store_valid_i) loading_q <= 1'b1;
    else if (derived_i) loading_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) comparing_q <= 1'b0;
    else comparing_q <= read;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) offered_q <= 1'b0;
    else if (comparing_q) offered_q <= 1'b1;
    else if (match_ready) offered_q <= 1'b0;
  end

  assign free = !(comparing_q || offered_q || !sweep_q[9]);
  assign read = (fresh_valid_q && fresh_ready) || (request_valid_i && request_ready);
  assign set  = fresh_valid_q ? fresh_q[10:2] : {^{request_i.name.label.sdi & 24'h402010, 1'b0,
      request_i.name.label.epoch & 16'd4104, request_i.name.source & 32'h80010100}, ^{request_i.name.label.sdi
      & 24'h201008, 1'b0, request_i.name.label.epoch & 16'd2052, request_i.name.source & 32'h40ff0280},
      ^{request_i.name.label.sdi & 24'h100804, 1'b0, request_i.name.label.epoch & 16'd1026,
      request_i.name.source & 32'h20550440}, ^{request_i.name.label.sdi & 24'h80402, 1'b0,
      request_i.name.label.epoch & 16'd513, request_i.name.source & 32'h10330820}, ^{request_i.name.label.sdi
      & 24'h40201, 1'b0, request_i.name.label.epoch & 16'd256, request_i.name.source & 32'h8111010},
      ^{request_i.name.label.sdi & 24'h20100, request_i.name.label.an, request_i.name.label.epoch & 16'd128,
      request_i.name.source & 32'h40f2008}, ^{request_i.name.label.sdi & 24'h10080, 1'b0,
      request_i.name.label.epoch & 16'h8040, request_i.name.source & 32'h2054004}, ^{request_i.name.label.sdi
      & 24'h8040, 1'b0, request_i.name.label.epoch & 16'h4020, request_i.name.source & 32'h1038002},
      ^{request_i.name.label.sdi & 24'h804020, 1'b0, request_i.name.label.epoch & 16'h2010,
      request_i.name.source & 32'h10001}};

  always_ff @(posedge clk_i) begin
    if (read) derive_q <= fresh_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (read) set_q <= set;
  end

  always_ff @(posedge clk_i) begin
    if (request_valid_i && request_ready) request_q <= request_i;
  end

  assign write_set = !sweep_q[9] ? sweep_q[8:0] : store_i[10:2];

  always_ff @(posedge clk_i) begin
    if (read) way0_q <= way0[set];
  end

  always_ff @(posedge clk_i) begin
    if (read) way1_q <= way1[set];
  end

  always_ff @(posedge clk_i) begin
    if (read) way2_q <= way2[set];
  end

  always_ff @(posedge clk_i) begin
    if (read) way3_q <= way3[set];
  end

  always_ff @(posedge clk_i) begin
    if (comparing_q) hits_q <= {way3_q.valid && (request_q.name == way3_q.label.name), way2_q.valid &&
        (request_q.name == way2_q.label.name), way1_q.valid && (request_q.name == way1_q.label.name),
        way0_q.valid && (request_q.name == way0_q.label.name)};
  end

  assign way             = derive_q ? fresh_q[1:0] : {!(|hits_q[1:0]), (|hits_q[1:0]) ? !hits_q[0] :
      !hits_q[2]};
  assign match_ready     = match_ready_i;
  assign match_valid_o   = offered_q;
  assign match_o.derive  = derive_q;
  assign match_o.keyed   = derive_q || (|hits_q);
  assign match_o.index   = {set_q, way};
  assign match_o.request = request_q;
  assign match_o.entry   = way[1] ? (way[0] ? way3_q : way2_q) : way[0] ? way1_q : way0_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[9] || rinsing_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_tap_q <= 1'b0;
    else loading_tap_q <= fresh_valid_q || loading_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= fresh_valid_q || loading_q || (comparing_q || offered_q);
  end

  assign clearing_o = clearing_tap_q;
  assign loading_o  = loading_tap_q;
  assign busy_o     = busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[9] || (store_valid_i && (store_i[1:0] == 2'd0))) way0[write_set] <= !sweep_q[9] ? 430'd0 :
        entry_i;
  end

  always_ff @(posedge clk_i) begin
    if (!sweep_q[9] || (store_valid_i && (store_i[1:0] == 2'd1))) way1[write_set] <= !sweep_q[9] ? 430'd0 :
        entry_i;
  end

  always_ff @(posedge clk_i) begin
    if (!sweep_q[9] || (store_valid_i && (store_i[1:0] == 2'd2))) way2[write_set] <= !sweep_q[9] ? 430'd0 :
        entry_i;
  end

  always_ff @(posedge clk_i) begin
    if (!sweep_q[9] || (store_valid_i && (store_i[1:0] == 2'd3))) way3[write_set] <= !sweep_q[9] ? 430'd0 :
        entry_i;
  end

`ifndef SYNTHESIS
  logic match_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) match_waited_q <= 1'b0;
    else match_waited_q <= offered_q && !match_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(store_valid_i && (loading_q || rinsing_q)))
        else $error("%m: a key was stored before the table was ready for it");
      assert (!match_waited_q || offered_q)
        else $error("%m: match was withdrawn before it was taken");
    end
  end
`endif

endmodule
