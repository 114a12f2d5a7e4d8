// Sends and receives.
#include "rig.h"

enum { WAYS = 6 };

// send_by makes one of the calls that send, and returns whether it has remote CQ data.
static bool send_by(struct end e, int way, bool tagged, uint8_t *data, size_t size) {
	struct iovec iov[] = {{data, size / 3}, {data + size / 3, size - size / 3}};
	void *context = CONTEXT(way + 1);
	uint64_t tag = 0xf000000000000000 | way, flags = FI_REMOTE_CQ_DATA | FI_DELIVERY_COMPLETE;
	switch (way) {
	case 0: ok(tagged ? fi_tinject(e.ep, data, size, e.peer, tag) : fi_inject(e.ep, data, size, e.peer)); return false;
	case 1: ok(tagged ? fi_tinjectdata(e.ep, data, size, 0xd0 + way, e.peer, tag) : fi_injectdata(e.ep, data, size, 0xd0 + way, e.peer)); return true;
	case 2: ok(tagged ? fi_tsend(e.ep, data, size, NULL, e.peer, tag, context) : fi_send(e.ep, data, size, NULL, e.peer, context)); return false;
	case 3: ok(tagged ? fi_tsendv(e.ep, iov, NULL, 2, e.peer, tag, context) : fi_sendv(e.ep, iov, NULL, 2, e.peer, context)); return false;
	case 4:
		ok(tagged ? fi_tsenddata(e.ep, data, size, NULL, 0xd0 + way, e.peer, tag, context) : fi_senddata(e.ep, data, size, NULL, 0xd0 + way, e.peer, context));
		return true;
	}
	ok(tagged ? fi_tsendmsg(e.ep, &(struct fi_msg_tagged){iov, NULL, 2, e.peer, tag, 0, context, 0xd0 + way}, flags)
		  : fi_sendmsg(e.ep, &(struct fi_msg){iov, NULL, 2, e.peer, context, 0xd0 + way}, flags));
	return true;
}

static void receive_by(struct end e, int way, bool tagged, uint8_t *buffer, size_t size) {
	struct iovec iov[] = {{buffer, 5}, {buffer + 5, size - 5}};
	void *context = CONTEXT(100 + way);
	uint64_t tag = 0xf000000000000000, ignore = 0xff;
	fi_addr_t any = 12345; // it means nothing without FI_DIRECTED_RECV
	switch (way % 3) {
	case 0: ok(tagged ? fi_trecv(e.ep, buffer, size, NULL, any, tag, ignore, context) : fi_recv(e.ep, buffer, size, NULL, any, context)); return;
	case 1: ok(tagged ? fi_trecvv(e.ep, iov, NULL, 2, any, tag, ignore, context) : fi_recvv(e.ep, iov, NULL, 2, any, context)); return;
	}
	ok(tagged ? fi_trecvmsg(e.ep, &(struct fi_msg_tagged){iov, NULL, 2, any, tag, ignore, context, 0}, 0)
		  : fi_recvmsg(e.ep, &(struct fi_msg){iov, NULL, 2, any, context, 0}, 0));
}

