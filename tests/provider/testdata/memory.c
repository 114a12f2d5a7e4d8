// RMA and atomics.
#include "rig.h"

CASE(reads_and_writes) {
	struct end e = start(hints()), second = another(e);
	enum { WAYS = 6, PART = EAGER + 8 };
	const size_t sizes[WAYS] = {64, 3, PART, 5000, 65, EAGER};
	uint8_t *memory = calloc(WAYS, PART), *data[WAYS], *back = calloc(WAYS, PART);
	struct window w = expose(e, memory, WAYS * PART, REMOTE);
	if (!on_a) {
		// Each write with data tells the endpoint that it named, once its bytes are there.
		entry got = expect(second.cq, 0, 0);
		check(got.data == 0xfffffff1 && got.len == 3 && is_pattern(memory + PART, 3, 1));
		for (int way = 4; way < WAYS; way++) {
			got = expect(e.cq, 0, 0);
			equal(got.flags, FI_RMA | FI_REMOTE_WRITE | FI_REMOTE_CQ_DATA);
			check(got.data == (uint64_t)way && got.len == sizes[way] && is_pattern(memory + way * PART, sizes[way], way));
		}
		barrier();
		for (int way = 0; way < WAYS; way++)
			check(is_pattern(memory + way * PART, sizes[way], way) && is_filled(memory + way * PART + sizes[way], PART - sizes[way], 0));
		return;
	}
	for (int way = 0; way < WAYS; way++) data[way] = pattern(sizes[way], way);
	ok(fi_inject_write(e.ep, data[0], sizes[0], e.peer, 0, w.key));
	ok(fi_inject_writedata(e.ep, data[1], sizes[1], 0xfffffff1, second.peer, PART, w.key));
	ok(fi_write(e.ep, data[2], sizes[2], NULL, e.peer, 2 * PART, w.key, NULL));
	ok(fi_writev(e.ep, (struct iovec[]){{data[3], 1}, {data[3] + 1, sizes[3] - 1}}, NULL, 2, e.peer, 3 * PART, w.key, NULL));
	ok(fi_writedata(e.ep, data[4], sizes[4], NULL, 4, e.peer, 4 * PART, w.key, NULL));
	struct fi_msg_rma m = {&(struct iovec){data[5], sizes[5]}, NULL, 1, e.peer, &(struct fi_rma_iov){5 * PART, sizes[5], w.key}, 1, NULL, 5};
	ok(fi_writemsg(e.ep, &m, FI_REMOTE_CQ_DATA | FI_DELIVERY_COMPLETE));
	for (int i = 0; i < 4; i++) equal(expect(e.cq, 0, 0).flags, FI_RMA | FI_WRITE);

	m.msg_iov = &(struct iovec){back + 5 * PART, sizes[5]};
	ok(fi_readmsg(e.ep, &m, FI_FENCE));
	ok(fi_read(e.ep, back, sizes[0], NULL, e.peer, 0, w.key, NULL));
	ok(fi_readv(e.ep, (struct iovec[]){{back + 2 * PART, 9}, {back + 2 * PART + 9, PART - 9}}, NULL, 2, e.peer, 2 * PART, w.key, NULL));
	for (int i = 0; i < 3; i++) equal(expect(e.cq, 0, 0).flags, FI_RMA | FI_READ);
	check(is_pattern(back, sizes[0], 0) && is_pattern(back + 2 * PART, PART, 2) && is_pattern(back + 5 * PART, sizes[5], 5));
	barrier();
}

