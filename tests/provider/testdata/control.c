// Calls that move no data.
#include "rig.h"

#include <rdma/fi_collective.h>
#include <time.h>

static int listed(struct fi_info *h) {
	struct fi_info *info;
	int rc = fi_getinfo(FI_VERSION(1, 9), NULL, NULL, 0, h, &info);
	if (rc == 0) fi_freeinfo(info);
	fi_freeinfo(h);
	return rc;
}

#define REFUSED(change) do { struct fi_info *h = hints(); change; equal(listed(h), -FI_ENODATA); } while (0)

SOLO(attributes) {
	REFUSED(h->ep_attr->type = FI_EP_MSG);
	REFUSED(h->ep_attr->type = FI_EP_DGRAM);
	REFUSED(h->caps |= FI_HMEM);
	REFUSED(h->caps |= FI_RMA_EVENT);
	REFUSED(h->domain_attr->mr_mode = 0);
	REFUSED(h->tx_attr->msg_order = FI_ORDER_SAW);
	REFUSED(h->rx_attr->comp_order = FI_ORDER_STRICT);
	REFUSED(h->tx_attr->inject_size = 65);
	REFUSED(h->ep_attr->tx_ctx_cnt = FI_SHARED_CONTEXT);
	REFUSED(h->domain_attr->auth_key_size = SIZE_MAX); // libfabric 2's FI_AV_AUTH_KEY
	REFUSED(h->addr_format = FI_SOCKADDR_IN);
	REFUSED(h->domain_attr->name = strdup("eth0"));

	struct fi_info *info, *h = hints();
	ok(fi_getinfo(fi_version(), NULL, NULL, 0, NULL, &info));
	check(!strcmp(info->fabric_attr->prov_name, "uetnic") && !info->next);
	check(info->caps & FI_ATOMIC && info->tx_attr->msg_order & FI_ORDER_ATOMIC_WAW);
	equal(info->domain_attr->mr_mode, FI_MR_PROV_KEY | FI_MR_ALLOCATED);

	h->caps = FI_TAGGED, h->domain_attr->mr_mode = 0, h->domain_attr->threading = FI_THREAD_DOMAIN, h->domain_attr->av_type = FI_AV_MAP;
	ok(fi_getinfo(FI_VERSION(1, 5), NULL, NULL, 0, h, &info));
	equal(info->caps & (FI_MSG | FI_TAGGED | FI_RMA | FI_ATOMIC | FI_DIRECTED_RECV | FI_SEND | FI_RECV), FI_TAGGED | FI_SEND | FI_RECV);
	equal(info->mode | info->domain_attr->mr_mode, 0);
	equal(info->domain_attr->threading, FI_THREAD_DOMAIN);
	equal(info->domain_attr->av_type, FI_AV_MAP);
	equal(info->ep_attr->max_msg_size, 0xffffffff);
}

