package qemu

// The card's identity and layout on PCIe, which are those of the Corundum shell.
const (
	vendorID      = 0x1234
	deviceID      = 0x1001
	ethernetClass = 0x020000

	barBytes    = 16 << 20
	shellBAR    = 0
	coreBAR     = 2
	msixVectors = 64
	msixTable   = 0x10000 // in the shell's BAR
	msixPending = 0x18000
)

// Offsets in configuration space, and bits of its command register.
const (
	configCommand = 0x04
	configBARs    = 0x10
	configMSIX    = 0x60
	configExpress = 0x70

	memoryEnable = 1 << 1
	busMaster    = 1 << 2
)

// A configWord is four bytes of configuration space.
type configWord struct {
	value, writable uint32
}

// configSpace is as much as QEMU forwards: there is no extended space, and so no AER.
type configSpace [256 / 4]configWord

func newConfigSpace() configSpace {
	const (
		hasCapabilities = 1 << 20
		prefetchable64  = 0xc
		gen3x16         = 16<<4 | 3
	)
	low, high := configWord{prefetchable64, 1<<32 - barBytes}, configWord{0, 1<<32 - 1}
	return configSpace{
		0:                 {value: deviceID<<16 | vendorID},
		configCommand / 4: {hasCapabilities, 0x0540 | memoryEnable | busMaster},
		0x08 / 4:          {value: ethernetClass << 8},
		0x0c / 4:          {writable: 0xff}, // cache line size

		configBARs/4 + shellBAR: low, high,
		configBARs/4 + coreBAR: low, high,

		0x2c / 4: {value: vendorID}, // a subsystem that is no board
		0x34 / 4: {value: configMSIX},
		0x3c / 4: {writable: 0xff}, // an interrupt line, but no pin

		configMSIX / 4:   {(msixVectors-1)<<16 | configExpress<<8 | 0x11, 3 << 30},
		configMSIX/4 + 1: {value: msixTable | shellBAR},
		configMSIX/4 + 2: {value: msixPending | shellBAR},

		configExpress / 4:   {value: 2<<16 | 0x10}, // an endpoint of version 2
		configExpress/4 + 1: {value: 1<<5 | 3},     // extended tags, payloads of 1 KiB, and no function-level reset
		configExpress/4 + 2: {0x2810, 0x79ff},      // device control
		configExpress/4 + 3: {value: gen3x16},
		configExpress/4 + 4: {gen3x16 << 16, 0x00cb}, // link status and control
	}
}

// read and write take 1, 2 or 4 bytes within one word. Other accesses read all ones and write nothing.
func (c *configSpace) read(offset, length uint32) uint32 {
	word, shift, mask := c.find(offset, length)
	if word == nil {
		return allOnes
	}
	return word.value & mask >> shift
}

func (c *configSpace) write(offset, length, value uint32) {
	if word, shift, mask := c.find(offset, length); word != nil {
		mask &= word.writable
		word.value = word.value&^mask | value<<shift&mask
	}
}

func (c *configSpace) find(offset, length uint32) (word *configWord, shift, mask uint32) {
	if offset/4 >= uint32(len(c)) || length > 4-offset%4 {
		return nil, 0, 0
	}
	shift = 8 * (offset % 4)
	return &c[offset/4], shift, (1<<(8*length) - 1) << shift
}

func (c *configSpace) enabled(bit uint32) bool { return c[configCommand/4].value&bit != 0 }

// decode finds the BAR that a bus address falls in, which QEMU does not tell.
func (c *configSpace) decode(address uint64) (bar int, offset uint32, ok bool) {
	for _, bar := range [...]int{shellBAR, coreBAR} {
		words := c[configBARs/4+bar:]
		base := uint64(words[1].value)<<32 | uint64(words[0].value&^0xf)
		if address-base < barBytes {
			return bar, uint32(address - base), c.enabled(memoryEnable)
		}
	}
	return 0, 0, false
}