CASE(refusals) {
	struct end e = start(hints());
	char memory[16] = "", text[512], cut[12];
	struct fid_mr *vector, *attributed;
	struct iovec iov = {memory, sizeof memory};
	uint64_t keys[2];
	ok(fi_mr_regv(e.domain, &iov, 1, FI_REMOTE_READ, 0, 0, 0, &vector, NULL));
	ok(fi_mr_regattr(e.domain, &(struct fi_mr_attr){.mr_iov = &iov, .iov_count = 1, .access = REMOTE, .context = CONTEXT(6)}, 0, &attributed));
	equal(attributed->fid.context, 6);
	swap((uint64_t[]){fi_mr_key(vector), fi_mr_key(attributed)}, keys, sizeof keys);

	ok(fi_write(e.ep, "x", 1, NULL, e.peer, 0, keys[0], CONTEXT(1)));
	entry got = expect(e.cq, 1, FI_EACCES);
	check(strstr(fi_cq_strerror(e.cq, got.prov_errno, got.err_data, text, sizeof text), "register the region with RemoteWrite"));
	ok(fi_write(e.ep, "xy", 2, NULL, e.peer, 15, keys[1], CONTEXT(2)));
	equal(fi_cq_sread(e.cq, &got, 1, NULL, -1), -FI_EAVAIL);
	got = (entry){.err_data = memset(cut, '#', sizeof cut), .err_data_size = 9};
	equal(fi_cq_readerr(e.cq, &got, 0), 1);
	check(got.err == FI_EACCES && got.err_data_size == 9 && !memcmp(cut, "write to\0###", sizeof cut));
	equal(fi_cq_readerr(e.cq, &got, 0), -FI_EAGAIN);

	barrier();
	ok(fi_close(&vector->fid) || fi_close(&attributed->fid));
	barrier();
	ok(fi_inject_write(e.ep, "x", 1, e.peer, 0, keys[1]));
	equal(fi_cq_sread(e.cq, &got, 1, NULL, -1), -FI_EAVAIL);
	// An entry that names the provider's text must not offer that as room when it is used again.
	got = (entry){.err_data_size = 9999};
	equal(fi_cq_readerr(e.cq, &got, 0), 1);
	check(got.err == FI_EKEYREJECTED && !got.op_context && got.err_data && got.err_data_size == 0);
	stop(e);
	check(is_filled(memory, sizeof memory, 0));
}

// Under loss and reordering, a fenced send finds the writes before it in place.
CASE(fence) {
	struct end e = start(hints());
	enum { ROUNDS = 8, SIZE = 9000 };
	uint8_t *memory = calloc(ROUNDS, SIZE);
	struct window w = expose(e, memory, ROUNDS * SIZE, REMOTE);
	for (int i = 0; i < ROUNDS; i++) {
		if (on_a) {
			ok(fi_write(e.ep, pattern(SIZE, i), SIZE, NULL, e.peer, i * SIZE, w.key, NULL));
			ok(fi_sendmsg(e.ep, &(struct fi_msg){.addr = e.peer}, FI_FENCE));
		} else {
			ok(fi_recv(e.ep, NULL, 0, NULL, 0, NULL));
			succeed(e.cq, 1);
			check(is_pattern(memory + i * SIZE, SIZE, i));
		}
	}
	if (on_a) succeed(e.cq, 2 * ROUNDS);
	barrier();
}

// Each operation on a word sees those before it, and none after it.
static void in_order(uint64_t order, bool atomic_writes, bool atomic_reads) {
	enum { ROUNDS = 30 };
	struct fi_info *h = hints();
	h->tx_attr->msg_order = order;
	struct end e = start(h);
	equal(e.info->tx_attr->msg_order, order | FI_ORDER_SAS);
	uint64_t word = 0, seen[ROUNDS];
	struct window w = expose(e, &word, sizeof word, REMOTE);
	for (uint64_t i = 0; on_a && i < ROUNDS; i++) {
		for (uint64_t value = 2 * i; value < 2 * i + 2; value++)
			ok(atomic_writes ? fi_inject_atomic(e.ep, &value, 1, e.peer, 0, w.key, FI_UINT64, FI_ATOMIC_WRITE)
					 : fi_inject_write(e.ep, &value, 8, e.peer, 0, w.key));
		ok(atomic_reads ? fi_fetch_atomic(e.ep, NULL, 1, NULL, seen + i, NULL, e.peer, 0, w.key, FI_UINT64, FI_ATOMIC_READ, NULL)
				: fi_read(e.ep, seen + i, 8, NULL, e.peer, 0, w.key, NULL));
	}
	if (on_a) succeed(e.cq, ROUNDS);
	for (int i = 0; on_a && i < ROUNDS; i++) equal(seen[i], 2 * i + 1);
	barrier();
	ok(fi_close(&w.mr->fid));
	stop(e);
}

