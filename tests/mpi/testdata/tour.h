// An ordinary MPI program for 4 ranks. Its output is the same under any correct MPI, over any network.
#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

enum { RANKS = 4, KIB = 1024 };

extern int rank, left, right;

// say adds a line to this rank's part of the output.
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

// check ends the job unless the condition holds.
#define check(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
void fail(const char *file, int line, const char *condition);

// crossed notes bytes that must have come to this rank over the network.
void crossed(size_t bytes);

// pattern returns fresh memory whose bytes depend on the seed and their place.
void *pattern(size_t bytes, uint64_t seed);
// blank returns fresh memory that holds 0xee.
void *blank(size_t bytes);
int is_pattern(const void *data, size_t bytes, uint64_t seed);
int is_blank(const void *data, size_t bytes);
unsigned long long checksum(const void *data, size_t bytes);

void messages(void);
void collectives(void);
void windows(void);
void flood(void);
