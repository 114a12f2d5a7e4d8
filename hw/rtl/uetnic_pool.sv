// Code generated from cells/pool.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Hands out free numbers: each once, and then those returned, oldest first.
module uetnic_pool (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       returned_valid_i,
  input  logic [9:0] returned_i,
  output logic       free_valid_o,
  output logic [9:0] free_o,
  input  logic       free_ready_i
);

  // The first number never handed out.
  logic [10:0] fresh_q;
  logic [10:0] write_q;
  logic [10:0] read_q;
  logic        loaded_q;
  logic        offered_q;
  logic        load;
  logic [9:0]  oldest_q;
  logic        offer;
  logic [9:0]  number_q;
  logic        free_ready;

  (* ram_style = "block" *) logic [9:0] numbers [1024];

  always_ff @(posedge clk_i) begin
    if (rst_i) fresh_q <= 11'd0;
    else if (offer && !fresh_q[10]) fresh_q <= fresh_q + 11'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) write_q <= 11'd0;
    else if (returned_valid_i) write_q <= write_q + 11'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) read_q <= 11'd0;
    else if (load) read_q <= read_q + 11'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loaded_q <= 1'b0;
    else if (load) loaded_q <= 1'b1;
    else if (offer && fresh_q[10]) loaded_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) offered_q <= 1'b0;
    else if (offer) offered_q <= 1'b1;
    else if (free_ready) offered_q <= 1'b0;
  end

  assign load = (write_q != read_q) && !loaded_q;

  always_ff @(posedge clk_i) begin
    if (load) oldest_q <= numbers[read_q[9:0]];
  end

  assign offer = !offered_q && (!fresh_q[10] || loaded_q);

  always_ff @(posedge clk_i) begin
    if (offer) number_q <= fresh_q[10] ? oldest_q : fresh_q[9:0];
  end

  assign free_ready   = free_ready_i;
  assign free_valid_o = offered_q;
  assign free_o       = number_q;

  always_ff @(posedge clk_i) begin
    if (returned_valid_i) numbers[write_q[9:0]] <= returned_i;
  end

`ifndef SYNTHESIS
  // The numbers below this have been handed out since reset.
  logic [10:0] known_q;
  logic        offer_given;
  logic        offer_back;
  logic        return_given;
  logic        return_back;
  // How many are out.
  logic [10:0] lent_q;
  logic [1:0]  withheld_q;
  logic        free_waited_q;

  (* ram_style = "distributed" *) logic [0:0] given [1024];

  (* ram_style = "distributed" *) logic [0:0] back [1024];

  always_ff @(posedge clk_i) begin
    if (rst_i) known_q <= 11'd0;
    else if (offered_q && free_ready && !known_q[10]) known_q <= known_q + 11'd1;
  end

  assign offer_given  = given[number_q];
  assign offer_back   = back[number_q];
  assign return_given = given[returned_i];
  assign return_back  = back[returned_i];

  always_ff @(posedge clk_i) begin
    if (rst_i) lent_q <= 11'd0;
    else if ((offered_q && free_ready) || returned_valid_i) lent_q <= ((offered_q && free_ready) ^
        returned_valid_i) ? ((offered_q && free_ready) ? (lent_q + 11'd1) : (lent_q - 11'd1)) : lent_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) withheld_q <= 2'd0;
    else withheld_q <= !(lent_q[10] || offered_q) ? (withheld_q + 2'd1) : 2'd0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) free_waited_q <= 1'b0;
    else free_waited_q <= offered_q && !free_ready;
  end

  always_ff @(posedge clk_i) begin
    if (offered_q && free_ready) given[number_q] <= !offer_back;
  end

  always_ff @(posedge clk_i) begin
    if (returned_valid_i) back[returned_i] <= return_given;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!offered_q || known_q[10] || (number_q == known_q[9:0]))
        else $error("%m: a number was skipped");
      assert (!(offered_q && ((offer_given ^ offer_back) && ({1'b0, number_q} < known_q))))
        else $error("%m: a number was handed out twice");
      assert (!returned_valid_i || ((return_given ^ return_back) && ({1'b0, returned_i} < known_q)))
        else $error("%m: a number was returned that was not out");
      assert (!(!(lent_q[10] || offered_q) && (withheld_q == 2'd2)))
        else $error("%m: a number was lost");
      assert (!free_waited_q || offered_q)
        else $error("%m: free was withdrawn before it was taken");
    end
  end
`endif

endmodule
