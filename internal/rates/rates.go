// Package rates gives the link and the PCIe slot that go with each width of the core.
package rates

// Link is the fastest of 25, 100 and 400 Gb/s that a datapath of so many bits can fill, or else 25.
func Link(width, clockMHz int) float64 {
	for _, gbps := range []int{400, 100} {
		if width*clockMHz >= 1000*gbps {
			return float64(gbps)
		}
	}
	return 25
}

// PCIe is the rate each way, in Gb/s, of the slot for such a link: 16 lanes of Gen3, or above 100 Gb/s of Gen5.
func PCIe(linkGbps float64) float64 {
	if linkGbps > 100 {
		return 504
	}
	return 126
}
