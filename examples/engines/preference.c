/* An engine for the board games, in the protocol `lines`. It wins if it can, else blocks, else
 * plays the legal move nearest to the middle. With the option chance=N, N in 100 of those last
 * moves are random.
 *
 *     cc -O2 -o preference preference.c
 *     playout run connect_four ./preference --against random
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int columns, rows, in_a_row, gravity;
static char cells[128];

/* How many of these stones follow a cell, in one direction. */
static int run(int row, int column, int down, int right, char stone) {
    int count = 0;
    for (;; count++) {
        row += down, column += right;
        if (row < 0 || row >= rows || column < 0 || column >= columns) return count;
        if (cells[row * columns + column] != stone) return count;
    }
}

static int makes_a_line(int move, char stone) {
    static const int steps[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    int row = move / columns, column = move % columns;
    while (gravity && row + 1 < rows && cells[(row + 1) * columns + column] == '.') row++;
    for (int k = 0; k < 4; k++) {
        int down = steps[k][0], right = steps[k][1];
        int length = 1 + run(row, column, down, right, stone) + run(row, column, -down, -right, stone);
        if (length >= in_a_row) return 1;
    }
    return 0;
}

int main(int argc, char **argv) {
    char game[64];
    int seat, key, count, legal[128], chance = 0;
    for (int i = 1; i < argc; i++) sscanf(argv[i], "chance=%d", &chance);
    puts("ready");
    fflush(stdout);
    while (scanf("%63s %d %d %*d %*d %*d %d", game, &seat, &key, &count) == 4) {
        for (int i = 0; i < count; i++)
            if (scanf("%d", &legal[i]) != 1) return 1;
        if (scanf("%d %d %d %*d %127s%*[^\n]", &columns, &rows, &in_a_row, cells) != 4) return 1;
        gravity = strcmp(game, "connect_four") == 0;
        int placings = gravity ? columns : columns * rows, best = -1, best_rank = 0;
        if (legal[count - 1] == placings) count--; /* it never steals */
        for (int i = 0; i < count; i++) {
            int move = legal[i], rank = abs(2 * move - (placings - 1));
            if (key % 100 < chance) rank = i != key / 100 % count;
            if (makes_a_line(move, '1' - seat)) rank = -1;
            if (makes_a_line(move, '0' + seat)) rank = -2;
            if (best < 0 || rank < best_rank) best = move, best_rank = rank;
        }
        printf("%d\n", best);
        fflush(stdout);
    }
}
