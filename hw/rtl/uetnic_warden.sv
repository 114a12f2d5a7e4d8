// Code generated from sender/warden.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Lets read data be fetched, for a resend too, only while its region is the one that the request was checked
// against. After a store to a region it reports loading until the fetches that it had let through are over.
module uetnic_warden (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  logic                       store_valid_i,
  input  uetnic_pkg::store_t         store_i,
  input  logic                       owed_valid_i,
  input  uetnic_pkg::slot_response_t owed_i,
  input  logic                       packet_valid_i,
  input  uetnic_pkg::located_w194_t  packet_i,
  output logic                       packet_ready_o,
  input  logic                       response_left_i,
  output logic                       load_valid_o,
  output uetnic_pkg::load_packet_t   load_o,
  input  logic                       load_ready_i,
  output logic                       busy_o,
  output logic                       loading_o
);

  logic                      packet_ready;
  logic                      leaves_q;
  logic                      region_store;
  logic                      named_valid_q;
  uetnic_pkg::located_w194_t named_q;
  logic                      named_ready;
  uetnic_pkg::permit_t       permits_entry_q;
  logic                      checking_valid_q;
  uetnic_pkg::located_w194_t checking_q;
  logic                      checking_ready;
  logic                      enters;
  logic [31:0]               edition_q;
  logic [31:0]               editions_entry_q;
  logic [31:0]               permitted_q;
  logic                      revoked;
  logic                      checked_valid_q;
  uetnic_pkg::located_w194_t checked_q;
  logic                      checked_ready;
  // Read data that has been checked, and is still in the lane.
  logic [11:0]               inside_q;
  logic                      entered_q;
  logic [11:0]               level;
  logic                      fence_starts_q;
  // That of it which was checked before the store.
  logic [11:0]               ahead_q;
  logic                      busy_tap_q;
  logic                      loading_tap_q;

  (* ram_style = "block" *) logic [41:0] permits [2048];

  (* ram_style = "block" *) logic [31:0] editions [1024];

  assign packet_ready   = !named_valid_q || named_ready;
  assign packet_ready_o = packet_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) leaves_q <= 1'b0;
    else leaves_q <= response_left_i;
  end

  assign region_store = store_valid_i && (store_i.table_ == 4'd3);

  always_ff @(posedge clk_i) begin
    if (rst_i) named_valid_q <= 1'b0;
    else if (packet_ready) named_valid_q <= packet_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_i && packet_ready) named_q <= packet_i;
  end

  assign named_ready = !checking_valid_q;

  always_ff @(posedge clk_i) begin
    if (packet_valid_i && packet_ready && packet_i.packet.piece.manner.response) permits_entry_q <=
        permits[packet_i.packet.piece.ticket.slot[10:0]];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) checking_valid_q <= 1'b0;
    else checking_valid_q <= checking_valid_q ? !checking_ready : named_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (named_valid_q && named_ready) checking_q <= named_q;
  end

  assign checking_ready = !checked_valid_q;
  assign enters         = named_valid_q && named_ready && named_q.packet.piece.manner.response;

  always_ff @(posedge clk_i) begin
    if (rst_i) edition_q <= 32'd1;
    else if (store_valid_i && (store_i.table_ == 4'd3)) edition_q <= edition_q + 32'd1;
  end

  always_ff @(posedge clk_i) begin
    if (enters) editions_entry_q <= editions[permits_entry_q.region];
  end

  always_ff @(posedge clk_i) begin
    if (enters) permitted_q <= permits_entry_q.edition;
  end

  assign revoked = checking_q.packet.piece.manner.response && (editions_entry_q != permitted_q);

  always_ff @(posedge clk_i) begin
    if (rst_i) checked_valid_q <= 1'b0;
    else checked_valid_q <= checked_valid_q ? !checked_ready : checking_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (checking_valid_q && checking_ready) begin
      checked_q.packet.pdc      <= checking_q.packet.pdc;
      checked_q.packet.context_ <= checking_q.packet.context_;
      checked_q.packet.tracker  <= checking_q.packet.tracker;
      checked_q.packet.offset   <= checking_q.packet.offset;
      checked_q.packet.ack_now  <= checking_q.packet.ack_now;
      checked_q.packet.revoked  <= revoked;
      checked_q.packet.piece    <= checking_q.packet.piece;
      checked_q.address         <= checking_q.address;
    end
  end

  assign checked_ready = load_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) inside_q <= 12'd0;
    else inside_q <= level;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) entered_q <= 1'b0;
    else entered_q <= enters;
  end

  assign level = (entered_q ^ leaves_q) ? (entered_q ? (inside_q + 12'd1) : (inside_q - 12'd1)) : inside_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) fence_starts_q <= 1'b0;
    else fence_starts_q <= region_store;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ahead_q <= 12'd0;
    else if (fence_starts_q) ahead_q <= level;
    else if (leaves_q && (|ahead_q)) ahead_q <= ahead_q - 12'd1;
  end

  assign load_valid_o               = checked_valid_q;
  assign load_o.meta.pdc            = checked_q.packet.pdc;
  assign load_o.meta.context_       = checked_q.packet.context_;
  assign load_o.meta.tracker        = checked_q.packet.tracker;
  assign load_o.meta.offset         = checked_q.packet.offset;
  assign load_o.meta.ack_now        = checked_q.packet.ack_now;
  assign load_o.meta.revoked        = checked_q.packet.revoked;
  assign load_o.meta.piece.ticket   = checked_q.packet.piece.ticket;
  assign load_o.meta.piece.manner   = checked_q.packet.piece.manner;
  assign load_o.meta.piece.position = checked_q.packet.piece.position;
  assign load_o.meta.piece.last     = checked_q.packet.piece.last;
  assign load_o.meta.piece.length   = checked_q.packet.revoked ? 14'd0 : checked_q.packet.piece.length;
  assign load_o.headroom            = checked_q.packet.piece.manner.headroom;
  assign load_o.length              = checked_q.packet.piece.manner.read ? 14'd0 : checked_q.packet.revoked ?
      14'd0 : checked_q.packet.piece.length;
  assign load_o.address             = checked_q.address;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= named_valid_q || checking_valid_q || checked_valid_q || (fence_starts_q || (|ahead_q));
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_tap_q <= 1'b0;
    else loading_tap_q <= fence_starts_q || (|ahead_q);
  end

  assign busy_o    = busy_tap_q;
  assign loading_o = loading_tap_q;

  always_ff @(posedge clk_i) begin
    if (owed_valid_i) permits[owed_i.slot] <= owed_i.permit;
  end

  always_ff @(posedge clk_i) begin
    if (region_store) editions[store_i.index[9:0]] <= edition_q;
  end

`ifndef SYNTHESIS
  logic load_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) load_waited_q <= 1'b0;
    else load_waited_q <= checked_valid_q && !checked_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!load_waited_q || checked_valid_q)
        else $error("%m: load was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{store_i, owed_i, checking_q};

endmodule
