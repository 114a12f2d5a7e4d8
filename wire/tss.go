package wire

// ICVBytes is the size of the AES-GCM tag that follows a sealed payload.
const ICVBytes = 16

// TSS is the security header, where the IP source address identifies the sender.
type TSS struct {
	_       struct{} `bytes:"12" order:"big" doc:"The security header, where the IP source address identifies the sender."`
	Type    PDSType  `bits:"0,5" doc:"Always TypeTSS."`
	SP      bool     `bits:"5,1" doc:"An SSI is present."`
	AN      uint8    `bits:"7,1" doc:"Association number: which of the domain's two keys."`
	SDI     uint32   `bits:"8,24" doc:"Secure domain; not 0."`
	Epoch   uint16   `bits:"32,16" doc:"The top of the 64-bit TSC."`
	Counter uint64   `bits:"48,48" doc:"The rest of the TSC; rises with every packet sealed."`
}

// TSSWithSSI is the security header with a source identifier of its own.
type TSSWithSSI struct {
	_       struct{} `bytes:"16" order:"big" doc:"The security header with a source identifier of its own."`
	Type    PDSType  `bits:"0,5" doc:"Always TypeTSS."`
	SP      bool     `bits:"5,1" doc:"An SSI is present."`
	AN      uint8    `bits:"7,1" doc:"Association number: which of the domain's two keys."`
	SDI     uint32   `bits:"8,24" doc:"Secure domain; not 0."`
	SSI     uint32   `bits:"32,32" doc:"The sender's identifier in the domain."`
	Epoch   uint16   `bits:"64,16" doc:"The top of the 64-bit TSC."`
	Counter uint64   `bits:"80,48" doc:"The rest of the TSC; rises with every packet sealed."`
}