// Both sides send in each way. Messages of any size match in the order sent.
CASE(every_call) {
	struct end e = start(hints());
	const size_t sizes[2][WAYS] = {{64, 1, EAGER + 1, 5000, 65, 20}, {8, 64, 0, EAGER + 9, 300, EAGER}}, room = EAGER + 100;
	for (int tagged = 0; tagged < 2; tagged++) {
		uint8_t *buffers[WAYS];
		bool has_data[WAYS];
		for (int way = 0; way < WAYS; way++) {
			uint8_t *data = pattern(sizes[tagged][way], way);
			has_data[way] = send_by(e, way, tagged, data, sizes[tagged][way]);
			if (way < 2) memset(data, 0, sizes[tagged][way]); // injected, before the cards have even met
		}
		for (int way = 0; way < WAYS; way++) receive_by(e, way, tagged, buffers[way] = calloc(1, room), room);
		unsigned sent = 0, received = 0;
		for (int i = 0; i < 2 * WAYS - 2; i++) {
			entry got = next(e.cq);
			uint64_t kind = tagged ? FI_TAGGED : FI_MSG;
			int way = (uintptr_t)got.op_context - 100;
			ok(got.err);
			if (way < 0) {
				equal(got.flags, kind | FI_SEND);
				sent += 1 << (uintptr_t)got.op_context;
				continue;
			}
			received += 1 << way;
			equal(got.flags, kind | FI_RECV | (has_data[way] ? FI_REMOTE_CQ_DATA : 0));
			equal(got.len, sizes[tagged][way]);
			equal(got.data, has_data[way] ? 0xd0 + way : 0);
			equal(got.tag, tagged ? 0xf000000000000000 | way : 0);
			check(is_pattern(buffers[way], got.len, way) && is_filled(buffers[way] + got.len, room - got.len, 0));
		}
		equal(sent, 0x78);
		equal(received, 0x3f);
	}
	stop(e);
}

// A hears from two endpoints of B's card, and from itself, whose rank is that of the first.
CASE(senders) {
	struct fi_info *h = hints();
	h->caps |= FI_DIRECTED_RECV | FI_SOURCE;
	struct end e = start(h), second = another(e);
	if (!on_a) {
		ok(fi_tsend(e.ep, "1", 1, NULL, e.peer, 5, NULL) || fi_tsend(second.ep, "2", 1, NULL, e.peer, 5, NULL));
		succeed(e.cq, 1), succeed(second.cq, 1);
	}
	barrier();
	if (on_a) {
		ok(fi_tinject(e.ep, "0", 1, e.self, 5));
		fi_addr_t asked[] = {e.self, second.peer, FI_ADDR_UNSPEC}, sender[] = {e.self, second.peer, e.peer};
		for (int i = 0; i < 3; i++) {
			char got;
			ok(fi_trecv(e.ep, &got, 1, NULL, asked[i], 5, 0, NULL));
			succeed(e.cq, 1);
			equal(got, "021"[i]);
			equal(last_source, sender[i]);
		}
	}
	ok(fi_close(&second.ep->fid) || fi_close(&second.cq->fid));
	stop(e);
}

static ssize_t look(struct end e, uint64_t tag, uint64_t flags, struct fi_context *context, void *buffer, size_t size) {
	return fi_trecvmsg(e.ep, &(struct fi_msg_tagged){&(struct iovec){buffer, size}, NULL, 1, FI_ADDR_UNSPEC, tag, 0, context, 0}, flags);
}

