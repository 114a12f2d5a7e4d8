// What waits: for a fence, for a card that does not answer, or in a blocking read.
#include "rig.h"

#include <pthread.h>

// A reads words and, without waiting, passes them on: with the fence, and from behind it. Only what is injected goes as it was.
CASE(fenced_sources) {
	struct end e = start(hints());
	uint64_t memory[9] = {11, 12, 13, 14}, words[4] = {1, 2, 3, 4}, found;
	struct window w = expose(e, memory, sizeof memory, REMOTE);
	if (on_a) {
		struct fi_msg_rma m = {&(struct iovec){words, 8}, NULL, 1, e.peer, &(struct fi_rma_iov){32, 8, w.key}, 1, NULL, 0};
		// Until this send is matched, the read has not even begun.
		ok(fi_send(e.ep, pattern(big, 0), big, NULL, e.peer, NULL));
		ok(fi_readmsg(e.ep, &(struct fi_msg_rma){&(struct iovec){words, 32}, NULL, 1, e.peer, &(struct fi_rma_iov){0, 32, w.key}, 1, NULL, 0}, FI_FENCE));
		ok(fi_writemsg(e.ep, &m, FI_FENCE));
		ok(fi_atomic(e.ep, words + 1, 1, NULL, e.peer, 40, w.key, FI_UINT64, FI_SUM, NULL));
		ok(fi_compare_atomic(e.ep, words + 2, 1, NULL, words + 3, NULL, &found, NULL, e.peer, 24, w.key, FI_UINT64, FI_CSWAP, NULL));
		ok(fi_inject_write(e.ep, words, 8, e.peer, 48, w.key) || fi_inject_atomic(e.ep, words + 1, 1, e.peer, 56, w.key, FI_UINT64, FI_SUM));
		ok(fi_sendmsg(e.ep, &(struct fi_msg){&(struct iovec){words + 2, 8}, NULL, 1, e.peer, NULL, 0}, FI_FENCE));
	}
	barrier();
	if (!on_a) ok(fi_recv(e.ep, malloc(big), big, NULL, 0, NULL) || fi_recv(e.ep, memory + 8, 8, NULL, 0, NULL));
	succeed(e.cq, on_a ? 6 : 2);
	for (int i = 0; !on_a && i < 9; i++) equal(memory[i], ((uint64_t[]){11, 12, 13, 13, 11, 12, 1, 2, 13})[i]);
	ok(fi_close(&w.mr->fid));
	stop(e);
}

// B is in another job. All that waits for its card fails together, whichever endpoints it is from and for.
CASE(one_verdict) {
	if (!on_a) setenv("UETNIC_JOB", strcmp(getenv("UETNIC_JOB"), "1") ? "1" : "2", 1);
	struct end e = start(hints()), second = another(e);
	if (on_a) {
		ok(fi_inject(e.ep, "", 0, e.peer) || fi_inject(e.ep, "", 0, second.peer) || fi_inject(second.ep, "", 0, e.peer));
		check(strstr(expect(second.cq, 0, FI_EHOSTUNREACH).err_data, "it is in job"));
		for (int i = 0; i < 2; i++) {
			equal(fi_cq_sread(e.cq, &(entry){0}, 1, NULL, 0), -FI_EAVAIL);
			expect(e.cq, 0, FI_EHOSTUNREACH);
		}
		// The next is tried afresh.
		ok(fi_inject(e.ep, "", 0, e.peer) || fi_inject(second.ep, "", 0, e.peer));
		expect(e.cq, 0, FI_EHOSTUNREACH);
		equal(fi_cq_sread(second.cq, &(entry){0}, 1, NULL, 0), -FI_EAVAIL);
	}
	barrier();
}

enum { WAITERS = 3, LONG_WAIT_S = 30 };
static pthread_barrier_t started;

static void *await_signal(void *cq) {
	pthread_barrier_wait(&started);
	double start = seconds();
	equal(fi_cq_sread(cq, &(entry){0}, 1, NULL, LONG_WAIT_S * 1000), -FI_EAGAIN);
	check(seconds() - start < LONG_WAIT_S);
	return NULL;
}

SOLO(signal_ends_all_waits) {
	struct end e = start(hints());
	pthread_t threads[WAITERS];
	ok(pthread_barrier_init(&started, NULL, WAITERS + 1));
	for (int i = 0; i < WAITERS; i++) ok(pthread_create(threads + i, NULL, await_signal, e.cq));
	pthread_barrier_wait(&started);
	sleep(3); // nothing shows that they have entered the call
	ok(fi_cq_signal(e.cq));
	for (int i = 0; i < WAITERS; i++) ok(pthread_join(threads[i], NULL));
	stop(e);
}
