package link

import (
	"encoding/hex"
	"strings"
)

// The frames are written out from RFCs 826, 792, 4443 and 4861. The card is station 1.
// tests/serve holds the same exchanges against Linux.
const (
	mac1, mac2, mac3, everyone = "020000000001", "020000000002", "020000000003", "ffffffffffff"

	ip1, ip2, ip3 = "0a000001", "0a000002", "0a000003"
	arp           = "0806 0001 0800 06 04"
	noMAC         = "000000000000"

	arpRequest  = everyone + mac2 + arp + "0001" + mac2 + ip2 + noMAC + ip1
	arpReply    = mac2 + mac1 + arp + "0002" + mac1 + ip1 + mac2 + ip2
	arpQuestion = everyone + mac1 + arp + "0001" + mac1 + ip1 + noMAC + ip2
	arpAnswer   = mac1 + mac2 + arp + "0002" + mac2 + ip2 + mac1 + ip1
	arpHello    = everyone + mac1 + arp + "0001" + mac1 + ip1 + noMAC + ip1

	echoed = "1234 0007 616263"
	ping4  = mac1 + mac2 + "0800 4500001f 00990000 09019d43" + ip2 + ip1 + "08002162" + echoed
	pong4  = mac2 + mac1 + "0800 4500001f 00990000 40016643" + ip1 + ip2 + "00002962" + echoed

	six1, six2     = "fd000000000000000000000000000001", "fd000000000000000000000000000002"
	group1, group2 = "ff0200000000000000000001ff000001", "ff0200000000000000000001ff000002"
	all6, none6    = "ff020000000000000000000000000001", "00000000000000000000000000000000"
	discovery      = "86dd 60000000 0020 3a ff"

	ping6         = mac1 + mac2 + "86dd 60000000 000b 3a 09" + six2 + six1 + "8000af17" + echoed
	pong6         = mac2 + mac1 + "86dd 60000000 000b 3a 40" + six1 + six2 + "8100ae17" + echoed
	solicitation  = "3333ff000001" + mac2 + discovery + six2 + group1 + "87007d97 00000000" + six1 + "0101" + mac2
	advertisement = mac2 + mac1 + discovery + six1 + six2 + "88001c9c 60000000" + six1 + "0201" + mac1
	duplicateTest = "3333ff000001" + mac2 + "86dd 60000000 0018 3a ff" + none6 + group1 + "87007da5 00000000" + six1
	hello6        = "333300000001" + mac1 + discovery + six1 + all6 + "88005a9b 20000000" + six1 + "0201" + mac1
	question6     = "3333ff000002" + mac1 + discovery + six1 + group2 + "87007d97 00000000" + six2 + "0101" + mac1
	answer6       = mac1 + mac2 + discovery + six2 + six1 + "88001c9a 60000000" + six2 + "0201" + mac2
	modestMove6   = "333300000001" + mac3 + discovery + six2 + all6 + "88007a97 00000000" + six2 + "0201" + mac3
	move6         = "333300000001" + mac3 + discovery + six2 + all6 + "88005a97 20000000" + six2 + "0201" + mac3
)

// frame pads to Ethernet's minimum.
func frame(text string) []byte {
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return append(b, make([]byte, max(0, 60-len(b)))...)
}

func tagged(text, tag string) string { return text[:24] + "8100" + tag + text[24:] }
