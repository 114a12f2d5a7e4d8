local proto = Proto(NAME, "Ultra Ethernet Transport (" .. NAME .. ")")

proto.prefs.port = Pref.uint("UDP port", defaults.port, "The destination port of UET")
proto.prefs.protocol = Pref.uint("IP protocol", defaults.protocol, "The protocol number of UET without UDP; 0 for none")
proto.prefs.crc = Pref.bool("Frames without TSS have a CRC", defaults.crc, "No header announces the CRC")
proto.prefs.trimmed_dscp = Pref.string("DSCPs of trimmed frames", defaults.trimmed_dscp, "Decimal, with commas between")

-- Fields

local fields = {
  payload = ProtoField.bytes(NAME .. ".payload", "payload"),
  payload_bytes = ProtoField.uint32(NAME .. ".payload_bytes", "payload_bytes"),
  ciphertext = ProtoField.bytes(NAME .. ".ciphertext", "ciphertext"),
  crc = ProtoField.uint32(NAME .. ".crc", "crc", base.HEX),
  icv = ProtoField.bytes(NAME .. ".icv", "icv"),
  check = ProtoField.string(NAME .. ".check", "check", base.ASCII, "crc_passed, crc_failed or unchecked"),
  trimmed = ProtoField.bool(NAME .. ".trimmed", "trimmed"),
}

-- declare notes which bytes hold f, and returns its ProtoField.
local function declare(layer, f)
  local filter = NAME .. "." .. layer .. "." .. f.name
  f.offset, f.skip = math.floor(f.bit / 8), f.bit % 8
  f.size = math.ceil((f.skip + f.width) / 8)
  if f.kind == "bytes" then
    return ProtoField.bytes(filter, f.name, base.NONE, f.doc)
  end
  local bits, mask = 8 * f.size, nil
  if bits > 32 then
    bits, f.unmasked = 64, f.width < bits -- older Wiresharks have no wide masks
  elseif f.width < bits then
    mask = math.floor((2 ^ f.width - 1) * 2 ^ (bits - f.skip - f.width))
  end
  if f.kind == "flag" then
    return ProtoField.bool(filter, f.name, bits, nil, mask, f.doc)
  end
  local new = ProtoField[(f.kind == "signed" and "int" or "uint") .. bits]
  return new(filter, f.name, f.kind == "hex" and base.HEX or base.DEC, f.codes, mask, f.doc)
end

