// Ways in which other providers have failed their users.
#include "rig.h"

#include <sys/mman.h>

// Field fault L1.
CASE(truncation) {
	struct end e = start(hints());
	const struct { size_t size, room; bool late; } tries[] = {{8, 4, false}, {big, big / 10, false}, {big, big / 10, true}};
	for (int i = 0; i < 3; i++) {
		size_t size = tries[i].size, room = tries[i].room;
		uint8_t *buffer = calloc(1, size);
		char after[5] = "";
		if (on_a && !tries[i].late) ok(fi_trecv(e.ep, buffer, room, NULL, 0, 7, 0, CONTEXT(1)));
		barrier();
		if (!on_a) {
			ok(fi_tsend(e.ep, pattern(size, i), size, NULL, e.peer, 7, NULL) || fi_tsend(e.ep, "next", 5, NULL, e.peer, 8, NULL));
			succeed(e.cq, 2);
			continue;
		}
		for (int step = 0; step < 2; step++) {
			if (step == tries[i].late) {
				if (tries[i].late) ok(fi_trecv(e.ep, buffer, room, NULL, 0, 7, 0, CONTEXT(1)));
				entry got = expect(e.cq, 1, FI_ETRUNC);
				check(got.tag == 7 && got.len == room && got.olen == size - room && got.flags == (FI_TAGGED | FI_RECV));
			} else {
				ok(fi_trecv(e.ep, after, 5, NULL, 0, 8, 0, CONTEXT(2)));
				expect(e.cq, 2, 0);
			}
		}
		check(is_pattern(buffer, room, i) && is_filled(buffer + room, size - room, 0) && !strcmp(after, "next"));
	}
	stop(e);
}

static uint8_t *map_at(void *place, size_t size, int protection) {
	void *memory = mmap(place, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | (place ? MAP_FIXED : 0), -1, 0);
	check(memory != MAP_FAILED);
	return memory;
}

// Field fault L2. Mapping over the old pages unmaps them, and keeps the address from other threads.
CASE(fresh_pages) {
	struct end e = start(hints());
	size_t size = full ? big : EAGER + 4 * KIB;
	uint8_t *memory = map_at(NULL, size, PROT_NONE);
	for (int round = 1; round <= (full ? 20 : 4); round++) {
		map_at(memory, size, PROT_READ | PROT_WRITE);
		ok(on_a ? fi_send(e.ep, memset(memory, round, size), size, NULL, e.peer, NULL) : fi_recv(e.ep, memory, size, NULL, 0, NULL));
		succeed(e.cq, 1);
		check(is_filled(memory, size, round));

		memset(map_at(memory, size, PROT_READ | PROT_WRITE), on_a ? 100 + round : 0, size);
		struct window w = expose(e, memory, size, REMOTE | FI_READ);
		if (!on_a) ok(fi_read(e.ep, memory, size, fi_mr_desc(w.mr), e.peer, 0, w.key, NULL)), succeed(e.cq, 1);
		barrier();
		check(is_filled(memory, size, 100 + round));
		ok(fi_close(&w.mr->fid));
	}
	// A served card pins nothing, so there a mapping that was kept shows only by its rights.
	struct fid_mr *mr;
	map_at(memory, size, PROT_READ);
	equal(fi_mr_reg(e.domain, memory, size, REMOTE, 0, 0, 0, &mr, NULL), -FI_EFAULT);
	ok(on_a ? fi_send(e.ep, memory, size, NULL, e.peer, NULL) : fi_recv(e.ep, memory, size, NULL, 0, NULL));
	expect(e.cq, 0, on_a ? FI_EREMOTEIO : FI_EFAULT);
	stop(e);
}

// send_numbers sends each number as its own tag, and returns how many have completed.
static int send_numbers(struct end e, uint64_t count) {
	int done = 0;
	for (uint64_t i = 0; i < count; i++) {
		ssize_t rc;
		while ((rc = fi_tsendmsg(e.ep, &(struct fi_msg_tagged){&(struct iovec){&i, 8}, NULL, 1, e.peer, i, 0, NULL, 0}, FI_INJECT)) == -FI_EAGAIN)
			succeed(e.cq, 1), done++;
		ok(rc);
	}
	return done;
}

static void receive_numbers(struct end e, uint64_t count) {
	uint64_t *numbers = malloc(8 * count);
	for (uint64_t i = 0; i < count; i++) ok(fi_trecv(e.ep, numbers + i, 8, NULL, 0, 0, ~0ull, CONTEXT(i)));
	for (uint64_t i = 0; i < count; i++) check(expect(e.cq, i, 0).tag == i && numbers[i] == i);
}

