/* paced computes|sleeps MS: spends that long over each move, and plays the first legal one. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int main(int count, char **words) {
    long micros = 1000L * atoi(words[count - 1]);
    int move;
    for (puts("ready"); fflush(stdout), scanf("%*s %*s %*s %*s %*s %*s %*s %d%*[^\n]", &move) == 1;) {
        clock_t end = clock() + micros * CLOCKS_PER_SEC / 1000000;
        if (words[1][0] == 's')
            usleep(micros);
        else
            while (clock() < end) {}
        printf("%d\n", move);
    }
}
