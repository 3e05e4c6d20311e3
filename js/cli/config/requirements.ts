// What can be required of a destination.

export const PROPERTIES = ['coverage', 'exclusivity'] as const;
export type Property = (typeof PROPERTIES)[number];

export const REQUIRE_TAKES = 'takes coverage, exclusivity, both or none';

/** Undefined if the words make no sense. */
export function requirementsIn(values: readonly string[]): Property[] | undefined {
  const words = values.flatMap((value) => value.toLowerCase().split(',')).map((word) => word.trim());
  if (words.every((word) => word === 'none')) return [];
  if (words.some((word) => word !== 'both' && !PROPERTIES.includes(word as Property))) return undefined;
  return PROPERTIES.filter((property) => words.includes(property) || words.includes('both'));
}
