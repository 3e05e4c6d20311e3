// Where a test with arithmetic changes its mind, which none of its constants need say: `cost * 2 < 100` turns at 50.

const MOST_TURNS = 8;

const MAGNITUDES = Array.from({ length: 22 }, (_, power) => 10 ** (power - 6));

/** Of the two doubles next to a turn, the one that is shorter to write. */
function bisect(holds: (value: number) => boolean, below: number, above: number): number {
  let [low, high] = [below, above];
  for (let middle = (low + high) / 2; middle !== low && middle !== high; middle = (low + high) / 2) {
    if (holds(middle) === holds(low)) low = middle;
    else high = middle;
  }
  return `${low}`.length <= `${high}`.length ? low : high;
}

/** Rounding moves a turn by a few doubles: `n + 1 > 5` is still false just above 4. */
const tidy = (turn: number) => (Math.abs(turn) < 1e-12 ? 0 : Number(turn.toPrecision(14)));

/** Looks between round numbers, and about what the constants could make. Gives none if there are many, as with `%`. */
export function turningPoints(holds: (value: number) => boolean, constants: number[]): number[] {
  const few = constants.slice(0, 8);
  const likely = few.flatMap((a) => [a, ...few.flatMap((b) => [a + b, a - b, a * b, a / b])]);
  const probes = [...new Set([0, ...[...MAGNITUDES, ...likely].flatMap((probe) => [probe, -probe])])]
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const turns = probes.slice(1).flatMap((above, at) => {
    const below = probes[at] as number;
    return holds(below) === holds(above) ? [] : [tidy(bisect(holds, below, above))];
  });
  return new Set(turns).size > MOST_TURNS ? [] : turns;
}
