// Code generated from target/intent.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Finds what a request asks for, and whether the card serves that with its form of header and its delivery
// mode.
module uetnic_ses_intent (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  uetnic_pkg::steps_t      at_i,
  input  uetnic_pkg::claim_w765_t claim_i,
  output uetnic_pkg::intent_t     intent_o
);

  logic                loose;
  logic                plain;
  logic                restart;
  // The message has more than one packet.
  logic                several;
  uetnic_pkg::intent_t intent_q;

  assign loose   = (claim_i.summary.opcode == uetnic_pkg::SesOpRendezvousSend) || (claim_i.summary.opcode ==
      uetnic_pkg::SesOpRendezvousTsend) || ((claim_i.summary.opcode == uetnic_pkg::SesOpTsendAtomic) ||
      (claim_i.summary.opcode == uetnic_pkg::SesOpTsendFetchAtomic)) || (claim_i.summary.opcode ==
      uetnic_pkg::SesOpDeferrableRtr);
  assign plain   = (claim_i.summary.opcode == uetnic_pkg::SesOpDatagramSend) || ((claim_i.summary.opcode ==
      uetnic_pkg::SesOpSend) || (claim_i.summary.opcode == uetnic_pkg::SesOpTaggedSend));
  assign restart = ((claim_i.summary.opcode == uetnic_pkg::SesOpDeferrableSend) || (claim_i.summary.opcode ==
      uetnic_pkg::SesOpDeferrableTsend)) && (|claim_i.summary.buffer_offset[31:0]);
  assign several = claim_i.mtu[1] ? (claim_i.mtu[0] ? ((|claim_i.summary.request_length[31:14]) ||
      (claim_i.summary.request_length[13] && (|claim_i.summary.request_length[12:0]))) :
      ((|claim_i.summary.request_length[31:13]) || (claim_i.summary.request_length[12] &&
      (|claim_i.summary.request_length[11:0])))) : claim_i.mtu[0] ? ((|claim_i.summary.request_length[31:12])
      || (claim_i.summary.request_length[11] && (|claim_i.summary.request_length[10:0]))) :
      ((|claim_i.summary.request_length[31:11]) || (claim_i.summary.request_length[10] &&
      (|claim_i.summary.request_length[9:0])));

  always_ff @(posedge clk_i) begin
    if (at_i.first) begin
      intent_q.action.writes   <= (claim_i.summary.opcode == uetnic_pkg::SesOpWrite) || restart;
      intent_q.action.carries  <= plain || loose || (((claim_i.summary.opcode ==
          uetnic_pkg::SesOpDeferrableSend) || (claim_i.summary.opcode == uetnic_pkg::SesOpDeferrableTsend)) &&
          !restart && !several);
      intent_q.action.posts    <= plain || loose || (((claim_i.summary.opcode ==
          uetnic_pkg::SesOpDeferrableSend) || (claim_i.summary.opcode == uetnic_pkg::SesOpDeferrableTsend)) &&
          !restart && !several) || (((claim_i.summary.opcode == uetnic_pkg::SesOpDeferrableSend) ||
          (claim_i.summary.opcode == uetnic_pkg::SesOpDeferrableTsend)) && !restart && several &&
          claim_i.summary.first) || ((claim_i.summary.opcode == uetnic_pkg::SesOpWrite) &&
          claim_i.summary.has_data) || (restart && claim_i.summary.first);
      intent_q.action.defers   <= ((claim_i.summary.opcode == uetnic_pkg::SesOpDeferrableSend) ||
          (claim_i.summary.opcode == uetnic_pkg::SesOpDeferrableTsend)) && !restart && several &&
          claim_i.summary.first;
      intent_q.action.reads    <= claim_i.summary.opcode == uetnic_pkg::SesOpRead;
      intent_q.action.atomic   <= (claim_i.summary.opcode == uetnic_pkg::SesOpAtomic) ||
          (claim_i.summary.opcode == uetnic_pkg::SesOpFetchingAtomic);
      intent_q.action.fetches  <= claim_i.summary.opcode == uetnic_pkg::SesOpFetchingAtomic;
      intent_q.action.delivers <= 1'b0;
      intent_q.restart         <= restart;
      intent_q.loose           <= loose;
      intent_q.data            <= claim_i.payload - (((claim_i.summary.opcode ==
          uetnic_pkg::SesOpRendezvousSend) || (claim_i.summary.opcode == uetnic_pkg::SesOpRendezvousTsend)) ?
          14'd24 : ((claim_i.summary.opcode == uetnic_pkg::SesOpTsendAtomic) || (claim_i.summary.opcode ==
          uetnic_pkg::SesOpTsendFetchAtomic)) ? 14'd4 : 14'd0);
      intent_q.unsupported     <= !(((claim_i.summary.opcode == uetnic_pkg::SesOpWrite) ||
          (claim_i.summary.opcode == uetnic_pkg::SesOpRead) || ((claim_i.summary.opcode ==
          uetnic_pkg::SesOpAtomic) || (claim_i.summary.opcode == uetnic_pkg::SesOpFetchingAtomic)) || loose ||
          plain || ((claim_i.summary.opcode == uetnic_pkg::SesOpDeferrableSend) || (claim_i.summary.opcode ==
          uetnic_pkg::SesOpDeferrableTsend)) || ((claim_i.summary.opcode == uetnic_pkg::SesOpNoOp) ||
          (claim_i.summary.opcode == uetnic_pkg::SesOpMsgError))) && claim_i.legible) ||
          (claim_i.summary.small_ && !(claim_i.summary.first && claim_i.summary.last)) || (claim_i.keyless &&
          ((claim_i.summary.opcode == uetnic_pkg::SesOpTsendAtomic) || (claim_i.summary.opcode ==
          uetnic_pkg::SesOpTsendFetchAtomic) || ((claim_i.summary.opcode == uetnic_pkg::SesOpTaggedSend) ||
          (claim_i.summary.opcode == uetnic_pkg::SesOpRendezvousTsend) || (claim_i.summary.opcode ==
          uetnic_pkg::SesOpDeferrableTsend) || (claim_i.summary.opcode == uetnic_pkg::SesOpDeferrableRtr))))
          || (claim_i.summary.has_data && ((claim_i.summary.opcode == uetnic_pkg::SesOpRead) ||
          ((claim_i.summary.opcode == uetnic_pkg::SesOpAtomic) || (claim_i.summary.opcode ==
          uetnic_pkg::SesOpFetchingAtomic))));
      intent_q.aborted         <= claim_i.aborted || (claim_i.summary.opcode == uetnic_pkg::SesOpMsgError);
      intent_q.wrong_mode      <= (claim_i.mode == 2'd3) ? !((claim_i.summary.opcode ==
          uetnic_pkg::SesOpDatagramSend) && (claim_i.summary.first && claim_i.summary.last)) : (claim_i.mode
          == 2'd2) ? !((claim_i.summary.opcode == uetnic_pkg::SesOpRead) || ((claim_i.summary.opcode ==
          uetnic_pkg::SesOpWrite) && !claim_i.immediate)) : (claim_i.summary.opcode ==
          uetnic_pkg::SesOpDatagramSend);
    end
  end

  assign intent_o = intent_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i, at_i, claim_i};

endmodule
