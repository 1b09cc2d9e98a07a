// preference.c in JavaScript: it plays the very same games.
//
//     playout run connect_four 'engine(command="node preference.js")' --against random

const options = Object.fromEntries(process.argv.slice(2).map((word) => word.split("=")));
const chance = Number(options.chance ?? 0);

function choose(line) {
  const [game, ...words] = line.split(" ");
  const take = (count) => words.splice(0, count).map(Number);
  const [seat, key, , , , count] = take(6);
  const moves = take(count);
  const [columns, rows, inARow] = take(4);
  const cells = words[0];
  const gravity = game === "connect_four";
  const placings = gravity ? columns : columns * rows;
  const legal = moves.filter((move) => move < placings); // it never steals

  const at = (row, column) => (column >= 0 && column < columns ? cells[row * columns + column] : "");
  const run = (row, column, down, right, stone) =>
    at(row + down, column + right) === stone ? 1 + run(row + down, column + right, down, right, stone) : 0;

  function makesALine(move, stone) {
    const column = move % columns;
    let row = Math.floor(move / columns);
    while (gravity && at(row + 1, column) === ".") row++;
    return [[0, 1], [1, 0], [1, 1], [1, -1]].some(
      ([down, right]) =>
        1 + run(row, column, down, right, stone) + run(row, column, -down, -right, stone) >= inARow,
    );
  }

  const forced =
    legal.find((move) => makesALine(move, String(seat))) ??
    legal.find((move) => makesALine(move, String(1 - seat)));
  if (forced !== undefined) return forced;
  if (key % 100 < chance) return legal[Math.floor(key / 100) % legal.length];
  const distance = (move) => Math.abs(2 * move - (placings - 1));
  return legal.reduce((best, move) => (distance(move) < distance(best) ? move : best));
}

console.log("ready");
require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(String(choose(line))));
