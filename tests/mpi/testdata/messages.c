// Point to point.
#include "tour.h"

#include <stdlib.h>

enum { GUARD = 64 };

static MPI_Comm comm;

static int count_of(const MPI_Status *status) {
	int count;
	MPI_Get_count(status, MPI_BYTE, &count);
	return count;
}

// take receives pattern seed, into an odd address with room to spare.
static void take(const char *what, int from, int tag, int bytes, uint64_t seed) {
	char *in = blank(1 + bytes + GUARD);
	MPI_Status status;
	MPI_Recv(in + 1, bytes + GUARD, MPI_BYTE, from, tag, comm, &status);
	check(count_of(&status) == bytes && is_pattern(in + 1, bytes, seed) && is_blank(in, 1) && is_blank(in + 1 + bytes, GUARD));
	if (status.MPI_SOURCE != rank) crossed(bytes);
	say("%s: %d bytes from %d with tag %d, %016llx", what, bytes, status.MPI_SOURCE, status.MPI_TAG, checksum(in + 1, bytes));
	free(in);
}

// Receives are posted first. The sizes straddle an inject, a packet and a rendezvous.
static void expected(void) {
	static const int sizes[] = {0, 1, 8, 64, 65, 1000, 4096, 4097, 20000, 70001};
	for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
		int bytes = sizes[i];
		char *out = pattern(bytes, bytes + rank), *in = blank(bytes + GUARD);
		MPI_Request request;
		MPI_Status status;
		MPI_Irecv(in, bytes + GUARD, MPI_BYTE, left, 1, comm, &request);
		MPI_Sendrecv(NULL, 0, MPI_BYTE, left, 2, NULL, 0, MPI_BYTE, right, 2, comm, MPI_STATUS_IGNORE);
		MPI_Send(out, bytes, MPI_BYTE, right, 1, comm);
		MPI_Wait(&request, &status);
		check(count_of(&status) == bytes && is_pattern(in, bytes, bytes + left) && is_blank(in + bytes, GUARD));
		crossed(bytes);
		say("expected: %d bytes, %016llx", bytes, checksum(in, bytes));
		free(out), free(in);
	}
}

// All is sent before any receive. The last is taken first, and the rest must then match in the order sent, large or small.
static void unexpected(int to, int from, const char *what) {
	static const int sizes[] = {40000, 3, 5000, 0, 100, 16};
	enum { N = sizeof sizes / sizeof *sizes };
	MPI_Request requests[N];
	void *out[N];
	for (int i = 0; i < N; i++) MPI_Isend(out[i] = pattern(sizes[i], 10 * rank + i), sizes[i], MPI_BYTE, to, i, comm, &requests[i]);
	take(what, from, N - 1, sizes[N - 1], 10 * from + N - 1);
	for (int i = 0; i < N - 1; i++) take(what, from, MPI_ANY_TAG, sizes[i], 10 * from + i);
	MPI_Waitall(N, requests, MPI_STATUSES_IGNORE);
	for (int i = 0; i < N; i++) free(out[i]);
}

static void unexpected_from_others(void) { unexpected(right, left, "unexpected"); }
static void unexpected_from_itself(void) { unexpected(rank, rank, "to itself"); }

static void large(void) {
	enum { BYTES = 1024 * KIB + 3 };
	if (rank == 3) {
		void *out = pattern(BYTES, 77);
		MPI_Send(out, BYTES, MPI_BYTE, 1, 32767, comm);
		free(out);
	} else if (rank == 1) {
		take("large", 3, 32767, BYTES, 77);
	}
}

// Senders may interleave in any way, but each one's messages keep their order.
static void wildcards(void) {
	enum { EACH = 5 };
	if (rank != 0) {
		for (int i = 0; i < EACH; i++) MPI_Send(&(int){100 * rank + i}, 1, MPI_INT, 0, 50 - i, comm);
		return;
	}
	int got[RANKS][EACH] = {0}, next[RANKS] = {0};
	for (int i = 0; i < (RANKS - 1) * EACH; i++) {
		int value;
		MPI_Status status;
		MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status);
		int from = status.MPI_SOURCE;
		check(from > 0 && from < RANKS && next[from] < EACH && status.MPI_TAG == 50 - next[from] && value == 100 * from + next[from]);
		got[from][next[from]++] = value;
		crossed(sizeof value);
	}
	say("wildcards: %016llx", checksum(got, sizeof got));
}

static void probes(void) {
	for (int bytes = 10; bytes <= 30000; bytes *= 3000) {
		void *first = pattern(bytes, rank), *second = pattern(bytes + 1, 4 + rank), *in = blank(bytes);
		MPI_Request requests[2];
		MPI_Isend(first, bytes, MPI_BYTE, right, 7, comm, &requests[0]);
		MPI_Isend(second, bytes + 1, MPI_BYTE, right, 7, comm, &requests[1]);

		int found;
		MPI_Status status;
		MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status);
		check(status.MPI_SOURCE == left && status.MPI_TAG == 7 && count_of(&status) == bytes);
		MPI_Iprobe(left, 8, comm, &found, &status);
		check(!found);

		// A matched probe takes the first out of the way of other receives.
		MPI_Message message;
		MPI_Mprobe(left, 7, comm, &message, &status);
		check(count_of(&status) == bytes);
		take("after a matched probe", left, 7, bytes + 1, 4 + left);
		MPI_Mrecv(in, bytes, MPI_BYTE, &message, &status);
		check(is_pattern(in, bytes, left));
		crossed(bytes);
		say("matched probe: %d bytes, %016llx", bytes, checksum(in, bytes));
		MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
		free(first), free(second), free(in);
	}
}