// Field fault L3. The limit has room for 300 bytes of each message, so for no large one's data.
CASE(flood) {
	const int small = full ? 20000 : 1500, large = full ? 16 : 3;
	struct fi_info *h = hints();
	h->rx_attr->total_buffered_recv = 300 * (small + large);
	struct end e = start(h);
	if (!on_a) {
		int done = send_numbers(e, small);
		succeed(e.cq, small - done);
		for (int i = 0; i < large; i++) ok(fi_tsend(e.ep, pattern(big, i), big, NULL, e.peer, small + i, NULL));
		succeed(e.cq, large);
		return stop(e);
	}
	uint8_t *buffer = malloc(big);
	ok(fi_trecv(e.ep, buffer, big, NULL, 0, small + large - 1, 0, NULL));
	check(expect(e.cq, 0, 0).len == big && is_pattern(buffer, big, large - 1));
	receive_numbers(e, small);
	for (int i = 0; i < large - 1; i++) {
		ok(fi_trecv(e.ep, buffer, big, NULL, 0, 0, ~0ull, NULL));
		check(expect(e.cq, 0, 0).tag == (uint64_t)small + i && is_pattern(buffer, big, i));
	}
	stop(e);
}

// Field fault L3: at the limit the provider says so, and loses nothing.
CASE(flood_beyond_the_limit) {
	struct fi_info *h = hints();
	h->rx_attr->total_buffered_recv = 1000;
	struct end e = start(h);
	if (!on_a) succeed(e.cq, 50 - send_numbers(e, 50));
	barrier();
	if (on_a) nothing_more(e.cq), receive_numbers(e, 50);
	stop(e);
}

// Field fault B5. A reads nothing while both sides write, and B's writes have data.
CASE(unread_queue) {
	enum { SIZE = 16, WRITES = 100, INCOMING = 800, RECEIVE = 1000 };
	struct fi_info *h = hints();
	if (on_a) h->tx_attr->size = h->rx_attr->size = SIZE;
	struct end e = start(h), second = another(e);
	char memory[8], note;
	struct window w = expose(e, memory, sizeof memory, REMOTE);
	if (!on_a) {
		for (int i = 0; i < INCOMING; i++) ok(fi_writedata(e.ep, "b", 1, NULL, i, e.peer, 0, w.key, NULL));
		// A's provider and card take no more than 16 + 64 + 2 x 256, and the rest wait, for many times the card's retries.
		int done = 256;
		succeed(e.cq, done);
		ok(fi_send(second.ep, "n", 1, NULL, second.peer, NULL));
		succeed(second.cq, 1);
		ssize_t n;
		while ((n = fi_cq_sread(e.cq, &(entry){0}, 1, NULL, full ? 20000 : 1000)) == 1) done++;
		check(n == -FI_EAGAIN && done < INCOMING);
		barrier();
		succeed(e.cq, INCOMING - done);
		return barrier();
	}
	int receives = 0, posted = 0;
	while (fi_recv(e.ep, &note, 1, NULL, 0, CONTEXT(RECEIVE + receives)) == 0) receives++;
	while (fi_write(e.ep, "a", 1, NULL, e.peer, 0, w.key, CONTEXT(posted)) == 0) posted++;
	check(receives == SIZE && posted == SIZE);
	ok(fi_recv(second.ep, &note, 1, NULL, 0, NULL));
	succeed(second.cq, 1);
	barrier();
	equal(fi_write(e.ep, "a", 1, NULL, e.peer, 0, w.key, NULL), -FI_EAGAIN);
	for (int i = 0; i < SIZE; i++) ok(fi_cancel(&e.ep->fid, CONTEXT(RECEIVE + i)));

	bool ended[RECEIVE + SIZE] = {0};
	for (int n = 0, heard = 0; n < WRITES + SIZE + INCOMING; n++) {
		entry got = next(e.cq);
		uintptr_t context = (uintptr_t)got.op_context;
		equal(got.err, context >= RECEIVE ? FI_ECANCELED : 0);
		if (got.flags & FI_REMOTE_WRITE)
			equal(got.data, heard++);
		else
			check(!ended[context]), ended[context] = true;
		while (posted < WRITES && fi_write(e.ep, "a", 1, NULL, e.peer, 0, w.key, CONTEXT(posted)) == 0) posted++;
	}
	barrier();
	nothing_more(e.cq);
}

