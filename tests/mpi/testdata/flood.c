// Field fault L3: a flood of unexpected messages, of which the last is wanted first.
#include "tour.h"

#include <stdlib.h>
#include <unistd.h>

enum { SMALL = 20000, LARGE = 16, ALL = SMALL + LARGE, LARGE_BYTES = 1024 * KIB };

static int bytes_of(int tag) { return tag < SMALL ? 8 : LARGE_BYTES; }

static void send_all(void) {
	static MPI_Request requests[ALL];
	static void *out[ALL];
	for (int tag = 0; tag < ALL; tag++)
		MPI_Isend(out[tag] = pattern(bytes_of(tag), tag), bytes_of(tag), MPI_BYTE, 1, tag, MPI_COMM_WORLD, &requests[tag]);
	MPI_Waitall(ALL, requests, MPI_STATUSES_IGNORE);
	for (int tag = 0; tag < ALL; tag++) free(out[tag]);
}

static void receive_all(void) {
	void *in = blank(LARGE_BYTES);
	unsigned long long sums[2] = {0};
	for (int i = 0; i < ALL; i++) {
		int want = (i + ALL - 1) % ALL, count;
		MPI_Status status;
		MPI_Recv(in, LARGE_BYTES, MPI_BYTE, 0, i == 0 ? want : MPI_ANY_TAG, MPI_COMM_WORLD, &status);
		MPI_Get_count(&status, MPI_BYTE, &count);
		check(status.MPI_TAG == want && count == bytes_of(want) && is_pattern(in, count, want));
		sums[1] = checksum(in, count);
		sums[0] = checksum(sums, sizeof sums);
		crossed(count);
	}
	say("flood: %d messages, %016llx", ALL, sums[0]);
	free(in);
}

void flood(void) {
	if (rank == 0) send_all();
	if (rank == 1) receive_all();

	// The other two ranks leave the processors to those that work.
	MPI_Request request;
	MPI_Ibarrier(MPI_COMM_WORLD, &request);
	for (int done = 0; !done; usleep(10000)) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}
