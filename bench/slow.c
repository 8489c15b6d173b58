// Preloaded by bench/once, to give a process a slow disk (FSYNC_MS) and PostgreSQL a distant client (NETWORK_MS).
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define REAL(name) static typeof(name) *real; if (!real) real = dlsym(RTLD_NEXT, #name)

static void pause_for(const char *variable) {
  const char *millis = getenv(variable);
  if (millis && atoi(millis) > 0) usleep(1000 * atoi(millis));
}

int fsync(int file) {
  REAL(fsync);
  pause_for("FSYNC_MS");
  return real(file);
}

int fdatasync(int file) {
  REAL(fdatasync);
  pause_for("FSYNC_MS");
  return real(file);
}

// A backend serves one client, and only the first part of each answer waits: one pause is one round trip.
static int was_asked;

ssize_t recv(int socket, void *bytes, size_t length, int flags) {
  REAL(recv);
  ssize_t count = real(socket, bytes, length, flags);
  was_asked |= count > 0;
  return count;
}

ssize_t send(int socket, const void *bytes, size_t length, int flags) {
  REAL(send);
  if (was_asked) pause_for("NETWORK_MS");
  was_asked = 0;
  return real(socket, bytes, length, flags);
}
