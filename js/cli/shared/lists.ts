// Lists without repeats, and lists under keys.

/** One for each key: the last that has it, in the place of the first. */
export function distinct<T>(list: readonly T[], keyOf: (item: T) => string = JSON.stringify): T[] {
  return [...new Map(list.map((item) => [keyOf(item), item])).values()];
}

export function addUnder<K, T>(lists: Map<K, T[]>, key: K, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
