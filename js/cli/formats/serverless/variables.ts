// The variables of a serverless.yml: `${source:address, fallback}`, of which any part may be another variable.
import { extname } from 'node:path';
import { readData } from '../../input/data.js';
import type { Default } from '../../project/cases.js';
import type { Project } from '../../project/project.js';
import { joinText, keyOf, literalOf, showText, type Text } from '../../project/text.js';
import {
  asText,
  fromText,
  known,
  lift,
  listOf,
  mapOf,
  member,
  type Origin,
  placeOf,
  stringOf,
  unknown,
  type Value,
} from '../../project/value.js';
import { shorten } from '../../shared/shorten.js';
import { accountPart } from '../aws/arn.js';
import { localPath } from '../cloudformation/nesting.js';

/** Without a source it is left for `Fn::Sub`, as `${AWS::Region}` and `${Topic.Arn}` are. */
const OPENING = /\$\{\s*(?=\$\{|[a-z]\w*\s*(?:\(|:(?!:)))/g;
const VARIABLE = /^([a-z]\w*)\s*(?:\((.*)\))?\s*(?::(.*))?$/s;

export class Variables {
  readonly defaults: Default[] = [];
  readonly #results = new Map<Value, Value | undefined>();
  readonly #files = new Map<string, Value | undefined>();

  constructor(
    private readonly project: Project,
    private readonly root: Value,
  ) {}

  get stage(): Value {
    return this.#providerSetting('stage', 'dev') as Value;
  }

  /** Left open unless it is given, so that a service and a template beside it share a region. */
  get region(): Value {
    const { origin } = this.root;
    return (
      this.#providerSetting('region') ?? fromText(accountPart(this.project, 'AWS::Region', placeOf(origin)), origin)
    );
  }

  get account(): Text {
    const profile = this.open(this.root, 'provider', 'profile');
    return accountPart(this.project, 'AWS::AccountId', placeOf(this.root.origin), profile && keyOf(asText(profile)));
  }

  /** What is at a path of keys, with its own variables filled in, but not those of what it holds. */
  open(value: Value | undefined, ...keys: string[]): Value | undefined {
    let found = value && this.#once(value);
    for (const key of keys) {
      const inner = found?.kind === 'list' ? found.items[Number(key)] : member(found, key);
      found = inner && this.#once(inner);
    }
    return found;
  }

  resolve(written: Value): Value {
    const value = this.#once(written);
    this.project.spend(value.kind === 'scalar' ? value.size : 1, value.origin);
    if (value.kind === 'list')
      return listOf(
        value.items.map((item) => this.resolve(item)),
        value.origin,
      );
    if (value.kind !== 'map') return value;
    const entries = Array.from(value.members, ([key, item]) => [key, this.resolve(item)] as const);
    return { ...mapOf(entries, value.origin), keyStarts: value.keyStarts };
  }

  #once(value: Value): Value {
    if (value.kind !== 'scalar' || typeof value.value !== 'string' || !value.value.includes('${')) return value;
    if (!this.#results.has(value))
      this.#results.set(value, undefined).set(value, this.#fill(value.value, value.origin));
    const result = this.#results.get(value);
    if (!result) throw value.origin.source.error(value.origin, `${shorten(value.value)} refers to itself`);
    this.#results.set(result, result);
    return result;
  }

  #fill(text: string, origin: Origin): Value {
    const parts: Value[] = [];
    let from = 0;
    for (const { index } of text.matchAll(OPENING)) {
      if (index < from) continue;
      const { choices, end } = choicesAt(text, index, origin);
      if (index > from) parts.push(known(text.slice(from, index), origin));
      parts.push(this.#choose(choices, text.slice(index, end), origin));
      from = end;
    }
    if (from < text.length) parts.push(known(text.slice(from), origin));
    const [only] = parts;
    return only && parts.length === 1 ? only : fromText(joinText(parts.flatMap(asText)), origin);
  }

  #choose(choices: readonly string[], label: string, origin: Origin): Value {
    let missing: { name: string; id: string } | undefined;
    for (const choice of choices) {
      const found = literalIn(choice, origin) ?? this.#lookUp(choice, label, origin);
      if (!('kind' in found)) {
        missing ??= found.name ? found : undefined;
        continue;
      }
      const value = /^["']/.test(choice) ? this.#once(found) : found;
      if (missing) this.defaults.push({ name: missing.name, value: showText(asText(value)), place: placeOf(origin) });
      return value;
    }
    const scope = this.root.origin.source.name;
    return unknown(
      { id: missing?.id ?? `${scope} ${label}`, scope, label: shorten(label), param: missing?.name },
      origin,
    );
  }

  /** The value, or else the name under which `--param` would give it. */
  #lookUp(choice: string, label: string, origin: Origin): Value | { name: string; id: string } {
    const filled = this.#fill(choice, origin);
    if (choice.startsWith('${')) return filled;
    const written = literalOf(asText(filled));
    const [, source, argument, rest] = VARIABLE.exec(written ?? '') ?? [];
    const address = rest?.trim() ?? '';
    const keys = address ? address.split('.') : [];
    const absent = { name: '', id: '' };
    const open = (text: Text) =>
      unknown({ id: `variable ${keyOf(text)}`, label: shorten(label), param: address || undefined }, origin);

    if (source === 'self') return this.open(this.root, ...keys) ?? this.#implied(address) ?? absent;
    if (source === 'sls' && address === 'stage') return this.stage;
    if (source === 'aws' && address === 'region') return this.region;
    if (source === 'aws' && address === 'accountId') return fromText(this.account, origin);
    if (source === 'file' && argument) {
      const file = this.#file(argument.trim().replace(/^(["'])(.*)\1$/, '$2'));
      return file ? (this.open(file, ...keys) ?? absent) : open([this.root.origin.source.name, ...asText(filled)]);
    }
    const given = this.project.param(address);
    if (given !== undefined) return known(given, origin);
    if (source === 'param') return this.#stageParam(address) ?? { name: address, id: `parameter ${address}` };
    // A value that is kept in AWS is most likely there, so its fallback says nothing.
    return source === 'opt' || source === 'env' ? { name: address, id: `${source} ${address}` } : open(asText(filled));
  }

  /** What the framework fills in where the file has nothing. */
  #implied(address: string): Value | undefined {
    if (address === 'provider.stage') return this.stage;
    return address === 'provider.region' ? this.region : undefined;
  }

  #providerSetting(name: string, fallback?: string): Value | undefined {
    const { origin } = this.root;
    const given = this.project.param(name);
    if (given !== undefined) return known(given, origin);
    const value =
      this.open(this.root, 'provider', name) ?? (fallback === undefined ? undefined : known(fallback, origin));
    if (fallback && value?.kind === 'scalar')
      this.defaults.push({ name, value: showText(asText(value)), place: placeOf(value.origin) });
    return value;
  }

  #stageParam(name: string): Value | undefined {
    const { stage } = this;
    if (stage.kind === 'unknown')
      return unknown({ id: `parameter ${name}`, label: `\${param:${name}}`, param: name }, stage.origin);
    const within = (one: string) =>
      this.open(this.root, 'stages', one, 'params', name) ?? this.open(this.root, 'params', one, name);
    return within(stringOf(stage) ?? '') ?? within('default');
  }

  /** Paths start from the service's folder, whichever file has them. A script is never run. */
  #file(location: string): Value | undefined {
    const path = localPath(this.root.origin.source, location);
    if (path === undefined || !/^\.(ya?ml|json)$/i.test(extname(path))) return undefined;
    if (!this.#files.has(path)) {
      const source = this.project.open(path, 'Serverless');
      const node = source && readData(source);
      this.#files.set(path, source && node && lift(source, node));
    }
    return this.#files.get(path);
  }
}

function literalIn(choice: string, origin: Origin): Value | undefined {
  if (/^(["']).*\1$/s.test(choice)) return known(choice.slice(1, -1), origin);
  return /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?)$/.test(choice) ? known(JSON.parse(choice), origin) : undefined;
}

/** Splits the variable that opens at `start` at its own commas. */
function choicesAt(text: string, start: number, origin: Origin): { choices: string[]; end: number } {
  const signs = /'[^']*'|"[^"]*"|[{}(),]/g;
  const choices: string[] = [];
  let [from, depth] = [start + 2, 0];
  signs.lastIndex = from;
  for (let match = signs.exec(text); match; match = signs.exec(text)) {
    const [sign] = match;
    if (depth === 0 && (sign === ',' || sign === '}')) {
      choices.push(text.slice(from, match.index).trim());
      from = signs.lastIndex;
      if (sign === '}') return { choices, end: from };
    } else if (sign === '{' || sign === '(') depth++;
    else if (sign === '}' || sign === ')') depth--;
  }
  throw origin.source.error(origin, `the variable \`${shorten(text.slice(start))}\` has no closing brace`);
}
