// Code generated from dma/port.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The registers at the pins of one DMA channel. A soft reset leaves them alone: halt stops new descriptors,
// and quiet says that the engine has finished those it had.
module uetnic_dma_port (
  input  logic                         clk_i,
  input  logic                         rst_i,
  input  logic                         halt_i,
  input  logic                         read_status_valid_i,
  input  uetnic_pkg::status_w14_t      read_status_i,
  output logic                         read_status_valid_o,
  output uetnic_pkg::status_w14_t      read_status_o,
  input  logic                         write_status_valid_i,
  input  uetnic_pkg::status_w14_t      write_status_i,
  output logic                         write_status_valid_o,
  output uetnic_pkg::status_w14_t      write_status_o,
  input  logic                         ram_write0_valid_i,
  input  logic [10:0]                  ram_write0_row_i,
  input  logic [63:0]                  ram_write0_lanes_i,
  input  logic [511:0]                 ram_write0_data_i,
  output logic                         ram_write0_valid_o,
  output uetnic_pkg::ram_write_t       ram_write0_o,
  input  logic                         ram_write1_valid_i,
  input  logic [10:0]                  ram_write1_row_i,
  input  logic [63:0]                  ram_write1_lanes_i,
  input  logic [511:0]                 ram_write1_data_i,
  output logic                         ram_write1_valid_o,
  output uetnic_pkg::ram_write_t       ram_write1_o,
  input  logic                         ram_read0_pins_valid_i,
  input  logic [10:0]                  ram_read0_pins_i,
  output logic                         ram_read0_pins_ready_o,
  output logic                         ram_read0_valid_o,
  output logic [10:0]                  ram_read0_o,
  input  logic                         ram_read1_pins_valid_i,
  input  logic [10:0]                  ram_read1_pins_i,
  output logic                         ram_read1_pins_ready_o,
  output logic                         ram_read1_valid_o,
  output logic [10:0]                  ram_read1_o,
  input  logic                         read_desc_valid_i,
  input  uetnic_pkg::descriptor_w110_t read_desc_i,
  output logic                         read_desc_ready_o,
  output logic                         read_desc_pins_valid_o,
  output uetnic_pkg::descriptor_w110_t read_desc_pins_o,
  input  logic                         read_desc_pins_ready_i,
  input  logic                         write_desc_valid_i,
  input  uetnic_pkg::descriptor_w110_t write_desc_i,
  output logic                         write_desc_ready_o,
  output logic                         write_desc_pins_valid_o,
  output uetnic_pkg::descriptor_w110_t write_desc_pins_o,
  input  logic                         write_desc_pins_ready_i,
  input  logic [511:0]                 ram_data0_i,
  output logic                         ram_data0_pins_valid_o,
  output logic [511:0]                 ram_data0_pins_o,
  input  logic                         ram_data0_pins_ready_i,
  input  logic                         ram_data1_i,
  output logic                         ram_data1_pins_valid_o,
  output logic                         ram_data1_pins_o,
  input  logic                         ram_data1_pins_ready_i,
  output logic                         quiet_o,
  output logic                         busy_o
);

  uetnic_pkg::status_w14_t      read_status_q;
  logic                         read_status_valid_q;
  uetnic_pkg::status_w14_t      write_status_q;
  logic                         write_status_valid_q;
  uetnic_pkg::ram_write_t       ram_write0_q;
  logic                         ram_write0_valid_q;
  uetnic_pkg::ram_write_t       ram_write1_q;
  logic                         ram_write1_valid_q;
  logic                         ram_read0_pins_ready;
  logic                         ram_read0_spare_valid_q;
  logic [10:0]                  ram_read0_spare_q;
  logic                         ram_read0_oldest_ready;
  logic                         ram_read0_valid_q;
  logic [10:0]                  ram_read0_q;
  logic                         ram_read0_ready;
  logic                         ram_read0_shown_valid_q;
  logic                         ram_read0_shown_ready;
  logic                         ram_read1_pins_ready;
  logic                         ram_read1_spare_valid_q;
  logic [10:0]                  ram_read1_spare_q;
  logic                         ram_read1_oldest_ready;
  logic                         ram_read1_valid_q;
  logic [10:0]                  ram_read1_q;
  logic                         ram_read1_ready;
  logic                         ram_read1_shown_valid_q;
  logic                         ram_read1_shown_ready;
  logic                         read_desc_ready;
  logic                         read_desc_allowed_ready;
  logic                         read_desc_held_valid_q;
  uetnic_pkg::descriptor_w110_t read_desc_held_q;
  logic                         read_desc_held_ready;
  // Descriptors that lack their status.
  logic [13:0]                  reads_open_q;
  logic                         write_desc_ready;
  logic                         write_desc_allowed_ready;
  logic                         write_desc_held_valid_q;
  uetnic_pkg::descriptor_w110_t write_desc_held_q;
  logic                         write_desc_held_ready;
  // Descriptors that lack their status.
  logic [13:0]                  writes_open_q;
  logic                         ram_data0_valid_q;
  logic [511:0]                 ram_data0_q;
  logic                         ram_data0_ready;
  logic                         ram_data1_valid_q;
  logic                         ram_data1_q;
  logic                         ram_data1_ready;
  logic                         quiet_q;
  logic                         busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (read_status_valid_i) read_status_q <= read_status_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) read_status_valid_q <= 1'b0;
    else read_status_valid_q <= read_status_valid_i;
  end

  assign read_status_valid_o = read_status_valid_q;
  assign read_status_o       = read_status_q;

  always_ff @(posedge clk_i) begin
    if (write_status_valid_i) write_status_q <= write_status_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) write_status_valid_q <= 1'b0;
    else write_status_valid_q <= write_status_valid_i;
  end

  assign write_status_valid_o = write_status_valid_q;
  assign write_status_o       = write_status_q;

  always_ff @(posedge clk_i) begin
    if (ram_write0_valid_i) begin
      ram_write0_q.row   <= ram_write0_row_i;
      ram_write0_q.lanes <= ram_write0_lanes_i;
      ram_write0_q.data  <= ram_write0_data_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_write0_valid_q <= 1'b0;
    else ram_write0_valid_q <= ram_write0_valid_i;
  end

  assign ram_write0_valid_o = ram_write0_valid_q;
  assign ram_write0_o       = ram_write0_q;

  always_ff @(posedge clk_i) begin
    if (ram_write1_valid_i) begin
      ram_write1_q.row   <= ram_write1_row_i;
      ram_write1_q.lanes <= ram_write1_lanes_i;
      ram_write1_q.data  <= ram_write1_data_i;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_write1_valid_q <= 1'b0;
    else ram_write1_valid_q <= ram_write1_valid_i;
  end

  assign ram_write1_valid_o     = ram_write1_valid_q;
  assign ram_write1_o           = ram_write1_q;
  assign ram_read0_pins_ready   = !ram_read0_spare_valid_q;
  assign ram_read0_pins_ready_o = ram_read0_pins_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_read0_spare_valid_q <= 1'b0;
    else ram_read0_spare_valid_q <= (ram_read0_spare_valid_q || ram_read0_pins_valid_i) &&
        !ram_read0_oldest_ready;
  end

  always_ff @(posedge clk_i) begin
    if (ram_read0_pins_valid_i && ram_read0_pins_ready && !ram_read0_oldest_ready) ram_read0_spare_q <=
        ram_read0_pins_i;
  end

  assign ram_read0_oldest_ready = !ram_read0_valid_q || ram_read0_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_read0_valid_q <= 1'b0;
    else if (ram_read0_oldest_ready) ram_read0_valid_q <= ram_read0_spare_valid_q || ram_read0_pins_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if ((ram_read0_spare_valid_q || ram_read0_pins_valid_i) && ram_read0_oldest_ready) ram_read0_q <=
        ram_read0_spare_valid_q ? ram_read0_spare_q : ram_read0_pins_i;
  end

  assign ram_read0_ready = !ram_read0_shown_valid_q || ram_read0_shown_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_read0_shown_valid_q <= 1'b0;
    else if (ram_read0_ready) ram_read0_shown_valid_q <= ram_read0_valid_q;
  end

  assign ram_read0_shown_ready  = !ram_data0_valid_q || ram_data0_ready;
  assign ram_read0_valid_o      = ram_read0_valid_q && ram_read0_ready;
  assign ram_read0_o            = ram_read0_q;
  assign ram_read1_pins_ready   = !ram_read1_spare_valid_q;
  assign ram_read1_pins_ready_o = ram_read1_pins_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_read1_spare_valid_q <= 1'b0;
    else ram_read1_spare_valid_q <= (ram_read1_spare_valid_q || ram_read1_pins_valid_i) &&
        !ram_read1_oldest_ready;
  end

  always_ff @(posedge clk_i) begin
    if (ram_read1_pins_valid_i && ram_read1_pins_ready && !ram_read1_oldest_ready) ram_read1_spare_q <=
        ram_read1_pins_i;
  end

  assign ram_read1_oldest_ready = !ram_read1_valid_q || ram_read1_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_read1_valid_q <= 1'b0;
    else if (ram_read1_oldest_ready) ram_read1_valid_q <= ram_read1_spare_valid_q || ram_read1_pins_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if ((ram_read1_spare_valid_q || ram_read1_pins_valid_i) && ram_read1_oldest_ready) ram_read1_q <=
        ram_read1_spare_valid_q ? ram_read1_spare_q : ram_read1_pins_i;
  end

  assign ram_read1_ready = !ram_read1_shown_valid_q || ram_read1_shown_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_read1_shown_valid_q <= 1'b0;
    else if (ram_read1_ready) ram_read1_shown_valid_q <= ram_read1_valid_q;
  end

  assign ram_read1_shown_ready   = !ram_data1_valid_q || ram_data1_ready;
  assign ram_read1_valid_o       = ram_read1_valid_q && ram_read1_ready;
  assign ram_read1_o             = ram_read1_q;
  assign read_desc_ready         = read_desc_allowed_ready && !halt_i;
  assign read_desc_ready_o       = read_desc_ready;
  assign read_desc_allowed_ready = !read_desc_held_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) read_desc_held_valid_q <= 1'b0;
    else read_desc_held_valid_q <= read_desc_held_valid_q ? !read_desc_held_ready : (read_desc_valid_i &&
        !halt_i);
  end

  always_ff @(posedge clk_i) begin
    if (read_desc_valid_i && !halt_i && read_desc_allowed_ready) read_desc_held_q <= read_desc_i;
  end

  assign read_desc_held_ready   = read_desc_pins_ready_i;
  assign read_desc_pins_valid_o = read_desc_held_valid_q;
  assign read_desc_pins_o       = read_desc_held_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) reads_open_q <= 14'd0;
    else reads_open_q <= ((read_desc_valid_i && !halt_i && read_desc_allowed_ready) ^ read_status_valid_q) ?
        ((read_desc_valid_i && !halt_i && read_desc_allowed_ready) ? (reads_open_q + 14'd1) : (reads_open_q -
        14'd1)) : reads_open_q;
  end

  assign write_desc_ready         = write_desc_allowed_ready && !halt_i;
  assign write_desc_ready_o       = write_desc_ready;
  assign write_desc_allowed_ready = !write_desc_held_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) write_desc_held_valid_q <= 1'b0;
    else write_desc_held_valid_q <= write_desc_held_valid_q ? !write_desc_held_ready : (write_desc_valid_i &&
        !halt_i);
  end

  always_ff @(posedge clk_i) begin
    if (write_desc_valid_i && !halt_i && write_desc_allowed_ready) write_desc_held_q <= write_desc_i;
  end

  assign write_desc_held_ready   = write_desc_pins_ready_i;
  assign write_desc_pins_valid_o = write_desc_held_valid_q;
  assign write_desc_pins_o       = write_desc_held_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) writes_open_q <= 14'd0;
    else writes_open_q <= ((write_desc_valid_i && !halt_i && write_desc_allowed_ready) ^ write_status_valid_q)
        ? ((write_desc_valid_i && !halt_i && write_desc_allowed_ready) ? (writes_open_q + 14'd1) :
        (writes_open_q - 14'd1)) : writes_open_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_data0_valid_q <= 1'b0;
    else if (ram_read0_shown_ready) ram_data0_valid_q <= ram_read0_shown_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (ram_read0_shown_valid_q && ram_read0_shown_ready) ram_data0_q <= ram_data0_i;
  end

  assign ram_data0_ready        = ram_data0_pins_ready_i;
  assign ram_data0_pins_valid_o = ram_data0_valid_q;
  assign ram_data0_pins_o       = ram_data0_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_data1_valid_q <= 1'b0;
    else if (ram_read1_shown_ready) ram_data1_valid_q <= ram_read1_shown_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (ram_read1_shown_valid_q && ram_read1_shown_ready) ram_data1_q <= ram_data1_i;
  end

  assign ram_data1_ready        = ram_data1_pins_ready_i;
  assign ram_data1_pins_valid_o = ram_data1_valid_q;
  assign ram_data1_pins_o       = ram_data1_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) quiet_q <= 1'b0;
    else quiet_q <= !((|reads_open_q) || (|writes_open_q));
  end

  assign quiet_o = quiet_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= ram_read0_valid_q || ram_read0_shown_valid_q || ram_read1_valid_q ||
        ram_read1_shown_valid_q || read_desc_held_valid_q || write_desc_held_valid_q || ram_data0_valid_q ||
        ram_data1_valid_q;
  end

  assign busy_o = busy_tap_q;

`ifndef SYNTHESIS
  logic read_desc_pins_waited_q;
  logic write_desc_pins_waited_q;
  logic ram_data0_pins_waited_q;
  logic ram_data1_pins_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) read_desc_pins_waited_q <= 1'b0;
    else read_desc_pins_waited_q <= read_desc_held_valid_q && !read_desc_held_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) write_desc_pins_waited_q <= 1'b0;
    else write_desc_pins_waited_q <= write_desc_held_valid_q && !write_desc_held_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_data0_pins_waited_q <= 1'b0;
    else ram_data0_pins_waited_q <= ram_data0_valid_q && !ram_data0_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ram_data1_pins_waited_q <= 1'b0;
    else ram_data1_pins_waited_q <= ram_data1_valid_q && !ram_data1_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!read_desc_pins_waited_q || read_desc_held_valid_q)
        else $error("%m: read_desc_pins was withdrawn before it was taken");
      assert (!write_desc_pins_waited_q || write_desc_held_valid_q)
        else $error("%m: write_desc_pins was withdrawn before it was taken");
      assert (!ram_data0_pins_waited_q || ram_data0_valid_q)
        else $error("%m: ram_data0_pins was withdrawn before it was taken");
      assert (!ram_data1_pins_waited_q || ram_data1_valid_q)
        else $error("%m: ram_data1_pins was withdrawn before it was taken");
    end
  end
`endif

endmodule
