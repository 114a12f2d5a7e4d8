// One-sided communication. The windows are of ordinary memory, which no other rank can map.
#include "tour.h"

#include <stdlib.h>
#include <string.h>

// tests/mpi looks for BLOCK bytes of writes, and as many of reads, from each rank.
enum { BLOCK = 48 * KIB, SUMS = 8, TICKETS = 3 };

struct memory {
	int64_t counter, owner, guarded, small, stock, sums[SUMS];
	double greatest, real[SUMS];
	uint8_t inbox[BLOCK], shelf[BLOCK];
};

#define AT(field) offsetof(struct memory, field)

static struct memory *mine;
static MPI_Win win;

static void under_fence(void) {
	void *out = pattern(BLOCK, 10 + rank), *in = blank(BLOCK);
	int64_t small = 900 + rank, terms[SUMS];
	double real[SUMS];
	for (int i = 0; i < SUMS; i++) terms[i] = (int64_t)(rank + 1) << 5 * i, real[i] = i + 0.5 * rank;

	MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
	MPI_Put(out, BLOCK, MPI_BYTE, right, AT(inbox), BLOCK, MPI_BYTE, win);
	MPI_Put(&small, 1, MPI_INT64_T, left, AT(small), 1, MPI_INT64_T, win);
	MPI_Get(in, BLOCK, MPI_BYTE, left, AT(shelf), BLOCK, MPI_BYTE, win);
	for (int to = 0; to < RANKS; to++) {
		MPI_Accumulate(terms, SUMS, MPI_INT64_T, to, AT(sums), SUMS, MPI_INT64_T, MPI_SUM, win);
		MPI_Accumulate(real, SUMS, MPI_DOUBLE, to, AT(real), SUMS, MPI_DOUBLE, MPI_SUM, win);
		// Open MPI 4's ofi BTL aborts on a maximum of integers, whatever the provider.
		MPI_Accumulate(real, 1, MPI_DOUBLE, to, AT(greatest), 1, MPI_DOUBLE, MPI_MAX, win);
	}
	MPI_Win_fence(0, win);

	check(is_pattern(mine->inbox, BLOCK, 10 + left) && is_pattern(in, BLOCK, 20 + left));
	check(mine->small == 900 + right && mine->greatest == 1.5);
	for (int i = 0; i < SUMS; i++) check(mine->sums[i] == (int64_t)10 << 5 * i && mine->real[i] == RANKS * i + 3);
	crossed(2 * BLOCK);
	say("fence: got %016llx, and holds %016llx", checksum(in, BLOCK), checksum(mine, sizeof *mine));
	MPI_Win_fence(0, win);

	// Each word has one origin, so the answers are certain.
	int64_t before, swapped, kept, seven = 7, wrong = 1, old = 900 + (right + 1) % RANKS;
	MPI_Fetch_and_op(&seven, &before, MPI_INT64_T, left, AT(stock), MPI_SUM, win);
	MPI_Compare_and_swap(&seven, &old, &swapped, MPI_INT64_T, right, AT(small), win);
	MPI_Compare_and_swap(&seven, &wrong, &kept, MPI_INT64_T, right, AT(sums), win);
	MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
	check(before == 500 + left && mine->stock == 507 + rank && swapped == old && mine->small == 7 && kept == 10 && mine->sums[0] == 10);
	say("atomics under fence: %016llx", checksum(mine, sizeof *mine));
	free(out), free(in);
}

