// Code generated from dma/slots.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks each ring entry, and marks the slot that it names as in use. No slot is fetched again before its
// completion, so whatever the host posts, later blocks can index their tables by slot.
module uetnic_ring_claims (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  logic                      enable_i,
  input  logic                      store_valid_i,
  input  uetnic_pkg::store_t        store_i,
  input  logic                      released_valid_i,
  input  logic [11:0]               released_i,
  input  logic                      batch_valid_i,
  input  uetnic_pkg::record_batch_t batch_i,
  output logic                      batch_ready_o,
  input  logic                      push_valid_i,
  input  uetnic_pkg::posted_slot_t  push_i,
  output logic                      push_ready_o,
  input  logic                      slot_read_i,
  output logic                      push_claimed_o,
  output logic                      push_fetched_o,
  output uetnic_pkg::claim_t        push_claim_o,
  output logic                      fetch_valid_o,
  output uetnic_pkg::fetch_claim_t  fetch_o,
  input  logic                      fetch_ready_i,
  output logic                      ring_passed_o,
  output logic                      busy_o,
  output logic                      clearing_o,
  output logic                      bad_slots_o
);

  logic                              stored_store;
  logic                              batch_ready;
  logic [2:0]                        position_q;
  logic                              entry_ready;
  logic                              last_entry;
  logic                              push_ready;
  logic                              next_entry_valid;
  uetnic_pkg::posted_slot_t          next_entry;
  logic                              next_entry_ready;
  logic                              trace_ring_passed_q;
  logic                              posted_valid_q;
  uetnic_pkg::posted_slot_t          posted_q;
  logic                              posted_ready;
  logic [3:0]                        stored_depth_log2;
  logic [15:0]                       stored_first_slot;
  logic [63:0]                       stored_slots;
  logic [4:0]                        sweep_q;
  logic                              stored_valid;
  logic [7:0]                        stored_domain;
  uetnic_pkg::endpoint_slots_entry_t endpoint_q;
  logic [16:0]                       card_slot;
  logic                              room;
  logic                              wanted_ready;
  uetnic_pkg::slot_visit_t           request;
  logic                              in_use_write;
  logic [11:0]                       in_use_write_index;
  logic                              in_use_next;
  logic                              in_use_index_valid;
  logic [11:0]                       in_use_index;
  logic                              in_use_state;
  uetnic_pkg::slot_visit_t           visit_early_q;
  logic                              visit_early_valid_q;
  uetnic_pkg::slot_visit_t           visit_q;
  logic                              granted;
  logic                              direct;
  logic                              slot_read_q;
  logic                              reading_inside;
  logic                              claims_out_valid;
  uetnic_pkg::claim_t                claims_out;
  logic                              claims_out_ready;
  logic                              claims_room;
  logic                              in_use_clearing;
  logic                              in_use_busy;
  logic                              claims_busy;
  logic                              busy_tap_q;
  logic                              clearing_tap_q;
  logic                              bad_slots_tap_q;

  (* ram_style = "distributed" *) logic [77:0] endpoints [16];

  assign stored_store  = store_valid_i && (store_i.table_ == 4'd0);
  assign batch_ready   = entry_ready && last_entry;
  assign batch_ready_o = batch_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) position_q <= 3'd0;
    else if (batch_valid_i && entry_ready) position_q <= last_entry ? 3'd0 : (position_q + 3'd1);
  end

  assign entry_ready         = next_entry_ready && !push_valid_i;
  assign last_entry          = (position_q + 3'd1) == batch_i.meta.entries[2:0];
  assign push_ready          = next_entry_ready;
  assign push_ready_o        = push_ready;
  assign next_entry_valid    = batch_valid_i || push_valid_i;
  assign next_entry.unread   = push_valid_i ? push_i.unread : batch_i.failed;
  assign next_entry.pushed   = push_valid_i && push_i.pushed;
  assign next_entry.endpoint = push_valid_i ? push_i.endpoint : batch_i.meta.endpoint;
  assign next_entry.slot     = push_valid_i ? push_i.slot : position_q[2] ? (position_q[1] ? (position_q[0] ?
      batch_i.bytes[127:112] : batch_i.bytes[111:96]) : position_q[0] ? batch_i.bytes[95:80] :
      batch_i.bytes[79:64]) : position_q[1] ? (position_q[0] ? batch_i.bytes[63:48] : batch_i.bytes[47:32]) :
      position_q[0] ? batch_i.bytes[31:16] : batch_i.bytes[15:0];
  assign next_entry_ready    = !posted_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_ring_passed_q <= 1'b0;
    else trace_ring_passed_q <= next_entry_valid;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) posted_valid_q <= 1'b0;
    else posted_valid_q <= posted_valid_q ? !posted_ready : next_entry_valid;
  end

  always_ff @(posedge clk_i) begin
    if (next_entry_valid && next_entry_ready) posted_q <= next_entry;
  end

  assign posted_ready      = wanted_ready && (enable_i && room);
  assign stored_depth_log2 = store_i.entry[275:272];
  assign stored_first_slot = store_i.entry[271:256];
  assign stored_slots      = store_i.entry[127:64];

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 5'd0;
    else if (!sweep_q[4]) sweep_q <= sweep_q + 5'd1;
  end

  assign stored_valid  = store_i.entry[280];
  assign stored_domain = store_i.entry[223:216];

  always_ff @(posedge clk_i) begin
    if (next_entry_valid && next_entry_ready) endpoint_q <= endpoints[next_entry.endpoint];
  end

  assign card_slot                     = {1'b0, endpoint_q.entry.first_slot} + {1'b0, posted_q.slot};
  assign room                          = claims_room;
  assign wanted_ready                  = !released_valid_i;
  assign request.releasing             = released_valid_i;
  assign request.pushed                = posted_q.pushed;
  assign request.sound                 = endpoint_q.valid && !(posted_q.unread || (|(posted_q.slot & (16'hffff
      << endpoint_q.entry.depth_log2)))) && !(|card_slot[16:12]);
  assign request.claim.ticket.endpoint = posted_q.endpoint;
  assign request.claim.ticket.slot     = released_valid_i ? released_i : card_slot[11:0];
  assign request.claim.base            = endpoint_q.entry.base + {41'd0, posted_q.slot};
  assign in_use_write                  = in_use_index_valid;
  assign in_use_write_index            = in_use_index;
  assign in_use_next                   = !visit_q.releasing && (in_use_state || visit_q.sound);

  always_ff @(posedge clk_i) begin
    if (released_valid_i || (posted_valid_q && (enable_i && room))) visit_early_q <= request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) visit_early_valid_q <= 1'b0;
    else visit_early_valid_q <= released_valid_i || (posted_valid_q && (enable_i && room));
  end

  always_ff @(posedge clk_i) begin
    if (visit_early_valid_q) visit_q <= visit_early_q;
  end

  assign granted = visit_q.sound && !in_use_state;
  assign direct  = in_use_index_valid && !visit_q.releasing && granted && visit_q.pushed && !reading_inside;

  always_ff @(posedge clk_i) begin
    if (rst_i) slot_read_q <= 1'b0;
    else slot_read_q <= slot_read_i;
  end

  assign push_claimed_o   = direct;
  assign push_fetched_o   = in_use_index_valid && !visit_q.releasing && visit_q.pushed && !direct;
  assign push_claim_o     = visit_q.claim;
  assign claims_out_ready = fetch_ready_i;
  assign fetch_valid_o    = claims_out_valid;
  assign fetch_o.meta     = claims_out;
  assign fetch_o.length   = 7'd64;
  assign fetch_o.address  = {claims_out.base, 7'd0};

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= posted_valid_q || in_use_busy || claims_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[4] || in_use_clearing;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) bad_slots_tap_q <= 1'b0;
    else bad_slots_tap_q <= in_use_index_valid && !visit_q.releasing && !granted;
  end

  assign ring_passed_o = trace_ring_passed_q;
  assign busy_o        = busy_tap_q;
  assign clearing_o    = clearing_tap_q;
  assign bad_slots_o   = bad_slots_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[4] || stored_store) endpoints[!sweep_q[4] ? sweep_q[3:0] : store_i.index[3:0]] <=
        {stored_valid && !(|stored_domain[7:4]) && sweep_q[4], stored_depth_log2, stored_first_slot,
        stored_slots[63:7]};
  end

  uetnic_table_in_use u_in_use (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (released_valid_i || (posted_valid_q && (enable_i && room))),
    .request_i       (request.claim.ticket.slot),
    .write_valid_i   (in_use_write),
    .write_i         (in_use_write_index),
    .write_state_i   (in_use_next),
    .index_valid_o   (in_use_index_valid),
    .index_o         (in_use_index),
    .state_o         (in_use_state),
    .clearing_o      (in_use_clearing),
    .busy_o          (in_use_busy)
  );

  uetnic_roster u_reading (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .enters_valid_i (in_use_index_valid && !visit_q.releasing && granted && !direct),
    .enters_i       (visit_q.claim.ticket.endpoint),
    .leaves_i       (slot_read_q),
    .asks_valid_i   (released_valid_i || (posted_valid_q && (enable_i && room))),
    .asks_i         (request.claim.ticket.endpoint),
    .inside_o       (reading_inside)
  );

  uetnic_fifo_claims u_claims (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (in_use_index_valid && !visit_q.releasing && granted && !direct),
    .in_i        (visit_q.claim),
    .out_valid_o (claims_out_valid),
    .out_o       (claims_out),
    .out_ready_i (claims_out_ready),
    .room_o      (claims_room),
    .busy_o      (claims_busy)
  );

`ifndef SYNTHESIS
  logic fetch_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) fetch_waited_q <= 1'b0;
    else fetch_waited_q <= claims_out_valid && !claims_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!fetch_waited_q || claims_out_valid)
        else $error("%m: fetch was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{store_i, batch_i, stored_slots, stored_domain};

endmodule