local names, layers = {}, {}
for name in pairs(headers) do
  names[#names + 1] = name
end
table.sort(names)
local declared = {}
for _, field in pairs(fields) do
  declared[#declared + 1] = field
end
for _, name in ipairs(names) do
  local h = headers[name]
  if not layers[h.layer] then
    layers[h.layer] = ProtoField.string(NAME .. "." .. h.layer, h.layer)
    declared[#declared + 1] = layers[h.layer]
  end
  h.field = {}
  for _, f in ipairs(h) do
    f.proto_field, h.field[f.name] = declare(h.layer, f), f
    declared[#declared + 1] = f.proto_field
  end
end
proto.fields = declared

local malformed = ProtoExpert.new(NAME .. ".malformed", "Malformed UET frame", expert.group.MALFORMED, expert.severity.ERROR)
local wrong_crc = ProtoExpert.new(NAME .. ".wrong_crc", "Wrong CRC", expert.group.CHECKSUM, expert.severity.ERROR)
local cut = ProtoExpert.new(NAME .. ".cut", "Cut short by the capture", expert.group.UNDECODED, expert.severity.NOTE)
proto.experts = {malformed, wrong_crc, cut}

-- The headers below UET

local outer = {}
for _, name in ipairs({
  "ip.src", "ip.dst", "ip.dsfield.dscp", "ipv6.src", "ipv6.dst", "ipv6.tclass.dscp",
  "udp.srcport", "udp.dstport", "udp.length",
}) do
  outer[name] = Field.new(name)
end

-- innermost returns the last of a field, since a tunnel has several.
local function innermost(name)
  local all = {outer[name]()}
  return all[#all]
end

-- network returns the bytes of both IP addresses, and the DSCP.
local function network(pinfo)
  local ip, dscp = "ip", "ip.dsfield.dscp"
  if tostring(pinfo.net_src):find(":") then
    ip, dscp = "ipv6", "ipv6.tclass.dscp"
  end
  return innermost(ip .. ".src").range:raw() .. innermost(ip .. ".dst").range:raw(), innermost(dscp).value
end

local function udp_without_checksum()
  local parts = {}
  for i, name in ipairs({"udp.srcport", "udp.dstport", "udp.length"}) do
    parts[i] = innermost(name).range:raw()
  end
  return table.concat(parts) .. "\0\0"
end

local function is_trimmed(dscp)
  for number in proto.prefs.trimmed_dscp:gmatch("%d+") do
    if tonumber(number) == dscp then
      return true
    end
  end
  return false
end

-- CRC-32C

local band, bxor, rshift = bit.band, bit.bxor, bit.rshift
local crc_table = {}
for byte = 0, 255 do
  local crc = byte
  for _ = 1, 8 do
    crc = bxor(rshift(crc, 1), band(crc, 1) == 1 and 0x82f63b78 or 0)
  end
  crc_table[byte] = crc
end

local function crc32c(text)
  local crc = -1
  for i = 1, #text do
    crc = bxor(rshift(crc, 8), crc_table[band(bxor(crc, text:byte(i)), 255)])
  end
  return bit.bnot(crc) % 0x100000000
end

-- A packet is read from tvb into tree. Its headers lie between at and stop.
local Packet = {}
Packet.__index = Packet

function Packet:fail(format, ...)
  local text = format:format(...)
  self.tree:add_proto_expert_info(malformed, text)
  self.info[#self.info + 1] = "[" .. text .. "]"
end

-- holds says whether header h is next and was captured. The frame is malformed if it has no room.
function Packet:holds(h)
  if self.at + h.bytes > self.stop then
    self:fail("%s needs %d bytes, but there are only %d", h.name, h.bytes, self.stop - self.at)
    return false
  end
  return self.at + h.bytes <= self.tvb:len()
end

-- peek returns a narrow field of the header that is next.
function Packet:peek(h, name)
  local f = h.field[name]
  return self.tvb(self.at + f.offset, f.size):bitfield(f.skip, f.width)
end

-- take shows header h and moves past it, if it is there.
function Packet:take(h)
  if not self:holds(h) then
    return false
  end
  local tree = self.tree:add(layers[h.layer], self.tvb(self.at, h.bytes), h.name)
  for _, f in ipairs(h) do
    if not f.when or self:peek(h, f.when[1]) == f.when[2] then
      local range = self.tvb(self.at + f.offset, f.size)
      if f.unmasked then
        tree:add(f.proto_field, range, range:uint64():lshift(64 - 8 * f.size + f.skip):rshift(64 - f.width))
      else
        tree:add(f.proto_field, range)
      end
      if f.codes and f.name ~= "next_hdr" then
        local name = f.codes[self:peek(h, f.name)]
        self.info[#self.info + 1] = name ~= "NONE" and name or nil
      elseif f.name:find("psn$") then
        self.info[#self.info + 1] = ("%s=%.0f"):format(f.name, self:peek(h, f.name))
      end
    end
  end
  self.at = self.at + h.bytes
  return true
end

-- rest shows all that is left before the trailer.
function Packet:rest(field)
  local captured = math.min(self.stop, self.tvb:len()) - self.at
  self.tree:add(fields.payload_bytes, self.stop - self.at):set_generated()
  if captured > 0 then
    self.tree:add(field, self.tvb(self.at, captured))
  end
end

-- reserve keeps the last bytes for a trailer, if there is room.
function Packet:reserve(bytes, name)
  if self.stop - self.at < bytes then
    self:fail("no room for %s", name)
    return false
  end
  self.stop = self.stop - bytes
  return true
end

function Packet:sealed()
  if not self:holds(headers.TSS) or not self:take(self:peek(headers.TSS, "sp") == 1 and headers.TSSWithSSI or headers.TSS) then
    return
  end
  if self.trimmed then
    self:rest(fields.ciphertext)
  elseif self:reserve(ICV_BYTES, "an ICV") then
    self:rest(fields.ciphertext)
    if not self.cut then
      self.tree:add(fields.icv, self.tvb(self.stop, ICV_BYTES))
    end
  end
end

function Packet:trimmed_before(h)
  return self.trimmed and self.at + h.bytes > self.stop
end

-- inner reads the PDS header and those that follow. It returns true if the rest is payload.
function Packet:inner()
  if not self:holds(headers.Prologue) then
    return false
  end
  local pds_type, next_hdr = self:peek(headers.Prologue, "type"), self:peek(headers.Prologue, "next_hdr")
  local pds, ses = pds_by_type[pds_type], ses_by_next[next_hdr]
  if not pds then
    return self:fail("unknown PDS type 0x%02x", pds_type)
  elseif not self:take(pds) then
    return false
  elseif not type_has_next[pds_type] or next_hdr == NEXT_NONE then
    return true
  elseif not ses then
    return self:fail("unknown next header 0x%02x", next_hdr)
  elseif self:trimmed_before(ses) then
    return not self.cut
  elseif not self:holds(ses) then
    return false
  end
  local by_opcode = extension_by_next_and_opcode[next_hdr]
  local extension = by_opcode and by_opcode[self:peek(ses, "opcode")]
  self:take(ses)
  if extension and self:trimmed_before(extension) then
    return not self.cut
  end
  return not extension or self:take(extension)
end

-- plain reads a frame without TSS. The CRC starts with the bytes of covered.
function Packet:plain(covered)
  local has_crc = proto.prefs.crc and not self.trimmed
  if has_crc and not self:reserve(CRC_BYTES, "a CRC") then
    return
  end
  if self:inner() then
    self:rest(fields.payload)
  end
  if has_crc and not self.cut then
    local range = self.tvb(self.stop, CRC_BYTES)
    local item, want = self.tree:add(fields.crc, range), crc32c(covered .. self.tvb:raw(0, self.stop))
    self.check = range:uint() == want and "crc_passed" or "crc_failed"
    if self.check == "crc_failed" then
      item:add_proto_expert_info(wrong_crc, ("Wrong CRC: the bytes give %08x"):format(want))
      self.info[#self.info + 1] = "[wrong CRC]"
    end
  end
end

-- dissect returns the bytes that it took.
local function dissect(tvb, pinfo, root, over_udp)
  if pinfo.in_error_pkt then
    return 0 -- ICMP only quotes the frame
  end
  local covered, dscp = network(pinfo)
  local p = setmetatable({
    tvb = tvb, tree = root:add(proto, tvb()), at = 0, stop = tvb:reported_len(), info = {},
    cut = tvb:len() < tvb:reported_len(), trimmed = is_trimmed(dscp), check = "unchecked",
  }, Packet)
  if over_udp then
    covered = covered .. udp_without_checksum()
    local claimed = innermost("udp.length").range:uint()
    if not p.trimmed and claimed ~= UDP_BYTES + p.stop then
      p:fail("UDP length is %d, but IP carries %d bytes", claimed, UDP_BYTES + p.stop)
    end
  end
  if (over_udp or p:take(headers.Entropy)) and p:holds(headers.Prologue) then
    if p:peek(headers.Prologue, "type") == TYPE_TSS then
      p:sealed()
    else
      p:plain(covered)
    end
  end
  if p.cut then
    p.tree:add_proto_expert_info(cut)
  end
  p.tree:add(fields.trimmed, p.trimmed):set_generated()
  p.tree:add(fields.check, p.check):set_generated()
  pinfo.cols.protocol = "UET"
  pinfo.cols.info = table.concat(p.info, " ") .. (p.trimmed and " [trimmed]" or "")
  return math.max(tvb:len(), 1)
end

local PORT_TYPE_UDP = 3

function proto.dissector(tvb, pinfo, root)
  local over_udp = pinfo.port_type == PORT_TYPE_UDP and pinfo.match_uint ~= proto.prefs.protocol
  if over_udp and pinfo.dst_port ~= pinfo.match_uint then
    return 0 -- the source port identifies nothing
  end
  return dissect(tvb, pinfo, root, over_udp)
end

-- With udp.try_heuristic_first, this comes before a protocol that owns the source port.
proto:register_heuristic("udp", function(tvb, pinfo, root)
  return pinfo.dst_port == proto.prefs.port and dissect(tvb, pinfo, root, true) > 0
end)

local registered = {}

local function register()
  for name, number in pairs({["udp.port"] = proto.prefs.port, ["ip.proto"] = proto.prefs.protocol}) do
    local dissectors = DissectorTable.get(name)
    if registered[name] then
      dissectors:remove(registered[name], proto)
    end
    registered[name] = number ~= 0 and number or nil
    if registered[name] then
      dissectors:add(number, proto)
    end
  end
end

proto.prefs_changed = register
register()
