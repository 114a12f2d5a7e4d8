// Threads, forks, exits and deaths.
#include "rig.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

// A calls nothing while the cards meet, while its messages are sent again, and while its large receive is filled.
CASE(nobody_polls) {
	struct end e = start(hints());
	uint8_t *buffer = calloc(1, big);
	if (on_a) {
		ok(fi_recv(e.ep, buffer, big, NULL, 0, NULL));
		for (char i = 0; i < 10; i++) ok(fi_inject(e.ep, &i, 1, e.peer));
	} else {
		for (int i = 0; i < 10; i++) ok(fi_recv(e.ep, buffer + i, 1, NULL, 0, NULL));
		ok(fi_send(e.ep, pattern(big, 1), big, NULL, e.peer, NULL));
		succeed(e.cq, 11);
		check(!memcmp(buffer, "\0\1\2\3\4\5\6\7\10\11", 10));
	}
	barrier();
	if (on_a) check(is_pattern(buffer, big, 1)), succeed(e.cq, 1);
	stop(e);
}

// B injects and goes at once, by exit or by closing. A gets it all.
static void last_words(bool closes) {
	struct end e = start(hints());
	char got[10];
	for (char i = 0; i < 10; i++) ok(on_a ? fi_recv(e.ep, got + i, 1, NULL, 0, NULL) : fi_inject(e.ep, &i, 1, e.peer));
	if (!on_a && closes) ok(fi_close(&e.ep->fid)), _exit(0);
	if (!on_a) exit(0);
	succeed(e.cq, 10);
	check(!memcmp(got, "\0\1\2\3\4\5\6\7\10\11", 10));
}

CASE(last_words_before_exit) { last_words(false); }
CASE(last_words_before_close) { last_words(true); }

// B closes its card as soon as it has its messages. A's sends all succeed, whatever became of the first answers.
CASE(last_answers) {
	for (int round = 0; round < 4; round++) {
		struct end e = start(hints());
		uint8_t *buffer = pattern(EAGER + 1, 0);
		for (int i = 0; i < 3; i++) {
			size_t size = i == 1 ? EAGER + 1 : 1;
			ok(on_a ? fi_send(e.ep, buffer, size, NULL, e.peer, NULL) : fi_recv(e.ep, buffer, size, NULL, 0, NULL));
		}
		succeed(e.cq, 3);
		struct fid *all[] = {&e.ep->fid, &e.cq->fid, &e.av->fid, &e.domain->fid};
		for (int i = 0; i < 4; i++) ok(fi_close(all[i]));
		barrier();
	}
}

static void exchange(struct end e, int first, int count) {
	int sent[100], got[100];
	for (int i = 0; i < count; i++) {
		sent[i] = first + i;
		ok(fi_trecv(e.ep, got + i, sizeof(int), NULL, 0, 0, 0, NULL) || fi_tsend(e.ep, sent + i, sizeof(int), NULL, e.peer, 0, NULL));
	}
	succeed(e.cq, 2 * count);
	check(!memcmp(got, sent, count * sizeof(int)));
}

// Field fault T1. By exec, B loses its card without a word and keeps its socket.
CASE(restart) {
	struct end e = start(hints());
	char name[ADDRESS], text[16];
	exchange(e, 0, 100);
	if (on_a) ok(fi_tsend(e.ep, pattern(big, 0), big, NULL, e.peer, 9, CONTEXT(9)) || fi_tinject(e.ep, NULL, 0, e.peer, 8));
	if (!on_a) {
		ok(fi_trecv(e.ep, NULL, 0, NULL, 0, 8, 0, NULL));
		succeed(e.cq, 1);
		sleep(1); // for its acknowledgement
		sprintf(text, "%d", wire);
		setenv("WIRE", text, 1);
		ok(execl("/proc/self/exe", "check", "second_life", NULL));
	}
	entry ended;
	while ((ended = next(e.cq)).op_context != CONTEXT(9)) check(ended.err != 0);
	check(ended.err != 0);
	barrier();
	char known[ADDRESS], reborn[ADDRESS];
	ok(fi_getname(&e.ep->fid, name, &(size_t){ADDRESS}) || fi_av_lookup(e.av, e.peer, known, &(size_t){ADDRESS}));
	swap(name, reborn, ADDRESS);
	check(!memcmp(known, reborn, ADDRESS));
	exchange(e, 100, 10);
	stop(e);
}

SOLO(second_life) {
	on_a = false, wire = atoi(getenv("WIRE"));
	barrier();
	struct end e = start(hints());
	exchange(e, 100, 10);
	stop(e);
}

