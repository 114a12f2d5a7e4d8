// What all cases share. A case runs in two processes, A and B, each on a card of its own.
#pragma once

#include <rdma/fabric.h>
#include <rdma/fi_atomic.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_tagged.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KIB = 1024, EAGER = 16 * KIB, ADDRESS = 32, PATIENCE_S = 600 };

extern bool on_a;
extern bool full;  // it uses the sizes that the field reports had
extern size_t big; // 1 MiB if so, and otherwise just enough for a rendezvous
extern int wire;   // the socket between A and B

// CASE registers a function under its name. A SOLO one runs in A alone.
void add_case(const char *name, void (*run)(void), bool solo);
#define REGISTER(name, solo) \
	static void name(void); \
	__attribute__((constructor)) static void add_##name(void) { add_case(#name, name, solo); } \
	static void name(void)
#define CASE(name) REGISTER(name, false)
#define SOLO(name) REGISTER(name, true)

void check_equal(long long got, long long want, const char *what, const char *file, int line);
#define equal(got, want) check_equal((long long)(got), (long long)(want), #got, __FILE__, __LINE__)
#define check(condition) check_equal(!!(condition), 1, #condition, __FILE__, __LINE__)
#define ok(call) equal(call, 0)
#define CONTEXT(n) ((void *)(uintptr_t)(n))

struct end {
	struct fi_info *info;
	struct fid_fabric *fabric;
	struct fid_domain *domain;
	struct fid_av *av;
	struct fid_cq *cq;
	struct fid_ep *ep;
	fi_addr_t peer, self;
};

struct fi_info *hints(void);                  // for all but FI_DIRECTED_RECV and FI_SOURCE
struct end open_domain(struct fi_info *hints); // up to the address vector
void open_endpoint(struct end *e, uint64_t bind_flags);
void meet(struct end *e); // enables it, and exchanges addresses
struct end start(struct fi_info *hints);
struct end another(struct end e); // a further endpoint of that domain
void stop(struct end e);          // waits for the other side, and closes everything

void swap(const void *mine, void *theirs, size_t size);
void barrier(void);

// next waits for an entry, which may be an error. Its err_data is the explanation.
typedef struct fi_cq_err_entry entry;
entry next(struct fid_cq *cq);
extern fi_addr_t last_source;
entry expect(struct fid_cq *cq, uintptr_t context, int err);
void succeed(struct fid_cq *cq, int count);
void nothing_more(struct fid_cq *cq);

// A window is registered memory on each side.
struct window {
	struct fid_mr *mr;
	uint64_t key; // of the other side's
};
struct window expose(struct end e, void *memory, size_t size, uint64_t access);
#define REMOTE (FI_REMOTE_READ | FI_REMOTE_WRITE)

uint8_t *pattern(size_t size, int seed);
bool is_pattern(const void *bytes, size_t size, int seed);
bool is_filled(const void *bytes, size_t size, int value);
double seconds(void);