SOLO(objects) {
	struct end e = open_domain(hints());
	struct fid_cq *cq;
	equal(fi_cq_open(e.domain, &(struct fi_cq_attr){.wait_obj = FI_WAIT_FD}, &cq, NULL), -FI_ENOSYS);
	open_endpoint(&e, 0);
	equal(fi_send(e.ep, "", 0, NULL, 0, NULL), -FI_EOPBADSTATE);
	equal(fi_ep_bind(e.ep, &e.cq->fid, FI_RECV), -FI_EINVAL);
	meet(&e);
	equal(fi_close(&e.cq->fid), -FI_EBUSY);
	equal(fi_close(&e.av->fid), -FI_EBUSY);
	equal(fi_close(&e.domain->fid), -FI_EBUSY);

	equal(fi_listen((struct fid_pep *)e.ep), -FI_ENOSYS);
	equal(fi_barrier(e.ep, 0, NULL), -FI_ENOSYS);
	equal(fi_stx_context(e.domain, NULL, NULL, NULL), -FI_ENOSYS);
	equal(fi_passive_ep(e.fabric, e.info, NULL, NULL), -FI_ENOSYS);
	equal(fi_av_insertsvc(e.av, "a", "b", NULL, 0, NULL), -FI_ENOSYS);

	size_t value = 99, size = sizeof value;
	ok(fi_setopt(&e.ep->fid, FI_OPT_ENDPOINT, FI_OPT_MIN_MULTI_RECV, &(size_t){77}, size));
	ok(fi_getopt(&e.ep->fid, FI_OPT_ENDPOINT, FI_OPT_MIN_MULTI_RECV, &value, &size));
	equal(value, 77);
	equal(fi_getopt(&e.ep->fid, FI_OPT_ENDPOINT, FI_OPT_CM_DATA_SIZE, &value, &size), -FI_ENOPROTOOPT);
	uint64_t flags = FI_TRANSMIT;
	ok(fi_control(&e.ep->fid, FI_SETOPSFLAG, &(uint64_t){FI_TRANSMIT | FI_DELIVERY_COMPLETE}));
	ok(fi_control(&e.ep->fid, FI_GETOPSFLAG, &flags));
	equal(flags, FI_DELIVERY_COMPLETE);

	char bytes[65] = "", text[80];
	struct iovec five[5] = {0};
	equal(fi_inject(e.ep, bytes, 65, e.self), -FI_EMSGSIZE);
	equal(fi_send(e.ep, bytes, 1ull << 32, NULL, e.self, NULL), -FI_EMSGSIZE);
	equal(fi_send(e.ep, NULL, 1, NULL, e.self, NULL), -FI_EINVAL);
	equal(fi_send(e.ep, bytes, 1, NULL, 7, NULL), -FI_EINVAL);
	equal(fi_sendv(e.ep, five, NULL, 5, e.self, NULL), -FI_EINVAL);
	equal(fi_sendmsg(e.ep, &(struct fi_msg){.addr = e.self}, FI_COMMIT_COMPLETE), -FI_EBADFLAGS);

	char names[3][ADDRESS];
	size = 0;
	equal(fi_getname(&e.ep->fid, NULL, &size), -FI_ETOOSMALL);
	equal(size, ADDRESS);
	ok(fi_getname(&e.ep->fid, names[0], &size));
	check(!memcmp(names[0], "UE\1\0\0\0\0\0\0\0\0\0\0\0\xff\xff\x0a\0\0\1", 20));
	check(!strcmp(fi_av_straddr(e.av, names[0], text, &(size_t){sizeof text}), "uetnic://10.0.0.1:1?plane=0&rank=0&memory=0"));
	memcpy(names[1], names[0], ADDRESS), memcpy(names[2], names[0], ADDRESS);
	names[1][2] = 2, names[2][19] = 9;
	fi_addr_t index[3];
	int errors[3];
	equal(fi_av_insert(e.av, names, 3, index, FI_SYNC_ERR, errors), 2);
	check(index[0] == 1 && index[1] == FI_ADDR_NOTAVAIL && index[2] == 2 && !errors[0] && errors[1] == FI_EINVAL && !errors[2]);
	ok(fi_av_remove(e.av, index, 1, 0));
	equal(fi_av_lookup(e.av, 1, names[1], &size), -FI_EINVAL);
	equal(fi_av_insert(e.av, names[2], 1, index, 0, NULL), 1);
	equal(index[0], 1);
	ok(fi_av_lookup(e.av, 1, names[1], &size));
	check(!memcmp(names[1], names[2], ADDRESS));

	struct fid_eq *eq;
	uint32_t event = 0;
	ok(fi_eq_open(e.fabric, &(struct fi_eq_attr){.flags = FI_WRITE, .wait_obj = FI_WAIT_UNSPEC}, &eq, NULL));
	equal(fi_eq_sread(eq, &event, text, sizeof text, 5, 0), -FI_EAGAIN);
	equal(fi_eq_readerr(eq, &(struct fi_eq_err_entry){0}, 0), -FI_EAGAIN);
	equal(fi_eq_write(eq, 42, "news", 5, 0), 5);
	equal(fi_eq_read(eq, &event, text, sizeof text, FI_PEEK), 5);
	equal(fi_eq_read(eq, &event, text, sizeof text, 0), 5);
	check(event == 42 && !strcmp(text, "news"));
	equal(fi_eq_read(eq, &event, text, sizeof text, 0), -FI_EAGAIN);
	ok(fi_close(&eq->fid));
	stop(e);
}