// Field fault T2.
CASE(zero_bytes) {
	struct end e = start(hints());
	struct window w = expose(e, NULL, 0, REMOTE);
	char got[9] = "";
	if (on_a) {
		ok(fi_write(e.ep, NULL, 0, NULL, e.peer, 0, w.key, CONTEXT(1)) || fi_writedata(e.ep, NULL, 0, NULL, 7, e.peer, 0, w.key, CONTEXT(2)));
		ok(fi_read(e.ep, NULL, 0, NULL, e.peer, 0, w.key, CONTEXT(4)) || fi_tsend(e.ep, NULL, 0, NULL, e.peer, 5, CONTEXT(8)));
		ok(fi_sendv(e.ep, (struct iovec[]){{"hello", 5}, {NULL, 0}, {"you", 3}}, NULL, 3, e.peer, CONTEXT(16)));
		uintptr_t all = 0;
		for (int i = 0; i < 5; i++) {
			entry done = next(e.cq);
			ok(done.err);
			all += (uintptr_t)done.op_context;
		}
		equal(all, 31);
	} else {
		entry done = expect(e.cq, 0, 0);
		check(done.data == 7 && done.len == 0);
		ok(fi_trecv(e.ep, NULL, 0, NULL, 0, 0, 7, CONTEXT(1)));
		done = expect(e.cq, 1, 0);
		check(done.tag == 5 && done.len == 0);
		ok(fi_recv(e.ep, got, 9, NULL, 0, CONTEXT(2)));
		check(expect(e.cq, 2, 0).len == 8 && !strcmp(got, "helloyou"));
	}
	barrier();
	ok(fi_close(&w.mr->fid));
	stop(e);
}

// Field fault T3.
CASE(unmatched_message) {
	for (int i = 0; i < 4; i++) {
		struct fi_info *h = hints();
		h->tx_attr->msg_order = i < 2 ? 0 : FI_ORDER_RAW | FI_ORDER_WAW;
		struct end e = start(h);
		size_t size = i % 2 ? big : 8;
		uint8_t *buffer = malloc(big), *page = pattern(4 * KIB, on_a);
		struct window w = expose(e, page, 4 * KIB, FI_REMOTE_READ);
		if (on_a) {
			ok(fi_trecv(e.ep, NULL, 0, NULL, 0, 2, 0, NULL)); // the one behind it
			succeed(e.cq, 1);
			ok(fi_read(e.ep, buffer, 4 * KIB, NULL, e.peer, 0, w.key, CONTEXT(1)));
			expect(e.cq, 1, 0);
			check(is_pattern(buffer, 4 * KIB, 0));
			ok(fi_trecv(e.ep, buffer, big, NULL, 0, 1, 0, CONTEXT(2)));
			check(expect(e.cq, 2, 0).len == size && is_pattern(buffer, size, i));
		} else {
			ok(fi_tsend(e.ep, pattern(size, i), size, NULL, e.peer, 1, NULL) || fi_tinject(e.ep, NULL, 0, e.peer, 2));
			succeed(e.cq, 1);
		}
		barrier();
		ok(fi_close(&w.mr->fid));
		stop(e);
	}
}

// Field fault D3.
CASE(read_only_memory) {
	struct end e = start(hints());
	FILE *file = tmpfile();
	equal(write(fileno(file), pattern(big, 1), big), big);
	uint8_t *mapped = mmap(NULL, big, PROT_READ, MAP_SHARED, fileno(file), 0), *got = malloc(2 * big);
	static const char literal[] = "a constant that is longer than the sixty-four bytes that are copied into a descriptor";
	char text[sizeof literal];
	if (on_a) {
		ok(fi_send(e.ep, literal, sizeof literal, NULL, e.peer, NULL) || fi_send(e.ep, mapped, big, NULL, e.peer, NULL));
	} else {
		ok(fi_recv(e.ep, text, sizeof text, NULL, 0, NULL) || fi_recv(e.ep, got, big, NULL, 0, NULL));
	}
	succeed(e.cq, 2);
	struct window w = expose(e, mapped, big, FI_REMOTE_READ);
	if (!on_a) {
		ok(fi_read(e.ep, got + big, big, NULL, e.peer, 0, w.key, NULL));
		succeed(e.cq, 1);
		check(!strcmp(text, literal) && is_pattern(got, big, 1) && is_pattern(got + big, big, 1));
	}
	barrier();
	ok(fi_close(&w.mr->fid));
	equal(fi_mr_reg(e.domain, mapped, big, FI_REMOTE_WRITE, 0, 0, 0, &w.mr, NULL), -FI_EFAULT);
	stop(e);
}
