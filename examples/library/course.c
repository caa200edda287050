#include <stdio.h>
#include <stdlib.h>

#include "course.h"

int ask_int(const char *prompt) {
    char line[100];
    int number;
    do {
        printf("%s", prompt);
        fflush(stdout);
        if (!fgets(line, sizeof line, stdin)) exit(1);
    } while (sscanf(line, "%d", &number) != 1);
    return number;
}
