// Code generated from the generators' types and constants. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

package uetnic_pkg;

  localparam logic [1:0]  AckReqClear            = 2'd1;
  localparam logic [1:0]  AckReqClose            = 2'd2;
  localparam logic [1:0]  AxiOkay                = 2'd0;
  localparam logic [3:0]  CcNscc                 = 4'd0;
  localparam logic [23:0] CommandOffset          = 24'd136;
  localparam logic [23:0] ControlOffset          = 24'd132;
  localparam logic [23:0] CountersOffset         = 24'd1024;
  localparam logic [1:0]  EcnCapable             = 2'd2;
  localparam logic [1:0]  EcnCongested           = 2'd3;
  localparam logic [1:0]  EcnNotCapable          = 2'd0;
  localparam logic [23:0] EntryOffset            = 24'd512;
  localparam logic [15:0] EtherTypeIpv4          = 16'd2048;
  localparam logic [15:0] EtherTypeIpv6          = 16'h86dd;
  localparam logic [15:0] EtherTypeVlan          = 16'h8100;
  localparam logic [23:0] InfoOffset             = 24'd0;
  localparam logic [23:0] KeyMissOffset          = 24'd192;
  localparam logic [7:0]  NackInvDpdcid          = 8'd14;
  localparam logic [7:0]  NackInvalidSyn         = 8'd21;
  localparam logic [7:0]  NackNewStartPsn        = 8'd23;
  localparam logic [7:0]  NackNoPdcAvail         = 8'd4;
  localparam logic [7:0]  NackNoPktBuffer        = 8'd7;
  localparam logic [7:0]  NackPdcHdrMismatch     = 8'd15;
  localparam logic [7:0]  NackPdcModeMismatch    = 8'd22;
  localparam logic [7:0]  NackTrimmed            = 8'd1;
  localparam logic [7:0]  NackTrimmedLastHop     = 8'd2;
  localparam logic [7:0]  NackUnexpEvent         = 8'd25;
  localparam logic [3:0]  OutcomeBadOp           = 4'd5;
  localparam logic [3:0]  OutcomeBadRoute        = 4'd6;
  localparam logic [3:0]  OutcomeDma             = 4'd4;
  localparam logic [3:0]  PdsCtlClearCommand     = 4'd2;
  localparam logic [3:0]  PdsCtlCloseCommand     = 4'd4;
  localparam logic [3:0]  PdsCtlProbe            = 4'd6;
  localparam logic [3:0]  PdsNextNone            = 4'd0;
  localparam logic [3:0]  PdsNextResponse        = 4'd4;
  localparam logic [3:0]  PdsNextStandardRequest = 4'd3;
  localparam logic [4:0]  PdsTypeAck             = 5'd7;
  localparam logic [4:0]  PdsTypeAckCc           = 5'd8;
  localparam logic [4:0]  PdsTypeControl         = 5'd11;
  localparam logic [4:0]  PdsTypeNack            = 5'd10;
  localparam logic [4:0]  PdsTypeRodReq          = 5'd3;
  localparam logic [4:0]  PdsTypeRudReq          = 5'd2;
  localparam logic [7:0]  ProtocolUdp            = 8'd17;
  localparam logic [5:0]  RcBadAddr              = 6'd29;
  localparam logic [5:0]  RcBadGeneration        = 6'd2;
  localparam logic [5:0]  RcBadIndex             = 6'd25;
  localparam logic [5:0]  RcBadJobId             = 6'd27;
  localparam logic [5:0]  RcBadMkey              = 6'd28;
  localparam logic [5:0]  RcBadPid               = 6'd26;
  localparam logic [5:0]  RcInitiatorError       = 6'd35;
  localparam logic [5:0]  RcOk                   = 6'd1;
  localparam logic [5:0]  RcPermViolation        = 6'd23;
  localparam logic [5:0]  RcUnsupportedOp        = 6'd6;
  localparam logic [5:0]  RcUnsupportedSize      = 6'd7;
  localparam logic [5:0]  SesDefaultResponse     = 6'd0;
  localparam logic [5:0]  SesOpWrite             = 6'd1;
  localparam logic [5:0]  SesResponse            = 6'd1;
  localparam logic [23:0] SettingsOffset         = 24'd256;
  localparam logic [23:0] StatusOffset           = 24'd128;
  localparam logic [3:0]  TableDestination       = 4'd2;
  localparam logic [3:0]  TableDomain            = 4'd4;
  localparam logic [3:0]  TableEndpoint          = 4'd0;
  localparam logic [3:0]  TableKey               = 4'd5;
  localparam logic [3:0]  TableRegion            = 4'd3;
  localparam logic [3:0]  TableRoute             = 4'd1;
  localparam logic [4:0]  TypeTSS                = 5'd1;
  localparam logic [4:0]  TypeTss                = 5'd1;
  localparam logic [7:0]  WorkOpWrite            = 8'd1;

  typedef struct packed {
    logic [23:0] address; // In bytes; a multiple of 4.
    logic [31:0] value;
  } register_write_t;

  typedef struct packed {
    logic [3:0]  endpoint; // In range.
    logic [15:0] posted;   // Modulo 65,536.
  } doorbell_t;

  typedef struct packed {
    logic        doorbell;
    logic [3:0]  endpoint; // Whose doorbell.
    logic [23:0] address;
  } write_address_t;

  typedef struct packed {
    logic        whole; // All four strobes were set.
    logic [31:0] value;
  } write_data_t;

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
    logic [23:0]  reorder_time;
    logic [23:0]  probe_time;
    logic [23:0]  retry_time;
    logic [23:0]  shortage_time;
    logic [7:0]   max_retries;
    logic [31:0]  patrol_time;
    logic [15:0]  idle_patrols;
    logic [23:0]  stale_patrols;
    logic [127:0] ip;
  } settings_t;

  typedef struct packed {
    logic [3:0]   table_;
    logic [15:0]  index;
    logic [511:0] entry; // The bytes of the table's entry.
  } store_t;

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
    logic       meta;
    logic       keyed;
    logic [3:0] domain;
  } pending_verdict_bit_t;

  typedef struct packed {
    logic         meta;
    logic         keyed;  // If not, the packet has been counted and must be dropped; its beats are zero.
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
    logic [3:0]   domain;
    logic [127:0] trailer; // A CRC lies in the last four bytes.
  } proof_t;

  typedef struct packed {
    logic         kept;
    arrival_t     arrival;
    logic [447:0] bytes; // Those past the packet's end hold anything.
  } header_t;

  typedef struct packed {
    logic request; // A whole RUD request.
    logic trimmed; // A trimmed RUD request.
    logic ordered; // A ROD request.
    logic probe;
    logic clear;   // A Clear command.
    logic close;   // A Close command.
  } kind_t;

  typedef struct packed {
    peer_t       from;     // Without TSS, the domain is 0.
    logic [15:0] entropy;
    logic [15:0] peer_pdc; // The packet's spdcid.
    logic        marked;
    logic        retx;
    logic [23:0] arrived;  // The low bits of the time.
    logic [31:0] psn;      // Of a probe: its tag.
  } envelope_t;

  typedef struct packed {
    kind_t       kind;
    logic        kept;     // It is in the receive buffer, so it needs a placement.
    logic        admitted; // It is kept, and its placement has room. If not, it must change nothing.
    logic        last_hop;
    logic        ar;
    logic        syn;
    logic [15:0] target;   // The dpdcid, without SYN.
    logic [11:0] offset;   // From the start PSN, with SYN.
    logic        clears;   // It carries a CLEAR_PSN.
    logic [31:0] cleared;  // CLEAR_PSN + 1.
    logic [13:0] nominal;  // The bytes that it counts for.
    envelope_t   envelope;
  } packet_t;

  typedef struct packed {
    logic         secure;  // It was sealed, so its domain counts.
    logic [3:0]   domain;
    logic [1:0]   mtu;     // The setting.
    logic [13:0]  payload; // The bytes that follow the header.
    logic [351:0] header;  // A standard request.
  } target_request_t;

  typedef struct packed {
    peer_t        from;
    logic [351:0] bytes;
  } reply_t;

  typedef struct packed {
    logic        refused;
    logic [5:0]  code;   // The return code, if refused.
    logic [15:0] message_id;
    logic [23:0] job_id;
    logic [31:0] length; // Of the whole message.
  } target_response_t;

  typedef struct packed {
    target_response_t response;
    logic [13:0]      length;
    logic [63:0]      address;
  } target_verdict_t;

  typedef struct packed {
    logic        valid;
    logic [7:0]  domain;
    logic [23:0] job_id;
  } target_endpoint_t;

  typedef struct packed {
    logic        valid;
    logic        remote_write;
    logic [15:0] endpoint;
    logic [47:0] key;
    logic [47:0] length;
    logic [63:0] address;
  } target_region_t;

  typedef struct packed {
    logic        served;
    logic        aborted;
    logic        secure;
    logic [3:0]  domain;
    logic [11:0] pid;
    logic        other_index;
    logic        other_generation;
    logic [63:0] key;
    logic        distant;      // The buffer offset is past any region.
    logic        other_mtu;    // The sender cuts messages to another size.
    logic        wrong_length; // The payload is not as long as the header says.
    logic [48:0] start;        // Of this packet, in the region.
    logic [48:0] message_end;  // In the region.
    logic [32:0] packet_end;   // In the message.
    logic [13:0] payload;
    logic [15:0] message_id;
    logic [23:0] job_id;
    logic [31:0] request_length;
  } target_claim_t;

  typedef struct packed {
    logic operation;
    logic initiator;
    logic job;
    logic process_;
    logic index;
    logic generation;
    logic key;
    logic rights;
    logic size;
    logic bounds;
  } target_faults_t;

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
    logic  rival;   // Its owner has begun another PDC under the same number.
    seat_t seat;    // If it was created.
  } sign_t;

  typedef struct packed {
    logic       packet;
    logic       closes;
    logic [9:0] index;
  } reaper_event_t;

  typedef struct packed {
    logic        known;  // The packet belongs to the open PDC of this index.
    logic        opens;  // It is the first to do so.
    logic [9:0]  index;
    logic [31:0] start;  // The start PSN, if the packet opens the PDC or is told to use another; otherwise 0.
    logic        nack;
    logic        unsure; // The packet should have been sealed, so it earns its NACK only with a PSN in the
                         // window.
    logic [7:0]  code;
    packet_t     packet;
  } located_t;

  typedef struct packed {
    logic        open; // If not, it is pending: it waits for a SYN with the start PSN that this card chose.
    owner_t      owner;
    logic [31:0] start;
  } context_t;

  typedef struct packed {
    logic open;
    logic pending;
    logic owned;
    logic same_start;
  } evidence_t;

  typedef struct packed {
    logic [25:0] word; // The head's first PSN, divided by 64. All earlier PSNs are received.
    logic [11:0] top;  // The low bits of the highest PSN seen, plus 1.
    logic [15:0] used; // Bit i: the word i+1 after the head has been written. If not, it counts as zero.
    logic [15:0] full; // Bit i: that word is all ones.
    logic [63:0] head; // The first word of the bitmap.
  } window_state_t;

  typedef struct packed {
    logic [9:0]  index;
    logic        opens;   // The window begins afresh, at the start PSN.
    logic        updates; // If not, the visit only looks.
    logic        request; // A request with this PSN has arrived.
    logic        accept;  // It is to be marked as received.
    logic        clears;  // All PSNs before the cleared one count as received.
    logic [31:0] start;
    logic [31:0] psn;
    logic [31:0] cleared;
  } visit_t;

  typedef struct packed {
    logic in_window;
    logic received;
    logic highest; // No request so far had one as high.
  } standing_t;

  typedef struct packed {
    logic [31:0] next; // CACK_PSN + 1.
    logic [63:0] sack; // From the next PSN, rounded down to a multiple of 8.
  } coverage_t;

  typedef struct packed {
    logic       stale;
    logic       in_head;
    logic       in_ring;
    logic [3:0] slot; // In the ring: the words between the head and it.
  } place_w7_t;

  typedef struct packed {
    place_w7_t psn;
    place_w7_t cleared;
    logic      used;       // The PSN's word in the ring has been written.
    logic      in_head;    // The PSN's bit is set in the head.
    logic      in_ring;    // It is set in its word of the ring.
    logic      fills;      // All other bits of that word are.
    logic      passed;     // CACK_PSN has reached that bit of the head.
    logic      highest;
    logic      clear_seen; // CLEAR_PSN is no higher than a PSN seen before.
  } survey_t;

  typedef struct packed {
    logic          moves;   // The head is complete.
    logic [3:0]    slot;    // The first word of the ring that is not.
    logic          cleared; // CLEAR_PSN lies in the ring.
    window_state_t state;
  } marked_t;

  typedef struct packed {
    logic          updates;
    logic          moves;
    logic          head_used;
    logic [5:0]    cleared; // The bits of the new head that count as received.
    window_state_t state;
  } moved_t;

  typedef struct packed {
    logic [25:0]  word;
    logic [127:0] bits;
  } front_t;

  typedef struct packed {
    logic        asked;    // The highest PSN so far had ar.
    logic [15:0] unacked;  // Bytes since the last ACK.
    logic [31:0] received; // Bytes since the PDC opened, plus 255 to round up.
  } tally_t;

  typedef struct packed {
    logic [9:0]  index;
    logic        opens;
    logic        urgent;  // It gets an ACK in any case.
    logic        highest; // It has the highest PSN so far.
    logic        ar;
    logic [13:0] bytes;   // Its nominal size, if it was accepted.
  } receipt_t;

  typedef struct packed {
    logic        due;
    logic [23:0] rcvd_bytes;
  } notice_t;

  typedef struct packed {
    logic             nack;
    logic [7:0]       code;     // Of a NACK.
    logic             probe;    // What it answers, if not a request.
    logic             close;    // What it answers, if not a request.
    logic             known;    // The packet has a PDC, of this index.
    logic [9:0]       index;
    logic [23:0]      rcvd_bytes;
    envelope_t        envelope;
    target_response_t response;
    coverage_t        coverage; // A NACK has its payload in place of the next PSN.
  } answer_t;

  typedef struct packed {
    logic    live;  // The packet was written or earned an ACK. If not, the rest has no meaning.
    logic    opens; // It is the first of its PDC.
    logic    due;   // The ACK is to be sent.
    answer_t answer;
  } pending_t;

  typedef struct packed {
    pending_t    meta;   // Comes back unchanged.
    logic [13:0] length; // The payload bytes to write; 0 for none.
    logic [63:0] address;
  } placement_pending_t;

  typedef struct packed {
    logic               kept;
    logic               admitted;
    placement_pending_t placement;
  } ruling_t;

  typedef struct packed {
    target_verdict_t verdict;
    located_t        located;
  } candidate_t;

  typedef struct packed {
    logic               skips; // There are discards.
    logic [15:0]        discards;
    placement_pending_t placement;
  } run_w589_t;

  typedef struct packed {
    pending_t meta;
    logic     failed; // The DMA failed.
  } placed_pending_t;

  typedef struct packed {
    peer_t       to;
    logic [15:0] entropy; // The UDP source port.
    logic        control; // An ACK, NACK or control packet.
    logic        resend;
    logic [13:0] length;
  } departure_t;

  typedef struct packed {
    departure_t   departure;
    logic [351:0] bytes;
  } short_t;

  typedef struct packed {
    pending_t   meta;
    logic [9:0] end_; // The beat after its last.
  } packet_pending_t;

  typedef struct packed {
    logic        failed;
    logic [11:0] tag;
  } status_t;

  typedef struct packed {
    packet_pending_t meta;
    logic            failed;
  } outcome_packet_pending_t;

  typedef struct packed {
    logic       failed;
    logic [7:0] tag;
  } status_w9_t;

  typedef struct packed {
    logic lap;
    logic failed;
  } mark_packet_pending_t;

  typedef struct packed {
    logic [11:0] tag;
    logic [15:0] length; // Never 0.
    logic [16:0] ram_address;
    logic [63:0] host_address;
  } descriptor_t;

  typedef struct packed {
    pending_t    meta;
    logic        empty; // The length is 0, so the engine must not see it.
    logic [13:0] length;
    logic [63:0] host_address;
  } transfer_pending_t;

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
    logic         select; // Which reader's RAM.
    logic [9:0]   row;
    logic [63:0]  lanes;  // A bit for each byte to write.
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
    logic [3:0]  endpoint;
    logic [11:0] slot; // Among all the card's work slots; unique while the operation lasts.
  } ticket_t;

  typedef struct packed {
    ticket_t     ticket;
    logic [56:0] base; // The slot's address, without its low bits.
  } claim_t;

  typedef struct packed {
    claim_t      meta;   // Comes back unchanged.
    logic [6:0]  length; // May be 0, which causes no DMA.
    logic [63:0] address;
  } fetch_claim_t;

  typedef struct packed {
    logic        unread;
    logic [3:0]  endpoint;
    logic [15:0] slot;
  } posted_slot_t;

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
    logic   sound; // The entry was read, and names a slot that its endpoint and the card have.
    claim_t claim;
  } slot_visit_t;

  typedef struct packed {
    claim_t meta;
    logic   failed;
  } outcome_claim_t;

  typedef struct packed {
    logic lap;
    logic failed;
  } mark_claim_t;

  typedef struct packed {
    claim_t       meta;
    logic         failed; // The DMA failed, and the bytes hold anything.
    logic [255:0] bytes;
  } record_claim_t;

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
    logic [31:0] length;
    logic [63:0] address; // Of the data in host memory; for inline data, inside the slot.
    logic [63:0] remote_offset;
    logic [63:0] remote_key;
  } work_t;

  typedef struct packed {
    logic [3:0] outcome;
    logic [7:0] code;
  } result_t;

  typedef struct packed {
    ticket_t ticket;
    result_t result;
  } completion_t;

  typedef struct packed {
    ticket_t     ticket;
    logic [3:0]  outcome;
    logic [9:0]  route;
    logic [31:0] length;
    logic [63:0] address;
    logic [63:0] remote_offset;
    logic [63:0] remote_key;
  } checked_slot_t;

  typedef struct packed {
    logic    valid;
    origin_t entry;
  } endpoint_origin_t;

  typedef struct packed {
    logic        phase;
    logic [15:0] slot;
    result_t     result;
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
    ticket_t     ticket;
    logic [31:0] length;
    logic [63:0] address;
  } message_t;

  typedef struct packed {
    logic        waited; // It comes from the lobby.
    logic [23:0] since;  // The count of patrols when it first came.
    logic [9:0]  route;
    origin_t     origin;
    message_t    message;
  } task_t;

  typedef struct packed {
    logic         valid;
    logic         bound; // It has had this PDC. The keeper knows whether it still does.
    logic [9:0]   pdc;
    logic [3:0]   endpoint;
    logic [9:0]   destination;
    logic [47:0]  mac;
    logic [127:0] ip;
    logic [11:0]  pid;
  } route_t;

  typedef struct packed {
    logic [9:0] destination;
    logic [9:0] pdc;
  } candidate_w20_t;

  typedef struct packed {
    logic           opens; // It is the first of a new PDC.
    candidate_w20_t owner;
    message_t       message;
  } posting_t;

  typedef struct packed {
    origin_t      origin;
    logic [47:0]  mac;
    logic [127:0] ip;
    logic [11:0]  pid;
  } parties_t;

  typedef struct packed {
    logic [9:0] pdc;
    parties_t   parties;
  } opening_w258_t;

  typedef struct packed {
    logic [31:0] length;
    logic [63:0] remote_offset;
    logic [63:0] remote_key;
  } goal_t;

  typedef struct packed {
    logic [11:0] slot;
    goal_t       goal;
  } slot_goal_t;

  typedef struct packed {
    logic        opens; // The PDC is new. If not, the lease is granted only if the PDC is open for this
                        // route.
    logic        last;  // The PDC is to take no more after this.
    logic [9:0]  pdc;
    logic [9:0]  route;
    logic [21:0] psns;
  } lease_t;

  typedef struct packed {
    logic  store;
    task_t work;
  } route_event_t;

  typedef struct packed {
    logic        usable;
    logic        asks;   // The keeper has been asked for the route's PDC.
    logic [23:0] waited; // In patrols.
  } standing_w26_t;

  typedef struct packed {
    logic overdue;
    logic starved;
    logic spent;
  } patience_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       ended;  // A message has ended, and so has the PDC.
    logic       failed; // A message has ended, and so has the PDC.
    logic       asked;  // The target asks for a close.
    logic       closed; // A reply names the PSN that a Close would have.
  } notice_w14_t;

  typedef struct packed {
    logic        used;
    logic        open;     // It takes its route's messages.
    logic        over;     // It has failed, or its Close has an answer.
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
    life_t next;
  } life_decision_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       frees; // Clear its tables. Otherwise send a Close.
    logic       again; // The Close is a resend.
  } farewell_t;

  typedef struct packed {
    candidate_w20_t item;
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
    logic packet; // It has a packet to send.
    logic more;   // And another after that.
    logic free;   // The packet will never leave the card, so no limit holds it back.
  } offer_t;

  typedef struct packed {
    logic [13:0] payload; // Against the rate.
    logic [13:0] nominal; // Against the window.
  } cost_t;

  typedef struct packed {
    logic [9:0]  destination;
    logic [24:0] bytes;
  } release_t;

  typedef struct packed {
    logic stalls;  // More packets, which would draw an ACK unasked, may not follow for long.
    logic waiting; // The next packet must wait for the window, or for other PDCs.
  } advice_t;

  typedef struct packed {
    logic                granted;
    logic                advance;
    logic [9:0]          destination;
    congestion_context_t before_;
  } turn_result_t;

  typedef struct packed {
    logic           turn;
    logic           settle;
    logic           join_;
    logic           release_;
    logic           configure;
    candidate_w20_t token;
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
    logic [9:0]  destination;
    logic        queued;    // A message waits.
    logic        listed;    // The scheduler knows of the PDC.
    logic        failed;    // The PDC has failed, so messages end unsent.
    logic [8:0]  in_flight; // Packets cut and not retired.
    logic [11:0] tail;      // The newest message's slot.
    logic [21:0] position;  // How much has been cut from the oldest message, in units of the least MTU.
    message_t    head;      // That message; its length is what remains.
  } send_queue_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       failed; // So has the PDC.
    logic       last;   // So has a message.
  } retirement_t;

  typedef struct packed {
    ticket_t     ticket;
    logic [21:0] position; // Its offset in the message, in units of the least MTU.
    logic        last;
    logic [13:0] length;
  } piece_t;

  typedef struct packed {
    candidate_w20_t owner;
    logic           void_; // The PDC has failed. This stands for the rest of its message, and is not sent.
    logic           ack_now;
    logic [13:0]    nominal;
    piece_t         piece;
    logic [63:0]    address;
  } cut_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic        granted;
    logic        last;
    logic        advance; // Another message moves up to the head.
    cost_t       cost;
    send_queue_t before_;
  } cutting_t;

  typedef struct packed {
    logic     turn;
    logic     advance;
    logic     post;
    logic     retire;
    logic     failed;
    posting_t posting;
  } queue_event_t;

  typedef struct packed {
    logic [11:0] from;
    message_t    to;
  } message_link_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [31:0] head;
  } pdc_head_t;

  typedef struct packed {
    logic        established; // The target has told its PDC number, so SYN is over.
    logic [15:0] remote;      // That number.
    logic [31:0] start;       // The PSN of offset 0.
    logic [31:0] base;        // The offset of the first packet under SYN: 0, unless the PDC was reopened.
  } naming_t;

  typedef struct packed {
    logic         open;
    logic [127:0] ip;
    logic [3:0]   domain;
    logic [31:0]  first; // The start PSN as the target knows it: that of the base.
    naming_t      naming;
  } identity_t;

  typedef struct packed {
    logic       ack;      // An ACK of any kind.
    logic       probe;    // It answers a probe, and names no packet.
    logic       answered; // It holds the named packet's response.
    logic       refused;  // That response is an error.
    logic       wants_clear;
    logic       has_sack;
    logic       has_bytes;
    logic       retx;     // The named packet was a resend.
    logic       resend;   // A NACK: send the packet again at once.
    logic       shortage; // A NACK: send it again after a while.
    logic       no_pdc;   // That shortage is of PDCs.
    logic       restart;  // A NACK: use another start PSN.
    logic       fatal;    // A NACK: the PDC is dead.
    logic       gone;     // A NACK: the target does not know the PDC.
    logic       wants_close;
    logic       frees;    // No reply, but the mark behind a PDC's last: clear its account.
    logic [7:0] code;
  } verdict_t;

  typedef struct packed {
    logic [9:0]  pdc;
    verdict_t    verdict;
    logic [31:0] named;    // The packet that caused it.
    logic [31:0] covered;  // The first packet that CACK_PSN does not cover.
    logic [15:0] sack_base;
    logic [15:0] opaque;   // A probe's tag.
    logic [23:0] received; // rcvd_bytes.
    logic [63:0] sack;
  } report_w218_t;

  typedef struct packed {
    logic [9:0] pdc;
    naming_t    naming;
  } pdc_naming_t;

  typedef struct packed {
    logic [127:0] ip;
    logic [3:0]   domain;
    logic [15:0]  remote; // Its sender's PDC number.
    logic [31:0]  new_start;
    report_w218_t report;
  } claim_w398_t;

  typedef struct packed {
    logic        frees; // Forget the PDC. Otherwise reopen it, from this head.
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
    logic        early;   // It names a packet of the first window.
    logic [31:0] start;   // The PSN of offset 0, if it gives a new start.
    claim_w398_t claim;
    identity_t   identity;
  } comparison_t;

  typedef struct packed {
    logic [9:0]  destination;
    logic        heard;    // An ACK has come, so the PDC can be probed.
    result_t     failure;  // Why the PDC failed, if it has.
    logic [23:0] received; // The highest rcvd_bytes reported.
    logic [31:0] head;     // The oldest packet without a response: CLEAR_PSN + 1.
    logic [31:0] next;
  } account_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       probe;
    logic       timeout;
    result_t    failure;
  } expiry_t;

  typedef struct packed {
    logic         cut;
    expiry_t      expiry;
    logic [31:0]  reaches; // Covered, or one more if the response in the ACK is for that very packet.
    logic [31:0]  past_named;
    report_w218_t report;
  } ledger_event_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       active; // Packets are in flight.
    logic       progress;
    logic       shortage;
    logic       no_pdc;
  } news_t;

  typedef struct packed {
    candidate_w20_t owner;
    logic           sent;    // Bytes were sent; otherwise the peer reports them received.
    logic           drained; // The PDC has nothing in flight any more.
    logic [24:0]    bytes;
  } traffic_t;

  typedef struct packed {
    logic [9:0] pdc;
    logic       probe; // Otherwise a Clear command.
  } control_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [10:0] tracker;
    logic [31:0] offset; // From the start PSN.
    logic        ack_now;
    piece_t      piece;
  } packet_w107_t;

  typedef struct packed {
    logic         void_;
    packet_w107_t packet;
    logic [63:0]  address;
  } numbered_t;

  typedef struct packed {
    logic nack;
    logic timeout;
    logic restart;
  } cause_t;

  typedef struct packed {
    logic [9:0]  pdc;
    cause_t      cause;
    logic [7:0]  from;
    logic [8:0]  count;
    logic        failed; // The PDC has failed, and Result is for the whole run.
    result_t     result; // Otherwise it is for the named packet.
    logic [7:0]  named;
    logic        probe;
    logic        retx;
    logic [15:0] opaque;
    logic [7:0]  hole_base;
    logic [63:0] holes;
  } job_w141_t;

  typedef struct packed {
    logic          valid;     // An ACK that covers no packet yet to be cut.
    logic          in_flight; // The named packet is.
    ledger_event_t event_;
    account_t      before_;
    account_t      after;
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
    logic [1:0]  probes;
    logic [7:0]  retries;
    logic [13:0] refusals; // NACKs for lack of a PDC.
    logic [29:0] backoff;  // The wait after the next timeout.
    logic [55:0] due;
  } timer_t;

  typedef struct packed {
    logic  wake;
    news_t news;
  } timer_event_t;

  typedef struct packed {
    logic [9:0]  destination;
    logic [24:0] before_;
    logic [24:0] after;
  } flight_change_t;

  typedef struct packed {
    logic        sample; // Note when this packet, or the probe, was sent.
    logic        hole;   // Resend this packet if it was sent long enough before the sample.
    cause_t      cause;
    logic        probe;
    logic        retx;
    logic        failed;
    result_t     result;
    logic [9:0]  pdc;
    logic [10:0] tracker;
    logic [31:0] probe_sent;
  } visit_w73_t;

  typedef struct packed {
    logic        sample; // Note when this packet, or the probe, was sent.
    logic        hole;   // Resend this packet if it was sent long enough before the sample.
    cause_t      cause;
    logic        probe;
    logic        retx;
    logic        failed;
    result_t     result;
    logic [9:0]  pdc;
    logic [7:0]  tracker;
    logic [15:0] probe_sent;
  } visit_w54_t;

  typedef struct packed {
    logic        sample; // Note when this packet, or the probe, was sent.
    logic        hole;   // Resend this packet if it was sent long enough before the sample.
    cause_t      cause;
    logic        probe;
    logic        retx;
    logic        failed;
    result_t     result;
    logic [9:0]  pdc;
    logic [7:0]  tracker;
    logic [31:0] probe_sent;
  } visit_w70_t;

  typedef struct packed {
    logic         payload; // Its beats come from a lane.
    logic         resent;  // Which one.
    logic         blank;   // The read failed, so zeros go in place of what the buffer held before.
    departure_t   departure;
    logic [447:0] bytes;
  } headed_t;

  typedef struct packed {
    packet_w107_t meta;
    logic         failed; // The DMA failed, and the beats hold anything.
  } fetched_packet_t;

  typedef struct packed {
    logic [10:0] tracker;
    logic        resent;
    logic        unreadable;
  } stamp_t;

  typedef struct packed {
    logic         control;
    logic         probe;
    logic         close;
    logic         resent;
    logic         unreadable;
    packet_w107_t packet;
  } order_t;

  typedef struct packed {
    order_t      order;
    naming_t     naming;
    logic [31:0] head;
    parties_t    parties;
    goal_t       goal;
  } brief_t;

  typedef struct packed {
    logic        pending;    // It waits to be read and sent.
    logic [1:0]  resends;    // 0, 1, or 2 for more.
    logic        unreadable; // A read of its payload failed.
    logic [31:0] sent;       // When it last left.
    logic [31:0] offset;
    piece_t      piece;
    logic [63:0] address;
  } tracker_t;

  typedef struct packed {
    packet_w107_t packet;
    logic [63:0]  address;
  } located_w171_t;

  typedef struct packed {
    logic [9:0]  pdc;
    logic [10:0] tracker;
    ticket_t     ticket;
    logic        last;
    logic        pending; // A read of its payload may still be under way.
    logic        failed;
    result_t     result;
  } ending_w52_t;

  typedef struct packed {
    packet_w107_t meta;   // Comes back unchanged.
    logic [13:0]  length; // May be 0, which causes no DMA.
    logic [63:0]  address;
  } fetch_packet_t;

  typedef struct packed {
    logic       create;
    logic       stamp;
    logic       visit;
    stamp_t     stamped;
    visit_w73_t step;
  } tracker_event_t;

  typedef struct packed {
    packet_w107_t meta;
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
    packet_w107_t meta;
    logic         empty; // The length is 0, so the engine must not see it.
    logic [13:0]  length;
    logic [63:0]  host_address;
  } transfer_packet_t;

  typedef struct packed {
    transfer_packet_t transfer;
    logic [8:0]       further; // Its beats after the first.
  } sized_fetch_packet_t;

  typedef struct packed {
    logic last;
    logic column;
  } reading_w2_t;

  typedef struct packed {
    transfer_packet_t transfer;
    logic [9:0]       further; // Its beats after the first.
  } sized_fetch_packet_w196_t;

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
    logic        failed;
    logic [12:0] tag;
  } status_w14_t;

  typedef struct packed {
    logic [12:0] tag;
    logic [15:0] length; // Never 0.
    logic [16:0] ram_address;
    logic [63:0] host_address;
  } descriptor_w110_t;

  function automatic logic bit_3_of_4(input logic [3:0] partly_unused);
    bit_3_of_4 = partly_unused[3];
  endfunction

  function automatic logic [3:0] bits_11_8_of_16(input logic [15:0] partly_unused);
    bits_11_8_of_16 = partly_unused[11:8];
  endfunction

  function automatic logic [3:0] bits_11_8_of_64(input logic [63:0] partly_unused);
    bits_11_8_of_64 = partly_unused[11:8];
  endfunction

  function automatic logic [1:0] bits_13_12_of_16(input logic [15:0] partly_unused);
    bits_13_12_of_16 = partly_unused[13:12];
  endfunction

  function automatic logic [1:0] bits_13_12_of_64(input logic [63:0] partly_unused);
    bits_13_12_of_64 = partly_unused[13:12];
  endfunction

  function automatic logic [15:0] bits_15_0_of_64(input logic [63:0] partly_unused);
    bits_15_0_of_64 = partly_unused[15:0];
  endfunction

  function automatic logic [7:0] bits_15_8_of_32(input logic [31:0] partly_unused);
    bits_15_8_of_32 = partly_unused[15:8];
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

  function automatic logic [1:0] bits_21_20_of_64(input logic [63:0] partly_unused);
    bits_21_20_of_64 = partly_unused[21:20];
  endfunction

  function automatic logic [7:0] bits_23_16_of_32(input logic [31:0] partly_unused);
    bits_23_16_of_32 = partly_unused[23:16];
  endfunction

  function automatic logic [7:0] bits_23_16_of_64(input logic [63:0] partly_unused);
    bits_23_16_of_64 = partly_unused[23:16];
  endfunction

  function automatic logic [1:0] bits_25_24_of_64(input logic [63:0] partly_unused);
    bits_25_24_of_64 = partly_unused[25:24];
  endfunction

  function automatic logic [3:0] bits_27_24_of_64(input logic [63:0] partly_unused);
    bits_27_24_of_64 = partly_unused[27:24];
  endfunction

  function automatic logic [1:0] bits_29_28_of_64(input logic [63:0] partly_unused);
    bits_29_28_of_64 = partly_unused[29:28];
  endfunction

  function automatic logic [31:0] bits_31_0_of_64(input logic [63:0] partly_unused);
    bits_31_0_of_64 = partly_unused[31:0];
  endfunction

  function automatic logic [7:0] bits_31_24_of_32(input logic [31:0] partly_unused);
    bits_31_24_of_32 = partly_unused[31:24];
  endfunction

  function automatic logic [23:0] bits_31_8_of_32(input logic [31:0] partly_unused);
    bits_31_8_of_32 = partly_unused[31:8];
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

  function automatic logic [2:0] bits_3_1_of_4(input logic [3:0] partly_unused);
    bits_3_1_of_4 = partly_unused[3:1];
  endfunction

  function automatic logic [1:0] bits_41_40_of_64(input logic [63:0] partly_unused);
    bits_41_40_of_64 = partly_unused[41:40];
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

  function automatic logic [1:0] bits_53_52_of_64(input logic [63:0] partly_unused);
    bits_53_52_of_64 = partly_unused[53:52];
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

  function automatic logic [1:0] bits_5_4_of_16(input logic [15:0] partly_unused);
    bits_5_4_of_16 = partly_unused[5:4];
  endfunction

  function automatic logic [1:0] bits_5_4_of_64(input logic [63:0] partly_unused);
    bits_5_4_of_64 = partly_unused[5:4];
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
