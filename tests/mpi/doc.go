// Package mpi runs unchanged libfabric and MPI programs on simulated cards. Its tests need
// the build tag mpi: see the targets test-mpi and test-mpi-all of the Makefile.
package mpi
