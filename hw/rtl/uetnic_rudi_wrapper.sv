// Code generated from responder/reads.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Lays a response's headers over the room that was left before its data. The DMA engine has put the data in
// place, so nothing is shifted.
module uetnic_rudi_wrapper (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        loaded_valid_i,
  input  uetnic_pkg::fetched_parcel_t loaded_i,
  output logic                        loaded_ready_o,
  input  logic                        beat_valid_i,
  input  uetnic_pkg::beat_t           beat_i,
  output logic                        beat_ready_o,
  output logic                        packet_departure_valid_o,
  output uetnic_pkg::departure_t      packet_departure_o,
  input  logic                        packet_departure_ready_i,
  output logic                        packet_beat_valid_o,
  output uetnic_pkg::beat_t           packet_beat_o,
  input  logic                        packet_beat_ready_i,
  output logic                        busy_o
);

  logic                   loaded_ready;
  logic                   beat_ready;
  logic                   announced_ready;
  logic                   departure_valid_q;
  uetnic_pkg::departure_t departure_q;
  logic                   departure_ready;
  logic [159:0]           data_header;
  logic [95:0]            data_header_small;
  logic [63:0]            rudi_header;
  logic                   announceable_ready;
  logic                   current_valid_q;
  uetnic_pkg::wrapper_t   current_q;
  logic                   current_ready;
  // Bit i is set while beat i of a packet is next.
  logic                   position_q;
  logic                   passing_ready;
  logic [223:0]           covered;
  logic [223:0]           headers;
  logic                   wrapped_spare_valid_q;
  uetnic_pkg::beat_t      wrapped_spare_q;
  logic                   wrapped_oldest_ready;
  logic                   wrapped_valid_q;
  uetnic_pkg::beat_t      wrapped_q;
  logic                   wrapped_ready;
  logic                   busy_tap_q;

  assign loaded_ready    = announceable_ready && announced_ready;
  assign loaded_ready_o  = loaded_ready;
  assign beat_ready      = passing_ready && current_valid_q;
  assign beat_ready_o    = beat_ready;
  assign announced_ready = !departure_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) departure_valid_q <= 1'b0;
    else departure_valid_q <= departure_valid_q ? !departure_ready : (loaded_valid_i && loaded_ready);
  end

  always_ff @(posedge clk_i) begin
    if (loaded_valid_i && loaded_ready && announced_ready) begin
      departure_q.to      <= loaded_i.meta.to;
      departure_q.entropy <= loaded_i.meta.entropy;
      departure_q.control <= 1'b0;
      departure_q.resend  <= 1'b0;
      departure_q.length  <= loaded_i.meta.length + {8'd0, loaded_i.meta.response.small_ ? 6'd20 : 6'd28};
    end
  end

  assign departure_ready    = packet_departure_ready_i;
  assign data_header        = {2'd0, uetnic_pkg::SesResponseWithData, 2'd0, loaded_i.failed ?
      uetnic_pkg::RcHostUnsuccessCmpl : uetnic_pkg::RcOk, loaded_i.meta.response.request[15:0], 8'd0,
      loaded_i.meta.response.job_id, loaded_i.meta.response.request[15:0], 2'd0, loaded_i.meta.length,
      loaded_i.meta.response.total, loaded_i.meta.response.offset};
  assign data_header_small  = {2'd0, uetnic_pkg::SesResponseWithData, 2'd0, loaded_i.failed ?
      uetnic_pkg::RcHostUnsuccessCmpl : uetnic_pkg::RcOk, 2'd0, loaded_i.meta.length, 8'd0,
      loaded_i.meta.response.job_id, loaded_i.meta.response.request};
  assign rudi_header        = {uetnic_pkg::PdsTypeRudiResp, loaded_i.meta.response.small_ ?
      uetnic_pkg::PdsNextSmallResponseWithData : uetnic_pkg::PdsNextResponseWithData, 1'b0,
      loaded_i.meta.marked, loaded_i.meta.retx, 20'd0, loaded_i.meta.id};
  assign announceable_ready = !current_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) current_valid_q <= 1'b0;
    else current_valid_q <= current_valid_q ? !current_ready : (loaded_valid_i && announced_ready);
  end

  always_ff @(posedge clk_i) begin
    if (loaded_valid_i && announced_ready && announceable_ready) begin
      current_q.blank  <= loaded_i.failed;
      current_q.small_ <= loaded_i.meta.response.small_;
      current_q.bytes  <= {loaded_i.meta.response.small_ ? {64'd0, data_header_small[7:0],
          data_header_small[15:8], data_header_small[23:16], data_header_small[31:24],
          data_header_small[39:32], data_header_small[47:40], data_header_small[55:48],
          data_header_small[63:56], data_header_small[71:64], data_header_small[79:72],
          data_header_small[87:80], data_header_small[95:88]} : {data_header[7:0], data_header[15:8],
          data_header[23:16], data_header[31:24], data_header[39:32], data_header[47:40], data_header[55:48],
          data_header[63:56], data_header[71:64], data_header[79:72], data_header[87:80], data_header[95:88],
          data_header[103:96], data_header[111:104], data_header[119:112], data_header[127:120],
          data_header[135:128], data_header[143:136], data_header[151:144], data_header[159:152]},
          rudi_header[7:0], rudi_header[15:8], rudi_header[23:16], rudi_header[31:24], rudi_header[39:32],
          rudi_header[47:40], rudi_header[55:48], rudi_header[63:56]};
    end
  end

  assign current_ready = beat_valid_i && current_valid_q && passing_ready && beat_i.last;

  always_ff @(posedge clk_i) begin
    if (rst_i) position_q <= 1'b1;
    else if (beat_valid_i && current_valid_q && passing_ready) position_q <= beat_i.last || (position_q << 1);
  end

  assign passing_ready = !wrapped_spare_valid_q;
  assign covered       = position_q ? {{64{!current_q.small_}}, 160'hffffffffffffffffffffffffffffffffffffffff}
      : 224'd0;
  assign headers       = position_q ? current_q.bytes : 224'd0;

  always_ff @(posedge clk_i) begin
    if (rst_i) wrapped_spare_valid_q <= 1'b0;
    else wrapped_spare_valid_q <= (wrapped_spare_valid_q || (beat_valid_i && current_valid_q)) &&
        !wrapped_oldest_ready;
  end

  always_ff @(posedge clk_i) begin
    if (beat_valid_i && current_valid_q && passing_ready && !wrapped_oldest_ready) begin
      wrapped_spare_q.last <= beat_i.last;
      wrapped_spare_q.data <= ((!current_q.blank ? beat_i.data : 512'd0) & ~{288'd0, covered}) | {288'd0,
          headers};
    end
  end

  assign wrapped_oldest_ready = !wrapped_valid_q || wrapped_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) wrapped_valid_q <= 1'b0;
    else if (wrapped_oldest_ready) wrapped_valid_q <= wrapped_spare_valid_q || (beat_valid_i &&
        current_valid_q);
  end

  always_ff @(posedge clk_i) begin
    if ((wrapped_spare_valid_q || (beat_valid_i && current_valid_q)) && wrapped_oldest_ready) begin
      wrapped_q.last <= wrapped_spare_valid_q ? wrapped_spare_q.last : beat_i.last;
      wrapped_q.data <= wrapped_spare_valid_q ? wrapped_spare_q.data : (((!current_q.blank ? beat_i.data :
          512'd0) & ~{288'd0, covered}) | {288'd0, headers});
    end
  end

  assign wrapped_ready            = packet_beat_ready_i;
  assign packet_departure_valid_o = departure_valid_q;
  assign packet_departure_o       = departure_q;
  assign packet_beat_valid_o      = wrapped_valid_q;
  assign packet_beat_o            = wrapped_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= departure_valid_q || current_valid_q || wrapped_valid_q;
  end

  assign busy_o = busy_tap_q;

`ifndef SYNTHESIS
  logic packet_departure_waited_q;
  logic packet_beat_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_departure_waited_q <= 1'b0;
    else packet_departure_waited_q <= departure_valid_q && !departure_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_beat_waited_q <= 1'b0;
    else packet_beat_waited_q <= wrapped_valid_q && !wrapped_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!packet_departure_waited_q || departure_valid_q)
        else $error("%m: packet_departure was withdrawn before it was taken");
      assert (!packet_beat_waited_q || wrapped_valid_q)
        else $error("%m: packet_beat was withdrawn before it was taken");
    end
  end
`endif

endmodule
