// Code generated from csr/card.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// While the trace runs, notes when work first passes the end of each stage, and counts the cycles in which
// each keeps work waiting.
module uetnic_trace_registers (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        write_valid_i,
  input  uetnic_pkg::register_write_t write_i,
  input  logic                        read_valid_i,
  input  logic [23:0]                 read_i,
  input  logic [23:0]                 now_i,
  input  logic                        doorbell_passed_i,
  input  logic                        ring_passed_i,
  input  logic                        ring_stalls_i,
  input  logic                        descriptor_passed_i,
  input  logic                        descriptor_stalls_i,
  input  logic                        route_passed_i,
  input  logic                        route_stalls_i,
  input  logic                        schedule_passed_i,
  input  logic                        schedule_stalls_i,
  input  logic                        payload_passed_i,
  input  logic                        payload_stalls_i,
  input  logic                        headers_passed_i,
  input  logic                        headers_stalls_i,
  input  logic                        seal_passed_i,
  input  logic                        seal_stalls_i,
  input  logic                        link_passed_i,
  input  logic                        link_stalls_i,
  input  logic                        open_passed_i,
  input  logic                        open_stalls_i,
  input  logic                        admit_passed_i,
  input  logic                        place_passed_i,
  input  logic                        place_stalls_i,
  input  logic                        event_passed_i,
  input  logic                        event_stalls_i,
  output logic [31:0]                 answer_o,
  output logic                        counting_o
);

  logic        order_run;
  logic        running_q;
  logic        clears;
  logic        doorbell_seen_q;
  logic [23:0] doorbell_at_q;
  logic [63:0] doorbell_trace;
  logic        ring_seen_q;
  logic [23:0] ring_at_q;
  logic [31:0] ring_stalled_q;
  logic [63:0] ring_trace;
  logic        descriptor_seen_q;
  logic [23:0] descriptor_at_q;
  logic [31:0] descriptor_stalled_q;
  logic [63:0] descriptor_trace;
  logic        route_seen_q;
  logic [23:0] route_at_q;
  logic [31:0] route_stalled_q;
  logic [63:0] route_trace;
  logic        schedule_seen_q;
  logic [23:0] schedule_at_q;
  logic [31:0] schedule_stalled_q;
  logic [63:0] schedule_trace;
  logic        payload_seen_q;
  logic [23:0] payload_at_q;
  logic [31:0] payload_stalled_q;
  logic [63:0] payload_trace;
  logic        headers_seen_q;
  logic [23:0] headers_at_q;
  logic [31:0] headers_stalled_q;
  logic [63:0] headers_trace;
  logic        seal_seen_q;
  logic [23:0] seal_at_q;
  logic [31:0] seal_stalled_q;
  logic [63:0] seal_trace;
  logic        link_seen_q;
  logic [23:0] link_at_q;
  logic [31:0] link_stalled_q;
  logic [63:0] link_trace;
  logic        open_seen_q;
  logic [23:0] open_at_q;
  logic [31:0] open_stalled_q;
  logic [63:0] open_trace;
  logic        admit_seen_q;
  logic [23:0] admit_at_q;
  logic [63:0] admit_trace;
  logic        place_seen_q;
  logic [23:0] place_at_q;
  logic [31:0] place_stalled_q;
  logic [63:0] place_trace;
  logic        event_seen_q;
  logic [23:0] event_at_q;
  logic [31:0] event_stalled_q;
  logic [63:0] event_trace;
  // Zero unless the read was of a register here.
  logic [31:0] answer_q;

  assign order_run = write_i.value[0];

  always_ff @(posedge clk_i) begin
    if (rst_i) running_q <= 1'b0;
    else if (write_valid_i && (write_i.address == uetnic_pkg::TraceOffset)) running_q <= order_run;
  end

  assign clears = rst_i || (write_valid_i && (write_i.address == uetnic_pkg::TraceOffset) && order_run);

  always_ff @(posedge clk_i) begin
    if (clears) doorbell_seen_q <= 1'b0;
    else if (running_q && doorbell_passed_i) doorbell_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) doorbell_at_q <= 24'd0;
    else if (running_q && doorbell_passed_i && !doorbell_seen_q) doorbell_at_q <= now_i;
  end

  assign doorbell_trace = {39'd0, doorbell_seen_q, doorbell_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) ring_seen_q <= 1'b0;
    else if (running_q && ring_passed_i) ring_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) ring_at_q <= 24'd0;
    else if (running_q && ring_passed_i && !ring_seen_q) ring_at_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (clears) ring_stalled_q <= 32'd0;
    else if (running_q && ring_stalls_i) ring_stalled_q <= ring_stalled_q + 32'd1;
  end

  assign ring_trace = {ring_stalled_q, 7'd0, ring_seen_q, ring_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) descriptor_seen_q <= 1'b0;
    else if (running_q && descriptor_passed_i) descriptor_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) descriptor_at_q <= 24'd0;
    else if (running_q && descriptor_passed_i && !descriptor_seen_q) descriptor_at_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (clears) descriptor_stalled_q <= 32'd0;
    else if (running_q && descriptor_stalls_i) descriptor_stalled_q <= descriptor_stalled_q + 32'd1;
  end

  assign descriptor_trace = {descriptor_stalled_q, 7'd0, descriptor_seen_q, descriptor_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) route_seen_q <= 1'b0;
    else if (running_q && route_passed_i) route_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) route_at_q <= 24'd0;
    else if (running_q && route_passed_i && !route_seen_q) route_at_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (clears) route_stalled_q <= 32'd0;
    else if (running_q && route_stalls_i) route_stalled_q <= route_stalled_q + 32'd1;
  end

  assign route_trace = {route_stalled_q, 7'd0, route_seen_q, route_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) schedule_seen_q <= 1'b0;
    else if (running_q && schedule_passed_i) schedule_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) schedule_at_q <= 24'd0;
    else if (running_q && schedule_passed_i && !schedule_seen_q) schedule_at_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (clears) schedule_stalled_q <= 32'd0;
    else if (running_q && schedule_stalls_i) schedule_stalled_q <= schedule_stalled_q + 32'd1;
  end

  assign schedule_trace = {schedule_stalled_q, 7'd0, schedule_seen_q, schedule_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) payload_seen_q <= 1'b0;
    else if (running_q && payload_passed_i) payload_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) payload_at_q <= 24'd0;
    else if (running_q && payload_passed_i && !payload_seen_q) payload_at_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (clears) payload_stalled_q <= 32'd0;
    else if (running_q && payload_stalls_i) payload_stalled_q <= payload_stalled_q + 32'd1;
  end

  assign payload_trace = {payload_stalled_q, 7'd0, payload_seen_q, payload_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) headers_seen_q <= 1'b0;
    else if (running_q && headers_passed_i) headers_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) headers_at_q <= 24'd0;
    else if (running_q && headers_passed_i && !headers_seen_q) headers_at_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (clears) headers_stalled_q <= 32'd0;
    else if (running_q && headers_stalls_i) headers_stalled_q <= headers_stalled_q + 32'd1;
  end

  assign headers_trace = {headers_stalled_q, 7'd0, headers_seen_q, headers_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) seal_seen_q <= 1'b0;
    else if (running_q && seal_passed_i) seal_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) seal_at_q <= 24'd0;
    else if (running_q && seal_passed_i && !seal_seen_q) seal_at_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (clears) seal_stalled_q <= 32'd0;
    else if (running_q && seal_stalls_i) seal_stalled_q <= seal_stalled_q + 32'd1;
  end

  assign seal_trace = {seal_stalled_q, 7'd0, seal_seen_q, seal_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) link_seen_q <= 1'b0;
    else if (running_q && link_passed_i) link_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) link_at_q <= 24'd0;
    else if (running_q && link_passed_i && !link_seen_q) link_at_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (clears) link_stalled_q <= 32'd0;
    else if (running_q && link_stalls_i) link_stalled_q <= link_stalled_q + 32'd1;
  end

  assign link_trace = {link_stalled_q, 7'd0, link_seen_q, link_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) open_seen_q <= 1'b0;
    else if (running_q && open_passed_i) open_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) open_at_q <= 24'd0;
    else if (running_q && open_passed_i && !open_seen_q) open_at_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (clears) open_stalled_q <= 32'd0;
    else if (running_q && open_stalls_i) open_stalled_q <= open_stalled_q + 32'd1;
  end

  assign open_trace = {open_stalled_q, 7'd0, open_seen_q, open_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) admit_seen_q <= 1'b0;
    else if (running_q && admit_passed_i) admit_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) admit_at_q <= 24'd0;
    else if (running_q && admit_passed_i && !admit_seen_q) admit_at_q <= now_i;
  end

  assign admit_trace = {39'd0, admit_seen_q, admit_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) place_seen_q <= 1'b0;
    else if (running_q && place_passed_i) place_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) place_at_q <= 24'd0;
    else if (running_q && place_passed_i && !place_seen_q) place_at_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (clears) place_stalled_q <= 32'd0;
    else if (running_q && place_stalls_i) place_stalled_q <= place_stalled_q + 32'd1;
  end

  assign place_trace = {place_stalled_q, 7'd0, place_seen_q, place_at_q};

  always_ff @(posedge clk_i) begin
    if (clears) event_seen_q <= 1'b0;
    else if (running_q && event_passed_i) event_seen_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (clears) event_at_q <= 24'd0;
    else if (running_q && event_passed_i && !event_seen_q) event_at_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (clears) event_stalled_q <= 32'd0;
    else if (running_q && event_stalls_i) event_stalled_q <= event_stalled_q + 32'd1;
  end

  assign event_trace = {event_stalled_q, 7'd0, event_seen_q, event_at_q};

  always_ff @(posedge clk_i) begin
    if (read_valid_i) answer_q <= (({read_i[23:7], 7'd0} == uetnic_pkg::StagesOffset) ? (read_i[6] ?
        (read_i[5] ? (read_i[4] ? 32'd0 : read_i[3] ? 32'd0 : read_i[2] ? event_trace[63:32] :
        event_trace[31:0]) : read_i[4] ? (read_i[3] ? (read_i[2] ? place_trace[63:32] : place_trace[31:0]) :
        read_i[2] ? admit_trace[63:32] : admit_trace[31:0]) : read_i[3] ? (read_i[2] ? open_trace[63:32] :
        open_trace[31:0]) : read_i[2] ? link_trace[63:32] : link_trace[31:0]) : read_i[5] ? (read_i[4] ?
        (read_i[3] ? (read_i[2] ? seal_trace[63:32] : seal_trace[31:0]) : read_i[2] ? headers_trace[63:32] :
        headers_trace[31:0]) : read_i[3] ? (read_i[2] ? payload_trace[63:32] : payload_trace[31:0]) :
        read_i[2] ? schedule_trace[63:32] : schedule_trace[31:0]) : read_i[4] ? (read_i[3] ? (read_i[2] ?
        route_trace[63:32] : route_trace[31:0]) : read_i[2] ? descriptor_trace[63:32] :
        descriptor_trace[31:0]) : read_i[3] ? (read_i[2] ? ring_trace[63:32] : ring_trace[31:0]) : read_i[2] ?
        doorbell_trace[63:32] : doorbell_trace[31:0]) : 32'd0) | ((read_i == uetnic_pkg::ClockOffset) ? {8'd0,
        now_i} : 32'd0);
  end

  assign answer_o   = answer_q;
  assign counting_o = (running_q && ring_stalls_i) || (running_q && descriptor_stalls_i) || (running_q &&
      route_stalls_i) || (running_q && schedule_stalls_i) || (running_q && payload_stalls_i) || (running_q &&
      headers_stalls_i) || (running_q && seal_stalls_i) || (running_q && link_stalls_i) || (running_q &&
      open_stalls_i) || (running_q && place_stalls_i) || (running_q && event_stalls_i);

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{write_i};

endmodule
