#include <course.h>
#include <stdio.h>

int main(void) {
    int eggs = ask_int("How many eggs? ");
    printf("Boxes: %d\n", eggs / 6);
    printf("Left over: %d\n", eggs % 6);
}
