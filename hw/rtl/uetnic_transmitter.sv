// Code generated from sender/transmitter.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Chooses the next packet as the link comes free: ACKs and NACKs, control packets, resends, pushed data, then
// other new data. Headers are made only now, so they carry the current start PSN, PDC number and CLEAR_PSN.
module uetnic_transmitter (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic [55:0]                 now_i,
  input  uetnic_pkg::settings_t       settings_i,
  input  logic                        fresh_valid_i,
  input  uetnic_pkg::fetched_packet_t fresh_i,
  output logic                        fresh_ready_o,
  input  logic                        fresh_beat_valid_i,
  input  uetnic_pkg::beat_t           fresh_beat_i,
  output logic                        fresh_beat_ready_o,
  input  logic                        fresh_arriving_i,
  input  logic                        resent_valid_i,
  input  uetnic_pkg::fetched_packet_t resent_i,
  output logic                        resent_ready_o,
  input  logic                        resent_beat_valid_i,
  input  uetnic_pkg::beat_t           resent_beat_i,
  output logic                        resent_beat_ready_o,
  input  logic                        resent_arriving_i,
  input  logic                        answer_valid_i,
  input  uetnic_pkg::short_t          answer_i,
  output logic                        answer_ready_o,
  input  logic                        control_valid_i,
  input  uetnic_pkg::control_t        control_i,
  input  logic                        beg_valid_i,
  input  uetnic_pkg::control_t        beg_i,
  input  logic                        close_valid_i,
  input  uetnic_pkg::farewell_t       close_i,
  output logic                        close_ready_o,
  input  logic                        rewinding_i,
  input  logic                        express_valid_i,
  input  uetnic_pkg::fetched_packet_t express_i,
  output logic                        express_ready_o,
  input  logic                        express_beat_valid_i,
  input  uetnic_pkg::beat_t           express_beat_i,
  output logic                        express_beat_ready_o,
  input  logic                        express_arriving_i,
  input  logic                        feedback_valid_i,
  input  uetnic_pkg::feedback_t       feedback_i,
  input  logic                        opening_valid_i,
  input  uetnic_pkg::opening_w310_t   opening_i,
  input  logic                        goal_valid_i,
  input  uetnic_pkg::slot_goal_t      goal_i,
  input  logic                        owed_valid_i,
  input  uetnic_pkg::slot_response_t  owed_i,
  input  logic                        naming_valid_i,
  input  uetnic_pkg::pdc_naming_t     naming_i,
  input  logic                        head_valid_i,
  input  uetnic_pkg::pdc_head_t       head_i,
  input  logic                        target_valid_i,
  input  uetnic_pkg::grant_w34_t      target_i,
  output logic                        departure_valid_o,
  output uetnic_pkg::departure_t      departure_o,
  input  logic                        departure_ready_i,
  output logic                        beat_valid_o,
  output uetnic_pkg::beat_t           beat_o,
  input  logic                        beat_ready_i,
  output logic                        stamp_valid_o,
  output uetnic_pkg::stamp_t          stamp_o,
  output logic                        expected_valid_o,
  output uetnic_pkg::expectation_t    expected_o,
  output logic                        datagram_valid_o,
  output uetnic_pkg::delivery_t       datagram_o,
  output logic                        control_dropped_o,
  output logic                        busy_o,
  output logic                        headers_stalls_o,
  output logic                        link_stalls_o,
  output logic                        paths_moved_o,
  output logic                        requests_sent_o,
  output logic                        responses_sent_o,
  output logic                        responses_revoked_o,
  output logic                        probes_sent_o,
  output logic                        clears_sent_o,
  output logic                        credit_requests_sent_o,
  output logic                        closes_sent_o,
  output logic                        clearing_o
);

  logic                       fresh_ready;
  logic                       fresh_beat_ready;
  logic                       resent_ready;
  logic                       resent_beat_ready;
  logic                       answer_ready;
  logic                       controls_fits;
  logic                       controls_out_valid;
  uetnic_pkg::control_t       controls_out;
  logic                       controls_out_ready;
  logic                       controls_room;
  logic                       begs_fits;
  logic                       begs_out_valid;
  uetnic_pkg::control_t       begs_out;
  logic                       begs_out_ready;
  logic                       begs_room;
  logic [1:0]                 control_copies_q;
  logic                       control_copy_ready;
  logic                       control_ready_valid_q;
  uetnic_pkg::control_t       control_ready_q;
  logic                       control_ready_ready;
  logic [1:0]                 beg_copies_q;
  logic                       beg_copy_ready;
  logic                       beg_ready_valid_q;
  uetnic_pkg::control_t       beg_ready_q;
  logic                       beg_ready_ready;
  logic                       close_ready;
  logic                       link_open;
  logic                       yielding_ready;
  logic                       express_ready;
  logic                       express_beat_ready;
  logic                       pushed_ready;
  logic                       new_data_ready;
  logic                       next_order_valid;
  uetnic_pkg::order_t         next_order;
  logic                       next_order_ready;
  logic                       room;
  logic [2:0]                 spaced_recent_q;
  logic                       spaced_ready;
  logic                       may_choose_q;
  uetnic_pkg::order_t         chosen_q;
  logic                       chosen_valid_q;
  logic [13:0]                spray_value;
  logic                       spray_moved;
  logic                       sends_data;
  logic                       link_pacer_open;
  uetnic_pkg::naming_t        namings_entry_q;
  logic [31:0]                heads_entry_q;
  uetnic_pkg::parties_t       parties_entry_q;
  uetnic_pkg::goal_t          goals_entry_q;
  uetnic_pkg::response_w121_t responses_entry_q;
  logic [23:0]                targets_entry_q;
  logic [15:0]                answer_header_spdcid;
  logic [4:0]                 answer_header_type;
  logic [47:0]                last_hops_entry_q;
  logic                       looking_q;
  uetnic_pkg::brief_t         brief_q;
  logic                       brief_valid_q;
  logic [13:0]                wander_q;
  logic [13:0]                length_q;
  logic [15:0]                spdcid;
  logic                       first_piece;
  logic                       has_data;
  logic [351:0]               ses_header;
  logic [255:0]               ses_medium_header;
  logic [159:0]               ses_small_header;
  logic [159:0]               data_header;
  logic [95:0]                data_header_small;
  logic [351:0]               semantic;
  logic [3:0]                 next_hdr;
  logic [15:0]                clear_offset;
  logic [31:0]                psn;
  logic [127:0]               pds_header;
  logic [63:0]                rudi_header;
  logic [31:0]                uud_header;
  logic [31:0]                head_psn;
  logic [127:0]               control_header;
  logic                       requests_out_valid;
  uetnic_pkg::headed_t        requests_out;
  logic                       requests_out_ready;
  logic                       requests_room;
  logic                       next_packet_valid;
  uetnic_pkg::headed_t        next_packet;
  logic                       next_packet_ready;
  logic                       emitter_packet_ready;
  logic                       emitter_fresh_ready;
  logic                       emitter_resent_ready;
  logic                       emitter_express_ready;
  logic                       emitter_departure_valid;
  uetnic_pkg::departure_t     emitter_departure;
  logic                       emitter_departure_ready;
  logic                       emitter_beat_valid;
  uetnic_pkg::beat_t          emitter_beat;
  logic                       emitter_beat_ready;
  logic [15:0]                first_request;
  uetnic_pkg::expectation_t   expected_q;
  logic                       expected_valid_q;
  logic                       controls_busy;
  logic                       begs_busy;
  logic                       spray_busy;
  logic                       spray_clearing;
  logic                       link_pacer_busy;
  logic                       requests_busy;
  logic                       emitter_busy;
  logic                       control_dropped_tap_q;
  logic                       busy_tap_q;
  logic                       headers_stalls_tap_q;
  logic                       link_stalls_tap_q;
  logic                       requests_sent_tap_q;
  logic                       responses_sent_tap_q;
  logic                       responses_revoked_tap_q;
  logic                       probes_sent_tap_q;
  logic                       clears_sent_tap_q;
  logic                       credit_requests_sent_tap_q;
  logic                       closes_sent_tap_q;

  (* ram_style = "block" *) logic [80:0] namings [1024];

  (* ram_style = "block" *) logic [31:0] heads [1024];

  (* ram_style = "block" *) logic [251:0] parties [1024];

  (* ram_style = "block" *) logic [230:0] goals [4096];

  (* ram_style = "block" *) logic [120:0] responses [2048];

  (* ram_style = "block" *) logic [23:0] targets [1024];

  (* ram_style = "block" *) logic [47:0] last_hops [1024];

  assign fresh_ready         = yielding_ready && !(resent_arriving_i || (rewinding_i &&
      (fresh_i.meta.piece.manner.mode == 2'd1)));
  assign fresh_ready_o       = fresh_ready;
  assign fresh_beat_ready    = emitter_fresh_ready;
  assign fresh_beat_ready_o  = fresh_beat_ready;
  assign resent_ready        = next_order_ready && !control_ready_valid_q && !beg_ready_valid_q &&
      !close_valid_i;
  assign resent_ready_o      = resent_ready;
  assign resent_beat_ready   = emitter_resent_ready;
  assign resent_beat_ready_o = resent_beat_ready;
  assign answer_ready        = next_packet_ready;
  assign answer_ready_o      = answer_ready;
  assign controls_fits       = controls_room;
  assign controls_out_ready  = control_copy_ready && (!controls_out.volley || (&control_copies_q));
  assign begs_fits           = begs_room;
  assign begs_out_ready      = beg_copy_ready && (!begs_out.volley || (&beg_copies_q));

  always_ff @(posedge clk_i) begin
    if (rst_i) control_copies_q <= 2'd0;
    else if (controls_out_valid && control_copy_ready && controls_out.volley) control_copies_q <=
        control_copies_q + 2'd1;
  end

  assign control_copy_ready = !control_ready_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) control_ready_valid_q <= 1'b0;
    else control_ready_valid_q <= control_ready_valid_q ? !control_ready_ready : controls_out_valid;
  end

  always_ff @(posedge clk_i) begin
    if (controls_out_valid && control_copy_ready) control_ready_q <= controls_out;
  end

  assign control_ready_ready = next_order_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) beg_copies_q <= 2'd0;
    else if (begs_out_valid && beg_copy_ready && begs_out.volley) beg_copies_q <= beg_copies_q + 2'd1;
  end

  assign beg_copy_ready = !beg_ready_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) beg_ready_valid_q <= 1'b0;
    else beg_ready_valid_q <= beg_ready_valid_q ? !beg_ready_ready : begs_out_valid;
  end

  always_ff @(posedge clk_i) begin
    if (begs_out_valid && beg_copy_ready) beg_ready_q <= begs_out;
  end

  assign beg_ready_ready            = next_order_ready && !control_ready_valid_q;
  assign close_ready                = next_order_ready && !control_ready_valid_q && !beg_ready_valid_q;
  assign close_ready_o              = close_ready;
  assign link_open                  = link_pacer_open;
  assign yielding_ready             = new_data_ready && !express_arriving_i;
  assign express_ready              = pushed_ready && !(rewinding_i && (express_i.meta.piece.manner.mode ==
      2'd1));
  assign express_ready_o            = express_ready;
  assign express_beat_ready         = emitter_express_ready;
  assign express_beat_ready_o       = express_beat_ready;
  assign pushed_ready               = new_data_ready && express_arriving_i;
  assign new_data_ready             = next_order_ready && !control_ready_valid_q && !beg_ready_valid_q &&
      !close_valid_i && !resent_valid_i;
  assign next_order_valid           = (express_arriving_i ? (express_valid_i && !(rewinding_i &&
      (express_i.meta.piece.manner.mode == 2'd1))) : (fresh_valid_i && !(resent_arriving_i || (rewinding_i &&
      (fresh_i.meta.piece.manner.mode == 2'd1))))) || control_ready_valid_q || beg_ready_valid_q ||
      close_valid_i || resent_valid_i;
  assign next_order.control         = control_ready_valid_q || (beg_ready_valid_q || close_valid_i);
  assign next_order.probe           = control_ready_valid_q && control_ready_q.probe;
  assign next_order.close           = control_ready_valid_q ? 1'b0 : beg_ready_valid_q ? 1'b0 : close_valid_i;
  assign next_order.begs            = control_ready_valid_q ? 1'b0 : beg_ready_valid_q;
  assign next_order.resent          = control_ready_valid_q ? 1'b0 : beg_ready_valid_q ? 1'b0 : close_valid_i
      ? close_i.again : resent_valid_i;
  assign next_order.express         = control_ready_valid_q ? 1'b0 : beg_ready_valid_q ? 1'b0 : close_valid_i
      ? 1'b0 : resent_valid_i ? 1'b0 : express_arriving_i;
  assign next_order.unreadable      = control_ready_valid_q ? 1'b0 : beg_ready_valid_q ? 1'b0 : close_valid_i
      ? 1'b0 : resent_valid_i ? resent_i.failed : express_arriving_i ? express_i.failed : fresh_i.failed;
  assign next_order.packet.pdc      = control_ready_valid_q ? control_ready_q.pdc : beg_ready_valid_q ?
      beg_ready_q.pdc : close_valid_i ? close_i.pdc : resent_valid_i ? resent_i.meta.pdc : express_arriving_i
      ? express_i.meta.pdc : fresh_i.meta.pdc;
  assign next_order.packet.context_ = control_ready_valid_q ? control_ready_q.context_ : beg_ready_valid_q ?
      beg_ready_q.context_ : close_valid_i ? control_ready_q.context_ : resent_valid_i ?
      resent_i.meta.context_ : express_arriving_i ? express_i.meta.context_ : fresh_i.meta.context_;
  assign next_order.packet.tracker  = control_ready_valid_q ? fresh_i.meta.tracker : beg_ready_valid_q ?
      fresh_i.meta.tracker : close_valid_i ? fresh_i.meta.tracker : resent_valid_i ? resent_i.meta.tracker :
      express_arriving_i ? express_i.meta.tracker : fresh_i.meta.tracker;
  assign next_order.packet.offset   = control_ready_valid_q ? fresh_i.meta.offset : beg_ready_valid_q ?
      fresh_i.meta.offset : close_valid_i ? fresh_i.meta.offset : resent_valid_i ? resent_i.meta.offset :
      express_arriving_i ? express_i.meta.offset : fresh_i.meta.offset;
  assign next_order.packet.ack_now  = control_ready_valid_q ? fresh_i.meta.ack_now : beg_ready_valid_q ?
      fresh_i.meta.ack_now : close_valid_i ? fresh_i.meta.ack_now : resent_valid_i ? resent_i.meta.ack_now :
      express_arriving_i ? express_i.meta.ack_now : fresh_i.meta.ack_now;
  assign next_order.packet.revoked  = control_ready_valid_q ? fresh_i.meta.revoked : beg_ready_valid_q ?
      fresh_i.meta.revoked : close_valid_i ? fresh_i.meta.revoked : resent_valid_i ? resent_i.meta.revoked :
      express_arriving_i ? express_i.meta.revoked : fresh_i.meta.revoked;
  assign next_order.packet.piece    = control_ready_valid_q ? fresh_i.meta.piece : beg_ready_valid_q ?
      fresh_i.meta.piece : close_valid_i ? fresh_i.meta.piece : resent_valid_i ? resent_i.meta.piece :
      express_arriving_i ? express_i.meta.piece : fresh_i.meta.piece;
  assign next_order_ready           = spaced_ready && !spaced_recent_q[0];
  assign room                       = requests_room;

  always_ff @(posedge clk_i) begin
    if (rst_i) spaced_recent_q <= 3'd0;
    else if (next_order_valid && !spaced_recent_q[0] && spaced_ready) spaced_recent_q <= 3'd7;
    else spaced_recent_q <= spaced_recent_q >> 1;
  end

  assign spaced_ready = may_choose_q && link_open;

  always_ff @(posedge clk_i) begin
    if (rst_i) may_choose_q <= 1'b0;
    else may_choose_q <= room;
  end

  always_ff @(posedge clk_i) begin
    if (next_order_valid && !spaced_recent_q[0] && spaced_ready) chosen_q <= next_order;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) chosen_valid_q <= 1'b0;
    else chosen_valid_q <= next_order_valid && !spaced_recent_q[0] && spaced_ready;
  end

  assign sends_data = chosen_valid_q && !chosen_q.control;

  always_ff @(posedge clk_i) begin
    if (chosen_valid_q) namings_entry_q <= namings[chosen_q.packet.pdc];
  end

  always_ff @(posedge clk_i) begin
    if (chosen_valid_q) heads_entry_q <= heads[chosen_q.packet.pdc];
  end

  always_ff @(posedge clk_i) begin
    if (chosen_valid_q) parties_entry_q <= parties[chosen_q.packet.pdc];
  end

  always_ff @(posedge clk_i) begin
    if (chosen_valid_q) goals_entry_q <= goals[chosen_q.packet.piece.ticket.slot];
  end

  always_ff @(posedge clk_i) begin
    if (chosen_valid_q) responses_entry_q <= responses[chosen_q.packet.piece.ticket.slot[10:0]];
  end

  always_ff @(posedge clk_i) begin
    if (chosen_valid_q) targets_entry_q <= targets[chosen_q.packet.pdc];
  end

  assign answer_header_spdcid = {answer_i.bytes[71:64], answer_i.bytes[79:72]};
  assign answer_header_type   = answer_i.bytes[7:3];

  always_ff @(posedge clk_i) begin
    if (chosen_valid_q) last_hops_entry_q <= last_hops[chosen_q.packet.pdc];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) looking_q <= 1'b0;
    else looking_q <= chosen_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (looking_q) begin
      brief_q.order        <= chosen_q;
      brief_q.naming       <= namings_entry_q;
      brief_q.head         <= heads_entry_q;
      brief_q.target       <= targets_entry_q;
      brief_q.parties.lent <= parties_entry_q.lent;
      brief_q.parties.mode <= parties_entry_q.mode;
      brief_q.parties.to   <= parties_entry_q.to;
      brief_q.parties.mac  <= parties_entry_q.lent ? last_hops_entry_q : parties_entry_q.mac;
      brief_q.parties.ip   <= parties_entry_q.ip;
      brief_q.goal         <= goals_entry_q;
      brief_q.response     <= responses_entry_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) brief_valid_q <= 1'b0;
    else brief_valid_q <= looking_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) wander_q <= 14'd0;
    else if (brief_valid_q && brief_q.order.close) wander_q <= wander_q + 14'd1;
  end

  always_ff @(posedge clk_i) begin
    if (chosen_valid_q) length_q <= chosen_q.control ? 14'd16 : ((chosen_q.packet.piece.manner.read ? 14'd0 :
        chosen_q.packet.piece.length) + {8'd0, chosen_q.packet.piece.manner.headroom});
  end

  assign spdcid                  = {6'd0, brief_q.order.packet.pdc} + 16'd1;
  assign first_piece             = !(|{brief_q.order.packet.piece.position, 10'd0});
  assign has_data                = brief_q.goal.has_data && first_piece;
  assign ses_header              = {4'd0, brief_q.goal.opcode, 3'd1, brief_q.order.unreadable,
      !brief_q.parties.to.absolute, has_data, brief_q.order.packet.piece.last, first_piece,
      (brief_q.order.packet.piece.manner.mode == 2'd3) ? 16'd0 : ({4'd0,
      brief_q.order.packet.piece.ticket.slot} + 16'd1), 8'd0, brief_q.parties.to.origin.job_id, 4'd0,
      brief_q.parties.to.pid, 16'd0, brief_q.goal.remote_offset, brief_q.parties.to.origin.initiator,
      brief_q.goal.remote_key, has_data ? brief_q.goal.header_data : first_piece ? 64'd0 : {18'd0,
      brief_q.order.packet.piece.length, brief_q.order.packet.piece.position, 10'd0}, brief_q.goal.length};
  assign ses_medium_header       = {4'd0, brief_q.goal.opcode, 3'd1, brief_q.order.unreadable,
      !brief_q.parties.to.absolute, brief_q.goal.has_data, brief_q.order.packet.piece.last, first_piece, 2'd0,
      brief_q.goal.length[13:0], 8'd0, brief_q.parties.to.origin.job_id, 4'd0, brief_q.parties.to.pid, 16'd0,
      brief_q.goal.has_data ? brief_q.goal.header_data : brief_q.goal.remote_offset,
      brief_q.parties.to.origin.initiator, brief_q.goal.remote_key};
  assign ses_small_header        = {4'd0, brief_q.goal.opcode, 3'd1, brief_q.order.unreadable,
      !brief_q.parties.to.absolute, 1'b0, brief_q.order.packet.piece.last, first_piece, 2'd0,
      brief_q.goal.length[13:0], 8'd0, brief_q.parties.to.origin.job_id, 4'd0, brief_q.parties.to.pid, 4'd0,
      brief_q.goal.remote_key[11:0], brief_q.goal.remote_offset};
  assign data_header             = {2'd0, uetnic_pkg::SesResponseWithData, 2'd0, brief_q.order.packet.revoked
      ? 6'd28 : brief_q.order.unreadable ? 6'd14 : 6'd1, brief_q.response.request[15:0], 8'd0,
      brief_q.response.job_id, brief_q.response.request[15:0], 2'd0, brief_q.order.packet.piece.length,
      brief_q.response.total, brief_q.response.offset};
  assign data_header_small       = {2'd0, uetnic_pkg::SesResponseWithData, 2'd0, brief_q.order.packet.revoked
      ? 6'd28 : brief_q.order.unreadable ? 6'd14 : 6'd1, 2'd0, brief_q.order.packet.piece.length, 8'd0,
      brief_q.response.job_id, brief_q.response.request};
  assign semantic                = brief_q.order.packet.piece.manner.response ? {192'd0,
      brief_q.response.small_ ? {64'd0, data_header_small[7:0], data_header_small[15:8],
      data_header_small[23:16], data_header_small[31:24], data_header_small[39:32], data_header_small[47:40],
      data_header_small[55:48], data_header_small[63:56], data_header_small[71:64], data_header_small[79:72],
      data_header_small[87:80], data_header_small[95:88]} : {data_header[7:0], data_header[15:8],
      data_header[23:16], data_header[31:24], data_header[39:32], data_header[47:40], data_header[55:48],
      data_header[63:56], data_header[71:64], data_header[79:72], data_header[87:80], data_header[95:88],
      data_header[103:96], data_header[111:104], data_header[119:112], data_header[127:120],
      data_header[135:128], data_header[143:136], data_header[151:144], data_header[159:152]}} :
      (brief_q.goal.form == 2'd1) ? {96'd0, ses_medium_header[7:0], ses_medium_header[15:8],
      ses_medium_header[23:16], ses_medium_header[31:24], ses_medium_header[39:32], ses_medium_header[47:40],
      ses_medium_header[55:48], ses_medium_header[63:56], ses_medium_header[71:64], ses_medium_header[79:72],
      ses_medium_header[87:80], ses_medium_header[95:88], ses_medium_header[103:96],
      ses_medium_header[111:104], ses_medium_header[119:112], ses_medium_header[127:120],
      ses_medium_header[135:128], ses_medium_header[143:136], ses_medium_header[151:144],
      ses_medium_header[159:152], ses_medium_header[167:160], ses_medium_header[175:168],
      ses_medium_header[183:176], ses_medium_header[191:184], ses_medium_header[199:192],
      ses_medium_header[207:200], ses_medium_header[215:208], ses_medium_header[223:216],
      ses_medium_header[231:224], ses_medium_header[239:232], ses_medium_header[247:240],
      ses_medium_header[255:248]} : (brief_q.goal.form == 2'd2) ? {192'd0, ses_small_header[7:0],
      ses_small_header[15:8], ses_small_header[23:16], ses_small_header[31:24], ses_small_header[39:32],
      ses_small_header[47:40], ses_small_header[55:48], ses_small_header[63:56], ses_small_header[71:64],
      ses_small_header[79:72], ses_small_header[87:80], ses_small_header[95:88], ses_small_header[103:96],
      ses_small_header[111:104], ses_small_header[119:112], ses_small_header[127:120],
      ses_small_header[135:128], ses_small_header[143:136], ses_small_header[151:144],
      ses_small_header[159:152]} : {ses_header[7:0], ses_header[15:8], ses_header[23:16], ses_header[31:24],
      ses_header[39:32], ses_header[47:40], ses_header[55:48], ses_header[63:56], ses_header[71:64],
      ses_header[79:72], ses_header[87:80], ses_header[95:88], ses_header[103:96], ses_header[111:104],
      ses_header[119:112], ses_header[127:120], ses_header[135:128], ses_header[143:136], ses_header[151:144],
      ses_header[159:152], ses_header[167:160], ses_header[175:168], ses_header[183:176], ses_header[191:184],
      ses_header[199:192], ses_header[207:200], ses_header[215:208], ses_header[223:216], ses_header[231:224],
      ses_header[239:232], ses_header[247:240], ses_header[255:248], ses_header[263:256], ses_header[271:264],
      ses_header[279:272], ses_header[287:280], ses_header[295:288], ses_header[303:296], ses_header[311:304],
      ses_header[319:312], ses_header[327:320], ses_header[335:328], ses_header[343:336],
      ses_header[351:344]};
  assign next_hdr                = brief_q.order.packet.piece.manner.response ? (brief_q.response.small_ ?
      uetnic_pkg::PdsNextSmallResponseWithData : uetnic_pkg::PdsNextResponseWithData) : (brief_q.goal.form ==
      2'd1) ? uetnic_pkg::PdsNextMediumRequest : (brief_q.goal.form == 2'd2) ? uetnic_pkg::PdsNextSmallRequest
      : uetnic_pkg::PdsNextStandardRequest;
  assign clear_offset            = brief_q.head[15:0] + ~brief_q.order.packet.offset[15:0];
  assign psn                     = brief_q.naming.start + brief_q.order.packet.offset;
  assign pds_header              = {settings_i.rccc ? ((brief_q.order.packet.piece.manner.mode == 2'd1) ?
      uetnic_pkg::PdsTypeRodCcReq : uetnic_pkg::PdsTypeRudCcReq) : (brief_q.order.packet.piece.manner.mode ==
      2'd1) ? uetnic_pkg::PdsTypeRodReq : uetnic_pkg::PdsTypeRudReq, next_hdr, 2'd0, brief_q.order.resent,
      brief_q.order.packet.ack_now, !brief_q.naming.established, 2'd0, clear_offset[15] ? clear_offset :
      16'hffff, psn, spdcid, brief_q.naming.established ? brief_q.naming.remote : {4'd0,
      brief_q.order.packet.offset[11:0] - brief_q.naming.base[11:0]}, spdcid[7:0], brief_q.target};
  assign rudi_header             = {uetnic_pkg::PdsTypeRudiReq, next_hdr, 2'd0, brief_q.order.resent, 26'd0,
      brief_q.order.packet.pdc, psn[15:0]};
  assign uud_header              = {uetnic_pkg::PdsTypeUudReq, next_hdr, 23'd0};
  assign head_psn                = brief_q.naming.start + brief_q.head;
  assign control_header          = {uetnic_pkg::PdsTypeControl, brief_q.order.probe ? uetnic_pkg::PdsCtlProbe
      : brief_q.order.close ? uetnic_pkg::PdsCtlCloseCommand : brief_q.order.begs ?
      uetnic_pkg::PdsCtlCreditRequest : uetnic_pkg::PdsCtlClearCommand, 2'd0, brief_q.order.resent,
      brief_q.order.probe || brief_q.order.close, 3'd0, brief_q.order.probe ? now_i[21:6] : 16'd0,
      brief_q.order.close ? head_psn : 32'd0, spdcid, brief_q.naming.remote, brief_q.order.close ? 32'd0 :
      brief_q.order.begs ? {spdcid[7:0], brief_q.target} : (head_psn - {31'd0, !brief_q.order.probe})};
  assign requests_out_ready      = next_packet_ready && !answer_valid_i;
  assign next_packet_valid       = requests_out_valid || answer_valid_i;
  assign next_packet.payload     = answer_valid_i ? 1'b0 : requests_out.payload;
  assign next_packet.resent      = answer_valid_i ? 1'b0 : requests_out.resent;
  assign next_packet.express     = answer_valid_i ? 1'b0 : requests_out.express;
  assign next_packet.blank       = answer_valid_i ? 1'b0 : requests_out.blank;
  assign next_packet.headroom    = requests_out.headroom;
  assign next_packet.departure   = answer_valid_i ? answer_i.departure : requests_out.departure;
  assign next_packet.bytes       = answer_valid_i ? answer_i.bytes : requests_out.bytes;
  assign next_packet_ready       = emitter_packet_ready;
  assign emitter_departure_ready = departure_ready_i;
  assign emitter_beat_ready      = beat_ready_i;
  assign departure_valid_o       = emitter_departure_valid;
  assign departure_o             = emitter_departure;
  assign beat_valid_o            = emitter_beat_valid;
  assign beat_o                  = emitter_beat;
  assign stamp_valid_o           = brief_valid_q && !chosen_q.control;
  assign stamp_o.tracker         = chosen_q.packet.tracker;
  assign stamp_o.entropy         = spray_value;
  assign stamp_o.resent          = chosen_q.resent;
  assign stamp_o.express         = chosen_q.express;
  assign stamp_o.ordered         = chosen_q.packet.piece.manner.mode == 2'd1;
  assign stamp_o.unreadable      = chosen_q.unreadable;
  assign first_request           = brief_q.order.packet.offset[15:0] -
      uetnic_pkg::bits_15_0_of_22(brief_q.order.packet.piece.position >> settings_i.mtu);

  always_ff @(posedge clk_i) begin
    if (brief_valid_q && !brief_q.order.control && brief_q.order.packet.piece.manner.read) begin
      expected_q.slot     <= brief_q.order.packet.piece.ticket.slot;
      expected_q.open     <= 1'b1;
      expected_q.pdc      <= brief_q.order.packet.pdc;
      expected_q.first    <= first_request;
      expected_q.first_id <= first_request + brief_q.naming.start[15:0];
      expected_q.length   <= brief_q.goal.length;
      expected_q.address  <= brief_q.goal.header_data;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) expected_valid_q <= 1'b0;
    else expected_valid_q <= brief_valid_q && !brief_q.order.control &&
        brief_q.order.packet.piece.manner.read;
  end

  assign expected_valid_o   = expected_valid_q;
  assign expected_o         = expected_q;
  assign datagram_valid_o   = sends_data && (chosen_q.packet.piece.manner.mode == 2'd3);
  assign datagram_o.pdc     = chosen_q.packet.pdc;
  assign datagram_o.request = chosen_q.packet.offset[15:0];
  assign datagram_o.result  = 12'd0;

  always_ff @(posedge clk_i) begin
    if (rst_i) control_dropped_tap_q <= 1'b0;
    else control_dropped_tap_q <= (control_valid_i && !controls_fits) || (beg_valid_i && !begs_fits);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= control_ready_valid_q || beg_ready_valid_q || chosen_valid_q || brief_valid_q ||
        controls_busy || begs_busy || spray_busy || link_pacer_busy || requests_busy || emitter_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) headers_stalls_tap_q <= 1'b0;
    else headers_stalls_tap_q <= next_order_valid && !next_order_ready && link_open;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) link_stalls_tap_q <= 1'b0;
    else link_stalls_tap_q <= next_order_valid && !link_open;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) requests_sent_tap_q <= 1'b0;
    else requests_sent_tap_q <= sends_data && !(chosen_q.resent || chosen_q.packet.piece.manner.response);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) responses_sent_tap_q <= 1'b0;
    else responses_sent_tap_q <= sends_data && !chosen_q.resent && chosen_q.packet.piece.manner.response;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) responses_revoked_tap_q <= 1'b0;
    else responses_revoked_tap_q <= sends_data && chosen_q.packet.revoked;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) probes_sent_tap_q <= 1'b0;
    else probes_sent_tap_q <= chosen_valid_q && chosen_q.probe;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clears_sent_tap_q <= 1'b0;
    else clears_sent_tap_q <= chosen_valid_q && chosen_q.control && !(chosen_q.probe || chosen_q.close ||
        chosen_q.begs);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) credit_requests_sent_tap_q <= 1'b0;
    else credit_requests_sent_tap_q <= chosen_valid_q && chosen_q.begs;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) closes_sent_tap_q <= 1'b0;
    else closes_sent_tap_q <= chosen_valid_q && chosen_q.close;
  end

  assign control_dropped_o      = control_dropped_tap_q;
  assign busy_o                 = busy_tap_q;
  assign headers_stalls_o       = headers_stalls_tap_q;
  assign link_stalls_o          = link_stalls_tap_q;
  assign paths_moved_o          = spray_moved;
  assign requests_sent_o        = requests_sent_tap_q;
  assign responses_sent_o       = responses_sent_tap_q;
  assign responses_revoked_o    = responses_revoked_tap_q;
  assign probes_sent_o          = probes_sent_tap_q;
  assign clears_sent_o          = clears_sent_tap_q;
  assign credit_requests_sent_o = credit_requests_sent_tap_q;
  assign closes_sent_o          = closes_sent_tap_q;
  assign clearing_o             = spray_clearing;

  always_ff @(posedge clk_i) begin
    if (naming_valid_i) namings[naming_i.pdc] <= naming_i.naming;
  end

  always_ff @(posedge clk_i) begin
    if (head_valid_i) heads[head_i.pdc] <= head_i.head;
  end

  always_ff @(posedge clk_i) begin
    if (opening_valid_i) parties[opening_i.pdc] <= opening_i.parties;
  end

  always_ff @(posedge clk_i) begin
    if (goal_valid_i) goals[goal_i.slot] <= goal_i.goal;
  end

  always_ff @(posedge clk_i) begin
    if (owed_valid_i) responses[owed_i.slot] <= owed_i.response;
  end

  always_ff @(posedge clk_i) begin
    if (target_valid_i) targets[target_i.pdc] <= target_i.credit;
  end

  always_ff @(posedge clk_i) begin
    if (opening_valid_i || (answer_valid_i && answer_ready && (answer_header_type == 5'd8)))
        last_hops[opening_valid_i ? opening_i.pdc : (answer_header_spdcid[9:0] - 10'd1)] <= opening_valid_i ?
        opening_i.parties.mac : answer_i.departure.to.mac;
  end

  uetnic_fifo_controls u_controls (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (control_valid_i && controls_fits),
    .in_i        (control_i),
    .out_valid_o (controls_out_valid),
    .out_o       (controls_out),
    .out_ready_i (controls_out_ready),
    .room_o      (controls_room),
    .busy_o      (controls_busy)
  );

  uetnic_fifo_controls u_begs (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (beg_valid_i && begs_fits),
    .in_i        (beg_i),
    .out_valid_o (begs_out_valid),
    .out_o       (begs_out),
    .out_ready_i (begs_out_ready),
    .room_o      (begs_room),
    .busy_o      (begs_busy)
  );

  uetnic_spray u_spray (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .settings_i       (settings_i),
    .pick_valid_i     (next_order_valid && !spaced_recent_q[0] && spaced_ready && !(next_order.control ?
        next_order.close : (next_order.packet.piece.manner.mode == 2'd1))),
    .pick_i           (next_order.packet.context_),
    .feedback_valid_i (feedback_valid_i),
    .feedback_i       (feedback_i),
    .resend_i         (next_order.resent),
    .safe_i           (next_order.control && !(next_order.begs ? beg_ready_q.volley :
        control_ready_q.volley)),
    .value_o          (spray_value),
    .moved_o          (spray_moved),
    .busy_o           (spray_busy),
    .clearing_o       (spray_clearing)
  );

  uetnic_link_pacer u_link_pacer (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .settings_i     (settings_i),
    .first_valid_i  (chosen_valid_q),
    .first_i        (chosen_q.control ? 14'd16 : ((chosen_q.packet.piece.manner.read ? 14'd0 :
        chosen_q.packet.piece.length) + {8'd0, chosen_q.packet.piece.manner.headroom})),
    .second_valid_i (answer_valid_i && answer_ready),
    .second_i       (answer_i.departure.length),
    .open_o         (link_pacer_open),
    .busy_o         (link_pacer_busy)
  );

  uetnic_fifo_requests u_requests (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (brief_valid_q),
    .in_i        ({!brief_q.order.control, brief_q.order.resent, brief_q.order.express,
        brief_q.order.unreadable, brief_q.order.packet.piece.manner.headroom, brief_q.parties.mac,
        brief_q.parties.ip, brief_q.parties.to.origin.domain, 2'd3, ((brief_q.parties.mode == 2'd1) ||
        (settings_i.spraying == 2'd2)) ? ({4'd0, brief_q.order.packet.pdc} ^ settings_i.seed[13:0]) :
        brief_q.order.close ? wander_q : spray_value, brief_q.order.control, brief_q.order.resent &&
        !brief_q.order.control, length_q, (brief_q.order.packet.piece.manner.mode == 2'd2) ? {64'd0,
        semantic[351:64]} : (brief_q.order.packet.piece.manner.mode == 2'd3) ? {96'd0, semantic[351:96]} :
        settings_i.rccc ? semantic : {32'd0, semantic[351:32]}, brief_q.order.control ? {control_header[7:0],
        control_header[15:8], control_header[23:16], control_header[31:24], control_header[39:32],
        control_header[47:40], control_header[55:48], control_header[63:56], control_header[71:64],
        control_header[79:72], control_header[87:80], control_header[95:88], control_header[103:96],
        control_header[111:104], control_header[119:112], control_header[127:120]} :
        (brief_q.order.packet.piece.manner.mode == 2'd2) ? {semantic[63:0], rudi_header[7:0],
        rudi_header[15:8], rudi_header[23:16], rudi_header[31:24], rudi_header[39:32], rudi_header[47:40],
        rudi_header[55:48], rudi_header[63:56]} : (brief_q.order.packet.piece.manner.mode == 2'd3) ?
        {semantic[95:0], uud_header[7:0], uud_header[15:8], uud_header[23:16], uud_header[31:24]} :
        settings_i.rccc ? {pds_header[7:0], pds_header[15:8], pds_header[23:16], pds_header[31:24],
        pds_header[39:32], pds_header[47:40], pds_header[55:48], pds_header[63:56], pds_header[71:64],
        pds_header[79:72], pds_header[87:80], pds_header[95:88], pds_header[103:96], pds_header[111:104],
        pds_header[119:112], pds_header[127:120]} : {semantic[31:0], pds_header[39:32], pds_header[47:40],
        pds_header[55:48], pds_header[63:56], pds_header[71:64], pds_header[79:72], pds_header[87:80],
        pds_header[95:88], pds_header[103:96], pds_header[111:104], pds_header[119:112],
        pds_header[127:120]}}),
    .out_valid_o (requests_out_valid),
    .out_o       (requests_out),
    .out_ready_i (requests_out_ready),
    .room_o      (requests_room),
    .busy_o      (requests_busy)
  );

  uetnic_emitter u_emitter (
    .clk_i             (clk_i),
    .rst_i             (rst_i),
    .packet_valid_i    (next_packet_valid),
    .packet_i          (next_packet),
    .packet_ready_o    (emitter_packet_ready),
    .fresh_valid_i     (fresh_beat_valid_i),
    .fresh_i           (fresh_beat_i),
    .fresh_ready_o     (emitter_fresh_ready),
    .resent_valid_i    (resent_beat_valid_i),
    .resent_i          (resent_beat_i),
    .resent_ready_o    (emitter_resent_ready),
    .express_valid_i   (express_beat_valid_i),
    .express_i         (express_beat_i),
    .express_ready_o   (emitter_express_ready),
    .departure_valid_o (emitter_departure_valid),
    .departure_o       (emitter_departure),
    .departure_ready_i (emitter_departure_ready),
    .beat_valid_o      (emitter_beat_valid),
    .beat_o            (emitter_beat),
    .beat_ready_i      (emitter_beat_ready),
    .busy_o            (emitter_busy)
  );

`ifndef SYNTHESIS
  logic departure_waited_q;
  logic beat_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) departure_waited_q <= 1'b0;
    else departure_waited_q <= emitter_departure_valid && !emitter_departure_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) beat_waited_q <= 1'b0;
    else beat_waited_q <= emitter_beat_valid && !emitter_beat_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!departure_waited_q || emitter_departure_valid)
        else $error("%m: departure was withdrawn before it was taken");
      assert (!beat_waited_q || emitter_beat_valid)
        else $error("%m: beat was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{now_i, fresh_arriving_i, beg_ready_q, close_i, opening_i, owed_i,
      answer_header_spdcid, brief_q};

endmodule
