#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int twice(int number) {
    return 2 * number;
}

int main(void) {
    int number = 0;
    srand((unsigned) time(NULL));
    return scanf("%d", &number) != 1 || printf("%d %d\n", twice(number), rand()) < 0;
}
