// Code generated from csr/host.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The AXI-Lite slave. It answers every access with OKAY, in a soft reset too, and takes a write every other
// cycle. It refuses a write of less than a whole register, and any write before the card is ready.
module uetnic_register_port (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        ready_i,
  input  logic [23:0]                 awaddr_i,
  input  logic                        awvalid_i,
  output logic                        awready_o,
  input  logic [31:0]                 wdata_i,
  input  logic [3:0]                  wstrb_i,
  input  logic                        wvalid_i,
  output logic                        wready_o,
  output logic [1:0]                  bresp_o,
  output logic                        bvalid_o,
  input  logic                        bready_i,
  output logic                        write_valid_o,
  output uetnic_pkg::register_write_t write_o,
  output logic                        doorbell_valid_o,
  output uetnic_pkg::doorbell_t       doorbell_o,
  output logic                        credit_valid_o,
  output uetnic_pkg::credit_t         credit_o,
  output logic                        reset_asked_o,
  output logic                        refused_o,
  output logic                        push_valid_o,
  output uetnic_pkg::push_word_t      push_o,
  input  logic [31:0]                 answer_i,
  input  logic [23:0]                 araddr_i,
  input  logic                        arvalid_i,
  output logic                        arready_o,
  output logic [31:0]                 rdata_o,
  output logic [1:0]                  rresp_o,
  output logic                        rvalid_o,
  input  logic                        rready_i,
  output logic                        read_valid_o,
  output logic [23:0]                 read_o,
  output logic                        busy_o
);

  logic [11:0]                doorbell_page;
  logic                       aw_in_ready;
  logic                       aw_valid_q;
  uetnic_pkg::write_address_t aw_q;
  logic                       aw_ready;
  logic                       w_in_ready;
  logic                       w_valid_q;
  uetnic_pkg::write_data_t    w_q;
  logic                       w_ready;
  logic                       writing;
  logic                       b_valid_q;
  logic                       allowed;
  logic [15:0]                doorbell_posted;
  logic                       doorbell_pushed;
  logic [14:0]                doorbell_slot;
  logic [15:0]                credit_events;
  logic [15:0]                credit_units;
  logic                       control_reset;
  // No fault while the card is not ready, since it is then resetting already.
  logic                       is_reset;
  logic                       ar_in_ready;
  logic                       ar_valid_q;
  logic [23:0]                ar_q;
  logic                       ar_ready;
  logic                       answered_q;
  logic [31:0]                rdata_q;
  logic                       r_valid_q;
  logic                       busy_tap_q;

  assign doorbell_page = awaddr_i[23:12] - 12'd16;
  assign aw_in_ready   = !aw_valid_q;
  assign awready_o     = aw_in_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) aw_valid_q <= 1'b0;
    else aw_valid_q <= aw_valid_q ? !aw_ready : awvalid_i;
  end

  always_ff @(posedge clk_i) begin
    if (awvalid_i && aw_in_ready) begin
      aw_q.doorbell <= !(|doorbell_page[11:4]) && ({awaddr_i[11:2], 2'd0} == 12'd0);
      aw_q.credit   <= !(|doorbell_page[11:4]) && ({awaddr_i[11:2], 2'd0} == 12'd4);
      aw_q.push     <= !(|doorbell_page[11:4]) && awaddr_i[11];
      aw_q.endpoint <= doorbell_page[3:0];
      aw_q.address  <= {awaddr_i[23:2], 2'd0};
    end
  end

  assign aw_ready   = writing;
  assign w_in_ready = !w_valid_q;
  assign wready_o   = w_in_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) w_valid_q <= 1'b0;
    else w_valid_q <= w_valid_q ? !w_ready : wvalid_i;
  end

  always_ff @(posedge clk_i) begin
    if (wvalid_i && w_in_ready) begin
      w_q.whole <= &wstrb_i;
      w_q.value <= wdata_i;
    end
  end

  assign w_ready = writing;
  assign writing = aw_valid_q && w_valid_q && !b_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) b_valid_q <= 1'b0;
    else if (writing) b_valid_q <= 1'b1;
    else if (bready_i) b_valid_q <= 1'b0;
  end

  assign bresp_o             = uetnic_pkg::AxiOkay;
  assign bvalid_o            = b_valid_q;
  assign allowed             = ready_i && w_q.whole;
  assign doorbell_posted     = w_q.value[15:0];
  assign doorbell_pushed     = w_q.value[31];
  assign doorbell_slot       = w_q.value[30:16];
  assign credit_events       = w_q.value[15:0];
  assign credit_units        = w_q.value[31:16];
  assign control_reset       = w_q.value[0];
  assign is_reset            = (aw_q.address == uetnic_pkg::ControlOffset) && w_q.whole && control_reset;
  assign write_valid_o       = writing && allowed;
  assign write_o.address     = aw_q.address;
  assign write_o.value       = w_q.value;
  assign doorbell_valid_o    = writing && allowed && aw_q.doorbell;
  assign doorbell_o.endpoint = aw_q.endpoint;
  assign doorbell_o.posted   = doorbell_posted;
  assign doorbell_o.pushed   = doorbell_pushed;
  assign doorbell_o.slot     = doorbell_slot;
  assign credit_valid_o      = writing && allowed && aw_q.credit;
  assign credit_o.endpoint   = aw_q.endpoint;
  assign credit_o.events     = credit_events;
  assign credit_o.units      = credit_units;
  assign reset_asked_o       = writing && is_reset;
  assign refused_o           = writing && !allowed && !is_reset;
  assign push_valid_o        = writing && allowed && aw_q.push;
  assign push_o.endpoint     = aw_q.endpoint;
  assign push_o.window       = aw_q.address[10:7];
  assign push_o.index        = aw_q.address[6:2];
  assign push_o.value        = w_q.value;
  assign ar_in_ready         = !ar_valid_q;
  assign arready_o           = ar_in_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) ar_valid_q <= 1'b0;
    else ar_valid_q <= ar_valid_q ? !ar_ready : arvalid_i;
  end

  always_ff @(posedge clk_i) begin
    if (arvalid_i && ar_in_ready) ar_q <= {araddr_i[23:2], 2'd0};
  end

  assign ar_ready = !(answered_q || r_valid_q);

  always_ff @(posedge clk_i) begin
    if (rst_i) answered_q <= 1'b0;
    else answered_q <= ar_valid_q && ar_ready;
  end

  always_ff @(posedge clk_i) begin
    if (answered_q) rdata_q <= answer_i;
  end

  assign rdata_o = rdata_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) r_valid_q <= 1'b0;
    else if (answered_q) r_valid_q <= 1'b1;
    else if (rready_i) r_valid_q <= 1'b0;
  end

  assign rresp_o      = uetnic_pkg::AxiOkay;
  assign rvalid_o     = r_valid_q;
  assign read_valid_o = ar_valid_q && ar_ready;
  assign read_o       = ar_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= aw_valid_q || w_valid_q || b_valid_q || ar_valid_q || r_valid_q;
  end

  assign busy_o = busy_tap_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{awaddr_i, araddr_i};

endmodule