// A synchronous send is not done when it has arrived, but when it has been matched.
static void synchronous(void) {
	int done;
	void *out = pattern(24, rank);
	MPI_Request request;
	MPI_Issend(out, 24, MPI_BYTE, right, 9, comm, &request);
	MPI_Probe(left, 9, comm, MPI_STATUS_IGNORE);
	MPI_Barrier(comm);
	MPI_Test(&request, &done, MPI_STATUS_IGNORE);
	check(!done);
	MPI_Barrier(comm);
	take("synchronous", left, 9, 24, left);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	free(out);
}

static void cancel(void) {
	int cancelled;
	void *unused = blank(32), *out = pattern(32, rank);
	MPI_Request request;
	MPI_Status status;
	MPI_Irecv(unused, 32, MPI_BYTE, left, 11, comm, &request);
	MPI_Cancel(&request);
	MPI_Wait(&request, &status);
	MPI_Test_cancelled(&status, &cancelled);
	check(cancelled);
	MPI_Barrier(comm);
	MPI_Isend(out, 32, MPI_BYTE, right, 11, comm, &request);
	take("after a cancel", left, 11, 32, left);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	check(is_blank(unused, 32));
	free(unused), free(out);
}

// Field fault L1: the receive fails, nothing is written past it, and the next message arrives.
static void truncate_one(int bytes, int room, int late) {
	char *data = rank == 2 ? pattern(bytes, 5) : blank(bytes);
	MPI_Request request;
	if (rank == 0 && !late) MPI_Irecv(data, room, MPI_BYTE, 2, 13, comm, &request);
	MPI_Barrier(comm);
	if (rank == 2) {
		MPI_Send(data, bytes, MPI_BYTE, 0, 13, comm);
		MPI_Send(data, 6, MPI_BYTE, 0, 13, comm);
	} else if (rank == 0) {
		if (late) MPI_Probe(2, 13, comm, MPI_STATUS_IGNORE), MPI_Irecv(data, room, MPI_BYTE, 2, 13, comm, &request);
		int class;
		MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN), MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
		MPI_Error_class(MPI_Wait(&request, MPI_STATUS_IGNORE), &class);
		MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL), MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
		check(class == MPI_ERR_TRUNCATE && is_blank(data + room, bytes - room));
		say("%d bytes into %d, posted %s: truncated", bytes, room, late ? "late" : "first");
		take("after a truncation", 2, 13, 6, 5);
	}
	free(data);
}

static void truncation(void) {
	for (int late = 0; late < 2; late++) truncate_one(8, 4, late), truncate_one(1024 * KIB, 100 * KIB, late);
}

// A column of a matrix arrives as a row, three times over through persistent requests.
static void datatypes(void) {
	enum { N = 40 };
	double matrix[N][N], row[N];
	MPI_Datatype column;
	MPI_Type_vector(N, 1, N, MPI_DOUBLE, &column);
	MPI_Type_commit(&column);
	MPI_Request requests[2];
	MPI_Recv_init(row, N, MPI_DOUBLE, left, 15, comm, &requests[0]);
	MPI_Send_init(&matrix[0][3], 1, column, right, 15, comm, &requests[1]);
	for (int round = 0; round < 3; round++) {
		for (int i = 0; i < N * N; i++) matrix[i / N][i % N] = i + 0.25 * rank + 5000 * round;
		MPI_Startall(2, requests);
		MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
		for (int i = 0; i < N; i++) check(row[i] == i * N + 3 + 0.25 * left + 5000 * round);
		crossed(sizeof row);
		say("column %d: %016llx", round, checksum(row, sizeof row));
	}
	MPI_Request_free(&requests[0]), MPI_Request_free(&requests[1]);

	MPI_Sendrecv(row, N, MPI_DOUBLE, left, 16, &matrix[0][5], 1, column, right, 16, comm, MPI_STATUS_IGNORE);
	for (int i = 0; i < N; i++) check(matrix[i][5] == matrix[i][3] && matrix[i][6] == matrix[i][3] + 3);
	say("matrix: %016llx", checksum(matrix, sizeof matrix));
	MPI_Type_free(&column);
}

void messages(void) {
	static void (*const steps[])(void) = {
		expected, unexpected_from_others, unexpected_from_itself, large, wildcards, probes, synchronous, cancel, truncation, datatypes,
	};
	MPI_Comm_dup(MPI_COMM_WORLD, &comm);
	for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) steps[i](), MPI_Barrier(comm);
	MPI_Comm_free(&comm);
}
