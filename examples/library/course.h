#ifndef COURSE_H
#define COURSE_H

/* Shows the prompt until a whole number is typed, and gives that number. */
int ask_int(const char *prompt);

#endif
