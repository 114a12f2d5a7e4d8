// lldpd wants an account of its own, but the test's namespace has one user and one group, and cannot set others.
// Preloaded, this gives it those. It keeps its chroot, and has no right outside the namespace.
#include <grp.h>
#include <pwd.h>

extern "C" passwd *getpwnam(const char *) {
  static passwd root;
  return &root;
}

extern "C" group *getgrnam(const char *) {
  static group root;
  return &root;
}

extern "C" int setgroups(size_t, const gid_t *) noexcept { return 0; }