CASE(orders) {
	const uint64_t any = FI_ORDER_RAR | FI_ORDER_RAW | FI_ORDER_WAR | FI_ORDER_WAW;
	in_order(FI_ORDER_ATOMIC_RAR | FI_ORDER_ATOMIC_RAW | FI_ORDER_ATOMIC_WAR | FI_ORDER_ATOMIC_WAW, true, true);
	in_order(FI_ORDER_RMA_RAR | FI_ORDER_RMA_RAW | FI_ORDER_RMA_WAR | FI_ORDER_RMA_WAW, false, false);
	in_order(any, true, false);
	in_order(any, false, true);
}

// each_atomic applies every operation to an element of its own, which holds -6, with the operand 3.
#define each_atomic(type, datatype, least, greatest) do { \
	const enum fi_op ops[] = {FI_MIN, FI_MAX, FI_SUM, FI_BOR, FI_BAND, FI_BXOR, FI_ATOMIC_READ, FI_ATOMIC_WRITE}; \
	type memory[10], found[10], three = 3, want[] = {least, greatest, -3, -5, 2, -7, -6, 3, 3, -6}; \
	for (int i = 0; i < 10; i++) memory[i] = -6; \
	struct window w = expose(e, memory, sizeof memory, REMOTE); \
	for (int i = 0; i < 8; i++) ok(fi_fetch_atomic(e.ep, &three, 1, NULL, found + i, NULL, e.peer, i * sizeof three, w.key, datatype, ops[i], NULL)); \
	ok(fi_compare_atomic(e.ep, (type[]){3, 3}, 2, NULL, (type[]){-6, 6}, NULL, found + 8, NULL, e.peer, 8 * sizeof three, w.key, datatype, FI_CSWAP, NULL)); \
	for (int i = 0; i < 9; i++) equal(expect(e.cq, 0, 0).flags, FI_ATOMIC | FI_READ); \
	barrier(); \
	for (int i = 0; i < 10; i++) check(memory[i] == want[i] && found[i] == (type)-6); \
	ok(fi_close(&w.mr->fid)); \
} while (0)

CASE(atomics) {
	struct end e = start(hints());
	each_atomic(int32_t, FI_INT32, -6, 3);
	each_atomic(uint32_t, FI_UINT32, 3, -6);
	each_atomic(int64_t, FI_INT64, -6, 3);
	each_atomic(uint64_t, FI_UINT64, 3, -6);

	// The other calls, one after another on three words.
	enum { MANY = 300 }; // more than the card has room for at once
	uint32_t memory[3 + MANY] = {0}, terms[MANY], found[3], held[] = {3, 6, 9};
	for (int i = 0; i < MANY; i++) terms[i] = i + 1;
	struct window w = expose(e, memory, sizeof memory, REMOTE);
	struct fi_ioc operands[] = {{terms, 1}, {terms + 1, 2}}, results[] = {{found, 2}, {found + 2, 1}}, compares[] = {{held, 3}};
	struct fi_msg_atomic m = {operands, NULL, 2, e.peer, &(struct fi_rma_ioc){0, 3, w.key}, 1, FI_UINT32, FI_SUM, CONTEXT(1), 0};
#define STEP(call, factor) do { \
	memset(found, 0, sizeof found); \
	ok(call); \
	expect(e.cq, 1, 0); \
	for (int i = 0; i < 3; i++) equal(found[i], (factor) * (i + 1)); \
} while (0)
	STEP(fi_atomicv(e.ep, operands, NULL, 2, e.peer, 0, w.key, FI_UINT32, FI_SUM, CONTEXT(1)), 0);
	STEP(fi_atomicmsg(e.ep, &m, 0), 0);
	STEP(fi_fetch_atomicv(e.ep, operands, NULL, 2, results, NULL, 2, e.peer, 0, w.key, FI_UINT32, FI_SUM, CONTEXT(1)), 2);
	STEP(fi_compare_atomicv(e.ep, operands, NULL, 2, compares, NULL, 1, results, NULL, 2, e.peer, 0, w.key, FI_UINT32, FI_CSWAP, CONTEXT(1)), 3);
	STEP(fi_fetch_atomicmsg(e.ep, &m, results, NULL, 2, 0), 1);
	m.op = FI_CSWAP;
	STEP(fi_compare_atomicmsg(e.ep, &m, compares, NULL, 1, results, NULL, 2, 0), 2);
	ok(fi_atomic(e.ep, terms, MANY, NULL, e.peer, 12, w.key, FI_UINT32, FI_SUM, CONTEXT(2)));
	equal(expect(e.cq, 2, 0).flags, FI_ATOMIC | FI_WRITE);
	barrier();
	check(memory[0] == 2 && memory[1] == 4 && memory[2] == 6 && !memcmp(memory + 3, terms, sizeof terms));
	ok(fi_close(&w.mr->fid));
	stop(e);
}

