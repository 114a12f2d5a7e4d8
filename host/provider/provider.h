// What provider.c and the Go files share.
#pragma once

#include <stdlib.h>
#include <string.h>
#include <rdma/fabric.h>
#include <rdma/fi_atomic.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_collective.h>
#include <rdma/fi_tagged.h>

#define UETNIC_NAME "uetnic"
#define UETNIC_ERR_DATA 512

// An engine.Board.
struct board {
	uint32_t stale, readers, count, empties;
	uint64_t nap;
	uint64_t watches[1]; // and count - 1 more
};

// Whatever the program opens. It holds no Go pointer.
struct object {
	union {
		struct fid fid;
		struct fid_fabric fabric;
		struct fid_domain domain;
		struct fid_av av;
		struct fid_cq cq;
		struct fid_cntr cntr;
		struct fid_eq eq;
		struct fid_mr mr;
		struct fid_ep ep;
	};
	uintptr_t handle;    // a cgo.Handle
	uint32_t version;    // of the API, as the program asked
	uint32_t ready;      // a completion queue has entries
	struct board *board; // of a completion queue or counter
	char *text;          // a completion queue's last explanation
};

void uetnic_init(struct object *o, size_t class, uintptr_t context, uint64_t key);
void uetnic_rest(struct board *board);
void uetnic_log(int warn, const char *text);
