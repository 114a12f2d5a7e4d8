// The C interface of a model. The build defines VMODEL_PORTS and VMODEL_FLAGS, and
// VMODEL_CLOCK, VMODEL_LAST_CLOCK, VMODEL_TIME and VMODEL_TRACE where they apply.
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>

#include "Vmodel.h"
#include "Vmodel___024root.h"
#ifdef VMODEL_TRACE
#include "verilated_vcd_c.h"
#endif

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace {

struct Instance {
    VerilatedContext context;
    std::unique_ptr<Vmodel> top;
#ifdef VMODEL_TRACE
    std::unique_ptr<VerilatedVcdC> wave;
#endif
    uint64_t cycle = 0;
    bool failed = false;
    bool started = false;
    std::string output;  // printed during this call; after a failure, its message
};

struct Fatal {};

thread_local Instance* current;

// Go moves goroutines between threads, so every entry says whose call it is.
void enter(Instance* m) {
    current = m;
    Verilated::threadContextp(&m->context);
}

// Runs body unless the model has failed, and returns whether it has by now.
template <typename Body>
int guarded(Instance* m, Body body) {
    if (m->failed) return 1;
    enter(m);
    try {
        body();
    } catch (const Fatal&) {
    } catch (const std::exception& e) {
        m->output += e.what();
        m->failed = true;
    }
    if (!m->failed && !m->output.empty()) {
        fputs(m->output.c_str(), stderr);
        m->output.clear();
    }
    return m->failed;
}

void settle(Instance* m, int level) {
#ifdef VMODEL_CLOCK
    m->top->VMODEL_CLOCK = level;
#endif
    m->top->eval();
    m->started = true;
}

// Nothing happens on the falling edge, so once the model has started it need only be told that there was one.
bool assumeLow(Instance* m) {
#ifdef VMODEL_LAST_CLOCK
#define LOWER(name) m->top->rootp->name = 0;
    VMODEL_LAST_CLOCK(LOWER)
    return m->started;
#else
    return false;
#endif
}

// Waves show the 250 MHz clock in picoseconds: cycle n ends at (n + 1) x 4 ns.
void dump(Instance* m, int level) {
#ifdef VMODEL_TRACE
    if (m->wave) m->wave->dump(m->cycle * 4000 + (level ? 4000 : 2000));
#endif
}

void tick(Instance* m) {
    for (int level = assumeLow(m); level < 2; level++) {
        settle(m, level);
        dump(m, level);
    }
    m->cycle++;
}

void fail(const char* file, int line, const char* what) {
    if (current->output.empty()) vmodel_printf("%s:%d: %s\n", file, line, what);
    current->failed = true;
}

}  // namespace

int vmodel_vprintf(const char* format, va_list args) {
    char text[2048];
    const int n = vsnprintf(text, sizeof text, format, args);
    if (current) current->output += text;
    return n;
}

int vmodel_printf(const char* format, ...) {
    va_list args;
    va_start(args, format);
    const int n = vmodel_vprintf(format, args);
    va_end(args);
    return n;
}

void vl_stop(const char* file, int line, const char*) { fail(file, line, "$stop"); }
void vl_finish(const char* file, int line, const char*) { fail(file, line, "$finish"); }

void vl_fatal(const char* file, int line, const char*, const char* message) {
    vmodel_printf("%s:%d: %s\n", file ? file : "", line, message);
    current->failed = true;
    throw Fatal{};
}

EXPORT Instance* vmodel_new() {
    Instance* m = new Instance;
    guarded(m, [m] {
        m->context.threads(1);
#ifdef VMODEL_TRACE
        m->context.traceEverOn(true);
#endif
        // Registers and RAMs power up with junk, as after a soft reset, so a design that trusts them shows it.
        m->context.randReset(2);
        m->context.randSeed(1);
        m->top.reset(new Vmodel(&m->context));
#define CLEAR(name) std::memset(static_cast<void*>(&m->top->name), 0, sizeof m->top->name);
        VMODEL_PORTS(CLEAR)
    });
    return m;
}

EXPORT void vmodel_ports(Instance* m, void** out) {
#define ADDRESS(name) *out++ = &m->top->name;
    VMODEL_PORTS(ADDRESS)
}

EXPORT int vmodel_eval(Instance* m) {
    return guarded(m, [m] { settle(m, 0); });
}

EXPORT int vmodel_tick(Instance* m) {
    return guarded(m, [m] { tick(m); });
}

// Returns twice the number of ticks begun, plus one if the last failed.
EXPORT uint64_t vmodel_coast(Instance* m, uint64_t limit) {
    uint64_t ticks = 0;
    const int failed = guarded(m, [&] {
#define REMEMBER(name) const CData was_##name = m->top->name;
        VMODEL_FLAGS(REMEMBER)
        for (;;) {
            ticks++;
            tick(m);
#define CHANGED(name) || was_##name != m->top->name
            if (ticks >= limit || m->failed VMODEL_FLAGS(CHANGED)) return;
#ifdef VMODEL_TIME
            m->top->VMODEL_TIME++;
#endif
        }
    });
    return 2 * ticks + failed;
}

EXPORT void vmodel_skip(Instance* m, uint64_t cycles) { m->cycle += cycles; }

EXPORT const char* vmodel_failure(Instance* m) { return m->failed ? m->output.c_str() : ""; }

EXPORT int vmodel_wave(Instance* m, const char* path) {
    return guarded(m, [=] {
#ifdef VMODEL_TRACE
        m->wave.reset(new VerilatedVcdC);
        m->top->trace(m->wave.get(), 99);
        m->wave->set_time_resolution("1ps");
        m->wave->open(path);
#endif
    });
}

// Ends the wave, even of a failed model, and returns whether that failed.
EXPORT int vmodel_flush(Instance* m) {
    m->failed = false;
    m->output.clear();
    return guarded(m, [m] {
#ifdef VMODEL_TRACE
        if (m->wave) m->wave->close();
#endif
    });
}

EXPORT void vmodel_delete(Instance* m) {
    enter(m);
    delete m;
    current = nullptr;
}
