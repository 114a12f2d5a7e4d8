// Code generated from sender/arrears.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Keeps a bitmap for each PDC of the packets that wait for window or credit to be resent. A bit may outlive
// its packet; the tracker has the last word.
module uetnic_arrears (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  arrear_valid_i,
  input  uetnic_pkg::arrear_t   arrear_i,
  input  logic                  head_valid_i,
  input  uetnic_pkg::pdc_head_t head_i,
  output logic                  take_valid_o,
  output uetnic_pkg::arrear_t   take_o,
  input  logic                  take_ready_i,
  output logic                  mark_room_o,
  output logic                  turn_room_o,
  output logic                  busy_o
);

  logic                queued_out_valid;
  uetnic_pkg::arrear_t queued_out;
  logic                queued_out_ready;
  logic                queued_room;
  logic [3:0]          spaced_recent_q;
  logic                spaced_ready;
  uetnic_pkg::arrear_t current_q;
  logic [255:0]        stored_q;
  logic [7:0]          heads_entry_q;
  logic                read_q;
  logic [255:0]        later_q;
  logic                later_valid_q;
  logic [255:0]        choices_q;
  logic                choices_valid_q;
  logic [7:0]          found_q;
  logic                found_valid_q;
  logic                takes_out_valid;
  uetnic_pkg::arrear_t takes_out;
  logic                takes_out_ready;
  logic                takes_room;
  logic [4:0]          inside_q;
  logic                queued_busy;
  logic                takes_busy;
  logic                busy_tap_q;

  (* ram_style = "block" *) logic [255:0] bitmaps [1024];

  (* ram_style = "block" *) logic [7:0] heads [1024];

  assign queued_out_ready = spaced_ready && !spaced_recent_q[0];

  always_ff @(posedge clk_i) begin
    if (rst_i) spaced_recent_q <= 4'd0;
    else if (queued_out_valid && !spaced_recent_q[0] && spaced_ready) spaced_recent_q <= 4'hf;
    else spaced_recent_q <= spaced_recent_q >> 1;
  end

  assign spaced_ready = 1'b1;

  always_ff @(posedge clk_i) begin
    if (queued_out_valid && !spaced_recent_q[0] && spaced_ready) current_q <= queued_out;
  end

  always_ff @(posedge clk_i) begin
    if (queued_out_valid && !spaced_recent_q[0] && spaced_ready) stored_q <= bitmaps[queued_out.owner.pdc];
  end

  always_ff @(posedge clk_i) begin
    if (queued_out_valid && !spaced_recent_q[0] && spaced_ready) heads_entry_q <= heads[queued_out.owner.pdc];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) read_q <= 1'b0;
    else read_q <= queued_out_valid && !spaced_recent_q[0] && spaced_ready;
  end

  always_ff @(posedge clk_i) begin
    if (read_q) later_q <= stored_q & (256'hffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff
        << heads_entry_q);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) later_valid_q <= 1'b0;
    else later_valid_q <= read_q;
  end

  always_ff @(posedge clk_i) begin
    if (later_valid_q) choices_q <= (|later_q) ? later_q : stored_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) choices_valid_q <= 1'b0;
    else choices_valid_q <= later_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (choices_valid_q) found_q <= current_q.takes ? {!(|choices_q[127:0]), (|choices_q[127:0]) ?
        {!(|choices_q[63:0]), (|choices_q[63:0]) ? {!(|choices_q[31:0]), (|choices_q[31:0]) ?
        {!(|choices_q[15:0]), (|choices_q[15:0]) ? {!(|choices_q[7:0]), (|choices_q[7:0]) ?
        {!(|choices_q[3:0]), (|choices_q[3:0]) ? {!(|choices_q[1:0]), (|choices_q[1:0]) ? !choices_q[0] :
        !choices_q[2]} : {!(|choices_q[5:4]), (|choices_q[5:4]) ? !choices_q[4] : !choices_q[6]}} :
        {!(|choices_q[11:8]), (|choices_q[11:8]) ? {!(|choices_q[9:8]), (|choices_q[9:8]) ? !choices_q[8] :
        !choices_q[10]} : {!(|choices_q[13:12]), (|choices_q[13:12]) ? !choices_q[12] : !choices_q[14]}}} :
        {!(|choices_q[23:16]), (|choices_q[23:16]) ? {!(|choices_q[19:16]), (|choices_q[19:16]) ?
        {!(|choices_q[17:16]), (|choices_q[17:16]) ? !choices_q[16] : !choices_q[18]} : {!(|choices_q[21:20]),
        (|choices_q[21:20]) ? !choices_q[20] : !choices_q[22]}} : {!(|choices_q[27:24]), (|choices_q[27:24]) ?
        {!(|choices_q[25:24]), (|choices_q[25:24]) ? !choices_q[24] : !choices_q[26]} : {!(|choices_q[29:28]),
        (|choices_q[29:28]) ? !choices_q[28] : !choices_q[30]}}}} : {!(|choices_q[47:32]), (|choices_q[47:32])
        ? {!(|choices_q[39:32]), (|choices_q[39:32]) ? {!(|choices_q[35:32]), (|choices_q[35:32]) ?
        {!(|choices_q[33:32]), (|choices_q[33:32]) ? !choices_q[32] : !choices_q[34]} : {!(|choices_q[37:36]),
        (|choices_q[37:36]) ? !choices_q[36] : !choices_q[38]}} : {!(|choices_q[43:40]), (|choices_q[43:40]) ?
        {!(|choices_q[41:40]), (|choices_q[41:40]) ? !choices_q[40] : !choices_q[42]} : {!(|choices_q[45:44]),
        (|choices_q[45:44]) ? !choices_q[44] : !choices_q[46]}}} : {!(|choices_q[55:48]), (|choices_q[55:48])
        ? {!(|choices_q[51:48]), (|choices_q[51:48]) ? {!(|choices_q[49:48]), (|choices_q[49:48]) ?
        !choices_q[48] : !choices_q[50]} : {!(|choices_q[53:52]), (|choices_q[53:52]) ? !choices_q[52] :
        !choices_q[54]}} : {!(|choices_q[59:56]), (|choices_q[59:56]) ? {!(|choices_q[57:56]),
        (|choices_q[57:56]) ? !choices_q[56] : !choices_q[58]} : {!(|choices_q[61:60]), (|choices_q[61:60]) ?
        !choices_q[60] : !choices_q[62]}}}}} : {!(|choices_q[95:64]), (|choices_q[95:64]) ?
        {!(|choices_q[79:64]), (|choices_q[79:64]) ? {!(|choices_q[71:64]), (|choices_q[71:64]) ?
        {!(|choices_q[67:64]), (|choices_q[67:64]) ? {!(|choices_q[65:64]), (|choices_q[65:64]) ?
        !choices_q[64] : !choices_q[66]} : {!(|choices_q[69:68]), (|choices_q[69:68]) ? !choices_q[68] :
        !choices_q[70]}} : {!(|choices_q[75:72]), (|choices_q[75:72]) ? {!(|choices_q[73:72]),
        (|choices_q[73:72]) ? !choices_q[72] : !choices_q[74]} : {!(|choices_q[77:76]), (|choices_q[77:76]) ?
        !choices_q[76] : !choices_q[78]}}} : {!(|choices_q[87:80]), (|choices_q[87:80]) ?
        {!(|choices_q[83:80]), (|choices_q[83:80]) ? {!(|choices_q[81:80]), (|choices_q[81:80]) ?
        !choices_q[80] : !choices_q[82]} : {!(|choices_q[85:84]), (|choices_q[85:84]) ? !choices_q[84] :
        !choices_q[86]}} : {!(|choices_q[91:88]), (|choices_q[91:88]) ? {!(|choices_q[89:88]),
        (|choices_q[89:88]) ? !choices_q[88] : !choices_q[90]} : {!(|choices_q[93:92]), (|choices_q[93:92]) ?
        !choices_q[92] : !choices_q[94]}}}} : {!(|choices_q[111:96]), (|choices_q[111:96]) ?
        {!(|choices_q[103:96]), (|choices_q[103:96]) ? {!(|choices_q[99:96]), (|choices_q[99:96]) ?
        {!(|choices_q[97:96]), (|choices_q[97:96]) ? !choices_q[96] : !choices_q[98]} :
        {!(|choices_q[101:100]), (|choices_q[101:100]) ? !choices_q[100] : !choices_q[102]}} :
        {!(|choices_q[107:104]), (|choices_q[107:104]) ? {!(|choices_q[105:104]), (|choices_q[105:104]) ?
        !choices_q[104] : !choices_q[106]} : {!(|choices_q[109:108]), (|choices_q[109:108]) ? !choices_q[108]
        : !choices_q[110]}}} : {!(|choices_q[119:112]), (|choices_q[119:112]) ? {!(|choices_q[115:112]),
        (|choices_q[115:112]) ? {!(|choices_q[113:112]), (|choices_q[113:112]) ? !choices_q[112] :
        !choices_q[114]} : {!(|choices_q[117:116]), (|choices_q[117:116]) ? !choices_q[116] :
        !choices_q[118]}} : {!(|choices_q[123:120]), (|choices_q[123:120]) ? {!(|choices_q[121:120]),
        (|choices_q[121:120]) ? !choices_q[120] : !choices_q[122]} : {!(|choices_q[125:124]),
        (|choices_q[125:124]) ? !choices_q[124] : !choices_q[126]}}}}}} : {!(|choices_q[191:128]),
        (|choices_q[191:128]) ? {!(|choices_q[159:128]), (|choices_q[159:128]) ? {!(|choices_q[143:128]),
        (|choices_q[143:128]) ? {!(|choices_q[135:128]), (|choices_q[135:128]) ? {!(|choices_q[131:128]),
        (|choices_q[131:128]) ? {!(|choices_q[129:128]), (|choices_q[129:128]) ? !choices_q[128] :
        !choices_q[130]} : {!(|choices_q[133:132]), (|choices_q[133:132]) ? !choices_q[132] :
        !choices_q[134]}} : {!(|choices_q[139:136]), (|choices_q[139:136]) ? {!(|choices_q[137:136]),
        (|choices_q[137:136]) ? !choices_q[136] : !choices_q[138]} : {!(|choices_q[141:140]),
        (|choices_q[141:140]) ? !choices_q[140] : !choices_q[142]}}} : {!(|choices_q[151:144]),
        (|choices_q[151:144]) ? {!(|choices_q[147:144]), (|choices_q[147:144]) ? {!(|choices_q[145:144]),
        (|choices_q[145:144]) ? !choices_q[144] : !choices_q[146]} : {!(|choices_q[149:148]),
        (|choices_q[149:148]) ? !choices_q[148] : !choices_q[150]}} : {!(|choices_q[155:152]),
        (|choices_q[155:152]) ? {!(|choices_q[153:152]), (|choices_q[153:152]) ? !choices_q[152] :
        !choices_q[154]} : {!(|choices_q[157:156]), (|choices_q[157:156]) ? !choices_q[156] :
        !choices_q[158]}}}} : {!(|choices_q[175:160]), (|choices_q[175:160]) ? {!(|choices_q[167:160]),
        (|choices_q[167:160]) ? {!(|choices_q[163:160]), (|choices_q[163:160]) ? {!(|choices_q[161:160]),
        (|choices_q[161:160]) ? !choices_q[160] : !choices_q[162]} : {!(|choices_q[165:164]),
        (|choices_q[165:164]) ? !choices_q[164] : !choices_q[166]}} : {!(|choices_q[171:168]),
        (|choices_q[171:168]) ? {!(|choices_q[169:168]), (|choices_q[169:168]) ? !choices_q[168] :
        !choices_q[170]} : {!(|choices_q[173:172]), (|choices_q[173:172]) ? !choices_q[172] :
        !choices_q[174]}}} : {!(|choices_q[183:176]), (|choices_q[183:176]) ? {!(|choices_q[179:176]),
        (|choices_q[179:176]) ? {!(|choices_q[177:176]), (|choices_q[177:176]) ? !choices_q[176] :
        !choices_q[178]} : {!(|choices_q[181:180]), (|choices_q[181:180]) ? !choices_q[180] :
        !choices_q[182]}} : {!(|choices_q[187:184]), (|choices_q[187:184]) ? {!(|choices_q[185:184]),
        (|choices_q[185:184]) ? !choices_q[184] : !choices_q[186]} : {!(|choices_q[189:188]),
        (|choices_q[189:188]) ? !choices_q[188] : !choices_q[190]}}}}} : {!(|choices_q[223:192]),
        (|choices_q[223:192]) ? {!(|choices_q[207:192]), (|choices_q[207:192]) ? {!(|choices_q[199:192]),
        (|choices_q[199:192]) ? {!(|choices_q[195:192]), (|choices_q[195:192]) ? {!(|choices_q[193:192]),
        (|choices_q[193:192]) ? !choices_q[192] : !choices_q[194]} : {!(|choices_q[197:196]),
        (|choices_q[197:196]) ? !choices_q[196] : !choices_q[198]}} : {!(|choices_q[203:200]),
        (|choices_q[203:200]) ? {!(|choices_q[201:200]), (|choices_q[201:200]) ? !choices_q[200] :
        !choices_q[202]} : {!(|choices_q[205:204]), (|choices_q[205:204]) ? !choices_q[204] :
        !choices_q[206]}}} : {!(|choices_q[215:208]), (|choices_q[215:208]) ? {!(|choices_q[211:208]),
        (|choices_q[211:208]) ? {!(|choices_q[209:208]), (|choices_q[209:208]) ? !choices_q[208] :
        !choices_q[210]} : {!(|choices_q[213:212]), (|choices_q[213:212]) ? !choices_q[212] :
        !choices_q[214]}} : {!(|choices_q[219:216]), (|choices_q[219:216]) ? {!(|choices_q[217:216]),
        (|choices_q[217:216]) ? !choices_q[216] : !choices_q[218]} : {!(|choices_q[221:220]),
        (|choices_q[221:220]) ? !choices_q[220] : !choices_q[222]}}}} : {!(|choices_q[239:224]),
        (|choices_q[239:224]) ? {!(|choices_q[231:224]), (|choices_q[231:224]) ? {!(|choices_q[227:224]),
        (|choices_q[227:224]) ? {!(|choices_q[225:224]), (|choices_q[225:224]) ? !choices_q[224] :
        !choices_q[226]} : {!(|choices_q[229:228]), (|choices_q[229:228]) ? !choices_q[228] :
        !choices_q[230]}} : {!(|choices_q[235:232]), (|choices_q[235:232]) ? {!(|choices_q[233:232]),
        (|choices_q[233:232]) ? !choices_q[232] : !choices_q[234]} : {!(|choices_q[237:236]),
        (|choices_q[237:236]) ? !choices_q[236] : !choices_q[238]}}} : {!(|choices_q[247:240]),
        (|choices_q[247:240]) ? {!(|choices_q[243:240]), (|choices_q[243:240]) ? {!(|choices_q[241:240]),
        (|choices_q[241:240]) ? !choices_q[240] : !choices_q[242]} : {!(|choices_q[245:244]),
        (|choices_q[245:244]) ? !choices_q[244] : !choices_q[246]}} : {!(|choices_q[251:248]),
        (|choices_q[251:248]) ? {!(|choices_q[249:248]), (|choices_q[249:248]) ? !choices_q[248] :
        !choices_q[250]} : {!(|choices_q[253:252]), (|choices_q[253:252]) ? !choices_q[252] :
        !choices_q[254]}}}}}}} : current_q.offset;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) found_valid_q <= 1'b0;
    else found_valid_q <= choices_valid_q;
  end

  assign takes_out_ready = take_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) inside_q <= 5'd0;
    else inside_q <= ((arrear_valid_i && arrear_i.takes) ^ (takes_out_valid && takes_out_ready)) ?
        ((arrear_valid_i && arrear_i.takes) ? (inside_q + 5'd1) : (inside_q - 5'd1)) : inside_q;
  end

  assign take_valid_o = takes_out_valid;
  assign take_o       = takes_out;
  assign mark_room_o  = queued_room;
  assign turn_room_o  = !(|inside_q[4:3]);

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= later_valid_q || choices_valid_q || found_valid_q || queued_busy || takes_busy;
  end

  assign busy_o = busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (found_valid_q) bitmaps[current_q.owner.pdc] <= current_q.takes ? (stored_q & ~(256'd1 << found_q)) :
        ((!current_q.first ? stored_q : 256'd0) | (256'd1 << found_q));
  end

  always_ff @(posedge clk_i) begin
    if (head_valid_i) heads[head_i.pdc] <= head_i.head[7:0];
  end

  uetnic_fifo_queued u_queued (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (arrear_valid_i),
    .in_i        (arrear_i),
    .out_valid_o (queued_out_valid),
    .out_o       (queued_out),
    .out_ready_i (queued_out_ready),
    .room_o      (queued_room),
    .busy_o      (queued_busy)
  );

  uetnic_fifo_takes u_takes (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (found_valid_q && current_q.takes),
    .in_i        ({current_q.takes, current_q.first, current_q.owner, found_q}),
    .out_valid_o (takes_out_valid),
    .out_o       (takes_out),
    .out_ready_i (takes_out_ready),
    .room_o      (takes_room),
    .busy_o      (takes_busy)
  );

`ifndef SYNTHESIS
  logic take_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) take_waited_q <= 1'b0;
    else take_waited_q <= takes_out_valid && !takes_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!take_waited_q || takes_out_valid)
        else $error("%m: take was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{head_i, choices_q, takes_room};

endmodule
