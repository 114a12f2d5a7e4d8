// Code generated from sender/walker.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Takes a job apart, a packet a cycle, and finds each packet's tracker by its PDC and offset.
module uetnic_walker (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic [55:0]             now_i,
  input  logic                    numbered_valid_i,
  input  uetnic_pkg::numbered_t   numbered_i,
  input  logic                    job_valid_i,
  input  uetnic_pkg::job_w236_t   job_i,
  input  logic                    take_valid_i,
  input  uetnic_pkg::arrear_t     take_i,
  output logic                    take_ready_o,
  output logic                    visit_valid_o,
  output uetnic_pkg::visit_w168_t visit_o,
  input  logic                    visit_ready_i,
  output logic                    room_o,
  output logic                    busy_o
);

  logic                    take_ready;
  logic                    has_room;
  logic                    admitted_ready;
  uetnic_pkg::job_w236_t   next_job;
  logic                    jobs_out_valid;
  uetnic_pkg::job_w236_t   jobs_out;
  logic                    jobs_out_ready;
  logic                    jobs_room;
  uetnic_pkg::job_w236_t   current_q;
  logic                    sampling_q;
  logic                    running_q;
  logic                    scanning_q;
  logic                    active;
  logic                    in_run;
  logic                    in_holes;
  logic                    step_ready;
  logic [63:0]             later_holes;
  logic                    finding_valid_q;
  uetnic_pkg::visit_w149_t finding_q;
  logic                    finding_ready;
  logic [5:0]              hole_q;
  logic [25:0]             then_q;
  logic                    found_valid_q;
  uetnic_pkg::visit_w165_t found_q;
  logic                    found_ready;
  logic                    reading_valid_q;
  uetnic_pkg::visit_w165_t reading_q;
  logic                    reading_ready;
  logic [10:0]             tracker_q;
  logic                    visit_spare_valid_q;
  uetnic_pkg::visit_w168_t visit_spare_q;
  logic                    visit_oldest_ready;
  logic                    visit_valid_q;
  uetnic_pkg::visit_w168_t visit_q;
  logic                    visit_ready;
  logic                    jobs_busy;
  logic                    busy_tap_q;

  // The tracker of each packet in flight, by PDC and offset.
  (* ram_style = "block" *) logic [10:0] index [262144];

  assign take_ready              = admitted_ready && has_room;
  assign take_ready_o            = take_ready;
  assign has_room                = jobs_room;
  assign admitted_ready          = !job_valid_i;
  assign next_job.pdc            = job_valid_i ? job_i.pdc : take_i.owner.pdc;
  assign next_job.cause.nack     = job_valid_i && job_i.cause.nack;
  assign next_job.cause.rewind   = job_valid_i && job_i.cause.rewind;
  assign next_job.cause.timeout  = job_valid_i && job_i.cause.timeout;
  assign next_job.cause.restart  = job_valid_i && job_i.cause.restart;
  assign next_job.cause.turn     = job_valid_i ? job_i.cause.turn : 1'b1;
  assign next_job.terms.echoes   = job_valid_i && job_i.terms.echoes;
  assign next_job.terms.prompt   = job_valid_i && job_i.terms.prompt;
  assign next_job.terms.silence  = job_valid_i && job_i.terms.silence;
  assign next_job.terms.context_ = job_valid_i ? job_i.terms.context_ : take_i.owner.destination;
  assign next_job.from           = job_valid_i ? job_i.from : take_i.offset;
  assign next_job.count          = job_valid_i ? job_i.count : 9'd1;
  assign next_job.failure        = job_i.failure;
  assign next_job.named          = job_i.named;
  assign next_job.note.settles   = job_valid_i && job_i.note.settles;
  assign next_job.note.delivered = job_i.note.delivered;
  assign next_job.note.has_value = job_i.note.has_value;
  assign next_job.note.result    = job_i.note.result;
  assign next_job.note.value     = job_i.note.value;
  assign next_job.probe          = job_i.probe;
  assign next_job.retx           = job_i.retx;
  assign next_job.doubts         = job_i.doubts;
  assign next_job.opaque         = job_i.opaque;
  assign next_job.hole_base      = job_i.hole_base;
  assign next_job.holes          = job_valid_i ? job_i.holes : 64'd0;
  assign jobs_out_ready          = !active;

  always_ff @(posedge clk_i) begin
    if (jobs_out_valid && jobs_out_ready) current_q <= jobs_out;
    else if (active && step_ready) begin
      current_q.terms.echoes <= 1'b0;
      current_q.from         <= in_run ? (current_q.from + 8'd1) : current_q.from;
      current_q.count        <= in_run ? (current_q.count - 9'd1) : current_q.count;
      current_q.holes        <= in_holes ? later_holes : current_q.holes;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) sampling_q <= 1'b0;
    else if (jobs_out_valid && jobs_out_ready) sampling_q <= (|jobs_out.holes) || jobs_out.note.settles ||
        (jobs_out.terms.echoes && !((|jobs_out.count) && (jobs_out.from == jobs_out.named)));
    else if (active && step_ready) sampling_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) running_q <= 1'b0;
    else if (jobs_out_valid && jobs_out_ready) running_q <= |jobs_out.count;
    else if (active && step_ready && in_run) running_q <= !(current_q.count == 9'd1);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) scanning_q <= 1'b0;
    else if (jobs_out_valid && jobs_out_ready) scanning_q <= |jobs_out.holes;
    else if (active && step_ready && in_holes) scanning_q <= |later_holes;
  end

  assign active      = sampling_q || running_q || scanning_q;
  assign in_run      = !sampling_q && running_q;
  assign in_holes    = !(sampling_q || running_q);
  assign step_ready  = !finding_valid_q || finding_ready;
  assign later_holes = current_q.holes & (current_q.holes - 64'd1);

  always_ff @(posedge clk_i) begin
    if (rst_i) finding_valid_q <= 1'b0;
    else if (step_ready) finding_valid_q <= active;
  end

  always_ff @(posedge clk_i) begin
    if (active && step_ready) begin
      finding_q.sample     <= sampling_q;
      finding_q.hole       <= in_holes;
      finding_q.cause      <= current_q.cause;
      finding_q.terms      <= current_q.terms;
      finding_q.probe      <= current_q.probe;
      finding_q.retx       <= current_q.retx;
      finding_q.doubts     <= current_q.doubts;
      finding_q.failure    <= current_q.failure;
      finding_q.note       <= current_q.note;
      finding_q.pdc        <= current_q.pdc;
      finding_q.tracker    <= sampling_q ? current_q.named : running_q ? current_q.from : current_q.hole_base;
      finding_q.probe_sent <= now_i[21:6] - current_q.opaque;
    end
  end

  assign finding_ready = !found_valid_q || found_ready;

  always_ff @(posedge clk_i) begin
    if (active && step_ready) hole_q <= in_holes ? {!(|current_q.holes[31:0]), (|current_q.holes[31:0]) ?
        {!(|current_q.holes[15:0]), (|current_q.holes[15:0]) ? {!(|current_q.holes[7:0]),
        (|current_q.holes[7:0]) ? {!(|current_q.holes[3:0]), (|current_q.holes[3:0]) ?
        {!(|current_q.holes[1:0]), (|current_q.holes[1:0]) ? !current_q.holes[0] : !current_q.holes[2]} :
        {!(|current_q.holes[5:4]), (|current_q.holes[5:4]) ? !current_q.holes[4] : !current_q.holes[6]}} :
        {!(|current_q.holes[11:8]), (|current_q.holes[11:8]) ? {!(|current_q.holes[9:8]),
        (|current_q.holes[9:8]) ? !current_q.holes[8] : !current_q.holes[10]} : {!(|current_q.holes[13:12]),
        (|current_q.holes[13:12]) ? !current_q.holes[12] : !current_q.holes[14]}}} :
        {!(|current_q.holes[23:16]), (|current_q.holes[23:16]) ? {!(|current_q.holes[19:16]),
        (|current_q.holes[19:16]) ? {!(|current_q.holes[17:16]), (|current_q.holes[17:16]) ?
        !current_q.holes[16] : !current_q.holes[18]} : {!(|current_q.holes[21:20]), (|current_q.holes[21:20])
        ? !current_q.holes[20] : !current_q.holes[22]}} : {!(|current_q.holes[27:24]),
        (|current_q.holes[27:24]) ? {!(|current_q.holes[25:24]), (|current_q.holes[25:24]) ?
        !current_q.holes[24] : !current_q.holes[26]} : {!(|current_q.holes[29:28]), (|current_q.holes[29:28])
        ? !current_q.holes[28] : !current_q.holes[30]}}}} : {!(|current_q.holes[47:32]),
        (|current_q.holes[47:32]) ? {!(|current_q.holes[39:32]), (|current_q.holes[39:32]) ?
        {!(|current_q.holes[35:32]), (|current_q.holes[35:32]) ? {!(|current_q.holes[33:32]),
        (|current_q.holes[33:32]) ? !current_q.holes[32] : !current_q.holes[34]} :
        {!(|current_q.holes[37:36]), (|current_q.holes[37:36]) ? !current_q.holes[36] : !current_q.holes[38]}}
        : {!(|current_q.holes[43:40]), (|current_q.holes[43:40]) ? {!(|current_q.holes[41:40]),
        (|current_q.holes[41:40]) ? !current_q.holes[40] : !current_q.holes[42]} :
        {!(|current_q.holes[45:44]), (|current_q.holes[45:44]) ? !current_q.holes[44] :
        !current_q.holes[46]}}} : {!(|current_q.holes[55:48]), (|current_q.holes[55:48]) ?
        {!(|current_q.holes[51:48]), (|current_q.holes[51:48]) ? {!(|current_q.holes[49:48]),
        (|current_q.holes[49:48]) ? !current_q.holes[48] : !current_q.holes[50]} :
        {!(|current_q.holes[53:52]), (|current_q.holes[53:52]) ? !current_q.holes[52] : !current_q.holes[54]}}
        : {!(|current_q.holes[59:56]), (|current_q.holes[59:56]) ? {!(|current_q.holes[57:56]),
        (|current_q.holes[57:56]) ? !current_q.holes[56] : !current_q.holes[58]} :
        {!(|current_q.holes[61:60]), (|current_q.holes[61:60]) ? !current_q.holes[60] :
        !current_q.holes[62]}}}}} : 6'd0;
  end

  always_ff @(posedge clk_i) begin
    if (active && step_ready) then_q <= now_i[31:6];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) found_valid_q <= 1'b0;
    else if (finding_ready) found_valid_q <= finding_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (finding_valid_q && finding_ready) begin
      found_q.sample     <= finding_q.sample;
      found_q.hole       <= finding_q.hole;
      found_q.cause      <= finding_q.cause;
      found_q.terms      <= finding_q.terms;
      found_q.probe      <= finding_q.probe;
      found_q.retx       <= finding_q.retx;
      found_q.doubts     <= finding_q.doubts;
      found_q.failure    <= finding_q.failure;
      found_q.note       <= finding_q.note;
      found_q.pdc        <= finding_q.pdc;
      found_q.tracker    <= finding_q.tracker + {2'd0, hole_q};
      found_q.probe_sent <= {then_q - {10'd0, finding_q.probe_sent}, 6'd0};
    end
  end

  assign found_ready = !reading_valid_q || reading_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) reading_valid_q <= 1'b0;
    else if (found_ready) reading_valid_q <= found_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (found_valid_q && found_ready) reading_q <= found_q;
  end

  assign reading_ready = !visit_spare_valid_q;

  always_ff @(posedge clk_i) begin
    if (found_valid_q && found_ready) tracker_q <= index[{found_q.pdc, found_q.tracker}];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) visit_spare_valid_q <= 1'b0;
    else visit_spare_valid_q <= (visit_spare_valid_q || reading_valid_q) && !visit_oldest_ready;
  end

  always_ff @(posedge clk_i) begin
    if (reading_valid_q && reading_ready && !visit_oldest_ready) begin
      visit_spare_q.sample     <= reading_q.sample;
      visit_spare_q.hole       <= reading_q.hole;
      visit_spare_q.cause      <= reading_q.cause;
      visit_spare_q.terms      <= reading_q.terms;
      visit_spare_q.probe      <= reading_q.probe;
      visit_spare_q.retx       <= reading_q.retx;
      visit_spare_q.doubts     <= reading_q.doubts;
      visit_spare_q.failure    <= reading_q.failure;
      visit_spare_q.note       <= reading_q.note;
      visit_spare_q.pdc        <= reading_q.pdc;
      visit_spare_q.tracker    <= tracker_q;
      visit_spare_q.probe_sent <= reading_q.probe_sent;
    end
  end

  assign visit_oldest_ready = !visit_valid_q || visit_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) visit_valid_q <= 1'b0;
    else if (visit_oldest_ready) visit_valid_q <= visit_spare_valid_q || reading_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if ((visit_spare_valid_q || reading_valid_q) && visit_oldest_ready) begin
      visit_q.sample     <= visit_spare_valid_q ? visit_spare_q.sample : reading_q.sample;
      visit_q.hole       <= visit_spare_valid_q ? visit_spare_q.hole : reading_q.hole;
      visit_q.cause      <= visit_spare_valid_q ? visit_spare_q.cause : reading_q.cause;
      visit_q.terms      <= visit_spare_valid_q ? visit_spare_q.terms : reading_q.terms;
      visit_q.probe      <= visit_spare_valid_q ? visit_spare_q.probe : reading_q.probe;
      visit_q.retx       <= visit_spare_valid_q ? visit_spare_q.retx : reading_q.retx;
      visit_q.doubts     <= visit_spare_valid_q ? visit_spare_q.doubts : reading_q.doubts;
      visit_q.failure    <= visit_spare_valid_q ? visit_spare_q.failure : reading_q.failure;
      visit_q.note       <= visit_spare_valid_q ? visit_spare_q.note : reading_q.note;
      visit_q.pdc        <= visit_spare_valid_q ? visit_spare_q.pdc : reading_q.pdc;
      visit_q.tracker    <= visit_spare_valid_q ? visit_spare_q.tracker : tracker_q;
      visit_q.probe_sent <= visit_spare_valid_q ? visit_spare_q.probe_sent : reading_q.probe_sent;
    end
  end

  assign visit_ready   = visit_ready_i;
  assign visit_valid_o = visit_valid_q;
  assign visit_o       = visit_q;
  assign room_o        = has_room;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= active || finding_valid_q || found_valid_q || reading_valid_q || visit_valid_q ||
        jobs_busy;
  end

  assign busy_o = busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (numbered_valid_i) index[{numbered_i.packet.pdc, numbered_i.packet.offset[7:0]}] <=
        numbered_i.packet.tracker;
  end

  uetnic_fifo_jobs_2 u_jobs (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (job_valid_i || (take_valid_i && has_room)),
    .in_i        (next_job),
    .out_valid_o (jobs_out_valid),
    .out_o       (jobs_out),
    .out_ready_i (jobs_out_ready),
    .room_o      (jobs_room),
    .busy_o      (jobs_busy)
  );

`ifndef SYNTHESIS
  logic visit_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) visit_waited_q <= 1'b0;
    else visit_waited_q <= visit_valid_q && !visit_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!visit_waited_q || visit_valid_q)
        else $error("%m: visit was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{now_i, numbered_i, take_i, reading_q};

endmodule
