// Package serve tests `uetnic sim serve` as a process of its own, with clients in other processes.
package serve
