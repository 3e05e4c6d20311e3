// Telling JS values apart, across realms too: a test sandbox or an iframe has its own Date and Map.

/** On Workers with a compatibility date before 2024-09-26, these pass for plain objects. */
const UNTAGGED =
  'WebSocketPair' in globalThis && !(Symbol.toStringTag in Headers.prototype)
    ? [Headers, Request, Response, URL, URLSearchParams, FormData, Blob]
    : undefined;

/** The built-in class of an object, as in 'Map' or 'Request'. */
export function tagOf(value: unknown): string {
  return (UNTAGGED && untaggedClass(value)) ?? Object.prototype.toString.call(value).slice(8, -1);
}

const untaggedClass = (value: unknown) => UNTAGGED?.find((type) => value instanceof type)?.name;

/** A Date's time, or undefined for anything else. */
export function timeOf(value: unknown): number | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  try {
    if (Object.getPrototypeOf(value) === Object.prototype) return undefined;
    return value instanceof Date || tagOf(value) === 'Date' ? Date.prototype.getTime.call(value) : undefined;
  } catch {
    // A revoked proxy, or something that only claims to be a Date.
    return undefined;
  }
}

/** A value in a few words, for an error message. */
export function describe(value: unknown): string {
  switch (typeof value) {
    case 'string':
      return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
    case 'bigint':
      return `${value}n`;
    case 'symbol':
    case 'function':
      return `a ${typeof value}`;
    case 'object': {
      if (value === null) return 'null';
      const tag = tagOf(value);
      const noun = tag === 'Object' || tag === 'Array' ? tag.toLowerCase() : tag;
      return `${/^[aeio]/i.test(noun) ? 'an' : 'a'} ${noun}`;
    }
    default:
      return String(value);
  }
}

/** Whether a value is an object with only its properties to give: not an array, a Map, a Date or the like. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && tagOf(value) === 'Object';
}

/** Assignment that works for a key named `__proto__` too. */
export function setOwn(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key === '__proto__')
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  else object[key] = value;
}

/** Whether a bigint is a long to the engine. Any other is the nearest double. */
export const fitsLong = (value: bigint) => BigInt.asIntN(64, value) === value;

/** Whether a value is a whole number so large that its shortest digits may be those of another. */
const isUnsafeInteger = (value: unknown) => Number.isInteger(value) && !Number.isSafeInteger(value);

/** A finite number as text that reads back as the same double, in a selector or in JSON. */
export function numberLiteral(number: number): string {
  if (Object.is(number, -0)) return '-0.0';
  // Bare digits would be read as an exact 64-bit integer, which need not be this number.
  return isUnsafeInteger(number) ? number.toExponential() : String(number);
}
