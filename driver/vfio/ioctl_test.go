package vfio

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/tools"
)

// ourValues gives, for C expressions, what this package takes them to be.
func ourValues(t *testing.T) map[string]uintptr {
	values := map[string]uintptr{
		"VFIO_GET_API_VERSION": getAPIVersion, "VFIO_CHECK_EXTENSION": checkExtension, "VFIO_SET_IOMMU": setIOMMU,
		"VFIO_GROUP_GET_STATUS": groupGetStatus, "VFIO_GROUP_SET_CONTAINER": groupSetContainer, "VFIO_GROUP_GET_DEVICE_FD": groupGetDeviceFD,
		"VFIO_DEVICE_GET_INFO": deviceGetInfo, "VFIO_DEVICE_GET_REGION_INFO": deviceGetRegionInfo, "VFIO_DEVICE_GET_IRQ_INFO": deviceGetIRQInfo,
		"VFIO_DEVICE_SET_IRQS": deviceSetIRQs, "VFIO_DEVICE_RESET": deviceReset,
		"VFIO_IOMMU_GET_INFO": iommuGetInfo, "VFIO_IOMMU_MAP_DMA": iommuMapDMA, "VFIO_IOMMU_UNMAP_DMA": iommuUnmapDMA,

		"VFIO_API_VERSION": apiVersion, "VFIO_TYPE1v2_IOMMU": type1v2IOMMU, "VFIO_GROUP_FLAGS_VIABLE": groupViable,
		"VFIO_DEVICE_FLAGS_RESET": deviceCanReset, "VFIO_REGION_INFO_FLAG_MMAP": regionCanMap,
		"VFIO_IOMMU_INFO_CAPS": iommuHasCaps, "VFIO_IOMMU_TYPE1_INFO_CAP_IOVA_RANGE": capIOVARanges,
		"VFIO_PCI_BAR0_REGION_INDEX": shellRegion, "VFIO_PCI_BAR2_REGION_INDEX": coreRegion, "VFIO_PCI_CONFIG_REGION_INDEX": configRegion,
		"VFIO_PCI_MSIX_IRQ_INDEX": msixIRQ, "VFIO_PCI_ERR_IRQ_INDEX": errorIRQ, "VFIO_PCI_REQ_IRQ_INDEX": requestIRQ,
		"VFIO_IRQ_SET_DATA_EVENTFD": irqDataEventfd, "VFIO_IRQ_SET_ACTION_TRIGGER": irqActionTrigger,
		"VFIO_DMA_MAP_FLAG_READ": uintptr(driver.DeviceRead), "VFIO_DMA_MAP_FLAG_WRITE": uintptr(driver.DeviceWrite),
		"PCI_COMMAND": commandOffset, "PCI_COMMAND_MEMORY": commandMemory, "PCI_COMMAND_MASTER": commandMaster,

		"sizeof(struct vfio_irq_set) + sizeof(__s32)": uintptr(sizeOf[irqSet]()),
		// This struct grows with the kernel, which fills in as much as argsz asks for.
		"offsetof(struct vfio_device_info, num_irqs) + sizeof(__u32)": uintptr(sizeOf[deviceInfo]()),
	}
	for _, s := range []struct {
		ours           any
		theirs, fields string // the fields in our order; - is padding
	}{
		{groupStatus{}, "vfio_group_status", "argsz flags"},
		{deviceInfo{}, "vfio_device_info", "argsz flags num_regions num_irqs"},
		{regionInfo{}, "vfio_region_info", "argsz flags index cap_offset size offset"},
		{irqInfo{}, "vfio_irq_info", "argsz flags index count"},
		{irqSet{}, "vfio_irq_set", "argsz flags index start count data"},
		{iommuInfo{}, "vfio_iommu_type1_info", "argsz flags iova_pgsizes cap_offset -"},
		{capHeader{}, "vfio_info_cap_header", "id version next"},
		{iovaRangesCap{}, "vfio_iommu_type1_info_cap_iova_range", "header nr_iovas reserved"},
		{iovaRange{}, "vfio_iova_range", "start end"},
		{dmaMap{}, "vfio_iommu_type1_dma_map", "argsz flags vaddr iova size"},
		{dmaUnmap{}, "vfio_iommu_type1_dma_unmap", "argsz flags iova size"},
	} {
		ours := reflect.TypeOf(s.ours)
		if s.ours != (irqSet{}) && s.ours != (deviceInfo{}) {
			values[fmt.Sprintf("sizeof(struct %s)", s.theirs)] = ours.Size()
		}
		// Fields are found by name, so that two of one size cannot change places.
		renamed := map[string]string{"iova_pgsizes": "pagesizes", "nr_iovas": "count", "end": "last", "reserved": "_", "-": "_"}
		names := strings.Fields(s.fields)
		if len(names) != ours.NumField() {
			t.Fatalf("%v has %d fields, and the test knows %d", ours, ours.NumField(), len(names))
		}
		for i, name := range names {
			field := ours.Field(i)
			if !strings.EqualFold(field.Name, strings.ReplaceAll(name, "_", "")) && !strings.EqualFold(field.Name, renamed[name]) {
				t.Errorf("field %d of %v is %s, want %s", i, ours, field.Name, name)
			}
			if name != "-" {
				values[fmt.Sprintf("offsetof(struct %s, %s)", s.theirs, name)] = field.Offset
			}
			if name != "-" && name != "data" {
				values[fmt.Sprintf("sizeof(((struct %s *)0)->%s)", s.theirs, name)] = field.Type.Size()
			}
		}
	}
	return values
}

func TestCallsMatchTheKernelsHeader(t *testing.T) {
	compiler, err := tools.Find("c++")
	if err != nil {
		t.Fatal(err)
	}
	values := ourValues(t)
	source := "#include <stddef.h>\n#include <stdio.h>\n#include <linux/pci_regs.h>\n#include <linux/vfio.h>\nint main(void) {\n"
	for expression := range values {
		source += fmt.Sprintf("printf(\"%%s=%%lu\\n\", %q, (unsigned long)(%[1]s));\n", expression)
	}
	program := filepath.Join(t.TempDir(), "values")
	compile := exec.CommandContext(t.Context(), compiler, "-x", "c", "-o", program, "-")
	compile.Stdin = strings.NewReader(source + "return 0; }\n")
	if out, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v (Debian has the headers in linux-libc-dev)\n%s", err, out)
	}
	out, err := exec.CommandContext(t.Context(), program).Output()
	must(t, err)
	for line := range strings.Lines(string(out)) {
		expression, theirs, _ := strings.Cut(strings.TrimSpace(line), "=")
		if ours := fmt.Sprint(values[expression]); ours != theirs {
			t.Errorf("%s is %s, and we have %s", expression, theirs, ours)
		}
		delete(values, expression)
	}
	if len(values) > 0 {
		t.Errorf("not compared: %v", values)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}
