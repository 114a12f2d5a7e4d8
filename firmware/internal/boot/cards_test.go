package boot

import "testing"

func TestOnlyNewPCIDevicesAreBound(t *testing.T) {
	const device = "@/devices/pci0000:00/0000:00:04.0/0000:01:00.0\x00SUBSYSTEM=pci\x00PCI_ID=1234:1001\x00PCI_SLOT_NAME=0000:01:00.0\x00SEQNUM=9\x00"
	if address, ok := addedDevice("add" + device); !ok || address != "0000:01:00.0" {
		t.Errorf("got %q, %v", address, ok)
	}
	for _, event := range []string{"unbind" + device, "remove" + device, "add@/module/vfio\x00SUBSYSTEM=module\x00", ""} {
		if _, ok := addedDevice(event); ok {
			t.Errorf("%q would bind", event)
		}
	}
}
