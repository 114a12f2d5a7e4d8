// A core for testing the shell. Registers start DMA and frames, and record when
// things happened; harness_test.go names them. It is not meant for synthesis.
module test_core #(
  parameter int W = 512,
  localparam int S = W > 256 ? W : 256,
  localparam int A = 17 - $clog2(2 * S / 8)
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic [47:0]      time_i,
  output logic             idle_o,
  output logic [47:0]      deadline_o,
  input  logic [23:0]      axil_awaddr_i,
  input  logic             axil_awvalid_i,
  output logic             axil_awready_o,
  input  logic [31:0]      axil_wdata_i,
  input  logic [3:0]       axil_wstrb_i,
  input  logic             axil_wvalid_i,
  output logic             axil_wready_o,
  output logic [1:0]       axil_bresp_o,
  output logic             axil_bvalid_o,
  input  logic             axil_bready_i,
  input  logic [23:0]      axil_araddr_i,
  input  logic             axil_arvalid_i,
  output logic             axil_arready_o,
  output logic [31:0]      axil_rdata_o,
  output logic [1:0]       axil_rresp_o,
  output logic             axil_rvalid_o,
  input  logic             axil_rready_i,
  output logic [63:0]      ctrl_dma_read_desc_dma_addr_o,
  output logic             ctrl_dma_read_desc_ram_sel_o,
  output logic [16:0]      ctrl_dma_read_desc_ram_addr_o,
  output logic [15:0]      ctrl_dma_read_desc_len_o,
  output logic [12:0]      ctrl_dma_read_desc_tag_o,
  output logic             ctrl_dma_read_desc_valid_o,
  input  logic             ctrl_dma_read_desc_ready_i,
  input  logic [12:0]      ctrl_dma_read_status_tag_i,
  input  logic [3:0]       ctrl_dma_read_status_error_i,
  input  logic             ctrl_dma_read_status_valid_i,
  output logic [63:0]      ctrl_dma_write_desc_dma_addr_o,
  output logic             ctrl_dma_write_desc_ram_sel_o,
  output logic [16:0]      ctrl_dma_write_desc_ram_addr_o,
  output logic [15:0]      ctrl_dma_write_desc_len_o,
  output logic [12:0]      ctrl_dma_write_desc_tag_o,
  output logic             ctrl_dma_write_desc_valid_o,
  input  logic             ctrl_dma_write_desc_ready_i,
  input  logic [12:0]      ctrl_dma_write_status_tag_i,
  input  logic [3:0]       ctrl_dma_write_status_error_i,
  input  logic             ctrl_dma_write_status_valid_i,
  input  logic [1:0]       ctrl_ram_wr_sel_i,
  input  logic [2*S/8-1:0] ctrl_ram_wr_be_i,
  input  logic [2*A-1:0]   ctrl_ram_wr_addr_i,
  input  logic [2*S-1:0]   ctrl_ram_wr_data_i,
  input  logic [1:0]       ctrl_ram_wr_valid_i,
  output logic [1:0]       ctrl_ram_wr_ready_o,
  output logic [1:0]       ctrl_ram_wr_done_o,
  input  logic [1:0]       ctrl_ram_rd_sel_i,
  input  logic [2*A-1:0]   ctrl_ram_rd_addr_i,
  input  logic [1:0]       ctrl_ram_rd_valid_i,
  output logic [1:0]       ctrl_ram_rd_ready_o,
  output logic [2*S-1:0]   ctrl_ram_rd_resp_data_o,
  output logic [1:0]       ctrl_ram_rd_resp_valid_o,
  input  logic [1:0]       ctrl_ram_rd_resp_ready_i,
  output logic [63:0]      data_dma_read_desc_dma_addr_o,
  output logic             data_dma_read_desc_ram_sel_o,
  output logic [16:0]      data_dma_read_desc_ram_addr_o,
  output logic [15:0]      data_dma_read_desc_len_o,
  output logic [12:0]      data_dma_read_desc_tag_o,
  output logic             data_dma_read_desc_valid_o,
  input  logic             data_dma_read_desc_ready_i,
  input  logic [12:0]      data_dma_read_status_tag_i,
  input  logic [3:0]       data_dma_read_status_error_i,
  input  logic             data_dma_read_status_valid_i,
  output logic [63:0]      data_dma_write_desc_dma_addr_o,
  output logic             data_dma_write_desc_ram_sel_o,
  output logic [16:0]      data_dma_write_desc_ram_addr_o,
  output logic [15:0]      data_dma_write_desc_len_o,
  output logic [12:0]      data_dma_write_desc_tag_o,
  output logic             data_dma_write_desc_valid_o,
  input  logic             data_dma_write_desc_ready_i,
  input  logic [12:0]      data_dma_write_status_tag_i,
  input  logic [3:0]       data_dma_write_status_error_i,
  input  logic             data_dma_write_status_valid_i,
  input  logic [1:0]       data_ram_wr_sel_i,
  input  logic [2*S/8-1:0] data_ram_wr_be_i,
  input  logic [2*A-1:0]   data_ram_wr_addr_i,
  input  logic [2*S-1:0]   data_ram_wr_data_i,
  input  logic [1:0]       data_ram_wr_valid_i,
  output logic [1:0]       data_ram_wr_ready_o,
  output logic [1:0]       data_ram_wr_done_o,
  input  logic [1:0]       data_ram_rd_sel_i,
  input  logic [2*A-1:0]   data_ram_rd_addr_i,
  input  logic [1:0]       data_ram_rd_valid_i,
  output logic [1:0]       data_ram_rd_ready_o,
  output logic [2*S-1:0]   data_ram_rd_resp_data_o,
  output logic [1:0]       data_ram_rd_resp_valid_o,
  input  logic [1:0]       data_ram_rd_resp_ready_i,
  output logic [W-1:0]     tx_data_o,
  output logic [W/8-1:0]   tx_keep_o,
  output logic             tx_last_o,
  output logic             tx_valid_o,
  input  logic             tx_ready_i,
  input  logic [W-1:0]     rx_data_i,
  input  logic [W/8-1:0]   rx_keep_i,
  input  logic             rx_last_i,
  input  logic             rx_bad_i,
  input  logic             rx_valid_i
);
  localparam int B = W / 8;
  localparam int Pause = 1, Fickle = 2, Restless = 3, Mute = 4, Liar = 5, Holes = 6, Assertion = 7;

  logic [31:0] r [32];
  wire  [31:0] now = time_i[31:0];
  wire  [31:0] vice = r[15];

  // DMA engines: 0 ctrl read, 1 ctrl write, 2 data read, 3 data write.
  logic [110:0] desc [4];
  logic [3:0]   desc_valid;
  assign {ctrl_dma_read_desc_dma_addr_o, ctrl_dma_read_desc_ram_sel_o, ctrl_dma_read_desc_ram_addr_o,
          ctrl_dma_read_desc_len_o, ctrl_dma_read_desc_tag_o} = desc[0];
  assign {ctrl_dma_write_desc_dma_addr_o, ctrl_dma_write_desc_ram_sel_o, ctrl_dma_write_desc_ram_addr_o,
          ctrl_dma_write_desc_len_o, ctrl_dma_write_desc_tag_o} = desc[1];
  assign {data_dma_read_desc_dma_addr_o, data_dma_read_desc_ram_sel_o, data_dma_read_desc_ram_addr_o,
          data_dma_read_desc_len_o, data_dma_read_desc_tag_o} = desc[2];
  assign {data_dma_write_desc_dma_addr_o, data_dma_write_desc_ram_sel_o, data_dma_write_desc_ram_addr_o,
          data_dma_write_desc_len_o, data_dma_write_desc_tag_o} = desc[3];
  assign {data_dma_write_desc_valid_o, data_dma_read_desc_valid_o, ctrl_dma_write_desc_valid_o, ctrl_dma_read_desc_valid_o} = desc_valid;
  wire [3:0]  desc_ready = {data_dma_write_desc_ready_i, data_dma_read_desc_ready_i, ctrl_dma_write_desc_ready_i, ctrl_dma_read_desc_ready_i};
  wire [3:0]  status_valid = {data_dma_write_status_valid_i, data_dma_read_status_valid_i, ctrl_dma_write_status_valid_i, ctrl_dma_read_status_valid_i};
  wire [15:0] status_error = {data_dma_write_status_error_i, data_dma_read_status_error_i, ctrl_dma_write_status_error_i, ctrl_dma_read_status_error_i};
  wire [51:0] status_tag = {data_dma_write_status_tag_i, data_dma_read_status_tag_i, ctrl_dma_write_status_tag_i, ctrl_dma_read_status_tag_i};

  test_ram #(.S(S), .A(A)) ctrl_ram (
    .clk_i, .rst_i,
    .wr_sel_i(ctrl_ram_wr_sel_i), .wr_be_i(ctrl_ram_wr_be_i), .wr_addr_i(ctrl_ram_wr_addr_i),
    .wr_data_i(ctrl_ram_wr_data_i), .wr_valid_i(ctrl_ram_wr_valid_i),
    .wr_ready_o(ctrl_ram_wr_ready_o), .wr_done_o(ctrl_ram_wr_done_o),
    .rd_sel_i(ctrl_ram_rd_sel_i), .rd_addr_i(ctrl_ram_rd_addr_i), .rd_valid_i(ctrl_ram_rd_valid_i),
    .rd_ready_o(ctrl_ram_rd_ready_o), .rd_resp_data_o(ctrl_ram_rd_resp_data_o),
    .rd_resp_valid_o(ctrl_ram_rd_resp_valid_o), .rd_resp_ready_i(ctrl_ram_rd_resp_ready_i)
  );
  test_ram #(.S(S), .A(A)) data_ram (
    .clk_i, .rst_i,
    .wr_sel_i(data_ram_wr_sel_i), .wr_be_i(data_ram_wr_be_i), .wr_addr_i(data_ram_wr_addr_i),
    .wr_data_i(data_ram_wr_data_i), .wr_valid_i(data_ram_wr_valid_i),
    .wr_ready_o(data_ram_wr_ready_o), .wr_done_o(data_ram_wr_done_o),
    .rd_sel_i(data_ram_rd_sel_i), .rd_addr_i(data_ram_rd_addr_i), .rd_valid_i(data_ram_rd_valid_i),
    .rd_ready_o(data_ram_rd_ready_o), .rd_resp_data_o(data_ram_rd_resp_data_o),
    .rd_resp_valid_o(data_ram_rd_resp_valid_o), .rd_resp_ready_i(data_ram_rd_resp_ready_i)
  );

  // Byte i of the n-th frame sent is i + n.
  int tx_left, tx_at, tx_sent, rx_at;
  wire [31:0] tx_length = r[8];
  assign tx_valid_o = tx_left != 0 && !(vice == Pause && tx_at != 0);
  assign tx_last_o  = tx_at + B >= tx_length;
  always_comb for (int i = 0; i < B; i++) begin
    tx_data_o[8*i +: 8] = 8'(tx_at + i + tx_sent);
    tx_keep_o[i] = tx_at + i < tx_length && !(vice == Holes && i == 3);
  end

  logic [31:0] rx_hash;
  always_comb begin
    rx_hash = r[13];
    for (int i = 0; i < B; i++) if (rx_keep_i[i]) rx_hash = rx_hash * 31 + 32'(rx_data_i[8*i +: 8]);
  end

  // Like a pipelined core, it is slow to admit that it has work.
  logic [2:0] working;
  assign idle_o     = !working[2];
  assign deadline_o = r[14] == 0 || vice == Liar ? '1 : 48'(r[14]);

  logic        have_addr, have_data;
  logic [4:0]  index;
  logic [31:0] value;
  assign axil_awready_o = !have_addr;
  assign axil_wready_o  = !have_data;
  assign axil_arready_o = !axil_rvalid_o && vice != Mute;
  assign axil_bresp_o   = 0;

  always_ff @(posedge clk_i) begin
    working <= {working[1:0], tx_left != 0};

    desc_valid <= vice == Fickle ? '0 : desc_valid & ~desc_ready;
    if (vice == Restless) for (int e = 0; e < 4; e++) desc[e][12:0] <= now[12:0];
    for (int e = 0; e < 4; e++) if (status_valid[e]) begin
      r[16 + e] <= now;
      r[20 + e] <= {r[20 + e][31:20] + 12'd1, status_error[4*e +: 4], 3'b0, status_tag[13*e +: 13]};
    end

    if (tx_valid_o && tx_ready_i) begin
      tx_at <= tx_last_o ? 0 : tx_at + B;
      if (tx_last_o) begin
        tx_left <= tx_left - 1;
        tx_sent <= tx_sent + 1;
        r[24]   <= now;
      end
    end
    if (r[14] != 0 && time_i == 48'(r[14])) begin
      tx_left <= 1;
      r[14]   <= 0;
    end

    if (rx_valid_i) begin
      r[13] <= rx_hash;
      rx_at <= rx_last_i ? 0 : rx_at + B;
      if (rx_at == 0) r[10] <= now;
      if (rx_last_i) begin
        r[11] <= now;
        r[12] <= r[12] + {15'b0, rx_bad_i, 16'd1};
        if (r[25] != 0) tx_left <= 1;
      end
    end

    if (axil_awvalid_i && axil_awready_o) {have_addr, index} <= {1'b1, axil_awaddr_i[6:2]};
    if (axil_wvalid_i && axil_wready_o) {have_data, value} <= {1'b1, axil_wdata_i};
    if (axil_bready_i) axil_bvalid_o <= 0;
    if (have_addr && have_data && !axil_bvalid_o) begin
      {have_addr, have_data, axil_bvalid_o} <= 3'b001;
      r[index] <= value;
      r[1]     <= now;
      if (index == 9) tx_left <= value;
      if (index == 7) for (int e = 0; e < 4; e++) if (value[e]) begin
        desc[e]       <= {r[3], r[2], r[4][17:0], r[5][15:0], r[6][12:0]};
        desc_valid[e] <= 1;
      end
    end

    if (axil_rready_i) axil_rvalid_o <= 0;
    if (axil_arvalid_i && axil_arready_o) begin
      axil_rvalid_o <= 1;
      axil_rdata_o  <= r[axil_araddr_i[6:2]];
      axil_rresp_o  <= axil_araddr_i < 128 ? 2'd0 : 2'd3;
    end

    if (rst_i) begin
      for (int i = 0; i < 32; i++) r[i] <= 0;
      {desc_valid, working, have_addr, have_data, axil_bvalid_o, axil_rvalid_o} <= '0;
      {tx_left, tx_at, tx_sent, rx_at} <= '0;
    end else assert (vice != Assertion) else $error("asked to fail");
  end
endmodule

// Two RAMs of 128 KiB, chosen by sel, that answer in one cycle.
module test_ram #(
  parameter int S = 512,
  parameter int A = 10
) (
  input  logic             clk_i, rst_i,
  input  logic [1:0]       wr_sel_i, wr_valid_i, rd_sel_i, rd_valid_i, rd_resp_ready_i,
  input  logic [2*S/8-1:0] wr_be_i,
  input  logic [2*A-1:0]   wr_addr_i, rd_addr_i,
  input  logic [2*S-1:0]   wr_data_i,
  output logic [1:0]       wr_ready_o, wr_done_o, rd_ready_o, rd_resp_valid_o,
  output logic [2*S-1:0]   rd_resp_data_o
);
  assign wr_ready_o = '1;

  for (genvar s = 0; s < 2; s++) begin : g_segment
    logic [S-1:0] mem [2 << A];
    logic [S-1:0] responses [4];
    logic [2:0]   head, tail;
    logic [S-1:0] mask;
    wire  [A:0]   row = {wr_sel_i[s], wr_addr_i[A*s +: A]};

    always_comb for (int i = 0; i < S / 8; i++) mask[8*i +: 8] = {8{wr_be_i[s*S/8 + i]}};
    assign rd_ready_o[s]            = 3'(tail - head) != 4;
    assign rd_resp_valid_o[s]       = tail != head;
    assign rd_resp_data_o[S*s +: S] = responses[head[1:0]];

    always_ff @(posedge clk_i) begin
      wr_done_o[s] <= wr_valid_i[s];
      if (wr_valid_i[s]) mem[row] <= mem[row] & ~mask | wr_data_i[S*s +: S] & mask;
      if (rd_valid_i[s] && rd_ready_o[s]) begin
        responses[tail[1:0]] <= mem[{rd_sel_i[s], rd_addr_i[A*s +: A]}];
        tail <= tail + 1;
      end
      if (rd_resp_valid_o[s] && rd_resp_ready_i[s]) head <= head + 1;
      if (rst_i) {head, tail} <= '0;
    end
  end
endmodule
