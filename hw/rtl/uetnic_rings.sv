// Code generated from dma/rings.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The endpoints' queues in host memory. A doorbell leads to reads of ring entries, each entry to a read of
// the work slot that it names, and each slot to work or an error. Every slot that is read stays in use until
// its one completion. A push takes the same steps without the reads, as far as it passes no earlier work of
// its endpoint.
module uetnic_rings (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     slot_dma_status_valid_i,
  input  uetnic_pkg::status_t      slot_dma_status_i,
  output logic                     slot_dma_desc_valid_o,
  output uetnic_pkg::descriptor_t  slot_dma_desc_o,
  input  logic                     slot_dma_desc_ready_i,
  input  logic                     slot_dma_ram_write0_valid_i,
  input  uetnic_pkg::ram_write_t   slot_dma_ram_write0_i,
  input  logic                     slot_dma_ram_write1_valid_i,
  input  uetnic_pkg::ram_write_t   slot_dma_ram_write1_i,
  input  logic                     ring_dma_status_valid_i,
  input  uetnic_pkg::status_t      ring_dma_status_i,
  output logic                     ring_dma_desc_valid_o,
  output uetnic_pkg::descriptor_t  ring_dma_desc_o,
  input  logic                     ring_dma_desc_ready_i,
  input  logic                     ring_dma_ram_write0_valid_i,
  input  uetnic_pkg::ram_write_t   ring_dma_ram_write0_i,
  input  logic                     ring_dma_ram_write1_valid_i,
  input  uetnic_pkg::ram_write_t   ring_dma_ram_write1_i,
  input  logic                     completion_dma_status_valid_i,
  input  uetnic_pkg::status_t      completion_dma_status_i,
  output logic                     completion_dma_desc_valid_o,
  output uetnic_pkg::descriptor_t  completion_dma_desc_o,
  input  logic                     completion_dma_desc_ready_i,
  input  logic                     completion_dma_ram_read0_valid_i,
  input  logic [10:0]              completion_dma_ram_read0_i,
  output logic [127:0]             completion_dma_ram_data0_o,
  input  logic                     enable_i,
  input  logic                     store_valid_i,
  input  uetnic_pkg::store_t       store_i,
  input  logic                     doorbell_valid_i,
  input  uetnic_pkg::doorbell_t    doorbell_i,
  input  logic                     push_valid_i,
  input  uetnic_pkg::push_word_t   push_i,
  input  logic [7:0]               pockets_i,
  output logic                     pocket_word_valid_o,
  output uetnic_pkg::pocket_word_t pocket_word_o,
  output logic                     pocketed_valid_o,
  output uetnic_pkg::pocketed_t    pocketed_o,
  output logic                     released_slot_valid_o,
  output logic [11:0]              released_slot_o,
  input  logic                     completion_valid_i,
  input  uetnic_pkg::completion_t  completion_i,
  output logic                     completion_ready_o,
  output logic                     work_valid_o,
  output uetnic_pkg::work_t        work_o,
  input  logic                     work_ready_i,
  output logic                     doorbell_passed_o,
  output logic                     ring_stalls_o,
  output logic                     descriptor_stalls_o,
  output logic                     descriptor_passed_o,
  output logic                     busy_o,
  output logic                     work_pushed_o,
  output logic                     loading_o,
  output logic                     clearing_o,
  output logic                     bad_doorbells_o,
  output logic                     ring_passed_o,
  output logic                     bad_slots_o,
  output logic                     work_fetched_o,
  output logic                     completions_o,
  output logic                     error_completions_o
);

  uetnic_pkg::descriptor_t   slot_dma_desc;
  logic                      slot_dma_desc_valid;
  logic                      slot_dma_desc_ready;
  uetnic_pkg::descriptor_t   ring_dma_desc;
  logic                      ring_dma_desc_valid;
  logic                      ring_dma_desc_ready;
  uetnic_pkg::descriptor_t   completion_dma_desc;
  logic                      completion_dma_desc_valid;
  logic                      completion_dma_desc_ready;
  logic [127:0]              completion_dma_ram_data0;
  logic                      push_next;
  logic                      push_claimed;
  logic                      push_fetched;
  uetnic_pkg::claim_t        push_claim;
  logic                      pushes_whole;
  logic                      pushes_entry_valid;
  uetnic_pkg::posted_slot_t  pushes_entry;
  logic                      pushes_entry_ready;
  logic                      pushes_slot_valid;
  uetnic_pkg::record_claim_t pushes_slot;
  logic                      pushes_slot_ready;
  logic                      pushes_pocket_word_valid;
  uetnic_pkg::pocket_word_t  pushes_pocket_word;
  logic                      pushes_pocketed_valid;
  uetnic_pkg::pocketed_t     pushes_pocketed;
  logic                      batch_read;
  logic                      slot_read;
  logic                      doorbells_pushed;
  logic                      doorbells_batch_valid;
  uetnic_pkg::fetch_batch_t  doorbells_batch;
  logic                      doorbells_batch_ready;
  logic                      entry_reader_dma_desc_valid;
  uetnic_pkg::descriptor_t   entry_reader_dma_desc;
  logic                      entry_reader_dma_desc_ready;
  logic                      entry_reader_fetch_ready;
  logic                      entry_reader_record_valid;
  uetnic_pkg::record_batch_t entry_reader_record;
  logic                      entry_reader_record_ready;
  logic [11:0]               released;
  logic                      released_valid;
  logic                      claims_batch_ready;
  logic                      claims_push_ready;
  logic                      claims_push_claimed;
  logic                      claims_push_fetched;
  uetnic_pkg::claim_t        claims_push_claim;
  logic                      claims_fetch_valid;
  uetnic_pkg::fetch_claim_t  claims_fetch;
  logic                      claims_fetch_ready;
  logic                      slot_reader_dma_desc_valid;
  uetnic_pkg::descriptor_t   slot_reader_dma_desc;
  logic                      slot_reader_dma_desc_ready;
  logic                      slot_reader_fetch_ready;
  logic                      slot_reader_record_valid;
  uetnic_pkg::record_claim_t slot_reader_record;
  logic                      slot_reader_record_ready;
  logic                      next_slot_valid;
  uetnic_pkg::record_claim_t next_slot;
  logic                      next_slot_ready;
  logic                      checks_slot_ready;
  logic                      checks_work_valid;
  uetnic_pkg::work_t         checks_work;
  logic                      checks_work_ready;
  logic                      checks_refusal_valid;
  uetnic_pkg::completion_t   checks_refusal;
  logic                      checks_refusal_ready;
  logic                      completion_ready;
  logic                      completions_dma_desc_valid;
  uetnic_pkg::descriptor_t   completions_dma_desc;
  logic                      completions_dma_desc_ready;
  logic [127:0]              completions_dma_ram_data0;
  logic                      completions_completion_ready;
  logic                      completions_refusal_ready;
  logic                      completions_released_valid;
  logic [11:0]               completions_released;
  logic                      trace_doorbell_passed_q;
  logic                      trace_descriptor_passed_q;
  logic                      pushes_busy;
  logic                      pushes_work_pushed;
  logic                      doorbells_busy;
  logic                      doorbells_loading;
  logic                      doorbells_clearing;
  logic                      doorbells_bad_doorbells;
  logic                      entry_reader_busy;
  logic                      entry_reader_clearing;
  logic                      claims_ring_passed;
  logic                      claims_busy;
  logic                      claims_clearing;
  logic                      claims_bad_slots;
  logic                      slot_reader_busy;
  logic                      slot_reader_clearing;
  logic                      checks_work_fetched;
  logic                      checks_busy;
  logic                      checks_clearing;
  logic                      completions_busy;
  logic                      completions_loading;
  logic                      completions_clearing;
  logic                      completions_completions;
  logic                      completions_error_completions;
  logic                      ring_stalls_tap_q;
  logic                      descriptor_stalls_tap_q;
  logic                      busy_tap_q;
  logic                      loading_tap_q;
  logic                      clearing_tap_q;

  assign slot_dma_desc               = slot_reader_dma_desc;
  assign slot_dma_desc_valid         = slot_reader_dma_desc_valid;
  assign slot_dma_desc_ready         = slot_dma_desc_ready_i;
  assign slot_dma_desc_valid_o       = slot_dma_desc_valid;
  assign slot_dma_desc_o             = slot_dma_desc;
  assign ring_dma_desc               = entry_reader_dma_desc;
  assign ring_dma_desc_valid         = entry_reader_dma_desc_valid;
  assign ring_dma_desc_ready         = ring_dma_desc_ready_i;
  assign ring_dma_desc_valid_o       = ring_dma_desc_valid;
  assign ring_dma_desc_o             = ring_dma_desc;
  assign completion_dma_desc         = completions_dma_desc;
  assign completion_dma_desc_valid   = completions_dma_desc_valid;
  assign completion_dma_desc_ready   = completion_dma_desc_ready_i;
  assign completion_dma_desc_valid_o = completion_dma_desc_valid;
  assign completion_dma_desc_o       = completion_dma_desc;
  assign completion_dma_ram_data0    = completions_dma_ram_data0;
  assign completion_dma_ram_data0_o  = completion_dma_ram_data0;
  assign push_next                   = doorbells_pushed;
  assign push_claimed                = claims_push_claimed;
  assign push_fetched                = claims_push_fetched;
  assign push_claim                  = claims_push_claim;
  assign pushes_entry_ready          = claims_push_ready;
  assign pushes_slot_ready           = next_slot_ready;
  assign batch_read                  = entry_reader_record_valid && entry_reader_record_ready;
  assign slot_read                   = slot_reader_record_valid && slot_reader_record_ready;
  assign doorbells_batch_ready       = entry_reader_fetch_ready;
  assign entry_reader_dma_desc_ready = ring_dma_desc_ready;
  assign entry_reader_record_ready   = claims_batch_ready;
  assign released                    = completions_released;
  assign released_valid              = completions_released_valid;
  assign claims_fetch_ready          = slot_reader_fetch_ready;
  assign slot_reader_dma_desc_ready  = slot_dma_desc_ready;
  assign slot_reader_record_ready    = next_slot_ready && !pushes_slot_valid;
  assign next_slot_valid             = slot_reader_record_valid || pushes_slot_valid;
  assign next_slot                   = pushes_slot_valid ? pushes_slot : slot_reader_record;
  assign next_slot_ready             = checks_slot_ready;
  assign pocket_word_valid_o         = pushes_pocket_word_valid;
  assign pocket_word_o               = pushes_pocket_word;
  assign pocketed_valid_o            = pushes_pocketed_valid;
  assign pocketed_o                  = pushes_pocketed;
  assign released_slot_valid_o       = released_valid;
  assign released_slot_o             = released;
  assign checks_work_ready           = work_ready_i;
  assign checks_refusal_ready        = completions_refusal_ready;
  assign completion_ready            = completions_completion_ready;
  assign completion_ready_o          = completion_ready;
  assign completions_dma_desc_ready  = completion_dma_desc_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_doorbell_passed_q <= 1'b0;
    else trace_doorbell_passed_q <= doorbell_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_descriptor_passed_q <= 1'b0;
    else trace_descriptor_passed_q <= checks_work_valid;
  end

  assign work_valid_o = checks_work_valid;
  assign work_o       = checks_work;

  always_ff @(posedge clk_i) begin
    if (rst_i) ring_stalls_tap_q <= 1'b0;
    else ring_stalls_tap_q <= doorbells_batch_valid && !doorbells_batch_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) descriptor_stalls_tap_q <= 1'b0;
    else descriptor_stalls_tap_q <= claims_fetch_valid && !claims_fetch_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= pushes_busy || doorbells_busy || entry_reader_busy || claims_busy || slot_reader_busy
        || checks_busy || completions_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_tap_q <= 1'b0;
    else loading_tap_q <= doorbells_loading || completions_loading;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= doorbells_clearing || entry_reader_clearing || claims_clearing ||
        slot_reader_clearing || checks_clearing || completions_clearing;
  end

  assign doorbell_passed_o   = trace_doorbell_passed_q;
  assign ring_stalls_o       = ring_stalls_tap_q;
  assign descriptor_stalls_o = descriptor_stalls_tap_q;
  assign descriptor_passed_o = trace_descriptor_passed_q;
  assign busy_o              = busy_tap_q;
  assign work_pushed_o       = pushes_work_pushed;
  assign loading_o           = loading_tap_q;
  assign clearing_o          = clearing_tap_q;
  assign bad_doorbells_o     = doorbells_bad_doorbells;
  assign ring_passed_o       = claims_ring_passed;
  assign bad_slots_o         = claims_bad_slots;
  assign work_fetched_o      = checks_work_fetched;
  assign completions_o       = completions_completions;
  assign error_completions_o = completions_error_completions;

  uetnic_ring_pushes u_pushes (
    .clk_i               (clk_i),
    .rst_i               (rst_i),
    .word_valid_i        (push_valid_i),
    .word_i              (push_i),
    .doorbell_valid_i    (doorbell_valid_i),
    .doorbell_i          (doorbell_i),
    .pockets_i           (pockets_i),
    .next_i              (push_next),
    .claimed_i           (push_claimed),
    .fetched_i           (push_fetched),
    .claim_i             (push_claim),
    .whole_o             (pushes_whole),
    .entry_valid_o       (pushes_entry_valid),
    .entry_o             (pushes_entry),
    .entry_ready_i       (pushes_entry_ready),
    .slot_valid_o        (pushes_slot_valid),
    .slot_o              (pushes_slot),
    .slot_ready_i        (pushes_slot_ready),
    .pocket_word_valid_o (pushes_pocket_word_valid),
    .pocket_word_o       (pushes_pocket_word),
    .pocketed_valid_o    (pushes_pocketed_valid),
    .pocketed_o          (pushes_pocketed),
    .busy_o              (pushes_busy),
    .work_pushed_o       (pushes_work_pushed)
  );

  uetnic_ring_doorbells u_doorbells (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .enable_i         (enable_i),
    .store_valid_i    (store_valid_i),
    .store_i          (store_i),
    .doorbell_valid_i (doorbell_valid_i),
    .doorbell_i       (doorbell_i),
    .whole_i          (pushes_whole),
    .batch_read_i     (batch_read),
    .pushed_o         (doorbells_pushed),
    .batch_valid_o    (doorbells_batch_valid),
    .batch_o          (doorbells_batch),
    .batch_ready_i    (doorbells_batch_ready),
    .busy_o           (doorbells_busy),
    .loading_o        (doorbells_loading),
    .clearing_o       (doorbells_clearing),
    .bad_doorbells_o  (doorbells_bad_doorbells)
  );

  uetnic_dma_records u_entry_reader (
    .clk_i                  (clk_i),
    .rst_i                  (rst_i),
    .dma_status_valid_i     (ring_dma_status_valid_i),
    .dma_status_i           (ring_dma_status_i),
    .dma_desc_valid_o       (entry_reader_dma_desc_valid),
    .dma_desc_o             (entry_reader_dma_desc),
    .dma_desc_ready_i       (entry_reader_dma_desc_ready),
    .dma_ram_write0_valid_i (ring_dma_ram_write0_valid_i),
    .dma_ram_write0_i       (ring_dma_ram_write0_i),
    .dma_ram_write1_valid_i (ring_dma_ram_write1_valid_i),
    .dma_ram_write1_i       (ring_dma_ram_write1_i),
    .fetch_valid_i          (doorbells_batch_valid),
    .fetch_i                (doorbells_batch),
    .fetch_ready_o          (entry_reader_fetch_ready),
    .record_valid_o         (entry_reader_record_valid),
    .record_o               (entry_reader_record),
    .record_ready_i         (entry_reader_record_ready),
    .busy_o                 (entry_reader_busy),
    .clearing_o             (entry_reader_clearing)
  );

  uetnic_ring_claims u_claims (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .enable_i         (enable_i),
    .store_valid_i    (store_valid_i),
    .store_i          (store_i),
    .released_valid_i (released_valid),
    .released_i       (released),
    .batch_valid_i    (entry_reader_record_valid),
    .batch_i          (entry_reader_record),
    .batch_ready_o    (claims_batch_ready),
    .push_valid_i     (pushes_entry_valid),
    .push_i           (pushes_entry),
    .push_ready_o     (claims_push_ready),
    .slot_read_i      (slot_read),
    .push_claimed_o   (claims_push_claimed),
    .push_fetched_o   (claims_push_fetched),
    .push_claim_o     (claims_push_claim),
    .fetch_valid_o    (claims_fetch_valid),
    .fetch_o          (claims_fetch),
    .fetch_ready_i    (claims_fetch_ready),
    .ring_passed_o    (claims_ring_passed),
    .busy_o           (claims_busy),
    .clearing_o       (claims_clearing),
    .bad_slots_o      (claims_bad_slots)
  );

  uetnic_dma_records_slot_reader u_slot_reader (
    .clk_i                  (clk_i),
    .rst_i                  (rst_i),
    .dma_status_valid_i     (slot_dma_status_valid_i),
    .dma_status_i           (slot_dma_status_i),
    .dma_desc_valid_o       (slot_reader_dma_desc_valid),
    .dma_desc_o             (slot_reader_dma_desc),
    .dma_desc_ready_i       (slot_reader_dma_desc_ready),
    .dma_ram_write0_valid_i (slot_dma_ram_write0_valid_i),
    .dma_ram_write0_i       (slot_dma_ram_write0_i),
    .dma_ram_write1_valid_i (slot_dma_ram_write1_valid_i),
    .dma_ram_write1_i       (slot_dma_ram_write1_i),
    .fetch_valid_i          (claims_fetch_valid),
    .fetch_i                (claims_fetch),
    .fetch_ready_o          (slot_reader_fetch_ready),
    .record_valid_o         (slot_reader_record_valid),
    .record_o               (slot_reader_record),
    .record_ready_i         (slot_reader_record_ready),
    .busy_o                 (slot_reader_busy),
    .clearing_o             (slot_reader_clearing)
  );

  uetnic_ring_checks u_checks (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .store_valid_i   (store_valid_i),
    .store_i         (store_i),
    .slot_valid_i    (next_slot_valid),
    .slot_i          (next_slot),
    .slot_ready_o    (checks_slot_ready),
    .work_valid_o    (checks_work_valid),
    .work_o          (checks_work),
    .work_ready_i    (checks_work_ready),
    .refusal_valid_o (checks_refusal_valid),
    .refusal_o       (checks_refusal),
    .refusal_ready_i (checks_refusal_ready),
    .work_fetched_o  (checks_work_fetched),
    .busy_o          (checks_busy),
    .clearing_o      (checks_clearing)
  );

  uetnic_ring_completions u_completions (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .dma_status_valid_i    (completion_dma_status_valid_i),
    .dma_status_i          (completion_dma_status_i),
    .dma_desc_valid_o      (completions_dma_desc_valid),
    .dma_desc_o            (completions_dma_desc),
    .dma_desc_ready_i      (completions_dma_desc_ready),
    .dma_ram_read0_valid_i (completion_dma_ram_read0_valid_i),
    .dma_ram_read0_i       (completion_dma_ram_read0_i),
    .dma_ram_data0_o       (completions_dma_ram_data0),
    .store_valid_i         (store_valid_i),
    .store_i               (store_i),
    .completion_valid_i    (completion_valid_i),
    .completion_i          (completion_i),
    .completion_ready_o    (completions_completion_ready),
    .refusal_valid_i       (checks_refusal_valid),
    .refusal_i             (checks_refusal),
    .refusal_ready_o       (completions_refusal_ready),
    .released_valid_o      (completions_released_valid),
    .released_o            (completions_released),
    .busy_o                (completions_busy),
    .loading_o             (completions_loading),
    .clearing_o            (completions_clearing),
    .completions_o         (completions_completions),
    .error_completions_o   (completions_error_completions)
  );

