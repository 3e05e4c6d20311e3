// Chooses between JSON and YAML, and guards the places where a value's type decides what matches.
import type { Dialect } from '../shared/json-reader.js';
import { exactValue, type Node, type Scalar } from '../shared/tree.js';
import { readJson } from './json.js';
import type { Source } from './source.js';
import { readYaml } from './yaml.js';

/** Goes by content, as templates are also named .template or .txt. Undefined for a file with nothing in it. */
export function readData(source: Source, dialect?: Dialect): Node | undefined {
  if (!/^[\s\u200b]*([[{]|\/[/*])/.test(source.text)) return readYaml(source);
  try {
    return readJson(source, dialect);
  } catch (error) {
    if (!/\.ya?ml$/i.test(source.name)) throw error;
    return readYaml(source);
  }
}

/** YAML 1.1, which CloudFormation reads, and YAML 1.2 disagree on these. */
export const OLD_BOOLEAN = /^(yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF)$/;
const OLD_NUMBER = /^[-+]?(0[\d_]+|0[bo]\d+|\d+_[\d_]*(\.\d*)?|[1-9]\d*(:[0-5]?\d)+)$/;

/** The plain value of a policy, a binding or a schema, unless YAML leaves the type of some part in doubt. */
export function typedValue(source: Source, node: Node): unknown {
  const bounds = new Set<Node>();
  findBounds(node, bounds);
  return exactValue(node, (scalar) => checkScalar(source, scalar, bounds.has(scalar)));
}

/** Gathers the scalars that can only be meant as numbers. */
function findBounds(node: Node, bounds: Set<Node>): void {
  if (node.kind === 'list') for (const item of node.items) findBounds(item, bounds);
  if (node.kind !== 'map') return;
  for (const [key, { value }] of node.entries) {
    if (!/^numeric$|m(in|ax)imum$|^multipleOf$/i.test(key) || value.kind === 'map') findBounds(value, bounds);
    else for (const bound of value.kind === 'list' ? value.items : [value]) bounds.add(bound);
  }
}

export function checkScalar(source: Source, scalar: Pick<Scalar, 'start' | 'value' | 'bare'>, isBound: boolean): void {
  const { bare, value } = scalar;
  if (bare === undefined) return;
  if (OLD_BOOLEAN.test(bare)) {
    const truth = /^(yes|on)$/i.test(bare);
    const message = `\`${bare}\` is text to some YAML readers and ${truth} to others`;
    throw source.error(scalar, message, `write "${bare}" or ${truth}`);
  }
  if (OLD_NUMBER.test(bare)) {
    throw source.error(scalar, `YAML readers disagree on \`${bare}\``, `write "${bare}", or a plain decimal number`);
  }
  if (typeof value === 'number' && String(value) !== bare && !isBound) {
    source.note(scalar, `YAML reads \`${bare}\` as the number ${value}`, `if you mean text, write "${bare}"`);
  }
}