// ask returns how many atomics there are. The four ways to ask must agree.
static int ask(struct end e) {
	int supported = 0;
	for (int type = 0; type <= FI_UINT128 + 1; type++)
		for (int op = 0; op <= FI_ATOMIC_OP_LAST; op++)
			for (int class = 0; class < 3; class++) {
				struct fi_atomic_attr attr;
				size_t count;
				int rc = fi_query_atomic(e.domain, type, op, &attr, (uint64_t[]){0, FI_FETCH_ATOMIC, FI_COMPARE_ATOMIC}[class]);
				equal((class == 0 ? fi_atomicvalid : class == 1 ? fi_fetch_atomicvalid : fi_compare_atomicvalid)(e.ep, type, op, &count), rc);
				check(rc == 0 ? count == attr.count && attr.size == (type < FI_INT64 ? 4 : 8) : rc == -FI_EOPNOTSUPP);
				supported += rc == 0;
			}
	return supported;
}

// Field fault B3.
CASE(unsupported_atomics) {
	struct end e = start(hints());
	uint64_t memory[3] = {0}, one = 1;
	struct window w = expose(e, memory, sizeof memory, REMOTE), odd = expose(e, (char *)memory + 4, 16, REMOTE);
	equal(ask(e), 4 * (7 + 8 + 1));
	equal(fi_atomic(e.ep, &(float){1}, 1, NULL, e.peer, 0, w.key, FI_FLOAT, FI_SUM, NULL), -FI_EOPNOTSUPP);
	equal(fi_atomic(e.ep, &one, 1, NULL, e.peer, 0, w.key, FI_UINT16, FI_SUM, NULL), -FI_EOPNOTSUPP);
	equal(fi_atomic(e.ep, &one, 1, NULL, e.peer, 4, w.key, FI_UINT64, FI_SUM, NULL), -FI_EINVAL);
	ok(fi_atomic(e.ep, &one, 1, NULL, e.peer, 0, odd.key, FI_UINT64, FI_SUM, NULL));
	check(strstr(expect(e.cq, 0, FI_EOPNOTSUPP).err_data, "SUM on UINT64"));
	barrier();
	check(is_filled(memory, sizeof memory, 0));
}

// Field fault B3, on a core that has none.
CASE(no_atomics) {
	struct end e = start(hints());
	uint64_t word = 0, one = 1, found;
	struct window w = expose(e, &word, sizeof word, REMOTE);
	equal(ask(e), 0);
	equal(fi_fetch_atomic(e.ep, &one, 1, NULL, &found, NULL, e.peer, 0, w.key, FI_UINT64, FI_SUM, NULL), -FI_EOPNOTSUPP);
	barrier();
	equal(word, 0);
}
