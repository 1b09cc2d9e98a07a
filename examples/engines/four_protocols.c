/* The policy of preference.c, in the four protocols of other hosts. It wins if it can, else blocks,
 * else plays the legal move nearest to the middle. Its first argument is the protocol; UGI and
 * CodinGame do not name the game, so a second argument may be tic_tac_toe.
 *
 *     cc -O2 -o four_protocols four_protocols.c
 *     playout run connect_four 'engine(command="./four_protocols ugi", protocol=ugi)'
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int columns = 7, rows = 6, in_a_row = 4, gravity = 1;
static char cells[128]; /* top row first: '.' is empty, and '0' is the first player's */
static char line[1024];

/* The policy */

static int cell_of(int move) {
    while (gravity && move + columns < columns * rows && cells[move + columns] == '.') move += columns;
    return move;
}

static int run(int row, int column, int down, int right, char stone) {
    row += down, column += right;
    if (row < 0 || row >= rows || column < 0 || column >= columns) return 0;
    return cells[row * columns + column] == stone ? 1 + run(row, column, down, right, stone) : 0;
}

static int makes_a_line(int move, char stone) {
    static const int steps[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    int row = cell_of(move) / columns, column = move % columns;
    for (int k = 0; k < 4; k++) {
        int down = steps[k][0], right = steps[k][1];
        if (1 + run(row, column, down, right, stone) + run(row, column, -down, -right, stone) >= in_a_row)
            return 1;
    }
    return 0;
}

static int choose(int seat) {
    int moves = gravity ? columns : columns * rows, best = -1, best_rank = 0;
    for (int move = 0; move < moves; move++) {
        if (cells[move] != '.') continue;
        int rank = abs(2 * move - (moves - 1));
        if (makes_a_line(move, '1' - seat)) rank = -1;
        if (makes_a_line(move, '0' + seat)) rank = -2;
        if (best < 0 || rank < best_rank) best = move, best_rank = rank;
    }
    return best;
}

/* The protocols */

static int starts(const char *words) { return strncmp(line, words, strlen(words)) == 0; }

static void ugi(void) {
    int turn = 0;
    while (fgets(line, sizeof line, stdin) && !starts("quit")) {
        if (starts("ugi\n")) puts("id name four_protocols\nugiok");
        if (starts("isready")) puts("readyok");
        if (starts("go")) printf("bestmove %d\n", choose(turn % 2));
        sscanf(line, "setoption name columns value %d", &columns);
        sscanf(line, "setoption name rows value %d", &rows);
        if (starts("position")) {
            char *word = strstr(line, " moves ");
            memset(cells, '.', sizeof cells);
            turn = 0;
            for (word = word ? strtok(word + 7, " \n") : NULL; word; word = strtok(NULL, " \n")) {
                int move = atoi(word), is_steal = gravity && turn == 1 && move == columns;
                char *cell = is_steal ? strchr(cells, '0') : cells + cell_of(move);
                *cell = '0' + turn++ % 2;
            }
        }
    }
}

static void codingame_connect_four(void) {
    int seat, count;
    columns = 9, rows = 7;
    if (scanf("%d %*d", &seat) != 1) return;
    while (scanf("%*d") != EOF) {
        for (int row = 0; row < rows; row++)
            if (scanf("%9s", cells + row * columns) != 1) return;
        if (scanf("%d", &count) != 1) return;
        for (int i = 0; i <= count; i++) /* the valid actions, and the opponent's last */
            if (scanf("%*d") == EOF) return;
        printf("%d good luck\n", choose(seat));
    }
}

static void codingame_tic_tac_toe(void) {
    int row, column, count;
    while (scanf("%d %d %d", &row, &column, &count) == 3) {
        if (row >= 0) cells[3 * row + column] = '1'; /* it is never told its side */
        for (int i = 0; i < count; i++)
            if (scanf("%*d %*d") == EOF) return;
        int move = choose(0);
        cells[move] = '0';
        printf("%d %d\n", move / 3, move % 3);
    }
}

/* The dialects differ in the marks for an empty cell, the first player and the second. */
static void four_in_a_row(const char *marks, const char *width, const char *height) {
    char key[32], value[sizeof line];
    int seat = 0;
    while (fgets(line, sizeof line, stdin)) {
        if (sscanf(line, "settings %31s %s", key, value) == 2) {
            if (!strcmp(key, "your_botid")) seat = value[0] == marks[2];
            if (!strcmp(key, width)) columns = atoi(value);
            if (!strcmp(key, height)) rows = atoi(value);
        }
        if (sscanf(line, "update game field %s", value) == 1)
            for (int cell = 0; cell < columns * rows; cell++)
                cells[cell] = value[2 * cell] == marks[0] ? '.' : '0' + (value[2 * cell] == marks[2]);
        if (starts("action move")) printf("place_disc %d\n", choose(seat));
    }
}

int main(int argc, char **argv) {
    const char *protocol = argc > 1 ? argv[1] : "";
    if (argc > 2 && !strcmp(argv[2], "tic_tac_toe")) columns = rows = in_a_row = 3, gravity = 0;
    memset(cells, '.', sizeof cells);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ); /* or an answer would wait in the buffer */
    if (!strcmp(protocol, "ugi")) ugi();
    else if (!strcmp(protocol, "codingame")) gravity ? codingame_connect_four() : codingame_tic_tac_toe();
    else if (!strcmp(protocol, "theaigames")) four_in_a_row("012", "field_columns", "field_rows");
    else if (!strcmp(protocol, "riddles")) four_in_a_row(".01", "field_width", "field_height");
    else return fputs("Give ugi, codingame, theaigames or riddles.\n", stderr), 2;
    return 0;
}