CASE(peek_claim_cancel) {
	struct end e = start(hints());
	const size_t size = EAGER + 1;
	struct fi_context context[2];
	uintptr_t first = (uintptr_t)&context[0], second = (uintptr_t)&context[1];
	if (!on_a) {
		for (int i = 0; i < 4; i++) ok(fi_tsenddata(e.ep, pattern(size + i, i), size + i, NULL, 70 + i, e.peer, 1, NULL));
		ok(fi_tinject(e.ep, NULL, 0, e.peer, 2));
		succeed(e.cq, 4);
		return stop(e);
	}
	uint8_t *buffer = malloc(size + 4);
	ok(fi_trecv(e.ep, buffer, 1, NULL, 0, 3, 0, CONTEXT(3)) || fi_trecv(e.ep, NULL, 0, NULL, 0, 2, 0, CONTEXT(2)));
	expect(e.cq, 2, 0);
	ok(fi_cancel(&e.ep->fid, CONTEXT(2)) || fi_cancel(&e.ep->fid, CONTEXT(3)));
	equal(expect(e.cq, 3, FI_ECANCELED).flags, FI_TAGGED | FI_RECV);

	ok(look(e, 9, FI_PEEK, context, NULL, 0));
	expect(e.cq, first, FI_ENOMSG);
	equal(look(e, 1, FI_CLAIM, context, buffer, size), -FI_EINVAL);
	const struct { uint64_t flags; int context, message; } steps[] = {
		{FI_PEEK, 0, 0}, {FI_PEEK | FI_CLAIM, 0, 0}, {FI_PEEK | FI_DISCARD, 1, 1}, {FI_PEEK | FI_CLAIM, 1, 2}, {FI_CLAIM | FI_DISCARD, 1, 2},
	};
	for (int i = 0; i < 5; i++) {
		ok(look(e, 1, steps[i].flags, &context[steps[i].context], NULL, 0));
		entry got = expect(e.cq, steps[i].context ? second : first, 0);
		equal(got.len, size + steps[i].message);
		check(got.tag == 1 && got.data == 70u + steps[i].message && got.flags & FI_REMOTE_CQ_DATA);
	}
	ok(look(e, 1, 0, &context[1], buffer, size + 4));
	check(expect(e.cq, second, 0).len == size + 3 && is_pattern(buffer, size + 3, 3));
	ok(look(e, 1, FI_CLAIM, context, buffer, size + 4));
	check(expect(e.cq, first, 0).len == size && is_pattern(buffer, size, 0));
	stop(e);
}

CASE(multi_receive) {
	struct end e = start(hints());
	const size_t sizes[] = {3, EAGER + 1, 100, 7}, offsets[] = {0, 8, EAGER + 16}, room = EAGER + 120 + 49;
	if (!on_a) {
		for (int i = 0; i < 4; i++) ok(fi_send(e.ep, pattern(sizes[i], i), sizes[i], NULL, e.peer, NULL));
		succeed(e.cq, 4);
		return stop(e);
	}
	uint8_t *buffers[] = {malloc(room), malloc(room)};
	ok(fi_setopt(&e.ep->fid, FI_OPT_ENDPOINT, FI_OPT_MIN_MULTI_RECV, &(size_t){50}, sizeof(size_t)));
	for (int i = 0; i < 2; i++)
		ok(fi_recvmsg(e.ep, &(struct fi_msg){&(struct iovec){buffers[i], room}, NULL, 1, 0, CONTEXT(i), 0}, FI_MULTI_RECV));
	for (int n = 0, filled = 0; n < 5; n++) {
		entry got = next(e.cq);
		ok(got.err);
		if (got.flags == FI_MULTI_RECV) {
			check(got.op_context == CONTEXT(0) && filled == 3);
			continue;
		}
		int i = 0;
		while (i < 3 && sizes[i] != got.len) i++;
		filled += i < 3;
		equal(got.flags, FI_MSG | FI_RECV);
		equal(got.buf, i < 3 ? buffers[0] + offsets[i] : buffers[1]);
		check(got.op_context == CONTEXT(i == 3) && is_pattern(got.buf, sizes[i], i));
	}
	ok(fi_cancel(&e.ep->fid, CONTEXT(1)));
	equal(expect(e.cq, 1, FI_ECANCELED).flags, FI_MULTI_RECV);
	stop(e);
}

