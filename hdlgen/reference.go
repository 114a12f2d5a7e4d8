package hdlgen

import (
	_ "embed"
	"fmt"
	"reflect"
	"strings"
	"text/template"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

//go:embed registers.md.tmpl
var referenceTemplate string

// A section documents one record.
type section struct {
	layout.Record
	Place int           // its offset in the BAR, or its table's number
	reset reflect.Value // if it has values after reset
}

func sectionOf[N ~int | ~uint8](place N, record any) section {
	return section{Record: layout.OfValue(record), Place: int(place)}
}

// Table lists the fields, each by the 32-bit word in which it starts.
func (s section) Table() string {
	heading, rule := "| Word at | Bits | Field |", "|---|---|---|---|"
	if s.reset.IsValid() {
		heading, rule = heading+" After reset |", rule+"---|"
	}
	rows := []string{heading + " Meaning |", rule}
	for _, f := range s.Fields {
		bits := fmt.Sprint(f.Bit % 32)
		if f.Width > 1 {
			bits = fmt.Sprintf("%d:%s", f.Bit%32+f.Width-1, bits)
		}
		row := fmt.Sprintf("| +0x%02x | %s | %s |", f.Bit/32*4, bits, f.Name)
		if s.reset.IsValid() {
			row += " " + spell(s.reset.FieldByName(f.Name)) + " |"
		}
		if f.Bytes {
			f.Doc += fmt.Sprintf(" %d bytes, the first lowest.", f.Width/8)
		}
		rows = append(rows, row+" "+f.Doc+" |")
	}
	return strings.Join(rows, "\n")
}

func spell(v reflect.Value) string {
	switch {
	case v.IsZero():
		return "0"
	case v.Kind() == reflect.Bool:
		return "1"
	case v.CanUint() && v.Uint() >= 1<<24:
		return fmt.Sprintf("%#x", v.Uint())
	}
	return fmt.Sprint(v)
}

// registerReference is the manual of package abi, in Markdown. It is the same for every Config.
func registerReference() string {
	settings := sectionOf(abi.SettingsOffset, abi.Settings{})
	settings.reset = reflect.ValueOf(abi.DefaultSettings())
	page := template.Must(template.New("").Option("missingkey=error").Funcs(template.FuncMap{
		"hex":       func(n int) string { return fmt.Sprintf("0x%04x", n) },
		"stageAt":   func(i int) int { return abi.StagesOffset + layout.Of[abi.StageTrace]().Bytes*i },
		"counterAt": func(i int) int { return abi.CountersOffset + 8*i },
	}).Parse(referenceTemplate))
	var out strings.Builder
	err := page.Execute(&out, map[string]any{
		"Registers": []section{
			sectionOf(abi.InfoOffset, abi.Info{}), sectionOf(abi.StatusOffset, abi.Status{}),
			sectionOf(abi.ControlOffset, abi.Control{}), sectionOf(abi.CommandOffset, abi.Command{}),
			sectionOf(abi.RawPostOffset, abi.RawPost{}), sectionOf(abi.RawCreditOffset, abi.RawCredit{}),
			sectionOf(abi.InterruptOffset, abi.Interrupt{}), sectionOf(abi.ArmOffset, abi.Arm{}),
			sectionOf(abi.KeyMissOffset, abi.KeyMiss{}), sectionOf(abi.WatchOffset, abi.Watch{}), sectionOf(abi.WatchedOffset, abi.Watched{}),
			sectionOf(abi.KeyUseOffset, abi.KeyUse{}), sectionOf(abi.TraceOffset, abi.Trace{}), sectionOf(abi.ClockOffset, abi.Clock{}),
			settings, sectionOf(abi.StagesOffset, abi.StageTrace{}), sectionOf(abi.DoorbellsOffset, abi.Doorbell{}),
			sectionOf(abi.DoorbellsOffset+abi.CreditOffset, abi.Credit{}),
		},
		"Tables": []section{
			sectionOf(abi.TableEndpoint, abi.Endpoint{}), sectionOf(abi.TableRoute, abi.Route{}),
			sectionOf(abi.TableDestination, abi.Destination{}), sectionOf(abi.TableRegion, abi.Region{}),
			sectionOf(abi.TableDomain, abi.Domain{}), sectionOf(abi.TableKey, abi.Key{}), sectionOf(abi.TableRaw, abi.RawQueue{}),
		},
		"HostMemory": []section{sectionOf(0, abi.Work{}), sectionOf(0, abi.Completion{}), sectionOf(0, abi.Event{}), sectionOf(0, abi.RawReport{})},
		"Counters":   abi.Counters(), "CounterBits": abi.CounterBits, "Version": abi.Version,
		"EntryOffset": abi.EntryOffset, "EntryBytes": abi.EntryBytes, "KeyWays": abi.KeyWays,
		"Stages": abi.Stages(), "PushOffset": abi.PushOffset, "PushWindows": abi.PushWindows, "SlotBytes": abi.SlotBytes,
		"DoorbellsOffset": abi.DoorbellsOffset, "DoorbellPageBytes": abi.DoorbellPageBytes,
	})
	if err != nil {
		panic(err) // the template and its data are both fixed
	}
	return out.String()
}
