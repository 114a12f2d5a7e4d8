package main

import (
	"bytes"
	"os"
	"testing"
)

func TestCommittedCodecsAreFresh(t *testing.T) {
	want, err := source()
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../codecs.go")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Error("hw/abi/codecs.go is stale: run go generate ./hw/abi")
	}
}