// B comes back while nothing is in flight, so no failure tells A.
CASE(quiet_restart) {
	struct end e = start(hints());
	char name[ADDRESS];
	exchange(e, 0, 3);
	barrier();
	if (on_a) {
		barrier();
		ok(fi_getname(&e.ep->fid, name, &(size_t){ADDRESS}));
		swap(name, name, ADDRESS);
	} else {
		stop(e);
		e = start(hints());
	}
	exchange(e, 3, 10);
	stop(e);
}

CASE(dead_peer) {
	struct end e = start(hints());
	exchange(e, 0, 1);
	barrier();
	if (!on_a) _exit(0);
	equal(read(wire, &(char){0}, 1), 0);
	// Its card may outlive it by a moment.
	entry got = {0};
	while (!got.err) ok(fi_send(e.ep, "x", 1, NULL, e.peer, NULL)), got = next(e.cq);
	check(got.err == FI_EHOSTUNREACH && strstr(got.err_data, "did not answer"));
}

SOLO(absent_peer) {
	struct end e = start(hints());
	char name[ADDRESS];
	ok(fi_getname(&e.ep->fid, name, &(size_t){ADDRESS}));
	name[19] = 99;
	equal(fi_av_insert(e.av, name, 1, &e.peer, 0, NULL), 1);
	for (int i = 0; i < 3; i++) ok(fi_send(e.ep, "x", 1, NULL, e.peer, CONTEXT(i)));
	ok(fi_send(e.ep, "x", 1, NULL, e.self, CONTEXT(9)));
	expect(e.cq, 9, 0);
	for (int i = 0; i < 3; i++) check(strstr(expect(e.cq, i, FI_EHOSTUNREACH).err_data, "cannot reach 10.0.0.99"));
	stop(e);
}

enum { THREADS = 4, EACH = 10 };
static struct end shared;
static int heard[THREADS][EACH];

// talk takes as many entries as it causes, though not the same ones.
static void *talk(void *number) {
	uintptr_t me = (uintptr_t)number;
	for (int i = 0; i < EACH; i++)
		ok(fi_trecv(shared.ep, &heard[me][i], sizeof i, NULL, 0, me, 0, NULL) || fi_tinject(shared.ep, &(int){100 * me + i}, sizeof i, shared.peer, me));
	for (int i = 0; i < EACH; i++) {
		if (me % 2)
			equal(fi_cq_sreadfrom(shared.cq, &(entry){0}, 1, &(fi_addr_t){0}, NULL, -1), 1);
		else
			succeed(shared.cq, 1);
	}
	return NULL;
}

static void *wait_for_ever(void *unused) {
	equal(fi_cq_sread(shared.cq, &(entry){0}, 1, NULL, -1), -FI_EAGAIN);
	return unused;
}

CASE(threads) {
	shared = start(hints());
	pthread_t threads[THREADS];
	for (int i = 0; i < THREADS; i++) ok(pthread_create(threads + i, NULL, talk, CONTEXT(i)));
	struct end passing = another(shared); // its rings go while the others poll
	ok(fi_close(&passing.ep->fid) || fi_close(&passing.cq->fid));
	for (int i = 0; i < THREADS; i++) ok(pthread_join(threads[i], NULL));
	for (int i = 0; i < THREADS * EACH; i++) equal(heard[i / EACH][i % EACH], i / EACH * 100 + i % EACH);

	ok(pthread_create(threads, NULL, wait_for_ever, NULL) || fi_cq_signal(shared.cq) || pthread_join(threads[0], NULL));
	double start = seconds();
	equal(fi_cq_sread(shared.cq, &(entry){0}, 1, NULL, 50), -FI_EAGAIN);
	check(seconds() - start >= 0.05);
	stop(shared);
}

// A child is refused and can exit, and its parent's card goes on.
CASE(forks) {
	struct end e = start(hints());
	exchange(e, 0, 1);
	for (int i = 0; on_a && i < 10; i++) {
		int status;
		pid_t child = fork();
		if (child == 0) {
			struct fi_info *info;
			if (i > 0) exit(0);
			equal(fi_send(e.ep, "x", 1, NULL, e.peer, NULL), -FI_EOPBADSTATE);
			equal(fi_cq_read(e.cq, &(entry){0}, 1), -FI_EOPBADSTATE);
			equal(fi_close(&e.ep->fid), -FI_EOPBADSTATE);
			equal(fi_getinfo(fi_version(), NULL, NULL, 0, hints(), &info), -FI_ENODATA);
			exit(0);
		}
		check(waitpid(child, &status, 0) == child && status == 0);
	}
	ok(system("true"));
	exchange(e, 1, 1);
	stop(e);
}

