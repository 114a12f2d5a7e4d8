// Collectives, on the world and on communicators made from it. Sums are of small integers, so their order cannot matter.
#include "tour.h"

#include <stdlib.h>

static int value(int of, int i) { return (of + 1) * 1000 + i % 977; }

static int *values(int count) {
	int *data = blank(count * sizeof *data);
	for (int i = 0; i < count; i++) data[i] = value(rank, i);
	return data;
}

// The sum of value over the first n ranks.
static int sum(int n, int i) { return n * (n + 1) / 2 * 1000 + n * (i % 977); }

static void show(const char *what, const int *data, int count, int count_crossed) {
	say("%s: %d, %016llx", what, count, checksum(data, count * sizeof *data));
	crossed(count_crossed * sizeof *data);
}

static void of_size(int n) {
	MPI_Comm world = MPI_COMM_WORLD;
	int *out = values(RANKS * n), *in = values(RANKS * n);

	MPI_Bcast(in, n, MPI_INT, 2, world);
	for (int i = 0; i < n; i++) check(in[i] == value(2, i));
	show("broadcast", in, n, rank == 2 ? 0 : n);

	MPI_Reduce(out, in, n, MPI_INT, MPI_MAX, 1, world);
	for (int i = 0; rank == 1 && i < n; i++) check(in[i] == value(RANKS - 1, i));
	if (rank == 1) show("reduce", in, n, n);

	MPI_Allreduce(out, in, n, MPI_INT, MPI_SUM, world);
	for (int i = 0; i < n; i++) check(in[i] == sum(RANKS, i));
	show("all-reduce", in, n, n);

	MPI_Reduce_scatter_block(out, in, n, MPI_INT, MPI_SUM, world);
	for (int i = 0; i < n; i++) check(in[i] == sum(RANKS, rank * n + i));
	show("reduce-scatter", in, n, n);

	MPI_Scan(out, in, n, MPI_INT, MPI_SUM, world);
	for (int i = 0; i < n; i++) check(in[i] == sum(rank + 1, i));
	show("scan", in, n, rank == 0 ? 0 : n);

	MPI_Scatter(out, n, MPI_INT, in, n, MPI_INT, 3, world);
	for (int i = 0; i < n; i++) check(in[i] == value(3, rank * n + i));
	show("scatter", in, n, rank == 3 ? 0 : n);

	MPI_Gather(out, n, MPI_INT, in, n, MPI_INT, 0, world);
	for (int i = 0; rank == 0 && i < RANKS * n; i++) check(in[i] == value(i / n, i % n));
	if (rank == 0) show("gather", in, RANKS * n, (RANKS - 1) * n);

	MPI_Alltoall(out, n, MPI_INT, in, n, MPI_INT, world);
	for (int i = 0; i < RANKS * n; i++) check(in[i] == value(i / n, rank * n + i % n));
	show("all-to-all", in, RANKS * n, (RANKS - 1) * n);

	MPI_Request request;
	MPI_Iallgather(out, n, MPI_INT, in, n, MPI_INT, world, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	for (int i = 0; i < RANKS * n; i++) check(in[i] == value(i / n, i % n));
	show("nonblocking all-gather", in, RANKS * n, (RANKS - 1) * n);

	free(out), free(in);
}

static void communicators(void) {
	MPI_Comm half, twin, across;
	int total, half_rank;
	MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
	MPI_Comm_rank(half, &half_rank);
	MPI_Allreduce(&rank, &total, 1, MPI_INT, MPI_SUM, half);
	check(half_rank == 1 - rank / 2 && total == 2 + 2 * (rank % 2));

	// Messages that differ only in their communicator do not mix.
	int first = 10 + rank, second = 20 + rank, got[3];
	MPI_Request requests[2];
	MPI_Comm_dup(half, &twin);
	MPI_Isend(&first, 1, MPI_INT, 1 - half_rank, 0, half, &requests[0]);
	MPI_Isend(&second, 1, MPI_INT, 1 - half_rank, 0, twin, &requests[1]);
	MPI_Recv(&got[1], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, twin, MPI_STATUS_IGNORE);
	MPI_Recv(&got[0], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, MPI_STATUS_IGNORE);
	MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

	MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 3 - rank % 2, 5, &across);
	MPI_Allreduce(&rank, &got[2], 1, MPI_INT, MPI_SUM, across);
	check(got[0] == 10 + (rank ^ 2) && got[1] == 20 + (rank ^ 2) && got[2] == 6 - total);
	show("communicators", got, 3, 3);
	MPI_Comm_free(&across), MPI_Comm_free(&twin), MPI_Comm_free(&half);
}

void collectives(void) {
	of_size(1);
	of_size(2500);
	communicators();
}
