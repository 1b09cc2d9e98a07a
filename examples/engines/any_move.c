/* Plays any game at random, in the protocol `lines`. */
#include <stdio.h>
int main(void) {
    char move[4096];
    int key, count;
    for (puts("ready"); !fflush(stdout) && scanf("%*s %*d %d %*d %*d %*d %d", &key, &count) == 2;) {
        for (int i = key % count; i >= 0 && scanf("%4095s", move) == 1; i--) {}
        if (scanf("%*[^\n]") != EOF) puts(move);
    }
}
