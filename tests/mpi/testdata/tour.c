// Usage: tour PART..., of messages, collectives, windows and flood.
#include "tour.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int rank, left, right;

static char output[16 * KIB];
static int output_bytes;
static size_t crossed_bytes;
static int verbose;

void say(const char *format, ...) {
	char line[256];
	va_list args;
	va_start(args, format);
	vsnprintf(line, sizeof line, format, args);
	va_end(args);
	if (verbose) fprintf(stderr, "rank %d: %s\n", rank, line);
	output_bytes += snprintf(output + output_bytes, sizeof output - output_bytes, "rank %d: %s\n", rank, line);
	check(output_bytes < (int)sizeof output);
}

void fail(const char *file, int line, const char *condition) {
	fprintf(stderr, "%srank %d: %s:%d: this does not hold: %s\n", output, rank, file, line, condition);
	MPI_Abort(MPI_COMM_WORLD, 1);
}

void crossed(size_t bytes) { crossed_bytes += bytes; }

static uint8_t pattern_byte(uint64_t seed, size_t i) {
	uint64_t x = (seed << 32 | i) * 0x9e3779b97f4a7c15u + 1;
	return (x ^ x >> 29) * 0xbf58476d1ce4e5b9u >> 56;
}

void *blank(size_t bytes) {
	void *data = malloc(bytes + 1);
	check(data != NULL);
	return memset(data, 0xee, bytes);
}

void *pattern(size_t bytes, uint64_t seed) {
	uint8_t *data = blank(bytes);
	for (size_t i = 0; i < bytes; i++) data[i] = pattern_byte(seed, i);
	return data;
}

int is_pattern(const void *data, size_t bytes, uint64_t seed) {
	for (size_t i = 0; i < bytes; i++)
		if (((const uint8_t *)data)[i] != pattern_byte(seed, i)) return 0;
	return 1;
}

int is_blank(const void *data, size_t bytes) {
	for (size_t i = 0; i < bytes; i++)
		if (((const uint8_t *)data)[i] != 0xee) return 0;
	return 1;
}

// FNV-1a.
unsigned long long checksum(const void *data, size_t bytes) {
	uint64_t sum = 0xcbf29ce484222325u;
	for (size_t i = 0; i < bytes; i++) sum = (sum ^ ((const uint8_t *)data)[i]) * 0x100000001b3u;
	return sum;
}

static void print_in_order(void) {
	if (rank != 0) {
		MPI_Send(output, output_bytes + 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
		return;
	}
	fputs(output, stdout);
	for (int from = 1; from < RANKS; from++) {
		MPI_Recv(output, sizeof output, MPI_CHAR, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		fputs(output, stdout);
	}
}

int main(int argc, char **argv) {
	static const struct {
		const char *name;
		void (*run)(void);
	} parts[] = {{"messages", messages}, {"collectives", collectives}, {"windows", windows}, {"flood", flood}, {NULL, NULL}};

	int size;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	check(size == RANKS);
	left = (rank + RANKS - 1) % RANKS, right = (rank + 1) % RANKS;
	verbose = getenv("TOUR_VERBOSE") != NULL; // shows how far a job that hangs has come

	for (int i = 1; i < argc; i++) {
		int part = 0;
		while (parts[part].name && strcmp(parts[part].name, argv[i]) != 0) part++;
		check(parts[part].name != NULL);
		parts[part].run();
		MPI_Barrier(MPI_COMM_WORLD);
	}
	say("got %zu bytes from other ranks", crossed_bytes);
	print_in_order();
	MPI_Finalize();
	return 0;
}
