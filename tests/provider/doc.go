// Package provider tests the libfabric provider by C programs, which run on simulated cards under `uetnic sim exec`.
package provider
