//go:build provider

// What cannot be done in Go: the tables, the empty poll, and all that a forked child runs.

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
#include <rdma/providers/fi_log.h>
#include <rdma/providers/fi_prov.h>

#include "_cgo_export.h"

#define LOAD(word) __atomic_load_n(&(word), __ATOMIC_SEQ_CST)

// quiet reports whether the card has written nothing since Go last looked.
static bool quiet(struct board *b)
{
	__atomic_add_fetch(&b->readers, 1, __ATOMIC_SEQ_CST);
	bool idle = !LOAD(b->stale);
	const uint64_t *watches = b->watches;
	for (uint32_t i = 0, count = LOAD(b->count); idle && i < count; i++) {
		uint64_t watch = LOAD(watches[i]);
		idle = LOAD(*(uint8_t *)(watch >> 1)) >> 7 == (watch & 1);
	}
	__atomic_sub_fetch(&b->readers, 1, __ATOMIC_RELEASE);
	return idle;
}

// uetnic_rest follows a poll that found nothing. The more did so in a row, the more it leaves the processor to others.
void uetnic_rest(struct board *b)
{
	enum { eager = 32, micros_per_poll = 10, polls_per_yield = 256 };
	uint64_t empties = LOAD(b->empties) + 1;
	__atomic_store_n(&b->empties, empties, __ATOMIC_RELAXED);
	if (b->nap > 0 && empties > eager) {
		uint64_t micros = (empties - eager) * micros_per_poll;
		usleep(micros < b->nap ? micros : b->nap);
	} else if (empties % polls_per_yield == 0) {
		sched_yield();
	}
}

static ssize_t cq_readfrom(struct fid_cq *cq, void *buf, size_t count, fi_addr_t *sources)
{
	struct object *o = (struct object *)cq;
	ssize_t n = !LOAD(o->ready) && quiet(o->board) ? -FI_EAGAIN : uetnicCQRead(o, (uintptr_t)buf, count, (uintptr_t)sources);
	if (n == -FI_EAGAIN)
		uetnic_rest(o->board);
	return n;
}

static ssize_t cq_read(struct fid_cq *cq, void *buf, size_t count) { return cq_readfrom(cq, buf, count, NULL); }

// explain serves as fi_cq_strerror and fi_eq_strerror. An entry's err_data is text.
static const char *explain(void *queue, int prov_errno, const char *err_data, char *buf, size_t len)
{
	const char *text = err_data && *err_data ? err_data : fi_strerror(prov_errno);
	if (!buf || !len)
		return text;
	if (buf != text)
		snprintf(buf, len, "%s", text);
	return buf;
}

// Go must not see a pointer that may be no address, such as a context, so its functions take those as
// integers. Hence the casts. fi_prov_ini fills the slots that are left out.
#define GO(name) (void *)uetnic##name

static struct fi_ops fid_ops = {.close = GO(Close), .bind = GO(Bind), .control = GO(Control)};
static struct fi_ops_fabric fabric_ops = {.domain = GO(Domain), .eq_open = GO(EQOpen)};
static struct fi_ops_domain domain_ops = {
	.av_open = GO(AVOpen), .cq_open = GO(CQOpen), .endpoint = GO(Endpoint), .cntr_open = GO(CounterOpen), .query_atomic = GO(QueryAtomic),
};
static struct fi_ops_mr mr_ops = {.reg = GO(Reg), .regv = GO(RegV), .regattr = GO(RegAttr)};
static struct fi_ops_av av_ops = {.insert = GO(AVInsert), .remove = GO(AVRemove), .lookup = GO(AVLookup), .straddr = GO(AVString)};
static struct fi_ops_eq eq_ops = {
	.read = GO(EQRead), .readerr = GO(EQReadError), .write = GO(EQWrite), .sread = GO(EQWait), .strerror = (void *)explain,
};
static struct fi_ops_cq cq_ops = {
	.read = cq_read, .readfrom = cq_readfrom, .readerr = GO(CQReadError), .sread = GO(CQWait), .sreadfrom = GO(CQWaitFrom),
	.signal = GO(CQSignal), .strerror = (void *)explain,
};
static struct fi_ops_cntr cntr_ops = {
	.read = GO(CounterRead), .readerr = GO(CounterReadError), .add = GO(CounterAdd), .adderr = GO(CounterAddError),
	.set = GO(CounterSet), .seterr = GO(CounterSetError), .wait = GO(CounterWait),
};
static struct fi_ops_ep ep_ops = {.cancel = GO(Cancel), .getopt = GO(GetOption), .setopt = GO(SetOption)};
static struct fi_ops_cm cm_ops = {.getname = GO(GetName)};
static struct fi_ops_msg msg_ops = {
	.recv = GO(Recv), .recvv = GO(RecvV), .recvmsg = GO(RecvMsg), .send = GO(Send), .sendv = GO(SendV), .sendmsg = GO(SendMsg),
	.inject = GO(Inject), .senddata = GO(SendData), .injectdata = GO(InjectData),
};
static struct fi_ops_tagged tagged_ops = {
	.recv = GO(TRecv), .recvv = GO(TRecvV), .recvmsg = GO(TRecvMsg), .send = GO(TSend), .sendv = GO(TSendV), .sendmsg = GO(TSendMsg),
	.inject = GO(TInject), .senddata = GO(TSendData), .injectdata = GO(TInjectData),
};
static struct fi_ops_rma rma_ops = {
	.read = GO(Read), .readv = GO(ReadV), .readmsg = GO(ReadMsg), .write = GO(Write), .writev = GO(WriteV), .writemsg = GO(WriteMsg),
	.inject = GO(InjectWrite), .writedata = GO(WriteData), .injectdata = GO(InjectWriteData),
};
static struct fi_ops_atomic atomic_ops = {
	.write = GO(Atomic), .writev = GO(AtomicV), .writemsg = GO(AtomicMsg), .inject = GO(InjectAtomic),
	.readwrite = GO(Fetch), .readwritev = GO(FetchV), .readwritemsg = GO(FetchMsg),
	.compwrite = GO(Compare), .compwritev = GO(CompareV), .compwritemsg = GO(CompareMsg),
	.writevalid = GO(AtomicValid), .readwritevalid = GO(FetchValid), .compwritevalid = GO(CompareValid),
};
static struct fi_ops_collective collective_ops;

