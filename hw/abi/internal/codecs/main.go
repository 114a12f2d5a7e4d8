// Command codecs writes codecs.go of package abi. Run it with go generate.
package main

import (
	"log"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/atomicfile"
	"github.com/uetnic/uetnic/internal/layout/gen"
)

func source() ([]byte, error) {
	return gen.Source("abi", abi.Work{}, abi.Doorbell{}, abi.Completion{}, abi.Event{}, abi.RawPost{}, abi.RawCredit{}, abi.RawReport{})
}

func main() {
	text, err := source()
	if err == nil {
		err = atomicfile.WriteFile("codecs.go", text)
	}
	if err != nil {
		log.Fatal(err)
	}
}
