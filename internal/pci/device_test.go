package pci

import (
	"errors"
	"io/fs"
	"os"
	"reflect"
	"testing"
	"testing/fstest"
)

func sampleTree(t *testing.T) Tree {
	const card, mate = "bus/pci/devices/0000:3b:00.0/", "bus/pci/devices/0000:3b:00.1/"
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		card + "vendor": "0x1234", card + "device": "0x1001", card + "class": "0x020000", card + "numa_node": "1",
		card + "current_link_speed": "2.5 GT/s PCIe", card + "max_link_speed": "Unknown",
		card + "current_link_width": "8", card + "max_link_width": "255",
		card + "aer_dev_correctable": "RxErr 2\nBadTLP 5\nTOTAL_ERR_COR 7",
		card + "aer_dev_nonfatal":    "CmpltTO 1\nTOTAL_ERR_NONFATAL 1", card + "aer_dev_fatal": "TOTAL_ERR_FATAL 0",
		mate + "vendor": "0x8086", mate + "device": "0x1521", mate + "class": "0x020000",
		"bus/pci/devices/0000:3c:00.0/leaving":        "",
		"kernel/iommu_groups/12/devices/0000:3b:00.0": "", "kernel/iommu_groups/12/devices/0000:3b:00.1": "",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	for name, to := range map[string]string{card + "driver": "../vfio-pci", card + "iommu_group": "../12", mate + "driver": "../igb"} {
		files[name] = &fstest.MapFile{Data: []byte(to), Mode: fs.ModeSymlink}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return Tree(dir)
}

func TestATreeIsRead(t *testing.T) {
	tree := sampleTree(t)
	card := Device{tree, "0000:3b:00.0", 0x1234, 0x1001, 0x020000, "vfio-pci", 12, 1}
	mate := Device{tree, "0000:3b:00.1", 0x8086, 0x1521, 0x020000, "igb", -1, -1}
	expect := func(want any) func(any, error) {
		return func(got any, err error) {
			t.Helper()
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, %v, want %+v", got, err, want)
			}
		}
	}
	expect([]Device{card, mate})(tree.Devices())
	expect([]Device{card})(tree.Cards())
	expect([]Device(nil))(Tree(t.TempDir()).Cards())
	expect(card)(tree.Device(" 3B:00.0\r\n"))
	expect([]Device{mate})(card.GroupMates())
	expect(Link{Speed: 2.5, Width: 8})(card.Link())
	expect(ErrorCounts{Correctable: 7, NonFatal: 1})(card.AER())
	if _, err := mate.AER(); !errors.Is(err, fs.ErrNotExist) || card.BlocksGroup() || !mate.BlocksGroup() {
		t.Errorf("AER gave %v, or the wrong device blocks the group", err)
	}
}

func TestCapabilityListsEnd(t *testing.T) {
	config := make(Config, 256)
	config[0x06], config[0x34] = 0x10, 0x40
	copy(config[0x40:], []byte{0x01, 0x60})
	copy(config[0x60:], []byte{0x11, 0x40}) // a loop
	if at, ok := config.Capability(CapMSIX); at != 0x60 || !ok {
		t.Errorf("MSI-X is at %#x, %v", at, ok)
	}
	_, inLoop := config.Capability(CapExpress)
	if _, inHeader := config[:64].Capability(CapMSIX); inLoop || inHeader {
		t.Error("found a capability that is not there")
	}
}
