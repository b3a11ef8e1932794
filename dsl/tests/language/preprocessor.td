/* Comments /* nest */ and may hold "anything. */
#define OUTER
#ifdef OUTER // trailing
  #ifndef INNER
def chosen { list<int> Split = [1,
  #else
def skipped { "not even closed
  #endif
  2]; string Kept = "// #ifdef /* include"; }
#else
#define NEVER
#endif
#ifdef NEVER
def never;
#endif