`ifndef SYNTHESIS
  logic slot_dma_desc_waited_q;
  logic ring_dma_desc_waited_q;
  logic completion_dma_desc_waited_q;
  logic work_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) slot_dma_desc_waited_q <= 1'b0;
    else slot_dma_desc_waited_q <= slot_dma_desc_valid && !slot_dma_desc_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ring_dma_desc_waited_q <= 1'b0;
    else ring_dma_desc_waited_q <= ring_dma_desc_valid && !ring_dma_desc_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) completion_dma_desc_waited_q <= 1'b0;
    else completion_dma_desc_waited_q <= completion_dma_desc_valid && !completion_dma_desc_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) work_waited_q <= 1'b0;
    else work_waited_q <= checks_work_valid && !checks_work_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!slot_dma_desc_waited_q || slot_dma_desc_valid)
        else $error("%m: slot_dma_desc was withdrawn before it was taken");
      assert (!ring_dma_desc_waited_q || ring_dma_desc_valid)
        else $error("%m: ring_dma_desc was withdrawn before it was taken");
      assert (!completion_dma_desc_waited_q || completion_dma_desc_valid)
        else $error("%m: completion_dma_desc was withdrawn before it was taken");
      assert (!work_waited_q || checks_work_valid)
        else $error("%m: work was withdrawn before it was taken");
    end
  end
`endif

endmodule