// fill gives each table, which is its size and then functions, call in its empty slots or in all.
static void fill(ssize_t (*call)(void), bool all)
{
#define TABLE(ops) {&ops, sizeof ops}
	static const struct { void *start; size_t size; } tables[] = {
		TABLE(fid_ops), TABLE(fabric_ops), TABLE(domain_ops), TABLE(mr_ops), TABLE(av_ops), TABLE(eq_ops), TABLE(cq_ops), TABLE(cntr_ops),
		TABLE(ep_ops), TABLE(cm_ops), TABLE(msg_ops), TABLE(tagged_ops), TABLE(rma_ops), TABLE(atomic_ops), TABLE(collective_ops),
	};
	for (size_t t = 0; t < sizeof tables / sizeof *tables; t++) {
		char *table = tables[t].start;
		memcpy(table, &tables[t].size, sizeof(size_t));
		for (size_t at = sizeof(size_t); at < tables[t].size; at += sizeof call)
			if (all || !memcmp(table + at, &(void *){NULL}, sizeof call))
				memcpy(table + at, &call, sizeof call);
	}
}

void uetnic_init(struct object *o, size_t class, uintptr_t context, uint64_t key)
{
	struct fid fid = {class, (void *)context, &fid_ops};
	switch (class) {
	case FI_CLASS_FABRIC: o->fabric = (struct fid_fabric){fid, &fabric_ops}; break;
	case FI_CLASS_DOMAIN: o->domain = (struct fid_domain){fid, &domain_ops, &mr_ops}; break;
	case FI_CLASS_AV: o->av = (struct fid_av){fid, &av_ops}; break;
	case FI_CLASS_CQ: o->cq = (struct fid_cq){fid, &cq_ops}; break;
	case FI_CLASS_CNTR: o->cntr = (struct fid_cntr){fid, &cntr_ops}; break;
	case FI_CLASS_EQ: o->eq = (struct fid_eq){fid, &eq_ops}; break;
	case FI_CLASS_MR: o->mr = (struct fid_mr){fid, o, key}; break;
	case FI_CLASS_EP: o->ep = (struct fid_ep){fid, &ep_ops, &cm_ops, &msg_ops, &rma_ops, &tagged_ops, &atomic_ops, &collective_ops}; break;
	}
}

static ssize_t unsupported(void) { return -FI_ENOSYS; }

static void cleanup(void);

static struct fi_provider provider = {
	.version = FI_VERSION(1, 0), .name = UETNIC_NAME, .getinfo = GO(GetInfo), .fabric = GO(Fabric), .cleanup = cleanup,
};

void uetnic_log(int warn, const char *text)
{
	if (warn)
		FI_WARN(&provider, FI_LOG_CORE, "%s\n", text);
	else
		FI_INFO(&provider, FI_LOG_CORE, "%s\n", text);
}

// A forked child has the Go runtime's memory and none of its threads, so a call to Go could hang.
#define FORKED "a forked child cannot use the provider that its parent loaded: call exec first, or fork before fi_getinfo"

static bool forked;

static ssize_t refuse(void)
{
	static bool told;
	if (!told)
		told = fputs(UETNIC_NAME ": " FORKED "\n", stderr) >= 0;
	return -FI_EOPBADSTATE;
}

static int list_nothing(void) { return uetnic_log(true, FORKED), -FI_ENODATA; }
static uint64_t count_nothing(void) { return refuse(), 0; }
static const char *name_nothing(void) { return refuse(), ""; }

static void in_child(void)
{
	forked = true;
	fill(refuse, true);
	provider.getinfo = (void *)list_nothing;
	provider.fabric = (void *)refuse;
	cntr_ops.read = cntr_ops.readerr = (void *)count_nothing;
	av_ops.straddr = (void *)name_nothing;
	cq_ops.strerror = (void *)explain;
	eq_ops.strerror = (void *)explain;
}

// cleanup runs at exit. A signal handler that exits may have interrupted Go, so that too ends at once.
static void cleanup(void)
{
	stack_t stack;
	if (!forked && sigaltstack(NULL, &stack) == 0 && !(stack.ss_flags & SS_ONSTACK))
		uetnicExit();
}

FI_EXT_INI
{
	provider.fi_version = fi_version(); // one that is older than a program asks for is skipped
	fill(unsupported, false);
	pthread_atfork(NULL, NULL, in_child);
	fi_param_define(&provider, "plane", FI_PARAM_INT, "The plane of the FEP file to use (default: the first)");
	fi_param_define(&provider, "nap", FI_PARAM_INT,
			"The longest that an empty poll sleeps, in microseconds (default: 1000 on a simulated card, else 0)");
	return &provider;
}
