// The values of Java's literals.

const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', s: ' ', t: '\t', '\n': '' };

/** Undefined for what is not a literal, or is one whose text in a selector would be a guess. */
export function literalValue(type: string, text: string): string | bigint | number | boolean | undefined {
  if (type === 'true' || type === 'false') return type === 'true';
  if (type === 'character_literal') return unescaped(text.slice(1, -1));
  if (type === 'string_literal') return unescaped(text.startsWith('"""') ? textBlock(text) : text.slice(1, -1));
  if (type === 'octal_integer_literal') return BigInt(text.replace(/_|[lL]$/g, '').replace(/^0[oO]?/, '0o0'));
  const digits = text.replace(/_|[lLdD]$/g, '');
  if (type === 'decimal_integer_literal') return BigInt(digits);
  return type === 'decimal_floating_point_literal' && /^\d+\.\d+$/.test(digits) ? Number(digits) : undefined;
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u+([\da-fA-F]{4})|([0-3]?[0-7]{1,2})|(.))/gs, (_, hex, octal, other) =>
    other === undefined
      ? String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8))
      : (ESCAPES[other] ?? other),
  );
}

function textBlock(text: string): string {
  const lines = text.slice(text.indexOf('\n') + 1, -3).split('\n');
  const counted = lines.filter((line, at) => line.trim() !== '' || at === lines.length - 1);
  const margin = counted.reduce((least, line) => Math.min(least, line.length - line.trimStart().length), Infinity);
  return lines.map((line) => line.slice(margin).trimEnd()).join('\n');
}