// A buffer that faults ends the card's use, and not the program.
SOLO(bad_buffer) {
	struct end e = start(hints());
	void *hole = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ok(fi_recv(e.ep, hole, 8, NULL, 0, NULL) || fi_inject(e.ep, "x", 1, e.self));
	equal(fi_cq_sread(e.cq, &(entry){0}, 1, NULL, -1), -FI_EIO);
	equal(fi_cq_read(e.cq, &(entry){0}, 1), -FI_EIO);
	equal(fi_inject(e.ep, "x", 1, e.self), -FI_EIO);
	ok(fi_close(&e.ep->fid) || fi_close(&e.cq->fid) || fi_close(&e.av->fid) || fi_close(&e.domain->fid));
	stop(start(hints()));
}

// There are more peers than the card has routes. None of them exists, so the card there refuses each send.
// When they could have filled the table, a large message needs a route to an endpoint that A has never addressed.
CASE(many_peers) {
	enum { PEERS = 1100, AT_ONCE = 50, ROUTES = 1024 };
	struct end e = start(hints()), second = another(e);
	uint8_t name[ADDRESS];
	exchange(e, 0, 1);
	ok(fi_av_lookup(e.av, e.peer, name, &(size_t){ADDRESS}));
	for (int i = 1; on_a && i <= PEERS; i++) {
		fi_addr_t peer;
		name[20] = (100 + i) >> 8, name[21] = 100 + i;
		equal(fi_av_insert(e.av, name, 1, &peer, 0, NULL), 1);
		ok(fi_inject(e.ep, NULL, 0, peer));
		for (int j = 0; i % AT_ONCE == 0 && j < AT_ONCE; j++) expect(e.cq, 0, FI_EREMOTEIO);
		if (i == ROUTES - 1) ok(fi_recv(second.ep, malloc(big), big, NULL, 0, NULL)), barrier(), succeed(second.cq, 1);
	}
	if (!on_a) barrier(), ok(fi_send(second.ep, pattern(big, 0), big, NULL, second.peer, NULL)), succeed(second.cq, 1);
	exchange(e, 1, 1);
	ok(fi_close(&second.ep->fid) || fi_close(&second.cq->fid));
	stop(e);
}

// It says when its work waits, and its card is then taken away.
SOLO(lost_card) {
	struct end e = start(hints());
	char name[ADDRESS];
	ok(fi_getname(&e.ep->fid, name, &(size_t){ADDRESS}));
	name[19] = 99;
	equal(fi_av_insert(e.av, name, 1, &e.peer, 0, NULL), 1);
	ok(fi_trecv(e.ep, name, 1, NULL, 0, 0, 0, CONTEXT(1)) || fi_send(e.ep, "x", 1, NULL, e.peer, CONTEXT(2)));
	ok(fi_send(e.ep, pattern(big, 0), big, NULL, e.self, CONTEXT(4)));
	struct fid_mr *mr;
	ok(fi_mr_reg(e.domain, name, sizeof name, REMOTE, 0, 0, 0, &mr, NULL));
	puts("waiting"), fflush(stdout);
	uintptr_t ended = 0;
	for (int i = 0; i < 3; i++) {
		entry got = next(e.cq);
		equal(got.err, FI_EIO);
		ended += (uintptr_t)got.op_context;
	}
	equal(ended, 7);
	ok(fi_close(&mr->fid));
	equal(fi_cq_read(e.cq, &(entry){0}, 1), -FI_EIO);
	equal(fi_inject(e.ep, "x", 1, e.self), -FI_EIO);
	ok(fi_close(&e.ep->fid) || fi_close(&e.cq->fid) || fi_close(&e.av->fid) || fi_close(&e.domain->fid));
}

// Its card stops without giving memory back, so the receive's buffer never becomes its own again.
SOLO(frozen_card) {
	struct end e = start(hints());
	static char buffer[8];
	ok(fi_trecv(e.ep, buffer, sizeof buffer, NULL, 0, 0, 0, CONTEXT(1)));
	puts("waiting"), fflush(stdout);
	ssize_t n;
	while ((n = fi_cq_read(e.cq, &(entry){0}, 1)) == -FI_EAGAIN) usleep(10000);
	equal(n, -FI_EIO);
	equal(fi_close(&e.ep->fid), -FI_EIO);
	equal(fi_close(&e.ep->fid), -FI_EIO);
}