// Counters count what has no entry too.
CASE(counters_and_selective_completion) {
	struct end e = open_domain(hints());
	struct fid_cntr *counters[4];
	enum { SENDS, RECEIVES, READS, WRITES, WAIT = PATIENCE_S * 1000 };
	open_endpoint(&e, FI_SELECTIVE_COMPLETION);
	for (int i = 0; i < 4; i++) {
		ok(fi_cntr_open(e.domain, &(struct fi_cntr_attr){.wait_obj = FI_WAIT_UNSPEC}, &counters[i], NULL));
		ok(fi_ep_bind(e.ep, &counters[i]->fid, (uint64_t[]){FI_SEND, FI_RECV, FI_READ, FI_WRITE}[i]));
	}
	meet(&e);
	uint64_t memory[4] = {0}, got[4];
	struct window w = expose(e, memory, sizeof memory, REMOTE);
	for (int i = 0; i < 3; i++) ok(fi_recv(e.ep, got + i, 8, NULL, 0, NULL));
	ok(fi_inject(e.ep, "a", 1, e.peer) || fi_send(e.ep, "b", 1, NULL, e.peer, CONTEXT(1)));
	ok(fi_sendmsg(e.ep, &(struct fi_msg){.addr = e.peer, .context = CONTEXT(2)}, FI_COMPLETION));
	ok(fi_read(e.ep, got + 3, 8, NULL, e.peer, 0, w.key, NULL) || fi_inject_write(e.ep, "c", 1, e.peer, 0, w.key));
	ok(fi_inject_atomic(e.ep, (uint64_t[]){1, 2}, 2, e.peer, 8, w.key, FI_UINT64, FI_SUM));
	for (int i = 0; i < 4; i++) {
		uint64_t want = (uint64_t[]){3, 3, 1, 2}[i];
		ok(fi_cntr_wait(counters[i], want, WAIT));
		equal(fi_cntr_wait(counters[i], want + 1, 5), -FI_ETIMEDOUT);
		check(fi_cntr_read(counters[i]) == want && fi_cntr_readerr(counters[i]) == 0);
	}
	expect(e.cq, 2, 0);
	nothing_more(e.cq);

	ok(fi_write(e.ep, "d", 1, NULL, e.peer, sizeof memory, w.key, CONTEXT(3)));
	int rc = fi_cntr_wait(counters[WRITES], 3, 3000); // unless it has failed already
	check(rc == -FI_EAVAIL || rc == -FI_ETIMEDOUT);
	expect(e.cq, 3, FI_EACCES);
	check(fi_cntr_read(counters[WRITES]) == 2 && fi_cntr_readerr(counters[WRITES]) == 1);

	struct fid_cntr *c = counters[READS];
	ok(fi_cntr_set(c, 10) || fi_cntr_add(c, 5) || fi_cntr_seterr(c, 20) || fi_cntr_adderr(c, 2));
	check(fi_cntr_read(c) == 15 && fi_cntr_readerr(c) == 22);
	equal(fi_close(&c->fid), -FI_EBUSY);
	barrier();
}

// Domains share a card. One with a job ID of its own takes nothing from another job.
CASE(domains_and_jobs) {
	struct fi_info *h = hints();
	h->domain_attr->auth_key = memcpy(malloc(4), &(uint32_t){0xabcdef}, h->domain_attr->auth_key_size = 4);
	struct end e = start(hints()), other = start(h);
	char name[ADDRESS], got[2] = "";
	fi_addr_t foreign;
	ok(fi_av_lookup(other.av, other.peer, name, &(size_t){ADDRESS}));
	equal(fi_av_insert(e.av, name, 1, &foreign, 0, NULL), 1);
	ok(fi_recv(other.ep, got, 2, NULL, 0, NULL) || fi_send(e.ep, "x", 2, NULL, foreign, CONTEXT(1)));
	check(strstr(expect(e.cq, 1, FI_EACCES).err_data, "the same job ID"));
	ok(fi_send(other.ep, "y", 2, NULL, other.peer, NULL));
	succeed(other.cq, 2);
	equal(got[0], 'y');

	struct fid_ep *ep;
	other.info->ep_attr->auth_key = memcpy(malloc(4), &(uint32_t){1 << 24}, other.info->ep_attr->auth_key_size = 4);
	equal(fi_endpoint(other.domain, other.info, &ep, NULL), -FI_EINVAL);
	stop(other);
	ok(fi_recv(e.ep, got, 2, NULL, 0, NULL) || fi_send(e.ep, "z", 2, NULL, e.peer, NULL));
	succeed(e.cq, 2);
	equal(got[0], 'z');
	stop(e);
}
