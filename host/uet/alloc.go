package uet

import "github.com/uetnic/uetnic/internal/hugemem"

// Alloc returns size bytes of zeros that start on a page, outside the Go heap. From 512 KiB on
// they lie in huge pages where the system has some, which are quicker to register and spare
// the IOMMU's cache. Any other memory works too. The caller must [Free] them.
func Alloc(size int) ([]byte, error) { return hugemem.Alloc(size) }

// Free gives back what [Alloc] returned. No region or operation may still use it.
func Free(mem []byte) error { return hugemem.Free(mem) }
