/* Says where a program crashed, with no sanitizer. It is compiled as C or as C++, with the program.
 *
 * Its report has the shape of a sanitizer's: the kind of crash, then `file:line` for each call that led to it.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GRADER_TRAPS
#define TRAP_KIND "failed-check"
#else
#define TRAP_KIND "ILL"
#endif

enum { FRAMES = 32, OWN_FRAMES = 2 };

static unsigned long load_address, stack_top;

static const char *kind_of(int number, unsigned long address) {
    /* A large array may reach far past the end of the stack. */
    if (number == SIGSEGV && stack_top - address < 1UL << 32) return "stack-overflow";
    if (number == SIGSEGV || number == SIGBUS) return "SEGV";
    return number == SIGFPE ? "FPE" : number == SIGABRT ? "ABRT" : TRAP_KIND;
}

static void report(int number, siginfo_t *info, void *context) {
    static char addresses[FRAMES][20];
    static const char *words[FRAMES + 4] = {"addr2line", "-e"};
    void *frames[FRAMES];
    int count, at;
    pid_t child;
    dprintf(2, "\n==0==ERROR: Trace: %s\n", kind_of(number, (unsigned long) info->si_addr));
    count = backtrace(frames, FRAMES);
    words[2] = (const char *) getauxval(AT_EXECFN);
    for (at = OWN_FRAMES; at < count; at++) {
        /* A caller's address is that of the instruction after its call. */
        sprintf(addresses[at], "%lx", (unsigned long) frames[at] - load_address - (at > OWN_FRAMES));
        words[3 + at - OWN_FRAMES] = addresses[at];
    }
    /* Given no address, addr2line would read the program's input. */
    if (count > OWN_FRAMES) {
        child = vfork();
        if (child == 0) {
            dup2(2, 1);
            execvp(words[0], (char **) words);
            _exit(1);
        }
        waitpid(child, 0, 0);
    }
    raise(number);
}

/* The first object is the program itself. */
static int note_load_address(struct dl_phdr_info *object, size_t size, void *data) {
    load_address = object->dlpi_addr;
    return 1;
}

__attribute__((constructor(101))) static void watch_for_crashes(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGILL, SIGTRAP};
    static char spare_stack[1 << 17];
    static struct sigaction action;
    static stack_t stack;
    void *frame;
    size_t at;
    /* Its first call loads a library, which may be impossible after a crash. */
    backtrace(&frame, 1);
    dl_iterate_phdr(note_load_address, 0);
    stack_top = (unsigned long) &frame;
    stack.ss_sp = spare_stack;
    stack.ss_size = sizeof spare_stack;
    sigaltstack(&stack, 0);
    action.sa_sigaction = report;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (at = 0; at < sizeof signals / sizeof *signals; at++) sigaction(signals[at], &action, 0);
}
