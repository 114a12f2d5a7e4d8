// Code generated from sender/emitter.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Lays a packet's headers over the room that was left before its payload. The DMA engine has put the payload
// in place, so nothing is shifted.
module uetnic_emitter (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  logic                   packet_valid_i,
  input  uetnic_pkg::headed_t    packet_i,
  output logic                   packet_ready_o,
  input  logic                   fresh_valid_i,
  input  uetnic_pkg::beat_t      fresh_i,
  output logic                   fresh_ready_o,
  input  logic                   resent_valid_i,
  input  uetnic_pkg::beat_t      resent_i,
  output logic                   resent_ready_o,
  input  logic                   express_valid_i,
  input  uetnic_pkg::beat_t      express_i,
  output logic                   express_ready_o,
  output logic                   departure_valid_o,
  output uetnic_pkg::departure_t departure_o,
  input  logic                   departure_ready_i,
  output logic                   beat_valid_o,
  output uetnic_pkg::beat_t      beat_o,
  input  logic                   beat_ready_i,
  output logic                   busy_o
);

  logic                   packet_ready;
  logic                   fresh_ready;
  logic                   resent_ready;
  logic                   takes;
  logic                   announced_ready;
  logic                   departure_valid_q;
  uetnic_pkg::departure_t departure_q;
  logic                   departure_ready;
  logic                   announceable_ready;
  logic                   current_valid_q;
  uetnic_pkg::headed_t    current_q;
  logic                   current_ready;
  logic                   express_ready;
  logic                   new_beat_ready;
  // Beats sent, until the headers are out.
  logic                   count_q;
  logic [511:0]           payload;
  // The words that are headers.
  logic [14:0]            covered;
  logic                   last;
  logic                   merged_ready;
  logic                   pulls;
  logic                   beat_spare_valid_q;
  uetnic_pkg::beat_t      beat_spare_q;
  logic                   beat_oldest_ready;
  logic                   beat_valid_q;
  uetnic_pkg::beat_t      beat_q;
  logic                   beat_ready;
  logic                   busy_tap_q;

  assign packet_ready    = announceable_ready && announced_ready;
  assign packet_ready_o  = packet_ready;
  assign fresh_ready     = new_beat_ready && !current_q.express;
  assign fresh_ready_o   = fresh_ready;
  assign resent_ready    = pulls && current_q.resent;
  assign resent_ready_o  = resent_ready;
  assign takes           = packet_valid_i && packet_ready;
  assign announced_ready = !departure_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) departure_valid_q <= 1'b0;
    else departure_valid_q <= departure_valid_q ? !departure_ready : takes;
  end

  always_ff @(posedge clk_i) begin
    if (takes && announced_ready) departure_q <= packet_i.departure;
  end

  assign departure_ready    = departure_ready_i;
  assign announceable_ready = !current_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) current_valid_q <= 1'b0;
    else current_valid_q <= current_valid_q ? !current_ready : (packet_valid_i && announced_ready);
  end

  always_ff @(posedge clk_i) begin
    if (packet_valid_i && announced_ready && announceable_ready) current_q <= packet_i;
  end

  assign current_ready   = current_valid_q && (!current_q.payload || (current_q.resent ? resent_valid_i :
      current_q.express ? express_valid_i : fresh_valid_i)) && merged_ready && last;
  assign express_ready   = new_beat_ready && current_q.express;
  assign express_ready_o = express_ready;
  assign new_beat_ready  = pulls && !current_q.resent;

  always_ff @(posedge clk_i) begin
    if (rst_i) count_q <= 1'b0;
    else if (current_valid_q && current_ready) count_q <= 1'b0;
    else if (current_valid_q && (!current_q.payload || (current_q.resent ? resent_valid_i : current_q.express
        ? express_valid_i : fresh_valid_i)) && merged_ready && !(count_q == 1'b1)) count_q <= count_q + 1'b1;
  end

  assign payload           = (current_q.blank || !current_q.payload) ? 512'd0 : current_q.resent ?
      resent_i.data : current_q.express ? express_i.data : fresh_i.data;
  assign covered           = current_q.payload ? ~(15'h7fff << current_q.headroom[5:2]) : 15'h7fff;
  assign last              = current_q.payload ? (current_q.resent ? resent_i.last : current_q.express ?
      express_i.last : fresh_i.last) : (current_q.departure.length <= 14'd64);
  assign merged_ready      = !beat_spare_valid_q;
  assign pulls             = current_valid_q && current_q.payload && merged_ready;
  assign departure_valid_o = departure_valid_q;
  assign departure_o       = departure_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) beat_spare_valid_q <= 1'b0;
    else beat_spare_valid_q <= (beat_spare_valid_q || (current_valid_q && (!current_q.payload ||
        (current_q.resent ? resent_valid_i : current_q.express ? express_valid_i : fresh_valid_i)))) &&
        !beat_oldest_ready;
  end

  always_ff @(posedge clk_i) begin
    if (current_valid_q && (!current_q.payload || (current_q.resent ? resent_valid_i : current_q.express ?
        express_valid_i : fresh_valid_i)) && merged_ready && !beat_oldest_ready) begin
      beat_spare_q.last <= last;
      beat_spare_q.data <= count_q ? payload : {payload[511:480], covered[14] ? current_q.bytes[479:448] :
          payload[479:448], covered[13] ? current_q.bytes[447:416] : payload[447:416], covered[12] ?
          current_q.bytes[415:384] : payload[415:384], covered[11] ? current_q.bytes[383:352] :
          payload[383:352], covered[10] ? current_q.bytes[351:320] : payload[351:320], covered[9] ?
          current_q.bytes[319:288] : payload[319:288], covered[8] ? current_q.bytes[287:256] :
          payload[287:256], covered[7] ? current_q.bytes[255:224] : payload[255:224], covered[6] ?
          current_q.bytes[223:192] : payload[223:192], covered[5] ? current_q.bytes[191:160] :
          payload[191:160], covered[4] ? current_q.bytes[159:128] : payload[159:128], covered[3] ?
          current_q.bytes[127:96] : payload[127:96], covered[2] ? current_q.bytes[95:64] : payload[95:64],
          covered[1] ? current_q.bytes[63:32] : payload[63:32], covered[0] ? current_q.bytes[31:0] :
          payload[31:0]};
    end
  end

  assign beat_oldest_ready = !beat_valid_q || beat_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) beat_valid_q <= 1'b0;
    else if (beat_oldest_ready) beat_valid_q <= beat_spare_valid_q || (current_valid_q && (!current_q.payload
        || (current_q.resent ? resent_valid_i : current_q.express ? express_valid_i : fresh_valid_i)));
  end

  always_ff @(posedge clk_i) begin
    if ((beat_spare_valid_q || (current_valid_q && (!current_q.payload || (current_q.resent ? resent_valid_i :
        current_q.express ? express_valid_i : fresh_valid_i)))) && beat_oldest_ready) begin
      beat_q.last <= beat_spare_valid_q ? beat_spare_q.last : last;
      beat_q.data <= beat_spare_valid_q ? beat_spare_q.data : count_q ? payload : {payload[511:480],
          covered[14] ? current_q.bytes[479:448] : payload[479:448], covered[13] ? current_q.bytes[447:416] :
          payload[447:416], covered[12] ? current_q.bytes[415:384] : payload[415:384], covered[11] ?
          current_q.bytes[383:352] : payload[383:352], covered[10] ? current_q.bytes[351:320] :
          payload[351:320], covered[9] ? current_q.bytes[319:288] : payload[319:288], covered[8] ?
          current_q.bytes[287:256] : payload[287:256], covered[7] ? current_q.bytes[255:224] :
          payload[255:224], covered[6] ? current_q.bytes[223:192] : payload[223:192], covered[5] ?
          current_q.bytes[191:160] : payload[191:160], covered[4] ? current_q.bytes[159:128] :
          payload[159:128], covered[3] ? current_q.bytes[127:96] : payload[127:96], covered[2] ?
          current_q.bytes[95:64] : payload[95:64], covered[1] ? current_q.bytes[63:32] : payload[63:32],
          covered[0] ? current_q.bytes[31:0] : payload[31:0]};
    end
  end

  assign beat_ready   = beat_ready_i;
  assign beat_valid_o = beat_valid_q;
  assign beat_o       = beat_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= departure_valid_q || current_valid_q || beat_valid_q;
  end

  assign busy_o = busy_tap_q;

`ifndef SYNTHESIS
  logic departure_waited_q;
  logic beat_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) departure_waited_q <= 1'b0;
    else departure_waited_q <= departure_valid_q && !departure_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) beat_waited_q <= 1'b0;
    else beat_waited_q <= beat_valid_q && !beat_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!departure_waited_q || departure_valid_q)
        else $error("%m: departure was withdrawn before it was taken");
      assert (!beat_waited_q || beat_valid_q)
        else $error("%m: beat was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{current_q};

endmodule