// All ranks draw from one counter at once: each ticket goes to just one. Of the bids for one word, just one wins.
static void under_shared_lock(void) {
	int64_t one = 1, none = 0, me = rank + 1, ticket, owner = -1, winner = -1;
	int drawn[2] = {0}, all[2];
	MPI_Win_lock_all(0, win);
	for (int i = 0; i < TICKETS; i++) {
		MPI_Fetch_and_op(&one, &ticket, MPI_INT64_T, 0, AT(counter), MPI_SUM, win);
		MPI_Win_flush(0, win);
		check(ticket >= 0 && ticket < RANKS * TICKETS);
		drawn[0] += 1 << ticket;
	}
	if (rank != 2) { // Open MPI 4's rdma crashes on a compare-and-swap of a rank's own memory
		MPI_Compare_and_swap(&me, &none, &owner, MPI_INT64_T, 2, AT(owner), win);
		MPI_Win_flush(2, win);
		MPI_Compare_and_swap(&me, &none, &winner, MPI_INT64_T, 2, AT(owner), win);
	}
	MPI_Win_unlock_all(win);
	check(rank == 2 || winner == (owner == 0 ? me : owner));
	drawn[1] = owner == 0;
	MPI_Allreduce(drawn, all, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	check(all[0] == (1 << RANKS * TICKETS) - 1 && all[1] == 1);
	say("shared lock: tickets %#x, winners %d", all[0], all[1]);
}

// A get and a put would lose an update but for the lock.
static void under_exclusive_lock(void) {
	int64_t value, terms[SUMS] = {0}, sums[SUMS];
	MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
	MPI_Get(&value, 1, MPI_INT64_T, 1, AT(guarded), 1, MPI_INT64_T, win);
	MPI_Win_flush(1, win);
	value += 1 << 4 * rank;
	MPI_Put(&value, 1, MPI_INT64_T, 1, AT(guarded), 1, MPI_INT64_T, win);
	MPI_Accumulate(&(int64_t){rank}, 1, MPI_INT64_T, 1, AT(sums), 1, MPI_INT64_T, MPI_SUM, win);
	MPI_Win_unlock(1, win);
	MPI_Barrier(MPI_COMM_WORLD);

	MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
	MPI_Get(&value, 1, MPI_INT64_T, 1, AT(guarded), 1, MPI_INT64_T, win);
	MPI_Get_accumulate(terms, SUMS, MPI_INT64_T, sums, SUMS, MPI_INT64_T, 1, AT(sums), SUMS, MPI_INT64_T, MPI_SUM, win);
	MPI_Win_unlock(1, win);
	check(value == 0x1111 && sums[0] == 16);
	say("exclusive lock: %#x, %016llx", (int)value, checksum(sums, sizeof sums));
}

// Only rank 3 has memory in this window. The others each put every third word of it.
static void strided_into_one(void) {
	enum { EACH = 6, WORDS = 3 * EACH };
	int words[WORDS] = {0}, out[EACH];
	MPI_Win lopsided;
	MPI_Datatype thirds;
	MPI_Type_vector(EACH, 1, 3, MPI_INT, &thirds);
	MPI_Type_commit(&thirds);
	MPI_Win_create(rank == 3 ? words : NULL, rank == 3 ? sizeof words : 0, sizeof *words, MPI_INFO_NULL, MPI_COMM_WORLD, &lopsided);
	for (int i = 0; i < EACH; i++) out[i] = 1 + 3 * i + rank;
	MPI_Win_fence(0, lopsided);
	if (rank != 3) MPI_Put(out, EACH, MPI_INT, 3, rank, 1, thirds, lopsided);
	MPI_Win_fence(0, lopsided);
	for (int i = 0; rank == 3 && i < WORDS; i++) check(words[i] == 1 + i);
	say("strided: %016llx", checksum(words, sizeof words));
	MPI_Win_free(&lopsided);
	MPI_Type_free(&thirds);
}

void windows(void) {
	void *shelf = pattern(BLOCK, 20 + rank);
	mine = memset(blank(sizeof *mine), 0, sizeof *mine);
	memcpy(mine->shelf, shelf, BLOCK);
	mine->stock = 500 + rank;

	// MPICH leaves atomics to the network only under these hints. Others ignore those that they do not know.
	MPI_Info hints;
	MPI_Info_create(&hints);
	MPI_Info_set(hints, "accumulate_ordering", "none");
	MPI_Info_set(hints, "accumulate_ops", "same_op");
	MPI_Info_set(hints, "disable_shm_accumulate", "true");
	MPI_Win_create(mine, sizeof *mine, 1, hints, MPI_COMM_WORLD, &win);
	MPI_Info_free(&hints);

	under_fence();
	MPI_Barrier(MPI_COMM_WORLD);
	under_shared_lock();
	under_exclusive_lock();
	MPI_Win_free(&win);
	strided_into_one();
	free(mine), free(shelf);
}
