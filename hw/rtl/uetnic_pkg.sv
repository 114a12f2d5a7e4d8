// Code generated from the generators' types and constants. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

package uetnic_pkg;

  localparam logic [1:0]  AckReqClear                  = 2'd1;
  localparam logic [1:0]  AckReqClose                  = 2'd2;
  localparam logic [23:0] ArmOffset                    = 24'd172;
  localparam logic [4:0]  AtomicKindAnd                = 5'd8;
  localparam logic [4:0]  AtomicKindCompareSwap        = 5'd13;
  localparam logic [4:0]  AtomicKindMax                = 5'd1;
  localparam logic [4:0]  AtomicKindMin                = 5'd0;
  localparam logic [4:0]  AtomicKindOr                 = 5'd7;
  localparam logic [4:0]  AtomicKindSum                = 5'd2;
  localparam logic [4:0]  AtomicKindWrite              = 5'd12;
  localparam logic [4:0]  AtomicKindXor                = 5'd10;
  localparam logic [1:0]  AxiOkay                      = 2'd0;
  localparam logic [3:0]  CcNscc                       = 4'd0;
  localparam logic [23:0] ClockOffset                  = 24'd228;
  localparam logic [23:0] CommandOffset                = 24'd136;
  localparam logic [23:0] ControlOffset                = 24'd132;
  localparam logic [23:0] CountersOffset               = 24'd1024;
  localparam logic [1:0]  EcnCapable                   = 2'd2;
  localparam logic [1:0]  EcnCongested                 = 2'd3;
  localparam logic [1:0]  EcnNotCapable                = 2'd0;
  localparam logic [23:0] EntryOffset                  = 24'd512;
  localparam logic [15:0] EtherTypeIpv4                = 16'd2048;
  localparam logic [15:0] EtherTypeIpv6                = 16'h86dd;
  localparam logic [15:0] EtherTypeVlan                = 16'h8100;
  localparam logic [1:0]  EventFailed                  = 2'd3;
  localparam logic [1:0]  EventPacket                  = 2'd0;
  localparam logic [1:0]  EventPlaced                  = 2'd1;
  localparam logic [1:0]  EventProgress                = 2'd2;
  localparam logic [23:0] InfoOffset                   = 24'd0;
  localparam logic [23:0] InterruptWord0Offset         = 24'd160;
  localparam logic [23:0] InterruptWord1Offset         = 24'd164;
  localparam logic [23:0] InterruptWord2Offset         = 24'd168;
  localparam logic [23:0] KeyMissOffset                = 24'd192;
  localparam logic [23:0] KeyUseOffset                 = 24'd216;
  localparam logic [7:0]  NackInvDpdcid                = 8'd14;
  localparam logic [7:0]  NackInvalidSyn               = 8'd21;
  localparam logic [7:0]  NackNewStartPsn              = 8'd23;
  localparam logic [7:0]  NackNoGtdDelAvail            = 8'd8;
  localparam logic [7:0]  NackNoPdcAvail               = 8'd4;
  localparam logic [7:0]  NackNoPktBuffer              = 8'd7;
  localparam logic [7:0]  NackNoResource               = 8'd10;
  localparam logic [7:0]  NackNoSesMsgAvail            = 8'd9;
  localparam logic [7:0]  NackPdcHdrMismatch           = 8'd15;
  localparam logic [7:0]  NackPdcModeMismatch          = 8'd22;
  localparam logic [7:0]  NackRodOoo                   = 8'd13;
  localparam logic [7:0]  NackTrimmed                  = 8'd1;
  localparam logic [7:0]  NackTrimmedLastHop           = 8'd2;
  localparam logic [7:0]  NackUnexpEvent               = 8'd25;
  localparam logic [4:0]  NsccStepApplied              = 5'd11;
  localparam logic [4:0]  NsccStepApply                = 5'd10;
  localparam logic [4:0]  NsccStepBound                = 5'd6;
  localparam logic [4:0]  NsccStepChoose               = 5'd5;
  localparam logic [4:0]  NsccStepCommit               = 5'd27;
  localparam logic [4:0]  NsccStepCompare              = 5'd4;
  localparam logic [4:0]  NsccStepDecrease             = 5'd17;
  localparam logic [4:0]  NsccStepDecreased            = 5'd18;
  localparam logic [4:0]  NsccStepEta                  = 5'd21;
  localparam logic [4:0]  NsccStepFulfil               = 5'd19;
  localparam logic [4:0]  NsccStepIdle                 = 5'd0;
  localparam logic [4:0]  NsccStepIncrease             = 5'd25;
  localparam logic [4:0]  NsccStepJudge                = 5'd8;
  localparam logic [4:0]  NsccStepLoad                 = 5'd2;
  localparam logic [4:0]  NsccStepMeasure              = 5'd3;
  localparam logic [4:0]  NsccStepQuotient             = 5'd23;
  localparam logic [4:0]  NsccStepRatio                = 5'd13;
  localparam logic [4:0]  NsccStepReact                = 5'd9;
  localparam logic [4:0]  NsccStepRead                 = 5'd1;
  localparam logic [4:0]  NsccStepShare                = 5'd15;
  localparam logic [4:0]  NsccStepWeigh                = 5'd7;
  localparam logic [3:0]  OutcomeBadOp                 = 4'd5;
  localparam logic [3:0]  OutcomeBadRoute              = 4'd6;
  localparam logic [3:0]  OutcomeDeferred              = 4'd9;
  localparam logic [3:0]  OutcomeDma                   = 4'd4;
  localparam logic [3:0]  PdsCtlClearCommand           = 4'd2;
  localparam logic [3:0]  PdsCtlCloseCommand           = 4'd4;
  localparam logic [3:0]  PdsCtlCredit                 = 4'd7;
  localparam logic [3:0]  PdsCtlCreditRequest          = 4'd8;
  localparam logic [3:0]  PdsCtlProbe                  = 4'd6;
  localparam logic [3:0]  PdsNextMediumRequest         = 4'd2;
  localparam logic [3:0]  PdsNextNone                  = 4'd0;
  localparam logic [3:0]  PdsNextResponse              = 4'd4;
  localparam logic [3:0]  PdsNextResponseWithData      = 4'd5;
  localparam logic [3:0]  PdsNextSmallRequest          = 4'd1;
  localparam logic [3:0]  PdsNextSmallResponseWithData = 4'd6;
  localparam logic [3:0]  PdsNextStandardRequest       = 4'd3;
  localparam logic [4:0]  PdsTypeAck                   = 5'd7;
  localparam logic [4:0]  PdsTypeAckCc                 = 5'd8;
  localparam logic [4:0]  PdsTypeControl               = 5'd11;
  localparam logic [4:0]  PdsTypeNack                  = 5'd10;
  localparam logic [4:0]  PdsTypeRodCcReq              = 5'd14;
  localparam logic [4:0]  PdsTypeRodReq                = 5'd3;
  localparam logic [4:0]  PdsTypeRudCcReq              = 5'd13;
  localparam logic [4:0]  PdsTypeRudReq                = 5'd2;
  localparam logic [4:0]  PdsTypeRudiReq               = 5'd4;
  localparam logic [4:0]  PdsTypeRudiResp              = 5'd5;
  localparam logic [4:0]  PdsTypeUudReq                = 5'd6;
  localparam logic [7:0]  ProtocolUdp                  = 8'd17;
  localparam logic [23:0] RawCreditOffset              = 24'd148;
  localparam logic [23:0] RawPostOffset                = 24'd144;
  localparam logic [5:0]  RcAmoUnaligned               = 6'd18;
  localparam logic [5:0]  RcAmoUnsupportedDt           = 6'd16;
  localparam logic [5:0]  RcAmoUnsupportedOp           = 6'd15;
  localparam logic [5:0]  RcAmoUnsupportedSize         = 6'd17;
  localparam logic [5:0]  RcBadAddr                    = 6'd29;
  localparam logic [5:0]  RcBadGeneration              = 6'd2;
  localparam logic [5:0]  RcBadIndex                   = 6'd25;
  localparam logic [5:0]  RcBadJobId                   = 6'd27;
  localparam logic [5:0]  RcBadMkey                    = 6'd28;
  localparam logic [5:0]  RcBadPid                     = 6'd26;
  localparam logic [5:0]  RcHostUnsuccessCmpl          = 6'd14;
  localparam logic [5:0]  RcInitiatorError             = 6'd35;
  localparam logic [5:0]  RcNull                       = 6'd0;
  localparam logic [5:0]  RcOk                         = 6'd1;
  localparam logic [5:0]  RcOpViolation                = 6'd24;
  localparam logic [5:0]  RcPermViolation              = 6'd23;
  localparam logic [5:0]  RcUnsupportedOp              = 6'd6;
  localparam logic [5:0]  RcUnsupportedSize            = 6'd7;
  localparam logic [7:0]  SesAmoOpBand                 = 8'd8;
  localparam logic [7:0]  SesAmoOpBor                  = 8'd7;
  localparam logic [7:0]  SesAmoOpBxor                 = 8'd10;
  localparam logic [7:0]  SesAmoOpCswap                = 8'd13;
  localparam logic [7:0]  SesAmoOpMax                  = 8'd1;
  localparam logic [7:0]  SesAmoOpMin                  = 8'd0;
  localparam logic [7:0]  SesAmoOpRead                 = 8'd11;
  localparam logic [7:0]  SesAmoOpSum                  = 8'd2;
  localparam logic [7:0]  SesAmoOpWrite                = 8'd12;
  localparam logic [7:0]  SesAmoTypeInt32              = 8'd4;
  localparam logic [7:0]  SesAmoTypeInt64              = 8'd6;
  localparam logic [7:0]  SesAmoTypeUint32             = 8'd5;
  localparam logic [7:0]  SesAmoTypeUint64             = 8'd7;
  localparam logic [5:0]  SesDefaultResponse           = 6'd0;
  localparam logic [5:0]  SesOpAtomic                  = 6'd3;
  localparam logic [5:0]  SesOpDatagramSend            = 6'd7;
  localparam logic [5:0]  SesOpDeferrableRtr           = 6'd12;
  localparam logic [5:0]  SesOpDeferrableSend          = 6'd8;
  localparam logic [5:0]  SesOpDeferrableTsend         = 6'd11;
  localparam logic [5:0]  SesOpFetchingAtomic          = 6'd4;
  localparam logic [5:0]  SesOpMsgError                = 6'd15;
  localparam logic [5:0]  SesOpNoOp                    = 6'd0;
  localparam logic [5:0]  SesOpRead                    = 6'd2;
  localparam logic [5:0]  SesOpRendezvousSend          = 6'd6;
  localparam logic [5:0]  SesOpRendezvousTsend         = 6'd10;
  localparam logic [5:0]  SesOpSend                    = 6'd5;
  localparam logic [5:0]  SesOpTaggedSend              = 6'd9;
  localparam logic [5:0]  SesOpTsendAtomic             = 6'd13;
  localparam logic [5:0]  SesOpTsendFetchAtomic        = 6'd14;
  localparam logic [5:0]  SesOpWrite                   = 6'd1;
  localparam logic [5:0]  SesResponse                  = 6'd1;
  localparam logic [5:0]  SesResponseWithData          = 6'd2;
  localparam logic [23:0] SettingsOffset               = 24'd256;
  localparam logic [23:0] StagesOffset                 = 24'd768;
  localparam logic [23:0] StatusOffset                 = 24'd128;
  localparam logic [3:0]  TableDestination             = 4'd2;
  localparam logic [3:0]  TableDomain                  = 4'd4;
  localparam logic [3:0]  TableEndpoint                = 4'd0;
  localparam logic [3:0]  TableKey                     = 4'd5;
  localparam logic [3:0]  TableRaw                     = 4'd6;
  localparam logic [3:0]  TableRegion                  = 4'd3;
  localparam logic [3:0]  TableRoute                   = 4'd1;
  localparam logic [23:0] TraceOffset                  = 24'd224;
  localparam logic [4:0]  TypeTSS                      = 5'd1;
  localparam logic [4:0]  TypeTss                      = 5'd1;
  localparam logic [23:0] WatchOffset                  = 24'd208;
  localparam logic [23:0] WatchedOffset                = 24'd212;
  localparam logic [7:0]  WorkOpNone                   = 8'd16;
  localparam logic [7:0]  WorkOpRead                   = 8'd2;
  localparam logic [7:0]  WorkOpTaggedFetchAtomic      = 8'd14;

  typedef struct packed {
    logic [23:0] address; // In bytes; a multiple of 4.
    logic [31:0] value;
  } register_write_t;

  typedef struct packed {
    logic [3:0]  endpoint; // In range.
    logic [15:0] posted;   // Modulo 65,536.
    logic        pushed;   // The last entry names this slot, which has just been pushed.
    logic [14:0] slot;
  } doorbell_t;

  typedef struct packed {
    logic [3:0]  endpoint; // In range.
    logic [15:0] events;
    logic [15:0] units;
  } credit_t;

  typedef struct packed {
    logic [3:0]  endpoint; // In range.
    logic [3:0]  window;
    logic [4:0]  index;    // Among the words of a slot.
    logic [31:0] value;
  } push_word_t;

  typedef struct packed {
    logic        doorbell;
    logic        credit;
    logic        push;
    logic [3:0]  endpoint; // Whose page it is.
    logic [23:0] address;
  } write_address_t;

  typedef struct packed {
    logic        whole; // All four strobes were set.
    logic [31:0] value;
  } write_data_t;

  typedef struct packed {
    logic [15:0] card_time;
    logic [23:0] base_time;
    logic [23:0] target_time;
    logic [23:0] quick_time;
    logic [15:0] calm_time;
    logic [15:0] window_gain;
    logic [23:0] alpha;
    logic [23:0] fair_gain;
    logic [23:0] eta;
    logic [23:0] fast_gain;
    logic [1:0]  quick_gate;
  } tuning_t;

  typedef struct packed {
    logic         enable; // The host has enabled the card, and it is ready.
    logic         ipv6;
    logic [1:0]   mtu;
    logic [11:0]  vlan;
    logic [2:0]   priority_;
    logic [1:0]   protection;
    logic [47:0]  mac;
    logic [15:0]  udp_port;
    logic [5:0]   dscp_data;
    logic [5:0]   dscp_resend;
    logic [5:0]   dscp_control;
    logic [5:0]   dscp_trimmed;
    logic [5:0]   dscp_trimmed_last;
    logic [15:0]  ack_bytes;
    logic [63:0]  seed;
    logic [19:0]  link_rate;
    logic [4:0]   replay_period;
    logic         ignore_trimmed;
    logic [23:0]  reorder_time;
    logic [23:0]  probe_time;
    logic [23:0]  retry_time;
    logic [23:0]  shortage_time;
    logic [7:0]   max_retries;
    logic [31:0]  patrol_time;
    logic [15:0]  idle_patrols;
    logic [23:0]  stale_patrols;
    logic [127:0] ip;
    logic [23:0]  response_window;
    logic         nscc;
    logic         rccc;
    logic [1:0]   spraying;
    logic [19:0]  credit_rate;
    tuning_t      tuning;
  } settings_t;

  typedef struct packed {
    logic [3:0]   table_;
    logic [15:0]  index;
    logic [511:0] entry; // The bytes of the table's entry.
  } store_t;

  typedef struct packed {
    logic [23:0] window;   // Of the destination.
    logic [31:0] key_left; // The packets that the domain may still seal.
  } watched_t;

  typedef struct packed {
    logic [15:0] destination;
    logic [7:0]  domain;
  } watch_t;

  typedef struct packed {
    logic ipv6;
    logic tagged_; // Frames have a VLAN tag.
    logic sealed;  // Packets have a TSS header and an ICV.
    logic checked; // Packets have a CRC-32C.
  } format_t;

  typedef struct packed {
    logic [11:0]  vlan;
    logic [2:0]   priority_;
    logic [47:0]  mac;
    logic [15:0]  udp_port;
    logic [127:0] ip;
  } station_t;

  typedef struct packed {
    logic [5:0] trimmed;
    logic [5:0] last_hop;
  } trim_classes_t;

  typedef struct packed {
    logic         bad;  // On a received frame's last beat: the FCS was wrong.
    logic         last;
    logic [63:0]  keep; // A bit for each byte that belongs to the frame; partial only on the last beat.
    logic [511:0] data;
  } frame_t;

  typedef struct packed {
    logic         bad;
    logic         last;
    logic [7:0]   index;  // The beat of the frame; it stops at its highest value.
    logic [6:0]   filled; // The bytes that belong to the frame.
    logic [511:0] data;
  } segment_t;

  typedef struct packed {
    logic foreign;
    logic malformed;
    logic keyless; // It is sealed, as the settings ask, but the card has no cipher.
  } objection_t;

  typedef struct packed {
    logic [7:0] beat;
    logic [5:0] lane;
  } place_t;

  typedef struct packed {
    logic [47:0]  mac;    // The next or last hop.
    logic [127:0] ip;
    logic [3:0]   domain; // Under TSS, the index of the secure domain; otherwise without meaning.
  } peer_t;

  typedef struct packed {
    logic        good;    // It passed every check; or it is trimmed, passed the FCS and has its first 12
                          // bytes. If not, the port has counted it.
    logic        trimmed; // A switch cut it short, so nothing vouches for it.
    logic        trimmed_last_hop;
    logic        marked;  // It carried a congestion mark.
    peer_t       from;
    logic [15:0] entropy;
    logic [13:0] length;
  } arrival_t;

  typedef struct packed {
    objection_t   objection;
    logic [7:0]   last_beat; // The beat of the frame in which the packet's last beat starts.
    place_t       final_;    // The last byte of the IP packet.
    arrival_t     arrival;   // Without Good and the domain.
    logic [447:0] covered;   // The header bytes that the CRC or ICV covers.
  } reading_t;

  typedef struct packed {
    logic [19:0] first;
    logic [19:0] second;
  } half_sums_t;

  typedef struct packed {
    logic         ours;
    logic         protected_;
    logic         lengths_agree;
    half_sums_t   sums;
    logic [13:0]  ip_length;
    logic [15:0]  length; // Of the packet; it wraps if the IP length is too small.
    arrival_t     arrival;
    logic [447:0] covered;
  } glance_t;

  typedef struct packed {
    logic [13:0]  length;
    logic [447:0] covered; // The header bytes that the CRC or ICV covers.
  } opening_t;

  typedef struct packed {
    logic         last;
    logic [511:0] data;
  } beat_t;

  typedef struct packed {
    arrival_t     arrival; // Good says that only the CRC or ICV remains to be checked.
    logic [127:0] trailer; // The last bytes of the IP packet.
  } ending_t;

  typedef struct packed {
    logic        heard;  // The port was open when the frame began.
    logic        admitted;
    logic        bad_fcs;
    objection_t  objection;
    logic [14:0] bytes;  // Of the frame.
    place_t      final_; // The last byte of the IP packet.
    arrival_t    arrival;
  } fate_t;

  typedef struct packed {
    logic         last;
    logic [13:0]  length; // On the last beat, the frame's bytes; or 0 if it is unsound, and has been counted.
    logic [511:0] data;
  } other_t;

  typedef struct packed {
    logic [23:0] sdi;
    logic        an;
    logic [15:0] epoch;
  } domain_label_t;

  typedef struct packed {
    domain_label_t label;
    logic [31:0]   source; // The IPv4 address or the SSI, as a number.
  } key_name_t;

  typedef struct packed {
    logic [3:0] domain;
    key_name_t  name;
  } key_label_t;

  typedef struct packed {
    logic         valid;
    key_label_t   label;
    logic [95:0]  iv_mask;
    logic [255:0] key;
  } entry_key_label_t;

  typedef struct packed {
    logic         meta;   // Comes back unchanged.
    logic         ipv6;
    logic [13:0]  length; // The bytes to decrypt, without the ICV.
    logic [447:0] aad;    // The IP addresses, the UDP header and the TSS header.
  } open_request_bit_t;

  typedef struct packed {
    key_name_t         name;
    open_request_bit_t request;
  } named_request_bit_t;

  typedef struct packed {
    logic               derive; // No request: the key is new.
    logic               keyed;  // The entry is the one wanted.
    logic [10:0]        index;
    named_request_bit_t request;
    entry_key_label_t   entry;
  } match_key_label_named_request_bit_t;

  typedef struct packed {
    logic         derive; // No packet: work out the powers of the key's H.
    logic         keyed;  // If not, all results are zero.
    logic [10:0]  index;  // The key's place in its table.
    logic [13:0]  length;
    logic [5:0]   aad_length;
    logic [447:0] aad;
    logic [95:0]  iv;
    logic [255:0] key;
  } job_t;

  typedef struct packed {
    logic        restart; // The hash starts from zero.
    logic        text;    // The data is a beat.
    logic        first;   // The first beat.
    logic        last;    // The last beat.
    logic        pad;     // Lane 0's keystream is the last block to hash. This ends a packet, or starts a
                          // derivation.
    logic        derive;  // The hash becomes a power of H.
    logic [1:0]  power;   // Which, less one.
    logic [10:0] index;   // The key's place in its table.
    logic [6:0]  bytes;   // How many to hash.
  } slot_t;

  typedef struct packed {
    logic [10:0] counter; // Of lane 0.
    logic [95:0] iv;
  } run_t;

  typedef struct packed {
    logic aad;
    logic text;
    logic lengths; // Only with one lane; otherwise the lengths go with the pad.
    logic pad;
    logic powers;
  } phase_t;

  typedef struct packed {
    logic [1:0]   power;
    logic [10:0]  index;
    logic [127:0] value;
  } new_power_t;

  typedef struct packed {
    logic [10:0] index; // Its key's place in the table.
    logic [47:0] counter;
  } sighting_t;

  typedef struct packed {
    logic       meta;
    logic       keyed;
    logic [3:0] domain;
    sighting_t  sighting;
  } pending_verdict_bit_t;

  typedef struct packed {
    logic [55:0] now;
    logic [4:0]  period; // A period is 256 << n cycles.
  } clock_t;

  typedef struct packed {
    logic        some;
    logic [47:0] counter;
  } level_t;

  typedef struct packed {
    logic [47:0] period;  // The start of the period of its last packet, in units of the shortest. It is
                          // whole, so that it never comes round.
    level_t      highest; // Of all.
    level_t      mark;    // Before that period.
    level_t      floor;   // Before the one before.
  } history_t;

  typedef struct packed {
    sighting_t   packet;
    logic [4:0]  shift;  // The setting of the period's length.
    logic [55:0] period; // Its number.
  } witness_t;

  typedef struct packed {
    logic         meta;
    logic         keyed;  // If not, the packet has been counted and must be dropped; its beats are zero.
    logic         stale;  // It is keyed, but behind the replay horizon, and must be dropped.
    logic [3:0]   domain; // The index of the key's secure domain.
    logic [127:0] tag;    // What the ICV must be.
  } verdict_bit_t;

  typedef struct packed {
    logic         outer; // It holds outer headers.
    logic         start; // It starts a packet.
    logic         last;
    logic [511:0] data;
  } crc_block_t;

  typedef struct packed {
    logic [5:0]  excess;
    logic [31:0] value;
  } crc_remainder_t;

  typedef struct packed {
    logic         meta;  // Comes back unchanged.
    logic [13:0]  length;
    logic [319:0] outer; // The IP addresses and the UDP header, which the CRC covers too.
  } crc_request_bit_t;

  typedef struct packed {
    logic         keyed;   // If not, the packet has been counted.
    logic         stale;   // It is behind the replay horizon.
    logic [3:0]   domain;
    logic [127:0] trailer; // A CRC lies in the last four bytes.
  } proof_t;

  typedef struct packed {
    logic        steady;  // The format is not about to change.
    logic        wire_waits;
    logic        loop_waits;
    logic        stored;  // A beat from the wire enters its queue, and one leaves it.
    logic        fetched; // A beat from the wire enters its queue, and one leaves it.
    logic        full;    // The wire alone has filled that queue.
    logic        offered; // A packet's check is asked for, and begins.
    logic        opens;   // A packet's check is asked for, and begins.
    logic [13:0] length;
    logic        judged;  // A packet's check ends.
    logic [19:0] link_rate;
  } demand_t;

  typedef struct packed {
    logic next;    // The side that may begin a check, once it is the current one.
    logic current; // The side whose packets are being checked.
  } turn_t;

  typedef struct packed {
    logic [13:0]  length;
    logic [191:0] headers; // The UDP header, and the TSS header if there is one.
  } loop_start_t;

  typedef struct packed {
    logic [13:0]  length;
    logic [15:0]  entropy;
    logic [127:0] trailer; // As it would end a frame.
  } loop_end_t;

  typedef struct packed {
    logic [3:0]  endpoint;
    logic [11:0] slot; // Among all the card's work slots; unique while the operation lasts.
  } ticket_t;

  typedef struct packed {
    ticket_t     ticket;
    logic [56:0] base; // The slot's address, without its low bits.
  } claim_t;

  typedef struct packed {
    logic        unread;
    logic        pushed;
    logic [3:0]  endpoint;
    logic [15:0] slot;
  } posted_slot_t;

  typedef struct packed {
    claim_t       meta;
    logic         failed; // The DMA failed, and the bytes hold anything.
    logic [351:0] bytes;
  } record_claim_t;

  typedef struct packed {
    logic [2:0]  pocket;
    logic [3:0]  index;
    logic [31:0] value;
  } pocket_word_t;

  typedef struct packed {
    logic [2:0]  pocket;
    logic [11:0] slot;
  } pocketed_t;

  typedef struct packed {
    logic [3:0] endpoint;
    logic [3:0] window;
  } push_name_t;

  typedef struct packed {
    logic        queued; // The endpoint is waiting for its turn.
    logic [15:0] posted;
    logic [15:0] fetched;
  } ring_state_t;

  typedef struct packed {
    logic [3:0] endpoint;
    logic [3:0] entries;
  } batch_t;

  typedef struct packed {
    batch_t      meta;   // Comes back unchanged.
    logic [4:0]  length; // May be 0, which causes no DMA.
    logic [63:0] address;
  } fetch_batch_t;

  typedef struct packed {
    logic        rung;
    logic        turn;
    logic [3:0]  endpoint;
    logic [15:0] posted;
  } ring_visit_t;

  typedef struct packed {
    logic [3:0]  depth_log2;
    logic [57:0] base;
  } ring_entry_t;

  typedef struct packed {
    logic        valid;
    ring_entry_t entry;
  } endpoint_ring_entry_t;

  typedef struct packed {
    logic        failed;
    logic [10:0] tag;
  } status_t;

  typedef struct packed {
    batch_t meta;
    logic   failed;
  } outcome_batch_t;

  typedef struct packed {
    logic       failed;
    logic [5:0] tag;
  } status_w7_t;

  typedef struct packed {
    logic lap;
    logic failed;
  } mark_batch_t;

  typedef struct packed {
    logic [10:0] tag;
    logic [15:0] length; // Never 0.
    logic [16:0] ram_address;
    logic [63:0] host_address;
  } descriptor_t;

  typedef struct packed {
    logic [10:0]  row;   // With the RAM's select on top.
    logic [63:0]  lanes; // A bit for each byte to write.
    logic [511:0] data;
  } ram_write_t;

  typedef struct packed {
    batch_t       meta;
    logic         failed; // The DMA failed, and the bytes hold anything.
    logic [127:0] bytes;
  } record_batch_t;

  typedef struct packed {
    batch_t      meta;
    logic        empty; // The length is 0, so the engine must not see it.
    logic [4:0]  length;
    logic [63:0] host_address;
  } transfer_batch_t;

  typedef struct packed {
    claim_t      meta;   // Comes back unchanged.
    logic [6:0]  length; // May be 0, which causes no DMA.
    logic [63:0] address;
  } fetch_claim_t;

  typedef struct packed {
    logic [3:0]  depth_log2;
    logic [15:0] first_slot;
    logic [56:0] base;
  } slots_entry_t;

  typedef struct packed {
    logic         valid;
    slots_entry_t entry;
  } endpoint_slots_entry_t;

  typedef struct packed {
    logic   releasing;
    logic   pushed;
    logic   sound; // The entry was read, and names a slot that its endpoint and the card have.
    claim_t claim;
  } slot_visit_t;

  typedef struct packed {
    claim_t meta;
    logic   failed;
  } outcome_claim_t;

  typedef struct packed {
    logic       failed;
    logic [7:0] tag;
  } status_w9_t;

  typedef struct packed {
    logic lap;
    logic failed;
  } mark_claim_t;

  typedef struct packed {
    claim_t      meta;
    logic        empty; // The length is 0, so the engine must not see it.
    logic [6:0]  length;
    logic [63:0] host_address;
  } transfer_claim_t;

  typedef struct packed {
    logic [23:0] job_id;
    logic [31:0] initiator;
    logic [3:0]  domain;
  } origin_t;

  typedef struct packed {
    ticket_t     ticket;
    origin_t     origin;
    logic [9:0]  route;   // In range, but not yet known to exist.
    logic [3:0]  opcode;  // The low four bits of the SES opcode.
    logic [1:0]  form;
    logic        has_data;
    logic [31:0] length;
    logic [31:0] request_length;
    logic [63:0] address; // Of the data in host memory; for inline data, inside the slot.
    logic [63:0] remote_offset;
    logic [63:0] remote_key;
    logic [63:0] header_data;
  } work_t;

  typedef struct packed {
    logic [3:0] outcome;
    logic [7:0] code;
  } result_t;

  typedef struct packed {
    ticket_t     ticket;
    result_t     result;
    logic [63:0] value; // What a fetching atomic found; otherwise 0.
  } completion_t;

  typedef struct packed {
    logic [3:0] outcome;
    work_t      work; // Without its origin.
  } checked_slot_t;

  typedef struct packed {
    logic    valid;
    origin_t entry;
  } endpoint_origin_t;

  typedef struct packed {
    logic        phase;
    logic [15:0] slot;
    result_t     result;
    logic [63:0] value;
  } report_t;

  typedef struct packed {
    report_t     report;
    logic [63:0] address;
  } addressed_report_t;

  typedef struct packed {
    logic meta;
    logic failed;
  } outcome_bit_t;

  typedef struct packed {
    logic       failed;
    logic [6:0] tag;
  } status_w8_t;

  typedef struct packed {
    logic lap;
    logic failed;
  } mark_bit_t;

  typedef struct packed {
    logic         meta;   // Comes back unchanged.
    logic [4:0]   length; // Never 0.
    logic [63:0]  address;
    logic [127:0] bytes;
  } note_bit_t;

  typedef struct packed {
    logic meta;
    logic failed; // The DMA failed.
  } placed_bit_t;

  typedef struct packed {
    logic        restarting;
    completion_t completion;
  } queue_visit_t;

  typedef struct packed {
    logic [3:0]  depth_log2;
    logic [15:0] first_slot;
    logic [57:0] base;
  } queue_entry_t;

  typedef struct packed {
    logic         valid;
    queue_entry_t entry;
  } endpoint_queue_entry_t;

  typedef struct packed {
    logic         kept;
    arrival_t     arrival;
    logic [767:0] bytes; // Those past the packet's end hold anything.
  } header_t;

  typedef struct packed {
    logic request; // A whole RUD or ROD request, but not read data.
    logic data;    // Whole read data, in any mode.
    logic loose;   // A whole RUDI or UUD request.
    logic trimmed; // A trimmed RUD, ROD or RUDI request.
    logic probe;
    logic clear;   // A Clear command.
    logic close;   // A Close command.
    logic credit;  // A Credit request.
  } kind_t;

  typedef struct packed {
    peer_t       from;     // Without TSS, the domain is 0.
    logic [1:0]  mode;     // An abi.Mode.
    logic [15:0] entropy;
    logic [15:0] peer_pdc; // The packet's spdcid.
    logic        marked;
    logic        retx;
    logic [23:0] arrived;  // The low bits of the time.
    logic [31:0] psn;      // Of a probe: its tag. Of RUDI: its pkt_id.
  } envelope_t;

  typedef struct packed {
    kind_t       kind;
    logic        kept;     // It is in the receive buffer, so it needs a placement.
    logic        admitted; // It is kept, and its placement has room. If not, it must change nothing.
    logic        sealed;   // The card is under TSS.
    logic        last_hop;
    logic        ar;
    logic        syn;
    logic        returns;  // It is read data, whole or trimmed. Its SYN counts as clear, and as naming no
                           // PDC.
    logic        names;    // It has no SYN, and its dpdcid or pkt_id names this index.
    logic [9:0]  index;
    logic [11:0] offset;   // From the start PSN, with SYN.
    logic        clears;   // It carries this CLEAR_PSN.
    logic [31:0] clear;
    logic        demands;  // It is a whole request or read data that asks for credit.
    logic [23:0] target;   // The credit_target of that, or of a Credit request.
    logic [5:0]  skip;     // The bytes of its PDS header.
    logic [13:0] nominal;  // The bytes that it counts for.
    envelope_t   envelope;
  } packet_t;

  typedef struct packed {
    logic         secure;   // It was sealed, so its domain counts.
    logic [3:0]   domain;
    logic [1:0]   mtu;      // The setting.
    logic [1:0]   mode;     // An abi.Mode.
    logic [3:0]   next_hdr; // A small, medium or standard request, or a response with data.
    logic [9:0]   pdc;      // Of read data: the index that its dpdcid or pkt_id names.
    logic [15:0]  id;       // Of RUDI read data: the low 16 bits of its pkt_id.
    logic [13:0]  length;   // From the SES header to the packet's end; no less than that header.
    logic [639:0] header;   // Bytes past the packet's end hold anything.
  } packet_w693_t;

  typedef struct packed {
    peer_t        from;
    logic [15:0]  entropy; // Its UDP source port. An ACK or NACK has that of the packet which it answers.
    logic [479:0] bytes;
  } reply_t;

  typedef struct packed {
    logic first;
    logic second;
    logic third;
    logic fourth;
  } steps_t;

  typedef struct packed {
    logic [5:0]  opcode;
    logic        first;
    logic        last;
    logic        has_data;
    logic        small_;      // The header was small or medium.
    logic [15:0] message_id;  // Of read data: the Request of its Delivery.
    logic [23:0] job_id;
    logic [31:0] initiator;
    logic [31:0] request_length;
    logic [63:0] buffer_offset;
    logic [63:0] match_bits;  // Of an atomic on a region: the value to compare with.
    logic [63:0] header_data; // Of an atomic on a region: the operand. Of a read: its message_offset, as of
                              // any packet that is not the first.
  } summary_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [15:0] id;
    logic [15:0] slot;
    logic [5:0]  code;
  } reply_claim_t;

  typedef struct packed {
    logic         secure;
    logic [3:0]   domain;
    logic [1:0]   mtu;
    logic [1:0]   mode;
    logic         request;   // It is no read data.
    logic         legible;   // The card knows its form and version.
    logic         keyless;   // The header is small.
    logic         aborted;
    logic         relative;
    logic         immediate; // It has hd set, even if it is not the first packet.
    logic [11:0]  pid;
    logic [11:0]  index;
    logic [7:0]   generation;
    logic [9:0]   region;    // The entry that holds its region, if it has one.
    logic [5:0]   skip;      // The bytes of its header, and those after it.
    logic [13:0]  payload;   // The bytes of its header, and those after it.
    logic [13:0]  announced; // The payload_length of read data, or of a request that is not the first.
    logic [31:0]  offset;    // In its message.
    summary_t     summary;   // Zeros for read data.
    reply_claim_t reply;
    logic [287:0] tail;      // What follows a request's header. Only here may bytes past the packet's end
                             // appear.
  } claim_w765_t;

  typedef struct packed {
    logic writes;   // Its payload goes to the address.
    logic carries;  // Its payload goes to the endpoint's inbox. It posts too.
    logic posts;    // The endpoint gets an event.
    logic defers;   // It starts a deferrable send that is put off. It posts too.
    logic reads;    // The bytes at the address go back.
    logic atomic;   // The word at the address changes.
    logic fetches;  // And its old value goes back.
    logic delivers; // It answers a read of this card's. It writes too, unless it reports an error.
  } action_t;

  typedef struct packed {
    action_t     action;     // If it is accepted.
    logic        restart;    // It is a deferrable send with the target's token.
    logic        loose;      // Its request_length is not the length of its data, which the host judges.
    logic [13:0] data;       // Its payload without the extension header. It wraps past any MTU if that is
                             // missing.
    logic        unsupported;
    logic        aborted;    // Its sender gave up the message.
    logic        wrong_mode; // Its delivery mode cannot carry it.
  } intent_t;

  typedef struct packed {
    logic [4:0] opcode; // The low five bits of the atomic opcode.
    logic       wide;
    logic       signed_;
  } atomic_kind_t;

  typedef struct packed {
    logic         wrong_opcode;
    logic         wrong_type;
    logic         wrong_size;
    atomic_kind_t kind;
    logic [63:0]  compare; // 0 where the operation has none.
    logic [63:0]  operand; // 0 where the operation has none.
  } element_t;

  typedef struct packed {
    logic        inside_; // A packet of the message starts at the offset. If not, only Before has meaning.
    logic        last;    // It is the last.
    logic [13:0] bytes;   // Its length.
    logic [21:0] before_; // The packets before it.
    logic [21:0] others;  // The packets of a message that is not empty, less one.
  } extent_t;

  typedef struct packed {
    logic        valid;
    logic        replayable;
    logic        service;
    logic [7:0]  domain;
    logic [23:0] job_id;
  } endpoint_entry_t;

  typedef struct packed {
    logic        valid;
    logic        remote_write;
    logic        remote_read;
    logic        idempotent;
    logic        optimized;
    logic        use_once;
    logic        restart;
    logic [31:0] edition;
    logic [15:0] endpoint;
    logic [47:0] key;
    logic [47:0] length;
    logic [63:0] address;
  } region_entry_t;

  typedef struct packed {
    logic job;
    logic process_;
    logic index;
    logic generation;
    logic key;
    logic rights;
  } access_faults_t;

  typedef struct packed {
    logic other_mtu;    // The sender cuts messages to another size, or the payload cannot be one of this
                        // operation.
    logic inconsistent; // The packet is not the part of its message that it says.
  } size_faults_t;

  typedef struct packed {
    logic        outside; // Its message does not fit in its region.
    logic [63:0] address;
  } spot_t;

  typedef struct packed {
    logic        open;
    logic [9:0]  pdc;
    logic [15:0] first;
    logic [15:0] first_id;
    logic [31:0] length;
    logic [63:0] address;
  } read_entry_t;

  typedef struct packed {
    logic        expected; // It answers a request of that read. If not, the rest has no meaning.
    logic [5:0]  code;     // 0 if its payload is to be written.
    logic [15:0] request;
    logic [63:0] address;
  } answer_t;

  typedef struct packed {
    logic [11:0] slot;
    logic        open;
    logic [9:0]  pdc;
    logic [15:0] first;    // The sender's name for the read's first request; the next has one more.
    logic [15:0] first_id; // For RUDI, the low 16 bits of that request's pkt_id; the next has one more.
    logic [31:0] length;
    logic [63:0] address;
  } expectation_t;

  typedef struct packed {
    logic [9:0]  region;
    logic [31:0] edition;
  } permit_t;

  typedef struct packed {
    logic         refused;  // The request is to be answered with the code. It has no action.
    logic         stray;    // It is read data that no open read expects. It has no action.
    logic [5:0]   code;     // If refused, the return code. Of read data that does not write: the error that
                            // it reports.
    action_t      action;
    logic [3:0]   endpoint;
    logic [5:0]   skip;     // The bytes of its SES header.
    logic [13:0]  length;   // The bytes to write, carry or read.
    logic [63:0]  address;
    permit_t      permit;
    logic         use_once; // The region that it reaches serves only one message.
    logic [21:0]  before_;  // The packets of its message that were sent before it.
    logic [21:0]  after;    // If it posts and is the first: the packets for which its event must wait.
    atomic_kind_t atomic;
    summary_t     summary;
  } verdict_t;

  typedef struct packed {
    logic [9:0]   pdc;
    logic         open;
    logic [1:0]   mode; // An abi.Mode. For RUDI the PDC exists only in this card.
    logic [127:0] ip;
    logic [3:0]   domain;
    logic [31:0]  start;
  } homing_t;

  typedef struct packed {
    logic        known; // It belongs to the one that it names.
    logic        fresh; // No packet has been admitted there since the last Homing.
    logic [31:0] start;
  } homecoming_t;

  typedef struct packed {
    logic         open;
    logic         turn; // Differs from the PDC's mark until a packet has used the Homing.
    logic [1:0]   mode;
    logic [127:0] ip;
    logic [3:0]   domain;
    logic [31:0]  start;
  } home_t;

  typedef struct packed {
    logic [127:0] ip;
    logic [3:0]   domain;
    logic [15:0]  pdc;
  } owner_t;

  typedef struct packed {
    logic   create; // List a free PDC if the owner has none.
    owner_t owner;
  } search_t;

  typedef struct packed {
    logic [9:0] row;
    logic [1:0] way;
  } seat_t;

  typedef struct packed {
    logic [9:0] index;
    seat_t      seat;
  } removal_t;

  typedef struct packed {
    logic       listed;
    logic       created;
    logic [9:0] index;
    seat_t      seat; // Of a PDC that was created.
  } match_t;

  typedef struct packed {
    logic       valid;
    logic [9:0] index;
    owner_t     owner;
  } listing_t;

  typedef struct packed {
    logic        alive;
    logic        pending; // Nothing has been executed on it.
    logic [23:0] age;     // Patrols since its last packet.
    seat_t       seat;
  } tenancy_t;

  typedef struct packed {
    logic  created;
    logic  renews;  // The packet is its owner's, as one that creates it is.
    logic  pending; // If so: the PDC is not open yet.
    logic  rival;   // Its owner seems to have begun another PDC under the same number.
    logic  ousts;   // It has proved that.
    seat_t seat;    // If it was created.
  } sign_t;

  typedef struct packed {
    logic       packet;
    logic       closes;
    logic [9:0] index;
  } reaper_event_t;

  typedef struct packed {
    logic        known;    // The packet belongs to the open PDC of this index.
    logic        fresh;    // No packet has been admitted there before.
    logic        homeward; // The PDC is one of this card's own.
    logic [9:0]  index;
    logic [31:0] start;    // The PDC's start PSN, or the one that the packet is told to use.
    logic [15:0] life;
    logic        restart;  // Its NACK gives the start.
    logic        nack;
    logic        unsure;   // The packet should have been sealed, so it earns its NACK only with a PSN that
                           // the window lacks.
    logic [7:0]  code;
    packet_t     packet;
  } located_t;

  typedef struct packed {
    logic        open;    // If not, it is pending: it waits for a SYN with the start PSN that this card
                          // chose.
    logic        ordered; // It is ROD.
    owner_t      owner;
    logic [31:0] start;
    logic [15:0] life;    // The PDCs that peers opened before it.
  } context_t;

  typedef struct packed {
    logic open;
    logic pending;
    logic owned;
    logic same_start;
    logic same_mode; // Or the packet has none.
    logic proven;    // Its start is the challenge.
    logic apart;     // Its PSN is outside the PDC's first window, so the PDC's initiator would ignore its
                     // NACK.
  } evidence_t;

  typedef struct packed {
    logic        open;
    logic [31:0] start;
  } pact_t;

  typedef struct packed {
    logic [25:0] word; // Its first PSN, divided by 64. All earlier PSNs are received.
    logic [63:0] head; // Its bits, of which at least one is clear.
  } frontier_t;

  typedef struct packed {
    logic [11:0] top;  // The low bits of the highest PSN received, plus 1.
    logic [15:0] used; // Bit i: the word i+1 after the head has been written. If not, it counts as zero.
    logic [15:0] full; // Bit i: that word is all ones.
    frontier_t   front;
  } window_state_t;

  typedef struct packed {
    logic        known;  // If not, it only looks.
    logic        fresh;  // The PDC begins afresh, at the start PSN.
    logic [9:0]  index;
    logic [31:0] start;
    logic [31:0] psn;
    logic        clears; // Its CLEAR_PSN may count.
    logic [31:0] clear;
  } visit_t;

  typedef struct packed {
    logic in_window;
    logic received;
    logic next;    // It is the gap-free PSN.
    logic leaps;   // If so: the PSN after it is received.
    logic highest; // No PSN as high is received.
  } standing_t;

  typedef struct packed {
    logic [31:0] gap_free;
    logic [63:0] sack; // From the gap-free PSN, rounded down to a multiple of 8.
  } coverage_t;

  typedef struct packed {
    logic       stale;      // Where its word lies.
    logic       in_head;    // Where its word lies.
    logic       in_ring;    // Where its word lies.
    logic [3:0] slot;       // In the ring: the words between the head and its own.
    logic       used;       // That word has been written.
    logic       head_bit;   // Its bit in the head, and in its word of the ring.
    logic       ring_bit;   // Its bit in the head, and in its word of the ring.
    logic       fills_head; // All other bits there are set.
    logic       fills_ring; // All other bits there are set.
    logic       leads;      // All lower bits of the head are.
    logic       leaps;
    logic       highest;
    logic [3:0] steps;      // The full words that follow the head.
  } survey_t;

  typedef struct packed {
    logic          moves;
    logic          head_used;
    logic          second; // The bit is in the word after the head.
    window_state_t state;
  } marked_t;

  typedef struct packed {
    logic [25:0]  word;
    logic [127:0] bits;
  } front_t;

  typedef struct packed {
    logic [31:0] base; // The highest CLEAR_PSN heard, plus 1.
    logic [15:0] mask; // Bit i: the response to the base plus i is kept.
  } docket_t;

  typedef struct packed {
    logic fits;     // Its response could be kept.
    logic kept;     // It is kept already.
    logic uncovers; // Its CLEAR_PSN lets CACK_PSN move beyond that PSN.
  } guarantee_t;

  typedef struct packed {
    logic        any;
    logic [31:0] psn;
  } holding_t;

  typedef struct packed {
    logic       within_; // The mask reaches it.
    logic [3:0] low;
  } distance_t;

  typedef struct packed {
    logic      forward;  // There is one, and it does not go back.
    logic      received; // The gap-free PSN is above it.
    logic      more;     // And above the PSN after it.
    distance_t advance;  // Of the base.
  } clearance_t;

  typedef struct packed {
    logic        active; // The gap-free PSN had not passed the last one when a packet last looked.
    logic [3:0]  watcher;
    logic [23:0] poster; // That PSN.
    logic [23:0] last;   // The last PSN for which its event waits.
  } vigil_t;

  typedef struct packed {
    logic       marks;   // Its PSN is marked as received.
    logic       acts;    // Its action is carried out.
    logic       refused; // It is taken, but its response is an error.
    logic       posts;   // It takes an event of its endpoint's.
    logic       carries; // And room for its payload.
    logic       tells;   // It takes an event of the watcher's.
    logic       owes;    // It takes a response slot.
    logic       stores;  // Its response is kept.
    logic       replays; // It gets the response that was kept.
    logic       closes;
    logic       urgent;  // It gets an ACK at once.
    logic       echoes;  // It gets a RUDI response.
    logic       early;   // It is turned away because it is not the gap-free PSN.
    logic       blocked; // It is the gap-free PSN, and lacks room.
    logic       nack;    // Admission refuses it, with this code.
    logic [7:0] code;
    logic       missing; // Its PSN is in the window, and had not been received.
    logic       next;
    logic       highest;
  } fate_w26_t;

  typedef struct packed {
    logic        first; // The packet is its message's first.
    logic [21:0] after;
    logic [3:0]  endpoint;
  } post_t;

  typedef struct packed {
    logic watched;
    logic own;      // Its endpoint is the watcher.
    logic later;    // Its PSN is above the poster's.
    logic ends;     // It is the last PSN.
    logic beyond;   // It is that or a later one.
    logic outlasts; // Its own event waits for that or a later one.
  } sighting_w6_t;

  typedef struct packed {
    logic [3:0]  endpoint;
    logic [13:0] length;
  } parcel_t;

  typedef struct packed {
    logic event_;  // In the inbox of its endpoint.
    logic payload; // In the inbox of its endpoint.
    logic watcher_open;
    logic watcher_event;
  } vacancy_t;

  typedef struct packed {
    logic        open;
    logic [3:0]  events_log2;
    logic [3:0]  units_log2;
    logic [57:0] payloads; // The address of the ring, in units.
  } inbox_t;

  typedef struct packed {
    logic [3:0] endpoint;
    inbox_t     inbox;
  } restock_t;

  typedef struct packed {
    logic [15:0] returned;
    logic [15:0] limit; // That plus the ring's size: how far the count of what was taken may go.
  } allowance_t;

  typedef struct packed {
    logic        open;
    logic [15:0] taken;
    logic [15:0] free;
    logic [15:0] wanted;
    logic [3:0]  units_log2;
    logic [57:0] payloads;
  } berth_t;

  typedef struct packed {
    logic [15:0] claimed; // Both are counted from the last credit.
    logic [15:0] lent;    // Both are counted from the last credit.
    allowance_t  allowance;
  } offer_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [15:0] life;
    logic [31:0] first;
  } message_t;

  typedef struct packed {
    logic [31:0] edition;
    message_t    message;
  } binding_t;

  typedef struct packed {
    logic        once; // The region serves only one message. SES lets no packet without a PDC reach such a
                       // one.
    permit_t     permit;
    logic [15:0] life;
    logic [21:0] before_;
  } use_t;

  typedef struct packed {
    logic        told;    // There is one, so the sender has had a NACK.
    logic [11:0] dropped; // The low bits of the latest one's PSN.
  } gap_t;

  typedef struct packed {
    logic    numbered; // It is a request or read data with a PSN, on its PDC.
    logic    admitted; // It has room for a placement.
    logic    loose;    // It is admitted, and is a RUDI or UUD packet that may be executed.
    logic    ordered;  // It is ROD.
    logic    answered; // It is a RUDI request.
    logic    refused;  // SES refuses it.
    logic    stray;    // It is read data that nothing expects.
    logic    follows;  // It may be refused only once its message's first packet has been seen.
    logic    final_;   // It is its message's last packet.
    logic    eager;    // It gets an ACK at once if it is new.
    logic    retx;
    action_t action;
    kind_t   kind;     // No bit is set unless it is admitted, on its PDC.
  } plea_t;

  typedef struct packed {
    standing_t    standing;
    guarantee_t   guarantee;
    sighting_w6_t sighting;
    vacancy_t     vacancy;
    logic         spent; // Its region belongs to another message.
    logic         slot;  // A response slot is free.
    logic         news;  // If it is ROD and too early, its sender does not know.
  } findings_t;

  typedef struct packed {
    logic        asked;    // The highest PSN so far had ar.
    logic [15:0] unacked;  // Bytes since the last ACK.
    logic [31:0] received; // Bytes since the PDC opened, plus 255 to round up.
  } tally_t;

  typedef struct packed {
    logic [9:0]  index;
    logic        opens;
    logic        marks;   // It is marked as received.
    logic        urgent;  // It gets an ACK in any case.
    logic        highest; // It is marked, and has the highest PSN so far.
    logic        ar;
    logic [13:0] bytes;   // Its nominal size, if it is marked.
  } receipt_t;

  typedef struct packed {
    logic        due;
    logic [23:0] rcvd_bytes;
  } notice_t;

  typedef struct packed {
    peer_t       peer;
    logic [15:0] remote; // The peer's number for the PDC.
  } address_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [23:0] target;  // The grant that the sender wants.
    logic        request; // It gets an answer even if all is granted.
    logic        urgent;  // The sender may be about to stop, so its credit should not wait for more demand.
    address_t    from;
  } demand_w232_t;

  typedef struct packed {
    logic       known; // The packet has a PDC, of this index.
    logic [9:0] index;
    envelope_t  envelope;
  } sender_t;

  typedef struct packed {
    logic [31:0] covered;  // CACK_PSN + 1: the gap-free PSN, or the oldest whose stored response is not
                           // cleared.
    logic        holding;  // The PDC has stored responses, so the ACK asks for a clear.
    logic [31:0] gap_free; // The first PSN that has not arrived.
    logic [23:0] rcvd_bytes;
    logic [63:0] sack;     // From the gap-free PSN, rounded down to a multiple of 8.
  } snapshot_t;

  typedef struct packed {
    logic      due;      // It is to be sent. Not for a RUDI read that is accepted, whose data is its answer.
    logic      probe;    // It answers a probe.
    logic      bare;     // It has no response: it answers a probe, a Close, a Clear or read data.
    logic      homeward; // The PDC is one of this card's own, so the ACK cannot ask for a close.
    logic      stores;   // The response is guaranteed, and is to be kept under the PDC and the low bits of
                         // the PSN.
    logic      replays;  // The packet is a duplicate, and gets the response that was kept.
    logic      refused;  // The response is an error, with the Pending's code.
    snapshot_t snapshot;
  } ack_t;

  typedef struct packed {
    logic         live;     // The packet has an action, news or an answer. If not, the rest has no meaning.
    logic         opens;    // It is the first of its PDC.
    action_t      action;   // No bit is set unless the packet is new and accepted.
    logic [5:0]   code;     // As in the verdict.
    logic         tells;    // The watcher gets an event of progress, or of failure if the packet is refused.
    logic [3:0]   watcher;  // An endpoint.
    logic [3:0]   endpoint; // The one that the packet posts to.
    logic [15:0]  life;     // As in an abi.Event.
    logic [31:0]  start;    // The PDC's start PSN.
    logic [13:0]  length;   // As in the verdict, like the rest.
    logic [63:0]  address;
    permit_t      permit;
    atomic_kind_t atomic;
    summary_t     summary;
    sender_t      from;
    ack_t         ack;
  } pending_t;

  typedef struct packed {
    pending_t    meta;   // Comes back unchanged.
    logic [5:0]  skip;   // The bytes before the payload, in HeaderBits bits.
    logic [13:0] length; // The payload bytes to write; 0 for none.
    logic [63:0] address;
  } placement_pending_t;

  typedef struct packed {
    logic               kept;
    logic               admitted;
    placement_pending_t placement;
  } ruling_t;

  typedef struct packed {
    logic [7:0]  code;
    logic [31:0] payload;
    logic        probe; // It answers a probe or a Credit request, and so names no PSN.
    sender_t     to;
  } nack_t;

  typedef struct packed {
    verdict_t   verdict;
    located_t   located;
    logic [3:0] watcher;
  } candidate_t;

  typedef struct packed {
    logic        followed;
    logic [9:0]  pdc;
    logic [31:0] psn;
  } subject_t;

  typedef struct packed {
    logic               skips; // There are discards.
    logic [15:0]        discards;
    placement_pending_t placement;
  } run_w1050_t;

  typedef struct packed {
    pending_t   meta;
    logic [9:0] end_; // The beat after its last.
  } packet_pending_t;

  typedef struct packed {
    packet_pending_t meta;
    logic            failed;
  } outcome_packet_pending_t;

  typedef struct packed {
    logic lap;
    logic failed;
  } mark_packet_pending_t;

  typedef struct packed {
    pending_t meta;
    logic     failed; // The DMA failed.
  } placed_pending_t;

  typedef struct packed {
    pending_t    meta;
    logic        empty; // The length is 0, so the engine must not see it.
    logic [13:0] length;
    logic [63:0] host_address;
  } transfer_pending_t;

  typedef struct packed {
    transfer_pending_t transfer;
    logic [5:0]        skip;
  } decision_pending_t;

  typedef struct packed {
    logic early;
    logic idle; // If not early: it is too late to catch up.
  } lateness_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic        turn;
    logic        sends;
    logic        lists;  // The PDC joins the end of the rota.
    logic        ripe;   // It is owed a whole turn, or the rest of one.
    logic        urgent; // It is owed something, and should not wait for more.
    logic [6:0]  units;  // Of a turn: what it grants, and the grant after it.
    logic [23:0] credit; // Of a turn: what it grants, and the grant after it.
  } outcome_t;

  typedef struct packed {
    logic        listed; // Its index is in the rota, perhaps from an earlier PDC.
    logic        open;   // It has had a demand.
    logic        due;    // It has unmet demand, or an unanswered request.
    logic [23:0] demand;
    logic [23:0] grant;
  } account_t;

  typedef struct packed {
    logic        turn;
    logic        request;
    logic        urgent;
    logic [9:0]  pdc;
    logic [23:0] target;
  } visit_w37_t;

  typedef struct packed {
    logic        turn;
    logic        request;
    logic        urgent;
    logic        counts;  // It is a turn, or no earlier demand was higher.
    logic [23:0] unmet;   // The demand less the grant, and how much of that may stand.
    logic [16:0] limit;   // The demand less the grant, and how much of that may stand.
    account_t    within_; // The account if all of it may.
    logic [23:0] beyond;  // The grant if not.
  } review_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [23:0] credit; // All that the PDC has been granted.
    logic [15:0] entropy;
    address_t    to;
  } grant_t;

  typedef struct packed {
    logic        failed; // A DMA failed.
    logic [63:0] old;
  } outcome_w65_t;

  typedef struct packed {
    atomic_kind_t kind;
    logic [63:0]  address;
    logic [63:0]  compare;
    logic [63:0]  operand;
  } atomic_t;

  typedef struct packed {
    logic failed; // Its write or its atomic failed.
    logic breaks; // And that breaks its PDC.
    logic late;   // Its PDC was broken before it came.
  } fate_w3_t;

  typedef struct packed {
    logic       declined; // The target takes no bytes: the code is an error, or the send is deferred.
    logic [5:0] code;
  } status_w7_2_t;

  typedef struct packed {
    logic        present;
    logic        wide;
    logic [63:0] old;
  } fetched_t;

  typedef struct packed {
    status_w7_2_t status;
    fetched_t     fetched;
  } response_t;

  typedef struct packed {
    logic        nack;
    logic        credit;
    logic [7:0]  code;   // Of a NACK.
    logic        probe;
    logic [31:0] number; // An ACK's CACK_PSN, or the payload of the others.
    sender_t     to;
  } heading_t;

  typedef struct packed {
    heading_t    heading;
    logic        bare;
    logic        holding;
    logic        may_ask;   // It may ask for a close.
    logic [12:0] sack_base; // The low 16 bits, less those that are always zero.
    logic [63:0] sack;
    logic [23:0] rcvd_bytes;
    logic        small_;
    logic [15:0] message_id;
    logic [23:0] job_id;
    logic [31:0] request_length;
    response_t   response;
  } draft_t;

  typedef struct packed {
    peer_t       to;
    logic [15:0] entropy; // The UDP source port.
    logic        control; // An ACK, NACK or control packet.
    logic        resend;
    logic [13:0] length;
  } departure_t;

  typedef struct packed {
    departure_t   departure;
    logic [479:0] bytes;
  } short_t;

  typedef struct packed {
    logic       followed;
    logic [9:0] pdc;
  } casualty_t;

  typedef struct packed {
    logic        open;
    logic [3:0]  size_log2;
    logic [57:0] base; // Its address, in events.
    logic [15:0] written;
  } ring_t;

  typedef struct packed {
    logic [3:0]  endpoint;
    logic [1:0]  kind;
    logic [31:0] psn;
    logic [15:0] gap;
    logic [15:0] pdc;
    logic [15:0] life;
  } notice_w86_t;

  typedef struct packed {
    logic         deferred;
    logic [127:0] source;
    summary_t     summary;
  } detail_t;

  typedef struct packed {
    notice_w86_t notice;
    logic        datagram;
    logic [13:0] payload;
    detail_t     detail;
  } posting_t;

  typedef struct packed {
    logic [57:0] address; // In events.
    logic        phase;
    posting_t    posting;
  } placed_event_t;

  typedef struct packed {
    logic         meta;   // Comes back unchanged.
    logic [6:0]   length; // Never 0.
    logic [63:0]  address;
    logic [511:0] bytes;
  } note_bit_w584_t;

  typedef struct packed {
    logic in;
    logic out;
  } passage_t;

  typedef struct packed {
    logic [9:0]  index;
    logic [23:0] after; // The packets that had been kept by then.
  } ending_w34_t;

  typedef struct packed {
    logic        small_;  // The request had a small or medium header.
    logic [23:0] job_id;  // The request's.
    logic [31:0] request; // Its message ID, or if small its PSN.
    logic [31:0] offset;  // In the message.
    logic [31:0] total;   // The message's bytes.
  } response_w121_t;

  typedef struct packed {
    logic           ends;    // The PDC is over, and has no later duties; only its index has meaning. The send
                             // half frees it.
    logic [9:0]     pdc;
    logic           ordered; // The PDC is ROD.
    peer_t          peer;
    logic [15:0]    remote;  // The peer's number for the PDC.
    logic [31:0]    start;   // Its start PSN.
    logic [13:0]    length;  // The bytes of this packet.
    logic [63:0]    address;
    permit_t        permit;
    response_w121_t response;
  } duty_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [15:0] request; // The Expectation's First, plus the packets before this one.
    result_t     result;  // Refused with the response's code, or DMA if the write failed.
  } delivery_t;

  typedef struct packed {
    peer_t          to;
    logic [15:0]    entropy;
    logic           marked;
    logic           retx;
    logic [31:0]    id;     // The request's pkt_id.
    logic [13:0]    length; // Of the data.
    response_w121_t response;
  } parcel_w365_t;

  typedef struct packed {
    parcel_w365_t parcel;
    logic [63:0]  address;
  } read_t;

  typedef struct packed {
    parcel_w365_t meta;
    logic         failed; // The DMA failed, and the beats hold anything.
  } fetched_parcel_t;

  typedef struct packed {
    logic         blank; // The DMA failed, so zeros go in place of what the buffer held before.
    logic         small_;
    logic [223:0] bytes; // Zeros follow a small header.
  } wrapper_t;

  typedef struct packed {
    parcel_w365_t meta;     // Comes back unchanged.
    logic [5:0]   headroom; // Bytes to leave free before it, in HeaderBits bits.
    logic [13:0]  length;   // May be 0, which causes no DMA.
    logic [63:0]  address;
  } load_parcel_t;

  typedef struct packed {
    atomic_t    atomic;
    logic [4:0] ahead; // The atomics that had no outcome then, so that the read may miss their writes.
  } atomic_job_t;

  typedef struct packed {
    logic        meta;
    logic        failed; // The DMA failed, and the bytes hold anything.
    logic [63:0] bytes;
  } record_bit_t;

  typedef struct packed {
    outcome_w65_t outcome;
    logic         wrote;
  } atomic_result_t;

  typedef struct packed {
    logic        meta;   // Comes back unchanged.
    logic [3:0]  length; // Never 0.
    logic [63:0] address;
    logic [63:0] bytes;
  } note_bit_w133_t;

  typedef struct packed {
    logic        writes;
    logic [63:0] value; // Above a narrow element it holds anything.
  } atomic_effect_t;

  typedef struct packed {
    logic        meta;   // Comes back unchanged.
    logic [3:0]  length; // May be 0, which causes no DMA.
    logic [63:0] address;
  } fetch_bit_t;

  typedef struct packed {
    logic        meta;
    logic        empty; // The length is 0, so the engine must not see it.
    logic [3:0]  length;
    logic [63:0] host_address;
  } transfer_bit_t;

  typedef struct packed {
    logic connected;
    logic idempotent;
    logic datagram;
  } suitability_t;

  typedef struct packed {
    logic [1:0] mode;     // An abi.Mode.
    logic       response; // It is read data for a peer, and its slot is a response slot.
    logic       read;     // Its packets ask for their bytes, and carry none.
    logic       fetch;    // Its answer holds a value.
    logic [5:0] headroom; // The bytes of each packet's headers.
  } manner_t;

  typedef struct packed {
    ticket_t     ticket;
    manner_t     manner;
    logic [31:0] length;
    logic [63:0] address;
  } message_w123_t;

  typedef struct packed {
    logic          waited; // It comes from the lobby.
    logic [23:0]   since;  // The count of patrols when it first came.
    logic [12:0]   number; // Its place among its route's tasks in the lobby.
    logic [9:0]    route;
    suitability_t  suits;
    origin_t       origin;
    message_w123_t message;
  } task_t;

  typedef struct packed {
    logic settled; // A task that had waited has been posted or refused.
    logic needy;   // A task has been parked for lack of a PDC.
    logic stirred; // A route or a PDC has changed.
  } lobby_signs_t;

  typedef struct packed {
    logic         valid;
    logic         bound;  // It has had this PDC. The keeper knows whether it still does.
    logic [9:0]   pdc;
    logic [12:0]  parked; // Its tasks that have entered the lobby, and left it.
    logic [12:0]  served; // Its tasks that have entered the lobby, and left it.
    logic [1:0]   mode;
    logic         absolute;
    logic [3:0]   endpoint;
    logic [9:0]   destination;
    logic [47:0]  mac;
    logic [127:0] ip;
    logic [11:0]  pid;
  } route_t;

  typedef struct packed {
    logic [10:0] destination;
    logic [9:0]  pdc;
  } candidate_w21_t;

  typedef struct packed {
    logic           opens; // It is the first of a new PDC.
    candidate_w21_t owner;
    message_w123_t  message;
  } posting_w145_t;

  typedef struct packed {
    logic granted;
    logic held; // The PDC has messages of this route.
  } permission_t;

  typedef struct packed {
    origin_t     origin;
    logic        absolute;
    logic [11:0] pid;
  } addressee_t;

  typedef struct packed {
    logic         lent; // The peer has opened the PDC.
    logic [1:0]   mode;
    addressee_t   to;
    logic [47:0]  mac;
    logic [127:0] ip;
  } parties_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [15:0] remote; // If it is lent, the peer's number for it and its start PSN.
    logic [31:0] start;  // If it is lent, the peer's number for it and its start PSN.
    parties_t    parties;
  } opening_w310_t;

  typedef struct packed {
    logic [3:0]  opcode;
    logic [1:0]  form;
    logic        has_data;
    logic [31:0] length;      // The request_length.
    logic [63:0] remote_offset;
    logic [63:0] remote_key;
    logic [63:0] header_data; // Of a read, which has none: where its data goes.
  } goal_t;

  typedef struct packed {
    logic [11:0] slot;
    goal_t       goal;
  } slot_goal_t;

  typedef struct packed {
    logic [10:0]    slot;
    permit_t        permit;
    response_w121_t response;
  } slot_response_t;

  typedef struct packed {
    logic        opens;   // The PDC is new. If not, the lease is granted only if the PDC is open for this
                          // route.
    logic        last;    // The PDC is to take no more after this.
    logic        lent;    // As in a life. A lent PDC takes messages whatever their route.
    logic        mute;    // As in a life. A lent PDC takes messages whatever their route.
    logic        ends;    // The receive half has ended the lent PDC.
    logic        cancels; // The route is gone. If the PDC is its own, its messages are to fail.
    logic [9:0]  pdc;
    logic [9:0]  route;
    logic [21:0] psns;
  } lease_t;

  typedef struct packed {
    logic  store;
    logic  duty;
    task_t work;
  } route_event_t;

  typedef struct packed {
    logic        known;   // The route is its endpoint's, and has a mode that can carry it.
    logic        suited;  // The route is its endpoint's, and has a mode that can carry it.
    logic        in_turn; // No earlier task of the route is in the lobby.
    logic        asks;    // The keeper has been asked about the PDC.
    logic [23:0] waited;  // In patrols.
  } standing_w28_t;

  typedef struct packed {
    logic usable;  // It is work that may go now, or read data.
    logic serves;  // It is work that may go now, or read data.
    logic refused;
    logic overdue; // It has waited for a whole patrol, for the idle time, and for as long as it may.
    logic starved; // It has waited for a whole patrol, for the idle time, and for as long as it may.
    logic spent;   // It has waited for a whole patrol, for the idle time, and for as long as it may.
  } prospect_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       ended;  // A message has ended, and so has the PDC.
    logic       failed; // A message has ended, and so has the PDC.
    logic       asked;  // The target asks for a close.
    logic       closed; // A reply may be the answer to a Close.
  } notice_w14_t;

  typedef struct packed {
    logic        used;
    logic        open;     // It takes its route's messages.
    logic        failed;   // It has failed or was cancelled.
    logic        over;     // Its Close has an answer; or, if lent, the receive half has ended it.
    logic        lent;     // A peer opened it, and it carries read data.
    logic        mute;     // Its mode has no PDC at the target, so it needs no Close.
    logic [3:0]  closes;   // Close commands sent.
    logic [15:0] age;      // Patrols that have found it without messages.
    logic [12:0] messages; // Posted and not yet ended.
    logic [9:0]  route;
    logic [30:0] spent;    // At least the PSNs that all its messages need.
  } life_t;

  typedef struct packed {
    logic        leases;
    logic        visits;
    lease_t      lease;
    notice_w14_t notice;
  } life_event_t;

  typedef struct packed {
    logic  closes;
    logic  releases;
    logic  cancels;
    life_t next;
  } life_decision_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       frees; // Clear its tables. Otherwise send a Close.
    logic       again; // The Close is a resend.
    logic       lent;
  } farewell_t;

  typedef struct packed {
    logic        established; // The target has told its PDC number, so SYN is over.
    logic [15:0] remote;      // That number.
    logic [31:0] start;       // The PSN of offset 0.
    logic [31:0] base;        // The offset of the first packet under SYN: 0, unless the PDC was reopened.
  } naming_t;

  typedef struct packed {
    logic [9:0] pdc;
    naming_t    naming;
  } pdc_naming_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       failed; // Instead, the PDC has failed.
    logic       wakes;  // Instead, it has nothing in flight and cannot ask for credit, so it is to speculate.
  } halt_t;

  typedef struct packed {
    candidate_w21_t item;
    logic [55:0]    at;
  } sleeper_candidate_t;

  typedef struct packed {
    logic [23:0] threshold; // The window less a full packet: the most in flight at which another may leave.
    logic [23:0] byte_time;
    logic [23:0] burst;
  } limits_t;

  typedef struct packed {
    limits_t     limits;
    logic [24:0] in_flight;
    logic        running; // Its token exists.
    logic        parked;  // The token waits here for the window.
    logic [9:0]  current; // The parked token's PDC.
    logic        others;  // More PDCs wait for a turn, in a linked list.
    logic [9:0]  head;
    logic [9:0]  tail;
    logic [63:0] due;     // When the rate allows the next packet, with 8 bits of fraction.
  } congestion_context_t;

  typedef struct packed {
    logic        stalls;  // More packets, which would draw an ACK unasked, may not follow for long.
    logic        waiting; // The next packet must wait for the window, or for other PDCs.
    logic [23:0] window;  // Less a full packet.
  } advice_t;

  typedef struct packed {
    logic [10:0] destination;
    limits_t     limits;
    logic [24:0] in_flight;
    logic        turn;
    logic        ran;
    logic        runs;
  } context_change_t;

  typedef struct packed {
    logic [10:0] destination;
    logic [23:0] window;
    logic [24:0] in_flight;
    logic        roomy; // It is within its window, and has no rate limit and no rival for the link, so a lost
                        // packet may take its own place again at once.
  } gauge_t;

  typedef struct packed {
    logic packet;  // It has a packet to send.
    logic more;    // And another after that.
    logic free;    // The packet will never leave the card, so no limit holds it back.
    logic blocked; // No tracker is free for it, so it goes to the back of the line.
  } offer_w4_t;

  typedef struct packed {
    logic [13:0] payload; // Against the rate.
    logic [13:0] nominal; // Against the window.
  } cost_t;

  typedef struct packed {
    logic           opens; // The PDC is new.
    candidate_w21_t candidate;
  } joining_t;

  typedef struct packed {
    logic [10:0] destination;
    logic [24:0] bytes;
  } release_t;

  typedef struct packed {
    logic [10:0] context_;
    logic [23:0] bytes;
  } window_t;

  typedef struct packed {
    logic                granted;
    logic                advance;
    logic [10:0]         destination;
    congestion_context_t before_;
  } turn_result_t;

  typedef struct packed {
    logic           turn;
    logic           settle;
    logic           join_;
    logic           release_;
    logic           resize;    // It sets the window.
    logic           configure; // It sets the rate.
    candidate_w21_t token;
    logic [24:0]    bytes;
    limits_t        limits;
  } context_event_t;

  typedef struct packed {
    logic        granted;
    logic        advance;
    logic [13:0] nominal;
    logic [9:0]  head;
    logic [63:0] start;
    logic [37:0] duration;
  } settlement_t;

  typedef struct packed {
    logic        granted;
    logic        advance;
    logic [13:0] nominal;
    logic [9:0]  head;
    logic [63:0] start;
    logic [29:0] duration;
  } settlement_w120_t;

  typedef struct packed {
    logic [9:0] from;
    logic [9:0] to;
  } link_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic        failed;   // So has the PDC.
    logic        last;     // So has a message.
    logic        unwanted; // The target wants no more of the message in this slot.
    logic [11:0] slot;
  } retirement_t;

  typedef struct packed {
    logic        pause;
    logic        failed;
    logic        wakes;
    logic        owe;
    logic        grant;
    logic [9:0]  pdc;
    logic [23:0] number;
  } hint_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       advance;
    logic       pay;
  } sequel_t;

  typedef struct packed {
    logic          turn;
    logic          advance;
    logic          pay;
    logic          post;
    logic          retire;
    logic          pause;
    logic          owe;
    logic          grant;
    logic          failed;
    logic          unwanted;
    logic          wakes;
    logic [23:0]   number;  // An arrear's offset, or a grant's credit.
    posting_w145_t posting; // Every event has its PDC here, and a retirement its slot.
  } queue_event_t;

  typedef struct packed {
    logic [10:0]   destination;
    logic          queued;    // A message waits.
    logic          listed;    // The scheduler knows of the PDC.
    logic          astray;    // But from its last life, and perhaps in another context.
    logic          credited;  // Its packets need receiver credit.
    logic          owes;      // Resends wait, and go before new packets.
    logic [9:0]    owed;      // How many.
    logic          failed;    // The PDC has failed, so messages end unsent.
    logic          paused;    // The target lacks room or is silent, so nothing is cut until a packet ends.
    logic [8:0]    in_flight; // Packets cut and not retired.
    logic [11:0]   tail;      // The newest message's slot.
    logic [21:0]   position;  // How much has been cut from the oldest message, in units of the least MTU.
    message_w123_t head;      // That message; its length is what remains.
  } send_queue_t;

  typedef struct packed {
    logic low;      // Under half.
    logic scarce;   // Under a quarter.
    logic meagre;   // Under an eighth: a PDC may have only one.
    logic reserved; // The rest are for read data, or two cards could each hold all theirs with reads of the
                    // other.
  } supply_t;

  typedef struct packed {
    logic        speculating; // It sends its first window without credit.
    logic        solvent;     // It has been granted more than it has spent.
    logic        untold;      // Its demand has grown since its last packet.
    logic        asked;       // It has sent a Credit request since its last grant.
    logic [23:0] granted;     // In units of 256 bytes.
    logic [31:0] spent;       // In bytes.
  } wallet_t;

  typedef struct packed {
    logic        opens;   // The PDC is new.
    logic        wakes;   // With nothing in flight, it has a message again, or no way to ask for credit.
    logic        needs;   // It has a new message, or a new loss.
    logic        hears;   // One of its packets has ended or is lost.
    logic        starves; // It has a turn and a packet, but no credit.
    logic        pays;
    logic        granted;
    logic [13:0] cost;
    logic [23:0] credit;
  } dealing_t;

  typedef struct packed {
    logic        plenty; // More than any window.
    logic [31:0] bytes;  // Of new payload.
    logic [9:0]  resends;
    logic [23:0] window;
  } need_t;

  typedef struct packed {
    logic solvent; // It may send.
    logic asks;    // Its peer may not know that it needs credit.
    logic scant;   // A full packet would use its credit up. This comes a cycle later.
  } means_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [23:0] credit;
  } grant_w34_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [23:0] spent;
    logic [23:0] wanted;
    logic [23:0] most;
    logic        plenty;
  } demand_w83_t;

  typedef struct packed {
    logic           takes;  // Instead, the PDC has a turn for its oldest.
    logic           first;  // No other of the PDC's waits.
    candidate_w21_t owner;
    logic [7:0]     offset; // Modulo the window.
  } arrear_t;

  typedef struct packed {
    ticket_t     ticket;
    manner_t     manner;
    logic [21:0] position; // Its offset in the message, in units of the least MTU.
    logic        last;
    logic [13:0] length;
  } piece_t;

  typedef struct packed {
    candidate_w21_t owner;
    logic           void_; // The PDC has failed. This stands for the rest of its message, and is not sent.
    logic           ack_now;
    logic [13:0]    nominal;
    piece_t         piece;
    logic [63:0]    address;
  } cut_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       resends; // It was granted to a resend, and cost a full packet.
    logic       starved; // The PDC has a packet but no credit.
    logic       asks;    // And is to send a Credit request.
  } pass_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic        granted;
    logic        last;
    logic        advance; // Another message moves up to the head.
    logic        starved;
    logic        asks;
    logic [13:0] length;
    send_queue_t before_;
  } cutting_t;

  typedef struct packed {
    logic [11:0]   from;
    message_w123_t to;
  } message_link_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [31:0] head;
  } pdc_head_t;

  typedef struct packed {
    logic         open;
    logic         lent;
    logic [1:0]   mode;
    logic [127:0] ip;
    logic [3:0]   domain;
    logic [31:0]  first; // The start PSN as the target knows it: that of the base.
    naming_t      naming;
  } identity_t;

  typedef struct packed {
    logic    ack;       // An ACK of any kind.
    logic    probe;     // It answers a probe, and names no packet.
    logic    answered;  // It holds the named packet's response.
    logic    settles;   // The named packet has its result, for which no CACK_PSN could stand.
    logic    direct;    // Only the low 16 bits name the packet: this is for RUDI, or is a delivery.
    logic    delivered; // No reply: the packet's read data is in, or its datagram has left.
    logic    has_value; // An atomic's old value stands in place of the SACK bitmap.
    logic    wants_clear;
    logic    has_sack;
    logic    has_bytes;
    logic    retx;      // The named packet was a resend.
    logic    resend;    // A NACK: send the packet again at once.
    logic    rewind;    // A NACK: send all again, from the first that is not covered.
    logic    shortage;  // A NACK: send it again after a while.
    logic    no_pdc;    // That shortage is of PDCs.
    logic    restart;   // A NACK: use another start PSN.
    logic    fatal;     // A NACK: the PDC is dead.
    logic    gone;      // A NACK: the target does not know the PDC.
    logic    wants_close;
    logic    grant;     // A Credit packet, with its count in place of rcvd_bytes.
    logic    trimmed;   // That resend is for a packet that a switch trimmed.
    logic    frees;     // No reply, but the mark behind a PDC's last: clear its account.
    logic    lent;      // That PDC was a peer's.
    result_t result;    // Of a packet that it settles, or of a PDC that it fails.
  } verdict_w35_t;

  typedef struct packed {
    logic        marked;
    logic        trimmed;
    logic        last_hop;
    logic        restore;
    logic [6:0]  penalty;
    logic [15:0] service;
    logic [13:0] entropy;
  } signs_t;

  typedef struct packed {
    logic [9:0]   pdc;
    verdict_w35_t verdict;
    logic [31:0]  named;    // The packet that caused it.
    logic [31:0]  covered;  // The first packet that CACK_PSN does not cover, or that a ROD target expects.
    logic [15:0]  sack_base;
    logic [15:0]  opaque;   // A probe's tag.
    logic [23:0]  received; // rcvd_bytes.
    logic [63:0]  sack;
    signs_t       signs;
  } report_w270_t;

  typedef struct packed {
    logic [127:0] ip;
    logic [3:0]   domain;
    logic [15:0]  remote; // Its sender's PDC number.
    logic [31:0]  new_start;
    report_w270_t report;
  } claim_w450_t;

  typedef struct packed {
    logic        frees; // Forget the PDC. Otherwise reopen it, from this head.
    logic        lent;
    logic [9:0]  pdc;
    logic [31:0] head;
  } errand_t;

  typedef struct packed {
    logic reply;
    logic errand;
  } purpose_t;

  typedef struct packed {
    purpose_t    purpose;
    logic        genuine; // The reply comes from the PDC's peer.
    logic        early;   // It names a packet of the target's first window.
    logic [31:0] start;   // The PSN of offset 0, if it gives a new start.
    claim_w450_t claim;
    identity_t   identity;
  } comparison_t;

  typedef struct packed {
    logic [10:0] destination;
    logic        heard;    // The peer knows the PDC, so it can be probed.
    logic        holding;  // Its last ACK asked for a clear.
    logic        starved;  // At its last turn it had a packet but no credit, and none has come since.
    logic [11:0] granted;  // The low bits of its last grant.
    result_t     failure;  // Why the PDC failed, if it has.
    logic [23:0] received; // The highest rcvd_bytes reported.
    logic [31:0] head;     // The oldest packet without a response: CLEAR_PSN + 1.
    logic [31:0] covered;  // The first packet that no CACK_PSN has covered.
    logic [31:0] next;
    logic [31:0] began;    // The latest packet that began a message with nothing else in flight.
    logic [63:0] wants;    // By the low bits of their offsets, the packets that need an answer of their own.
    logic [63:0] settled;  // And those that have one.
  } account_w318_t;

  typedef struct packed {
    logic empty;
    logic named_is_head;   // The named packet is the oldest; is no older; has been cut.
    logic named_past_head; // The named packet is the oldest; is no older; has been cut.
    logic named_cut;       // The named packet is the oldest; is no older; has been cut.
    logic named_in_span;
    logic named_wants;
    logic named_settled;
    logic covers_cut;      // The report covers only packets that have been cut; no fewer than before; the
                           // oldest.
    logic covers_more;     // The report covers only packets that have been cut; no fewer than before; the
                           // oldest.
    logic covers_head;     // The report covers only packets that have been cut; no fewer than before; the
                           // oldest.
    logic received_more;
    logic head_covered;
    logic head_wants;
    logic head_settled;
    logic stepping;        // Some packet needs an answer of its own, or has one.
  } bearings_t;

  typedef struct packed {
    logic       valid;     // As in an entry.
    logic       in_flight; // As in an entry.
    logic       settles;   // As in an entry.
    logic       fails;     // The PDC fails; it has failed or is freed, so all its packets end.
    logic       over;      // The PDC fails; it has failed or is freed, so all its packets end.
    logic       passes;    // The head leaves a packet that has its own answer.
    logic [1:0] head;      // It stays, moves by one, goes to the report's, or goes to the next packet to be
                           // cut.
    logic       covers;
    logic       receives;
  } moves_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       probe;
    logic       timeout;
    logic       excused; // Instead of either, its read requests are taken to wait behind the data of others.
    logic       overdue; // The wait is longer than queued read data could explain.
    logic       silence; // The wait was not for room at the target.
    logic       cancel;  // It fails even with nothing in flight.
    result_t    failure;
  } expiry_t;

  typedef struct packed {
    logic        named; // It answers a packet in flight.
    logic        probe; // Or a probe.
    logic [15:0] bytes; // Newly received, in units of 256.
    signs_t      signs;
  } echo_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [10:0] context_;
    logic        probe;  // Otherwise a Clear command, or among those a Credit request.
    logic        volley; // Send several, on different paths.
  } control_t;

  typedef struct packed {
    logic       lent;
    logic [9:0] pdc;
  } freed_pdc_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       active;    // Packets are in flight, or wait for credit.
    logic       progress;
    logic       shortage;
    logic       no_pdc;
    logic       cut;       // A packet was cut; and if so, it is a read request without ar.
    logic       unasked;   // A packet was cut; and if so, it is a read request without ar.
    logic       delivered; // Read data has come.
  } news_t;

  typedef struct packed {
    candidate_w21_t owner;
    logic           sent;    // A turn has charged the window with the bytes; otherwise they have left the
                             // network.
    logic           drained; // The PDC has nothing in flight any more.
    logic           stalled; // What it has in flight is to count no longer. Resends that wait will.
    logic [24:0]    bytes;
    logic           defers;  // A packet of this size begins to wait for its resend; otherwise it waits no
                             // more.
    logic [13:0]    size;
  } traffic_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [10:0] context_;
    logic [10:0] tracker;
    logic [31:0] offset;  // From the start PSN.
    logic        ack_now;
    logic        revoked; // It is read data whose region is gone, so it reports that instead.
    piece_t      piece;
  } packet_w130_t;

  typedef struct packed {
    logic         void_;
    packet_w130_t packet;
    logic [63:0]  address;
  } numbered_t;

  typedef struct packed {
    logic nack;
    logic rewind;
    logic timeout;
    logic restart;
    logic turn; // The packet has waited, and may go now.
  } cause_t;

  typedef struct packed {
    logic        echoes;  // An echo waits for the named packet's tracker.
    logic        prompt;  // A lost packet need not wait for a turn.
    logic        silence; // A timeout is for that, and not the end of a wait for room.
    logic [10:0] context_;
  } terms_t;

  typedef struct packed {
    logic        settles;
    logic        delivered;
    logic        has_value;
    result_t     result;
    logic [63:0] value;
  } note_t;

  typedef struct packed {
    logic [9:0]  pdc;
    cause_t      cause;
    terms_t      terms;
    logic [7:0]  from;
    logic [8:0]  count;
    result_t     failure; // Of the PDC, and so of the packets of the run that have no result yet.
    logic [7:0]  named;
    note_t       note;
    logic        probe;
    logic        retx;
    logic        doubts;  // The holes are packets that await their answers, whether or not they have arrived.
    logic [15:0] opaque;
    logic [7:0]  hole_base;
    logic [63:0] holes;
  } job_w236_t;

  typedef struct packed {
    logic       valid;
    logic [9:0] data;
  } flow_uint_t;

  typedef struct packed {
    logic         cut;
    logic         passes;
    pass_t        pass;
    expiry_t      expiry;
    report_w270_t report;
  } ledger_event_t;

  typedef struct packed {
    logic          valid;     // An ACK that covers no packet yet to be cut.
    logic          in_flight; // The named packet is.
    logic          settles;   // It has its answer now, and had none before.
    ledger_event_t event_;
    account_w318_t before_;
    account_w318_t after;
  } entry_t;

  typedef struct packed {
    logic [15:0] from; // Signed, from the SACK base.
    logic [15:0] to;   // Signed, from the SACK base.
  } hole_range_t;

  typedef struct packed {
    logic [9:0]  item;
    logic [55:0] at;
  } sleeper_uint_t;

  typedef struct packed {
    logic        armed;    // The PDC has an item in the alarm.
    logic        active;
    logic        refused;  // It waits after a NACK for lack of room.
    logic        unasked;  // Its newest packet is a read request without ar, which only its data need answer.
    logic        inside_;  // None of its packets in flight has left the card yet.
    logic        grace;    // None has left since the wait began. The first to do so begins it anew.
    logic [1:0]  probes;
    logic [7:0]  retries;
    logic [13:0] refusals; // NACKs for lack of a PDC.
    logic [29:0] backoff;  // The wait after the next timeout.
    logic [2:0]  stalls;   // Resends in a row that found the target without room.
    logic [29:0] pause;    // The wait after the next such NACK.
    logic [55:0] due;
  } timer_t;

  typedef struct packed {
    logic  wake;
    logic  departs;
    news_t news;
  } timer_event_t;

  typedef struct packed {
    logic        sample; // Note when this packet, or the probe, was sent.
    logic        hole;   // Resend this packet if it was sent long enough before the sample.
    cause_t      cause;
    terms_t      terms;
    logic        probe;
    logic        retx;
    logic        doubts;
    result_t     failure;
    note_t       note;   // For the sample.
    logic [9:0]  pdc;
    logic [10:0] tracker;
    logic [31:0] probe_sent;
  } visit_w168_t;

  typedef struct packed {
    logic        sample; // Note when this packet, or the probe, was sent.
    logic        hole;   // Resend this packet if it was sent long enough before the sample.
    cause_t      cause;
    terms_t      terms;
    logic        probe;
    logic        retx;
    logic        doubts;
    result_t     failure;
    note_t       note;   // For the sample.
    logic [9:0]  pdc;
    logic [7:0]  tracker;
    logic [15:0] probe_sent;
  } visit_w149_t;

  typedef struct packed {
    logic        sample; // Note when this packet, or the probe, was sent.
    logic        hole;   // Resend this packet if it was sent long enough before the sample.
    cause_t      cause;
    terms_t      terms;
    logic        probe;
    logic        retx;
    logic        doubts;
    result_t     failure;
    note_t       note;   // For the sample.
    logic [9:0]  pdc;
    logic [7:0]  tracker;
    logic [31:0] probe_sent;
  } visit_w165_t;

  typedef struct packed {
    logic [2:0]   pocket;
    packet_w130_t packet;
  } parcel_w133_t;

  typedef struct packed {
    packet_w130_t meta;
    logic         failed; // The DMA failed, and the beats hold anything.
  } fetched_packet_t;

  typedef struct packed {
    logic [3:0] generation;
    logic [5:0] slot;
  } path_t;

  typedef struct packed {
    logic [10:0] context_;
    path_t       path;
  } route_w21_t;

  typedef struct packed {
    route_w21_t  route;
    logic        marked;
    logic        trimmed;
    logic        lost;
    logic        timed;
    logic [23:0] round_trip;
  } report_w49_t;

  typedef struct packed {
    logic [23:0] average; // Of the round trips, in cycles; 0 before the first.
    logic        has_spare;
    logic        proven;  // The spare, used or not, has lost nothing since it came back.
    path_t       spare;   // A quick path, for the next packet; or else the last that worked.
    logic [9:0]  wary;    // Packets still to send before the last loss is forgotten.
  } history_w46_t;

  typedef struct packed {
    logic        pick;
    logic        resend;
    logic        safe;
    report_w49_t report;
  } visit_w52_t;

  typedef struct packed {
    logic       lapped; // Every slot has had a turn, and so has a generation.
    logic [5:0] slot;
  } cursor_t;

  typedef struct packed {
    logic [10:0] context_;
    logic [13:0] value;      // The packet's entropy value.
    logic        good;       // An unmarked ACK, which about one packet in four gets.
    logic        marked;     // A marked ACK, which every marked packet gets.
    logic        trimmed;    // Trimmed before the last hop.
    logic        lost;
    logic        timed;      // The round trip is valid. An ACK without one shows only that its path works.
    logic [23:0] round_trip; // In cycles.
  } feedback_t;

  typedef struct packed {
    logic         payload;  // Its beats come from a lane.
    logic         resent;   // From that of resends.
    logic         express;  // From that of pushed data.
    logic         blank;    // The read failed, so zeros go in place of what the buffer held before.
    logic [5:0]   headroom; // With a payload, the bytes before it: a multiple of 4.
    departure_t   departure;
    logic [479:0] bytes;
  } headed_t;

  typedef struct packed {
    logic [10:0] tracker;
    logic [13:0] entropy;
    logic        resent;
    logic        express;
    logic        ordered;
    logic        unreadable;
  } stamp_t;

  typedef struct packed {
    logic         control;
    logic         probe;
    logic         close;
    logic         begs;
    logic         resent;
    logic         express;
    logic         unreadable;
    packet_w130_t packet;
  } order_t;

  typedef struct packed {
    order_t         order;
    naming_t        naming;
    logic [31:0]    head;
    logic [23:0]    target; // The credit that its PDC asks for.
    parties_t       parties;
    goal_t          goal;
    response_w121_t response;
  } brief_t;

  typedef struct packed {
    logic        pending;    // It waits to be read and sent.
    logic        due;        // It is lost, and waits for a turn.
    logic        inferred;   // No NACK has said so.
    logic [1:0]  resends;    // 0, 1, or 2 for more.
    logic        unreadable; // A read of its payload failed.
    logic        settled;    // It has an answer of its own, with this result.
    result_t     result;
    logic [31:0] sent;       // When it last left.
    logic [13:0] entropy;    // And on which path.
    logic [9:0]  pdc;
    logic [31:0] offset;
    piece_t      piece;
    logic [63:0] address;
  } tracker_t;

  typedef struct packed {
    packet_w130_t packet;
    logic [63:0]  address;
  } located_w194_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [10:0] tracker;
    ticket_t     ticket;
    manner_t     manner;
    logic        last;
    logic        unwanted; // The target has refused or deferred it.
    logic        pending;  // A read of its payload may still be under way.
    logic        failed;
    result_t     result;
  } ending_w64_t;

  typedef struct packed {
    logic           echoes;  // The next echo is for this visit.
    logic           evident; // It is certain which copy of the packet that answers.
    logic           lost;
    logic           timed_out;
    logic           defers;  // The packet begins to wait for a turn.
    logic           resumes; // It waits no more.
    logic           takes;   // A turn has paid for a full packet to be resent.
    candidate_w21_t owner;
    manner_t        manner;
    logic [13:0]    payload;
    logic [7:0]     offset;
    logic [31:0]    age;
    logic [13:0]    entropy;
  } finding_t;

  typedef struct packed {
    logic [10:0] tracker;
    logic [63:0] value;
  } tracked_value_t;

  typedef struct packed {
    logic        create;
    logic        stamp;
    logic        visit;
    stamp_t      stamped;
    visit_w168_t step;
  } tracker_event_t;

  typedef struct packed {
    logic [10:0] context_;
    logic        ack;
    logic        trim;
    logic        loss;       // Inferred from later ACKs. It counts as congestion only if the average delay is
                             // over the target.
    logic        timeout;
    logic        marked;     // The ECN echo of an ACK.
    logic        last_hop;   // Of a trim. Under receiver credit it neither cuts the window nor arms quick
                             // adapt.
    logic        timed;      // The round trip of an ACK or a trim is valid.
    logic [23:0] round_trip; // In cycles, less the receiver's service time.
    logic [23:0] bytes;      // Nominal bytes newly acknowledged, trimmed or lost.
    logic [6:0]  penalty;    // The receiver's, in 128ths of the bytes acknowledged.
    logic        restore;    // Go back to the window from before the penalties.
  } signal_t;

  typedef struct packed {
    logic [24:0] unheard; // Bytes sent, and not reported received.
    logic [24:0] waiting; // Those of them that are lost, and so out of the window.
  } share_t;

  typedef struct packed {
    logic [10:0] destination;
    logic [24:0] charged;
    share_t      before_;
    share_t      after;
  } flight_change_t;

  typedef struct packed {
    logic        start; // It was a start, not a signal.
    logic [55:0] time_;
  } visit_w57_t;

  typedef struct packed {
    logic calm;  // It counts as none.
    logic under; // Below the target.
    logic over;  // Above the target.
    logic late;  // Enough for quick adapt.
  } delay_class_t;

  typedef struct packed {
    logic [23:0] base;    // The least round trip seen.
    logic [31:0] average; // Of the queueing delay, with 8 bits of fraction.
  } delay_state_t;

  typedef struct packed {
    logic fires;
    logic stops; // It fires, or the signal is of congestion that it has already answered.
    logic cuts;  // The signal's bytes come off the window.
  } verdict_w3_t;

  typedef struct packed {
    logic [24:0] achieved; // A tally of the bytes acknowledged in this period.
    logic [23:0] ignored;  // What is still to be heard of the bytes that were in flight when quick adapt last
                           // fired.
    logic [25:0] rest;     // Cycles until the period is over. The top bit says that it is.
    logic        running;  // A period has begun, and the flow has not paused since.
    logic        pressed;  // All through the period the flow had enough in flight to test the network.
    logic        armed;
  } adapt_state_t;

  typedef struct packed {
    logic fast;
    logic decreases;
    logic fulfils;
    logic eta;
  } plan_t;

  typedef struct packed {
    logic [34:0] gathered;       // The increases not yet fulfilled: bytes a round trip, times bytes
                                 // acknowledged, over 64.
    logic [16:0] received;       // Bytes acknowledged since they last were.
    logic [24:0] calm;           // A tally of the bytes acknowledged since the last delay.
    logic        fast;
    logic [24:0] since_eta;      // A tally of cycles.
    logic [24:0] since_decrease; // A tally of cycles.
  } rules_state_t;

  typedef struct packed {
    logic fast;
    logic batch;
    logic eta;
    logic decrease;
  } ripeness_t;

  typedef struct packed {
    logic calms;   // It counts toward fast increase.
    logic stirs;   // It ends fast increase.
    logic fast;
    logic gathers; // Proportional or fair increase.
    logic brakes;  // Marked, and not below the target.
  } choice_t;

  typedef struct packed {
    logic [31:0] window; // In bytes, with 8 bits of fraction.
    logic        saving; // The receiver has given a penalty, and not yet restored the window.
    logic [23:0] saved;  // The window before that.
  } window_state_w57_t;

  typedef struct packed {
    logic [42:0] dividend;
    logic [28:0] divisor;
  } division_t;

  typedef struct packed {
    logic [25:0] factor;
    logic [33:0] amount;
  } factors_t;

  typedef struct packed {
    logic        read;
    completion_t completion;
  } finished_t;

  typedef struct packed {
    logic [15:0] kept; // The count of packets that had arrived when its buffer closed.
    completion_t completion;
  } closed_read_t;

  typedef struct packed {
    packet_w130_t meta;     // Comes back unchanged.
    logic [5:0]   headroom; // Bytes to leave free before it, in HeaderBits bits.
    logic [13:0]  length;   // May be 0, which causes no DMA.
    logic [63:0]  address;
  } load_packet_t;

  typedef struct packed {
    logic        valid;
    logic [10:0] data;
  } flow_uint_w12_t;

  typedef struct packed {
    logic        valid;
    logic [8:0]  number;
    logic [10:0] tracker;
  } mark_t;

  typedef struct packed {
    packet_w130_t meta;
    logic         failed;
  } outcome_packet_t;

  typedef struct packed {
    logic       failed;
    logic [4:0] tag;
  } status_w6_t;

  typedef struct packed {
    logic lap;
    logic failed;
  } mark_packet_t;

  typedef struct packed {
    packet_w130_t meta;
    logic         empty; // The length is 0, so the engine must not see it.
    logic [13:0]  length;
    logic [63:0]  host_address;
  } transfer_packet_t;

  typedef struct packed {
    transfer_packet_t transfer;
    logic [5:0]       headroom;
    logic [8:0]       further; // Its beats after the first.
  } sized_fetch_packet_t;

  typedef struct packed {
    logic last;
    logic column;
  } reading_w2_t;

  typedef struct packed {
    transfer_packet_t transfer;
    logic [5:0]       headroom;
    logic [9:0]       further; // Its beats after the first.
  } sized_fetch_packet_w225_t;

  typedef struct packed {
    parcel_w365_t meta;
    logic         failed;
  } outcome_parcel_t;

  typedef struct packed {
    logic lap;
    logic failed;
  } mark_parcel_t;

  typedef struct packed {
    parcel_w365_t meta;
    logic         empty; // The length is 0, so the engine must not see it.
    logic [13:0]  length;
    logic [63:0]  host_address;
  } transfer_parcel_t;

  typedef struct packed {
    transfer_parcel_t transfer;
    logic [5:0]       headroom;
    logic [9:0]       further; // Its beats after the first.
  } sized_fetch_parcel_t;

  typedef struct packed {
    logic        open;
    logic        restarts; // The queue is about to open, and nothing is in flight.
    logic [3:0]  units_log2;
    logic [57:0] sends;
    logic [57:0] send_reports;
    logic [57:0] receives;
    logic [57:0] received_reports;
  } entry_w238_t;

  typedef struct packed {
    logic [15:0] unit;
    logic [13:0] length; // 0 if it is refused.
  } post_w30_t;

  typedef struct packed {
    logic [13:0] meta;     // Comes back unchanged.
    logic [5:0]  headroom; // Bytes to leave free before it, in HeaderBits bits.
    logic [13:0] length;   // May be 0, which causes no DMA.
    logic [63:0] address;
  } load_uint_t;

  typedef struct packed {
    logic [13:0] meta;
    logic        failed;
  } outcome_uint_t;

  typedef struct packed {
    logic lap;
    logic failed;
  } mark_uint_t;

  typedef struct packed {
    logic [13:0] meta;
    logic        failed; // The DMA failed, and the beats hold anything.
  } fetched_uint_t;

  typedef struct packed {
    logic [13:0] meta;
    logic        empty; // The length is 0, so the engine must not see it.
    logic [13:0] length;
    logic [63:0] host_address;
  } transfer_uint_t;

  typedef struct packed {
    transfer_uint_t transfer;
    logic [5:0]     headroom;
    logic [9:0]     further; // Its beats after the first.
  } sized_fetch_uint_t;

  typedef struct packed {
    logic [13:0] length;
    logic        failed;
    logic        refused;
  } report_w16_t;

  typedef struct packed {
    logic        failed;
    logic        refused;
    logic [13:0] final_; // The offset of the last byte, padding included.
    logic [63:0] own;    // A bit for each of the first bytes that is not padding.
  } plan_w80_t;

  typedef struct packed {
    logic [13:0] meta;
    logic        failed; // The DMA failed.
  } placed_uint_t;

  typedef struct packed {
    logic [13:0] meta;   // Comes back unchanged.
    logic [5:0]  skip;   // The bytes before the payload, in HeaderBits bits.
    logic [13:0] length; // The payload bytes to write; 0 for none.
    logic [63:0] address;
  } placement_uint_t;

  typedef struct packed {
    logic [13:0] length;
    logic [7:0]  units;
  } sized_t;

  typedef struct packed {
    logic [13:0] meta;
    logic [8:0]  end_; // The beat after its last.
  } packet_uint_t;

  typedef struct packed {
    packet_uint_t meta;
    logic         failed;
  } outcome_packet_uint_t;

  typedef struct packed {
    logic lap;
    logic failed;
  } mark_packet_uint_t;

  typedef struct packed {
    transfer_uint_t transfer;
    logic [5:0]     skip;
  } decision_uint_t;

  typedef struct packed {
    logic        meta;   // Comes back unchanged.
    logic [2:0]  length; // Never 0.
    logic [63:0] address;
    logic [31:0] bytes;
  } note_bit_w100_t;

  typedef struct packed {
    logic        received;
    logic        phase;
    logic [15:0] position;
    report_w16_t report;
  } ring_report_t;

  typedef struct packed {
    domain_label_t domain;
    logic [31:0]   ssi;
  } seal_label_t;

  typedef struct packed {
    logic         valid;
    seal_label_t  label;
    logic [95:0]  iv_mask;
    logic [255:0] key;
  } entry_seal_label_t;

  typedef struct packed {
    logic [47:0]  mac;
    logic [15:0]  entropy;
    logic [5:0]   dscp;
    logic [1:0]   ecn;
    logic [13:0]  length;    // Of the packet.
    logic [15:0]  ip_length; // As the IP header has it.
    logic [127:0] ip;
  } envelope_w230_t;

  typedef struct packed {
    envelope_w230_t meta;   // Comes back unchanged.
    logic           ipv6;
    logic [3:0]     domain;
    logic [13:0]    length; // The bytes to encrypt.
    logic [319:0]   outer;  // The IP addresses and UDP header; the source comes first.
  } seal_request_envelope_t;

  typedef struct packed {
    logic                   derive; // No request: the key is new.
    logic                   keyed;  // The entry is the one wanted.
    logic [3:0]             index;
    seal_request_envelope_t request;
    entry_seal_label_t      entry;
  } match_seal_label_seal_request_envelope_t;

  typedef struct packed {
    logic        valid;
    logic [31:0] limit;
    logic [47:0] first_nonce;
  } terms_w81_t;

  typedef struct packed {
    logic       renews; // No packet: the key that was stored last is the domain's from here on.
    logic       keyed;  // The domain has a key.
    logic [3:0] domain;
  } claim_w6_t;

  typedef struct packed {
    logic        granted;
    logic [47:0] nonce;
  } grant_w49_t;

  typedef struct packed {
    logic         derive; // No packet: work out the powers of the key's H.
    logic         keyed;  // If not, all results are zero.
    logic [3:0]   index;  // The key's place in its table.
    logic [13:0]  length;
    logic [5:0]   aad_length;
    logic [447:0] aad;
    logic [95:0]  iv;
    logic [255:0] key;
  } job_w826_t;

  typedef struct packed {
    logic       restart; // The hash starts from zero.
    logic       text;    // The data is a beat.
    logic       first;   // The first beat.
    logic       last;    // The last beat.
    logic       pad;     // Lane 0's keystream is the last block to hash. This ends a packet, or starts a
                         // derivation.
    logic       derive;  // The hash becomes a power of H.
    logic [1:0] power;   // Which, less one.
    logic [3:0] index;   // The key's place in its table.
    logic [6:0] bytes;   // How many to hash.
  } slot_w19_t;

  typedef struct packed {
    logic [1:0]   power;
    logic [3:0]   index;
    logic [127:0] value;
  } new_power_w134_t;

  typedef struct packed {
    envelope_w230_t meta;
    logic           keyed; // If not, the packet has been counted and must be dropped; its beats and tag are
                           // zero.
    logic [127:0]   tss;   // The bytes of the TSS header.
  } header_envelope_t;

  typedef struct packed {
    envelope_w230_t meta;  // Comes back unchanged.
    logic [13:0]    length;
    logic [319:0]   outer; // The IP addresses and the UDP header, which the CRC covers too.
  } crc_request_envelope_t;

  typedef struct packed {
    logic         keyed;   // If not, the packet is dropped.
    logic         looped;  // It has a key, and is for the card's own address.
    place_t       trailer; // The byte after the packet.
    place_t       final_;  // The last byte, padding included.
    logic [655:0] bytes;
  } head_t;

  typedef struct packed {
    logic [5:0] data;
    logic [5:0] resend;
    logic [5:0] control;
  } send_classes_t;

  typedef struct packed {
    logic       raw;
    logic       last;
    logic [6:0] filled;
  } sent_t;

  typedef struct packed {
    logic       failed;
    logic [1:0] tag;
  } status_w3_t;

  typedef struct packed {
    logic [12:0] tag;
    logic [15:0] length; // Never 0.
    logic [16:0] ram_address;
    logic [63:0] host_address;
  } descriptor_w110_t;

  typedef struct packed {
    logic        failed;
    logic [12:0] tag;
  } status_w14_t;

  function automatic logic bit_6_of_7(input logic [6:0] partly_unused);
    bit_6_of_7 = partly_unused[6];
  endfunction

  function automatic logic [11:0] bits_11_0_of_16(input logic [15:0] partly_unused);
    bits_11_0_of_16 = partly_unused[11:0];
  endfunction

  function automatic logic [3:0] bits_11_8_of_16(input logic [15:0] partly_unused);
    bits_11_8_of_16 = partly_unused[11:8];
  endfunction

  function automatic logic [3:0] bits_11_8_of_64(input logic [63:0] partly_unused);
    bits_11_8_of_64 = partly_unused[11:8];
  endfunction

  function automatic logic [15:0] bits_127_112_of_128(input logic [127:0] partly_unused);
    bits_127_112_of_128 = partly_unused[127:112];
  endfunction

  function automatic logic [1:0] bits_13_12_of_16(input logic [15:0] partly_unused);
    bits_13_12_of_16 = partly_unused[13:12];
  endfunction

  function automatic logic [1:0] bits_13_12_of_64(input logic [63:0] partly_unused);
    bits_13_12_of_64 = partly_unused[13:12];
  endfunction

  function automatic logic [8:0] bits_14_6_of_15(input logic [14:0] partly_unused);
    bits_14_6_of_15 = partly_unused[14:6];
  endfunction

  function automatic logic [15:0] bits_15_0_of_22(input logic [21:0] partly_unused);
    bits_15_0_of_22 = partly_unused[15:0];
  endfunction

  function automatic logic [15:0] bits_15_0_of_64(input logic [63:0] partly_unused);
    bits_15_0_of_64 = partly_unused[15:0];
  endfunction

  function automatic logic [9:0] bits_15_6_of_16(input logic [15:0] partly_unused);
    bits_15_6_of_16 = partly_unused[15:6];
  endfunction

  function automatic logic [7:0] bits_15_8_of_32(input logic [31:0] partly_unused);
    bits_15_8_of_32 = partly_unused[15:8];
  endfunction

  function automatic logic [16:0] bits_16_0_of_18(input logic [17:0] partly_unused);
    bits_16_0_of_18 = partly_unused[16:0];
  endfunction

  function automatic logic [16:0] bits_16_0_of_43(input logic [42:0] partly_unused);
    bits_16_0_of_43 = partly_unused[16:0];
  endfunction

  function automatic logic [1:0] bits_17_16_of_64(input logic [63:0] partly_unused);
    bits_17_16_of_64 = partly_unused[17:16];
  endfunction

  function automatic logic [3:0] bits_19_16_of_64(input logic [63:0] partly_unused);
    bits_19_16_of_64 = partly_unused[19:16];
  endfunction

  function automatic logic [1:0] bits_1_0_of_16(input logic [15:0] partly_unused);
    bits_1_0_of_16 = partly_unused[1:0];
  endfunction

  function automatic logic [1:0] bits_1_0_of_64(input logic [63:0] partly_unused);
    bits_1_0_of_64 = partly_unused[1:0];
  endfunction

  function automatic logic [1:0] bits_1_0_of_8(input logic [7:0] partly_unused);
    bits_1_0_of_8 = partly_unused[1:0];
  endfunction

  function automatic logic [1:0] bits_21_20_of_64(input logic [63:0] partly_unused);
    bits_21_20_of_64 = partly_unused[21:20];
  endfunction

  function automatic logic [23:0] bits_23_0_of_25(input logic [24:0] partly_unused);
    bits_23_0_of_25 = partly_unused[23:0];
  endfunction

  function automatic logic [23:0] bits_23_0_of_28(input logic [27:0] partly_unused);
    bits_23_0_of_28 = partly_unused[23:0];
  endfunction

  function automatic logic [7:0] bits_23_16_of_32(input logic [31:0] partly_unused);
    bits_23_16_of_32 = partly_unused[23:16];
  endfunction

  function automatic logic [7:0] bits_23_16_of_64(input logic [63:0] partly_unused);
    bits_23_16_of_64 = partly_unused[23:16];
  endfunction

  function automatic logic [24:0] bits_24_0_of_26(input logic [25:0] partly_unused);
    bits_24_0_of_26 = partly_unused[24:0];
  endfunction

  function automatic logic [24:0] bits_24_0_of_56(input logic [55:0] partly_unused);
    bits_24_0_of_56 = partly_unused[24:0];
  endfunction

  function automatic logic [1:0] bits_25_24_of_64(input logic [63:0] partly_unused);
    bits_25_24_of_64 = partly_unused[25:24];
  endfunction

  function automatic logic [3:0] bits_27_24_of_28(input logic [27:0] partly_unused);
    bits_27_24_of_28 = partly_unused[27:24];
  endfunction

  function automatic logic [3:0] bits_27_24_of_64(input logic [63:0] partly_unused);
    bits_27_24_of_64 = partly_unused[27:24];
  endfunction

  function automatic logic [1:0] bits_29_28_of_64(input logic [63:0] partly_unused);
    bits_29_28_of_64 = partly_unused[29:28];
  endfunction

  function automatic logic [31:0] bits_31_0_of_33(input logic [32:0] partly_unused);
    bits_31_0_of_33 = partly_unused[31:0];
  endfunction

  function automatic logic [31:0] bits_31_0_of_64(input logic [63:0] partly_unused);
    bits_31_0_of_64 = partly_unused[31:0];
  endfunction

  function automatic logic [21:0] bits_31_10_of_32(input logic [31:0] partly_unused);
    bits_31_10_of_32 = partly_unused[31:10];
  endfunction

  function automatic logic [7:0] bits_31_24_of_32(input logic [31:0] partly_unused);
    bits_31_24_of_32 = partly_unused[31:24];
  endfunction

  function automatic logic [1:0] bits_31_30_of_32(input logic [31:0] partly_unused);
    bits_31_30_of_32 = partly_unused[31:30];
  endfunction

  function automatic logic [27:0] bits_31_4_of_32(input logic [31:0] partly_unused);
    bits_31_4_of_32 = partly_unused[31:4];
  endfunction

  function automatic logic [25:0] bits_31_6_of_32(input logic [31:0] partly_unused);
    bits_31_6_of_32 = partly_unused[31:6];
  endfunction

  function automatic logic [32:0] bits_32_0_of_54(input logic [53:0] partly_unused);
    bits_32_0_of_54 = partly_unused[32:0];
  endfunction

  function automatic logic [1:0] bits_33_32_of_64(input logic [63:0] partly_unused);
    bits_33_32_of_64 = partly_unused[33:32];
  endfunction

  function automatic logic [3:0] bits_35_32_of_64(input logic [63:0] partly_unused);
    bits_35_32_of_64 = partly_unused[35:32];
  endfunction

  function automatic logic [1:0] bits_37_36_of_64(input logic [63:0] partly_unused);
    bits_37_36_of_64 = partly_unused[37:36];
  endfunction

  function automatic logic [7:0] bits_39_32_of_64(input logic [63:0] partly_unused);
    bits_39_32_of_64 = partly_unused[39:32];
  endfunction

  function automatic logic [3:0] bits_3_0_of_16(input logic [15:0] partly_unused);
    bits_3_0_of_16 = partly_unused[3:0];
  endfunction

  function automatic logic [3:0] bits_3_0_of_64(input logic [63:0] partly_unused);
    bits_3_0_of_64 = partly_unused[3:0];
  endfunction

  function automatic logic [3:0] bits_3_0_of_8(input logic [7:0] partly_unused);
    bits_3_0_of_8 = partly_unused[3:0];
  endfunction

  function automatic logic [2:0] bits_3_1_of_4(input logic [3:0] partly_unused);
    bits_3_1_of_4 = partly_unused[3:1];
  endfunction

  function automatic logic [1:0] bits_41_40_of_64(input logic [63:0] partly_unused);
    bits_41_40_of_64 = partly_unused[41:40];
  endfunction

  function automatic logic [25:0] bits_42_17_of_43(input logic [42:0] partly_unused);
    bits_42_17_of_43 = partly_unused[42:17];
  endfunction

  function automatic logic [3:0] bits_43_40_of_64(input logic [63:0] partly_unused);
    bits_43_40_of_64 = partly_unused[43:40];
  endfunction

  function automatic logic [1:0] bits_45_44_of_64(input logic [63:0] partly_unused);
    bits_45_44_of_64 = partly_unused[45:44];
  endfunction

  function automatic logic [15:0] bits_47_32_of_64(input logic [63:0] partly_unused);
    bits_47_32_of_64 = partly_unused[47:32];
  endfunction

  function automatic logic [1:0] bits_49_48_of_64(input logic [63:0] partly_unused);
    bits_49_48_of_64 = partly_unused[49:48];
  endfunction

  function automatic logic [3:0] bits_51_48_of_64(input logic [63:0] partly_unused);
    bits_51_48_of_64 = partly_unused[51:48];
  endfunction

  function automatic logic [20:0] bits_53_33_of_54(input logic [53:0] partly_unused);
    bits_53_33_of_54 = partly_unused[53:33];
  endfunction

  function automatic logic [1:0] bits_53_52_of_64(input logic [63:0] partly_unused);
    bits_53_52_of_64 = partly_unused[53:52];
  endfunction

  function automatic logic [55:0] bits_55_0_of_57(input logic [56:0] partly_unused);
    bits_55_0_of_57 = partly_unused[55:0];
  endfunction

  function automatic logic [30:0] bits_55_25_of_56(input logic [55:0] partly_unused);
    bits_55_25_of_56 = partly_unused[55:25];
  endfunction

  function automatic logic [7:0] bits_55_48_of_64(input logic [63:0] partly_unused);
    bits_55_48_of_64 = partly_unused[55:48];
  endfunction

  function automatic logic [1:0] bits_57_56_of_64(input logic [63:0] partly_unused);
    bits_57_56_of_64 = partly_unused[57:56];
  endfunction

  function automatic logic [3:0] bits_59_56_of_64(input logic [63:0] partly_unused);
    bits_59_56_of_64 = partly_unused[59:56];
  endfunction

  function automatic logic [5:0] bits_5_0_of_32(input logic [31:0] partly_unused);
    bits_5_0_of_32 = partly_unused[5:0];
  endfunction

  function automatic logic [3:0] bits_5_2_of_7(input logic [6:0] partly_unused);
    bits_5_2_of_7 = partly_unused[5:2];
  endfunction

  function automatic logic [1:0] bits_5_4_of_16(input logic [15:0] partly_unused);
    bits_5_4_of_16 = partly_unused[5:4];
  endfunction

  function automatic logic [1:0] bits_5_4_of_64(input logic [63:0] partly_unused);
    bits_5_4_of_64 = partly_unused[5:4];
  endfunction

  function automatic logic [1:0] bits_5_4_of_8(input logic [7:0] partly_unused);
    bits_5_4_of_8 = partly_unused[5:4];
  endfunction

  function automatic logic [1:0] bits_61_60_of_64(input logic [63:0] partly_unused);
    bits_61_60_of_64 = partly_unused[61:60];
  endfunction

  function automatic logic [63:0] bits_63_0_of_128(input logic [127:0] partly_unused);
    bits_63_0_of_128 = partly_unused[63:0];
  endfunction

  function automatic logic [2:0] bits_6_4_of_7(input logic [6:0] partly_unused);
    bits_6_4_of_7 = partly_unused[6:4];
  endfunction

  function automatic logic [7:0] bits_7_0_of_16(input logic [15:0] partly_unused);
    bits_7_0_of_16 = partly_unused[7:0];
  endfunction

  function automatic logic [7:0] bits_7_0_of_32(input logic [31:0] partly_unused);
    bits_7_0_of_32 = partly_unused[7:0];
  endfunction

  function automatic logic [7:0] bits_7_0_of_64(input logic [63:0] partly_unused);
    bits_7_0_of_64 = partly_unused[7:0];
  endfunction

  function automatic logic [1:0] bits_9_8_of_16(input logic [15:0] partly_unused);
    bits_9_8_of_16 = partly_unused[9:8];
  endfunction

  function automatic logic [1:0] bits_9_8_of_64(input logic [63:0] partly_unused);
    bits_9_8_of_64 = partly_unused[9:8];
  endfunction

endpackage
