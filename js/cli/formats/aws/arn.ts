// Makes ARNs, and reads from one which destination it names.
import type { Place } from '../../problem.js';
import type { Kind, System, Target } from '../../project/model.js';
import type { Project } from '../../project/project.js';
import { type Hole, holesOf, joinText, keyOf, literalOf, nameKeyOf, splitText, type Text } from '../../project/text.js';

/** Where a resource is deployed. */
export interface Account {
  readonly region: Text;
  readonly account: Text;
}

export interface Service {
  /** As in an ARN. */
  readonly code: string;
  /** What comes before the name there. */
  readonly prefix: string;
  readonly system: System;
  readonly kind: Kind;
}

export const TOPIC: Service = { code: 'sns', prefix: '', system: 'sns', kind: 'topic' };
export const BUS: Service = { code: 'events', prefix: 'event-bus/', system: 'eventbridge', kind: 'bus' };
export const QUEUE: Service = { code: 'sqs', prefix: '', system: 'lambda', kind: 'queue' };
export const STREAM: Service = { code: 'kinesis', prefix: 'stream/', system: 'lambda', kind: 'stream' };
export const TABLE: Service = { code: 'dynamodb', prefix: 'table/', system: 'lambda', kind: 'stream' };

/** Anything can consume from it without being given its name. */
export const DEFAULT_BUS: Text = ['default'];

/** `AWS::Region` or `AWS::AccountId`, under the same name in every format. */
export function accountPart(project: Project, name: string, place: Place, scope?: string): Text {
  return joinText(project.param(name) ?? { id: name, scope, label: `\${${name}}`, place, param: name });
}

export function arnOf({ code, prefix }: Service, { region, account }: Account, name: Text): Text {
  return joinText(`arn:aws:${code}:`, region, ':', account, `:${prefix}`, name);
}

interface Parts {
  readonly code: string | undefined;
  readonly region: Text;
  readonly account: Text;
  readonly name: Text;
}

export function partsOf(arn: Text): Parts | undefined {
  const [scheme = [], , code = [], region = [], account = [], first, ...rest] = splitText(arn, ':');
  if (literalOf(scheme) !== 'arn' || !first) return undefined;
  const name = joinText(first, ...rest.map((piece) => joinText(':', piece)));
  // A table has one stream at a time.
  const [table = []] = literalOf(code) === TABLE.code ? splitText(name, '/stream/') : [name];
  return { code: literalOf(code), region, account, name: table };
}

export type Identity = Pick<Target, 'key' | 'shapes' | 'madeUpAround'> & { readonly shortName: string | undefined };

const anything = (place: Place, id: string): Hole => ({ id: `part of ${id}`, label: '*', place });

/** `text` is an ARN, or for a bus it may be a name. `suffix` tells apart the queues or topics of one broker. */
export function identityOf(service: Service, text: Text, home: Account, place: Place, suffix: Text = []): Identity {
  const parts = partsOf(text);
  const isBusName = !parts && service === BUS && splitText(text, ':').length === 1;
  const known = parts ?? (isBusName ? { ...home, name: joinText(BUS.prefix, text) } : undefined);
  const free = [anything(place, keyOf(text))];
  if (!known) {
    // A hole stands for several parts, so the values that it may have are not names.
    const tail = (splitText(text, ':').at(-1) ?? []).map((part) =>
      typeof part === 'string' ? part : { ...part, domain: undefined },
    );
    const shapes = [[free, free, joinText(tail, suffix)]];
    return { key: nameKeyOf(text) + keyOf(suffix), shapes, shortName: undefined };
  }

  const bare = withoutPrefix(known.name);
  const name = joinText(bare, suffix);
  // What is given for a bus's name may be its ARN.
  const [first] = text;
  const mayBeArn = isBusName && typeof first === 'object' && first.madeUpAround === undefined;
  const loose = mayBeArn
    ? [[free, free, name.map((part) => (typeof part === 'string' ? part : { ...part, domain: undefined }))]]
    : [];
  return {
    key: JSON.stringify([
      parts?.code ?? service.code,
      keyOf(known.region),
      keyOf(known.account),
      nameKeyOf(bare),
      keyOf(suffix),
    ]),
    shapes: [[known.region, known.account, name], ...loose],
    madeUpAround: holesOf(bare).find((hole) => hole.madeUpAround !== undefined)?.madeUpAround,
    shortName: literalOf(name),
  };
}

function withoutPrefix([first = '', ...rest]: Text): Text {
  return joinText(typeof first === 'string' ? first.replace(/^(event-bus|stream|table)\//, '') : first, rest);
}
