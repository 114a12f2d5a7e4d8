// Usage: check CASE [full]. It exits with 0 if both sides pass.
#include "rig.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>

bool on_a = true, full;
size_t big = 40 * KIB;
int wire = -1;
fi_addr_t last_source;

static struct { const char *name; void (*run)(void); bool solo; } cases[64];
static int case_count;

void add_case(const char *name, void (*run)(void), bool solo) {
	cases[case_count].name = name, cases[case_count].run = run, cases[case_count++].solo = solo;
}

void check_equal(long long got, long long want, const char *what, const char *file, int line) {
	if (got == want) return;
	fprintf(stderr, "%s: %s:%d: %s is %lld (%#llx), want %lld (%#llx)\n", on_a ? "A" : "B", file, line, what, got, got, want, want);
	_exit(1);
}

int main(int argc, char **argv) {
	int i = 0, pair[2], status;
	while (argc > 1 && i < case_count && strcmp(cases[i].name, argv[1])) i++;
	check(argc > 1 && i < case_count);
	if ((full = argc > 2)) big = KIB * KIB;
	if (cases[i].solo) return cases[i].run(), 0;

	ok(socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
	pid_t b = fork(); // before the provider is loaded
	on_a = b != 0;
	wire = pair[on_a];
	close(pair[!on_a]);
	if (!on_a) prctl(PR_SET_PDEATHSIG, SIGKILL);
	cases[i].run();
	if (on_a) {
		equal(waitpid(b, &status, 0), b);
		equal(status, 0);
	}
	return 0;
}

void swap(const void *mine, void *theirs, size_t size) {
	equal(send(wire, mine, size, MSG_NOSIGNAL), size);
	ssize_t n;
	while ((n = recv(wire, theirs, size, MSG_WAITALL)) < 0 && errno == EINTR) {}
	equal(n, size);
}

void barrier(void) { swap("", &(char){0}, 1); }

struct fi_info *hints(void) {
	struct fi_info *h = fi_allocinfo();
	h->caps = FI_MSG | FI_TAGGED | FI_RMA | FI_ATOMIC;
	h->ep_attr->type = FI_EP_RDM;
	h->domain_attr->mr_mode = FI_MR_PROV_KEY | FI_MR_ALLOCATED | FI_MR_VIRT_ADDR;
	h->fabric_attr->prov_name = strdup("uetnic");
	return h;
}

struct end open_domain(struct fi_info *h) {
	struct end e = {0};
	ok(fi_getinfo(FI_VERSION(1, 9), NULL, NULL, 0, h, &e.info));
	fi_freeinfo(h);
	ok(fi_fabric(e.info->fabric_attr, &e.fabric, NULL));
	ok(fi_domain(e.fabric, e.info, &e.domain, NULL));
	ok(fi_av_open(e.domain, &(struct fi_av_attr){0}, &e.av, NULL));
	return e;
}

void open_endpoint(struct end *e, uint64_t bind_flags) {
	ok(fi_cq_open(e->domain, &(struct fi_cq_attr){.size = 16, .format = FI_CQ_FORMAT_TAGGED, .wait_obj = FI_WAIT_UNSPEC}, &e->cq, NULL));
	ok(fi_endpoint(e->domain, e->info, &e->ep, NULL));
	ok(fi_ep_bind(e->ep, &e->av->fid, 0));
	ok(fi_ep_bind(e->ep, &e->cq->fid, FI_TRANSMIT | FI_RECV | bind_flags));
}

void meet(struct end *e) {
	char mine[ADDRESS], theirs[ADDRESS];
	ok(fi_enable(e->ep));
	ok(fi_getname(&e->ep->fid, mine, &(size_t){ADDRESS}));
	equal(fi_av_insert(e->av, mine, 1, &e->self, 0, NULL), 1);
	if (wire < 0) return;
	swap(mine, theirs, ADDRESS);
	equal(fi_av_insert(e->av, theirs, 1, &e->peer, 0, NULL), 1);
}

struct end another(struct end e) {
	open_endpoint(&e, 0);
	meet(&e);
	return e;
}

struct end start(struct fi_info *h) { return another(open_domain(h)); }

void stop(struct end e) {
	if (wire >= 0) barrier();
	nothing_more(e.cq);
	struct fid *all[] = {&e.ep->fid, &e.cq->fid, &e.av->fid, &e.domain->fid, &e.fabric->fid};
	for (int i = 0; i < 5; i++) ok(fi_close(all[i]));
	fi_freeinfo(e.info);
}

entry next(struct fid_cq *cq) {
	entry e = {0};
	ssize_t n;
	for (double start = seconds(); (n = fi_cq_readfrom(cq, &e, 1, &last_source)) == -FI_EAGAIN;) check(seconds() - start < PATIENCE_S);
	equal(n == -FI_EAVAIL ? fi_cq_readerr(cq, &e, 0) : n, 1);
	return e;
}

static void check_error(entry e, int err) {
	if (e.err && e.err != err) fprintf(stderr, "%s\n", (char *)e.err_data);
	equal(e.err, err);
}

entry expect(struct fid_cq *cq, uintptr_t context, int err) {
	entry e = next(cq);
	check_error(e, err);
	equal(e.op_context, context);
	return e;
}

void succeed(struct fid_cq *cq, int count) {
	while (count-- > 0) check_error(next(cq), 0);
}

void nothing_more(struct fid_cq *cq) { equal(fi_cq_sread(cq, &(entry){0}, 1, NULL, 5), -FI_EAGAIN); }

struct window expose(struct end e, void *memory, size_t size, uint64_t access) {
	struct window w;
	ok(fi_mr_reg(e.domain, memory, size, access, 0, 0, 0, &w.mr, NULL));
	swap(&(uint64_t){fi_mr_key(w.mr)}, &w.key, sizeof w.key);
	return w;
}

static uint8_t byte_at(size_t i, int seed) { return i * 7 + (i >> 8) * 13 + seed * 31 + 1; }

uint8_t *pattern(size_t size, int seed) {
	uint8_t *bytes = malloc(size + 1);
	for (size_t i = 0; i < size; i++) bytes[i] = byte_at(i, seed);
	return bytes;
}

bool is_pattern(const void *bytes, size_t size, int seed) {
	while (size > 0 && ((const uint8_t *)bytes)[size - 1] == byte_at(size - 1, seed)) size--;
	return size == 0;
}

bool is_filled(const void *bytes, size_t size, int value) {
	while (size > 0 && ((const uint8_t *)bytes)[size - 1] == value) size--;
	return size == 0;
}

double seconds(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec + t.tv_nsec / 1e9;
}
