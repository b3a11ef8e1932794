#include <sys/mman.h>

char *page_end(void) {
  enum { LARGEST_PAGE = 1 << 16 };
  char *pages = mmap(0, 2 * LARGEST_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + LARGEST_PAGE, LARGEST_PAGE, PROT_NONE);
  return pages + LARGEST_PAGE;
}