// An entry of each format has its own size, and nothing is written beyond.
SOLO(formats) {
	struct end e = open_domain(hints());
	const size_t words[] = {[FI_CQ_FORMAT_CONTEXT] = 1, [FI_CQ_FORMAT_MSG] = 3, [FI_CQ_FORMAT_DATA] = 5};
	for (int format = FI_CQ_FORMAT_CONTEXT; format <= FI_CQ_FORMAT_DATA; format++) {
		struct fid_cntr *received;
		char buffer[4];
		ok(fi_cq_open(e.domain, &(struct fi_cq_attr){.format = format}, &e.cq, NULL));
		ok(fi_cntr_open(e.domain, &(struct fi_cntr_attr){0}, &received, NULL));
		ok(fi_endpoint(e.domain, e.info, &e.ep, NULL));
		ok(fi_ep_bind(e.ep, &e.av->fid, 0) || fi_ep_bind(e.ep, &e.cq->fid, FI_RECV) || fi_ep_bind(e.ep, &received->fid, FI_RECV));
		meet(&e);
		for (int i = 1; i <= 2; i++) ok(fi_recv(e.ep, buffer, 4, NULL, 0, CONTEXT(i)) || fi_injectdata(e.ep, "abc", 3, 9, e.self));
		ok(fi_cntr_wait(received, 2, PATIENCE_S * 1000));
		uint64_t got[16] = {0}, want[16] = {0};
		for (int i = 0; i < 2; i++)
			memcpy(want + i * words[format], (uint64_t[]){i + 1, FI_MSG | FI_RECV | FI_REMOTE_CQ_DATA, 3, (uintptr_t)buffer, 9}, 8 * words[format]);
		equal(fi_cq_read(e.cq, got, 3), 2);
		check(!memcmp(got, want, sizeof got));
	}
}

// It prints what fi_getinfo and fi_domain give. LATE_JOB becomes UETNIC_JOB once the provider is loaded.
SOLO(environment) {
	struct fi_info *info;
	struct fid_fabric *fabric;
	struct fid_domain *domain;
	if (fi_getinfo(fi_version(), NULL, NULL, 0, NULL, &info)) info = NULL;
	while (info && strcmp(info->fabric_attr->prov_name, "uetnic")) info = info->next;
	printf("listed %d, ", info != NULL);
	fputs("enumerated\n", stderr);
	if (getenv("LATE_JOB")) setenv("UETNIC_JOB", getenv("LATE_JOB"), 1);
	ok(fi_getinfo(fi_version(), NULL, NULL, 0, hints(), &info));
	ok(fi_fabric(info->fabric_attr, &fabric, NULL));
	printf("%s gives %d\n", info->domain_attr->name, fi_domain(fabric, info, &domain, NULL));
}

// It prints the processor time of an empty poll, in nanoseconds.
SOLO(empty_poll) {
	struct end e = start(hints());
	long polls = atol(getenv("POLLS"));
	struct fi_cq_tagged_entry got;
	struct timespec start, end;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
	for (long i = 0; i < polls; i++)
		if (fi_cq_read(e.cq, &got, 1) != -FI_EAGAIN) abort();
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
	printf("%f\n", ((end.tv_sec - start.tv_sec) * 1e9 + end.tv_nsec - start.tv_nsec) / polls);
	stop(e);
}
